"""Strokes as ink: what is left when order, direction, speed, size and position are taken away.

Points are complex numbers here, ``x + iy``, so that turning and scaling are one multiplication.
"""

from collections.abc import Iterable, Sequence, Sized
from itertools import accumulate, pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.strokes import Strokes

Line = NDArray[np.complex128]
Sketch = list[Line]

PIECE = 0.09
"""The length of a piece of ink, as a share of the distance from the centre to the farthest point."""
USUAL_PIECES = 96
MOST_PIECES = 256
FEATURES = 5
"""Of a piece: x, y, dx, dy, and 1 to tell it from padding."""

_ROUNDING_ERROR = 1e-12
_Number = TypeVar("_Number", bound=np.generic)


def to_sketch(strokes: Strokes) -> Sketch:
    """The strokes within the unit box, whatever their unit. A drawing with no extent becomes one point."""
    strokes = [stroke for stroke in strokes if len(stroke)]
    if not strokes:
        return []
    flat = np.array([value for stroke in strokes for point in stroke for value in (point[0], point[1])], np.float64)
    largest = float(np.abs(flat).max())
    # Dividing first keeps 1e308 from overflowing in the subtraction.
    points = (flat / (largest or 1)).view(np.complex128)
    points -= points[0]
    extent = float(np.abs(points).max())
    if extent < _ROUNDING_ERROR or extent * largest < _ROUNDING_ERROR:
        return [np.zeros(1, np.complex128)]
    return split_like(points / extent, strokes)


def to_strokes(sketch: Sketch) -> Strokes:
    return [np.column_stack([line.real, line.imag]).tolist() for line in sketch]


def split_like(points: NDArray[_Number], lines: Iterable[Sized]) -> list[NDArray[_Number]]:
    """Cut ``points`` into runs as long as ``lines``."""
    return [points[start:stop] for start, stop in pairwise(accumulate(map(len, lines), initial=0))]


def is_point(sketch: Sketch) -> bool:
    return len(sketch) == 1 and len(sketch[0]) == 1


def centred(sketch: Sketch) -> Sketch:
    """Centred on its box, whose longer side then runs from -1 to 1."""
    points = np.concatenate(sketch)
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    half = max((high - low).real, (high - low).imag) / 2
    return split_like((points - (low + high) / 2) / (half or 1), sketch)


def distances_along(line: Line) -> NDArray[np.float64]:
    along = np.zeros(len(line))
    np.abs(line[1:] - line[:-1]).cumsum(out=along[1:])
    return along


def resample(line: Line, step: float) -> Line:
    """Evenly spaced points, about ``step`` apart, that keep both ends."""
    along = distances_along(line)
    count = int(along[-1] / step) + 1
    return np.interp(np.arange(count + 1) * (along[-1] / count), along, line)


def spaced_evenly(line: Line, count: int) -> Line:
    """So many evenly spaced points, from one end to the other."""
    along = distances_along(line)
    return np.interp(np.linspace(0, along[-1], count), along, line)


def pieces(sketch: Sketch) -> NDArray[np.float32]:
    """The network's input: short straight pieces, a row each. A dot is a piece of no length."""
    points = np.concatenate(sketch)
    lengths, stops = np.abs(points[1:] - points[:-1]), list(accumulate(map(len, sketch)))
    for stop in stops[:-1]:
        lengths[stop - 1] = 0
    total = float(lengths.sum())
    only_dots = total < _ROUNDING_ERROR
    centre = points.mean() if only_dots else ((points[1:] + points[:-1]) * lengths).sum() / (2 * total)
    reach = float(np.abs(points - centre).max()) or 1.0
    step = max(PIECE * reach, total / USUAL_PIECES)

    starts, ends = _ends_of_pieces(points, stops, lengths, step)
    rows = np.empty((len(starts), FEATURES), np.float32)
    vectors = rows[:, :4].view(np.complex64)
    vectors[:, 0], vectors[:, 1], rows[:, 4] = ((starts + ends) / 2 - centre) / reach, (ends - starts) / step, 1
    return rows[:: -(-len(rows) // MOST_PIECES)]


def _ends_of_pieces(points: Line, stops: list[int], lengths: NDArray[np.float64], step: float) -> Line:
    """What ``resample`` would give for each line, in one go: every call to NumPy may hand the interpreter over."""
    along = [0.0, *lengths.tolist()]
    for stop in stops[:-1]:
        along[stop] = step  # any gap keeps the lines apart
    along = list(accumulate(along))
    starts, ends = [], []
    for first, stop in pairwise([0, *stops]):
        start, length = along[first], along[stop - 1] - along[first]
        count = int(length / step + _ROUNDING_ERROR) + 1
        marks = [start + length * number / count for number in range(count + 1)]
        starts += marks[:-1]
        ends += marks[1:]
    return np.interp([starts, ends], along, points)


def batch_of(sketches: Sequence[Sketch]) -> NDArray[np.float32]:
    """The pieces of several sketches, padded with zeros to one length."""
    each = [pieces(sketch) for sketch in sketches]
    batch = np.zeros((len(each), max(map(len, each)), FEATURES), np.float32)
    for row, found in zip(batch, each, strict=True):
        row[: len(found)] = found
    return batch
