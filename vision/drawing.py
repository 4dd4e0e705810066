"""What watching a stream yields: an observation for each frame, and now and then a finished drawing."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.errors import BadInput
from ladon.datasets.strokes import Strokes

Surface = Literal["palm", "air"]
Trigger = Literal["point", "pinch"]

Trouble = Literal[
    "no_hands", "no_palm", "too_dark", "too_far", "too_close", "too_slanted", "off_edge", "too_slow", "muted", "frozen"
]
"""Why the view is not good enough to read a drawing."""

PAUSE, LONGEST_PAUSE, SLOWEST_SWIPE = 0.65, 10, 0.8
"""Seconds."""
_LEAST_DEPTH = 0.008  # palm lengths


@dataclass(frozen=True)
class Air:
    """What puts the pen down in the air, and the seconds with it up or at rest that end a drawing."""

    trigger: Trigger = "point"
    pause: float = PAUSE

    def __post_init__(self) -> None:
        if self.trigger not in get_args(Trigger):
            raise BadInput('trigger must be "point" or "pinch"; to say yourself when the pen is down, send "pen"')
        if type(self.pause) is bool or not isinstance(self.pause, int | float) or not 0 <= self.pause <= LONGEST_PAUSE:
            raise BadInput(f"pause must be a number of seconds from 0 to {LONGEST_PAUSE}")


USUAL_AIR = Air()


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
    """The JSON of the Track that it was cut from."""
    noisy: bool = False
    """The tip was hard to place, so a stray line may be the tracker's and not the player's."""
    maybe_mirrored: bool = False
    """Nothing said from which side the camera saw it."""
    unhurried: bool = False
    """Nothing said that the pen was down, and the hand was too slow to be swiping."""

    def mirrored(self) -> "Drawing":
        def flipped(strokes: Strokes) -> Strokes:
            return [[[-x, *rest] for x, *rest in stroke] for stroke in strokes]

        others = [(odds, flipped(strokes)) for odds, strokes in self.alternatives]
        return replace(self, strokes=flipped(self.strokes), alternatives=others)

    def as_its_drawer_sees_it(self, facing: Sequence[float | None]) -> "Drawing":
        """From its samples' ``facing``. A camera that faces the person sees the drawing from behind."""
        if not (cues := [cue for cue in facing if cue is not None]):
            return self
        if abs(np.mean(cues)) < max(_LEAST_DEPTH, 3 * float(np.std(cues)) / len(cues) ** 0.5):
            return replace(self, maybe_mirrored=True)
        return self.mirrored() if sum(cues) > 0 else self


@dataclass(frozen=True)
class Observation:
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

    def moved(self, factor: tuple[float, float], offset: tuple[float, float]) -> "Observation":
        """With each position multiplied, and then shifted."""
        if (factor, offset) == ((1, 1), (0, 0)):
            return self
        times, plus = np.array(factor, np.float32), np.array(offset, np.float32)
        return replace(
            self,
            palm=None if self.palm is None else self.palm * times + plus,
            drawer=None if self.drawer is None else self.drawer * times + plus,
            tip=self.tip and (self.tip[0] * factor[0] + offset[0], self.tip[1] * factor[1] + offset[1]),
        )

    def to_json(self, scale: float | tuple[float, float] = 1) -> dict[str, Any]:
        """Positions are divided by ``scale``: given a frame's width and height, they become fractions of it."""
        digits = 3 if isinstance(scale, tuple) else 1
        points = {"palm": self.palm, "drawer": self.drawer, "tip": self.tip}
        placed = {
            name: None if at is None else (np.asarray(at, float) / scale).round(digits).tolist()
            for name, at in points.items()
        }
        return {
            "t": self.t,
            **placed,
            "touching": bool(self.touching),
            "busy": bool(self.busy),
            "trouble": self.trouble,
        }
