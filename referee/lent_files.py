"""Lending an upload to a worker process, so that not even a kill leaves somebody's video in the temporary folder."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_PREFIX = "ladon-upload-"
_OPEN_FILES = Path("/proc/self/fd")


@contextmanager
def lent_to_workers(upload: BinaryIO) -> Iterator[Path]:
    """A path at which another process can read ``upload``, until the block ends.

    On Linux that is the file itself, though it has no name. Elsewhere it is a copy, and ``remove_abandoned`` clears up
    after a kill.
    """
    upload.seek(0)
    if _OPEN_FILES.is_dir():
        number = upload.fileno()  # A small upload moves from memory to disk here.
        upload.flush()
        yield _OPEN_FILES.resolve() / str(number)
        return
    with tempfile.TemporaryDirectory(prefix=f"{_PREFIX}{os.getpid()}-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "video")
        with path.open("wb") as named:
            shutil.copyfileobj(upload, named)
        yield path


def remove_abandoned() -> None:
    """Delete the copies of processes that are gone."""
    import psutil

    with suppress(OSError):
        for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*-*"):
            lender = folder.name.removeprefix(_PREFIX).partition("-")[0]
            if lender.isdecimal() and len(lender) < 10 and not psutil.pid_exists(int(lender)):
                shutil.rmtree(folder, ignore_errors=True)
