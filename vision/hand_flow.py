"""Carries a hand's joints from frame to frame by optical flow, as if the hand were rigid.

Landmarks jump by millimetres from one frame to the next. Flow is far steadier, but drifts, so the two
are used together. It is measured from a key picture, not from the frame before, to drift less.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from ladon.vision.crops import Points, transform
from ladon.vision.frame import Image
from ladon.vision.hand import BONES, KNUCKLES, WRIST
from ladon.vision.palm_plane import palm_crop

_SIZE, _SPAN = 128, 3.0  # the flow's picture, in pixels and in palm lengths
_FEWEST_CORNERS = 5


class HandFlow:
    def __init__(self, image: Image, t: float, joints: Points, cover: Points | None = None) -> None:
        """Make a frame the key. ``cover`` is the joints of another hand that lies over this one."""
        self.key_time = t
        self._to_picture = palm_crop(joints, _SPAN).matrix(_SIZE)
        self._key = self._cut(image)
        mask = self._silhouette(joints, 0.22)
        if cover is not None:
            mask[self._silhouette(cover, 0.5) > 0] = 0
        corners = cv2.goodFeaturesToTrack(self._key, 36, 0.02, 4, mask=mask)
        self._corners = np.zeros((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)

    def advance(self, image: Image, cover: Points | None = None) -> NDArray[np.float64] | None:
        """The map from the last frame's pixels to this one's, if enough corners agree on one."""
        corners = self._corners
        if cover is not None:
            x, y = corners.astype(int).T
            corners = corners[self._silhouette(cover, 0.4)[y, x] == 0]
        if len(corners) < _FEWEST_CORNERS:
            return None
        picture = self._cut(image)
        found, ok, _ = cv2.calcOpticalFlowPyrLK(self._key, picture, corners, corners.copy(), winSize=(9, 9), maxLevel=2)
        kept = ok.ravel() > 0
        if kept.sum() < _FEWEST_CORNERS:
            return None
        motion, agreeing = cv2.estimateAffinePartial2D(corners[kept], found[kept], ransacReprojThreshold=0.7)
        enough = max(_FEWEST_CORNERS, 0.4 * len(corners))
        if motion is None or agreeing.sum() < enough or abs(np.hypot(*motion[0, :2]) - 1) > 0.15:
            return None
        to_key = self._to_key()
        self._to_picture = self._to_picture @ np.vstack([motion, [0, 0, 1]])
        return np.asarray(self._to_picture @ np.vstack([to_key, [0, 0, 1]]))

    def _to_key(self) -> NDArray[np.float64]:
        return np.asarray(cv2.invertAffineTransform(self._to_picture), np.float64)

    def _cut(self, image: Image) -> Image:
        """The hand where it was last, in grey: cut at twice the size and shrunk, or it would shimmer."""
        doubled = self._to_picture @ np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]])
        fine = cv2.warpAffine(image, doubled, (2 * _SIZE, 2 * _SIZE), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return np.asarray(cv2.resize(cv2.cvtColor(fine, cv2.COLOR_BGR2GRAY), (_SIZE, _SIZE)), np.uint8)

    def _silhouette(self, joints: Points, thickness: float) -> Image:
        """A mask of a hand in the flow's picture, with fingers so many palm lengths thick."""
        mask = np.zeros((_SIZE, _SIZE), np.uint8)
        pixels = np.clip(transform(self._to_key(), joints), -1000, 1000).round().astype(np.int32)
        cv2.fillConvexPoly(mask, cv2.convexHull(pixels[[WRIST, 1, 2, *KNUCKLES]]), [255])
        cv2.polylines(mask, list(pixels[np.array(BONES)]), False, [255], round(thickness * _SIZE / _SPAN))
        return mask
