"""The separate marks of print on a card, less its frames, rules and captions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ladon.datasets.tracing.masks import filled
from ladon.datasets.tracing.skeleton import Grid
from ladon.vision.card_photo.card_outlines import View

FAINTEST_PRINT = 30
SMALLEST_AREA = 12
MOST_MARKS = 250
"""A view with more is a page of text or a patterned cloth."""
MOST_KEPT = 100
"""Likewise, once the captions are gone. Grouping more would take seconds, and find no card."""


@dataclass(frozen=True, eq=False)
class Mark:
    """Connected ink."""

    x: int
    y: int
    mask: Grid

    @cached_property
    def box(self) -> Grid:
        """Left, top, right, bottom."""
        return np.array([self.x, self.y, self.x + self.mask.shape[1], self.y + self.mask.shape[0]], float)

    @cached_property
    def centre(self) -> Grid:
        return np.asarray((self.box[:2] + self.box[2:]) / 2)

    @cached_property
    def size(self) -> int:
        return int(max(self.mask.shape))

    @cached_property
    def area(self) -> int:
        return cv2.countNonZero(self.mask)

    @cached_property
    def hull(self) -> Grid:
        return cv2.convexHull(cv2.findNonZero(self.mask))

    @cached_property
    def filled(self) -> Grid:
        return filled(self.mask)

    @cached_property
    def thickness(self) -> float:
        """Its width, whichever way it lies."""
        return min(cv2.minAreaRect(self.hull)[1]) + 1

    @cached_property
    def slimness(self) -> float:
        """Its width over its length."""
        return self.thickness / (max(cv2.minAreaRect(self.hull)[1]) + 1)

    @cached_property
    def is_plate(self) -> bool:
        """A circle or a box, filled or not, such as may hold a number or a symbol."""
        return self.slimness > 0.5 and cv2.countNonZero(self.filled) > 0.92 * cv2.contourArea(self.hull)

    @cached_property
    def is_dot(self) -> bool:
        return self.is_plate and self.slimness > 0.6 and self.area > 0.97 * cv2.countNonZero(self.filled)

    @cached_property
    def is_round(self) -> bool:
        return self.slimness > 0.75 and cv2.countNonZero(self.filled) > 0.7 * self.mask.size

    def crop(self, picture: Grid) -> Grid:
        """The part of a picture of the view that lies in this mark's box."""
        return picture[self.y : self.y + self.mask.shape[0], self.x : self.x + self.mask.shape[1]]

    def holds(self, other: "Mark") -> bool:
        if not (self.x < other.x and self.y < other.y and (other.box[2:] < self.box[2:]).all()):
            return False
        return cv2.pointPolygonTest(self.hull, tuple(other.centre - (self.x, self.y)), measureDist=False) > 0


def marks_in(mask: Grid) -> list[Mark]:
    """The connected parts of a mask, largest first, and no more than a reader can use."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    by_area = 1 + np.argsort(-stats[1:, cv2.CC_STAT_AREA])[: MOST_MARKS + 1]
    marks = [
        Mark(x, y, (labels[y : y + height, x : x + width] == label).astype(np.uint8))
        for label, (x, y, width, height, area) in zip(by_area, stats[by_area].tolist(), strict=True)
        if area >= SMALLEST_AREA
    ]
    return sorted(marks, key=lambda mark: -mark.size)


def together(marks: Sequence[Mark]) -> Mark:
    """Several marks as one."""
    boxes = np.array([mark.box for mark in marks], int)
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    mask = np.zeros((bottom - top, right - left), np.uint8)
    for mark, (x0, y0, x1, y1) in zip(marks, boxes - (left, top, left, top), strict=True):
        mask[y0:y1, x0:x1] |= mark.mask
    return Mark(int(left), int(top), mask)


def gap(one: Mark, other: Mark) -> float:
    """The distance between two marks' boxes."""
    apart = np.maximum(one.box[:2] - other.box[2:], other.box[:2] - one.box[2:])
    return float(np.hypot(*np.maximum(apart, 0)))


def clusters(marks: Sequence[Mark], linked: Callable[[Mark, Mark], bool]) -> list[list[Mark]]:
    """The sets of marks that are linked, directly or through others."""
    found: list[list[Mark]] = []
    for mark in marks:
        joined = [cluster for cluster in found if any(linked(mark, other) for other in cluster)]
        found = [cluster for cluster in found if cluster not in joined]
        found.append([mark, *(other for cluster in joined for other in cluster)])
    return found


