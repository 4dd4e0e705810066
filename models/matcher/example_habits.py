"""What examples tell beyond an embedding: where people put a symbol's lines, and by what route they draw it.

The network overlooks both on purpose, since one picture on a card cannot say which of its details are chance.
Several people's drawings can, so a drawing is laid over each of them to settle a close call.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ladon.models.matcher.likeness import ANGLES, Embeddings, odds_by_angle
from ladon.models.matcher.sketch import Line, Sketch, pieces, spaced_evenly

Marks = NDArray[np.complex64]
"""(..., 2, points): the places of points on some ink, and the ink's heading at each."""
Gaps = NDArray[np.float32]

_INK_POINTS, _ROUTE_POINTS = 40, 32
_ALONG_INK = np.linspace(0, 1, _INK_POINTS)
_UNTURNED = np.ones((1, 1, 1), np.complex64)
_ROUNDING = 0.25  # how far a long, thin drawing is made rounder

# Chosen on the alphabets that are kept out of training. A gap is in root-mean-square radii of the ink.
_SLANT, _HEADING, _WAY = 0.2, 0.8, 0.3  # what a line's direction counts for, beside its place
_TURNED_TOLL = 0.1
_WORTH_TURNING = np.cos(np.radians(8))  # a smaller turn cannot earn that toll
_INK_WEIGHT, _ROUTE_WEIGHT = 0.95, 0.11
_INK_SHARPNESS, _ROUTE_SHARPNESS = 20.0, 12.0


@dataclass(frozen=True)
class Habits:
    """Some drawings of one symbol, a row each."""

    sketches: list[Sketch]
    embeddings: Embeddings

    @cached_property
    def ink(self) -> Marks:
        return np.array([*map(_ink, self.sketches)])

    @cached_property
    def routes(self) -> Marks:
        """The finger's whole way, hops included, so that a lift which the camera missed changes nothing."""
        return np.array([*map(_route, self.sketches)])


class Lineup:
    """The drawings of several symbols side by side, so that one drawing is laid over them all at once.

    Each method gives a number for each symbol.
    """

    def __init__(self, symbols: Sequence[Habits], drawing: Habits) -> None:
        self._symbols, self._drawing = symbols, drawing
        self._ink = np.concatenate([habits.ink for habits in symbols])
        self._counts = np.array([len(habits.ink) for habits in symbols])
        self._firsts = self._counts.cumsum() - self._counts

    def distances(self) -> Gaps:
        """How far the drawing strays from theirs, in units of likeness: as it lies, or at a toll turned to fit each."""
        as_it_lies, turned = (
            _INK_WEIGHT * self._least(_ink_gaps(self._drawing.ink * turns, self._ink), _INK_SHARPNESS)
            + _ROUTE_WEIGHT * self.route_gaps(turns)
            for turns in (_UNTURNED, self._turns())
        )
        return np.minimum(as_it_lies, turned + _TURNED_TOLL)

    def ink_gaps(self, may_turn: NDArray[np.bool_]) -> Gaps:
        """How far the drawing's lines lie from theirs, whatever the order and direction of its strokes."""
        if not may_turn.any():
            return self._least(_ink_gaps(self._drawing.ink, self._ink), _INK_SHARPNESS)
        turns = self._turns()
        far = np.flatnonzero((turns.real.ravel() < _WORTH_TURNING) & may_turn.repeat(self._counts))
        ways = np.concatenate([np.ones_like(turns), turns[far]])
        both = _ink_gaps(self._drawing.ink * ways, np.concatenate([self._ink, self._ink[far]]))
        gaps = both[: len(turns)]
        gaps[far] = np.minimum(gaps[far], both[len(turns) :] + _TURNED_TOLL)
        return self._least(gaps, _INK_SHARPNESS)

    def route_gaps(self, turns: Marks = _UNTURNED) -> Gaps:
        routes = np.concatenate([habits.routes for habits in self._symbols])
        return self._least(_route_gaps(self._drawing.routes * turns, routes), _ROUTE_SHARPNESS)

    def backwards(self) -> Gaps:
        """About the share of the drawing's ink that runs against theirs, wherever it began."""
        places, headings = self._drawing.ink.transpose(1, 0, 2)
        known = np.stack([self._ink[:, 0], _WAY * self._ink[:, 1]], 2)
        along, against = (
            np.sqrt(_squared_distances(np.stack([places, way * headings], 2), known).min(2)) for way in (_WAY, -_WAY)
        )
        shares: Gaps = np.minimum.reduceat(np.maximum(along - against, 0).mean(1), self._firsts) / (2 * _WAY)
        return shares

    def _least(self, gaps: Gaps, sharpness: float) -> Gaps:
        """A soft minimum, which does not favour the symbol that has more examples."""
        odds = np.add.reduceat(np.exp(-sharpness * gaps.astype(np.float64)), self._firsts) / self._counts
        least: Gaps = (-np.log(odds) / sharpness).astype(np.float32)
        return least

    def _turns(self) -> Marks:
        """What to multiply the drawing by, to fit each example."""
        examples = np.concatenate([habits.embeddings for habits in self._symbols])
        turns = odds_by_angle(self._drawing.embeddings, examples)[0] @ np.exp(-1j * ANGLES)
        return np.asarray(np.exp(1j * np.angle(turns)), np.complex64)[:, None, None]


