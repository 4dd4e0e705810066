"""Follows one held-out palm.

Its landmarks jump by millimetres as a finger passes over them, so optical flow carries the palm
from frame to frame, and the landmarks only keep that from drifting.
"""

import cv2
import numpy as np

from ladon.models.fingertip import CANVAS, MIDDLE, PIXELS_A_PALM
from ladon.vision.frames.crops import Points, transform
from ladon.vision.frames.frame import Image
from ladon.vision.hands.finding import PRESENT
from ladon.vision.hands.hand import KNUCKLES, WRIST, Hand, crop_round, palm_length, silhouette
from ladon.vision.hands.mediapipe_nets import read_hand
from ladon.vision.tracking.canvas import Canvas, framing, inverse, then, warped
from ladon.vision.tracking.flow import Flow

_READ_EVERY, _READ_EVERY_COVERED, _READ_IN_DOUBT = 0.35, 0.9, 0.06  # seconds
_KEY_LIFE = 0.7  # seconds for which the flow is measured from one picture
_FAR_OFF = 0.25  # palm lengths between the landmarks and the flow at which one of them is wrong
_OFF_CENTRE = 0.12  # palm lengths by which the canvas may stray from the palm
_PATIENCE, _PATIENCE_COVERED = 0.25, 1.3  # seconds without landmarks before the palm counts as gone
_AT_REST = 0.15  # palm lengths in about the last second
_ALL_BUT_BARE = 0.95  # the share of a hand that shows
_CORE = [WRIST, *KNUCKLES]


