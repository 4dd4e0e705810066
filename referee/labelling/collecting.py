"""Gestures coming into the store, and going out of it for good."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import IO

from ladon.datasets.exchange.formats import read_gestures
from ladon.datasets.exchange.records import Record, name_from, parse_gesture
from ladon.datasets.gestures import UNKNOWN_WRITER, Gesture
from ladon.referee.labelling.kept_clips import clip_path
from ladon.referee.labelling.review import FROM_A_GAME, with_suggestions
from ladon.referee.workspace import Workspace
from ladon.store.gestures import Added, Entry, GestureStore


def today() -> str:
    """The sitting of a gesture that names none."""
    return time.strftime("%Y-%m-%d")


def record(workspace: Workspace, given: Record) -> Entry:
    """Store one gesture that a person has just drawn. ``given`` is a row as in an export."""
    gesture = parse_gesture(given)
    gesture = replace(gesture, sitting=gesture.sitting or today(), source=gesture.source or "api")
    return GestureStore(workspace.database).add(Entry(gesture))


def queue_played(workspace: Workspace, drawings: Iterable[Record]) -> Added:
    """Put drawings in the queue, none confirmed. A game's have their player's answer as ``suggested``."""
    gestures = [parse_gesture({**row, "label": None, "source": row.get("source") or FROM_A_GAME}) for row in drawings]
    return GestureStore(workspace.database).add_new(with_suggestions(workspace, [Entry(g) for g in gestures]))


def import_file(
    workspace: Workspace,
    file: IO[bytes],
    name: str,
    *,
    writer: str | None = None,
    most_bytes: int | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Added:
    """All of a gesture file, or none if any row is bad. ``writer`` is for the rows that name nobody.

    The file is read twice, first only to check it: one long transaction would hold up every game.
    """
    total = sum(1 for _ in read_gestures(file, name, most_bytes))
    source = name_from(f"file:{base_name(name)}")

    def entries() -> Iterator[Entry]:
        for count, gesture in enumerate(read_gestures(file, name, most_bytes), start=1):
            progress(count / total)
            yield Entry(_with_defaults(gesture, source, writer))

    return GestureStore(workspace.database).add_new(entries())


def remove_gesture(workspace: Workspace, gesture_id: str) -> None:
    GestureStore(workspace.database).remove(gesture_id)
    clip_path(workspace.data_dir, gesture_id).unlink(missing_ok=True)


def remove_writer(workspace: Workspace, writer: str) -> int:
    """Delete all that one writer drew, with its landmarks and clips, and say how many gestures that was."""
    removed = GestureStore(workspace.database).remove_writer(name_from(writer))
    for gesture_id in removed:
        clip_path(workspace.data_dir, gesture_id).unlink(missing_ok=True)
    return len(removed)


def base_name(path: str) -> str:
    """Without its folders, which may tell whose computer it was."""
    return path.replace("\\", "/").rpartition("/")[2]


def _with_defaults(gesture: Gesture, source: str, writer: str | None) -> Gesture:
    if writer and gesture.writer == UNKNOWN_WRITER:
        gesture = replace(gesture, writer=writer)
    return replace(gesture, source=gesture.source or source)
