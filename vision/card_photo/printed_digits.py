"""How much a printed glyph looks like each of the digits 1 to 5, at each angle. No font is needed."""

from functools import cache
from itertools import product

import cv2
import numpy as np

from ladon.datasets.tracing.skeleton import Grid
from ladon.datasets.tracing.svg_paths import path_strokes

ANGLES = np.arange(0, 360, 10)
"""Clockwise, in degrees."""

# The usual forms of each digit in print, on a grid of 100.
FORMS = (
    ("M50 0 V100", "M15 22 L62 0 V100", "M10 18 L52 0 V100 M5 100 H98"),
    ("M5 20 C20 -10 95 -6 92 30 C88 52 40 68 4 100 H100", "M8 26 C14 -8 82 -8 80 32 C76 58 40 78 8 98 V92 H88 L96 80"),
    (
        "M6 12 C40 -12 92 0 90 25 Q86 46 38 48 Q98 48 98 74 C94 106 30 106 2 86",
        "M8 0 H92 L42 40 Q100 40 98 72 C90 108 24 104 2 84",
        "M10 18 C30 -8 84 -4 78 22 Q72 40 38 48 C112 40 106 110 14 96 V88",
    ),
    ("M74 100 V0 L0 70 H104", "M46 0 L0 72 H104 M74 38 V100"),
    ("M88 0 H18 L10 46 C50 28 100 42 98 70 C94 106 30 106 2 86", "M94 4 H32 L18 38 C112 34 108 110 14 96 V88"),
)
WIDTHS = (0.48, 0.62, 0.78)
PENS = ((11, 11), (23, 21), (25, 9))
"""Width and height: plain, bold, and the broad nib of a typeface with serifs."""
PATCH = 24


def digit_scores(glyph: Grid) -> Grid:
    """Correlations, up to 1, by digit and angle. The glyph may be in shades, which keep more of a blurred digit."""
    patch = _unit(_patch(glyph))
    return np.array([(templates @ patch).max(axis=0) for templates in _templates()])


@cache
def _templates() -> list[Grid]:
    """For each digit: its forms, by angle, by pixel."""
    middle = ((PATCH - 1) / 2, (PATCH - 1) / 2)
    turns = [cv2.getRotationMatrix2D(middle, -float(angle), 1) for angle in ANGLES]

    def at_every_angle(patch: Grid) -> list[Grid]:
        return [_unit(cv2.warpAffine(patch, turn, (PATCH, PATCH))) for turn in turns]

    return [
        np.array([at_every_angle(_patch(_printed(*style))) for style in product(forms, WIDTHS, PENS)])
        for forms in FORMS
    ]


def _printed(form: str, width: float, pen: tuple[int, int]) -> Grid:
    lines = [(np.array(stroke) * (width, 1) + 20).astype(np.int32) for stroke in path_strokes(form, step=6)]
    hairlines = cv2.polylines(np.zeros((140, 140), np.uint8), lines, isClosed=False, color=(1,))
    return cv2.dilate(hairlines, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, pen))


def _patch(glyph: Grid) -> Grid:
    """Centred and scaled by its moments, which unlike its box do not change as it turns, and blurred."""
    moments = cv2.moments(glyph.astype(np.float64))  # OpenCV would take two columns of float32 for points.
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    radius = np.sqrt((moments["mu20"] + moments["mu02"]) / moments["m00"]) + 0.1
    fine = 3 * PATCH
    scale = 0.24 * fine / radius
    placing = np.column_stack([np.eye(2) * scale, (fine - 1) / 2 - scale * centre])
    placed = cv2.warpAffine(glyph.astype(np.float32), placing, (fine, fine))
    return cv2.GaussianBlur(cv2.resize(placed, (PATCH, PATCH), interpolation=cv2.INTER_AREA), (0, 0), 0.9)


def _unit(patch: Grid) -> Grid:
    centred = patch.ravel() - patch.mean()
    return np.asarray(centred / (np.linalg.norm(centred) + 1e-9))
