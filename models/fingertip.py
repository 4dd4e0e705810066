"""Finds a drawing finger's tip: one network looks over the whole palm, and its twin then looks closely.

Each is shown the picture beside a memory of the same palm with no finger on it. A crease is in both; a finger is not.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ladon.models.runtime import WEIGHTS, open_session

Picture = NDArray[np.uint8]

CANVAS = 144
PIXELS_A_PALM = 60
"""The palm is kept on a canvas: in its middle, fingers up, and this long from the wrist to the middle knuckle."""
MIDDLE = (CANVAS - 1) / 2 * (1 + 1j)
STRIDE = 4
"""A network answers once for each square of this many pixels."""
LIFT_SCALE = 0.13
"""``lift`` is taught as tanh(height / this), the height in palm lengths."""

LOGIT, OFFSET, DIRECTION, LIFT, SPREAD, HAND, SHADOW = 0, slice(1, 3), slice(3, 5), 5, 6, 7, 8
ANSWERS = 9

_folder = ContextVar("folder", default=WEIGHTS)


@dataclass(frozen=True)
class Lens:
    """What one of the two networks is shown."""

    name: str
    size: int
    pixels_a_palm: int
    aim: complex
    """The pixel for the palm's centre; or in a close-up, for the expected tip, with the hand pointing up."""

    @property
    def cells(self) -> NDArray[np.float64]:
        return _cells(self.size)


OVERVIEW = Lens("fingertip", 64, 30, 31.5 + 31.5j)
CLOSE_UP = Lens("close_up", 64, 42, 31.5 + 21.5j)


@dataclass(frozen=True)
class Fingertip:
    """In the pixels of the picture that was shown."""

    at: complex
    direction: complex
    """Where the hand points, with a length of 1."""
    confidence: float
    lift: float
    """0 on the skin and 1 well above it, by its shadow in this one picture."""
    spread: float
    """How far off ``at`` is likely to be."""
    hand: NDArray[np.float32]
    """For each cell, the share that the drawing hand covers."""
    shadow: NDArray[np.float32]


def find_fingertip(lens: Lens, picture: Picture, memory: Picture, expected: complex | None = None) -> Fingertip:
    """The likeliest tip in a BGR picture; of two as likely, the nearer to ``expected``. It may not be confident."""
    pair = np.array([[*cv2.split(picture), *cv2.split(memory)]], np.float32)
    ((answers,),) = _session(_folder.get(), lens.name).run(None, {"pictures": pair})
    (centres, neighbours), logit = _grid(lens.size), answers[LOGIT].astype(np.float64)
    favoured = logit
    if expected is not None:
        favoured = logit - np.minimum(np.abs(centres - expected) / (0.2 * lens.pixels_a_palm), 3)
    near = neighbours[favoured.argmax()]
    top = max(logit.max(), 0.0)  # "no finger" has the fixed logit 0
    odds = np.exp(logit - top) + 1e-30
    share = odds[near].sum()
    weights = odds[near] / share
    found = (answers[:, near] @ weights).tolist()
    direction = complex(*found[DIRECTION])
    hand, shadow = _chance(answers[HAND:]).reshape(2, lens.size // STRIDE, -1)
    return Fingertip(
        at=complex(weights @ centres[near]) + STRIDE * complex(*found[OFFSET]),
        direction=direction / abs(direction) if direction else 1,
        confidence=float(share / (odds.sum() + math.exp(-top))),
        lift=float(_chance(found[LIFT])),
        spread=STRIDE * math.exp(found[SPREAD]),
        hand=hand,
        shadow=shadow,
    )


@contextmanager
def networks_in(folder: Path) -> Iterator[None]:
    """Within the block, this thread uses the two networks in a folder, and not the shipped ones."""
    before = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(before)


def _chance(logit: Any) -> Any:
    return (1 + np.tanh(logit / 2)) / 2


@cache
def _cells(size: int) -> NDArray[np.float64]:
    centres = np.arange(STRIDE / 2 - 0.5, size, STRIDE)
    return np.array([(x, y) for y in centres for x in centres])


@cache
def _grid(size: int) -> tuple[NDArray[np.complex128], list[NDArray[np.intp]]]:
    """The cells' centres; and for each cell, it and those that touch it."""
    cells = _cells(size)
    return cells @ [1, 1j], [np.flatnonzero(np.abs(cells - cell).max(axis=1) <= STRIDE) for cell in cells]


@cache
def _session(folder: Path, name: str) -> Any:
    return open_session(folder / f"{name}.onnx")
