"""Saving frames as a video or a picture, under any name that the file system allows."""

import math
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import IO, cast

import av
import cv2
import numpy as np

from ladon.datasets.errors import BadInput
from ladon.datasets.files import write_whole, written_whole
from ladon.vision.frames.frame import Image

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp")
_X264 = ("libx264", {"preset": "veryfast", "crf": "22"})
_VP8 = ("libvpx", {"deadline": "realtime", "cpu-used": "8", "threads": "1", "g": "30", "b": "3M"})
"""Its threads spin, and on a busy machine take twenty times as long. Key frames let a page step through a clip."""
VIDEO_FORMATS = {
    ".mp4": ("mp4", *_X264),
    ".m4v": ("mp4", *_X264),
    ".mov": ("mov", *_X264),
    ".mkv": ("matroska", *_X264),
    ".webm": ("webm", *_VP8),
}
_TICK = Fraction(1, 1000)


def write_picture(path: Path, image: Image) -> None:
    """Python writes the bytes: on Windows, OpenCV cannot open a path with Cyrillic in it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, cv2.imencode(path.suffix.lower(), image)[1].tobytes())


class VideoWriter(ExitStack):
    """Keeps each frame's own time. The first frame sets the size, and frames of another shape are boxed into it."""

    def __init__(self, out: Path | IO[bytes], longest_side: int | None = None, **options: str) -> None:
        """An open file gets WebM. An older file of that name stays until the new one is whole."""
        super().__init__()
        if (suffix := out.suffix.lower() if isinstance(out, Path) else ".webm") not in VIDEO_FORMATS:
            raise BadInput(f"{out}: a video's name must end in one of {', '.join(VIDEO_FORMATS)}")
        self._format, self._codec, usual = VIDEO_FORMATS[suffix]
        self._out, self._longest_side, self._options = out, longest_side, usual | options
        self._stream: av.VideoStream | None = None
        self._tick = -1

    def write(self, image: Image, t: float) -> None:
        stream = self._stream = self._stream or self._begin(*image.shape[:2])
        frame = av.VideoFrame.from_ndarray(_boxed(image, stream.width, stream.height), "bgr24")
        frame.pts = self._tick = max(round(t * 1000), self._tick + 1)
        frame.time_base = _TICK
        self._container.mux(stream.encode(frame))

    def _begin(self, *sides: int) -> av.VideoStream:
        if isinstance(file := self._out, Path):
            file.parent.mkdir(parents=True, exist_ok=True)
            file = self.enter_context(self.enter_context(written_whole(file)).open("wb"))
        self._container = self.enter_context(av.open(file, "w", format=self._format))
        stream = cast(av.VideoStream, self._container.add_stream(self._codec, rate=30, options=self._options))
        scale = min(1, (self._longest_side or max(sides)) / max(sides))
        stream.height, stream.width = (2 * math.ceil(round(side * scale, 3) / 2) for side in sides)  # 4:2:0 needs even.
        stream.pix_fmt, stream.codec_context.time_base = "yuv420p", _TICK
        self.callback(lambda: self._container.mux(stream.encode()))
        return stream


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
