"""Negative examples: drawings that the referee should not take at face value, made up to calibrate and measure it."""

import numpy as np
from numpy.random import Generator

from ladon.datasets.strokes import Strokes
from ladon.models.matcher.noise import filmed, offsets, warped
from ladon.models.matcher.sketch import Sketch, centred, distances_along, resample, to_sketch, to_strokes
from ladon.models.matcher.written_digits import curve_through, written_digits


def scribble(rng: Generator) -> Strokes:
    """A finger that wanders, or one that darts about."""
    steps = offsets(rng, rng.integers(10, 40), 1.0)
    return to_strokes([curve_through(steps.cumsum()) if rng.random() < 0.5 else steps])


def code(rng: Generator) -> Strokes:
    """One of our own digits from 1 to 5, bent and filmed."""
    ways = written_digits()[int(rng.integers(1, 6))]
    return to_strokes(filmed(warped(ways[rng.integers(len(ways))], rng, stretch=0.1, bend=0.05), rng))


def restart(given_up: Strokes, finished: Strokes, rng: Generator) -> Strokes:
    """Between 30% and 70% of one drawing, and then the whole of another, over it or a little aside."""
    shift = offsets(rng, 1, rng.choice([0.03, 0.3]))
    start = _beginning(centred(to_sketch(given_up)), rng.uniform(0.3, 0.7))
    return to_strokes([line + shift for line in start] + centred(to_sketch(finished)))


def _beginning(sketch: Sketch, share: float) -> Sketch:
    left = share * sum(distances_along(line)[-1] for line in sketch)
    lines = []
    for line in sketch:
        even = resample(line, 0.05)
        along = distances_along(even)
        lines.append(even[: np.searchsorted(along, left, side="right")])
        left -= along[-1]
        if left <= 0:
            break
    return lines
