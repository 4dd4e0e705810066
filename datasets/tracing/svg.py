"""A symbol from an SVG file. It is drawn: its own lines are taken where they show, and the rest is traced."""

import io
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
import svgelements
from PIL import Image

from ladon.datasets.errors import BadInput, TooLarge
from ladon.datasets.strokes import MAX_POINTS, Stroke, Strokes
from ladon.datasets.tracing.colours import Layers, layers_of
from ladon.datasets.tracing.grid import evenly, fitted, length
from ladon.datasets.tracing.skeleton import Grid, thin
from ladon.datasets.tracing.svg_document import Box, Document, open_svg
from ladon.datasets.tracing.svg_paths import segment_strokes
from ladon.datasets.tracing.svg_render import render
from ladon.datasets.tracing.tracer import Tracing, trace_layers, trace_part, unfaithful

STEPS_ACROSS = 25
"""Curves get this many points for each width of their shape."""
MOST_LINES = 300
"""A drawing with more is traced from its picture."""

_MARKERS = "its arrowheads or other markers were traced at their own size, which may be too small to feel"
_NOTHING = "the SVG draws no line or shape on its page (text and embedded pictures must be converted to paths)"


@dataclass(frozen=True)
class _Shape:
    lines: Strokes
    pen_width: float
    """0 if it has no outline."""
    is_filled: bool
    is_dashed: bool
    is_rectangle: bool
    mitre_limit: float
    """How many pen widths long a pointed corner may be. 0 if corners are round or cut off."""


def svg_tracing(data: bytes) -> Tracing:
    document = open_svg(data)
    shapes = _read_shapes(document)
    window, picture, layers = _close_up(document, _window(document, shapes))
    strokes = None if layers.details is not None else _own_lines(shapes, layers.ink, window)
    warnings = [*layers.warnings]
    warnings += [f"its {what} must be converted to paths to be traced" for what in document.left_out]
    if strokes is None:
        strokes = trace_layers(layers)
        warnings += unfaithful(strokes, layers.ink)
    if document.root.find(".//marker") is not None:
        warnings.append(_MARKERS)
    return Tracing(fitted(strokes), picture, tuple(warnings))


def _read_shapes(document: Document) -> list[_Shape]:
    shapes, points = [], 0
    try:
        for element in svgelements.SVG.parse(io.StringIO(document.text()), on_error="raise").elements():
            if isinstance(element, svgelements.Shape) and (shape := _shape(element)).lines:
                shapes.append(shape)
                if (points := points + sum(map(len, shape.lines))) > MAX_POINTS:
                    raise TooLarge(f"the SVG has more than the limit of {MAX_POINTS:,} points")
    except BadInput:
        raise
    except (ValueError, TypeError, LookupError, ArithmeticError, AttributeError, RecursionError, SyntaxError) as error:
        # svgelements has no error of its own: a bad value surfaces as whatever it happened to break.
        raise BadInput("the SVG has a shape or a value that cannot be read") from error
    if not all(abs(value) < 1e12 for shape in shapes for line in shape.lines for point in line for value in point):
        raise BadInput("the SVG has a coordinate that is not a finite number, or is far too large")
    return shapes


def _shape(element: Any) -> _Shape:
    path = svgelements.Path(element)
    path.reify()
    left, top, right, bottom = path.bbox() or (0, 0, 0, 0)
    lines = segment_strokes(path, step=(max(right - left, bottom - top) or 1) / STEPS_ACROSS)
    width = float(element.implicit_stroke_width or 0) if _is_paint(element.stroke) else 0
    join = element.values.get("stroke-linejoin", "miter")
    return _Shape(
        lines,
        pen_width=width if 0 < width < 1e12 else 0,
        is_filled=_is_paint(element.fill) and not isinstance(element, svgelements.SimpleLine),
        is_dashed=element.values.get("stroke-dasharray", "none") != "none",
        is_rectangle=isinstance(element, svgelements.Rect) or _is_upright_box(lines),
        mitre_limit=float(element.values.get("stroke-miterlimit", 4)) * ("miter" in join),
    )


def _is_paint(colour: Any) -> bool:
    return colour is not None and colour.value is not None and colour.alpha > 0


def _is_upright_box(lines: Strokes) -> bool:
    return len(lines) == 1 and len(lines[0]) >= 4 and all(len(set(axis)) == 2 for axis in zip(*lines[0], strict=True))


def _window(document: Document, shapes: list[_Shape]) -> Box:
    """The page, or a filled rectangle behind all the rest. A drawing that has slipped off its page is kept whole."""
    painted = [shape for shape in shapes if shape.pen_width or shape.is_filled]
    if not painted:
        if document.page is None:
            raise BadInput(_NOTHING)
        return document.page
    first, whole = painted[0], _bounds(painted)
    if len(painted) > 1 and first.is_rectangle and not first.pen_width and _overlap(whole, _bounds([first])) > 0.999:
        ground = _bounds([first])
        if document.page is None or _overlap(ground, document.page) > 0.999:
            return _grown(ground, -0.01 * min(ground[2:]))
    pen = max(shape.pen_width for shape in painted)
    page = document.page
    if page is None or (0 < _overlap(whole, page) < 0.5 and max(whole[2:]) <= 1.01 * max(page[2:])):
        return _grown(whole, pen + 0.1 * max(whole[2:]))
    return page


