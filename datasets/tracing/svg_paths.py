"""SVG paths as strokes: each subpath is one stroke."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import svgelements

from ladon.datasets.strokes import Stroke, Strokes

MOST_STEPS = 256


def path_strokes(path_data: str, step: float) -> Strokes:
    """The strokes of an SVG ``d`` attribute, with a point about every ``step`` along its curves."""
    return segment_strokes(svgelements.Path(path_data), step)


def segment_strokes(segments: Iterable[Any], step: float) -> Strokes:
    """Strokes along svgelements' path segments. A straight line keeps only its two ends."""
    strokes: Strokes = []
    for segment in segments:
        if isinstance(segment, svgelements.Move) or not strokes:
            strokes.append([[segment.end.x, segment.end.y]])
        elif isinstance(segment, svgelements.Curve):
            strokes[-1] += _along(segment, step)
        elif (end := [segment.end.x, segment.end.y]) != strokes[-1][-1]:
            strokes[-1].append(end)
    return strokes


def _along(curve: Any, step: float) -> Stroke:
    """Points of a curve after its start. A rough length will do, and the exact one is slow."""
    length = sum(math.dist(a, b) for a, b in pairwise(_sample(curve, 4)))
    return _sample(curve, max(3, math.ceil(min(length / step, MOST_STEPS))))[1:]


def _sample(curve: Any, steps: int) -> Stroke:
    return [[float(x), float(y)] for x, y in curve.npoint([index / steps for index in range(steps + 1)])]
