"""From a map of ink to a clean mask at the working size, and from lines of pixels to strokes."""

import cv2
import numpy as np

from ladon.datasets.strokes import Stroke, Strokes
from ladon.datasets.tracing.skeleton import Grid, Line

SIDE = 128
"""A symbol is scaled to this many pixels before it is traced. Lengths in a mask are in those pixels."""
MARGIN = 4
FAINTEST_INK = 24
"""Out of 255. Anything weaker is the grain of the paper."""
LARGEST_DOT = 0.24 * SIDE


def marks_of(ink: Grid, strongest: int) -> Grid:
    """Ink over half as strong as the strongest near it, so that a faint line stays and a blurred gap stays open."""
    reach = max(5, max(ink.shape) // 40) | 1
    nearby = cv2.dilate(ink, np.ones((reach, reach), np.uint8))
    return ((ink > nearby // 2) & (ink > max(0.3 * strongest, FAINTEST_INK / 2))).astype(np.uint8)


def without_dust(marks: Grid) -> Grid:
    """Drop the specks that are much smaller than a dot of the same pen."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(marks)
    if count <= 2:
        return marks
    areas = stats[1:, cv2.CC_STAT_AREA]
    largest = (labels == 1 + areas.argmax()).astype(np.uint8)
    edge = cv2.countNonZero(largest - cv2.erode(largest, np.ones((3, 3), np.uint8)))
    pen = min(2 * areas.max() / max(edge, 1), 0.05 * max(marks.shape))
    kept = np.append(False, areas >= min(0.25 * pen**2, areas.max()))
    return np.asarray(kept[labels], np.uint8)


def scaled(ink: Grid, marks: Grid, scale: float) -> Grid:
    """The marks at the working size. Shrinking must not break a hairline, nor enlarging leave stairs."""
    size = (max(round(marks.shape[1] * scale), 1), max(round(marks.shape[0] * scale), 1))
    if scale < 1:
        cover = cv2.resize(marks * 255, size, interpolation=cv2.INTER_AREA)
        mask = cover > cv2.dilate(cover, np.ones((3, 3), np.uint8)) // 3
    else:
        smooth = cv2.resize(ink, size, interpolation=cv2.INTER_CUBIC)
        reach = round(2 * scale) | 1
        ridge = smooth > 0.5 * cv2.dilate(smooth, np.ones((reach, reach), np.uint8))
        cover = cv2.resize(marks * 255, size, interpolation=cv2.INTER_LINEAR)
        mask = (cover > 100) | (ridge & (cover > 60))
    return _without_pinholes(np.pad(mask.astype(np.uint8), MARGIN))


def _without_pinholes(mask: Grid) -> Grid:
    """Thinning would draw a ring round each."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(1 - mask, connectivity=4)
    return np.asarray(mask | (stats[:, cv2.CC_STAT_AREA] <= 3)[labels], np.uint8)


def take_dots(mask: Grid) -> tuple[Grid, Strokes]:
    """The mask without its small solid round marks, and those as strokes of one point."""
    _, labels, stats, centres = cv2.connectedComponentsWithStats(mask)
    span = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1)
    deepest = np.zeros(len(stats), np.float32)
    np.maximum.at(deepest, labels[mask > 0].astype(int), depth_of(mask)[mask > 0])
    is_dot = (span <= LARGEST_DOT) & (deepest > 0.36 * span)
    return mask & ~is_dot[labels], [[centre] for centre in centres[is_dot].tolist()]


def depth_of(mask: Grid) -> Grid:
    return cv2.distanceTransform(mask, cv2.DIST_L2, cv2.DIST_MASK_5)


def depth_within(mask: Grid) -> Grid:
    """As if the picture had a clear border."""
    return depth_of(np.pad(mask, 1).astype(np.uint8))[1:-1, 1:-1]


def filled(mask: Grid) -> Grid:
    """The mask with no holes."""
    outlines, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(np.zeros(mask.shape, np.uint8), outlines, -1, (1,), cv2.FILLED)


def simplified(line: Line) -> Stroke:
    """Smooth the pixels' stairs away, and keep only the points that shape the line."""
    points = np.array(line, np.float32)
    if len(points) < 5:
        return [list(line[0])] if line[0] == line[-1] else [list(line[0]), list(line[-1])]
    for _ in range(2):
        points[1:-1] = (points[:-2] + points[1:-1] + points[2:]) / 3
    # In two halves: OpenCV takes a line that ends where it began for a polygon, and leaves it open.
    middle = len(points) // 2
    first, second = (
        cv2.approxPolyDP(half, 0.5, closed=False)[:, 0] for half in (points[: middle + 1], points[middle:])
    )
    return [[float(x), float(y)] for x, y in (*first, *second[1:])]
