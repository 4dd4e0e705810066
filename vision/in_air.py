"""Watches for drawings in the air, where there is no palm: the path is the fingertip's in the picture."""

from dataclasses import replace

from ladon.vision.air_cutter import AirCutter
from ladon.vision.drawing import Drawing, Sight
from ladon.vision.frame import Image
from ladon.vision.hand import KNUCKLES, Hand, crop_round
from ladon.vision.hands import PRESENT, confirm
from ladon.vision.mediapipe_nets import read_hand
from ladon.vision.sample import Sample
from ladon.vision.scout import Scout
from ladon.vision.view_range import DARKEST, hand_trouble

_REMEMBERED = 0.6  # seconds for which a lost hand is looked for where it was


class InAir:
    def __init__(self) -> None:
        self._scout, self._cutter = Scout(threshold=0.2), AirCutter()  # the detector is shy of pointing hands
        self._hand: Hand | None = None
        self._pointer: Hand | None = None  # as it last pointed, during this drawing
        self._seen_at = 0.0

    def see(self, image: Image, t: float) -> Sight:
        self._scout.glance(image)
        hand = self._find(image, t)
        if hand is None:
            finished = self._cutter.add(Sample(t))
            dark = self._scout.brightness < DARKEST
            return Sight(t, busy=self._cutter.busy, trouble="too_dark" if dark else "no_hands", finished=finished)
        if not hand.is_pointing and self._hand is self._pointer:
            self._scout.hurry()
        self._hand, self._seen_at = hand, t
        self._pointer = hand if hand.is_pointing else self._pointer if self._cutter.busy else None
        trouble = hand_trouble(hand.flat, self._scout.brightness)
        finished = self._cutter.add(Sample(t, None, hand.flat, hand.tip, None, hand.is_pointing, trouble))
        busy, tip = self._cutter.busy, (float(hand.tip[0]), float(hand.tip[1]))
        return Sight(t, None, hand.flat, tip, busy and hand.is_pointing, busy, trouble, finished)

    def finish(self) -> Drawing | None:
        return self._cutter.finish()

    def _find(self, image: Image, t: float) -> Hand | None:
        """The hand that was followed, unless it is lost, or idle while another one points."""
        hand = None
        if self._hand is not None and t - self._seen_at < _REMEMBERED:
            hand = self._follow(image, self._hand)
            if hand is None:
                self._scout.hurry()
            elif hand.is_pointing:
                return hand
        # In mid-drawing even the followed hand is looked for afresh: its crop may have closed in on the fist.
        found = self._scout.search(image, [] if hand is None or self._cutter.busy else [hand.flat])
        if hand is not None:
            found = [other for other in found if other.is_pointing]
        return max(found, key=lambda other: (other.is_pointing, other.length), default=hand)

    def _follow(self, image: Image, last: Hand) -> Hand | None:
        """Against a busy ground the landmarks may lose the finger, so try again as if it were still out."""
        hand = read_hand(image, crop_round(last.flat))
        if hand.presence >= PRESENT and (hand.is_pointing or not self._cutter.busy):
            return hand
        pointer = self._pointer or last
        if hand.presence >= PRESENT:
            pointer = pointer.moved((hand.flat - pointer.flat)[KNUCKLES].mean(axis=0))
        crop = crop_round(pointer.flat)
        again = confirm(image, replace(crop, side=1.25 * crop.side))
        if again is not None and (again.is_pointing or hand.presence < PRESENT):
            return again
        return hand if hand.presence >= PRESENT else None