class PalmTrack:
    def __init__(self, image: Image, t: float, hand: Hand) -> None:
        self.joints: Points = hand.flat.copy()
        self.canvas = Canvas(image, self.joints)
        self.lost = False
        self.shift: Points = np.zeros(2, np.float32)
        """How far it has moved in the picture since the frame before."""
        self.openness = hand.length * float(hand.reach.min())
        """How large and flat it was when it was found."""
        self.unrest = 0.0
        """How far it has moved in about the last second, in palm lengths."""
        self._t, self._held = t, True
        self._readings = 1.0
        self._doubts = 0
        self._seen_at = self._read_at = t
        self._make_key(t, self.canvas.picture, None)

    @property
    def length(self) -> float:
        return palm_length(self.joints)

    @property
    def adrift(self) -> bool:
        """Neither the flow nor the landmarks know where it is just now."""
        return self._doubts >= 3 and not self._held

    def follow(self, image: Image, t: float, cover: Image | None) -> None:
        """Move on to the next frame. ``cover`` is where on the canvas another hand lies, if one does."""
        canvas, was_at = self.canvas, self.canvas.pixel(MIDDLE)
        cut = canvas.cut(image)
        motion = self._flow.motion(cut, cover)
        flowed = motion is not None or (cover is not None and self._lies_still(cut, cover))
        canvas.picture, self._held = cut, self._held and flowed
        if motion is not None:
            moved = then(motion, canvas.to_picture)
            self.joints = transform(then(inverse(canvas.to_picture), moved), self.joints)
            canvas.to_picture, canvas.picture = moved, warped(cut, motion)
        wait = min(_READ_EVERY, 0.12 * self._readings) if cover is None else _READ_EVERY_COVERED
        if t - self._read_at >= (wait if flowed and not self._doubts else _READ_IN_DOUBT * (1 + 2 * flowed)):
            self._read_at = t
            hides = cv2.countNonZero(self._skin(cover)) < _ALL_BUT_BARE * cv2.countNonZero(self._skin(None))
            hand = read_hand(image, crop_round(self.joints))
            self._correct(hand, t, flowed, cover if hides else None, shared=cover is not None)
        if not flowed:
            canvas.to_picture = framing(self.joints)
            canvas.picture = canvas.cut(image)
        self.shift = canvas.pixel(MIDDLE) - was_at
        self.unrest, self._t = self.unrest * np.exp(self._t - t) + float(np.hypot(*self.shift)) / self.length, t
        if flowed and self._strayed():
            canvas.reframe(self.joints)
        elif flowed and t - self._key_at < _KEY_LIFE:
            return
        # The memory has the corners that the other hand hides just now, but is only in place while the flow holds.
        self._make_key(t, canvas.remembered if flowed else canvas.picture, None if flowed else cover)

    def _make_key(self, t: float, picture: Image, cover: Image | None) -> None:
        self._flow, self._key_at = Flow(picture, self._skin(cover)), t

    def _skin(self, cover: Image | None) -> Image:
        """A mask of this hand on the canvas, but for what is covered."""
        mask = silhouette(self.canvas.places(self.joints), (CANVAS, CANVAS), 0.22)
        return mask if cover is None else np.asarray(cv2.subtract(mask, cover), np.uint8)

    def _lies_still(self, cut: Image, cover: Image) -> bool:
        """Whether the little that shows of a covered palm is where it is remembered.

        That proves nothing of a palm that was moving: whatever has moved is taken for the other hand, and so for cover.
        """
        if self.unrest > _AT_REST:
            return False
        skin = self._skin(cover)
        change, brightness = (cv2.mean(part, skin)[1] for part in (cv2.absdiff(cut, self.canvas.remembered), cut))
        return change < 3 + 0.1 * brightness

    def _strayed(self) -> bool:
        core = self.joints[_CORE]
        apart = self.canvas.places(core) - transform(inverse(framing(self.joints)), core)
        return bool(np.abs(apart).max() > _OFF_CENTRE * PIXELS_A_PALM)

    def _correct(self, hand: Hand, t: float, flowed: bool, cover: Image | None, shared: bool) -> None:
        """``shared`` says that another hand is near, whether or not it covers this one."""
        covered = cover is not None
        # Under another hand the landmarks guess at the hidden joints, so the palm keeps the shape it had.
        target = hand.flat if cover is None else self._moved_onto(hand.flat, cover)
        off = float(np.linalg.norm(target[_CORE] - self.joints[_CORE], axis=1).mean()) / self.length
        slipped = shared and off > _FAR_OFF and ((flowed and covered) or self._doubts < 2)  # onto the other hand
        if hand.presence < PRESENT or not hand.is_held_out or slipped:
            self._doubts = 0 if covered and flowed else self._doubts + 1
            # Flow that has broken since the hand was last read may be following the table by now.
            self.lost = t - self._seen_at > (_PATIENCE_COVERED if covered else _PATIENCE) * (1 + 3 * self._held)
            return
        self._doubts, self._seen_at, self._held = 0, t, True
        if off > _FAR_OFF:
            self._readings, gain, target = 1, 1.0, hand.flat
        elif covered:
            gain = 0.06 + 2 * max(off - 0.1, 0) if flowed else 0.4
        else:
            self._readings = self._readings + 1 if flowed else 1
            gain = max(1 / self._readings, 0.2)
        self.joints = self.joints + np.float32(gain) * (target - self.joints)

    def _moved_onto(self, read: Points, cover: Image) -> Points:
        """The joints as they are, shifted, turned and scaled to fit the visible ones among those just read."""
        x, y = np.clip(self.canvas.places(self.joints), 0, CANVAS - 1).astype(int).T
        clearance = cv2.distanceTransform(~cover, cv2.DIST_L1, 3)[y, x] / PIXELS_A_PALM
        weights = np.clip(clearance, 0.02, 0.3)
        own, seen = self.joints @ [1, 1j], read @ [1, 1j]
        for _ in range(3):  # each round listens less to the joints that fit worst
            weights = weights / weights.sum()
            own = own - weights @ own
            fitted = own * (weights @ (seen * own.conj())) / (weights @ np.abs(own) ** 2 + 1e-9) + weights @ seen
            weights = weights / (1 + (np.abs(fitted - seen) / (0.1 * self.length)) ** 2)
        return np.column_stack([fitted.real, fitted.imag]).astype(np.float32)
