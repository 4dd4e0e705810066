"""Where each seat's arm lies, from the picture of all the hands down.

Arms are long straight edges that were not there before, and they all point at the pile, or nearly: seen at a slant,
the top of a heap of hands is not over its bottom.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ladon.vision.frames.frame import Image
from ladon.vision.slap.motion import Floats

FURTHEST_FROM_SEAT = 35.0
"""In degrees: people lean, and reach with either arm."""
HALF_WIDTHS = (4.0, 14.0)
"""The thinnest and thickest that half an arm can be, in working pixels."""
PILE_RADIUS = 20
"""In working pixels. Edges nearer than this are fingers."""
MISSES = np.linspace(-3, 3, 13)
"""How far to the side of the pile an arm may point, in half widths."""


@dataclass(frozen=True)
class Arm:
    palm: Floats
    outwards: Floats
    """A unit vector, from the palm up the arm."""
    half_width: float
    """Of a forearm, about 3 cm: the unit for everything else."""
    evidence: float
    """How much of it shows as edges."""

    @property
    def _axes(self) -> Floats:
        x, y = self.outwards
        return np.array([[x, y], [-y, x]], np.float32)

    def locate(self, places: Floats) -> Floats:
        """Two rows: how far up the arm each place lies, and how far off it."""
        return self._axes @ (places - self.palm).T / self.half_width

    def strip(self, image: Image, start: float, end: float, half_width: float) -> Floats:
        """A stretch of the arm laid level, in log brightness so that dark skin and dim rooms count alike."""
        grid = np.dstack(np.meshgrid(np.linspace(start, end, 30), np.linspace(-half_width, half_width, 7)))
        xs, ys = cv2.split((self.palm + self.half_width * grid @ self._axes).astype(np.float32))
        pixels = cv2.remap(image, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(np.log(pixels.astype(np.float32) + 15))

    def covering(self, settled: Image) -> float:
        """How much crosses the line from the wrist to the knuckles. For the hand on top, nothing does."""
        strip = self.strip(settled, -1, 3, 0.6)
        return float(np.abs(strip[:, 2:] - strip[:, :-2]).sum(axis=2).max(axis=1).mean())

    def out_of_place(self, image: Image, settled: Image) -> float:
        """From 0, when the forearm already lies where it will end, to about 1. Light and shade count for little."""
        now, then = (np.diff(self.strip(picture, 3, 11, 1.8), axis=0) for picture in (image, settled))
        return float(((now - then) ** 2).sum() / ((now**2 + then**2).sum() + 1e-6))


@dataclass(frozen=True)
class _Edges:
    places: Floats
    normals: Floats
    weights: Floats

    def misses(self, point: Floats) -> Floats:
        """How far each edge's line passes from the point."""
        return np.asarray(np.abs(((self.places - point) * self.normals).sum(axis=1)))


def find_arms(settled: Image, earlier: Sequence[Image], bearings: Sequence[float]) -> list[Arm]:
    """The likeliest arm for each seat, however faint. None at all if nothing new points at a pile."""
    edges = _new_edges(settled, earlier)
    if edges.weights.sum() < 10:
        return []
    pile = _meeting_point(edges, np.array(settled.shape[1::-1], np.float32) / 2)
    radii, misses = np.linalg.norm(edges.places - pile, axis=1), edges.misses(pile)
    outside = radii > PILE_RADIUS
    on_arms = outside & (misses < np.minimum(0.45 * radii, PILE_RADIUS))
    if not on_arms.any():
        return []
    half_width = float(np.clip(np.average(misses[on_arms], weights=edges.weights[on_arms]), *HALF_WIDTHS))
    edges = _Edges(edges.places[outside], edges.normals[outside], edges.weights[outside])
    return [
        _arm_near(bearing, _leeway(seat, bearings), edges, pile, half_width) for seat, bearing in enumerate(bearings)
    ]


def _new_edges(settled: Image, earlier: Sequence[Image]) -> _Edges:
    picture = settled.astype(np.float32)
    dx, dy = (cv2.Sobel(picture, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    xx, xy, yy = (cv2.GaussianBlur(product.sum(axis=2), (0, 0), 2) for product in (dx * dx, dx * dy, dy * dy))
    straightness = np.hypot(xx - yy, 2 * xy) / (xx + yy + 1)
    strength = np.sqrt((dx * dx + dy * dy).sum(axis=2))
    novelty = cv2.blur(np.max([cv2.absdiff(settled, image) for image in earlier], axis=0).max(axis=2), (3, 3))
    weights = np.clip((strength - 2) / 8, 0, 1) * straightness**2 * np.clip((novelty - 6.0) / 10, 0, 1)
    rows, columns = np.nonzero(weights > 0.05)
    angles = np.arctan2(2 * xy, xx - yy)[rows, columns] / 2
    places = np.column_stack([columns, rows]).astype(np.float32)
    return _Edges(places, np.column_stack([np.cos(angles), np.sin(angles)]), weights[rows, columns])


def _meeting_point(edges: _Edges, middle: Floats) -> Floats:
    """The point nearest to most edges' lines. Two arms in line do not fix it, so it leans a little to the middle."""
    point, lean = middle, 0.02 * edges.weights.sum()
    reaches = (edges.normals * edges.places).sum(axis=1)
    for tolerance in (40, 25, 15, 12, 12):
        pulls = edges.normals.T * (edges.weights / (1 + (edges.misses(point) / tolerance) ** 4))
        point = np.linalg.solve(pulls @ edges.normals + lean * np.eye(2), pulls @ reaches + lean * middle)
    return point.astype(np.float32)


def _leeway(seat: int, bearings: Sequence[float]) -> float:
    apart = [abs((bearings[seat] - other + 180) % 360 - 180) for index, other in enumerate(bearings) if index != seat]
    return min(FURTHEST_FROM_SEAT, min(apart) / 2)


def _arm_near(bearing: float, leeway: float, edges: _Edges, pile: Floats, half_width: float) -> Arm:
    """Of the corridors near a bearing, the one with most edges running along both its sides."""
    candidates = []
    for turn in np.linspace(-leeway, leeway, 21):
        outwards = np.array([np.cos(np.radians(bearing + turn)), np.sin(np.radians(bearing + turn))], np.float32)
        along, across = Arm(pile, outwards, half_width, 0).locate(edges.places)
        parallel = (along > 0) & (np.abs(edges.normals @ outwards) < 0.3)
        beside = across[parallel] - MISSES[:, None]
        left, right = (np.exp(-(((beside - side) / 0.6) ** 2)) @ edges.weights[parallel] for side in (-1.1, 1.1))
        support = (np.sqrt(left) + np.sqrt(right)) ** 2
        scores = support * (1 - 0.4 * (turn / (leeway + 1)) ** 2) * (1 - 0.5 * (MISSES / MISSES[-1]) ** 2)
        best = scores.argmax()
        palm = pile + MISSES[best] * half_width * np.array([-outwards[1], outwards[0]])
        candidates.append((scores[best], Arm(palm.astype(np.float32), outwards, half_width, support[best])))
    return max(candidates, key=lambda candidate: candidate[0])[1]
