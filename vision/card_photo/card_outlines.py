"""Where in a photo the card may be. Several guesses are kept, and reading them shows which was right."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ladon.datasets.tracing.masks import FAINTEST_INK
from ladon.datasets.tracing.skeleton import Grid
from ladon.vision.frames.frame import Image

SEARCH_SIDE = 400
VIEW_SIDE = 1000
WHOLE_VIEW_SIDE = 1400
MOST_GUESSES = 5
FEWEST_MARKS = 5
"""On a patch that may be a card."""
MARKS_IN_A_FRAME = 10
"""Five symbols and their numbers."""
SMALLEST_CARD = 0.02
"""As a share of the photo."""
FOCAL_LENGTH = 0.85
"""Of a usual phone camera, in lengths of the photo's long side."""


@dataclass(frozen=True)
class View:
    image: Image
    inside: Grid
    """The mask of the card in the image."""
    squared: bool
    """The card's four corners were found and its slant undone, so its print is upright or a right angle from it."""
    region: "_Region | None" = None


@dataclass(frozen=True)
class _Region:
    hull: Grid
    corners: Grid | None
    cut_off: bool
    """It runs out of the photo."""
    fit: float
    """How nearly it fills the shape that its corners make, up to 1."""
    marks: int

    @property
    def area(self) -> float:
        return cv2.contourArea(self.hull)


class Outlines:
    def __init__(self, photo: Image) -> None:
        self._photo = _resized(photo, min(max(photo.shape), 2 * VIEW_SIDE))
        self._scale = max(self._photo.shape) / SEARCH_SIDE
        self._regions = _distinct(_regions(_resized(self._photo, SEARCH_SIDE)))

    def views(self) -> Iterator[View]:
        """The likeliest first, and last the whole photo, for a scan or a card whose edges do not show."""
        yield from map(self._view, self._regions[:MOST_GUESSES])
        whole = _resized(self._photo, min(max(*self._photo.shape, VIEW_SIDE), WHOLE_VIEW_SIDE))
        yield View(whole, np.ones(whole.shape[:2], np.uint8), squared=False)

    def beside(self, view: View) -> Iterator[View]:
        """Of whole patches of about the view's size that lie apart from it. They may be other cards."""
        found = [view.region] if view.region else []
        for other in self._regions if found else ():
            is_like = not other.cut_off and other.marks >= FEWEST_MARKS and 0.4 < other.area / found[0].area < 2.5
            if is_like and all(_overlap(other, each) < 0.1 for each in found):
                found.append(other)
        return map(self._view, found[1:3])

    def _view(self, region: _Region) -> View:
        if region.corners is not None:
            return replace(_squared(self._photo, (region.corners + 0.5) * self._scale - 0.5), region=region)
        return replace(_cut_out(self._photo, (region.hull * self._scale).astype(np.int32)), region=region)


