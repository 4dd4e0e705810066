"""A symbol from an SVG file. Lines are taken as they are; a drawing with filled shapes is painted and traced."""

import io
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import ParseError

import cv2
import numpy as np
import svgelements

from ladon.datasets.errors import BadInput, TooLarge, UnreadableFormat
from ladon.datasets.fitting import fitted
from ladon.datasets.paths import segment_strokes
from ladon.datasets.skeleton import Grid
from ladon.datasets.strokes import MAX_POINTS, Strokes
from ladon.datasets.tracing import trace_ink

CANVAS = 512
MARGIN = 64
STEPS_ACROSS = 25
"""Curves get this many points for each width of their shape."""
LEAST_CONTRAST = 60
"""Out of 255. Paint closer than this to the ground is part of the ground."""


@dataclass(frozen=True)
class _Shape:
    lines: Strokes
    pen: int | None
    """The darkness of its outline, from 0 to 255, or None if it has none. Likewise ``fill``."""
    fill: int | None
    pen_width: float
    even_odd: bool
    is_rectangle: bool


def svg_strokes(data: bytes) -> Strokes:
    """The strokes of the whole drawing, scaled to fit 0 to 100."""
    shapes, ground = _without_ground(_read_shapes(data))

    def shows(darkness: int | None) -> bool:
        return darkness is not None and abs(darkness - ground) >= LEAST_CONTRAST

    inked = [shape for shape in shapes if shows(shape.pen) or shows(shape.fill)]
    if not inked:
        raise BadInput("the SVG draws no line or shape (text and embedded pictures must be converted to paths)")
    if any(shows(shape.fill) and not shows(shape.pen) for shape in inked):
        return trace_ink(_painted(shapes, inked, ground))
    return fitted([line for shape in inked for line in shape.lines])


def _read_shapes(data: bytes) -> list[_Shape]:
    try:
        document = svgelements.SVG.parse(io.BytesIO(data.lstrip()), on_error="raise")
        if not isinstance(document, svgelements.SVG):
            raise UnreadableFormat("not an SVG drawing")
        shapes = [_shape(element) for element in document.elements() if _is_visible_shape(element)]
    except BadInput:
        raise
    except ParseError as error:
        raise UnreadableFormat(f"not an SVG drawing ({error})") from error
    except (ValueError, TypeError, LookupError, ArithmeticError, AttributeError, RecursionError) as error:
        # svgelements has no error of its own: a bad value surfaces as whatever it happened to break.
        raise BadInput("the SVG has a shape or a value that cannot be read") from error
    points = [point for shape in shapes for line in shape.lines for point in line]
    if len(points) > MAX_POINTS:
        raise TooLarge(f"the SVG has more than the limit of {MAX_POINTS:,} points")
    if not np.isfinite(points).all():
        raise BadInput("the SVG has a coordinate that is not a finite number")
    return [shape for shape in shapes if shape.lines]


def _is_visible_shape(element: Any) -> bool:
    if not isinstance(element, svgelements.Shape):
        return False
    return element.values.get("visibility") != "hidden" and element.values.get("opacity") not in ("0", "0.0")


def _shape(element: Any) -> _Shape:
    path = svgelements.Path(element)
    path.reify()
    left, top, right, bottom = path.bbox() or (0, 0, 0, 0)
    lines = segment_strokes(path, step=(max(right - left, bottom - top) or 1) / STEPS_ACROSS)
    return _Shape(
        lines,
        pen=_darkness(element.stroke) if element.stroke_width else None,
        fill=None if isinstance(element, svgelements.SimpleLine) else _darkness(element.fill),
        pen_width=float(element.implicit_stroke_width or 0),
        even_odd=element.values.get("fill-rule") == "evenodd",
        is_rectangle=isinstance(element, svgelements.Rect) or _is_upright_box(lines),
    )


def _is_upright_box(lines: Strokes) -> bool:
    return len(lines) == 1 and len(lines[0]) >= 4 and all(len(set(axis)) == 2 for axis in zip(*lines[0], strict=True))


def _darkness(colour: Any) -> int | None:
    """By its darkest channel, over white, as for a PNG."""
    if colour is None or colour.value is None or colour.alpha == 0:
        return None
    return int((255 - min(colour.red, colour.green, colour.blue)) * colour.alpha / 255)


def _without_ground(shapes: list[_Shape]) -> tuple[list[_Shape], int]:
    """The ground is a filled rectangle behind all the rest. Without one it is white, or black for a white icon."""
    if len(shapes) > 1 and shapes[0].is_rectangle and shapes[0].fill is not None and shapes[0].pen is None:
        (low, high), (inner_low, inner_high) = _bounds(shapes[:1]), _bounds(shapes[1:])
        if (low <= inner_low).all() and (inner_high <= high).all():
            return shapes[1:], shapes[0].fill
    paints = [darkness for shape in shapes for darkness in (shape.pen, shape.fill) if darkness is not None]
    return shapes, 255 if max(paints, default=0) < LEAST_CONTRAST else 0


def _bounds(shapes: list[_Shape]) -> tuple[Grid, Grid]:
    points = np.vstack([line for shape in shapes for line in shape.lines])
    return points.min(axis=0), points.max(axis=0)


def _painted(shapes: list[_Shape], inked: list[_Shape], ground: int) -> Grid:
    """A map of ink. Shapes of the ground's colour are painted too, since they cut holes."""
    low, high = _bounds(inked)
    scale = (CANVAS - 2 * MARGIN) / ((high - low).max() or 1)
    ink = np.zeros((CANVAS, CANVAS), np.uint8)
    for shape in shapes:
        lines = [np.clip((np.array(line) - low) * scale + MARGIN, -1e4, 1e4).astype(np.int32) for line in shape.lines]
        if shape.fill is not None:
            ink[_inside(lines, shape.even_odd)] = abs(shape.fill - ground)
        if shape.pen is not None:
            width = int(np.clip(shape.pen_width * scale, 2, MARGIN))
            cv2.polylines(ink, lines, isClosed=False, color=(abs(shape.pen - ground),), thickness=width)
    return ink


def _inside(outlines: list[Grid], even_odd: bool) -> Grid:
    """SVG's two fill rules. OpenCV knows only the first, so the other counts the outlines by their direction."""
    if even_odd:
        return cv2.fillPoly(np.zeros((CANVAS, CANVAS), np.uint8), outlines, (1,)) > 0
    winding = np.zeros((CANVAS, CANVAS), np.int16)
    for outline in outlines:
        direction = 1 if cv2.contourArea(outline, oriented=True) >= 0 else -1
        winding[cv2.fillPoly(np.zeros((CANVAS, CANVAS), np.uint8), [outline], (1,)) > 0] += direction
    return np.asarray(winding != 0)
