"""The pool of worker processes, for work that would keep the service's interpreter from moves.

Each worker has a pipe of its own, so one that dies, hangs or is cancelled costs only its own job. The standard
library's executor can do none of that: one death breaks it, and a running job can be neither heard nor stopped.
"""

import io
import logging
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import ExitStack, suppress
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection
from multiprocessing.reduction import ForkingPickler, recv_handle, send_handle
from pathlib import Path
from time import monotonic
from types import SimpleNamespace
from typing import Any, ParamSpec, TypeVar, cast

from ladon.referee.workspace import Workspace

if sys.platform == "win32":
    import msvcrt

P = ParamSpec("P")
T = TypeVar("T")

_REPORT_EVERY_SECONDS = 0.1


class WorkerLost(Exception):
    """The worker ended in the middle of a job."""


class Workers:
    """At most ``count`` processes. They start when they are needed, and end with this one, however it ends."""

    def __init__(self, count: int, silent_seconds: float | None = None, niceness: int = 10) -> None:
        """A job that neither ends nor reports progress for ``silent_seconds`` is given up."""
        self._silent_seconds, self._niceness = silent_seconds, niceness
        self._places = threading.Semaphore(count)
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._all: set[_Worker] = set()
        self._is_closed = False

    def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a module's function in a worker, and block until it returns or raises.

        Its arguments are pickled, but for three kinds. An open file is shared with the worker, and a ``Workspace`` is
        opened again there. The keyword ``progress`` is called back here, and cancels the job by raising.
        """
        progress = cast(Callable[..., None] | None, kwargs.get("progress"))
        with self._places:
            worker = self._take()
            try:
                worker.give(job, args, {**kwargs, "progress": _report} if progress else kwargs)
                kind, outcome = self._follow(worker, progress)
            except BaseException as error:
                self._dismiss(worker)
                if isinstance(error, EOFError | ConnectionError):
                    raise WorkerLost("the process that did this work died; a file may be damaged") from None
                raise
            self._idle.append(worker)
        if kind == "raised":
            raise outcome
        return cast(T, outcome)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for worker in list(self._all):
            self._dismiss(worker)

    def _take(self) -> "_Worker":
        """The one that worked last, whose models are loaded."""
        with self._lock:
            if self._is_closed:
                raise WorkerLost("the service is stopping")
            while self._idle:
                if (worker := self._idle.pop()).process.is_alive():
                    return worker
                self._dismiss(worker)
            self._all.add(worker := _Worker(self._niceness))
            return worker

    def _follow(self, worker: "_Worker", progress: Callable[..., None] | None) -> tuple[str, Any]:
        while worker.pipe.poll(self._silent_seconds):
            match worker.pipe.recv():
                case "progress", figures if progress:
                    progress(*figures)
                    worker.pipe.send("go on")
                case "log", record:
                    logging.getLogger(record.name).handle(record)
                case kind, outcome:
                    return kind, outcome
        raise WorkerLost(f"this work was given up at the limit of {self._silent_seconds} seconds without progress")

    def _dismiss(self, worker: "_Worker") -> None:
        self._all.discard(worker)
        worker.process.kill()
        worker.process.join()


class _Worker:
    def __init__(self, niceness: int) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, its_end = context.Pipe()
        self.process = context.Process(target=_keep_working, args=(its_end, niceness), daemon=True)
        with its_end:
            self.process.start()

    def give(self, job: object, args: tuple[object, ...], kwargs: dict[str, object]) -> None:
        """A file goes as a handle. It needs no name and no copy, so not even a kill leaves somebody's video on disk."""
        files = {place: arg for place, arg in enumerate(args) if isinstance(arg, io.IOBase)}
        rest = [arg for place, arg in enumerate(args) if place not in files]
        self.pipe.send((job, rest, kwargs))
        self.pipe.send(list(files))
        for file in files.values():
            handle = file.fileno()  # A small upload moves from memory to disk here.
            file.flush()
            if sys.platform == "win32":
                handle = msvcrt.get_osfhandle(handle)
            send_handle(self.pipe, handle, self.process.pid)


def _workspace_by_name(workspace: Workspace) -> tuple[Any, ...]:
    from ladon.store.learning import last_change_here

    return _open_workspace, (workspace.data_dir, workspace.db_url, workspace.database.patience, last_change_here())


ForkingPickler.register(Workspace, _workspace_by_name)

# The rest runs in a worker.

_pipe: Connection
_workspaces: dict[object, Workspace] = {}
_last_report: tuple[float, tuple[object, ...]] = (0.0, ())


def _keep_working(pipe: Connection, niceness: int) -> None:
    global _pipe, _last_report
    _pipe = pipe
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    # Ctrl+C reaches the whole process group, and the service lets a job that is under way finish.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(niceness)
    sys.stdout = sys.stderr
    logging.root.addHandler(QueueHandler(SimpleNamespace(put_nowait=lambda record: pipe.send(("log", record)))))
    logging.captureWarnings(True)
    with suppress(EOFError, ConnectionError):
        while True:
            _last_report = (0.0, ())
            _do(pipe.recv_bytes(), pipe.recv())


def _do(request: bytes, places_of_files: list[int]) -> None:
    try:
        with ExitStack() as stack:
            files = [stack.enter_context(_received_file()) for _ in places_of_files]
            job, args, kwargs = ForkingPickler.loads(request)
            for place, file in zip(places_of_files, files, strict=True):
                args.insert(place, file)
            result = job(*args, **kwargs)
        _pipe.send(("returned", result))
    except Exception as error:
        error.add_note(f"In the worker: {traceback.format_exc()}")
        _pipe.send(("raised", error))


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(0)


def _report(share: float, *stage: object) -> None:
    """It waits for an answer, so a job that is cancelled ends here, and never halfway through storing something."""
    global _last_report
    if monotonic() - _last_report[0] > _REPORT_EVERY_SECONDS or stage != _last_report[1]:
        _pipe.send(("progress", (share, *stage)))
        _pipe.recv()
        _last_report = monotonic(), stage


def _received_file() -> io.BufferedReader:
    handle = recv_handle(_pipe)
    if sys.platform == "win32":
        handle = msvcrt.open_osfhandle(handle, os.O_RDONLY)
    os.lseek(handle, 0, os.SEEK_SET)
    return os.fdopen(handle, "rb")


def _open_workspace(data_dir: Path, db_url: str | None, patience: float | None, last_change: int) -> Workspace:
    """It is kept from job to job, until the parent changes a gesture or a model: that must be seen at once."""
    key = (data_dir, db_url, patience, last_change)
    if key not in _workspaces:
        while _workspaces:
            _workspaces.popitem()[1].close()
        workspace = Workspace(data_dir, db_url)
        workspace.database.patience = patience
        _workspaces[key] = workspace
    return _workspaces[key]
