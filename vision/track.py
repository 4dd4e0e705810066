"""A Track: what was seen in each frame, with all that a cutter needs. Trackers make one, and cutters read it.

Its JSON is a list with an entry for each frame, and is what a gesture keeps as its ``landmarks``. The first entry also
has the ``version`` and the ``surface``; without them it is version 1, which had only the times and the points.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.errors import BadInput, TooLarge
from ladon.vision.drawing import Surface, Trouble
from ladon.vision.frames.affine import places
from ladon.vision.frames.crops import Points
from ladon.vision.hands.palm_plane import PalmPlane

VERSION = 3
MOST_SAMPLES = 72_000
FARTHEST = 1e6
"""Pixels."""

_MOST_CANDIDATES = 8
_DIGITS = {"palm": 1, "drawer": 1, "tip": 2, "step": 2, "finger_step": 2, "palm_flow": 5, "candidates": 3}
_SHAPES = dict(zip(_DIGITS, [(21, 2), (21, 2), (2,), (2,), (2,), (2, 3), (-1, 5)], strict=True))
_CUES = ("log_size", "facing")
_DOUBTED = 0.4  # the confidence that a doubted tip of version 2 is given


@dataclass(frozen=True)
class Sample:
    """One frame. Positions are pixels of the picture as it would be unmirrored."""

    t: float
    palm: Points | None = None
    drawer: Points | None = None
    tip: Points | None = None
    pointing: bool = False
    """The tip is of a hand that is set to draw."""
    trouble: Trouble | None = None
    candidates: Points | None = None
    """What may be the tip, the likeliest first. Each row has x, y, the confidence, the likely error in palm lengths,
    and the lift: 0 on the skin and 1 well above it, by the look of this frame alone."""
    step: Points | None = None
    """The tip's move over the palm since the frame before, by optical flow, if the hand were rigid."""
    finger_step: Points | None = None
    """The same, by the flow of the finger's end."""
    log_size: float | None = None
    """Of the drawing hand. Only its changes mean anything."""
    palm_flow: NDArray[Any] | None = None
    """The affine map that the palm has moved by since the frame before."""
    repeated: bool = False
    """The picture was the one before, so all this is a copy."""
    pen: bool | None = None
    """Whether the pen is down, where a pinch or the app says so."""
    facing: float | None = None
    """In the air, unless the caller said: over 0 if the hand's depth says that it faces the camera."""

    @property
    def place(self) -> complex | None:
        """Of the tip, in the palm's own frame."""
        if self.palm is None or self.tip is None:
            return None
        return complex(PalmPlane.of(self.palm).to_palm(places(self.tip)))

    def as_stored(self) -> "Sample":
        """Rounded as its JSON is. Cutters are given this, so a stored Track replays to the very same drawing."""
        changes: dict[str, Any] = {"t": round(self.t, 4)}
        for name in _SHAPES:
            if (points := getattr(self, name)) is not None:
                changes[name] = points.astype(float).round(_DIGITS[name]).astype(np.float32)
        changes |= {name: round(cue, 4) for name in _CUES if (cue := getattr(self, name)) is not None}
        return Sample(**vars(self) | changes)

    def to_json(self) -> dict[str, Any]:
        entry: dict[str, Any] = {"t": self.t, "pointing": self.pointing, "palm": None, "drawer": None, "tip": None}
        for name, value in vars(self).items():
            if value is not None and (name != "repeated" or value):
                entry[name] = value.astype(float).round(_DIGITS[name]).tolist() if name in _DIGITS else value
        return entry


@dataclass(frozen=True)
class Track:
    samples: Sequence[Sample]
    surface: Surface = "palm"

    def to_json(self) -> list[dict[str, Any]]:
        entries = [sample.to_json() for sample in self.samples]
        if entries:
            entries[0] |= {"version": VERSION, "surface": self.surface}
        return entries

    @classmethod
    def from_json(cls, entries: object) -> "Track":
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise BadInput("a track must be a list with an object for each frame")
        if len(entries) > MOST_SAMPLES:
            raise TooLarge(f"a track may have {MOST_SAMPLES:,} frames")
        head = entries[0] if entries else {}
        if head.get("version", 1) not in (1, 2, VERSION):
            raise BadInput("the track is of a version that this release does not know: upgrade Ladon")
        samples = [_sample(entry, f"frame {number} of the track") for number, entry in enumerate(entries)]
        if any(later.t < sample.t for sample, later in pairwise(samples)):
            raise BadInput("the times of a track must not fall")
        surface = head.get("surface", "palm" if any(sample.palm is not None for sample in samples) else "air")
        if surface not in get_args(Surface):
            raise BadInput('the surface of a track must be "palm" or "air"')
        return cls(samples, surface)


def usual_trouble(samples: Sequence[Sample]) -> Trouble | None:
    return Counter(sample.trouble for sample in samples).most_common(1)[0][0]


def _sample(entry: dict[str, Any], where: str) -> Sample:
    def numbers(name: str, shape: tuple[int, ...], largest: float) -> Any:
        try:
            value = np.array(entry.get(name), float)
        except (TypeError, ValueError, OverflowError):
            value = np.array(np.nan)
        if shape[:1] == (-1,):
            shape = (min(max(value.size // shape[1], 1), _MOST_CANDIDATES), shape[1])
        if value.shape != shape or not (np.abs(value) <= largest).all():
            wanted = (
                f"{shape[0]} points of {shape[1]} numbers" if len(shape) == 2 else "[x, y]" if shape else "a number"
            )
            raise BadInput(f"{where}: {name} must be {wanted}, finite and at most {largest:,.0f}")
        return value.astype(np.float32) if shape else float(value)

    given = {name for name, value in entry.items() if value is not None}
    fields = {name: numbers(name, shape, FARTHEST) for name, shape in _SHAPES.items() if name in given}
    fields |= {name: numbers(name, (), 100) for name in _CUES if name in given}
    if "nearness" in given:  # version 2's name
        fields["log_size"] = numbers("nearness", (), 100)
    if {"tip", "spread"} <= given:  # version 2 kept one candidate, as the tip
        confidence, lift = _DOUBTED if entry.get("doubted") else 1, numbers("lift", (), 1) if "lift" in given else 0.4
        fields["candidates"] = np.array([[*fields["tip"], confidence, numbers("spread", (), 100), lift]], np.float32)
    if entry.get("doubted"):
        fields["tip"] = None
    trouble = entry.get("trouble")
    if trouble not in (None, *get_args(Trouble)):
        raise BadInput(f"{where}: trouble must be null or one of {', '.join(get_args(Trouble))}")
    fields |= {"pointing": bool(entry.get("pointing", "tip" in given)), "repeated": bool(entry.get("repeated"))}
    fields |= {"pen": bool(entry["pen"])} if "pen" in given else {}
    return Sample(numbers("t", (), 1e13), trouble=trouble, **fields)
