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

from ladon.datasets.errors import BadInput, TooLarge
from ladon.vision.drawing import Surface, Trouble
from ladon.vision.frames.crops import Points

VERSION = 2
MOST_SAMPLES = 72_000
FARTHEST = 1e6
"""Pixels."""

_SHAPES = {"palm": (21, 2), "drawer": (21, 2), "tip": (2,), "step": (2,)}
_CUES = ("lift", "spread", "nearness", "facing")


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
    lift: float | None = None
    """0 on the skin and 1 well above it, by the look of this frame alone."""
    spread: float | None = None
    """How far off the tip is likely to be, in palm lengths."""
    nearness: float | None = None
    """The logarithm of the drawing hand's size in the picture. Only its changes mean anything."""
    step: Points | None = None
    """The tip's move over the palm since the frame before, by optical flow, if the hand were rigid."""
    doubted: bool = False
    """The tip may be made up. It is not shown, and counts only if it leads on to one that is believed."""
    pen: bool | None = None
    """Whether the pen is down, where a pinch or the app says so."""
    facing: float | None = None
    """In the air, unless the caller said: over 0 if the hand's depth says that it faces the camera."""

    def as_stored(self) -> "Sample":
        """Rounded as its JSON is. Cutters are given this, so a stored Track replays to the very same drawing."""
        changes: dict[str, Any] = {"t": round(self.t, 4)}
        for name in _SHAPES:
            if (points := getattr(self, name)) is not None:
                changes[name] = points.astype(float).round(_digits(name)).astype(np.float32)
        changes |= {name: round(cue, 4) for name in _CUES if (cue := getattr(self, name)) is not None}
        return Sample(**vars(self) | changes)

    def to_json(self) -> dict[str, Any]:
        entry: dict[str, Any] = {"t": self.t, "pointing": self.pointing}
        for name in _SHAPES:
            points = getattr(self, name)
            entry[name] = None if points is None else points.astype(float).round(_digits(name)).tolist()
        entry |= {"doubted": True} if self.doubted else {}
        return entry | {
            name: value for name in ("trouble", "pen", *_CUES) if (value := getattr(self, name)) is not None
        }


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
        if head.get("version", 1) not in (1, VERSION):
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


def _digits(name: str) -> int:
    return 2 if name in ("tip", "step") else 1


def _sample(entry: dict[str, Any], where: str) -> Sample:
    def numbers(name: str, shape: tuple[int, ...], largest: float) -> Any:
        try:
            value = np.array(entry.get(name), float)
        except (TypeError, ValueError, OverflowError):
            value = np.array(np.nan)
        if value.shape != shape or not (np.abs(value) <= largest).all():
            wanted = f"{shape[0]} points [x, y]" if len(shape) == 2 else "[x, y]" if shape else "a number"
            raise BadInput(f"{where}: {name} must be {wanted}, finite and at most {largest:,.0f}")
        return value.astype(np.float32) if shape else float(value)

    given = {name for name, value in entry.items() if value is not None}
    fields = {name: numbers(name, shape, FARTHEST) for name, shape in _SHAPES.items() if name in given}
    fields |= {name: numbers(name, (), 100) for name in _CUES if name in given}
    trouble = entry.get("trouble")
    if trouble not in (None, *get_args(Trouble)):
        raise BadInput(f"{where}: trouble must be null or one of {', '.join(get_args(Trouble))}")
    fields |= {"pointing": bool(entry.get("pointing", "tip" in given)), "doubted": bool(entry.get("doubted"))}
    fields |= {"pen": bool(entry["pen"])} if "pen" in given else {}
    return Sample(numbers("t", (), 1e13), trouble=trouble, **fields)
