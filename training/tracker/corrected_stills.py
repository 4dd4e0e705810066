"""The frames of clips that people corrected, cut as the tracker cuts them, for training the fingertip networks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ladon.datasets.cards.card import read_json_file
from ladon.datasets.errors import NotFound
from ladon.training.tracker.sprites import OF_PIXELS, SPRITE, Sprite, Still
from ladon.vision.frame_labels import FrameLabel, frame_labels
from ladon.vision.frames.affine import cut, places
from ladon.vision.frames.sources import open_frames
from ladon.vision.hands.hand import INDEX_TIP
from ladon.vision.hands.palm_plane import framing
from ladon.vision.tracking.canvas import Canvas

_VIDEOS = (".mp4", ".webm", ".mov", ".mkv")
_HOVER = 0.2  # palm lengths: a person marks that the finger is lifted, and not how far


def corrected_stills(folder: Path) -> list[Still]:
    """From every clip in or below a folder whose JSON has ``frames``."""
    if not folder.is_dir():
        raise NotFound(f"{folder}: no such folder")
    stills: list[Still] = []
    for video in sorted(folder.rglob("*")):
        file, hidden = video.with_suffix(".json"), any(part[0] == "." for part in video.relative_to(folder).parts)
        if video.suffix.lower() in _VIDEOS and file.is_file() and not hidden:
            truth = read_json_file(file)
            stills += _stills(video, frame_labels(truth.get("frames") if isinstance(truth, dict) else truth, file))
    if not stills:
        raise NotFound(f"{folder}: no clip here has corrected frames with a palm in them")
    return stills


def _stills(video: Path, labels: list[FrameLabel]) -> Iterator[Still]:
    """Each has the whole picture as its hand, and as its palm the last one with no finger over it."""
    memory = None
    with open_frames(video) as frames:
        for label, frame in zip(labels, frames, strict=False):
            if label.palm is None:
                continue
            palm = places(label.palm) * frame.scale
            to_picture = framing(palm).inverse
            tip = np.nan if label.tip is None else to_picture.inverse(places(label.tip) * frame.scale)
            picture: Any = cv2.cvtColor(cut(frame.image, to_picture.of(OF_PIXELS), SPRITE), cv2.COLOR_BGR2BGRA)
            if memory is None or not abs(tip) < 1:
                memory = picture
            # People mark the tip alone, so the rest of its hand is as the shipped network sees it.
            drawer = Canvas(frame.image, to_picture).look().drawer
            hand = Sprite(picture, OF_PIXELS, drawer + tip - drawer[INDEX_TIP])
            yield Still(Sprite(memory, OF_PIXELS, framing(palm)(palm)), hand, None, 0 if label.touching else _HOVER)
