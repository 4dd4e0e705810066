"""Drawings in a terminal, side by side, in Braille dots."""

import math
from collections.abc import Sequence
from itertools import pairwise

from ladon.datasets.strokes import Strokes

DOTS = 28
"""A drawing's side. A character holds two dots across and four down."""
_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
_BLANK = 0x2800


def sketch(drawings: Sequence[Strokes]) -> str:
    panels = [_panel(strokes) for strokes in drawings]
    return "\n".join("  " + "    ".join(row) for row in zip(*panels, strict=True))


def _panel(strokes: Strokes) -> list[str]:
    cells = [[_BLANK] * (DOTS // 2) for _ in range(DOTS // 4)]
    for x, y in _dots(strokes):
        cells[y // 4][x // 2] |= _BITS[y % 4][x % 2]
    return ["".join(map(chr, row)) for row in cells]


def _dots(strokes: Strokes) -> set[tuple[int, int]]:
    if not strokes:
        return set()
    xs, ys = ([point[axis] for stroke in strokes for point in stroke] for axis in (0, 1))
    scale = (DOTS - 1) / (max(max(xs) - min(xs), max(ys) - min(ys)) or 1)
    dots = set()
    for stroke in strokes:
        line = [((point[0] - min(xs)) * scale, (point[1] - min(ys)) * scale) for point in stroke]
        for (x0, y0), (x1, y1) in pairwise([line[0], *line]):
            steps = math.ceil(math.hypot(x1 - x0, y1 - y0)) + 1
            dots |= {(round(x0 + (x1 - x0) * k / steps), round(y0 + (y1 - y0) * k / steps)) for k in range(steps + 1)}
    return dots
