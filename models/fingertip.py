"""Finds a palm and the finger that draws on it: one network looks over the whole hand, and its twin at one fingertip.

Each is shown the picture beside a memory of the same palm with no finger on it. A crease is in both; a finger is not.
Places are complex numbers, in the pixels of the picture that was shown.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from ladon.models.runtime import tracker_session

Picture = NDArray[np.uint8]
Places = NDArray[np.complex128]

SIZE = 64
STRIDE = 4
"""A network answers once for each cell of this many pixels a side."""
LIFT_SCALE = 0.13
"""``lift`` is taught as tanh(height / this), the height in palm lengths."""

LOGIT, OFFSET, DIRECTION, LIFT, SPREAD, HAND, SHADOW = 0, slice(1, 3), slice(3, 5), 5, 6, 7, 8
ANSWERS = 9

_LINE = np.arange(STRIDE / 2 - 0.5, SIZE, STRIDE)
CELLS: Places = (_LINE + 1j * _LINE[:, None]).ravel()


class Lens(NamedTuple):
    """What one of the two networks is shown."""

    name: str
    pixels_a_palm: int
    aim: complex
    """The pixel for the palm's centre, fingers up; or in a close-up, for the expected tip, its hand pointing up."""


OVERVIEW = Lens("overview", 24, 31.5 + 35.5j)
CLOSE_UP = Lens("close_up", 42, 31.5 + 21.5j)


class Fingertip(NamedTuple):
    at: complex
    direction: complex
    """Where the hand points, with a length of 1."""
    confidence: float
    lift: float
    """0 on the skin and 1 well above it, by its shadow in this one picture."""
    spread: float
    """How far off ``at`` is likely to be."""


@dataclass(frozen=True)
class Overview:
    presence: float
    """The chance that the picture is of a palm at all."""
    palm: Places
    drawer: Places
    """Each is 21 joints, in MediaPipe's order."""
    tips: list[Fingertip]
    hand: NDArray[np.float32]
    """For each cell, the share that the drawing hand covers."""
    shadow: NDArray[np.float32]


def overview(picture: Picture, memory: Picture, tips: int) -> Overview:
    """Of two BGR pictures. It gives so many tips, the likeliest first, however unlikely they are."""
    answers, joints, presence = _run(OVERVIEW, picture, memory)
    hand, shadow = chance(answers[HAND:]).reshape(2, SIZE // STRIDE, -1)
    palm, drawer = joints[:, 0] + 1j * joints[:, 1].astype(float)
    return Overview(float(chance(presence[0])), palm, drawer, _peaks(answers, tips), hand, shadow)


def close_up(picture: Picture, memory: Picture) -> Fingertip:
    return _peaks(_run(CLOSE_UP, picture, memory)[0], 1)[0]


def chance(logit: Any) -> Any:
    return (1 + np.tanh(logit / 2)) / 2


def _run(lens: Lens, picture: Picture, memory: Picture) -> list[Any]:
    pair = np.array([[*cv2.split(picture), *cv2.split(memory)]], np.float32)
    return [output[0] for output in tracker_session(lens.name).run(None, {"pictures": pair})]


def _peaks(answers: NDArray[np.float32], count: int) -> list[Fingertip]:
    """Each is the mean of a cell and those that touch it."""
    top = max(float(answers[LOGIT].max()), 0.0)  # "no finger" has the fixed logit 0
    odds = np.exp(answers[LOGIT].astype(float) - top) + 1e-30
    total, peaks = odds.sum() + math.exp(-top), []
    for _ in range(count):
        near = _neighbours(int(odds.argmax()))
        share = odds[near].sum()
        weights, odds[near] = odds[near] / share, 0
        found = (answers[:, near] @ weights).tolist()
        at, direction = complex(weights @ CELLS[near]) + STRIDE * complex(*found[OFFSET]), complex(*found[DIRECTION])
        lift, spread = float(chance(found[LIFT])), STRIDE * math.exp(found[SPREAD])
        peaks.append(Fingertip(at, direction / abs(direction) if direction else 1, float(share / total), lift, spread))
    return peaks


@cache
def _neighbours(cell: int) -> NDArray[np.intp]:
    return np.flatnonzero(np.abs(CELLS - CELLS[cell]) < 2 * STRIDE)
