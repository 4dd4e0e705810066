"""Watches for drawings in the air, where there is no palm: the path is the fingertip's in the picture."""

from ladon.vision.air_cutter import AirCutter
from ladon.vision.drawing import Drawing, Sight
from ladon.vision.frame import Image
from ladon.vision.hand import Hand, crop_round
from ladon.vision.hands import PRESENT, confirm
from ladon.vision.mediapipe_nets import read_hand
from ladon.vision.sample import Sample
from ladon.vision.scout import Scout
from ladon.vision.view_range import DARKEST, hand_trouble

_REMEMBERED = 0.6  # seconds for which a lost hand is looked for where it was


class InAir:
    def __init__(self) -> None:
        self._scout, self._cutter = Scout(), AirCutter()
        self._hand: Hand | None = None
        self._seen_at = 0.0

    def see(self, image: Image, t: float) -> Sight:
        self._scout.glance(image)
        hand = self._find(image, t)
        if hand is None:
            finished = self._cutter.add(Sample(t))
            dark = self._scout.brightness < DARKEST
            return Sight(t, busy=self._cutter.busy, trouble="too_dark" if dark else "no_hands", finished=finished)
        self._hand, self._seen_at = hand, t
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
            hand = read_hand(image, crop_round(self._hand.flat))
            if hand.presence < PRESENT:
                hand = confirm(image, crop_round(hand.flat))
            if hand is None:
                self._scout.hurry()
            elif hand.is_pointing:
                return hand
        found = self._scout.search(image, [] if hand is None else [hand.flat])
        if hand is not None:
            found = [other for other in found if other.is_pointing and not self._cutter.busy]
        return max(found, key=lambda other: (other.is_pointing, other.length), default=hand)
