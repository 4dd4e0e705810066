"""Tracks a finger on a palm: which open hand is being drawn on, and by which finger."""

import numpy as np

from ladon.vision.drawing import Trouble
from ladon.vision.frames.crops import distance
from ladon.vision.frames.frame import Image
from ladon.vision.hands.hand import Hand, same_hand
from ladon.vision.hands.palm_plane import PalmPlane, over_palm, palm_crop
from ladon.vision.hands.view_range import DARKEST, palm_trouble
from ladon.vision.track import Sample
from ladon.vision.tracking.finger_track import FingerTrack
from ladon.vision.tracking.palm_track import PalmTrack
from ladon.vision.tracking.scout import Scout

_MOST_PALMS = 12
_HANDS_REMEMBERED = 1.5  # seconds for which a hand that is no palm still counts as in view
_DOZES_FOR = 0.8  # seconds for which a palm is left alone while nothing moves near it
_KEPT_FOR = 0.9  # seconds with no finger that free a palm
_LOYALTY = 1.5  # how much more promise it takes to replace the foremost palm
_STIRRED, _IN_USE, _MOST_CREDIT = 0.08, 0.5, 2.0  # palm lengths


class _Station:
    """An open hand that someone might draw on."""

    def __init__(self, image: Image, t: float, hand: Hand, scout: Scout) -> None:
        self.palm, self.finger = PalmTrack(image, t, hand), FingerTrack()
        self.sample = Sample(t, self.palm.joints, trouble=palm_trouble(self.palm.joints, image, scout.brightness))
        self.credit = 0.0
        """How much further a finger has moved over this hand than the hand has moved itself. A loose drawing hand
        passes for a palm too, and has fingers near it, but it is the one that travels."""
        self._used_at = self._fingered_at = self._suspected_at = -np.inf

    @property
    def in_use(self) -> bool:
        return self.credit >= _IN_USE and self._under_a_finger

    @property
    def _under_a_finger(self) -> bool:
        return self.sample.t - self._used_at < _KEPT_FOR

    def follow(self, image: Image, t: float, scout: Scout, foremost: bool) -> None:
        before, stirs = self.sample, scout.stirs(palm_crop(self.palm.joints, 2.5))
        passed, fingered = t - before.t, t - self._fingered_at < _KEPT_FOR
        if not (foremost or stirs or fingered or passed > _DOZES_FOR):
            return
        self.palm.follow(image, t, self.finger.cover if t - self._suspected_at < _KEPT_FOR else None)
        joints, canvas = self.palm.joints, self.palm.canvas
        trouble = palm_trouble(joints, image, scout.brightness)
        finger = self.finger.follow(image, t, self.palm, search=foremost and stirs)
        canvas.remember(passed, but=self.finger.cover)
        finger = None if self.palm.adrift else finger
        self._suspected_at = t if finger else self._suspected_at
        if finger is None or finger.doubted:
            self.sample = Sample(t, joints, trouble=trouble, **(vars(finger) if finger else {}))
            if not fingered:  # what is taken for a hand, and has no finger, fades into the memory after all
                canvas.remember(passed / 3, but=None)
                self.credit = 0
            return
        # A finger may draw while its hand is still. But the tip's own jitter would earn credit, so it counts for less.
        was_at = finger.tip if before.tip is None or before.doubted else before.tip
        moved = min(distance(finger.tip, was_at), 0.2 * self.palm.length) / 3
        moved = moved if finger.step is None else max(moved, float(np.hypot(*finger.step)))
        earned = (moved - 0.7 * float(np.hypot(*self.palm.shift))) / self.palm.length
        self.credit = min(max(self.credit + earned, -1), _MOST_CREDIT)
        drawer = None if self.finger.hand is None else self.finger.hand.flat
        self.sample, self._fingered_at = Sample(t, joints, drawer, trouble=trouble, **vars(finger)), t
        if finger.pointing and over_palm(PalmPlane.of(joints).place(finger.tip)):
            self._used_at = t

    def promise(self, foremost: bool) -> tuple[bool, float, float]:
        """Sorts the likeliest station highest: one under a finger, then one that a finger nears, then the flattest.

        Two that overlap see the same finger. The smaller is most likely made up, from a hand that holds the other.
        """
        travel = self.credit * self.palm.length if abs(self.credit) > _STIRRED else 0
        weight = self.palm.openness * (_LOYALTY if foremost else 1)
        return travel > 0 and self._under_a_finger, travel * weight, weight


class OnPalm:
    def __init__(self) -> None:
        self._scout = Scout()
        self._stations: list[_Station] = []
        self._hand_seen_at = -np.inf

    def see(self, image: Image, t: float) -> Sample:
        self._scout.glance(image, t)
        if self._scout.brightness < DARKEST / 3:  # a covered lens, or a camera that sends black
            return Sample(t, trouble="too_dark")
        # A drawing gets all the time that there is; the other hands are picked up again after it.
        was_drawing = self._drawing()
        if not was_drawing and self._stations and self._scout.sees_a_new_scene():  # no memory of a palm holds
            self._stations = []
            self._scout.hurry()
        for station in self._stations[:1] if was_drawing else self._stations:
            station.follow(image, t, self._scout, station is self._stations[0])
        kept = _distinct([station for station in self._stations if not station.palm.lost])
        lost, self._stations = len(kept) < len(self._stations), kept
        if not self._drawing():
            if lost or was_drawing:
                self._scout.hurry()
            self._welcome(image, t)
        if not self._stations:
            return Sample(t, trouble=self._absence(t))
        sample = self._stations[0].sample
        return sample if sample.t == t else Sample(t, sample.palm, trouble=sample.trouble)

    def _drawing(self) -> bool:
        return bool(self._stations) and self._stations[0].in_use

    def _welcome(self, image: Image, t: float) -> None:
        """Give the open hands that the scout finds a station each, and offer the others as fingers."""
        known = [station.palm.joints for station in self._stations]
        known += [station.finger.hand.flat for station in self._stations if station.finger.hand]
        hands = self._scout.search(image, known)
        if hands:
            self._hand_seen_at = t
        self._stations += [_Station(image, t, hand, self._scout) for hand in hands if hand.is_held_out]
        for station in self._stations:
            for hand in hands:
                if hand.is_pointing:
                    station.finger.offer(hand, t, station.palm.joints)
        self._stations = _distinct(self._stations)[:_MOST_PALMS]

    def _absence(self, t: float) -> Trouble:
        if self._scout.brightness < DARKEST:
            return "too_dark"
        return "no_palm" if t - self._hand_seen_at < _HANDS_REMEMBERED else "no_hands"


def _distinct(stations: list[_Station]) -> list[_Station]:
    """The likeliest first, without any that has drifted onto another's hand."""
    kept: list[_Station] = []
    for station in sorted(stations, key=lambda station: station.promise(station is stations[0]), reverse=True):
        if not any(same_hand(station.palm.joints, other.palm.joints) for other in kept):
            kept.append(station)
    return kept
