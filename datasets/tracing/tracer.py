"""From a picture of a symbol to the strokes that a finger would make: along its lines, and round its filled shapes."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from ladon.datasets.errors import BadInput
from ladon.datasets.strokes import Strokes
from ladon.datasets.tracing.colours import Layers, layers_of, looks_drawn_by_a_computer
from ladon.datasets.tracing.filled_shapes import icon_lines, pen_lines
from ladon.datasets.tracing.grid import fitted
from ladon.datasets.tracing.ink_map import decode, ink_of_picture, small_copy
from ladon.datasets.tracing.masks import FAINTEST_INK, MARGIN, SIDE, depth_of, marks_of, scaled, take_dots, without_dust
from ladon.datasets.tracing.skeleton import Grid

FURTHEST_EDGE = 0.08
"""Half the width of a bold icon's line, and a little more, as a share of the icon's size."""


@dataclass(frozen=True)
class Tracing:
    strokes: Strokes
    """Scaled to fit 0 to 100."""
    picture: Image.Image
    """What was traced, small and in RGBA, for a person to compare."""
    warnings: tuple[str, ...] = ()


def trace_picture(data: bytes) -> Strokes:
    """The strokes of a PNG or JPEG of one symbol, scaled to fit 0 to 100."""
    return picture_tracing(data).strokes


def picture_tracing(data: bytes) -> Tracing:
    picture = decode(data)
    small = small_copy(picture)
    if not looks_drawn_by_a_computer(np.asarray(small)):
        return Tracing(trace_ink(ink_of_picture(picture)), small)
    layers = layers_of(np.asarray(small))
    # The small copy may have lost a hairline, but only it tells black from a ground of pure yellow.
    ink = layers.ink if layers.is_coloured else ink_of_picture(picture)
    if ink.max() < FAINTEST_INK:
        ink = layers.ink
    strokes = trace_layers(layers) if layers.is_coloured else _placed(ink, icon_lines)
    return Tracing(fitted(strokes), small, (*layers.warnings, *unfaithful(strokes, ink)))


def trace_ink(ink: Grid) -> Strokes:
    """The strokes in a photo's map of ink, where 0 is the bare ground and 255 is black."""
    return fitted(_placed(ink, pen_lines))


def trace_layers(layers: Layers) -> Strokes:
    """An icon's strokes, where they are in its picture."""
    strokes = _placed(layers.ink, icon_lines)
    if layers.details is not None:
        strokes += trace_part(layers.details, size=float(np.ptp(np.vstack(strokes), axis=0).max()))
    return strokes


def trace_part(ink: Grid, size: float) -> Strokes:
    """The strokes of a part of an icon, where they are in its picture. The whole is ``size`` pixels across."""
    return _placed(ink, icon_lines, max(size, *cv2.boundingRect(ink)[2:]))


def unfaithful(strokes: Strokes, ink: Grid) -> list[str]:
    """A warning if some of the ink's edge is further from the strokes than any pen would put it."""
    mask = (ink > ink.max() // 2).astype(np.uint8)
    lines = [np.array(stroke).round().astype(np.int32).repeat(2, axis=0) for stroke in strokes]
    away = depth_of(cv2.polylines(np.ones_like(mask), lines, False, (0,)))
    edge = mask > cv2.erode(mask, np.ones((3, 3), np.uint8))
    size = max(cv2.boundingRect(mask)[2:])
    if sum(map(len, strokes)) == 1 or not edge.any():
        return []
    is_lost = away[edge] > max(FURTHEST_EDGE * size, 1.5 * float(np.median(away[edge])))
    return ["its strokes miss a part of its shape"] if is_lost.mean() > 0.01 else []


def _placed(ink: Grid, lines_of: Callable[[Grid], Strokes], size: float | None = None) -> Strokes:
    strongest = int(ink.max())
    if strongest < FAINTEST_INK:
        raise BadInput("the picture is blank: it needs a dark drawing on a light ground")
    marks = without_dust(marks_of(ink, strongest))
    x, y, width, height = cv2.boundingRect(marks)
    longest = max(width, height)
    if size is None and longest < 0.08 * min(ink.shape) and cv2.countNonZero(marks) > 0.6 * longest**2:
        return [[[x + width / 2, y + height / 2]]]

    left, top = max(x - 1, 0), max(y - 1, 0)
    window = np.s_[top : y + height + 1, left : x + width + 1]
    scale = SIDE / (size or max(marks[window].shape))
    mask, dots = take_dots(scaled(ink[window], marks[window], scale))
    strokes = [*lines_of(mask), *dots]
    return [[[left + (x - MARGIN) / scale, top + (y - MARGIN) / scale] for x, y in stroke] for stroke in strokes]
