"""Putting a symbol onto the deck's grid."""

import math

from ladon.datasets.strokes import Strokes

GRID = 100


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
