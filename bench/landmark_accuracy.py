"""How well drawings are cut and read from landmarks alone: a rendered clip's true joints, with a pixel of noise."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from ladon.bench.figures import Figures, rate
from ladon.bench.tracking.clip_truth import read_truth
from ladon.datasets.cards.card import read_json_file
from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.errors import BadInput
from ladon.referee.found_drawings import DrawingFinder
from ladon.referee.landmark_frames import LandmarkFrame, read_track
from ladon.referee.recogniser import Recogniser

NOISE = 1.0
"""Pixels, on each axis of each joint."""


def measure_accuracy(folder: Path) -> Figures:
    """From the JSON files that ``ladon stage film`` writes. A clip is ``right`` with one drawing, the right one."""
    if not (truths := sorted(folder.rglob("*.json"))):
        raise BadInput(f"{folder}: no clips here; `ladon stage film` makes them")
    recogniser, library, rng = Recogniser(), CardLibrary(), np.random.default_rng(0)
    clips = []
    for path in truths:
        truth, finder = read_truth(path, library), DrawingFinder(_noisy(path, rng))
        found = [recogniser.recognize_drawing(truth.card, drawing) for drawing in finder]
        clips.append([(one.symbol == truth.answer, one.sure) for one in found])
    return {
        "clips": len(clips),
        "right": rate(len(found) == 1 and found[0][0] for found in clips),
        "sure_and_wrong": rate((False, True) in found for found in clips),
        "missed": sum(not found for found in clips),
        "split": sum(len(found) > 1 for found in clips),
    }


def _noisy(path: Path, rng: Generator) -> list[LandmarkFrame]:
    try:
        clip: Any = read_json_file(path)
        true = ([frame["palm_px"], frame["drawer_px"]] for frame in clip["frames"])
        seen = (rng.permutation(rng.normal(hands, NOISE)) for hands in true)
        return read_track([{"t": number / clip["scene"]["fps"], "hands": hands} for number, hands in enumerate(seen)])
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        raise BadInput(f"{path} does not hold both hands' joints, as `ladon stage film` writes them") from None
