"""Changes that reach both the store and the video beside it: deleting, naming another writer, tidying after a kill."""

import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ladon.datasets.errors import BadInput, NotFound
from ladon.datasets.gestures.formats.records import name_from
from ladon.datasets.gestures.gesture import TAKE_SOURCE, identify
from ladon.labelling.kept_clips import clip_path, journalled, settle_clips, video_lock
from ladon.labelling.sittings.sitting_folders import Sittings
from ladon.referee.workspace import Workspace
from ladon.store import open_imports
from ladon.store.gesture_store import Entry
from ladon.store.tallies import Tally


@dataclass(frozen=True)
class Removal:
    """What goes with a person: their gestures, the sittings that they were in, and what others drew on their palm."""

    removed: int
    sittings: int = 0
    others: dict[str, int] = field(default_factory=dict)


def people(workspace: Workspace) -> list[Tally]:
    """The writers, largest first, and then those who were in a sitting but have no gesture."""
    writers = workspace.gestures.tallies("writer")
    filmed = {name for sitting in Sittings(workspace).all() for name in (sitting.drawer, sitting.palm)}
    return [*writers, *map(Tally, sorted(filmed - {tally.name for tally in writers}))]


def removal_of(workspace: Workspace, writer: str) -> Removal:
    """What ``remove_writer`` would delete."""
    store, name = workspace.gestures, name_from(writer)
    own = sum(tally.total for tally in store.tallies("writer") if tally.name == name)
    theirs = Sittings(workspace).of_person(name)
    others = Counter(s.drawer for s in theirs if s.drawer != name for _ in store.of_sitting(s.id, s.drawer))
    return Removal(own, len(theirs), dict(others))


def remove_gesture(workspace: Workspace, gesture_id: str) -> None:
    store = workspace.gestures
    with video_lock(workspace.data_dir), journalled(workspace, [gesture_id] if store.get(gesture_id).clip else []):
        store.remove(gesture_id)


def remove_writer(workspace: Workspace, writer: str) -> Removal:
    """Delete all that one writer drew, with its landmarks and clips, and every sitting that they were in."""
    store, name = workspace.gestures, name_from(writer)
    removal = removal_of(workspace, name)
    with Sittings(workspace).removing_person(name), journalled(workspace, store.with_clips(name)):
        removal = replace(removal, removed=len(store.remove_writer(name)))
    if not (removal.removed or removal.sittings):
        raise NotFound(f"there are no gestures or sittings of {writer[:80]!r}", code="no_writer", writer=name)
    return removal


def change_writer(workspace: Workspace, gesture_id: str, writer: str) -> Entry:
    """An id is made from the writer, so the gesture comes back under a new one."""
    store = workspace.gestures
    with video_lock(workspace.data_dir):
        old = store.get(gesture_id)
        if old.gesture.writer == writer:
            return old
        if (old.gesture.source or "").startswith(TAKE_SOURCE):
            raise BadInput("a sitting's drawer is named in its consent, and cannot be changed", code="sitting_writer")
        new_id = identify(replace(old.gesture, writer=writer))
        with suppress(NotFound):
            store.get(new_id)
            raise BadInput(f"{writer!r} has this very gesture already", code="writer_has_it", writer=writer)
        with journalled(workspace, [gesture_id, new_id] if old.clip else []):
            if old.clip:
                with suppress(FileNotFoundError):
                    shutil.copyfile(clip_path(workspace.data_dir, gesture_id), clip_path(workspace.data_dir, new_id))
            return store.swap(gesture_id, lambda now: replace(now, gesture=replace(now.gesture, writer=writer)))


def tidy_up(workspace: Workspace) -> None:
    """Delete what a kill left half done."""
    if any((workspace.data_dir / folder).is_dir() for folder in ("sittings", "gesture-clips")):
        with Sittings(workspace).video_lock():
            settle_clips(workspace)
    open_imports.sweep(workspace.database)
