"""How well drawings are cut and read from landmarks alone: a rendered clip's true joints, with a pixel of noise."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from ladon.bench.figures import percent, share, table
from ladon.bench.tracking.clip_truth import read_truth
from ladon.datasets.cards.card import read_json_file
from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.errors import BadInput
from ladon.referee.found_drawings import DrawingFinder
from ladon.referee.landmark_frames import LandmarkFrame, read_track
from ladon.referee.recogniser import Recogniser

NOISE = 1.0
"""Pixels, on each axis of each joint."""


@dataclass(frozen=True)
class Accuracy:
    clips: int
    right: float | None
    """The share with one drawing, which is the right one."""
    sure_and_wrong: float | None
    missed: int
    split: int

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def to_text(self) -> str:
        rows = [
            ("One drawing, and the right one", percent(self.right)),
            ("Sure and wrong", percent(self.sure_and_wrong)),
            ("No drawing", self.missed),
            ("Several drawings", self.split),
        ]
        return table([f"The true joints of {self.clips} clips", ""], rows)


def measure_accuracy(truths: Iterable[Path]) -> Accuracy:
    """From the JSON files that ``ladon stage film`` writes."""
    recogniser, library, rng = Recogniser(), CardLibrary(), np.random.default_rng(0)
    clips = []
    for path in truths:
        truth, finder = read_truth(path, library), DrawingFinder(_noisy(path, rng))
        found = [recogniser.recognize_drawing(truth.card, drawing) for drawing in finder]
        clips.append([(one.symbol == truth.answer, one.sure) for one in found])
    return Accuracy(
        clips=len(clips),
        right=share(sum(len(found) == 1 and found[0][0] for found in clips), len(clips)),
        sure_and_wrong=share(sum((False, True) in found for found in clips), len(clips)),
        missed=sum(not found for found in clips),
        split=sum(len(found) > 1 for found in clips),
    )


def _noisy(path: Path, rng: Generator) -> list[LandmarkFrame]:
    def frames(clip: Any) -> Iterator[dict[str, Any]]:
        for number, frame in enumerate(clip["frames"]):
            hands = np.array([frame["palm_px"], frame["drawer_px"]])
            yield {"t": number / clip["scene"]["fps"], "hands": rng.permutation(rng.normal(hands, NOISE))}

    try:
        return read_track(list(frames(read_json_file(path))))
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        raise BadInput(f"{path} does not hold both hands' joints, as `ladon stage film` writes them") from None
