"""Makes up how a finger might move to draw given strokes.

Lengths are palm lengths. A motion has a row for each tick: x, y, height, and 1 while touching.
"""

from dataclasses import replace

import cv2
import numpy as np

from ladon.datasets.stage.finger_path import along, distances, fingertip_path
from ladon.datasets.stage.people import scene_of
from ladon.datasets.strokes import Strokes
from ladon.models.touch import Array

TICKS = 60
"""A second."""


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
    scale, centre = rng.uniform(0.35, 0.9) / max((high - low).max(), 1e-9), rng.normal(0, 0.06, 2)
    speed, pace = np.exp(rng.uniform(np.log(0.4), np.log(2.2))), rng.uniform(0.65, 1.35)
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


def staged_motion(strokes: Strokes, rng: np.random.Generator, timed: bool, dawdles: bool) -> tuple[Array, int]:
    """The stage's own motion under some habits, and its rows a second. ``timed`` gives it the rhythm of a pen."""
    scene = scene_of(
        str(rng.choice(["life", "plain", "hesitant", "hard"], p=[0.55, 0.25, 0.12, 0.08])), int(rng.integers(2**40))
    )
    if rng.random() < 0.2:
        scene = replace(scene, fps=int(rng.choice([10, 20, 25, 30])))
    if timed and rng.random() < 0.7:
        scene = replace(scene, hesitation=0, linger=0, lift=1)
    if dawdles:
        scene = replace(scene, hesitation=rng.uniform(0, 2.2) ** 2, linger=rng.uniform(1, 8))
    path = fingertip_path(with_times(strokes, rng) if timed else strokes, scene)
    return path * np.append(np.full(3, rng.normal(10.4, 0.9)), 1), scene.fps


def with_a_rest(motion: Array, fps: int, rng: np.random.Generator) -> Array:
    """The finger stops on the skin for a while, anywhere in a stroke."""
    at = rng.choice(np.flatnonzero(motion[:, 3]))
    return np.insert(motion, at, np.tile(motion[at], (round(fps * rng.uniform(0.3, 2.8)), 1)), axis=0)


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


def _travel(start: Array, end: Array, seconds: float, rng: np.random.Generator) -> Array:
    t = np.linspace(0, 1, max(round(seconds * TICKS), 3) + 1)[1:, None]
    eased = t * t * (3 - 2 * t) if rng.random() < 0.65 else t**3 * (10 - 15 * t + 6 * t * t)
    rows = start + (end - start) * eased
    rows[:, 2:3] += rng.uniform(0.06, 0.27) * np.sin(np.pi * t)
    rows[:, :2] += rng.normal(0, rng.choice([0, 0.1]), 2) * np.linalg.norm(end[:2] - start[:2]) * np.sin(np.pi * eased)
    rows[:, 3] = 0
    return np.asarray(rows)


def _stroke(line: Array, speed: float, brakes: float, rng: np.random.Generator) -> Array:
    """One stroke, eased at its ends. ``brakes`` is how much the finger slows for a corner."""
    marks = distances(line)
    points = along(line, marks, np.linspace(0, marks[-1], 80))
    heading = np.unwrap(np.arctan2(*np.diff(points, axis=0).T))
    turning = np.convolve(np.abs(np.diff(heading, prepend=heading[0])), np.hanning(7) / 3, "same")
    clock = np.append(0, np.cumsum(1 + brakes * turning * 15 / max(marks[-1], 0.3)))
    t = np.linspace(0, 1, max(6, round(TICKS * (rng.uniform(0.1, 0.3) + marks[-1] / speed))))
    eased = (t - rng.uniform(0, 0.158) * np.sin(2 * np.pi * t)) * clock[-1]
    return np.column_stack([along(points, clock, eased), 0 * t, 0 * t + 1])


def wander(count: int, slowness: float, rng: np.random.Generator) -> Array:
    """Smooth noise in two columns, of about unit size, that changes over so many rows."""
    knots = rng.normal(0, 1, (int(count / slowness) + 2, 2))
    return np.asarray(cv2.resize(knots, (2, count), interpolation=cv2.INTER_LINEAR))
