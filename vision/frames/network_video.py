"""Video from a URL that the user typed: a network camera, or a recording on a web server."""

import errno
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import BinaryIO, cast

import av
from av.container import InputContainer

from ladon.datasets.errors import NotFound, UnreadableFormat
from ladon.vision.frames.frame import Frame
from ladon.vision.frames.live_feed import Connection, LiveFeed
from ladon.vision.frames.video import CONTAINERS, LENIENT_TAGS, decode_video, open_video

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "srt", "tcp", "udp")
OPENING_SECONDS = 10.0
SILENT_SECONDS = 10.0
_OPTIONS = {
    # No `file`: what a server sends cannot make us read this computer's disk.
    "protocol_whitelist": ",".join([*SCHEMES, "tls", "rtp", "crypto"]),
    "format_whitelist": f"{CONTAINERS},rtsp,rtp,sdp,hls,mpjpeg,live_flv,data",
    "rtsp_flags": "prefer_tcp",
    "analyzeduration": "1000000",
    "formatprobesize": "32768",
}


@contextmanager
def open_url(url: str, name: str) -> Iterator[Iterator[Frame]]:
    """Every frame of a recording; or those of a live stream, until its sender hangs up."""
    if url.partition(":")[0] not in SCHEMES:
        raise UnreadableFormat(f"{name}: a stream's URL must start with one of {', '.join(SCHEMES)}")
    container = _connect_to_video(url, name)
    is_recording = (container.size or 0) > 0 or (container.format.name == "hls" and container.duration)
    if not is_recording:
        unread = [container]
        with LiveFeed(name, lambda: _live(unread.pop() if unread else _connect_to_video(url, name), name)) as feed:
            yield feed
    elif "mov" in container.format.name.split(","):
        # An MP4's index is often at its end, and a simple server cannot go back to the start.
        container.close()
        with tempfile.TemporaryFile() as copy:
            _download(url, name, copy)
            with closing(_recorded(open_video(copy, name), name)) as frames:
                yield frames
    else:
        with closing(_recorded(container, name)) as frames:
            yield frames


def _connect_to_video(url: str, name: str) -> InputContainer:
    """Small cameras wrap their JPEGs more loosely than FFmpeg allows, so failing all else it looks for bare ones."""
    try:
        return _connect(url, name)
    except UnreadableFormat:
        container = _connect(url, name, "mjpeg")
        if not container.streams.video[0].codec_context.width:
            container.close()
            raise
        return container


def _connect(url: str, name: str, container_format: str | None = None) -> InputContainer:
    how = {"container_options": _OPTIONS, "timeout": (OPENING_SECONDS, SILENT_SECONDS), **LENIENT_TAGS}
    try:
        return cast(InputContainer, av.open(url, "r", container_format, **how))
    except (av.InvalidDataError, av.ArgumentError, av.EOFError) as error:
        raise UnreadableFormat(f"{name}: not a video stream that we can read") from error
    except av.ExitError as error:
        raise NotFound(f"{name}: no answer in {OPENING_SECONDS:g} seconds") from error
    except av.FFmpegError as error:
        raise NotFound(f"{name}: the stream cannot be opened ({error.strerror})") from error


@contextmanager
def _to_the_end(name: str) -> Iterator[None]:
    try:
        yield
    except av.FFmpegError as error:
        raise NotFound(f"{name}: the connection broke before the end of the video") from error


def _download(url: str, name: str, copy: BinaryIO) -> None:
    """FFmpeg's ``data`` format passes the bytes through, with the same passwords and timeouts as a stream."""
    with _connect(url, name, "data") as container, _to_the_end(name):
        for packet in container.demux():
            if packet.size:
                copy.write(bytes(packet))
    copy.seek(0)


def _recorded(container: InputContainer, name: str) -> Connection:
    with container, _to_the_end(name):
        yield from decode_video(container, name)


def _live(container: InputContainer, name: str) -> Connection:
    # A stream of JPEGs has no times of its own: FFmpeg would make up 25 a second.
    timed_here = container.format.name in ("mpjpeg", "mjpeg")
    with container, closing(decode_video(container, name)) as frames:
        try:
            for frame in frames:
                yield Frame(frame.image, time.perf_counter(), frame.scale) if timed_here else frame
        except av.FFmpegError as error:
            if error.errno != errno.EIO:  # FFmpeg's word for a web server that has said all and hung up.
                raise ConnectionError(error.strerror) from error