def _ink(sketch: Sketch) -> Marks:
    rows = pieces(sketch)
    x, y, dx, dy, _ = rows[(_ALONG_INK * (len(rows) - 1)).round().astype(int)].T
    return _marks(x + 1j * y, dx + 1j * dy)


def _route(sketch: Sketch) -> Marks:
    places = spaced_evenly(np.concatenate(sketch), _ROUTE_POINTS)
    return _marks(places, np.gradient(places))


def _marks(places: Line, steps: Line) -> Marks:
    places = places - places.sum() / len(places)
    squeeze = _ROUNDING * (places @ places / len(places)) / (_power(places) + 1e-12)
    places, steps = places - squeeze * places.conj(), steps - squeeze * steps.conj()
    return np.array([places / np.sqrt(_power(places) + 1e-12), steps / (np.abs(steps) + 1e-9)], np.complex64)


def _power(places: Line) -> float:
    return float(np.vdot(places, places).real) / len(places)


def _ink_gaps(drawing: Marks, examples: Marks) -> Gaps:
    """From each point to the nearest of the other drawing, and back. A squared heading is the same either way along."""
    first, second = (np.stack([side[:, 0], _SLANT * side[:, 1] ** 2], 2) for side in (drawing, examples))
    squares = _squared_distances(first, second)
    nearest = squares.min(1) + np.ascontiguousarray(squares.transpose(2, 0, 1)).min(0)  # NumPy is slow along rows.
    gaps: Gaps = np.sqrt(nearest.sum(1) / (2 * _INK_POINTS))
    return gaps


def _route_gaps(drawing: Marks, examples: Marks) -> Gaps:
    """Dynamic time warping, a row at a time: the running sum turns the steps along a row into one minimum."""
    first, second = (np.stack([side[:, 0], _HEADING * side[:, 1]], 2) for side in (drawing, examples))
    rows = np.sqrt(_squared_distances(first, second)).transpose(1, 2, 0)
    sums = rows.cumsum(1)
    cheapest = sums[0]
    for row, along in zip(rows[1:], sums[1:], strict=True):
        entries = np.concatenate([cheapest[:1], np.minimum(cheapest[1:], cheapest[:-1] + row[1:])])
        cheapest = along + np.minimum.accumulate(entries + row - along)
    gaps: Gaps = cheapest[-1] / (2 * _ROUTE_POINTS)
    return gaps


def _squared_distances(first: Marks, second: Marks) -> Gaps:
    """(drawings, points, 2) each way in; (drawings, points, points) out."""
    a, b = first.view(np.float32), second.view(np.float32)
    squares: Gaps = (a * a).sum(2)[:, :, None] + (b * b).sum(2)[:, None] - 2 * a @ b.transpose(0, 2, 1)
    return np.maximum(squares, 0)
