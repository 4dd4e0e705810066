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
_ROUNDING_ERROR = 1e-12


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


def is_dot(strokes: Strokes) -> bool:
    """All the points are in one place, so there is no shape to learn."""
    x, y, *_ = strokes[0][0]
    slack = _ROUNDING_ERROR * max(1, abs(x), abs(y))
    return all(abs(point[0] - x) <= slack and abs(point[1] - y) <= slack for stroke in strokes for point in stroke)


def trimmed(strokes: Strokes, trim: tuple[int, int] | None) -> Strokes:
    if trim is None:
        return strokes
    start, stop = trim
    kept = []
    for stroke in strokes:
        kept.append(stroke[max(start, 0) : max(stop, 0)])
        start, stop = start - len(stroke), stop - len(stroke)
    return [stroke for stroke in kept if stroke]


def check_trim(strokes: Strokes, trim: tuple[int, int] | None) -> None:
    points = sum(map(len, strokes))
    if trim and not 0 <= trim[0] < trim[1] <= points:
        raise BadInput(f"trim must be [first, one past the last] of the gesture's {points} points, and keep one")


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
