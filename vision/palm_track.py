"""Follows one held-out palm.

Its landmarks jump by millimetres as a finger passes over them, so optical flow carries the palm
from frame to frame, and the landmarks only keep that from drifting.
"""

import cv2
import numpy as np

from ladon.vision.crops import Points, transform
from ladon.vision.frame import Image
from ladon.vision.hand import BONES, KNUCKLES, WRIST, Hand, crop_round, palm_length
from ladon.vision.hands import PRESENT
from ladon.vision.mediapipe_nets import read_hand
from ladon.vision.palm_plane import palm_crop

_SIZE, _SPAN = 128, 3.0  # the flow's picture, in pixels and in palm lengths
_READ_EVERY = 7  # frames
_KEY_LIFE = 0.7  # seconds for which the flow is measured from one picture
_FAR_OFF = 0.25  # palm lengths between the landmarks and the flow at which one of them is wrong
_PATIENCE, _PATIENCE_COVERED = 0.2, 1.5  # seconds without landmarks before the palm counts as gone


class PalmTrack:
    def __init__(self, image: Image, t: float, hand: Hand) -> None:
        self.joints: Points = hand.flat.copy()
        self.lost = False
        self._readings = 1.0
        self._since_reading = _READ_EVERY - 2
        self._doubts = 0
        self._seen_at = t
        self._set_key(image, t, None)

    @property
    def length(self) -> float:
        return palm_length(self.joints)

    def follow(self, image: Image, t: float, cover: Points | None) -> None:
        """Move on to the next frame. ``cover`` is the joints of a hand that lies over this one."""
        flowed = self._flow(image, cover)
        self._since_reading += 1
        if self._since_reading >= (_READ_EVERY if flowed and not self._doubts else 2):
            self._since_reading = 0
            self._correct(read_hand(image, crop_round(self.joints)), t, flowed, cover)
        if not flowed or t - self._key_time > _KEY_LIFE:
            self._set_key(image, t, cover)

    def _correct(self, hand: Hand, t: float, flowed: bool, cover: Points | None) -> None:
        covered = cover is not None
        if hand.presence < PRESENT or not hand.is_open:
            self._doubts = 0 if covered and flowed else self._doubts + 1
            self.lost = t - self._seen_at > (_PATIENCE_COVERED * (1 + 2 * flowed) if covered else _PATIENCE)
            return
        # Under another hand the landmarks guess at the hidden joints, so the palm keeps the shape it had.
        target = hand.flat if cover is None else self._moved_onto(hand.flat, cover)
        core = [WRIST, *KNUCKLES]
        off = float(np.linalg.norm(target[core] - self.joints[core], axis=1).mean()) / self.length
        if covered and off > _FAR_OFF and self._doubts < (4 if flowed else 1):
            self._doubts += 1  # more likely the landmarks have slipped onto the other hand
            return
        self._doubts, self._seen_at = 0, t
        if off > _FAR_OFF:
            self._readings, gain, target = 1, 1.0, hand.flat
        elif covered:
            gain = 0.06 + 2 * max(off - 0.1, 0) if flowed else 0.4
        else:
            self._readings = self._readings + 1 if flowed else 1
            gain = max(1 / self._readings, 0.2)
        self.joints = self.joints + np.float32(gain) * (target - self.joints)
        self._key_joints = transform(self._to_key, self.joints)

    def _moved_onto(self, read: Points, cover: Points) -> Points:
        """The joints as they are, shifted, turned and scaled to fit the visible ones among those just read."""
        clearance = np.linalg.norm(self.joints[:, None] - cover, axis=2).min(axis=1) / self.length
        weights = np.clip(clearance - 0.25, 0.02, 0.3)
        own, seen = self.joints @ [1, 1j], read @ [1, 1j]
        for _ in range(3):  # each round listens less to the joints that fit worst
            weights = weights / weights.sum()
            own = own - weights @ own
            fitted = own * (weights @ (seen * own.conj())) / (weights @ np.abs(own) ** 2 + 1e-9) + weights @ seen
            weights = weights / (1 + (np.abs(fitted - seen) / (0.1 * self.length)) ** 2)
        return np.column_stack([fitted.real, fitted.imag]).astype(np.float32)

    def _set_key(self, image: Image, t: float, cover: Points | None) -> None:
        crop = palm_crop(self.joints, _SPAN)
        self._key, self._key_time = _grey(crop.cut(image, _SIZE)), t
        self._to_key = np.asarray(cv2.invertAffineTransform(crop.matrix(_SIZE)))
        self._key_joints = transform(self._to_key, self.joints)
        mask = _silhouette(self._key_joints, 0.22)
        if cover is not None:
            mask[_silhouette(transform(self._to_key, cover), 0.5) > 0] = 0
        corners = cv2.goodFeaturesToTrack(self._key, 36, 0.02, 4, mask=mask)
        self._corners = np.zeros((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)

    def _flow(self, image: Image, cover: Points | None) -> bool:
        """Carry the joints from the key picture to this one, if enough corners agree on how."""
        corners = self._corners
        if cover is not None and len(corners):
            x, y = corners.astype(int).T
            corners = corners[_silhouette(transform(self._to_key, cover), 0.4)[y, x] == 0]
        if len(corners) < 5:
            return False
        last = np.asarray(cv2.invertAffineTransform(self._to_key))
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        doubled = np.column_stack([last[:, :2] / 2, last[:, 2] - last[:, :2].sum(axis=1) / 4])
        picture = cv2.resize(_grey(cv2.warpAffine(image, doubled, (2 * _SIZE,) * 2, flags=flags)), (_SIZE,) * 2)
        found, ok, _ = cv2.calcOpticalFlowPyrLK(self._key, picture, corners, corners.copy(), winSize=(9, 9), maxLevel=2)
        kept = ok.ravel() > 0
        if kept.sum() < 5:
            return False
        motion, agreeing = cv2.estimateAffinePartial2D(corners[kept], found[kept], ransacReprojThreshold=0.7)
        if motion is None or agreeing.sum() < max(5, 0.4 * len(corners)) or abs(np.hypot(*motion[0, :2]) - 1) > 0.15:
            return False
        to_picture = last @ np.vstack([motion, [0, 0, 1]])
        self._to_key = np.asarray(cv2.invertAffineTransform(to_picture))
        self.joints = transform(to_picture, self._key_joints)
        return True


def _grey(picture: cv2.typing.MatLike) -> Image:
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8)


def _silhouette(joints: Points, thickness: float) -> Image:
    """A mask of a hand in the flow's picture, with fingers so many palm lengths thick."""
    mask = np.zeros((_SIZE, _SIZE), np.uint8)
    pixels = np.clip(joints, -1000, 1000).round().astype(np.int32)
    cv2.fillConvexPoly(mask, cv2.convexHull(pixels[[WRIST, 1, 2, *KNUCKLES]]), [255])
    cv2.polylines(mask, list(pixels[np.array(BONES)]), False, [255], round(thickness * _SIZE / _SPAN))
    return mask
