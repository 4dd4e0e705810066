"""Where the pile is, and each seat's arm, from the picture of all the hands down.

Arms are long straight edges that were not there before, and they all point at the pile.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ladon.vision.frame import Image
from ladon.vision.slap.motion import Floats

FURTHEST_FROM_SEAT = 35.0
"""In degrees: people lean, and reach with either arm."""
HALF_WIDTHS = (4.0, 14.0)
"""The thinnest and thickest that half an arm can be, in working pixels."""


@dataclass(frozen=True)
class Arms:
    pile: Floats
    outwards: Floats
    """A unit vector for each seat, from the pile up the arm."""
    half_width: float
    """Of a forearm, about 3 cm: the unit for everything else."""
    evidence: Floats
    """For each seat, how much of its arm's length shows as edges."""

    @property
    def sideways(self) -> Floats:
        return np.column_stack([-self.outwards[:, 1], self.outwards[:, 0]])

    def frame_of(self, places: Floats) -> tuple[Floats, Floats]:
        """For each place and seat: how far up that arm it lies, and how far off it, in half widths."""
        offsets = (places - self.pile) / self.half_width
        return offsets @ self.outwards.T, offsets @ self.sideways.T


@dataclass(frozen=True)
class _Edges:
    places: Floats
    normals: Floats
    weights: Floats

    def misses(self, point: Floats) -> Floats:
        """How far each edge's line passes from the point."""
        return np.asarray(np.abs(((self.places - point) * self.normals).sum(axis=1)))


def find_arms(settled: Image, earlier: Sequence[Image], bearings: Sequence[float]) -> Arms | None:
    edges = _new_edges(settled, earlier)
    if edges.weights.sum() < 10:
        return None
    pile = _meeting_point(edges, np.array(settled.shape[1::-1], np.float32) / 2)
    offsets = edges.places - pile
    radii, misses = np.linalg.norm(offsets, axis=1), edges.misses(pile)
    on_arm = (radii > 20) & (misses < np.minimum(0.45 * radii, 20))
    if not on_arm.any():
        return None
    half_width = float(np.clip(np.average(misses[on_arm], weights=edges.weights[on_arm]), *HALF_WIDTHS))
    seen = np.degrees(np.arctan2(offsets[on_arm, 1], offsets[on_arm, 0]))
    found = [
        _arm_near(bearing, _leeway(seat, bearings), seen, radii[on_arm] / half_width, edges.weights[on_arm])
        for seat, bearing in enumerate(bearings)
    ]
    angles, evidence = np.array(found, np.float32).T
    return Arms(pile, np.column_stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))]), half_width, evidence)


def covering(settled: Image, arms: Arms, seat: int) -> float:
    """How much crosses the line from a seat's wrist to its knuckles. For the hand on top, nothing does."""
    along, across = np.meshgrid(np.linspace(-1, 3, 30), np.linspace(-0.6, 0.6, 5))
    places = arms.pile + arms.half_width * (
        along[..., None] * arms.outwards[seat] + across[..., None] * arms.sideways[seat]
    )
    picture = np.log(settled.astype(np.float32) + 15)
    xs, ys = cv2.split(places.astype(np.float32))
    lines = cv2.remap(picture, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return float(np.abs(lines[:, 2:] - lines[:, :-2]).sum(axis=2).max(axis=1).mean())


def _new_edges(settled: Image, earlier: Sequence[Image]) -> _Edges:
    picture = settled.astype(np.float32)
    dx, dy = (cv2.Sobel(picture, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    xx, xy, yy = (cv2.GaussianBlur(product.sum(axis=2), (0, 0), 2) for product in (dx * dx, dx * dy, dy * dy))
    straightness = np.hypot(xx - yy, 2 * xy) / (xx + yy + 1)
    strength = np.sqrt((dx * dx + dy * dy).sum(axis=2))
    novelty = np.max([cv2.absdiff(settled, image) for image in earlier], axis=0).max(axis=2)
    weights = (
        np.clip((strength - 2) / 8, 0, 1) * straightness**2 * np.clip((cv2.blur(novelty, (3, 3)) - 6.0) / 10, 0, 1)
    )
    rows, columns = np.nonzero(weights > 0.05)
    angles = np.arctan2(2 * xy, xx - yy)[rows, columns] / 2
    places = np.column_stack([columns, rows]).astype(np.float32)
    return _Edges(places, np.column_stack([np.cos(angles), np.sin(angles)]), weights[rows, columns])


def _meeting_point(edges: _Edges, middle: Floats) -> Floats:
    """The point nearest to most edges' lines. Two arms in line do not fix it, so it leans a little to the middle."""
    point, lean = middle, 0.02 * edges.weights.sum()
    for tolerance in (40, 25, 15, 12, 12):
        pulls = edges.normals.T * (edges.weights / (1 + (edges.misses(point) / tolerance) ** 4))
        reaches = (edges.normals * edges.places).sum(axis=1)
        point = np.linalg.solve(pulls @ edges.normals + lean * np.eye(2), pulls @ reaches + lean * middle)
    return point.astype(np.float32)


def _leeway(seat: int, bearings: Sequence[float]) -> float:
    apart = [abs((bearings[seat] - other + 180) % 360 - 180) for index, other in enumerate(bearings) if index != seat]
    return min(FURTHEST_FROM_SEAT, min(apart) / 2)


def _arm_near(bearing: float, leeway: float, seen: Floats, radii: Floats, weights: Floats) -> tuple[float, float]:
    """The bearing whose corridor holds most edges on both its sides, and how many that is."""
    turns = np.linspace(-leeway, leeway, 31)
    angles = np.radians(seen - (bearing + turns)[:, None])
    across = np.sin(angles) * radii
    sides = [(np.exp(-(((across - side) / 0.7) ** 2)) * (np.cos(angles) > 0)) @ weights for side in (-1, 1)]
    support = (np.sqrt(sides[0]) + np.sqrt(sides[1])) ** 2
    best = np.argmax(support * (1 - 0.4 * (turns / (leeway + 1)) ** 2))
    return bearing + turns[best], support[best]
