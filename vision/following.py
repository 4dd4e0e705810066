"""What the watcher saw in each frame, as records and as an overlay."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from ladon.datasets.data_folder import check_output
from ladon.datasets.errors import BadInput
from ladon.vision.drawing import Observation, Surface
from ladon.vision.frames.frame import Frame
from ladon.vision.frames.sources import Source, is_file, is_picture, open_frames, source_name
from ladon.vision.frames.writing import PICTURE_SUFFIXES, VIDEO_FORMATS, VideoWriter, write_picture
from ladon.vision.overlay import Overlay
from ladon.vision.watcher import Watcher

_PICTURE_SECONDS = 1.0
"""How long a still picture stays in an overlay video."""


def track(source: Source, surface: Surface = "palm", mirror: bool | None = None) -> Iterator[tuple[Frame, Observation]]:
    """Each frame with what it showed. A drawing that the end of a file cuts short comes with the last frame."""
    watcher, still, recorded = Watcher(surface, mirror), is_picture(source), is_file(source)
    with open_frames(source) as frames:
        frame = next(frames, None)
        while frame is not None:
            observation = watcher.look(frame.image) if still else watcher.see(frame)
            following = next(frames, None) if recorded else None  # To look ahead in a live stream is to lag behind it.
            if recorded and not following:
                observation = replace(observation, finished=observation.finished or watcher.finish())
            yield frame, observation
            frame = following if recorded else next(frames, None)


def observation_json(file: str, frame: Frame, observation: Observation) -> dict[str, Any]:
    """Positions are in the pixels of the source as a player shows it, however it was shrunk for tracking."""
    return {"file": file, **observation.to_json(frame.scale), "t": round(frame.t, 4)}


class OverlayFiles:
    """Where painted frames go: one picture, one video of all the sources in turn, or a folder with a file each."""

    def __init__(self, out: Path, sources: Sequence[Source]) -> None:
        self.paths = _overlay_paths(out, sources)
        inputs = [str(source) for source in sources if is_file(source)]
        for path in self.paths:
            check_output(path, *inputs)
        self._stills = [is_picture(source) for source in sources]
        self._open = ExitStack()
        self._index: int | None = None
        self._writer: VideoWriter | None = None
        self._overlay = Overlay()
        self._start = self._end = 0.0

    def add(self, index: int, frame: Frame, observation: Observation) -> None:
        """A frame of the source at ``index``. Sources come one after another."""
        path = self.paths[index]
        if index != self._index:
            self._next_source(index)
        painted = self._overlay.paint(frame.image, observation)
        if self._writer is None:
            write_picture(path, painted)
            return
        t = self._start + frame.t
        self._writer.write(painted, t)
        if self._stills[index]:
            t += _PICTURE_SECONDS
            self._writer.write(painted, t)
        self._end = t + 1 / 30

    def _next_source(self, index: int) -> None:
        path = self.paths[index]
        if self._index is None or path != self.paths[self._index]:
            self._open.close()
            is_video = path.suffix.lower() in VIDEO_FORMATS
            self._writer = self._open.enter_context(VideoWriter(path)) if is_video else None
            self._end = 0.0
        self._index, self._overlay, self._start = index, Overlay(), self._end

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._open.__exit__(*error)


def _overlay_paths(out: Path, sources: Sequence[Source]) -> list[Path]:
    suffix = out.suffix.lower()
    if out.is_dir() or not suffix:
        return _in_folder(out, sources)
    if suffix in VIDEO_FORMATS:
        return [out] * len(sources)
    if suffix not in PICTURE_SUFFIXES:
        raise BadInput(f"{out}: an overlay is a folder, or ends in {', '.join([*VIDEO_FORMATS, *PICTURE_SUFFIXES])}")
    if len(sources) > 1 or not is_picture(sources[0]):
        raise BadInput(f"{out}: a picture holds only one frame; name a video (.mp4) or a folder for the overlay")
    return [out]


def _in_folder(folder: Path, sources: Sequence[Source]) -> list[Path]:
    paths: list[Path] = []
    for number, source in enumerate(sources, 1):
        stem = Path(source_name(source)).stem if is_file(source) else "live"
        suffix = ".jpg" if is_picture(source) else ".mp4"
        path = folder / f"{stem}.overlay{suffix}"
        paths.append(folder / f"{stem}.overlay-{number}{suffix}" if path in paths else path)
    return paths
