"""The JSON beside a labelled clip, and how closely the tracker followed the truth in it."""

from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import get_args

import numpy as np

from ladon.datasets.cards.card import Card, read_json_file
from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.errors import BadInput, errors_within
from ladon.datasets.strokes import Strokes
from ladon.vision.drawing import Observation, Surface
from ladon.vision.frame_labels import frame_labels
from ladon.vision.frames.crops import Points, distance
from ladon.vision.hands.hand import KNUCKLES, MIDDLE_KNUCKLE, WRIST

TIP_TOLERANCE = 0.15
"""In palm lengths: from the wrist to the middle knuckle, as the picture shows it."""
_PALM_TOLERANCE = 0.5
"""A palm whose joints are further than this from the true ones is some other hand."""


@dataclass(frozen=True)
class Touch:
    """The truth of a frame in which the finger is on the palm."""

    palm: Points
    tip: Points

    def error(self, observation: Observation, scale: float) -> float | None:
        """How far off the tip was, in palm lengths, or ``None`` if it or the palm was missed."""
        if observation.palm is None or observation.tip is None:
            return None
        length = max(distance(self.palm[WRIST], self.palm[MIDDLE_KNUCKLE]), 1.0)
        apart = np.linalg.norm((observation.palm / scale - self.palm)[[WRIST, *KNUCKLES]], axis=1).mean()
        if apart > _PALM_TOLERANCE * length:
            return None
        return distance(np.array(observation.tip, np.float32) / scale, self.tip) / length


@dataclass(frozen=True)
class ClipTruth:
    card: Card
    answer: int | None
    """None for a clip in which nothing is drawn."""
    mirror: bool | None = None
    surface: Surface | None = None
    touches: dict[int, Touch] = field(default_factory=dict)
    """By frame number."""
    skins: tuple[int, int] | None = None
    """The palm's and the drawer's, from 0 for the lightest. Only a rendered clip has these, and the strokes."""
    strokes: Strokes = field(default_factory=list)


def read_truth(path: Path, library: CardLibrary) -> ClipTruth:
    value = read_json_file(path)
    if not isinstance(value, dict) or "card" not in value:
        raise BadInput(f'{path}: a clip\'s JSON must be an object with "card" and "answer"')
    answer, surface = value.get("answer", 0), value.get("surface")
    if isinstance(answer, bool) or answer not in (None, 1, 2, 3, 4, 5):
        raise BadInput(f'{path}: "answer" must be a number from 1 to 5, or null if nothing is drawn')
    if surface not in (None, *get_args(Surface)):
        raise BadInput(f'{path}: "surface" must be "palm" or "air"')
    if value.get("mirror") not in (None, False, True):
        raise BadInput(f'{path}: "mirror" must be true or false')
    with errors_within(path):
        card = library.resolve(value["card"])
    try:
        scene = value.get("scene") or {}
        skins = (int(scene["palm_skin"]), int(scene["drawer_skin"])) if "palm_skin" in scene else None
    except (KeyError, TypeError, ValueError, OverflowError):
        raise BadInput(f'{path}: "scene" is not as the renderer writes it') from None
    labels = frame_labels(value.get("frames"), path)
    touches = {
        number: Touch(label.palm, label.tip)
        for number, label in enumerate(labels)
        if label.touching and label.palm is not None and label.tip is not None
    }
    runs = (run for touching, run in groupby(labels, lambda label: label.touching) if touching)
    strokes = [[label.on_palm.tolist() for label in run if label.on_palm is not None] for run in runs]
    mirror = None if value.get("mirror") is None else bool(value["mirror"])
    return ClipTruth(card, answer and int(answer), mirror, surface, touches, skins, list(filter(None, strokes)))
