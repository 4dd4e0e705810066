"""Drawings in a terminal, side by side, in Braille dots."""

from collections.abc import Sequence

from ladon.datasets.strokes import Strokes

DOTS = 28
"""A drawing's side. A character holds two dots across and four down."""
_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
_BLANK = 0x2800


def sketch(drawings: Sequence[Strokes]) -> str:
    panels = [_panel(strokes) for strokes in drawings]
    return "\n".join("  " + "    ".join(row) for row in zip(*panels, strict=True))


def _panel(strokes: Strokes) -> list[str]:
    import numpy as np
    from PIL import Image, ImageDraw

    picture, lines = Image.new("1", (DOTS, DOTS)), [np.array([point[:2] for point in stroke]) for stroke in strokes]
    for line in lines:
        points = np.concatenate(lines)
        dots = np.round((line - points.min(axis=0)) * (DOTS - 1) / (np.ptp(points, axis=0).max() or 1))
        ImageDraw.Draw(picture).line([*dots[0], *dots.ravel()], fill=1)  # The first point twice, so that a dot shows.
    cells = np.einsum("iyjx,yx->ij", np.asarray(picture).reshape(DOTS // 4, 4, DOTS // 2, 2), _BITS)
    return ["".join(chr(_BLANK + cell) for cell in row) for row in cells]
