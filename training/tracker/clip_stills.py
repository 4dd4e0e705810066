"""The frames of clips that were rendered or that people corrected, cut as the tracker cuts them, to train on."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ladon.datasets.cards.card import read_json_file
from ladon.datasets.errors import NotFound
from ladon.training.tracker.motions import METRES
from ladon.training.tracker.sprites import OF_PIXELS, SPRITE, Sprite, Still
from ladon.vision.frame_labels import frame_labels
from ladon.vision.frames.affine import cut, places
from ladon.vision.frames.health import Health
from ladon.vision.frames.sources import open_frames
from ladon.vision.hands.hand import INDEX_TIP
from ladon.vision.hands.palm_plane import framing
from ladon.vision.tracking.canvas import Canvas

_VIDEOS = (".mp4", ".webm", ".mov", ".mkv")
_HOVER = 0.2  # palm lengths: a person marks that the finger is lifted, and not how far


def corrected_clips(folder: Path) -> list[Path]:
    """Every clip in or below a folder whose JSON has ``frames``."""
    if not folder.is_dir():
        raise NotFound(f"{folder}: no such folder")
    files = (file for file in sorted(folder.rglob("*")) if all(at[0] != "." for at in file.relative_to(folder).parts))
    videos = (file for file in files if file.suffix.lower() in _VIDEOS and file.with_suffix(".json").is_file())
    if not (clips := [video for video in videos if any(clip_stills(video))]):
        raise NotFound(f"{folder}: no clip here has corrected frames with a palm in them")
    return clips


def clip_stills(video: Path) -> Iterator[Still]:
    """Each has the whole picture as its hand, and as its palm the last one with no finger over it."""
    truth, memory, health = read_json_file(file := video.with_suffix(".json")), None, Health()
    labels = frame_labels(truth.get("frames") if isinstance(truth, dict) else truth, file)
    with open_frames(video) as frames:
        for label, frame in zip(labels, frames, strict=False):
            health.check(frame.image, frame.t)
            if health.repeated or label.palm is None:
                continue
            palm = places(label.palm) * frame.scale
            to_picture = framing(palm).inverse
            tip = np.nan if label.tip is None else to_picture.inverse(places(label.tip) * frame.scale)
            picture: Any = cv2.cvtColor(cut(frame.image, to_picture.of(OF_PIXELS), SPRITE), cv2.COLOR_BGR2BGRA)
            if memory is None or not abs(tip) < 1:
                memory = picture
            if label.drawer is None:  # people mark the tip alone, so the rest is as the shipped network sees it
                drawer = Canvas(frame.image, to_picture).look().drawer
            else:
                drawer = to_picture.inverse(places(label.drawer) * frame.scale)
            hand = Sprite(picture, OF_PIXELS, drawer + tip - drawer[INDEX_TIP])
            height = _HOVER * (not label.touching) if label.on_palm is None else label.on_palm[2] / 1000 / METRES[2]
            yield Still(Sprite(memory, OF_PIXELS, framing(palm)(palm)), hand, None, height)
