"""Video from a URL that the user typed: a network camera, or a recording on a web server."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

import av
from av.container import InputContainer

from ladon.datasets.errors import NotFound, UnreadableFormat
from ladon.vision.live import Connection, LiveFeed
from ladon.vision.shots import Shot
from ladon.vision.video import CONTAINERS, decode_video

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "srt", "tcp", "udp")
TIMEOUT_SECONDS = 10
_OPTIONS = {
    # No `file`: what a server sends cannot make us read this computer's disk.
    "protocol_whitelist": ",".join([*SCHEMES, "tls", "rtp", "crypto", "cache"]),
    "format_whitelist": f"{CONTAINERS},rtsp,rtp,sdp,hls,mpjpeg,live_flv",
    "rtsp_flags": "prefer_tcp",
    "analyzeduration": "1000000",
}


@contextmanager
def open_url(url: str, name: str) -> Iterator[Iterator[Shot]]:
    """Every frame of a recording; the newest frame of a live stream, until its sender ends it."""
    if url.partition(":")[0] not in SCHEMES:
        raise UnreadableFormat(f"{name}: a stream's URL must start with one of {', '.join(SCHEMES)}")
    container = _connect(url, name)
    if _is_recording(container):
        if "mov" in container.format.name.split(","):
            # An MP4's index is often at its end, and a simple server cannot go back. FFmpeg's cache can.
            container.close()
            container = _connect(f"cache:{url}", name, read_ahead_limit="-1")
        with closing(_read(container, name)) as shots:
            yield _must_finish(shots, name)
        return
    unread = [container]
    with LiveFeed(name, lambda: _read(unread.pop() if unread else _connect(url, name), name)) as feed:
        yield feed


def _connect(url: str, name: str, **options: str) -> InputContainer:
    try:
        return av.open(
            url, "r", container_options=_OPTIONS | options, timeout=TIMEOUT_SECONDS, metadata_errors="replace"
        )
    except (av.InvalidDataError, av.ArgumentError, av.EOFError) as error:
        raise UnreadableFormat(f"{name}: not a video stream that we can read") from error
    except av.ExitError as error:
        raise NotFound(f"{name}: no answer in {TIMEOUT_SECONDS} seconds") from error
    except av.FFmpegError as error:
        raise NotFound(f"{name}: the stream cannot be opened ({error.strerror})") from error


def _is_recording(container: InputContainer) -> bool:
    return (container.size or 0) > 0 or (container.format.name == "hls" and bool(container.duration))


def _read(container: InputContainer, name: str) -> Connection:
    with container:
        shots = decode_video(container, name)
        try:
            if container.format.name == "mpjpeg" and not _is_recording(container):
                # A stream of JPEGs has no times of its own: FFmpeg would make up 25 a second.
                shots = (Shot(shot.image, time.perf_counter(), shot.scale) for shot in shots)
            yield from shots
        except av.FFmpegError as error:
            raise ConnectionError(error.strerror) from error


def _must_finish(shots: Connection, name: str) -> Iterator[Shot]:
    try:
        yield from shots
    except ConnectionError as error:
        raise NotFound(f"{name}: the connection broke before the end of the video") from error