def _close_up(document: Document, window: Box) -> tuple[Box, Image.Image, Layers]:
    """Drawn again if it is small on its page."""
    layers = layers_of(np.asarray(picture := render(document, window)))
    x, y, width, height = cv2.boundingRect(layers.ink)
    page = window
    if not width and np.asarray(picture)[..., 3].any():  # One shape fills the page, and passed for the ground.
        window = _grown(page, 0.1 * max(page[2:]))
    elif width and max(width, height) < 0.4 * max(picture.size):
        unit = max(page[2:]) / max(picture.size)
        seen = (page[0] + x * unit, page[1] + y * unit, width * unit, height * unit)
        window = _common(_grown(seen, 0.15 * max(seen[2:])), page)
    if window != page:
        layers = layers_of(np.asarray(picture := render(document, window)))
    if not layers.ink.any():
        raise BadInput(_NOTHING)
    return window, picture, layers


def _own_lines(shapes: list[_Shape], ink: Grid, window: Box) -> Strokes | None:
    """The drawing's own lines that show, and a tracing of what they leave. None if they are not what is seen."""
    outlined = [shape for shape in shapes if shape.pen_width]
    if sum(len(shape.lines) for shape in outlined) > MOST_LINES:
        return None
    scale = max(ink.shape) / max(window[2:])
    shown = cv2.dilate((ink > ink.max() // 8).astype(np.uint8), np.ones((3, 3), np.uint8))
    left, covered = (ink > ink.max() // 2).astype(np.uint8), np.zeros_like(shown)
    strokes: Strokes = []
    for shape in outlined:
        lines = [((np.array(line) - window[:2]) * scale - 0.5).tolist() for line in shape.lines]
        for line in lines:
            share = _share_on(line, shown)
            if share < (0.2 if shape.is_dashed else 0.9):
                continue
            if not any(line in (other, other[::-1]) for other in strokes):
                strokes.append(line)
            points = [np.clip(line, -1e4, 1e4).round().astype(np.int32).repeat(2, axis=0)]
            cv2.polylines(covered, points, False, (1,), int(min(1.5 * shape.pen_width * scale, 200)) + 4)
            pen = min(shape.pen_width * scale, 200)
            cv2.polylines(covered, _mitres(line, pen, shape.mitre_limit), False, (1,), int(pen) + 4)
            if shape.is_filled and _is_solid(points, left):
                cv2.fillPoly(covered, points, (1,))
    if not strokes or sum(map(length, strokes)) > 1.6 * cv2.countNonZero(thin(np.pad(left, 1))) > 0:
        return None  # They are the two edges of one thick line, or lie on top of each other.
    size = max(cv2.boundingRect(shown)[2:])
    _, parts, stats, _ = cv2.connectedComponentsWithStats(left & (1 - covered))
    is_more = stats[:, cv2.CC_STAT_AREA] > (0.018 * size) ** 2
    is_more[0] = False
    if not is_more.any():
        return strokes
    rest = is_more[parts]
    _, wholes = cv2.connectedComponents(left)
    more = np.isin(wholes, np.unique(wholes[rest]))
    if np.mean(covered[more]) > 0.1:  # It does not stand apart, as an eye does, but touches the lines.
        if rest.sum() > 0.25 * left.sum():
            return None
        more = (cv2.dilate(rest.astype(np.uint8), np.ones((9, 9), np.uint8)) & left) > 0
    return strokes + trace_part(more.astype(np.uint8) * 255, size)


def _mitres(line: Stroke, pen_width: float, limit: float) -> list[Grid]:
    """From each pointed corner to its tip. That ink lies far outside the line, but is no mark of its own."""
    points = np.array([*line, *line[1:2] * (line[0] == line[-1])]) @ [1, 1j]
    headings = np.angle(np.diff(points))
    half_turns = np.angle(np.exp(1j * np.diff(headings))) / 2
    lengths = 1 / np.cos(half_turns)
    outwards = np.exp(1j * (headings[:-1] + half_turns - np.sign(half_turns) * np.pi / 2))
    ends = np.stack([points[1:-1], points[1:-1] + outwards * lengths * pen_width / 2], axis=1)[lengths <= limit]
    return list(np.clip(np.stack([ends.real, ends.imag], axis=2), -1e4, 1e4).round().astype(np.int32))


def _share_on(line: Stroke, mask: Grid) -> float:
    x, y = evenly(line, 64).round().T
    within = (x >= -1) & (x <= mask.shape[1]) & (y >= -1) & (y <= mask.shape[0])
    rows, columns = np.clip(np.column_stack([y, x])[within], 0, np.subtract(mask.shape, 1)).astype(int).T
    return float(mask[rows, columns].sum() / len(x))


def _is_solid(outline: list[Grid], mask: Grid) -> bool:
    inside = cv2.fillPoly(np.zeros_like(mask), outline, (1,))
    return bool(cv2.countNonZero(inside & mask) > 0.97 * cv2.countNonZero(inside))


def _bounds(shapes: list[_Shape]) -> Box:
    points = np.vstack([line for shape in shapes for line in shape.lines])
    (left, top), (width, height) = points.min(axis=0).tolist(), np.ptp(points, axis=0).tolist()
    least = max(width, height, 1e-3) / 1000
    return left, top, max(width, least), max(height, least)


def _grown(box: Box, by: float) -> Box:
    return box[0] - by, box[1] - by, box[2] + 2 * by, box[3] + 2 * by


def _common(one: Box, other: Box) -> Box:
    left, top = max(one[0], other[0]), max(one[1], other[1])
    right, bottom = min(one[0] + one[2], other[0] + other[2]), min(one[1] + one[3], other[1] + other[3])
    return left, top, max(right - left, 0), max(bottom - top, 0)


def _overlap(box: Box, other: Box) -> float:
    """The share of the first that is in the second."""
    _, _, width, height = _common(box, other)
    return width * height / (box[2] * box[3])
