"""Saving frames as a video or a picture, under any name that the file system allows."""

from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import Any, Self, cast

import av
import cv2
import numpy as np

from ladon.datasets.errors import BadInput
from ladon.datasets.files import write_whole, written_whole
from ladon.vision.frames.frame import Image

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp")
_X264 = ("libx264", {"preset": "veryfast", "crf": "22"})
_VP8 = ("libvpx", {"deadline": "realtime", "b": "3M"})
VIDEO_FORMATS = {
    ".mp4": ("mp4", *_X264),
    ".m4v": ("mp4", *_X264),
    ".mov": ("mov", *_X264),
    ".mkv": ("matroska", *_X264),
    ".webm": ("webm", *_VP8),
}
_TICKS = 1000


def write_picture(path: Path, image: Image) -> None:
    """Python writes the bytes: on Windows, OpenCV cannot open a path with Cyrillic in it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, cv2.imencode(path.suffix.lower(), image)[1].tobytes())


class VideoWriter:
    """Keeps each frame's own time. The first frame sets the size, and frames of another shape are boxed into it."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in VIDEO_FORMATS:
            raise BadInput(f"{path}: a video's name must end in one of {', '.join(VIDEO_FORMATS)}")
        self._path = path
        self._open = ExitStack()
        self._stream: av.VideoStream | None = None
        self._tick = -1

    def write(self, image: Image, t: float) -> None:
        stream = self._stream = self._stream or self._begin(image)
        frame = av.VideoFrame.from_ndarray(_boxed(image, stream.width, stream.height), "bgr24")
        frame.pts = self._tick = max(round(t * _TICKS), self._tick + 1)
        frame.time_base = Fraction(1, _TICKS)
        self._encode(stream, frame)

    def _begin(self, image: Image) -> av.VideoStream:
        """An older file of this name stays until the new one is whole."""
        container_format, codec, options = VIDEO_FORMATS[self._path.suffix.lower()]
        self._path.parent.mkdir(parents=True, exist_ok=True)
        draft = self._open.enter_context(written_whole(self._path))
        file = self._open.enter_context(draft.open("wb"))
        self._container = self._open.enter_context(av.open(file, "w", format=container_format))
        stream = cast(av.VideoStream, self._container.add_stream(codec, rate=30, options=options))
        stream.height, stream.width = (side + side % 2 for side in image.shape[:2])  # 4:2:0 needs even sides.
        stream.pix_fmt = "yuv420p"
        stream.codec_context.time_base = Fraction(1, _TICKS)
        self._open.callback(self._encode, stream, None)
        return stream

    def _encode(self, stream: av.VideoStream, frame: av.VideoFrame | None) -> None:
        self._container.mux(stream.encode(frame))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._open.__exit__(*error)


def _boxed(image: Image, width: int, height: int) -> Image:
    if image.shape[:2] == (height, width):
        return image
    if not (0 <= width - image.shape[1] <= 1 and 0 <= height - image.shape[0] <= 1):
        scale = min(width / image.shape[1], height / image.shape[0])
        size = [max(1, int(side * scale)) for side in image.shape[1::-1]]
        image = cast(Image, cv2.resize(image, size, interpolation=cv2.INTER_AREA))
    top, left = (height - image.shape[0]) // 2, (width - image.shape[1]) // 2
    box = np.zeros((height, width, 3), np.uint8)
    box[top : top + image.shape[0], left : left + image.shape[1]] = image
    return box
