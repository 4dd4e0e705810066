"""Follows one held-out palm.

Its landmarks jump by millimetres as a finger passes over them, so optical flow carries the palm
from frame to frame, and the landmarks only keep that from drifting.
"""

import numpy as np

from ladon.vision.crops import Points, transform
from ladon.vision.frame import Image
from ladon.vision.hand import KNUCKLES, WRIST, Hand, crop_round, palm_length
from ladon.vision.hand_flow import HandFlow
from ladon.vision.hands import PRESENT
from ladon.vision.mediapipe_nets import read_hand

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
        self._flow = HandFlow(image, t, self.joints)

    @property
    def length(self) -> float:
        return palm_length(self.joints)

    def follow(self, image: Image, t: float, cover: Points | None) -> None:
        """Move on to the next frame. ``cover`` is the joints of a hand that lies over this one."""
        motion = self._flow.advance(image, cover)
        flowed = motion is not None
        if motion is not None:
            self.joints = transform(motion, self.joints)
        self._since_reading += 1
        if self._since_reading >= (_READ_EVERY if flowed and not self._doubts else 2):
            self._since_reading = 0
            self._correct(read_hand(image, crop_round(self.joints)), t, flowed, cover)
        if not flowed or t - self._flow.key_time > _KEY_LIFE:
            self._flow = HandFlow(image, t, self.joints, cover)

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
