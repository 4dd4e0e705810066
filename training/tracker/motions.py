"""Makes up how a finger might move over a palm, to draw or to do nothing of the kind.

Lengths are palm lengths. A motion has a row for each tick: x, y, height, and 1 while it leaves ink.
"""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from ladon.datasets.cards.deck import our_symbols
from ladon.datasets.stage.finger_path import along, distances, fingertip_path
from ladon.datasets.stage.people import by_hand
from ladon.datasets.stage.scene import Scene
from ladon.datasets.stage.space import Array
from ladon.datasets.strokes import Strokes

TICKS = 60
"""A second."""
METRES = np.array([0.095, 0.095, 0.095, 1])
"""Turns a motion into the stage's units."""
_FASTEST = 6  # palm lengths a second at which a finger rubs over skin


def any_motion(drawings: Sequence[Strokes], scene: Scene, rng: np.random.Generator) -> tuple[Array, bool]:
    """A row for each frame of a scene, and whether it is a drawing: of one of our symbols, or one of these."""
    ours, kind = list(our_symbols().values()), rng.random()
    is_ours = rng.random() < 0.5 or not drawings
    strokes = by_hand(ours[rng.integers(len(ours))].strokes, rng) if is_ours else drawings[rng.integers(len(drawings))]
    if kind < 0.37:
        return _staged_motion(strokes, scene, rng), True
    if drawn := kind < 0.63:
        ticks = drawing_motion(strokes, rng) if kind < 0.51 else flourish(rng)
    else:
        ticks = idle_motion(rng) if kind < 0.66 else phantom_motion(rng) if kind < 0.71 else resting_motion(rng)
    return ticks[np.arange(0, len(ticks) - 0.5, TICKS / scene.fps).astype(int)], drawn


def is_simple(strokes: Strokes) -> bool:
    """Whether somebody might draw it on a palm: at most five strokes, and ink under six times its width."""
    lines = [np.array(stroke, float)[:, :2] for stroke in strokes]
    length = sum(float(distances(line)[-1]) for line in lines)
    return len(lines) <= 5 and length < 6 * max(float(np.ptp(np.vstack(lines), axis=0).max()), 1e-9)


def drawing_motion(strokes: Strokes, rng: np.random.Generator) -> Array:
    """An approach, the strokes with hops between them, and a retreat; perhaps with pauses and hovering."""
    lines = [np.array(stroke, float)[:, :2] for stroke in strokes]
    low, high = np.vstack(lines).min(axis=0), np.vstack(lines).max(axis=0)
    angle = rng.uniform(0, 2 * np.pi)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    size = rng.uniform(0.38, 0.9) if rng.random() < 0.85 else rng.uniform(0.9, 1.7)  # out along the fingers
    scale, centre = size / max((high - low).max(), 1e-9), rng.normal(0, 0.06, 2)
    speed, pace = np.exp(rng.uniform(np.log(0.4), np.log(2.8))) * max(size, 0.8) / 0.8, rng.uniform(0.65, 1.35)
    brakes, hesitates = rng.choice([0, rng.uniform(0, 1)]), rng.choice([0, 0.35])
    away = _away(rng)
    parts = [_wait(away, rng.uniform(0.05, 0.4), rng)]

    def go(to: Array, seconds: float) -> None:
        parts.append(_travel(parts[-1][-1], to, seconds * pace, rng))

    for index, line in enumerate(lines):
        line = (line - (low + high) / 2) @ turn * scale + centre
        if rng.random() < hesitates:
            go(np.array([*line[0] + rng.normal(0, 0.1, 2), rng.uniform(0.08, 0.3), 0]), rng.uniform(0.3, 0.7))
            parts.append(_wait(parts[-1][-1], rng.uniform(0.1, 2.2), rng))
        go(np.array([*line[0], 0, 0]), rng.uniform(0.45, 0.85) if index == 0 else rng.uniform(0.15, 0.65))
        stroke = _stroke(line, speed * rng.uniform(0.85, 1.15), brakes, rng)
        for at in (len(stroke) - 1, rng.integers(len(stroke)), 0):
            if rng.random() < hesitates:
                stroke = np.insert(stroke, at, _wait(stroke[at], rng.exponential(0.35), rng), axis=0)
        parts.append(stroke)
    if rng.random() < hesitates:
        go(parts[-1][-1] * [1, 1, 0, 0] + [*rng.normal(0, 0.1, 2), rng.uniform(0.1, 0.4), 0], 0.3)
        parts.append(_wait(parts[-1][-1], rng.uniform(0.2, 2.5), rng))
    go(away if rng.random() < 0.7 else _away(rng), rng.uniform(0.35, 0.75))
    return np.vstack([*parts, _wait(parts[-1][-1], rng.uniform(0.05, 0.4), rng)])


