"""Finds a drawing finger's tip in a small picture of a palm.

It learned from renders alone, so the tracker believes it only while MediaPipe sees a hand there too.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ladon.models.runtime import WEIGHTS, open_session

SIZE = 64
SPAN = 1.9
"""The picture is ``SIZE`` pixels and ``SPAN`` palm lengths wide, centred on the palm, fingers up."""
STRIDE = 4
"""The network answers once for each square of this many pixels."""
CELLS = np.stack(np.meshgrid(*[np.arange(STRIDE / 2 - 0.5, SIZE, STRIDE)] * 2), axis=-1).reshape(-1, 2)
TOUCH_HEIGHT = 0.04
"""Palm lengths over the skin below which the network is taught to say that the tip touches."""


@dataclass(frozen=True)
class Fingertip:
    at: NDArray[np.float32]
    direction: NDArray[np.float32]
    """Where the hand points, as a unit vector."""
    confidence: float
    contact: float
    """The chance that it touches, judged by its shadow and size in this one picture."""


def find_fingertip(picture: NDArray[np.uint8]) -> Fingertip:
    """The likeliest tip in a BGR picture. With no finger in it, the confidence is low."""
    (cells,) = _session().run(None, {"picture": picture.transpose(2, 0, 1)[None].astype(np.float32)})
    logit, answers = cells[0, 0], cells[0, 1:].T
    top = max(float(logit.max()), 0.0)  # "no finger" has the fixed logit 0
    share = np.exp(logit - top)
    share /= share.sum() + np.exp(-top)
    near = np.abs(CELLS - CELLS[logit.argmax()]).max(axis=1) <= STRIDE
    weights = np.exp(logit[near] - logit.max())
    weights /= weights.sum()
    at = weights @ (CELLS[near] + STRIDE * answers[near, :2])
    x, y, contact = weights @ answers[near, 2:]
    direction = np.array([x, y], np.float32) / max(float(np.hypot(x, y)), 1e-6)
    return Fingertip(at.astype(np.float32), direction, float(share[near].sum()), float(1 + np.tanh(contact / 2)) / 2)


@cache
def _session() -> Any:
    return open_session(WEIGHTS / "fingertip.onnx")
