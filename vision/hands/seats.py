"""Whose hand is it? With the camera over the table, an arm points back at its owner's seat.

A bearing is in degrees, clockwise on the screen from its right edge: 90 is the bottom and 270 the top.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ladon.vision.frames.crops import Points
from ladon.vision.hands.hand import KNUCKLES, WRIST, palm_length

REACH = 5.0
"""From the wrist back to the shoulder of a half-bent arm, in palm lengths."""
DOUBT = 0.15
"""An arm this close to the line between two seats, as a share of the angle between them, could be either's."""


def arm_bearing(joints: Points, size: tuple[int, int]) -> float:
    """Where a hand's owner sits, seen from the middle of a picture of ``size`` (width, height).

    The hand's direction alone misleads at the edge of the picture, and its place alone in the middle, so the
    arm is followed back to where its shoulder would be.
    """
    flat = joints[:, :2]
    back = flat[WRIST] - flat[KNUCKLES].mean(axis=0)
    shoulder = flat[WRIST] + back / max(float(np.hypot(*back)), 1e-6) * REACH * palm_length(flat)
    return math.degrees(math.atan2(shoulder[1] - size[1] / 2, shoulder[0] - size[0] / 2)) % 360


@dataclass(frozen=True)
class Seating:
    """The bearing of each seat."""

    bearings: tuple[float, ...]

    @classmethod
    def even(cls, players: int, first: float = 90.0, mirror: bool = False) -> "Seating":
        """Evenly round the table and clockwise, from seat 0 at the bearing ``first``."""
        step = (-360 if mirror else 360) / players
        return cls(tuple((first + seat * step) % 360 for seat in range(players)))

    def seat_at(self, bearing: float) -> int | None:
        """The nearest seat, or ``None`` for an arm that comes from between two."""
        gaps = sorted((abs(math.remainder(bearing - own, 360)), seat) for seat, own in enumerate(self.bearings))
        if len(gaps) > 1 and gaps[1][0] - gaps[0][0] <= DOUBT * (gaps[1][0] + gaps[0][0]):
            return None
        return gaps[0][1]

    def seats_of(self, hands: Sequence[Points], size: tuple[int, int]) -> list[int | None]:
        """A seat for each hand's joints. Where two hands claim one seat, neither gets it: the table is asked."""
        seats = [self.seat_at(arm_bearing(joints, size)) for joints in hands]
        return [seat if seats.count(seat) == 1 else None for seat in seats]