def flourish(rng: np.random.Generator) -> Array:
    """One large, quick stroke with a bend in it, as fingerspelling has; perhaps made over and over, or to and fro."""
    along_it = np.linspace(-1, 1, 20)
    bend = rng.uniform(1.2, 2.8) * (1 + np.tanh((along_it - rng.uniform(-0.3, 0.6)) * rng.uniform(2, 8))) / 2
    line = np.cumsum(np.exp(1j * (rng.uniform(0, 2 * np.pi) + bend * rng.choice([-1, 1]))))
    line = (line - line[rng.integers(8, 14)]) * rng.uniform(1, 2.6) / len(line) + complex(*rng.normal(0, 0.15, 2))
    if rng.random() < 0.25:
        line = np.concatenate([line[:: (-1) ** turn] * rng.uniform(0.4, 0.8) for turn in range(rng.integers(2, 7))])
    speed, away = rng.uniform(1.5, 6), _away(rng)
    parts = [_wait(away, 0.2, rng)]
    for _ in range(rng.choice([1, 1, 2, 4])):
        stroke = _stroke(line[:, None].view(float), speed, rng.uniform(0, 0.5), rng)
        parts += [_travel(parts[-1][-1], stroke[0] * [1, 1, 0, 0], rng.uniform(0.2, 0.6), rng), stroke]
        parts.append(_wait(stroke[-1], rng.exponential(0.15), rng))
    return np.vstack([*parts, _travel(parts[-1][-1], away, rng.uniform(0.25, 0.6), rng)])


def idle_motion(rng: np.random.Generator) -> Array:
    """A finger that passes over the palm, waves or hovers, and never touches."""
    parts = [_wait(_away(rng), 0.2, rng)]
    for _ in range(rng.integers(1, 4)):
        if rng.random() < 0.5:
            hover = np.array([*rng.normal(0, 0.25, 2), rng.uniform(0.1, 0.5), 0])
            parts.append(_travel(parts[-1][-1], hover, rng.uniform(0.3, 0.9), rng))
            parts.append(_wait(hover, rng.uniform(0, 2), rng))
        across = parts[0][0] * [*[rng.choice([-1, 1]) * rng.uniform(0.5, 1)] * 2, 1, 0] + [*rng.normal(0, 0.3, 2), 0, 0]
        parts.append(_travel(parts[-1][-1], across, rng.uniform(0.25, 1), rng))
    return np.vstack(parts)


def phantom_motion(rng: np.random.Generator) -> Array:
    """Something behind a moving palm that is taken for a fingertip. It slides round the outline, and never over it."""
    angle, radius = wander(round(TICKS * rng.uniform(0.5, 6)), rng.uniform(20, 120), rng).T
    places = (0.5 + 0.25 * np.abs(radius)) * np.exp(1j * (rng.uniform(0, 2 * np.pi) + angle * rng.uniform(0.2, 1)))
    return np.column_stack([places.real, places.imag, 0 * angle, 0 * angle])


def resting_motion(rng: np.random.Generator) -> Array:
    """A finger that pokes the palm or lies on it, where it creeps and may be shifted a little."""
    away, place = _away(rng), np.array([*rng.normal(0, 0.25, 2), 0, 0])
    rest = np.tile(place, (round(TICKS * 0.15 * 55 ** rng.random() ** 0.3), 1))
    slowness = rng.uniform(25, 120)
    rest[:, :2] += wander(len(rest), slowness, rng) * rng.uniform(0, min(slowness / 330, 0.16))
    for _ in range(rng.poisson(1)):  # it slips, or taps
        shifted = np.clip((np.arange(len(rest)) - rng.integers(len(rest))) / rng.uniform(10, 60), 0, 1)
        rest[:, :2] += shifted[:, None] * rng.normal(0, 0.07, 2)
        rest[:, 2] += np.sin(np.pi * shifted) * rng.choice([0, 0, 0.15])
    away[2] *= rng.choice([1, 0.3, 0.05])  # it may all but slide on and off
    comes = [_wait(away, 0.2, rng), _travel(away, rest[0], rng.uniform(0.25, 0.9), rng)]
    goes = [_travel(rest[-1], away, rng.uniform(0.3, 1.3), rng, bow=0.35), _wait(away, 0.3, rng)]
    return np.vstack([*comes * (rng.random() < 0.5), rest, *goes * (rng.random() < 0.55)])


