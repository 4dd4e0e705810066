"""What watching a stream yields: a sight for each frame, and now and then a finished drawing."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.strokes import Strokes

Surface = Literal["palm", "air"]

Trouble = Literal["no_hands", "no_palm", "too_dark", "too_far", "too_close", "too_slanted", "off_edge"]
"""Why the view is not good enough to read a drawing."""


@dataclass(frozen=True)
class Drawing:
    """One symbol, from the first touch to the last."""

    strokes: Strokes
    """``[x, y, seconds]`` points. On a palm: in palm lengths, fingers up, seen from above the palm."""
    start: float
    end: float
    alternatives: list[tuple[float, Strokes]] = field(default_factory=list)
    """Other ways to read where the finger touched, each with its likelihood beside 1 for ``strokes``."""
    trouble: Trouble | None = None
    """Set when it was seen outside the range that works, so that nobody acts on it unasked."""
    landmarks: list[dict[str, Any]] = field(default_factory=list)
    """The raw track as JSON, a frame an entry: ``t``, and ``palm``, ``drawer`` and ``tip`` in pixels or null."""


@dataclass(frozen=True)
class Sight:
    """What one frame showed. Positions are in the frame's own pixels."""

    t: float
    palm: NDArray[np.float32] | None = None
    """21 x 2, in MediaPipe's joint order."""
    drawer: NDArray[np.float32] | None = None
    tip: tuple[float, float] | None = None
    touching: bool = False
    busy: bool = False
    """A drawing may be under way."""
    trouble: Trouble | None = None
    finished: Drawing | None = None
    """The drawing that ended with this frame."""
