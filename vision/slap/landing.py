"""When each arm came to rest on the pile.

Over the pile all the corridors cross, so a moving pixel there could be anyone's. It is shared out by where it is, which
way it goes, and who else is moving: the arm that is plainly moving further out explains the stir in the middle too.
"""

from collections.abc import Sequence

import numpy as np

from ladon.vision.slap.arms import Arms
from ladon.vision.slap.motion import Floats, Step

# Lengths are in half widths of an arm, about 3 cm, and motion is the area that moved, in their squares.
FINGERTIPS = -7.0
"""How far a hand reaches past the middle of the pile."""
HAND_SPREAD = 2.2
STRAY = 0.02
"""How likely an arm is to stir a pixel outside its corridor, by its shadow."""
ASKEW = 0.4
"""How likely it is to move any way but inwards, as it does when it drops or swings."""
BRISK = 2.0
"""Pixels a frame. Flow is not precise beyond it, so faster counts no more."""

LEAST_MOTION = 1.2
LEAST_ARM = 0.12
"""An arm shows at least this much, beside the clearest one."""
AT_REST = 0.1
"""An arm has stopped when its motion falls to this share of its greatest."""
CROSSTALK = 0.05
"""This share of another arm's motion may be laid at the wrong door, by shadows and by errors of flow."""
REAL_REACH = 0.35
"""A later burst of motion counts only if it is this share of the arm's greatest: a nudge does not."""
LEAVING = -0.6


def landing_times(steps: Sequence[Step], arms: Arms) -> list[float | None]:
    """By seat. None where no arm was seen to reach the pile."""
    motion = np.array([_motion_by_seat(step, arms) for step in steps])
    times = np.array([step.end for step in steps])
    present = arms.evidence >= LEAST_ARM * arms.evidence.max()
    others = np.column_stack([np.delete(motion, seat, axis=1).max(axis=1) for seat in range(len(present))])
    return [
        _end_of_reach(times, motion[:, seat], others[:, seat]) if seen else None for seat, seen in enumerate(present)
    ]


def _motion_by_seat(step: Step, arms: Arms) -> Floats:
    """How much each arm moved in this step, unless it was leaving."""
    along, across = arms.frame_of(step.places)
    spread = HAND_SPREAD + 0.08 * np.maximum(along, 0)
    corridor = np.exp(-((across / spread) ** 2) / 2) * (1 + np.tanh(0.75 * (along - FINGERTIPS))) / 2
    speeds = np.linalg.norm(step.flows, axis=1)
    inwards = -(step.flows / speeds[:, None]) @ arms.outwards.T
    fit = (corridor + STRAY) * (np.exp(5 * (inwards - 1)) + ASKEW)
    weights = step.weights * np.minimum(speeds / BRISK, 1) / arms.half_width**2

    moving = np.ones(len(arms.outwards), np.float32)
    for _ in range(8):
        moving = moving * ((weights / (fit @ moving)) @ fit) + 1e-4
    owned = fit * moving / (fit @ moving)[:, None] * np.minimum(2 * corridor, 1)
    motion = weights @ owned
    return np.where(weights @ (owned * inwards) < LEAVING * motion, 0, motion)


def _end_of_reach(times: Floats, motion: Floats, others: Floats) -> float | None:
    if motion.max() < LEAST_MOTION:
        return None
    excess = motion - AT_REST * motion.max() - CROSSTALK * np.minimum(others, motion.max())
    flips = np.flatnonzero(np.diff(excess > 0, prepend=False, append=False))
    # Motion is more surely an arm's own when nobody else is moving.
    credited = motion**2 / (motion + others + 1e-6)
    bursts = [(credited[start:stop].sum(), stop) for start, stop in flips.reshape(-1, 2)]
    greatest = max(size for size, _ in bursts)
    stop = max(stop for size, stop in bursts if size >= REAL_REACH * greatest)
    if stop == len(times):
        return float(times[-1])
    # A step that ends after the landing still holds some motion, so the crossing comes about a step late.
    crossing = np.interp(0, excess[[stop, stop - 1]], times[[stop, stop - 1]])
    return float(crossing - (times[stop] - times[stop - 1]))
