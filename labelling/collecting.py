"""Gestures that were just drawn, coming into the store."""

import time
from collections.abc import Iterable
from dataclasses import replace

from ladon.datasets.gestures.formats.records import Record, parse_gesture
from ladon.datasets.gestures.gesture import identify
from ladon.labelling.review import FROM_A_GAME, is_like, with_suggestions
from ladon.referee.workspace import Workspace
from ladon.store.gesture_store import Added, Entry


def record(workspace: Workspace, given: Record, *, prompted: bool = False) -> Entry:
    """Store one gesture, given as a row of an export. With ``prompted``, its label is only what was asked for."""
    gesture = parse_gesture(given)
    gesture = replace(gesture, sitting=gesture.sitting or time.strftime("%Y-%m-%d"), source=gesture.source or "api")
    if prompted and gesture.label:
        gesture = gesture.prompted(gesture.label, is_like(workspace, gesture, gesture.label))
    return workspace.gestures.add(*with_suggestions(workspace, [Entry(gesture)]))


def queue_played(workspace: Workspace, drawings: Iterable[Record]) -> Added:
    """Put drawings in the queue, none confirmed. A game's have their player's answer as ``suggested``."""
    gestures = [parse_gesture({**row, "label": None, "source": row.get("source") or FROM_A_GAME}) for row in drawings]
    return workspace.gestures.add_new(with_suggestions(workspace, [Entry(g) for g in gestures]))


def restore(workspace: Workspace, given: Record, since: int) -> Entry:
    """Put back a gesture that was deleted after the revision ``since``, unless its writer was deleted for good."""
    store, gesture = workspace.gestures, parse_gesture(given)
    store.add_new(with_suggestions(workspace, [Entry(gesture)]), since)
    return store.get(identify(gesture))
