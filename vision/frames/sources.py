"""One way to get frames: from a camera, a video, a picture, a stream's URL or an upload.

Whatever the source, frames come upright, no larger than 1920 pixels a side, with true times that start at 0
and rise. A source is never mirrored here. What is wrong with one is raised as ``BadInput``, with its name.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from ladon.datasets.errors import UnreadableFormat
from ladon.datasets.files import open_named
from ladon.vision.frames.camera import Camera
from ladon.vision.frames.decoding_limits import MAX_PICTURE_PIXELS, Limits
from ladon.vision.frames.frame import Frame
from ladon.vision.frames.pictures import HEAD, is_mjpeg, picture_format, read_picture

Source = str | int | Path
"""A camera's number (also as text), a stream's URL, or the path of a video or picture."""

Frames = AbstractContextManager[Iterator[Frame]]


def camera_number(source: Source) -> int | None:
    """The camera that a source names, if it names one. A file called ``0`` is ``./0``."""
    if isinstance(source, int):
        return source
    match = isinstance(source, str) and re.fullmatch(r"(?:/dev/video)?([0-9]{1,9})", source)
    return int(match[1]) if match else None


def is_url(source: Source) -> bool:
    return isinstance(source, str) and re.match(r"[a-zA-Z][a-zA-Z0-9+]+://", source) is not None


def is_file(source: Source) -> bool:
    """Neither a camera nor a URL. The file may not exist."""
    return camera_number(source) is None and not is_url(source)


def source_name(source: Source) -> str:
    """What to call a source in a message. A URL loses its password and its query, which may hold a key."""
    if (number := camera_number(source)) is not None:
        return f"camera {number}"
    if is_url(source):
        return re.sub(r"(?<=://)[^/]*@", "", str(source)).partition("?")[0]
    return str(source)


def open_frames(source: Source) -> Frames:
    """Frames from a source that the user named. A live one skips frames for a reader that is slow."""
    if (number := camera_number(source)) is not None:
        return Camera(number)
    if is_url(source):
        from ladon.vision.frames.network_video import open_url

        return open_url(str(source), source_name(source))
    return _open_file(source_name(source))


def open_upload(file: BinaryIO, limits: Limits | None = None, name: str = "the upload") -> Frames:
    """Frames from a stranger's seekable file, read only as a video or a picture: never as a playlist, path or URL."""
    file.seek(0)
    head = file.read(HEAD)
    file.seek(0)
    return _decode(file, head, name, limits or Limits())


def check_readable(sources: Iterable[Source]) -> None:
    """Fail on a mistyped name now, and not after the files before it have been watched."""
    for source in sources:
        if is_file(source) and not Path(str(source)).is_fifo():  # What is read from a pipe is gone.
            with open_frames(source):
                pass


def is_picture(source: Source) -> bool:
    """A file that holds one still picture."""
    if not is_file(source) or not Path(str(source)).is_file():
        return False
    with open_named(str(source)) as file:
        return picture_format(file.peek(HEAD)[:HEAD]) is not None and not is_mjpeg(file)


@contextmanager
def _open_file(path: str) -> Iterator[Iterator[Frame]]:
    # Python opens it, not FFmpeg or OpenCV, so that no character of its name can mean anything.
    with open_named(path) as file, _decode(file, file.peek(HEAD)[:HEAD], path, None) as frames:
        yield frames


@contextmanager
def _decode(file: BinaryIO, head: bytes, name: str, limits: Limits | None) -> Iterator[Iterator[Frame]]:
    if not head:
        raise UnreadableFormat(f"{name}: the file is empty")
    mjpeg = is_mjpeg(file)
    if not mjpeg and picture_format(head):
        yield iter([read_picture(file, head, name, limits.picture_pixels if limits else MAX_PICTURE_PIXELS)])
        return
    from ladon.vision.frames.video import decode_video, open_video

    with open_video(file, name, limits, mjpeg) as container, closing(decode_video(container, name, limits)) as frames:
        yield frames
