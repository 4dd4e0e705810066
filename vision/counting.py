"""How many fingers each hand shows.

Every finger is judged by itself, in the hand's own frame, so it does not matter which ones are raised, which
hand it is, or which way it faces. The thresholds come from anatomy, and none was fitted to photographs.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ladon.vision.crops import Points
from ladon.vision.frame import Image
from ladon.vision.hand import INDEX_KNUCKLE, KNUCKLES, LITTLE_KNUCKLE, MIDDLE_KNUCKLE, TIPS, WRIST, Hand
from ladon.vision.hands import HandFinder

THUMB_TIP = 4
MOST_HANDS = 10

RAISED = 0.5
"""A raised finger reaches at least this share of its length past its knuckle: it is bent less than 60 degrees."""
CLEAR = 0.4
"""A thumb that rests on a finger has its tip a finger's width from the bone, 0.2 palm lengths. This is twice that."""


@dataclass(frozen=True)
class CountedHand:
    fingers: int
    """0 to 5, the thumb included."""
    box: tuple[float, float, float, float]
    """Left, top, right and bottom, in the picture's pixels."""
    hand: Hand

    def to_json(self) -> dict[str, Any]:
        return {"fingers": self.fingers, "box": [round(edge) for edge in self.box]}


def count_fingers(image: Image, most: int = MOST_HANDS) -> list[CountedHand]:
    """Every hand in a picture, the one with the largest box first."""
    hands = HandFinder().find(image, most)
    counted = [CountedHand(sum(raised_fingers(hand.points)), _box(hand, image), hand) for hand in hands]
    return sorted(counted, key=lambda one: (one.box[0] - one.box[2]) * (one.box[3] - one.box[1]))


def raised_fingers(joints: Points) -> list[bool]:
    """Thumb to little finger, from 21 x 3 joints in any unit and any orientation."""
    fingers = [_reach(joints, knuckle) > RAISED for knuckle in KNUCKLES]
    return [_thumb_is_out(joints, all(fingers)), *fingers]


def _reach(joints: Points, knuckle: int) -> float:
    """How far a finger's tip is past its knuckle, as a share of its length: 1 straight, 0 or less curled."""
    finger = joints[knuckle : knuckle + 4]
    length = float(np.linalg.norm(np.diff(finger, axis=0), axis=1).sum())
    return float((finger[-1] - finger[0]) @ _unit(finger[0] - joints[WRIST])) / max(length, 1e-9)


def _thumb_is_out(joints: Points, others_raised: bool) -> bool:
    """A thumb is put away across the palm or, in a fist, against the curled fingers."""
    along = _unit(joints[INDEX_KNUCKLE] - joints[WRIST] + joints[MIDDLE_KNUCKLE] - joints[WRIST])
    across = joints[INDEX_KNUCKLE] - joints[LITTLE_KNUCKLE]
    outward = _unit(across - along * (across @ along))
    tip = joints[THUMB_TIP]
    if (tip - joints[INDEX_KNUCKLE]) @ outward <= 0:
        return False
    if others_raised:
        return True  # A flat hand with its thumb alongside is five: to show four, people tuck the thumb in.
    fingers = joints[INDEX_KNUCKLE : TIPS[-1] + 1]
    gap = float(np.linalg.norm(fingers - tip, axis=1).min())
    return gap > CLEAR * float(np.linalg.norm(joints[MIDDLE_KNUCKLE] - joints[WRIST]))


def _unit(vector: Points) -> Points:
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-9), np.float32)


def _box(hand: Hand, image: Image) -> tuple[float, float, float, float]:
    """The joints lie inside the flesh, so their box is widened by half a finger, and kept within the picture."""
    height, width = image.shape[:2]
    margin = 0.1 * hand.length
    left, top, right, bottom = np.clip(np.add(hand.box, [-margin, -margin, margin, margin]), 0, [width, height] * 2)
    return float(left), float(top), float(right), float(bottom)
