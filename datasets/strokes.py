"""Strokes: one list of points for each touch, in any unit, y down, never mirrored.

A point is ``[x, y]``, or ``[x, y, seconds]``. Strokes stay plain lists, so they go to JSON as they are.
"""

import math
from collections.abc import Sequence
from itertools import chain
from typing import Any

from ladon.datasets.errors import BadInput, TooLarge

Point = list[float]
Stroke = list[Point]
Strokes = list[Stroke]

MAX_POINTS = 100_000


def parse_strokes(value: object, where: str = "strokes") -> Strokes:
    """Check strokes that came from outside, and drop the empty ones. ``where`` names them in errors."""
    if not isinstance(value, list | tuple):
        raise BadInput(f"{where} must be a list of strokes, each a list of [x, y] points")
    strokes: Strokes = []
    points = 0
    for index, stroke in enumerate(value):
        if not isinstance(stroke, list | tuple):
            raise BadInput(f"{where}[{index}] must be a list of [x, y] points")
        points += len(stroke)
        if points > MAX_POINTS:
            raise TooLarge(f"{where} has more than the limit of {MAX_POINTS:,} points")
        for number, point in enumerate(() if _is_plain(stroke) else stroke):
            if fault := _fault(point):
                raise BadInput(f"{where}[{index}][{number}] {fault}")
        if stroke:
            strokes.append(list(map(list, stroke)))
    return strokes


def _is_plain(stroke: Sequence[Any]) -> bool:
    """A quick way to see that an ordinary stroke has no fault."""
    if {*map(type, stroke)} != {list} or not {*map(len, stroke)} <= {2, 3}:
        return False
    coordinates = [*chain.from_iterable(stroke)]
    try:
        return {*map(type, coordinates)} <= {float, int} and all(map(math.isfinite, coordinates))
    except OverflowError:
        return False


def _fault(point: object) -> str | None:
    """What is wrong with a point. The value is never echoed: NaN cannot go into a JSON reply."""
    if not isinstance(point, list | tuple) or len(point) not in (2, 3):
        return "must be a point, [x, y] or [x, y, seconds]"
    for coordinate in point:
        if isinstance(coordinate, bool) or not isinstance(coordinate, int | float):
            return "has a coordinate that is not a number"
        try:
            finite = math.isfinite(coordinate)
        except OverflowError:
            finite = False
        if not finite:
            return "has a coordinate that is not a finite number (NaN or infinity)"
    return None
