"""What a hand in the air says beside its place: whether it is set to draw, and whether it faces the camera."""

import math

import numpy as np

from ladon.vision.drawing import Trigger, Trouble
from ladon.vision.hands.hand import INDEX_TIP, KNUCKLES, TIPS, WRIST, Hand
from ladon.vision.track import Sample

_THUMB_TIP = 4
_TOUCHING, _PARTED = 0.27, 0.38  # palm lengths from thumb to index; between the two, a pinch stays as it was
_OUT_OF_A_FIST = 1.05  # the index finger's reach
_PLAINLY_DEEP = 0.15  # palm lengths


class AirCues:
    def __init__(self, trigger: Trigger = "point", mirror: bool | None = None) -> None:
        self.by_pinch = trigger == "pinch"
        self._asks_facing = mirror is None
        self._pinched = False

    def draws(self, hand: Hand) -> bool:
        if not self.by_pinch:
            return hand.is_pointing
        gap = math.dist(hand.points[_THUMB_TIP], hand.points[INDEX_TIP]) / hand.length
        return bool(gap < (_PARTED if self._pinched else _TOUCHING) and hand.reach[0] > _OUT_OF_A_FIST)

    def sample(self, t: float, hand: Hand, trouble: Trouble | None = None) -> Sample:
        draws, facing = self.draws(hand), _facing(hand) if self._asks_facing else None
        if not self.by_pinch:
            return Sample(t, None, hand.flat, hand.tip, draws, trouble, facing=facing)
        self._pinched, between = draws, hand.flat[[_THUMB_TIP, INDEX_TIP]].mean(axis=0)
        return Sample(t, None, hand.flat, between, draws, trouble, pen=draws, facing=facing)


def _facing(hand: Hand) -> float:
    """People point away from themselves. If the finger is upright, the others still curl to the side that it faces."""
    depth = hand.points[:, 2] / hand.length
    ahead = depth[WRIST] - depth[INDEX_TIP]
    curled = depth[KNUCKLES].mean() - depth[[_THUMB_TIP, *TIPS]].mean()
    return float(np.clip(ahead if abs(ahead) > _PLAINLY_DEEP else curled, -1, 1))
