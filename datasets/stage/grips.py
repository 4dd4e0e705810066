"""The many ways that people hold out a palm, and set a hand to draw on one."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ladon.datasets.stage.rig import CUPPED, FIST, FLAT, Pose, Rig

HOOK = np.outer([0, 1, 0, 0, 0], [-10, 30, 15])
"""Added to a pose's bends, it curls the index finger."""

_TOGETHER = np.array([-22, -8, 0, 8, 14])  # the swings that close the gaps between the fingers


class Grip(NamedTuple):
    """A drawing hand's pose, with the slope and the roll at which it meets the palm."""

    pose: Pose
    pitch: float
    lean: float


def open_palm(rng: Generator) -> Pose:
    """Flat or cupped, with the fingers spread or together, and the thumb in or out."""
    bends = FLAT + rng.normal(0, 4, (5, 3)) + max(rng.uniform(-1.2, 1.1), 0) * CUPPED
    tucked = rng.uniform(0, 1) ** 6
    bends[0] += rng.uniform(0, 1) ** 4 * 30 + tucked * FIST[0]
    spread = rng.choice([0, rng.uniform(-0.6, 1.1)], p=[0.4, 0.6]) * _TOGETHER + rng.normal(0, 1.5, 5)
    spread[0] = rng.choice([spread[0], rng.uniform(-20, 28)])
    return Pose(bends, rng.uniform(-40, 0) + 55 * tucked, rng.uniform(-15, 30), tuple(spread), rng.normal(0, 9))


def any_grip(rig: Rig, rng: Generator) -> Grip:
    kinds = _pointing, _bending, _several_fingers, _hooked_sideways, _pinching
    pose, pitch, lean = kinds[rng.choice(len(kinds), p=[0.3, 0.46, 0.12, 0.05, 0.07])](rig, _fist(rng), rng)
    return Grip(replace(pose, forearm=rng.normal(0, rng.choice([3, 18]))), pitch, lean)


def _fist(rng: Generator) -> Pose:
    """Tight or loose, with the index finger out."""
    curl = rng.uniform(0.28, 0.6) if rng.random() < 0.3 else rng.uniform(0.6, 1.1)
    bends, spread = FIST * curl * rng.normal(1, 0.06, (5, 1)), rng.normal(0, 2.5, 5)
    bends[1] = rng.uniform([0, -6, -6], [20, 8, 4])
    if rng.random() < 0.2:  # the thumb stands out
        bends[0], spread[0] = bends[0] * rng.uniform(-0.4, 0.5), rng.uniform(-15, 25)
    return Pose(bends, rng.uniform(3, 32), rng.uniform(-10, 35), tuple(spread))


def _pointing(rig: Rig, fist: Pose, rng: Generator) -> Grip:
    """With the finger in line with the hand, or bent at its knuckle; the hand flat, steep or on its side."""
    dip = rng.choice([0, rng.uniform(0, 50)], p=[0.65, 0.35])
    pose = replace(fist, bends=fist.bends + np.outer([0, 1, 0, 0, 0], [dip, 0, 0]))
    return Grip(pose, rng.triangular(0, 22, 68) - dip / 2, rng.normal(0, rng.choice([16, 45], p=[0.55, 0.45])))


def _bending(rig: Rig, fist: Pose, rng: Generator) -> Grip:
    """The finger does the drawing: it is anywhere from straight to so hooked that it hides its tip, and swung aside."""
    bends = fist.bends + rng.uniform(0.5, 1) * HOOK * [0, 1, 1] + np.clip(rng.uniform(-1.3, 1.5), -1.1, 1.1) * HOOK
    spread = np.array(fist.spread)
    spread[1] = 15 * np.clip(rng.normal(0, 0.8), -1.1, 1.1)
    return Grip(replace(fist, bends=bends, spread=tuple(spread)), rng.triangular(8, 22, 60), rng.normal(0, 17))


def _several_fingers(rig: Rig, fist: Pose, rng: Generator) -> Grip:
    """Two or three lie side by side, or two make a V."""
    bends, out = fist.bends.copy(), rng.choice([2, 3], p=[0.6, 0.4])
    bends[1 : 1 + out] = bends[1] + rng.normal(0, 3, (out, 3))
    apart = out == 2 and rng.random() < 0.4
    spread = _TOGETHER * (-rng.uniform(0, 1.8) if apart else rng.uniform(0.6, 1.3)) * [0, 1, 1, 1, 0]
    return Grip(replace(fist, bends=bends, spread=tuple(spread)), rng.triangular(0, 8, 38), rng.normal(0, 18))


def _hooked_sideways(rig: Rig, fist: Pose, rng: Generator) -> Grip:
    bends = fist.bends.copy()
    bends[1] = rng.uniform([-10, 40, 20], [30, 90, 60])
    return Grip(replace(fist, bends=bends), rng.uniform(0, 30), rng.normal(0, 70))


def _pinching(rig: Rig, fist: Pose, rng: Generator) -> Grip:
    """The thumb against the end of the index finger, as on a pen: the nearest of some thumbs."""
    bends = np.vstack([FIST[0], rng.uniform([25, 20, 0], [55, 60, 30]), fist.bends[2:]])
    *_, joint, tip = rig.finger(Pose(bends), 1)[1]
    aim, thumbs = tip + rng.uniform(0, 0.9) * (joint - tip), rng.uniform(-1, 1, (40, 5))
    poses = [
        Pose(
            np.vstack([[8, 15, 12] + 20 * at[:3], bends[1:]]),
            25 + 30 * at[3],
            fist.wrist,
            (25 * at[4] - 18, 0, 0, 0, 0),
        )
        for at in thumbs
    ]
    nearest = min(poses, key=lambda pose: abs(np.linalg.norm(rig.finger(pose, 0)[1][3] - aim) - 0.012))
    return Grip(nearest, rng.uniform(-15, 35), rng.normal(0, 50))
