"""Gestures coming into the store."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import IO, Literal

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.gesture_files import read_gestures
from ladon.datasets.gestures.formats.read_options import Note, ReadOptions
from ladon.datasets.gestures.formats.records import Record, name_from, parse_gesture
from ladon.datasets.gestures.gesture import UNKNOWN_WRITER, Gesture, identify
from ladon.labelling.deck_labels import offers
from ladon.labelling.review import FROM_A_GAME, with_suggestions
from ladon.referee.workspace import Workspace
from ladon.store.gesture_store import Added, Entry

Labels = Literal["keep", "deck", "ask"]
"""What becomes of a label such as ``circle``: it stays, it becomes ``ladon/circle``, or the file is refused."""


@dataclass(frozen=True)
class FileImport:
    counts: Added
    notes: list[Note]
    offers: dict[str, str]
    """The labels that were kept, each with the deck's symbol that it may mean."""


def today() -> str:
    """The sitting of a gesture that names none."""
    return time.strftime("%Y-%m-%d")


def record(workspace: Workspace, given: Record) -> Entry:
    """Store one gesture that a person has just drawn. ``given`` is a row as in an export."""
    gesture = parse_gesture(given)
    gesture = replace(gesture, sitting=gesture.sitting or today(), source=gesture.source or "api")
    return workspace.gestures.add(Entry(gesture))


def queue_played(workspace: Workspace, drawings: Iterable[Record]) -> Added:
    """Put drawings in the queue, none confirmed. A game's have their player's answer as ``suggested``."""
    gestures = [parse_gesture({**row, "label": None, "source": row.get("source") or FROM_A_GAME}) for row in drawings]
    return workspace.gestures.add_new(with_suggestions(workspace, [Entry(g) for g in gestures]))


def restore(workspace: Workspace, given: Record, since: int) -> Entry:
    """Put back a gesture that was deleted after the revision ``since``, unless its writer was deleted for good."""
    store, entry = workspace.gestures, Entry(parse_gesture(given))
    store.add_new(with_suggestions(workspace, [entry]) if entry.gesture.state == "waiting" else [entry], since)
    return store.get(identify(entry.gesture))


def import_file(
    workspace: Workspace,
    file: IO[bytes],
    name: str,
    options: ReadOptions | None = None,
    labels: Labels = "keep",
    writer: str | None = None,
    progress: Callable[[float], None] = lambda share: None,
    most_bytes: int | None = None,
) -> FileImport:
    """All of a gesture file, or none of it. ``writer`` is for the rows that name nobody.

    The file is read twice, so that a bad row or a question is met before anything is written.
    """
    store = workspace.gestures
    since, total, dots = store.revision(), 0, 0
    notes: list[Note] = []
    named: set[str] = set()
    for gesture in read_gestures(file, name, most_bytes, options, notes):
        total, dots = total + 1, dots + gesture.is_dot
        named.update(filter(None, [gesture.label]))
    if dots:
        notes.append(Note("dots", f"gestures of a single point are never learned from: {dots:,}", {"count": dots}))
    meant = offers(workspace.library, named)
    if meant and labels == "ask":
        listed = ", ".join(f"{label} as {full}" for label, full in meant.items())
        raise BadInput(f"{name}: games know {listed}; set labels to deck or keep", code="deck_labels", offers=meant)
    source = name_from(f"file:{base_name(name)}")

    def entries() -> Iterator[Entry]:
        for count, gesture in enumerate(read_gestures(file, name, most_bytes, options), start=1):
            progress(count / total)
            yield Entry(_completed(gesture, source, writer, meant if labels == "deck" else {}))

    return FileImport(store.add_new(entries(), since), notes, {} if labels == "deck" else meant)


def base_name(path: str) -> str:
    """Without its folders, which may tell whose computer it was."""
    return path.replace("\\", "/").rpartition("/")[2]


def _completed(gesture: Gesture, source: str, writer: str | None, renamed: dict[str, str]) -> Gesture:
    if writer and gesture.writer == UNKNOWN_WRITER:
        gesture = replace(gesture, writer=writer)
    if gesture.label in renamed:  # Its id is that of the file's own label, so it is stored once under either.
        gesture = replace(gesture, id=identify(gesture), verdict=replace(gesture.verdict, label=renamed[gesture.label]))
    return replace(gesture, source=gesture.source or source)
