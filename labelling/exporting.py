"""Exporting the store, or a part of it, as a data set."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.gesture_files import FormatName, write_gestures
from ladon.store.gesture_store import GestureStore, Selection

Split = Literal["train", "test", "both"]


def export(
    store: GestureStore, format_name: FormatName, which: Selection, split: Split | None = None, test_share: float = 0.2
) -> Iterator[bytes]:
    """With ``split``, each gesture's own is set to ``train`` or ``test`` by its writer, and one side or both are given.

    The same writers always fall the same way, so the two sides can be exported one after the other.
    """
    if not (writers := store.writers(which)) and (which.labels or which.writers or which.sittings):
        raise BadInput("no gesture is of those labels, writers and sittings", code="nothing_chosen")
    if split is None:
        return store.export(format_name, which)
    people = sorted({name.casefold() for name in writers}, key=lambda name: hashlib.sha256(name.encode()).digest())
    if len(people) < 2:
        raise BadInput("a split by writer needs the gestures of two writers or more", code="too_few_writers")
    tested = set(people[: min(max(1, round(test_share * len(people))), len(people) - 1)])
    gestures = (entry.gesture for entry in store.entries(which))
    placed = (replace(g, split="test" if g.writer.casefold() in tested else "train") for g in gestures)
    return write_gestures((gesture for gesture in placed if split in (gesture.split, "both")), format_name)
