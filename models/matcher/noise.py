"""What hands and cameras do to a symbol. Training learns to ignore it, and evaluation can add it."""

import numpy as np
from numpy.random import Generator

from ladon.datasets.strokes import Strokes
from ladon.models.matcher.sketch import Line, Sketch, centred, resample, split_like, to_sketch, to_strokes


def camera_noise(strokes: Strokes, rng: Generator, strength: float = 1.0) -> Strokes:
    """The strokes as a tracked fingertip gives them. Strength 1 is an ordinary view, and 2 a poor one."""
    sketch = to_sketch(strokes)
    return to_strokes(filmed(centred(sketch), rng, strength)) if sketch else []


def offsets(rng: Generator, count: int, spread: float) -> Line:
    """Random steps in the plane."""
    return rng.normal(0, spread, 2 * count).view(np.complex128)


def warped(sketch: Sketch, rng: Generator, stretch: float, bend: float) -> Sketch:
    """Stretched along a random axis and bent by a few long waves. The sketch should span about -1 to 1."""
    points = np.concatenate(sketch)
    draws = offsets(rng, 10, 1.0)
    waves = np.sin((points[:, None] * (1.4 * draws[0:3])).real + 3 * draws[3:6].real)
    return split_like(points + stretch * draws[9] * points.conj() + bend * (waves * draws[6:9]).sum(1), sketch)


def loosened(sketch: Sketch, rng: Generator, amount: float) -> Sketch:
    """Each stroke is moved, turned and scaled a little on its own, so that joints gape or cross."""
    draws = offsets(rng, 2 * len(sketch), amount)
    return [
        line + 0.6 * shift + twist * (line - line[len(line) // 2])
        for line, shift, twist in zip(sketch, draws[::2], draws[1::2], strict=True)
    ]


def shuffled(sketch: Sketch, rng: Generator) -> Sketch:
    return [sketch[index][:: 1 if rng.random() < 0.5 else -1] for index in rng.permutation(len(sketch))]


def filmed(sketch: Sketch, rng: Generator, strength: float = 1.0) -> Sketch:
    """Lost lifts, hooks of approach and retreat, a low frame rate, dropped frames, jitter and rounded corners."""
    if rng.random() < 0.25 * strength:
        sketch = _with_lost_lifts(sketch, rng)
    step = rng.uniform(0.1, 0.25)
    jitter = strength * rng.uniform(0.02, 0.07)
    lines = [_tracked(_hooked(line, rng, 0.09 * strength), rng, step, jitter) for line in sketch]
    return warped(lines, rng, stretch=0.04 * strength, bend=0.015 * strength)


def with_tails(sketch: Sketch, rng: Generator) -> Sketch:
    """As drawn in the air: one unbroken line, which begins before the symbol and ends after it."""
    return [_hooked(np.concatenate(sketch), rng, 0.3)]


def _with_lost_lifts(sketch: Sketch, rng: Generator) -> Sketch:
    lines = sketch[:1]
    for line in sketch[1:]:
        if rng.random() < 0.6:
            lines[-1] = np.concatenate([lines[-1], line])
        else:
            lines.append(line)
    return lines


def _hooked(line: Line, rng: Generator, size: float) -> Line:
    before, after = offsets(rng, 2, size) * rng.random(2)
    return np.concatenate([[line[0] + before], line, [line[-1] + after]])


def _tracked(line: Line, rng: Generator, step: float, jitter: float) -> Line:
    points = resample(line, step)
    seen = rng.random(len(points)) > 0.1
    seen[0] = seen[-1] = True
    points = points[seen]
    points += offsets(rng, len(points), jitter)
    points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
    return points
