"""Tracks a pointing hand in the air, where there is no palm: the path is the fingertip's in the picture.

MediaPipe leans on the colour of skin, which backlight or a coloured lamp takes away. So a hand that it does not see is
shown to it again, in a picture tinted to make that hand's own colour the colour of skin.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from ladon.vision.frames.crops import Points
from ladon.vision.frames.frame import Image
from ladon.vision.hands.finding import PRESENT, confirm, hands_in
from ladon.vision.hands.hand import KNUCKLES, Hand, crop_round, silhouette
from ladon.vision.hands.mediapipe_nets import read_hand
from ladon.vision.hands.palm_plane import palm_crop
from ladon.vision.hands.view_range import DARKEST, hand_trouble
from ladon.vision.track import Sample
from ladon.vision.tracking.air_cues import AirCues
from ladon.vision.tracking.flow import rigid_motion
from ladon.vision.tracking.hand_search import HandSearch
from ladon.vision.tracking.movers import find_mover

_REMEMBERED = 0.8  # seconds for which a hand that no network sees is still looked for, and carried by optical flow
_READ_EVERY = 0.09  # seconds, while the flow holds
_MOVERS_EVERY, _MOVED_OVER = 0.15, 0.06  # seconds
_SKIN = np.array([125, 150, 205], np.float32)
_FLOW_SIZE = 144


class InAir:
    def __init__(self, cues: AirCues) -> None:
        self._cues = cues
        self._search = HandSearch(threshold=0.2)  # the detector is shy of pointing hands
        self._hand: Hand | None = None
        self._pointer: Hand | None = None
        """The hand as it last pointed or pinched, carried along."""
        self._colour: Points = _SKIN
        self._tinted = False
        self._velocity = np.zeros(2, np.float32)
        self._frames: deque[tuple[float, Image]] = deque(maxlen=8)
        self._seen_at = self._pointed_at = self._looked_at = -np.inf
        self._looks = 0

    def see(self, image: Image, t: float) -> Sample:
        self._search.glance(image, t)
        self._hand = self._hand if t - self._seen_at < _REMEMBERED else None
        self._pointer = self._pointer if self._hand and t - self._pointed_at < _REMEMBERED else None
        last, flowed = self._hand, self._carry(image, t)
        if not (flowed and t - self._seen_at < _READ_EVERY) and (read := self._find(image, t)):
            self._hand, self._seen_at = read, t
            self._colour = np.median(palm_crop(read.flat, 0.5).cut(image, 8), axis=(0, 1)).astype(np.float32)
            if self._cues.draws(read):
                self._pointer, self._pointed_at = read, t
        hand = self._hand if flowed or self._seen_at == t else None
        moved = np.zeros(2) if hand is None or last is None else (hand.flat - last.flat)[KNUCKLES].mean(axis=0)
        self._velocity = (moved / max(t - self._frames[-1][0], 0.01) if self._frames else moved).astype(np.float32)
        self._frames.append((t, image.copy()))  # the caller may fill the same array again
        if hand is None:
            return Sample(t, trouble="too_dark" if self._search.brightness < DARKEST else "no_hands")
        return self._cues.sample(t, hand, hand_trouble(hand.flat, self._search.brightness))

    def _carry(self, image: Image, t: float) -> bool:
        """Move the hand on by optical flow; or if that fails, as it was moving."""
        if self._hand is None:
            return False
        (then, before), joints = self._frames[-1], self._hand.flat
        crop, step = palm_crop(joints, 3.5), self._velocity * np.float32(t - then)
        ahead = replace(crop, centre=crop.centre + step)
        on_crop = crop.from_picture(joints, _FLOW_SIZE)
        mask = silhouette(on_crop, (_FLOW_SIZE, _FLOW_SIZE), 0.2)
        motion = rigid_motion(crop.cut(before, _FLOW_SIZE), mask, ahead.cut(image, _FLOW_SIZE))
        if motion is not None:
            step = ahead.to_picture(motion.of_points(on_crop), _FLOW_SIZE) - joints
        self._hand, self._pointer = self._hand.moved(step), self._pointer and self._pointer.moved(step)
        return motion is not None

    def _find(self, image: Image, t: float) -> Hand | None:
        """The hand that was followed, unless it is lost, or idle while another one points."""
        idle = None
        for hand, tinted in self._readings(image, t):
            if self._cues.draws(hand):
                self._tinted = tinted
                return hand
            idle = idle or hand
        # A pointer that was just here and is now read as a fist has more likely lost its finger to the ground.
        return None if t - self._pointed_at < _REMEMBERED / 3 and not self._cues.by_pinch else idle

    def _readings(self, image: Image, t: float) -> Iterator[tuple[Hand, bool]]:
        """Hands, the cheapest way first, each with whether the picture was tinted for it."""
        if hand := self._pointer or self._hand:
            crop = crop_round(hand.flat)
            for tinted in (self._tinted, not self._tinted)[: 2 if self._pointer else 1]:
                read = read_hand(_tint(image, self._colour) if tinted else image, crop)
                if read.presence >= PRESENT:
                    yield read, tinted
            if self._pointer:
                self._search.hurry()
                if wider := confirm(_tint(image, self._colour), replace(crop, side=1.3 * crop.side)):
                    yield wider, True
        known = [self._hand.flat] if self._hand and not self._pointer else []
        for found in sorted(self._search.new_hands(image, known), key=lambda hand: -hand.length):
            yield found, False
        if t - self._looked_at >= _MOVERS_EVERY and len(self._search.moving()):
            yield from ((found, True) for found in self._among_movers(image, t))

    def _among_movers(self, image: Image, t: float) -> Iterator[Hand]:
        earlier = [frame for then, frame in self._frames if t - then >= _MOVED_OVER]
        if not earlier:
            return
        self._looked_at, self._looks = t, self._looks + 1
        if mover := find_mover(earlier[-1], image):
            tinted, crop = _tint(image, mover.colour), mover.crop
            if found := confirm(tinted, replace(crop, side=crop.side * (1, 1.35, 0.75)[self._looks % 3])):
                yield found
            yield from hands_in(tinted, replace(crop, side=2 * crop.side), most=1, threshold=0.2)


def _tint(image: Image, colour: Points) -> Image:
    """With this colour turned into that of skin."""
    return np.asarray(cv2.transform(image, np.diag(np.minimum(_SKIN / (colour + 1), 6))), np.uint8)
