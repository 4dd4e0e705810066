"""Where slow work is done, so that no move waits behind it.

Live cameras keep state from frame to frame, so they have a lane of threads in this process, and never wait behind an
upload. All other costly work goes to one pool of worker processes.
"""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, ParamSpec, TypeVar

from ladon.referee.worker_processes import Workers
from ladon.service.http.problems import Busy
from ladon.service.settings import Limits
from ladon.store.database import Database

P = ParamSpec("P")
T = TypeVar("T")

_MOST_CORES = 8
"""Threads share one interpreter, so a larger machine is better used by more service processes."""


class Lane:
    """Some threads, and a waiting line of fixed length. Used from the event loop only."""

    def __init__(self, name: str, threads: int, waiting: int) -> None:
        self.name = name
        self.capacity = threads + waiting
        self.jobs: set[Future[Any]] = set()
        self.threads = ThreadPoolExecutor(threads, thread_name_prefix=f"ladon-{name}")

    def refuse_if_full(self) -> None:
        if len(self.jobs) >= self.capacity:
            raise Busy(f"the server is at its limit of {self.capacity} {self.name} at a time; try again shortly")

    async def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        self.refuse_if_full()
        self.jobs.add(future := self.threads.submit(job, *args, **kwargs))
        # A place is freed when the work ends, not when its caller stops waiting.
        future.add_done_callback(self.jobs.discard)
        return await asyncio.wrap_future(future)


class Pools:
    """Each lane raises ``Busy`` when it is full. ``Workers.run`` says what a worker's job may be."""

    def __init__(self, limits: Limits, database: Database) -> None:
        cores = min(usable_cores(), _MOST_CORES)
        self.frames = Lane("frames", cores, limits.waiting_pictures)
        # A few milliseconds each, which is too little to send to another process.
        self.drawings = Lane("drawings", cores, limits.waiting_drawings)
        # These two wait for workers. Each leaves one to the other, so a photo is never behind a long video.
        spare = max(1, cores - 1)
        self.requests = Lane("requests", spare, limits.waiting_pictures)
        self.videos = Lane("videos", spare, limits.waiting_videos)
        self.lanes = (self.frames, self.drawings, self.requests, self.videos)
        # Just enough to work while others wait on the database. More would only fight for the interpreter, out of turn.
        self.movers = ThreadPoolExecutor(8 if database.shared else 2, thread_name_prefix="ladon-moves")
        self.workers = Workers(spare + 1, limits.worker_seconds or None)

    async def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Have a worker do a job of a few seconds at most."""
        return await self.requests.run(lambda: self.workers.run(job, *args, **kwargs))

    async def run_long(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Have a worker do a job that may take minutes, such as watching a video. Give it a ``progress`` keyword."""
        return await self.videos.run(lambda: self.workers.run(job, *args, **kwargs))

    def close(self) -> None:
        self.movers.shutdown()
        for lane in self.lanes:
            lane.threads.shutdown(wait=False, cancel_futures=True)
        self.workers.close()


def usable_cores() -> int:
    """The cores that this process may run on, which can be fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
