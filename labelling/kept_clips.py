"""The piece of video that a gesture was cut from, kept only when someone asks for that."""

import io
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import IO, Any

from ladon.datasets.errors import NotFound
from ladon.referee.workspace import Workspace
from ladon.vision.frames.frame import Frame

_FOLDER = "gesture-clips"
_JOURNAL = ".unsettled"
_MILLISECOND = Fraction(1, 1000)
_FRAMES_BETWEEN_KEYS = 30
"""A page steps through a clip frame by frame, and each step decodes from the key frame before."""


def clip_path(data_dir: Path, gesture_id: str) -> Path:
    """Only for an id that the store knows: that is what makes it safe as a file name."""
    return data_dir / _FOLDER / f"{gesture_id}.webm"


@contextmanager
def journalled(workspace: Workspace, gesture_ids: Collection[str]) -> Iterator[None]:
    """While these gestures' clips are added or deleted. The caller holds the video lock.

    Afterwards, or when the lock is next taken after a kill, each file that the store does not know of is deleted.
    """
    settle_clips(workspace)
    journal = workspace.data_dir / _FOLDER / _JOURNAL
    try:
        if gesture_ids:
            journal.parent.mkdir(parents=True, exist_ok=True)
            journal.write_text("\n".join(gesture_ids), encoding="ascii")
        yield
    finally:
        settle_clips(workspace)


def settle_clips(workspace: Workspace) -> None:
    """Only the journal's clips are looked at: under another ``--db``, the store would know none of the rest."""
    journal = workspace.data_dir / _FOLDER / _JOURNAL
    if not journal.exists():
        return
    store = workspace.gestures
    for gesture_id in filter(str.isalnum, journal.read_text(encoding="ascii", errors="replace").split()):
        with suppress(NotFound):
            if store.get(gesture_id).clip:
                continue
        clip_path(workspace.data_dir, gesture_id).unlink(missing_ok=True)
    journal.unlink()


def between(frames: Iterator[Frame], start: float, end: float) -> Iterator[Frame]:
    """Uses the frames up, to just past ``end``."""
    for frame in frames:
        if frame.t > end:
            return
        if frame.t >= start:
            yield frame


def write_clip(
    frames: Iterable[Frame], path: Path, *, longest_side: int = 640, bit_rate: int = 800_000
) -> dict[str, Any] | None:
    """As ``encode_clip``. The file is made only once the slow part is over."""
    encoded = io.BytesIO()
    if note := encode_clip(frames, encoded, longest_side=longest_side, bit_rate=bit_rate):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encoded.getbuffer())
    return note


def encode_clip(
    frames: Iterable[Frame], file: IO[bytes], *, longest_side: int = 640, bit_rate: int = 800_000
) -> dict[str, Any] | None:
    """A small WebM, which every browser plays. Gives what places the landmarks over it, or None with no frames."""
    import av  # Beside OpenCV it warns on macOS, so it loads only when needed.

    remaining = iter(frames)
    first = next(remaining, None)
    if first is None:
        return None
    height, width = first.image.shape[:2]
    scale = min(1.0, longest_side / max(width, height))
    with av.open(file, "w", format="webm") as container:
        stream = container.add_stream("vp8", rate=30, options={"deadline": "realtime", "cpu-used": "8"})
        assert isinstance(stream, av.VideoStream)
        stream.codec_context.thread_count = 1  # libvpx's threads spin, and on a busy machine take twenty times as long.
        stream.width, stream.height = (max(2, round(side * scale / 2) * 2) for side in (width, height))
        stream.pix_fmt, stream.bit_rate, stream.codec_context.time_base = "yuv420p", bit_rate, _MILLISECOND
        stream.codec_context.gop_size = _FRAMES_BETWEEN_KEYS
        stamp = -1
        for frame in chain([first], remaining):
            picture = av.VideoFrame.from_ndarray(frame.image, format="bgr24")
            stamp = max(stamp + 1, round((frame.t - first.t) * 1000))
            picture.pts, picture.time_base = stamp, _MILLISECOND
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return {"start": first.t, "width": width, "height": height}
