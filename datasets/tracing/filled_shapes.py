"""Telling lines from filled shapes in a mask. A finger goes along the middle of the one, and round the other."""

import cv2
import numpy as np

from ladon.datasets.strokes import Strokes
from ladon.datasets.tracing.masks import SIDE, depth_of, filled, simplified, take_dots
from ladon.datasets.tracing.skeleton import Grid, Line, centre_lines, thin

SURELY_FILLED = 0.23 * SIDE
"""No pen is this deep, from its edge to its middle."""
PERHAPS_FILLED = 0.085 * SIDE
SURELY_A_LINE = 0.035 * SIDE
WIDEST_PEN = 0.14 * SIDE
"""A wider band is a line only if its sides are quite parallel."""
THINNEST_WALL = 2.5
MOST_PARTS = 60
"""More than this is a texture, and is not worth taking apart."""


def pen_lines(mask: Grid) -> Strokes:
    """For a photo, whose edges are too rough to judge each part by: one pen drew everything that is not filled."""
    lines = _hollowed(mask)
    return [*map(simplified, centre_lines(thin(lines), depth_of(lines)))]


def icon_lines(mask: Grid) -> Strokes:
    """For clean artwork, where each part may be a line, a filled shape, or a filled shape with lines leaving it."""
    count, parts = cv2.connectedComponents(mask)
    if count > MOST_PARTS:
        return pen_lines(mask)
    depth, skeleton = depth_of(mask), thin(mask)
    lines, outlines = np.zeros_like(mask), []
    for number in range(1, count):
        part = (parts == number).astype(np.uint8)
        along = depth[(skeleton & part) > 0]
        if not len(along) or _is_a_line(part, along, depth):
            lines |= part
        elif (walls := _walls(part, along, depth)) is not None:
            lines |= walls
        else:
            outlines += _outlines(part)
    return [*outlines, *map(simplified, centre_lines(thin(lines), depth_of(lines)))]


def _is_a_line(part: Grid, along: Grid, depth: Grid) -> bool:
    """About as deep everywhere, and much longer than that. Where two lines cross, they are half as deep again."""
    deepest, usual = float(depth[part > 0].max()), float(np.median(along))
    if deepest <= SURELY_A_LINE:
        return True
    low, high = np.percentile(along, [20, 85])
    if usual > WIDEST_PEN / 2:
        is_even = usual < 1.25 * PERHAPS_FILLED and high - low < 0.1 * usual
    else:
        is_even = high <= 1.3 * usual + 0.5 and deepest <= 1.9 * usual + 1
    return bool(is_even and cv2.countNonZero(part) > 9 * usual**2)


def _walls(part: Grid, along: Grid, depth: Grid) -> Grid | None:
    """The part with what is filled cut down to the width of its lines, or None if it has no lines to speak of."""
    pen = float(np.percentile(along, 25))
    if pen > 0.06 * SIDE or np.mean(np.abs(along - pen) <= max(0.6, 0.22 * pen)) <= 0.3:
        return None
    wall = max(THINNEST_WALL, 1.7 * pen)
    _, insides = cv2.connectedComponents(((depth > wall) & (part > 0)).astype(np.uint8))
    cores = (depth > max(2.6 * pen, wall + 2.5)) & (part > 0)
    return np.asarray(part & ~np.isin(insides, np.unique(insides[cores])))


def _outlines(part: Grid) -> Strokes:
    """Round the outside, and then its holes: a small one is a dot, a slit is a line, and any other is gone round."""
    outer = max(cv2.findContours(part, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)
    holes, dots = take_dots(filled(part) - part)
    ring: Line = [(float(x), float(y)) for x, y in (*outer[:, 0], outer[0, 0])]
    return [simplified(ring), *(icon_lines(holes) if holes.any() else []), *dots]


def _hollowed(mask: Grid) -> Grid:
    """The mask with its filled shapes cut down to their walls.

    However thick a pen is, it is about as thick everywhere. A filled shape is far deeper than its own thin parts.
    """
    if (depth := depth_of(mask)).max() < PERHAPS_FILLED:
        return mask
    along = depth[thin(mask) > 0]
    pen = float(np.percentile(along, 25))
    cores = depth > min(SURELY_FILLED, max(PERHAPS_FILLED, 2.3 * pen))
    has_lines = pen < PERHAPS_FILLED and np.mean(np.abs(along - pen) <= max(0.6, 0.22 * pen)) > 0.3
    wall = max(THINNEST_WALL, 1.5 * pen) if has_lines else THINNEST_WALL
    _, insides = cv2.connectedComponents((depth > wall).astype(np.uint8))
    return np.asarray(mask & ~np.isin(insides, np.unique(insides[cores])))
