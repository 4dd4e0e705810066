"""From a mask of ink to the lines along its middle, joined as a pen would have drawn them."""

import math
from collections import defaultdict
from functools import cache
from itertools import combinations
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Grid = NDArray[Any]
"""A picture of one channel. A mask holds 0 and 1, and has a clear border."""

Pixel = tuple[float, float]
Line = list[Pixel]
End = tuple[int, int]
"""A line's place in a list, and 0 for its start or -1 for its finish."""

# A pixel's neighbours as the bits of a byte, clockwise from the one above.
NEIGHBOUR_BITS = np.array([[128, 1, 2], [64, 0, 4], [32, 16, 8]], np.float32)
STRAIGHT_ON = -0.6
"""Two lines that leave a junction are one stroke if the cosine between them is under this."""
WIDEST_CROSSING = 10
"""In pixels. Junctions further apart are details of the drawing, however thick its pen."""


def thin(mask: Grid) -> Grid:
    """Wear a mask down to lines one pixel wide (Guo and Hall, 1989). Only OpenCV's contrib build has this."""
    left = cv2.countNonZero(mask)
    while True:
        for keeps in _thinning_tables():
            mask = mask & cv2.LUT(cv2.filter2D(mask, -1, NEIGHBOUR_BITS, borderType=cv2.BORDER_CONSTANT), keeps)
        before, left = left, cv2.countNonZero(mask)
        if left == before:
            return mask


def centre_lines(skeleton: Grid, depth: Grid) -> list[Line]:
    """The strokes of a thinned mask. ``depth`` is each pixel's distance from the edge of the ink."""
    lines = _branches(_neighbours(skeleton))
    lines = _without_spurs(lines, depth)
    return _joined(_with_crossings_merged(lines, depth))


@cache
def _thinning_tables() -> tuple[Grid, Grid]:
    """For each of the two passes, whether a pixel stays, by the byte of its neighbours."""
    n, ne, e, se, s, sw, w, nw = ((np.arange(256) >> bit) & 1 for bit in range(8))
    crossings = (~n & (ne | e)) + (~e & (se | s)) + (~s & (sw | w)) + (~w & (nw | n))
    pairs = np.minimum((nw | n) + (ne | e) + (se | s) + (sw | w), (n | ne) + (e | se) + (s | sw) + (w | nw))
    spare = (crossings == 1) & (pairs >= 2) & (pairs <= 3)
    first, second = (s | sw | ~nw) & w, (n | ne | ~se) & e
    return (~spare | (first == 1)).astype(np.uint8), (~spare | (second == 1)).astype(np.uint8)


def _neighbours(skeleton: Grid) -> dict[Pixel, list[Pixel]]:
    """A diagonal counts only where no corner leads round it, or every bend would look like a junction."""
    rows, columns = np.nonzero(skeleton)
    near: dict[Pixel, list[Pixel]] = {pixel: [] for pixel in zip(columns.tolist(), rows.tolist(), strict=True)}
    for pixel in near:
        x, y = pixel
        others = [(x + 1, y), (x, y + 1)]
        if (x, y + 1) not in near:
            others += [(x + side, y + 1) for side in (-1, 1) if (x + side, y) not in near]
        for other in others:
            if other in near:
                near[pixel].append(other)
                near[other].append(pixel)
    return near


def _branches(near: dict[Pixel, list[Pixel]]) -> list[Line]:
    """The runs of pixels between ends and junctions, and then the rings, which have neither. Uses up ``near``."""
    stops = dict.fromkeys(pixel for pixel, others in near.items() if len(others) != 2)
    lines = [[pixel] for pixel in stops if not near[pixel]]
    for start in (*stops, *near):
        while near[start]:
            line = [start]
            while len(line) == 1 or (line[-1] not in stops and line[-1] != start):
                line.append(near[line[-1]].pop())
                near[line[-1]].remove(line[-2])
            lines.append(line)
    return lines


def _without_spurs(lines: list[Line], depth: Grid) -> list[Line]:
    """A thick line's corners and bumps grow twigs, whose ink hardly sticks out of the junction's own."""
    meeting = _ends_by_place(lines)

    def is_spur(tip: Pixel, root: Pixel) -> bool:
        if len(meeting[tip]) != 1 or len(meeting[root]) < 3:
            return False
        return math.dist(tip, root) + _at(depth, tip) < 1.6 * _at(depth, root) + 1

    return [line for line in lines if not (is_spur(line[0], line[-1]) or is_spur(line[-1], line[0]))] or lines


def _with_crossings_merged(lines: list[Line], depth: Grid) -> list[Line]:
    """Thinning turns an X into two Ys with a short bar between them, and bends lines as they near a junction."""
    junctions = {place: [place] for place, ends in _ends_by_place(lines).items() if len(ends) > 2}
    kept = []
    for line in lines:
        start, finish = line[0], line[-1]
        if start in junctions and finish in junctions:
            merged = list(dict.fromkeys(junctions[start] + junctions[finish]))
            reach = min(_at(depth, start) + _at(depth, finish), WIDEST_CROSSING)
            if len(line) <= reach and all(math.dist(a, b) <= reach for a, b in combinations(merged, 2)):
                junctions.update(dict.fromkeys(merged, merged))
                continue
        kept.append(line)

    def rooted(line: Line) -> Line:
        if line[0] not in junctions:
            return line
        xs, ys = zip(*junctions[line[0]], strict=True)
        bent = min(math.ceil(_at(depth, line[0])), len(line) // 3 + 1)
        return [(sum(xs) / len(xs), sum(ys) / len(ys)), *line[bent:]]

    return [rooted(rooted(line)[::-1]) for line in kept] or lines


def _joined(lines: list[Line]) -> list[Line]:
    """Follow each line through the junctions where another goes on from it."""
    onward: dict[End, End] = {}
    for ends in _ends_by_place(lines).values():
        for one, other in _pairs(ends, lines):
            onward[one], onward[other] = other, one

    all_ends = [(index, side) for index in range(len(lines)) for side in (0, -1)]
    strokes, used = [], set()
    for start in sorted(all_ends, key=lambda end: end in onward):
        stroke: Line = []
        end: End | None = start
        while end is not None and end[0] not in used:
            index, side = end
            used.add(index)
            stroke[-1:] = lines[index][::-1] if side else lines[index]
            end = onward.get((index, -1 - side))
        if stroke:
            strokes.append(stroke)
    return strokes


def _pairs(ends: list[End], lines: list[Line]) -> list[tuple[End, End]]:
    """Which of the ends that meet in one place continue each other, the straightest first."""
    if len(ends) == 2:
        return [(ends[0], ends[1])]
    heading = {}
    for index, side in ends:
        near = lines[index][:-9:-1] if side else lines[index][:8]
        heading[index, side] = math.atan2(near[-1][1] - near[0][1], near[-1][0] - near[0][0])
    pairs, free = [], set(ends)
    for cosine, one, other in sorted((math.cos(heading[a] - heading[b]), a, b) for a, b in combinations(ends, 2)):
        if cosine < STRAIGHT_ON and {one, other} <= free:
            pairs.append((one, other))
            free -= {one, other}
    return pairs


def _ends_by_place(lines: list[Line]) -> dict[Pixel, list[End]]:
    ends = defaultdict(list)
    for index, line in enumerate(lines):
        for side in (0, -1):
            ends[line[side]].append((index, side))
    return ends


def _at(depth: Grid, pixel: Pixel) -> float:
    return float(depth[round(pixel[1]), round(pixel[0])])
