"""The piece of video that a gesture was cut from, kept only when someone asks for that."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from filelock import FileLock

from ladon.datasets.errors import NotFound
from ladon.referee.workspace import Workspace
from ladon.vision.frames.frame import Frame

_FOLDER = "gesture-clips"
_JOURNAL = ".unsettled"


def clip_path(data_dir: Path, gesture_id: str) -> Path:
    """Only for an id that the store knows: that is what makes it safe as a file name."""
    return data_dir / _FOLDER / f"{gesture_id}.webm"


def video_lock(data_dir: Path) -> FileLock:
    """Whoever adds or deletes video takes it. It dies with its process, so half-done work under it is nobody's."""
    data_dir.mkdir(parents=True, exist_ok=True)
    return FileLock(data_dir / ".kept.lock")


@contextmanager
def journalled(workspace: Workspace, gesture_ids: Collection[str]) -> Iterator[None]:
    """While these gestures' clips are added or deleted. The caller holds the video lock.

    Afterwards, or when the lock is next taken after a kill, each file that the store does not know of is deleted.
    """
    settle_clips(workspace)
    journal = workspace.data_dir / _FOLDER / _JOURNAL
    try:
        if gesture_ids:
            journal.parent.mkdir(parents=True, exist_ok=True)
            journal.write_text("\n".join(gesture_ids), encoding="ascii")
        yield
    finally:
        settle_clips(workspace)


def settle_clips(workspace: Workspace) -> None:
    """Only the journal's clips are looked at: under another ``--db``, the store would know none of the rest."""
    journal = workspace.data_dir / _FOLDER / _JOURNAL
    if not journal.exists():
        return
    store = workspace.gestures
    for gesture_id in filter(str.isalnum, journal.read_text(encoding="ascii", errors="replace").split()):
        with suppress(NotFound):
            if store.get(gesture_id).clip:
                continue
        clip_path(workspace.data_dir, gesture_id).unlink(missing_ok=True)
    journal.unlink()


def write_clip(
    frames: Iterable[Frame], out: Path | IO[bytes], *, longest_side: int = 640, bit_rate: int = 800_000
) -> dict[str, Any] | None:
    """A small WebM, which every browser plays. Gives what places the landmarks over it, or None with no frames."""
    from ladon.vision.frames.writing import VideoWriter  # Beside OpenCV, PyAV warns on macOS.

    note: dict[str, Any] | None = None
    with VideoWriter(out, longest_side, b=str(bit_rate)) as writer:
        for frame in frames:
            note = note or {"start": frame.t, "width": frame.image.shape[1], "height": frame.image.shape[0]}
            writer.write(frame.image, frame.t - note["start"])
    return note