def is_a_sheet(ink: Grid) -> bool:
    """Whether a view's ink has several frames side by side, each round as many marks as a card has."""
    nearby = cv2.dilate(ink, np.ones((9, 9), np.uint8))
    mask = ((ink > nearby // 2) & (ink > FAINTEST_INK)).astype(np.uint8)
    contours, family = cv2.findContours(mask, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return False
    parents = family[0, :, 3]
    is_mark = np.array([cv2.contourArea(contour) > 2e-5 * mask.size for contour in contours])
    marks = np.bincount(parents[is_mark & (parents >= 0)], minlength=len(contours))
    return sum(_is_a_frame(contours[index], mask.size) for index in np.flatnonzero(marks >= MARKS_IN_A_FRAME)) > 1


def _is_a_frame(contour: Grid, pixels: int) -> bool:
    area = cv2.contourArea(contour, oriented=True)  # Above 0 for the inside of a frame, and not for a blot with holes.
    return SMALLEST_CARD < area / pixels < 0.5 and area > 0.9 * cv2.contourArea(cv2.convexHull(contour))


def _regions(small: Image) -> Iterator[_Region]:
    """Convex patches with something printed on them."""
    height, width = small.shape[:2]
    for mask in _masks(small):
        contours, family = cv2.findContours(mask.astype(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        for index, contour in enumerate(contours):
            area = cv2.contourArea(contour)
            if not SMALLEST_CARD < area / mask.size < 0.95:
                continue
            holes = np.count_nonzero(family[0, :, 3] == index)
            hull = cv2.convexHull(contour)
            if holes >= 3 and area > 0.88 * cv2.contourArea(hull):
                x, y, across, down = cv2.boundingRect(hull)
                cut_off = min(x, y) == 0 or x + across == width or y + down == height
                corners = _corners(hull)
                fit = 0 if corners is None else 1 - abs(area / cv2.contourArea(corners) - 1)
                yield _Region(hull[:, 0], corners, cut_off, fit, holes)


def _masks(small: Image) -> Iterator[Grid]:
    """Ways to tell a card from a table. Smoothness comes first: it needs no even light, nor a card of one colour."""
    smooth = cv2.GaussianBlur(small, (0, 0), 0.8)
    logs = np.log(smooth.astype(np.float32) + 24)
    steps = cv2.morphologyEx(logs, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(axis=2)
    for edge in (0.025, 0.04, 0.08, 0.16, 0.3, 0.5):
        yield cv2.morphologyEx((steps < edge).astype(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    saturation = cv2.cvtColor(smooth, cv2.COLOR_BGR2HSV)[..., 1]
    for channel in (*cv2.split(cv2.cvtColor(smooth, cv2.COLOR_BGR2LAB)), saturation):
        level, _ = cv2.threshold(channel, 0, 1, cv2.THRESH_OTSU)
        for mask in (channel > level, channel <= level):
            yield cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))


def _corners(hull: Grid) -> Grid | None:
    """Where the four sides would meet, rounded corners or not: clockwise from the top left. None for another shape."""
    if len(hull) < 4:
        return None
    corners = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(-1, 2)
    if len(corners) != 4 or cv2.contourArea(corners) > 1.06 * cv2.contourArea(hull):
        return None
    if cv2.contourArea(corners, oriented=True) < 0:
        corners = corners[::-1].copy()
    corners = _refined(corners, hull)
    sides = np.roll(corners, -1, axis=0) - corners
    headings = sides / np.linalg.norm(sides, axis=1, keepdims=True)
    rightward = headings[:, 0] - np.roll(headings[:, 0], 2)
    return np.roll(corners, -int(rightward.argmax()), axis=0)


def _refined(corners: Grid, hull: Grid) -> Grid:
    """Fit each side to the middle of the outline beside it. The first guess may follow a rounded corner instead."""
    vertices = hull[:, 0].astype(np.float32)
    outline = np.linspace(vertices, np.roll(vertices, -1, axis=0), 40).reshape(-1, 2)
    weights = np.tile(np.linalg.norm(np.roll(vertices, -1, axis=0) - vertices, axis=1), 40)
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)
    x, y = cv2.perspectiveTransform(outline[None], cv2.getPerspectiveTransform(corners, square))[0].T
    lines = []
    for along, outward in ((x, -y), (y, x), (x, y), (y, -x)):
        beside = (np.abs(along) < 0.75) & (outward > 0)
        if np.count_nonzero(beside) < 2:
            return corners
        middle = np.average(outline[beside], axis=0, weights=weights[beside])
        normal = np.linalg.svd((outline[beside] - middle) * np.sqrt(weights[beside, None]), full_matrices=False)[2][1]
        lines.append([*normal, -normal @ middle])
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    if np.abs(meetings[:, 2]).min() < 0.1:  # Two neighbouring sides are all but parallel.
        return corners
    return np.asarray(meetings[:, :2] / meetings[:, 2:], np.float32)


def _distinct(regions: Iterator[_Region]) -> list[_Region]:
    """The best outline of each patch. Whole cards come before cut ones, four corners before none, then the largest."""
    kept: list[_Region] = []
    for region in sorted(regions, key=lambda region: (region.cut_off, -region.fit, -region.area)):
        if not any(_overlap(region, other) > 0.88 for other in kept):
            kept.append(region)
    return sorted(kept, key=lambda region: (region.cut_off, region.corners is None, -region.area))


def _overlap(one: _Region, other: _Region) -> float:
    shared, _ = cv2.intersectConvexConvex(one.hull.astype(np.float32), other.hull.astype(np.float32))
    return shared / max(one.area, other.area)


def _squared(photo: Image, corners: Grid) -> View:
    aspect = _aspect(corners, photo.shape[1], photo.shape[0])
    width, height = (max(round(VIEW_SIDE * min(ratio, 1)), 16) for ratio in (aspect, 1 / aspect))
    flat = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), flat)
    image = cv2.warpPerspective(photo, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return View(np.asarray(image, np.uint8), np.ones((height, width), np.uint8), squared=True)


def _aspect(corners: Grid, width: int, height: int) -> float:
    """The card's true width over its height. Its sides in the photo understate the one that leans away."""
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    rays = (corners - (width / 2, height / 2)) / (FOCAL_LENGTH * max(width, height))
    across, down, _ = np.linalg.norm(cv2.getPerspectiveTransform(square, rays.astype(np.float32)), axis=0)
    top, right, bottom, left = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
    seen = (top + bottom) / (left + right)
    return float(np.clip(across / down, seen / 1.4, seen * 1.4))


def _cut_out(photo: Image, hull: Grid) -> View:
    """A round card, or one with a corner out of sight, keeps its slant."""
    x, y, width, height = cv2.boundingRect(hull)
    image = _resized(photo[y : y + height, x : x + width], VIEW_SIDE)
    inside = np.zeros(image.shape[:2], np.uint8)
    cv2.fillConvexPoly(inside, ((hull - (x, y)) * VIEW_SIDE / max(width, height)).astype(np.int32), (1,))
    return View(image, inside, squared=False)


def _resized(image: Image, long_side: int) -> Image:
    scale = long_side / max(image.shape[:2])
    size = (max(round(image.shape[1] * scale), 1), max(round(image.shape[0] * scale), 1))
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC), np.uint8)
