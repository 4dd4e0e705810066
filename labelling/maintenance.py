"""Changes that reach both the store and the video beside it: deleting, naming another writer, tidying after a kill."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, replace

from ladon.datasets.errors import BadInput, NotFound
from ladon.datasets.gestures.formats.records import name_from
from ladon.datasets.gestures.gesture import identify
from ladon.labelling.kept_clips import clip_path, journalled, settle_clips
from ladon.labelling.sittings.sitting_folders import SOURCE, Sittings
from ladon.labelling.video_lock import video_lock
from ladon.referee.workspace import Workspace
from ladon.store import open_imports
from ladon.store.gesture_store import Entry


@dataclass(frozen=True)
class Removed:
    gestures: int
    sittings: int


def remove_gesture(workspace: Workspace, gesture_id: str) -> None:
    store = workspace.gestures
    with video_lock(workspace.data_dir), journalled(workspace, [gesture_id] if store.get(gesture_id).clip else []):
        store.remove(gesture_id)


def remove_writer(workspace: Workspace, writer: str) -> Removed:
    """Delete all that one writer drew, with its landmarks and clips, and every sitting that they were in."""
    store, sittings, name = workspace.gestures, Sittings(workspace), name_from(writer)
    with sittings.removing_person(name) as theirs, journalled(workspace, store.with_clips(name)):
        removed = Removed(len(store.remove_writer(name)), theirs)
    if not (removed.gestures or removed.sittings):
        raise NotFound(f"there are no gestures by {writer[:80]!r}", code="no_writer", writer=name)
    return removed


def change_writer(workspace: Workspace, gesture_id: str, writer: str) -> Entry:
    """An id is made from the writer, so the gesture comes back under a new one."""
    store = workspace.gestures
    with video_lock(workspace.data_dir):
        old = store.get(gesture_id)
        if old.gesture.writer == writer:
            return old
        if (old.gesture.source or "").startswith(SOURCE):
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
