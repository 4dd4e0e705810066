"""The piece of video that a gesture was cut from, kept only when someone asks for that."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

from ladon.vision.frame import Frame

_MILLISECOND = Fraction(1, 1000)


def clip_path(data_dir: Path, gesture_id: str) -> Path:
    """Only for an id that the store knows: that is what makes it safe as a file name."""
    return data_dir / "gesture-clips" / f"{gesture_id}.webm"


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
    """A small WebM, which every browser plays. Gives what places the landmarks over it, or None with no frames."""
    import av  # Beside OpenCV it warns on macOS, so it loads only when needed.

    remaining = iter(frames)
    first = next(remaining, None)
    if first is None:
        return None
    height, width = first.image.shape[:2]
    scale = min(1.0, longest_side / max(width, height))
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file, av.open(file, "w", format="webm") as container:
        stream = container.add_stream("vp8", rate=30, options={"deadline": "realtime", "cpu-used": "8"})
        assert isinstance(stream, av.VideoStream)
        stream.codec_context.thread_count = 1  # libvpx's threads spin, and on a busy machine take twenty times as long.
        stream.width, stream.height = (max(2, round(side * scale / 2) * 2) for side in (width, height))
        stream.pix_fmt, stream.bit_rate, stream.codec_context.time_base = "yuv420p", bit_rate, _MILLISECOND
        stamp = -1
        for frame in chain([first], remaining):
            picture = av.VideoFrame.from_ndarray(frame.image, format="bgr24")
            stamp = max(stamp + 1, round((frame.t - first.t) * 1000))
            picture.pts, picture.time_base = stamp, _MILLISECOND
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return {"start": first.t, "width": width, "height": height}
