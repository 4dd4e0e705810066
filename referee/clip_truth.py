"""The JSON beside a labelled clip, and how closely the tracker followed the truth in it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

import numpy as np

from ladon.datasets.cards import Card, read_json_file
from ladon.datasets.errors import BadInput
from ladon.datasets.library import CardLibrary
from ladon.referee.clips import Viewing
from ladon.vision.crops import Points, distance
from ladon.vision.drawing import Sight, Surface
from ladon.vision.frame import Frame
from ladon.vision.hand import INDEX_TIP, KNUCKLES, MIDDLE_KNUCKLE, WRIST
from ladon.vision.shots import Shot

TIP_TOLERANCE = 0.15
"""In palm lengths: from the wrist to the middle knuckle, as the picture shows it."""
_PALM_TOLERANCE = 0.5
"""A palm whose joints are further than this from the true ones is some other hand."""


@dataclass(frozen=True)
class Touch:
    """The truth of a frame in which the finger is on the palm."""

    palm: Points
    tip: Points

    def error(self, sight: Sight, scale: float) -> float | None:
        """How far off the tip was, in palm lengths, or ``None`` if it or the palm was missed."""
        if sight.palm is None or sight.tip is None:
            return None
        length = max(distance(self.palm[WRIST], self.palm[MIDDLE_KNUCKLE]), 1.0)
        apart = np.linalg.norm((sight.palm / scale - self.palm)[[WRIST, *KNUCKLES]], axis=1).mean()
        if apart > _PALM_TOLERANCE * length:
            return None
        return distance(np.array(sight.tip, np.float32) / scale, self.tip) / length


@dataclass(frozen=True)
class ClipTruth:
    card: Card
    answer: int
    mirror: bool = False
    surface: Surface | None = None
    touches: dict[int, Touch] = field(default_factory=dict)
    """By frame number. Only a rendered clip has these, and the skin tones."""
    skins: tuple[int, int] | None = None
    """The palm's and the drawer's, from 0 for the lightest."""


def read_truth(path: Path, library: CardLibrary) -> ClipTruth:
    value = read_json_file(path)
    if not isinstance(value, dict) or "card" not in value:
        raise BadInput(f'{path}: a clip\'s JSON must be an object with "card" and "answer"')
    answer, surface = value.get("answer"), value.get("surface")
    if isinstance(answer, bool) or answer not in (1, 2, 3, 4, 5):
        raise BadInput(f'{path}: "answer" must be a number from 1 to 5')
    if surface not in (None, *get_args(Surface)):
        raise BadInput(f'{path}: "surface" must be "palm" or "air"')
    if value.get("mirror") not in (None, False, True):
        raise BadInput(f'{path}: "mirror" must be true or false')
    try:
        card = library.resolve(value["card"])
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error
    try:
        touches, skins = _touches(value.get("frames") or []), _skins(value.get("scene") or {})
    except (KeyError, TypeError, ValueError, OverflowError):
        raise BadInput(f'{path}: "frames" and "scene" are not as the renderer writes them') from None
    return ClipTruth(card, int(answer), bool(value.get("mirror")), surface, touches, skins)


def _touches(frames: Any) -> dict[int, Touch]:
    return {
        number: Touch(_joints(frame["palm_px"]), _joints(frame["drawer_px"])[INDEX_TIP])
        for number, frame in enumerate(frames)
        if frame["touching"]
    }


def _joints(value: Any) -> Points:
    return np.asarray_chkfinite(value, np.float32).reshape(21, 2)


def _skins(scene: Any) -> tuple[int, int] | None:
    return (int(scene["palm_skin"]), int(scene["drawer_skin"])) if "palm_skin" in scene else None


class CheckedViewing(Viewing):
    """Notes the tip's error in each frame where the finger truly touched."""

    def __init__(self, shots: Iterable[Shot], truth: ClipTruth, surface: Surface, mirror: bool) -> None:
        super().__init__(shots, surface, mirror)
        self.errors: list[float] = []
        """Frames in which the tip or the palm was missed have no entry."""
        self._touches = truth.touches
        self._number = 0

    def notice(self, frame: Frame, sight: Sight) -> None:
        super().notice(frame, sight)
        touch = self._touches.get(self._number)
        self._number += 1
        if touch and (error := touch.error(sight, frame.scale if isinstance(frame, Shot) else 1)) is not None:
            self.errors.append(error)
