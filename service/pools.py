"""The threads that do slow work. Vision has its own, and refuses a job when full, so no move waits behind a picture."""

import asyncio
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from ladon.referee.video_workers import VideoWorkers
from ladon.referee.worker_processes import Workers
from ladon.service.http.problems import Busy
from ladon.service.settings import Limits
from ladon.store.database import Database

P = ParamSpec("P")
T = TypeVar("T")

_MOST_WORKERS = 8
"""Threads share one interpreter, so a larger machine is better used by more service processes."""


class Lane:
    """Some worker threads, and a waiting line of fixed length."""

    def __init__(self, name: str, workers: int, waiting: int) -> None:
        self.name = name
        self.capacity = workers + waiting
        self.jobs = 0
        self._counting = threading.Lock()
        self._executor = ThreadPoolExecutor(workers, thread_name_prefix=f"ladon-{name}")

    def refuse_if_full(self) -> None:
        if self.jobs >= self.capacity:
            raise Busy(f"the server is at its limit of {self.capacity} {self.name} at a time; try again shortly")

    async def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        with self._counting:
            self.refuse_if_full()
            self.jobs += 1
        future = self._executor.submit(job, *args, **kwargs)
        # A place is freed when the work ends, not when its caller stops waiting.
        future.add_done_callback(self._leave)
        return await asyncio.wrap_future(future)

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)

    def _leave(self, _: Future[T]) -> None:
        with self._counting:
            self.jobs -= 1


class VisionPool:
    """A lane for each size of job, so that a table's camera does not queue behind somebody's ten-minute upload."""

    def __init__(self, limits: Limits) -> None:
        cores = min(usable_cores(), _MOST_WORKERS)
        self.drawings = Lane("drawings", cores, limits.waiting_drawings)
        self.pictures = Lane("pictures", cores, limits.waiting_pictures)
        spare = max(1, cores - 1)
        self.videos, self.video_workers = Lane("videos", spare, limits.waiting_videos), VideoWorkers(spare)
        self.annex, self.annex_workers = Lane("costly requests", spare, limits.waiting_pictures), Workers(spare)
        self.lanes = (self.drawings, self.pictures, self.videos, self.annex)

    async def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Work on one picture or frame, or raise ``Busy``."""
        return await self.pictures.run(job, *args, **kwargs)

    async def run_long(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Work on a whole video, or raise ``Busy``."""
        return await self.videos.run(job, *args, **kwargs)

    def close(self) -> None:
        for lane in self.lanes:
            lane.close()
        self.video_workers.close()
        self.annex_workers.close()


def move_threads(database: Database) -> ThreadPoolExecutor:
    """Just enough to work while others wait on the database. More would only fight for the interpreter, out of turn."""
    return ThreadPoolExecutor(8 if database.shared else 2, thread_name_prefix="ladon-moves")


def usable_cores() -> int:
    """The cores that this process may run on, which can be fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
