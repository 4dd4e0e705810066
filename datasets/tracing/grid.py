"""Putting a symbol onto the deck's grid, and measuring it there."""

import math

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.strokes import Stroke, Strokes

GRID = 100
MOST_STROKES = 6
LONGEST = 9 * GRID
"""Our own symbols have at most four strokes, and less ink than this."""
SCRAPS = (0.03 * GRID, 0.09 * GRID)
"""A stroke between these lengths is too long for a dot, and too short to feel as a line."""


def fitted(strokes: Strokes, turn: float = 0.0) -> Strokes:
    """Strokes turned clockwise by ``turn`` degrees, then centred and scaled to fit 0 to 100, to one decimal."""
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    turned = [[(x * cos - y * sin, x * sin + y * cos) for x, y, *_ in stroke] for stroke in strokes]
    xs = [x for stroke in turned for x, _ in stroke]
    ys = [y for stroke in turned for _, y in stroke]
    middle_x, middle_y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    size = max(max(xs) - min(xs), max(ys) - min(ys)) or 1.0

    def placed(offset: float) -> float:
        return round(GRID * (0.5 + offset / size), 1) + 0.0  # Adding zero turns -0.0 into 0.0.

    return [[[placed(x - middle_x), placed(y - middle_y)] for x, y in stroke] for stroke in turned]


def length(stroke: Stroke) -> float:
    return sum(map(math.dist, stroke, stroke[1:]))


def evenly(stroke: Stroke, count: int) -> NDArray[np.float64]:
    """So many points of a stroke of [x, y], equally far apart."""
    along = np.cumsum([0, *map(math.dist, stroke, stroke[1:])])
    stops = np.linspace(0, along[-1], count)
    return np.column_stack([np.interp(stops, along, axis) for axis in np.array(stroke).T])


def cloud(strokes: Strokes) -> NDArray[np.float64]:
    """A point every few units along a symbol's ink, once it is fitted to the grid."""
    placed = fitted(strokes)
    step = max(3.0, sum(map(length, placed)) / 1000)
    return np.vstack([evenly(stroke, int(length(stroke) / step) + 2) for stroke in placed])


def furthest(one: NDArray[np.float64], other: NDArray[np.float64]) -> float:
    """The furthest that a point of either cloud is from the other."""
    gaps = np.abs((one @ (1, 1j))[:, None] - other @ (1, 1j))
    return float(max(gaps.min(axis=0).max(), gaps.min(axis=1).max()))


def too_hard_to_draw(strokes: Strokes) -> list[str]:
    """Why a finger could not draw a symbol on a palm, or another person feel it, if there is any reason."""
    lengths = [length(stroke) for stroke in fitted(strokes)]
    scraps = sum(SCRAPS[0] < each < SCRAPS[1] for each in lengths)
    reasons = {
        f"it takes {len(lengths)} strokes, and a palm can follow about {MOST_STROKES}": len(lengths) > MOST_STROKES,
        f"its lines are {sum(lengths) / GRID:.0f} times as long as it is wide": sum(lengths) > LONGEST,
        f"{scraps} of its strokes are too short to feel": scraps > 1,
    }
    return [reason for reason, holds in reasons.items() if holds]
