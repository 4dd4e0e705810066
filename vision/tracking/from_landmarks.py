"""Makes a Track from the hands that another program has found: which is the palm, and which one draws."""

import math
from collections.abc import Sequence
from itertools import permutations

import cv2
import numpy as np

from ladon.vision.frames.crops import Points, distance
from ladon.vision.hands.hand import INDEX_KNUCKLE, LITTLE_KNUCKLE, WRIST, Hand, same_hand
from ladon.vision.hands.palm_plane import PalmPlane, palm_crop
from ladon.vision.hands.view_range import STEEPEST
from ladon.vision.track import Sample
from ladon.vision.tracking.air_cues import AirCues

_MOST_HANDS = 24
_PALM_KEPT_FOR = 1.5  # seconds; MediaPipe often drops the lower of two hands
_DRAWER_KEPT_FOR = 0.6
_WITHIN_REACH = 2.0  # palm lengths from a palm's centre
_RIGID = np.delete(np.arange(21), [6, 7, 8])
_CORE = np.array([WRIST, INDEX_KNUCKLE, LITTLE_KNUCKLE])
_LOYALTY = 0.6  # what a hand gains, as a choice, by having had the same part a moment ago


class LandmarkTracker:
    def __init__(self, air: AirCues | None) -> None:
        """With no ``air``, one hand draws on the palm of another."""
        self._air = air
        self._palm: Hand | None = None
        self._drawer: Hand | None = None
        self._palm_at = self._drawer_at = -np.inf

    def see(self, t: float, found: Sequence[Points]) -> Sample:
        self._palm = self._palm if t - self._palm_at < _PALM_KEPT_FOR else None
        self._drawer = self._drawer if t - self._drawer_at < _DRAWER_KEPT_FOR else None
        hands = _distinct(found)
        palm, drawer = (None, self._in_air(hands, self._air)) if self._air else self._pair(hands)
        if palm is not None and palm is not self._palm:
            self._palm, self._palm_at = palm, t
        if drawer is not None:
            self._drawer, self._drawer_at = drawer, t
        if palm is None:
            if drawer is None or self._air is None:
                return Sample(t, trouble="no_palm" if hands else "no_hands")
            return self._air.sample(t, drawer)
        slanted = PalmPlane.of(palm.flat).slant > STEEPEST
        if drawer is None:
            return Sample(t, palm.flat, trouble="too_slanted" if slanted else None)
        log_size = math.log(_size(drawer) / _size(palm))
        pointing = drawer.is_pointing or not drawer.is_spread
        return Sample(
            t, palm.flat, drawer.flat, drawer.tip, pointing, "too_slanted" if slanted else None, log_size=log_size
        )

    def _in_air(self, hands: list[Hand], air: AirCues) -> Hand | None:
        drew = self._drawer is not None and air.draws(self._drawer)

        def promise(hand: Hand) -> tuple[float, float]:
            return air.draws(hand) + (2 if drew else 0.5) * _goes_on(self._drawer, hand), hand.length

        return max(hands, key=promise, default=None)

    def _pair(self, hands: list[Hand]) -> tuple[Hand | None, Hand | None]:
        pairs = list(permutations(hands, 2))
        if self._palm is not None and not any(_goes_on(self._palm, hand) for hand in hands):
            pairs += [(self._palm, hand) for hand in hands]
        pairs = [(palm, drawer) for palm, drawer in pairs if palm.may_be_a_palm and _gap(palm, drawer) < _WITHIN_REACH]
        if pairs:
            return pairs[0] if len(pairs) == 1 else max(pairs, key=lambda pair: self._fit(*pair))
        palms = [hand for hand in hands if hand.is_open or _goes_on(self._palm, hand)]
        return max(palms, key=lambda hand: (_goes_on(self._palm, hand), hand.length), default=None), None

    def _fit(self, palm: Hand, drawer: Hand) -> float:
        """How well two hands suit their parts: the palm open, the other one curled, with its tip near."""
        loyalty = _goes_on(self._palm, palm) * _goes_on(self._drawer, drawer) * _LOYALTY
        return float(palm.reach[1:].mean() - drawer.reach[1:].mean()) - _gap(palm, drawer) + loyalty


def _distinct(found: Sequence[Points]) -> list[Hand]:
    """In an order of their own, and with a hand that was reported twice kept once."""
    hands: list[Hand] = []
    for points in sorted(found[:_MOST_HANDS], key=lambda points: points[:, :2].tobytes()):
        deep = np.zeros((21, 3), np.float32)
        deep[:, : points.shape[1]] = points
        if not any(same_hand(deep[:, :2], hand.flat) for hand in hands):
            hands.append(Hand(deep, deep, 1))
    return hands


def _goes_on(last: Hand | None, hand: Hand) -> bool:
    return (
        last is not None
        and sum(map(math.dist, last.flat[_CORE].tolist(), hand.flat[_CORE].tolist())) < 1.5 * hand.length
    )


def _gap(palm: Hand, drawer: Hand) -> float:
    return distance(drawer.tip, palm_crop(palm.flat, 1).centre) / palm.length


def _size(hand: Hand) -> float:
    """By the joints that a drawing finger does not move."""
    return math.hypot(*cv2.meanStdDev(hand.flat[_RIGID, None])[1].flat) + 1e-3
