"""Other processes, for work that would keep the service's interpreter from moves.

A worker also runs at a lower priority, and a file that crashes a decoder takes only the worker with it.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TypeVar

T = TypeVar("T")

_NICENESS = 10


class WorkerLost(Exception):
    """The worker ended in the middle of a job."""


class Workers:
    """They start when they are first needed, and end with this process, however it ends."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._lock = threading.Lock()
        self._pool: ProcessPoolExecutor | None = None
        self._their_end, self._our_end = multiprocessing.Pipe(duplex=False)

    def run(self, job: Callable[[], T]) -> T:
        """Blocks until a worker has done it."""
        try:
            return self._run_once(job)
        except WorkerLost:  # It may have died idle, or of somebody else's file.
            return self._run_once(job)

    def close(self) -> None:
        with self._lock:
            self._our_end.close()
            if self._pool:
                self._pool.shutdown(cancel_futures=True)
            self._their_end.close()

    def _run_once(self, job: Callable[[], T]) -> T:
        with self._lock:
            if self._our_end.closed:
                raise WorkerLost("the service is stopping")
            pool = self._pool = self._pool or ProcessPoolExecutor(
                self._count, multiprocessing.get_context("spawn"), _start_worker, (self._their_end,)
            )
        try:
            return pool.submit(job).result()
        except BrokenProcessPool:
            with self._lock:
                if self._pool is pool:
                    self._pool = None
            raise WorkerLost("the process that read this file died; the file may be damaged") from None


def _start_worker(lifeline: Connection) -> None:
    def end_with_the_service() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    threading.Thread(target=end_with_the_service, daemon=True).start()
    # Ctrl+C reaches the whole process group, and the service lets a job that is under way finish.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
