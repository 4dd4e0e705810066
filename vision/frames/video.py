"""Video files and streams, decoded by FFmpeg through PyAV.

Import this only when there is a video to read: beside OpenCV, PyAV prints warnings on macOS.
"""

import logging
import struct
from collections.abc import Generator, Iterator
from typing import Any, BinaryIO, cast

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from ladon.datasets.errors import UnreadableFormat
from ladon.vision.frames.decoding_limits import Limits, check_pixels
from ladon.vision.frames.frame import Frame, Image, RisingClock, shrinkage

log = logging.getLogger(__name__)

CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,gif,h264,hevc,ivf,yuv4mpegpipe,mjpeg"
"""Formats that hold their own pictures. Playlists and scripts, which name other files or hosts, are left out."""
_BARE = {"framerate": "15"}  # A row of JPEGs has no times, and small cameras send about so many.

_RELEASE = int(av.__version__.partition(".")[0])
LENIENT_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if _RELEASE < 19 else {}
"""Before release 19, PyAV refuses a file whose title is not UTF-8 unless told this. From 19 it has no such option."""
_ONE_THREAD: dict[str, Any] = {"threads": 1} if _RELEASE >= 17 else {}
"""From release 17, PyAV converts colours on every core unless told this."""


def open_video(file: BinaryIO, name: str, limits: Limits | None = None, mjpeg: bool = False) -> InputContainer:
    """Open a video by its content alone. FFmpeg may read this file and nothing else."""
    allowed = {"format_whitelist": CONTAINERS, "protocol_whitelist": "none"}
    try:
        opened: InputContainer = av.open(
            file,
            "r",
            "mjpeg" if mjpeg else None,
            container_options=allowed | _BARE if mjpeg else allowed,
            # FFmpeg decodes a frame or two while it opens a file, before we can look at their size.
            options={"max_pixels": str(2 * limits.pixels)} if limits else {},
            **LENIENT_TAGS,
        )
    except (av.FFmpegError, OSError, ValueError, OverflowError) as error:
        raise UnreadableFormat(f"{name}: not a video or picture that we can read, or it is damaged") from error
    return opened


def decode_video(container: InputContainer, name: str, limits: Limits | None = None) -> Generator[Frame, None, None]:
    """The frames of an open video, upright. What is wrong with its header is raised at once."""
    stream = _moving_pictures(container, name)
    decoder = stream.codec_context
    # More threads buy time with CPU and memory, which pays only for a large frame with someone waiting on it.
    decoder.thread_type = "AUTO"
    decoder.thread_count = 2 if limits is None and shrinkage(decoder.width or 1, decoder.height or 1) < 1 else 1
    if limits:
        check_pixels(name, decoder.width, decoder.height, limits.pixels)
        # Only this header can be believed. A browser's WebM states no length, or nonsense.
        if "mov" in container.format.name.split(",") and stream.duration and stream.time_base:
            limits.check_length(name, float(stream.duration * stream.time_base), 0)
        decoder.options = {"max_pixels": str(2 * limits.pixels)}
    return _upright_frames(container, stream, name, limits)


def _moving_pictures(container: InputContainer, name: str) -> av.VideoStream:
    """The first video track that is not cover art."""
    for stream in container.streams.video:
        if not stream.disposition & av.stream.Disposition.attached_pic:
            if stream.codec_context is None:
                raise UnreadableFormat(f"{name}: the video is in a codec that we cannot decode")
            return stream
    raise UnreadableFormat(f"{name}: it has no video track")


def _upright_frames(
    container: InputContainer, stream: av.VideoStream, name: str, limits: Limits | None
) -> Generator[Frame, None, None]:
    rate = float(stream.average_rate or 0)
    clock = RisingClock(1 / rate if 1 <= rate <= 240 else 1 / 30)
    converter = shape = None
    for count, frame in enumerate(_frames(container, stream, name), 1):
        t = clock.tick(_stamp(frame, stream))
        if limits:
            check_pixels(name, frame.width, frame.height, limits.pixels)
            limits.check_length(name, t, count)
        if converter is None or shape != (frame.width, frame.height, frame.rotation):
            shape = frame.width, frame.height, frame.rotation
            converter = _Converter(frame, float(stream.sample_aspect_ratio or 1))
        try:
            image = converter.convert(frame)
        except av.FFmpegError as error:
            raise UnreadableFormat(f"{name}: its colours are stored in a way that we cannot convert") from error
        yield Frame(image, t, converter.scale)
    if converter is None:
        raise UnreadableFormat(f"{name}: no frame of the video could be decoded; it is damaged or cut short")


def _stamp(frame: av.VideoFrame, stream: av.VideoStream) -> float | None:
    """AVI stores only decoding times, and FFmpeg's guess at the others is out of order when there are B-frames."""
    ticks = frame.dts if stream.container.format.name == "avi" else frame.pts
    return None if ticks is None or stream.time_base is None else float(ticks * stream.time_base)


def _frames(container: InputContainer, stream: av.VideoStream, name: str) -> Iterator[av.VideoFrame]:
    """Every frame that can be saved: a damaged packet is passed over, and a cut file is read up to the cut."""
    damaged = decoded = False
    for packet in _packets(container, stream):
        try:
            frames = stream.codec_context.decode(packet)
        except av.FFmpegError:
            damaged = True
            continue
        decoded = decoded or bool(frames)
        yield from frames
    if damaged and decoded:
        log.warning("%s: part of the video is damaged, and was passed over", name)


def _packets(container: InputContainer, stream: av.VideoStream) -> Iterator["av.Packet[av.VideoStream] | None"]:
    """The track's packets, then ``None`` to drain the decoder. A network's failure is raised."""
    try:
        yield from (packet for packet in container.demux(stream) if packet.size)
    except (av.InvalidDataError, av.EOFError, IndexError):
        # PyAV raises IndexError when a track appears in the middle of a damaged file.
        log.warning("the video ends in damage; it was read up to there")
    yield None


class _Converter:
    """Turns decoded frames of one shape into upright BGR pictures with square pixels.

    Colour conversion and shrinking are one pass of one reused converter, so a 4K frame never exists in BGR.
    """

    def __init__(self, frame: av.VideoFrame, pixel_aspect: float) -> None:
        stretched = 0.02 < abs(pixel_aspect - 1) < 3
        width = frame.width * (pixel_aspect if stretched else 1)
        self.scale = shrinkage(width, frame.height)
        self._size = (max(1, round(width * self.scale)), max(1, round(frame.height * self.scale)))
        self._turn, self._flip = _orientation(frame)
        self._reformatter = VideoReformatter()

    def convert(self, frame: av.VideoFrame) -> Image:
        converted = self._reformatter.reformat(frame, *self._size, "bgr24", interpolation="AREA", **_ONE_THREAD)
        image = converted.to_ndarray()
        if self._turn is not None:
            image = cast(Image, cv2.rotate(image, self._turn))
        if self._flip:
            image = cast(Image, cv2.flip(image, 1))
        return np.ascontiguousarray(image, np.uint8)


def _orientation(frame: av.VideoFrame) -> tuple[int | None, bool]:
    """The turn, then the left-right flip, with which a player shows this frame. PyAV applies neither.

    ``frame.rotation`` is not enough: it reports a front camera's flip as half a turn.
    """
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return None, False
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
    flip = a * d < b * c
    if abs(d) >= abs(b):
        return (cv2.ROTATE_180 if d < 0 else None), flip
    return (cv2.ROTATE_90_CLOCKWISE if b > 0 else cv2.ROTATE_90_COUNTERCLOCKWISE), flip
