"""The frames of clips that people corrected, cut as the tracker cuts them, for training the fingertip networks."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from ladon.datasets.cards.card import read_json_file
from ladon.datasets.errors import NotFound
from ladon.models.fingertip import MIDDLE, PIXELS_A_PALM
from ladon.training.tracker.layers import Layers
from ladon.vision.frame_labels import FrameLabel, frame_labels
from ladon.vision.frames.sources import open_frames
from ladon.vision.tracking.canvas import Canvas

_VIDEOS = (".mp4", ".webm", ".mov", ".mkv")
_HOVER = 0.2  # palm lengths: a person marks that the finger is lifted, and not how far


def corrected_stills(folder: Path) -> list[Layers]:
    """From every clip in or below a folder whose JSON has ``frames``."""
    if not folder.is_dir():
        raise NotFound(f"{folder}: no such folder")
    stills: list[Layers] = []
    for video in sorted(folder.rglob("*")):
        file, hidden = video.with_suffix(".json"), any(part[0] == "." for part in video.relative_to(folder).parts)
        if video.suffix.lower() in _VIDEOS and file.is_file() and not hidden:
            truth = read_json_file(file)
            stills += _stills(video, frame_labels(truth.get("frames") if isinstance(truth, dict) else truth, file))
    if not stills:
        raise NotFound(f"{folder}: no clip here has corrected frames with a palm in them")
    return stills


def _stills(video: Path, labels: list[FrameLabel]) -> Iterator[Layers]:
    """Each has the whole picture as its hand, and as its palm the last one with no finger over it."""
    memory = None
    with open_frames(video) as frames:
        for label, frame in zip(labels, frames, strict=False):
            if label.palm is None:
                continue
            canvas = Canvas(frame.image, label.palm * np.float32(frame.scale))
            tip = complex(np.nan, np.nan) if label.tip is None else complex(*canvas.places(label.tip * frame.scale))
            picture = np.asarray(cv2.cvtColor(canvas.picture, cv2.COLOR_BGR2BGRA), np.uint8)
            if memory is None or not abs(tip - MIDDLE) < PIXELS_A_PALM:
                memory = picture
            direction = canvas.overview(None if label.tip is None else tip).direction
            yield Layers(memory, picture, picture[..., 3], tip, direction, 0 if label.touching else _HOVER)
