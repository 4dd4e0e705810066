"""Whether a fingertip that the networks have found is a real one.

They may also find one in a thumb or a fold of cloth. So a tip is believed only while its hand moves, over the palm and
in the picture too; while a hand's worth of new skin lies behind it; or while MediaPipe sees a second hand end there.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

CLEAR = 0.8
"""The confidence from which the networks need nobody to agree with them."""

_BY_FLOW, _BY_TIP = 0.1, 0.2  # palm lengths of travel in about a second
_SOME_SKIN, _A_HAND = 0.15, 0.4  # square palm lengths
_CALM = 0.3  # palm lengths that a palm has moved in about a second
_LASTS = 2.5  # seconds


class Evidence(NamedTuple):
    """Of one frame. Moves are complex numbers, in palm lengths."""

    flow: complex
    """The hand's move over the palm, by its flow."""
    tip: complex
    """The same, by its tip."""
    palm: complex
    """The palm's own move."""
    unrest: float
    confidence: float
    """The lesser of the two networks'."""
    skin: Callable[[], float]
    """Gives the area of the new skin behind the tip."""


class Belief:
    def __init__(self) -> None:
        self._earned_at = -math.inf
        self._flow = self._tip = self._palm = 0j

    def holds(self, t: float) -> bool:
        return t - self._earned_at < _LASTS

    def vouch(self, t: float) -> None:
        self._earned_at = t

    def weigh(self, t: float, passed: float, seen: Evidence) -> None:
        kept = math.exp(-passed)
        self._flow = kept * self._flow + seen.flow
        self._tip = kept * self._tip + seen.tip
        self._palm = kept * self._palm + seen.palm
        by_flow, by_tip = (
            (1 + self.holds(t)) * (min(abs(travel), abs(travel + self._palm)) - seen.unrest / 2)
            for travel in (self._flow, self._tip)
        )
        too_quick_for_the_flow = by_tip > _BY_TIP
        at_rest = not self.holds(t) and seen.unrest < _CALM and seen.confidence > CLEAR
        if (
            by_flow > _BY_FLOW
            or (too_quick_for_the_flow and seen.skin() > _SOME_SKIN)
            or (at_rest and seen.skin() > _A_HAND)
        ):
            self.vouch(t)
