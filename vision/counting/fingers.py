"""How many fingers each hand shows.

Every finger is judged by itself, in the hand's own frame, so it does not matter which ones are raised, which
hand it is, or which way it faces. The thresholds come from anatomy, checked on rendered hands only.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ladon.vision.counting.showing import shown_hands
from ladon.vision.frames.crops import Points
from ladon.vision.frames.frame import Image
from ladon.vision.hands.hand import INDEX_KNUCKLE, KNUCKLES, LITTLE_KNUCKLE, MIDDLE_KNUCKLE, TIPS, WRIST, Hand

THUMB_TIP = 4
MOST_HANDS = 10

# Lengths are in palms: from the wrist to the middle knuckle.
FINGER_LENGTHS = (0.8, 0.9, 0.85, 0.65)
"""Index to little. The joints' own spacing will not do: the network draws a hidden finger short, not curled."""
FINGER_WIDTH = 0.2
RAISED = 0.6
"""A raised finger reaches this share of its length past its knuckle. One folded at its middle joint reaches half."""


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
    hands = shown_hands(image, most)
    counted = [CountedHand(sum(raised_fingers(hand.points)), _box(hand, image), hand) for hand in hands]
    return sorted(counted, key=lambda one: (one.box[0] - one.box[2]) * (one.box[3] - one.box[1]))


def raised_fingers(joints: Points) -> list[bool]:
    """Thumb to little finger, from 21 x 3 joints in any unit and any orientation."""
    joints = joints / max(float(np.linalg.norm(joints[MIDDLE_KNUCKLE] - joints[WRIST])), 1e-9)
    fingers = [
        float((joints[tip] - joints[knuckle]) @ _unit(joints[knuckle] - joints[WRIST])) > RAISED * length
        for knuckle, tip, length in zip(KNUCKLES, TIPS, FINGER_LENGTHS, strict=True)
    ]
    return [_thumb_is_out(joints, all(fingers)), *fingers]


def _thumb_is_out(joints: Points, others_raised: bool) -> bool:
    """A thumb is put away across the palm or, in a fist, against the curled fingers."""
    along = _unit(joints[INDEX_KNUCKLE] + joints[MIDDLE_KNUCKLE] - 2 * joints[WRIST])
    across = joints[INDEX_KNUCKLE] - joints[LITTLE_KNUCKLE]
    outward = _unit(across - along * (across @ along))
    tip = joints[THUMB_TIP]
    if (tip - joints[INDEX_KNUCKLE]) @ outward < FINGER_WIDTH / 2:
        return False
    if others_raised:
        return True  # A flat hand with its thumb alongside is five: to show four, people tuck the thumb in.
    # A thumb that rests on a finger has its tip one width from that finger's bones.
    return float(np.linalg.norm(joints[INDEX_KNUCKLE:] - tip, axis=1).min()) > 2 * FINGER_WIDTH


def _unit(vector: Points) -> Points:
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-9), np.float32)


def _box(hand: Hand, image: Image) -> tuple[float, float, float, float]:
    """The joints lie inside the flesh, so their box is widened by half a finger, and kept within the picture."""
    height, width = image.shape[:2]
    margin = FINGER_WIDTH / 2 * hand.length
    left, top, right, bottom = np.clip(np.add(hand.box, [-margin, -margin, margin, margin]), 0, [width, height] * 2)
    return float(left), float(top), float(right), float(bottom)