def typical_size(marks: Sequence[Mark]) -> int:
    """About the size of a symbol: that of the third largest mark."""
    return sorted((mark.size for mark in marks), reverse=True)[:3][-1]


def find_marks(ink: Grid, view: View) -> list[Mark]:
    """The marks that may belong to a symbol or its number, largest first."""
    strong = float(np.percentile(ink[::2, ::2], 99.8))
    nearby = cv2.dilate(ink, np.ones((15, 15), np.uint8))
    marks = marks_in(((ink > nearby // 2) & (ink > max(0.22 * strong, FAINTEST_PRINT))).astype(np.uint8))
    if len(marks) > MOST_MARKS:
        return []
    from_edge = cv2.distanceTransform(np.pad(view.inside, 1), cv2.DIST_L2, cv2.DIST_MASK_3)[1:-1, 1:-1]
    marks = [mark for mark in marks if _under(mark, ink).max() > 0.33 * strong and not _is_border(mark, from_edge)]
    for furniture in (_frames, _rules, _cells, _captions):
        unwanted = furniture(marks) if marks else []
        marks = [mark for mark in marks if mark not in unwanted]
    return marks if len(marks) <= MOST_KEPT else []


def _under(mark: Mark, values: Grid) -> Grid:
    return np.asarray(mark.crop(values)[mark.mask > 0])


def _is_border(mark: Mark, from_edge: Grid) -> bool:
    """It touches the card's edge, keeps close to it, or is too long to be one symbol of five."""
    distances = _under(mark, from_edge)
    hugs_the_edge = np.percentile(distances, 90) < 0.04 * min(from_edge.shape)
    return bool(distances.min() <= 2 or hugs_the_edge or mark.size > 0.62 * max(from_edge.shape))


def _frames(marks: list[Mark]) -> list[Mark]:
    """A line round several symbols."""
    typical = typical_size(marks[1:] or marks)
    symbols = [mark for mark in marks if mark.size > 0.5 * typical]
    return [mark for mark in marks if mark.size > 2.3 * typical and sum(map(mark.holds, symbols)) >= 2]


def _rules(marks: list[Mark]) -> list[Mark]:
    """Straight lines between the symbols, longer than any of them."""
    straight = [mark for mark in marks if mark.slimness < 0.05]
    shaped = [mark for mark in marks if mark not in straight]
    return [mark for mark in straight if len(shaped) >= 3 and mark.size > 1.3 * shaped[1].size]


def _cells(marks: list[Mark]) -> list[Mark]:
    """Like boxes or circles, one round each symbol. A symbol with a ring of its own leaves more of it empty."""
    cells = [mark for mark in marks if mark.is_plate and mark.size > 0.8 * marks[0].size]
    contents = [[mark for mark in marks if cell.holds(mark)] for cell in cells]
    if len(cells) < 5 or not all(contents):
        return []
    fullness = [together(content).size / cell.size for cell, content in zip(cells, contents, strict=True)]
    return cells if np.median(fullness) > 0.52 else []


def _captions(marks: list[Mark]) -> list[Mark]:
    """Low marks close together in a line are words. In a blurred photo, one mark may be several letters."""
    tallest = 0.32 * typical_size(marks)
    free = [mark for mark in marks if not any(other.holds(mark) for other in marks)]
    # A number's disc is about as high as a large letter, and must not be taken for an O.
    low = [mark for mark in free if mark.thickness < (0.75 if mark.is_round else 1) * tallest]

    def are_neighbours(one: Mark, other: Mark) -> bool:
        return gap(one, other) < 0.9 * min(max(one.thickness, other.thickness), one.size, other.size)

    def is_text(letters: list[Mark]) -> bool:
        shaped = [letter for letter in letters if not letter.is_dot and letter.slimness > 0.15]
        line = together(letters)
        is_long_and_low = line.thickness < 1.5 * tallest and line.size > 1.2 * tallest
        return len(shaped) >= 2 and is_long_and_low and line.slimness < (0.55 if len(letters) > 2 else 0.3)

    lines = [together(letters) for letters in clusters(low, are_neighbours) if is_text(letters)]
    return [mark for mark in low if any(_is_in_line(mark, line) for line in lines)]


def _is_in_line(mark: Mark, line: Mark) -> bool:
    return gap(mark, line) < 1.2 * line.thickness and together([mark, line]).thickness < 1.4 * line.thickness
