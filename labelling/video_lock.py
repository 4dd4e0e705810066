"""The lock on the video in a data folder. Whoever adds or deletes some takes it, whatever their process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock


@contextmanager
def video_lock(data_dir: Path) -> Iterator[None]:
    """The system frees the lock when its process dies, so half-done work that is found under it is nobody's."""
    data_dir.mkdir(parents=True, exist_ok=True)
    with FileLock(data_dir / ".kept.lock"):
        yield
