"""How a hand in the air has moved between two pictures, by optical flow, as if it were rigid."""

import cv2
import numpy as np

from ladon.vision.frames.affine import Affine
from ladon.vision.frames.frame import Image

_MOST_CORNERS, _FEWEST_CORNERS = 44, 5


def rigid_motion(before: Image, mask: Image, now: Image) -> Affine | None:
    """The map from the masked pixels of one picture to those of the next, if enough corners agree on one."""
    old, new = (cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in (before, now))
    corners = cv2.goodFeaturesToTrack(old, _MOST_CORNERS, 0.02, 6, mask=mask)
    if corners is None:
        return None
    found, ok, _ = cv2.calcOpticalFlowPyrLK(old, new, corners, corners.copy(), winSize=(13, 13), maxLevel=2)
    kept = ok.ravel() > 0
    if kept.sum() < _FEWEST_CORNERS:
        return None
    motion, agreeing = cv2.estimateAffinePartial2D(corners[kept], found[kept], ransacReprojThreshold=0.9)
    enough = max(_FEWEST_CORNERS, 0.4 * len(corners))
    if motion is None or agreeing.sum() < enough or abs(np.hypot(*motion[0, :2]) - 1) > 0.15:
        return None
    return Affine.of_matrix(motion)
