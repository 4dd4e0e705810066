"""Watching uploaded videos in other processes.

A video takes seconds of Python, and in the service's own process every move would queue behind it for the
interpreter. A worker also runs at a lower priority, and a file that crashes a decoder takes only the worker with it.
"""

import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import BinaryIO

from ladon.vision.drawing import Drawing, Surface
from ladon.vision.limits import Limits

_NICENESS = 10


class WorkerLost(Exception):
    """The worker ended in the middle of a video."""


@dataclass(frozen=True)
class Seen:
    longest: Drawing | None
    drawings: int
    why_nothing: str


class VideoWorkers:
    """Workers start when they are first needed, and end with this process, however it ends."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._lock = threading.Lock()
        self._pool: ProcessPoolExecutor | None = None
        self._their_end, self._our_end = multiprocessing.Pipe(duplex=False)

    def watch(self, upload: BinaryIO, limits: Limits, surface: Surface, mirror: bool) -> Seen:
        """Blocks until the whole video has been watched."""
        with tempfile.TemporaryDirectory(prefix="ladon-upload-", ignore_cleanup_errors=True) as folder:
            path = Path(folder, "video")
            with path.open("wb") as copy:
                shutil.copyfileobj(upload, copy)
            job = (path, limits, surface, mirror)
            try:
                return self._run(*job)
            except WorkerLost:  # It may have died idle, or of somebody else's video.
                return self._run(*job)

    def close(self) -> None:
        with self._lock:
            self._our_end.close()
            if self._pool:
                self._pool.shutdown(cancel_futures=True)
            self._their_end.close()

    def _run(self, path: Path, limits: Limits, surface: Surface, mirror: bool) -> Seen:
        with self._lock:
            if self._our_end.closed:
                raise WorkerLost("the service is stopping")
            pool = self._pool = self._pool or ProcessPoolExecutor(
                self._count, multiprocessing.get_context("spawn"), _start_worker, (self._their_end,)
            )
        try:
            return pool.submit(_watch, path, limits, surface, mirror).result()
        except BrokenProcessPool:
            with self._lock:
                if self._pool is pool:
                    self._pool = None
            raise WorkerLost("the process that read this video died; the file may be damaged") from None


def _start_worker(lifeline: Connection) -> None:
    def end_with_the_service() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    threading.Thread(target=end_with_the_service, daemon=True).start()
    # Ctrl+C reaches the whole process group, and the service lets a video that is under way finish.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)


def _watch(path: Path, limits: Limits, surface: Surface, mirror: bool) -> Seen:
    from ladon.referee.clips import Viewing
    from ladon.vision.sources import open_upload

    with path.open("rb") as file, open_upload(file, limits, "the video") as frames:
        viewing = Viewing(frames, surface, mirror)
        longest, drawings = viewing.longest()
    return Seen(longest and replace(longest, landmarks=[]), drawings, viewing.why_nothing)
