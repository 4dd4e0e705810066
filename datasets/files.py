"""Opening a file that a person named, and writing one whole: a kill or a power cut leaves the earlier as it was."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path

import psutil

from ladon.datasets.errors import BadInput, NotFound

DRAFTS = ".*.ladon-part"
"""The hidden folders in which drafts are made. Each name starts with the id of its process."""


def open_named(path: Path | str) -> BufferedReader:
    """For reading. Errors name the file."""
    if Path(path).is_dir():
        raise BadInput(f"{path}: this is a folder, not a file")
    try:
        return Path(path).open("rb")
    except FileNotFoundError:
        raise NotFound(f"{path}: no such file") from None
    except OSError as error:
        raise BadInput(f"{path}: the file cannot be read ({error.strerror})") from None


@contextmanager
def written_whole(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Gives a draft to make, a file or a folder, which takes the place of ``path`` if the block ends well.

    The draft has the same name, in a scratch folder of its own. With ``private``, only its owner may read it.
    """
    if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        yield path
        return
    target = path.resolve()
    _remove_abandoned(target.parent)
    try:
        scratch = tempfile.TemporaryDirectory(".ladon-part", f".{os.getpid()}-", target.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    with scratch as folder:
        yield (draft := Path(folder, path.name))
        sync(draft)
        if private:
            draft.chmod(0o600)
        elif target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    sync(target.parent)


def write_whole(path: Path, content: bytes, *, private: bool = False) -> None:
    with written_whole(path, private=private) as draft:
        draft.write_bytes(content)


def sync(path: Path) -> None:
    """Have a file, or a folder's list of names, on the disk. Windows and some shares cannot sync a folder."""
    is_file = path.is_file()
    with suppress(*() if is_file else (OSError,)):
        descriptor = os.open(path, os.O_RDWR if is_file else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _remove_abandoned(folder: Path) -> None:
    for scratch in folder.glob(DRAFTS):
        maker = scratch.name[1:].partition("-")[0]
        if maker.isdecimal() and len(maker) < 10 and not psutil.pid_exists(int(maker)):
            shutil.rmtree(scratch, ignore_errors=True)
