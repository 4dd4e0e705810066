"""One hand's 21 joints, and what its pose says."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from ladon.vision.frames.crops import Crop, Points, distance
from ladon.vision.frames.frame import Image

WRIST, INDEX_KNUCKLE, INDEX_TIP, MIDDLE_KNUCKLE, LITTLE_KNUCKLE = 0, 5, 8, 9, 17
KNUCKLES, TIPS = [5, 9, 13, 17], [8, 12, 16, 20]
BONES = [(joint - 1 if joint % 4 != 1 else WRIST, joint) for joint in range(1, 21)]

_STEADY = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]  # joints that stay put when fingers curl


@dataclass(frozen=True)
class Hand:
    points: Points
    """21 x 3 in MediaPipe's order: x and y in pixels, and depth from the wrist on the same scale."""
    world: Points
    """21 x 3 in metres, round the hand's centre, on the picture's axes."""
    presence: float
    """How sure the network is that this is a hand."""

    @property
    def flat(self) -> Points:
        return self.points[:, :2]

    @property
    def tip(self) -> Points:
        return self.points[INDEX_TIP, :2]

    @property
    def box(self) -> tuple[float, float, float, float]:
        (left, top), (right, bottom) = self.flat.min(axis=0).tolist(), self.flat.max(axis=0).tolist()
        return left, top, right, bottom

    @cached_property
    def length(self) -> float:
        return palm_length(self.flat)

    @cached_property
    def reach(self) -> Points:
        """For each finger, wrist to tip over wrist to knuckle: about 1.8 straight and 0.9 curled."""
        points = self.points.tolist()
        tips, knuckles = ([math.dist(points[WRIST], points[joint]) for joint in row] for row in (TIPS, KNUCKLES))
        return np.array([tip / max(knuckle, 1e-6) for tip, knuckle in zip(tips, knuckles, strict=True)], np.float32)

    @property
    def is_open(self) -> bool:
        return bool(np.sort(self.reach)[1] > 1.4 and self.reach[1:].mean() > 1.45)

    @property
    def is_held_out(self) -> bool:
        """Open, or cupped as a hand at rest is."""
        return self.is_open or bool(self.reach.min() > 1.1 and self.reach.mean() > 1.25 and not self.is_pointing)

    @property
    def is_spread(self) -> bool:
        """Every finger is straight out, as in a wave or a clap. A loose drawing hand is open, but not this."""
        index, *others = self.reach.tolist()
        return bool(min(index, *others) > 1.6 and index < sum(others) / 3 + 0.1)

    @cached_property
    def is_pointing(self) -> bool:
        """The index finger stands out from the others. The middle one may keep it company."""
        index, _, ring, little = self.reach.tolist()
        return bool(index > 1.25 and index - (ring + little) / 2 > 0.3)

    @property
    def may_be_a_palm(self) -> bool:
        """A cupped hand that is seen from one side seems to point, but is still open."""
        return self.is_open or not self.is_pointing

    def moved(self, by: Points) -> "Hand":
        """Shifted in the picture, as a whole or joint by joint."""
        return replace(self, points=np.column_stack([self.flat + by, self.points[:, 2]]).astype(np.float32))


def palm_length(joints: Points) -> float:
    """Wrist to middle knuckle in pixels, or what the width says it would be if it were not foreshortened."""
    along = distance(joints[WRIST], joints[MIDDLE_KNUCKLE])
    return max(along, 1.4 * distance(joints[INDEX_KNUCKLE], joints[LITTLE_KNUCKLE]), 1.0)


def crop_round(joints: Points) -> Crop:
    """The crop that the landmark network expects for a hand that was just here."""
    up = joints[[5, 9, 9, 13]].mean(axis=0) - joints[WRIST]
    up = up / max(float(np.hypot(*up)), 1e-6)
    axes = np.array([[-up[1], up[0]], up])
    along = joints[_STEADY] @ axes.T
    low, high = along.min(axis=0), along.max(axis=0)
    centre = ((low + high) / 2 + [0, 0.1 * (high - low)[1]]) @ axes
    return Crop(centre.astype(np.float32), max(2 * float((high - low).max()), 8.0), up)


def silhouette(joints: Points, shape: tuple[int, int], thickness: float) -> Image:
    """A mask of a hand, with fingers so many palm lengths thick."""
    mask = np.zeros(shape, np.uint8)
    pixels = np.clip(joints, -1000, 1000).round().astype(np.int32)
    cv2.fillConvexPoly(mask, cv2.convexHull(pixels[[WRIST, 1, 2, *KNUCKLES]]), [255])
    cv2.polylines(mask, list(pixels[np.array(BONES)]), False, [255], int(min(thickness * palm_length(joints), 200)) + 1)
    return mask


def same_hand(a: Points, b: Points) -> bool:
    """Whether two sets of joints are one hand read twice. Two real hands never have their knuckles in one place."""
    wrist, *knuckles = (complex(*apart) for apart in (a - b)[[WRIST, *KNUCKLES]].tolist())
    joint_by_joint = (abs(wrist) + sum(map(abs, knuckles))) / 5
    return min(joint_by_joint, max(abs(sum(knuckles)) / 4, abs(wrist))) < 0.35 * max(palm_length(a), palm_length(b))
