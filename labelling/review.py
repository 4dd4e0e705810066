"""The model's help with reviewing: a suggested label, how certain it is, and doubts about confirmed ones."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from ladon.datasets.cards.card import SYMBOLS_ON_A_CARD
from ladon.datasets.gestures.gesture import Gesture
from ladon.labelling.duplicates import find_duplicates
from ladon.labelling.gallery import Gallery
from ladon.referee.workspace import Workspace
from ladon.store.gesture_store import Entry

FROM_A_GAME = "game"

_SHARPNESS = 20.0
"""Log odds for each unit of likeness."""
_ALIKE = 0.65
"""Below this a drawing is probably none of the known symbols."""
_MISLABEL_MARGIN = 0.25
_PROMPT_FLOOR, _PROMPT_MARGIN = 0.55, 0.1
_BATCH = 200


@dataclass(frozen=True)
class CheckResult:
    mislabels: int
    duplicates: int


def with_suggestions(workspace: Workspace, entries: list[Entry]) -> list[Entry]:
    """The same entries, with those that wait made ready for the queue."""
    gestures = [entry.gesture for entry in entries if entry.gesture.state == "waiting"]
    if not gestures:
        return entries
    all_played = all(gesture.source == FROM_A_GAME and gesture.candidates for gesture in gestures)
    on_cards = {name for gesture in gestures for name in gesture.candidates}
    scores = Gallery(workspace, on_cards if all_played else None).scores(gestures)
    return [_suggested(entry, next(scores)) if entry.gesture.state == "waiting" else entry for entry in entries]


def is_like(workspace: Workspace, gesture: Gesture, label: str) -> bool:
    """Whether the model sees that symbol in a drawing, and no other that is much more like it."""
    alike = next(Gallery(workspace, [label]).scores([gesture]))
    best = max(alike.values())
    return not gesture.is_dot and label in alike and alike[label] >= max(_PROMPT_FLOOR, best - _PROMPT_MARGIN)


def check_store(workspace: Workspace, progress: Callable[[float], None] = lambda share: None) -> CheckResult:
    """Go through every gesture with today's model and examples. No label is changed."""
    store = workspace.gestures
    revision, total = store.unchecked_revision(), max(1, store.total().total)

    def unmarked(start: float, share: float) -> Iterator[Entry]:
        for done, entry in enumerate(store.entries()):
            progress(start + share * min(1, done / total))
            if entry.gesture.state != "marked":
                yield entry

    duplicates = find_duplicates(entry.gesture for entry in unmarked(0, 0.2))
    gallery, entries = Gallery(workspace), unmarked(0.2, 0.8)
    found: Counter[str] = Counter()
    while batch := list(islice(entries, _BATCH)):
        scores = gallery.scores([entry.gesture for entry in batch])
        notes = [(old, _reviewed(old, alike, duplicates)) for old, alike in zip(batch, scores, strict=True)]
        store.annotate([(old, new) for old, new in notes if old != new])
        found.update(kind for _, new in notes for kind in new.doubt or ())
    if revision is not None:
        store.set_checked(revision)
    return CheckResult(found["looks_like"], found["duplicate_of"])


def _reviewed(entry: Entry, alike: dict[str, float], duplicates: dict[str, str]) -> Entry:
    gesture = entry.gesture
    doubt = None
    if gesture.id in duplicates:
        doubt = {"duplicate_of": duplicates[gesture.id]}
    elif other := _better_label(gesture, alike):
        doubt = {"looks_like": other}
    entry = replace(entry, doubt=None if gesture.vouched_for else doubt).doubting_a_dot()
    return _suggested(entry, alike) if gesture.state == "waiting" else entry


def _better_label(gesture: Gesture, alike: dict[str, float]) -> str | None:
    """A label with nothing else to compare with is not in ``alike``, and is never doubted."""
    if gesture.label not in alike:
        return None
    best, score = next(iter(alike.items()))
    return best if score > max(_ALIKE, alike[gesture.label] + _MISLABEL_MARGIN) else None


def _suggested(entry: Entry, alike: dict[str, float]) -> Entry:
    """What a person or a prompt suggested stays, and the model only says how likely it finds that."""
    gesture = entry.gesture
    on_card = {name: score for name, score in alike.items() if name in gesture.candidates}
    if gesture.source == FROM_A_GAME and on_card:
        alike = on_card
    elif gesture.source != FROM_A_GAME:
        gesture = replace(gesture, candidates=tuple(islice(alike, SYMBOLS_ON_A_CARD)))
    if gesture.suggested_by in (None, "model"):
        gesture = replace(gesture, suggested=next(iter(alike)), suggested_by="model")
    odds = {name: math.exp(_SHARPNESS * (score - _ALIKE)) for name, score in alike.items()}
    certainty = odds.get(str(gesture.suggested), 0.0) / (1 + sum(odds.values()))
    return replace(entry, gesture=gesture, certainty=round(certainty, 4))