def _staged_motion(strokes: Strokes, scene: Scene, rng: np.random.Generator) -> Array:
    """The stage's own; perhaps with the rhythm of a pen, long hovering, or a rest on the skin."""
    if rng.random() < 0.08:
        scene = replace(scene, hesitation=rng.uniform(0, 2) ** 2, linger=rng.uniform(1, 5))
    scene = replace(scene, rests=rng.uniform(0.5, 3) * (rng.random() < 0.25))
    motion = fingertip_path(with_times(strokes, rng) if rng.random() < 0.25 else strokes, scene) / METRES
    at, rest = rng.choice(np.flatnonzero(motion[:, 3])), rng.uniform(0.3, 2.8) * (rng.random() < 0.1)
    return np.insert(motion, at, np.tile(motion[at], (round(scene.fps * rest), 1)), axis=0)


def with_times(strokes: Strokes, rng: np.random.Generator) -> Strokes:
    """As people write: briskly, slowing for curves, with a moment's rest at either end of a stroke, or none."""
    lines = [np.array(stroke, float)[:, :2] for stroke in strokes]
    size = max(float(np.ptp(np.vstack(lines), axis=0).max()), 1e-9)
    speed, hop = np.exp(rng.uniform(np.log([0.35, 0.14]), np.log([2.4, 0.8])))
    brakes, rest, clock, timed = rng.uniform(0.2, 1.6), rng.uniform(0, 0.15), 0.0, []
    for line in lines:
        points = _stroke(line * 0.5 / size, speed * rng.uniform(0.75, 1.3), brakes, rng)[:, :2]
        points = np.pad(points, np.array([rng.exponential(rest, 2) * TICKS, [0, 0]], int), "edge")
        times = clock + np.cumsum(np.exp(wander(len(points), 10, rng)[:, 0] * 0.15)) / TICKS
        timed.append(np.column_stack([points, times]).tolist())
        clock = times[-1] + hop * rng.lognormal(0, 0.3)
    return timed


def _away(rng: np.random.Generator) -> Array:
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([*rng.uniform(0.9, 1.9) * np.array([np.cos(angle), np.sin(angle)]), rng.uniform(0.3, 1), 0])


def _wait(row: Array, seconds: float, rng: np.random.Generator) -> Array:
    """Staying put. A finger in the air drifts, and one on the skin does not."""
    rows = np.tile(row, (round(seconds * TICKS) + 1, 1))
    swell = np.sin(np.linspace(0, np.pi, len(rows)))[:, None]
    rows[:, :2] += wander(len(rows), 15, rng) * swell * rng.uniform(0, 0.04) * (1 - row[3])
    return rows


def _travel(start: Array, end: Array, seconds: float, rng: np.random.Generator, bow: float = 0.1) -> Array:
    t = np.linspace(0, 1, max(round(seconds * TICKS), 3) + 1)[1:, None]
    eased = t * t * (3 - 2 * t) if rng.random() < 0.65 else t**3 * (10 - 15 * t + 6 * t * t)
    eased = eased + (t - eased) * max(rng.uniform(-2, 1), 0)  # it need not halt to land or to leave
    rows = start + (end - start) * eased
    rows[:, 2:3] += rng.uniform(0.06, 0.27) * np.sin(np.pi * t)
    rows[:, :2] += rng.normal(0, rng.choice([0, bow]), 2) * np.linalg.norm(end[:2] - start[:2]) * np.sin(np.pi * eased)
    rows[:, 3] = 0
    return np.asarray(rows)


def _stroke(line: Array, speed: float, brakes: float, rng: np.random.Generator) -> Array:
    """One stroke, eased at its ends. ``brakes`` is how much the finger slows for a corner."""
    marks = distances(line)
    points = along(line, marks, np.linspace(0, marks[-1], 80))
    heading = np.unwrap(np.arctan2(*np.diff(points, axis=0).T))
    turning = np.convolve(np.abs(np.diff(heading, prepend=heading[0])), np.hanning(7) / 3, "same")
    clock = np.append(0, np.cumsum(1 + brakes * turning * 15 / max(marks[-1], 0.3)))
    ease = rng.random()
    seconds = max(rng.uniform(0.1, 0.3) + marks[-1] / speed, marks[-1] * (1 + ease) / _FASTEST)
    t = np.linspace(0, 1, round(TICKS * seconds))
    eased = (t - ease * np.sin(2 * np.pi * t) / (2 * np.pi)) * clock[-1]
    return np.column_stack([along(points, clock, eased), 0 * t, 0 * t + 1])


def any_way(rng: np.random.Generator) -> complex:
    return complex(np.exp(2j * np.pi * rng.random()))


def wander(count: int, slowness: float, rng: np.random.Generator) -> Array:
    """Smooth noise in two columns, of about unit size, that changes over so many rows."""
    knots = rng.normal(0, 1, (int(count / slowness) + 2, 2))
    return np.asarray(cv2.resize(knots, (2, count), interpolation=cv2.INTER_LINEAR))
