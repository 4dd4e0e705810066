"""Makes up how a finger might move to draw given strokes, and what a tracker would see of it.

Lengths are palm lengths. A motion has a row for each tick: x, y, height, and 1 while touching.
"""

import cv2
import numpy as np

from ladon.datasets.strokes import Strokes
from ladon.models.tracking.touch import Array

TICKS = 60
"""A second."""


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
        go(np.array([*line[0], 0, 0]), rng.uniform(0.45, 0.85) if index == 0 else rng.uniform(0.25, 0.55))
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


def as_tracked(motion: Array, rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """The times, places and contact chances that a tracker might report: slanted, noisy, with gaps."""
    step = rng.choice([1, 2, 3, 4, 5], p=[0.04, 0.66, 0.08, 0.15, 0.07])
    ticks = np.arange(0, len(motion), step)
    seen, count = motion[ticks], len(ticks)
    bearing = rng.uniform(0, 2 * np.pi)
    parallax = np.tan(np.radians(rng.triangular(0, 18, 58))) * np.array([np.cos(bearing), np.sin(bearing)])
    places = seen[:, :2] + (seen[:, 2:3] + 0.15) * parallax + rng.normal(0, 0.04, 2)
    places = places @ (np.eye(2) + rng.normal(0, 0.07, (2, 2)))

    by_mediapipe = _spells(count, rng.choice([0, 0.12, 1], p=[0.5, 0.3, 0.2]), 5, rng)
    jitter = np.exp(rng.uniform(np.log(0.003), np.log(0.02))) + by_mediapipe[:, None] * rng.uniform(0.005, 0.03)
    places += jitter * (
        rng.normal(0, rng.uniform(0.1, 0.8), (count, 2))
        + _wander(count, 6 / step, rng)
        + _wander(count, 40 / step, rng)
    )
    places += by_mediapipe[:, None] * rng.normal(0, 0.05, 2) + (rng.random((count, 1)) < 0.004) * rng.normal(0, 0.2, 2)

    # On real hands the look of a touch may mean little or nothing, so often it does here.
    clarity = rng.choice([0, rng.uniform(0.3, 1.8)], p=[0.25, 0.75])
    noise = _wander(count, 4 / step, rng)[:, 0] * 0.12 + _wander(count, 30 / step, rng)[:, 0] * rng.uniform(0.1, 0.35)
    logit = rng.normal(0.35, 0.25) - clarity * np.tanh(seen[:, 2] / 0.4) ** 1.5 + noise
    contact = np.where(by_mediapipe | (np.abs(places).max(axis=1) > 0.95), np.nan, 1 / (1 + np.exp(-logit)))

    kept = ~_spells(count, rng.choice([0, 0.03, 0.12]), 3, rng) & (np.linalg.norm(places, axis=1) < rng.uniform(0.7, 2))
    return ticks[kept] / TICKS, places[kept], contact[kept]


def _away(rng: np.random.Generator) -> Array:
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([*rng.uniform(0.9, 1.9) * np.array([np.cos(angle), np.sin(angle)]), rng.uniform(0.3, 1), 0])


def _wait(row: Array, seconds: float, rng: np.random.Generator) -> Array:
    """Staying put. A finger in the air drifts, and one on the skin does not."""
    rows = np.tile(row, (round(seconds * TICKS) + 1, 1))
    swell = np.sin(np.linspace(0, np.pi, len(rows)))[:, None]
    rows[:, :2] += _wander(len(rows), 15, rng) * swell * rng.uniform(0, 0.04) * (1 - row[3])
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
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1)))
    points = np.column_stack([np.interp(np.linspace(0, along[-1], 80), along, axis) for axis in line.T])
    heading = np.unwrap(np.arctan2(*np.diff(points, axis=0).T))
    turning = np.convolve(np.abs(np.diff(heading, prepend=heading[0])), np.hanning(7) / 3, "same")
    clock = np.append(0, np.cumsum(1 + brakes * turning * 15 / max(along[-1], 0.3)))
    t = np.linspace(0, 1, max(6, round(TICKS * (rng.uniform(0.1, 0.3) + along[-1] / speed))))
    eased = (t - rng.uniform(0.04, 0.155) * np.sin(2 * np.pi * t)) * clock[-1]
    return np.column_stack([*(np.interp(eased, clock, axis) for axis in points.T), 0 * t, 0 * t + 1])


def _wander(count: int, slowness: float, rng: np.random.Generator) -> Array:
    """Smooth noise in two columns, of about unit size, that changes over so many rows."""
    knots = rng.normal(0, 1, (int(count / slowness) + 2, 2))
    return np.asarray(cv2.resize(knots, (2, count), interpolation=cv2.INTER_LINEAR))


def _spells(count: int, share: float, length: int, rng: np.random.Generator) -> np.typing.NDArray[np.bool_]:
    """True in runs of about this length, for about this share of the rows."""
    if share == 1:
        return np.ones(count, bool)
    starts = rng.random(count + length - 1) < share / length
    return np.convolve(starts, np.ones(length), "valid") > 0
