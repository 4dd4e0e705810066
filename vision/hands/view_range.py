"""The views in which a drawing can be read. Beyond them, rendered clips are mostly misread."""

import numpy as np

from ladon.vision.drawing import Trouble
from ladon.vision.frames.crops import Points
from ladon.vision.frames.frame import Image
from ladon.vision.hands.hand import KNUCKLES, WRIST, palm_length
from ladon.vision.hands.palm_plane import PalmPlane

DARKEST = 30
"""The grey level that a frame's bright parts must reach."""
SMALLEST_HAND = 34
"""Pixels from the wrist to the middle knuckle."""
LARGEST_HAND = 0.7
"""The same length, as a share of the frame's shorter side."""
STEEPEST = 70
"""Degrees from straight above the palm."""


def hand_trouble(joints: Points, brightness: float) -> Trouble | None:
    if brightness < DARKEST:
        return "too_dark"
    return "too_far" if palm_length(joints) < SMALLEST_HAND else None


def palm_trouble(joints: Points, image: Image, brightness: float) -> Trouble | None:
    size = np.array(image.shape[1::-1])
    if trouble := hand_trouble(joints, brightness):
        return trouble
    if palm_length(joints) > LARGEST_HAND * size.min():
        return "too_close"
    core, slack = joints[[WRIST, *KNUCKLES]], 0.1 * palm_length(joints)
    if (core < -slack).any() or (core > size + slack).any():
        return "off_edge"
    return "too_slanted" if PalmPlane.of(joints).slant > STEEPEST else None
