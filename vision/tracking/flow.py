"""How a patch of skin has moved since a key picture, by optical flow, as if it were rigid.

Landmarks jump by millimetres from one frame to the next. Flow is far steadier, but drifts, so the two
are used together. It is measured from a key picture, not from the frame before, to drift less.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from ladon.vision.frames.frame import Image

_MOST_CORNERS, _FEWEST_CORNERS = 44, 5


class Flow:
    def __init__(self, picture: Image, mask: Image) -> None:
        self._key = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        corners = cv2.goodFeaturesToTrack(self._key, _MOST_CORNERS, 0.02, 6, mask=mask)
        self._corners = np.zeros((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)

    def motion(self, picture: Image) -> NDArray[np.float64] | None:
        """The map from the key's pixels to this picture's, if enough corners agree on one."""
        corners = self._corners
        if len(corners) < _FEWEST_CORNERS:
            return None
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        found, ok, _ = cv2.calcOpticalFlowPyrLK(self._key, grey, corners, corners.copy(), winSize=(13, 13), maxLevel=2)
        kept = ok.ravel() > 0
        if kept.sum() < _FEWEST_CORNERS:
            return None
        motion, agreeing = cv2.estimateAffinePartial2D(corners[kept], found[kept], ransacReprojThreshold=0.9)
        enough = max(_FEWEST_CORNERS, 0.4 * len(corners))
        if motion is None or agreeing.sum() < enough or abs(np.hypot(*motion[0, :2]) - 1) > 0.15:
            return None
        return np.asarray(motion, np.float64)
