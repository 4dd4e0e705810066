"""When each arm came to rest on the pile.

Over the pile all the corridors cross, so a moving pixel there could be anyone's. It is shared out by where it is, which
way it goes, and who else is moving: the arm that is plainly moving further out explains the stir in the middle too.
"""

from collections.abc import Sequence

import numpy as np

from ladon.vision.slap.arms import Arm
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
LEAVING = -0.6

LEAST_MOTION = 1.2
LEAST_ARM = 0.12
"""An arm shows at least this much, beside the clearest one."""
AT_REST = 0.1
"""An arm has stopped when its motion falls to this share of its greatest."""
CROSSTALK = 0.05
"""This share of another arm's motion may be laid at the wrong door, by shadows and by errors of flow."""
REAL_REACH = 0.35
"""A later burst of motion counts only if its size and peak are this share of the greatest: a nudge does not."""


def landing_times(steps: Sequence[Step], arms: Sequence[Arm]) -> list[float | None]:
    """By seat. None where no arm was seen to reach the pile."""
    motion = np.array([_motion_by_seat(step, arms) for step in steps])
    clearest = max(arm.evidence for arm in arms)
    return [
        _end_of_reach(steps, arm, motion[:, seat], others=np.delete(motion, seat, axis=1).max(axis=1))
        if arm.evidence > LEAST_ARM * clearest and motion[:, seat].max() > LEAST_MOTION
        else None
        for seat, arm in enumerate(arms)
    ]


def _motion_by_seat(step: Step, arms: Sequence[Arm]) -> Floats:
    """How much each arm moved in this step, unless it was leaving."""
    along, across = np.stack([arm.locate(step.places) for arm in arms], axis=2)
    spread = HAND_SPREAD + 0.08 * np.maximum(along, 0)
    corridor = np.exp(-((across / spread) ** 2) / 2) * (1 + np.tanh(0.75 * (along - FINGERTIPS))) / 2
    speeds = np.linalg.norm(step.flows, axis=1)
    inwards = -(step.flows / speeds[:, None]) @ np.column_stack([arm.outwards for arm in arms])
    fit = (corridor + STRAY) * (np.exp(5 * (inwards - 1)) + ASKEW)
    weights = step.weights * np.minimum(speeds / BRISK, 1) / arms[0].half_width ** 2

    # A few rounds of expectation-maximisation, for how much each arm moves.
    moving = np.ones(len(arms), np.float32)
    for _ in range(8):
        moving = moving * ((weights / (fit @ moving)) @ fit) + 1e-4
    owned = fit * moving / (fit @ moving)[:, None] * np.minimum(2 * corridor, 1)
    motion = weights @ owned
    return np.where(weights @ (owned * inwards) < LEAVING * motion, 0, motion)


def _end_of_reach(steps: Sequence[Step], arm: Arm, motion: Floats, others: Floats) -> float:
    """The end of the arm's last real burst of motion."""
    excess = motion - AT_REST * motion.max() - CROSSTALK * np.minimum(others, motion.max())
    flips = np.flatnonzero(np.diff(excess > 0, prepend=False, append=False))
    # A burst is more surely the arm's own if nobody else was moving, and if the arm had somewhere to go.
    credited = motion**2 / (motion + others + 1e-6)
    sizes = {
        stop: credited[start:stop].sum() * arm.out_of_place(steps[max(start - 1, 0)].image, steps[-1].image)
        for start, stop in flips.reshape(-1, 2)
        if motion[start:stop].max() >= REAL_REACH * motion.max()
    }
    stop = max(stop for stop, size in sizes.items() if size >= REAL_REACH * max(sizes.values()))
    if stop == len(steps):
        return steps[-1].end
    # A step that ends after the landing still holds some motion, so the crossing comes about a step late.
    last_moving = steps[stop - 1]
    return float(np.interp(0, excess[[stop, stop - 1]], [last_moving.end, last_moving.start]))
