"""Which gestures a model learns from, and which are held back to test it."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ladon.datasets.gestures.gesture import Gesture
from ladon.store.gesture_store import GestureStore

SplitBy = Literal["writer", "sitting", "gesture"]

MOST_OF_A_SYMBOL = 200
_HELD_BACK_SHARE = 0.2
_MOST_HELD_BACK = 0.5

_KEYS: dict[SplitBy, Callable[[Gesture], str]] = {
    "writer": lambda gesture: gesture.writer,
    "sitting": lambda gesture: f"{gesture.writer}\n{gesture.sitting}",
    "gesture": lambda gesture: str(gesture.id),
}


@dataclass(frozen=True)
class Split:
    by: SplitBy
    learned: list[Gesture]
    held_back: list[Gesture]
    """With those marked "tracked wrongly": a game would meet them too, but nothing should be learned from them."""

    def to_json(self) -> dict[str, object]:
        """Counts only. A report outlives a writer who asks to be deleted, so it names nobody."""
        return {"by": self.by, "learned": _counts(self.learned), "held_back": _counts(self.held_back)}


def labelled_gestures(store: GestureStore) -> list[Gesture]:
    """Those that a person labelled and did not throw out, thinned to about ``MOST_OF_A_SYMBOL`` of each."""
    counts = {tally.name: tally.total for tally in store.tallies("label")}
    return [
        replace(gesture, landmarks=[], history=())
        for gesture in (entry.gesture for entry in store.entries())
        if gesture.label
        and not gesture.is_dot
        and gesture.verdict.mark in (None, "tracked_wrongly")
        and _lot(str(gesture.id)) * counts.get(gesture.label, 0) < MOST_OF_A_SYMBOL
    ]


def split(gestures: Sequence[Gesture]) -> Split:
    """By writer; with fewer than three, by sitting; with one sitting, by gesture. It needs two confirmed gestures."""
    confirmed = [gesture for gesture in gestures if gesture.state == "confirmed"]
    counts = _counts(confirmed)
    by: SplitBy = "writer" if counts["writers"] >= 3 else "sitting" if counts["sittings"] >= 2 else "gesture"
    key = _KEYS[by]
    sizes = Counter(map(key, confirmed))
    teaching = sizes.keys() - _choose_held_back(sizes)
    learned = [gesture for gesture in confirmed if key(gesture) in teaching]
    return Split(by, learned, held_back=[gesture for gesture in gestures if key(gesture) not in teaching])


def _counts(gestures: Sequence[Gesture]) -> dict[str, int]:
    writers, sittings = ({*map(key, gestures)} for key in (_KEYS["writer"], _KEYS["sitting"]))
    return {"gestures": len(gestures), "writers": len(writers), "sittings": len(sittings)}


def _choose_held_back(sizes: dict[str, int]) -> set[str]:
    """By lot, and not by the seed: mostly the same people are held back in every run, so no model has seen them."""
    total, held = sum(sizes.values()), 0
    chosen = set()
    for name in sorted(sizes, key=_lot):
        if held >= _HELD_BACK_SHARE * total:
            break
        if held + sizes[name] <= _MOST_HELD_BACK * total:
            chosen.add(name)
            held += sizes[name]
    return chosen


def _lot(name: str) -> float:
    """A number from 0 to 1 that depends on the name alone."""
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:6]) / 2**48
