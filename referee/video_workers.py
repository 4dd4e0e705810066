"""Watching uploaded videos, and long tracks of landmarks, in other processes: each takes seconds of Python."""

from functools import partial
from pathlib import Path
from typing import BinaryIO

from ladon.referee.found_drawings import FoundDrawings, find_drawings
from ladon.referee.landmark_frames import LandmarkFrame
from ladon.referee.lent_files import lent_to_workers
from ladon.referee.worker_processes import Workers
from ladon.vision.drawing import Surface
from ladon.vision.frames.decoding_limits import Limits


class VideoWorkers(Workers):
    def watch(self, upload: BinaryIO, limits: Limits, surface: Surface, mirror: bool) -> FoundDrawings:
        """Blocks until the whole video has been watched."""
        with lent_to_workers(upload) as path:
            return self.run(partial(_watch, path, limits, surface, mirror))

    def cut(self, frames: list[LandmarkFrame], surface: Surface, mirror: bool) -> FoundDrawings:
        return self.run(partial(find_drawings, frames, surface, mirror))


def _watch(path: Path, limits: Limits, surface: Surface, mirror: bool) -> FoundDrawings:
    from ladon.vision.frames.sources import open_upload

    with path.open("rb") as file, open_upload(file, limits, "the video") as frames:
        return find_drawings(frames, surface, mirror)
