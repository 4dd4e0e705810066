"""A gesture: one drawing, who made it, and what people have said that it is."""

import hashlib
import struct
import time
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from ladon.datasets.strokes import Strokes, check_trim, is_dot, trimmed

Mark = Literal["garbled", "not_a_drawing", "tracked_wrongly"]
Labeller = Literal["person", "model", "prompt"]
"""A ``prompt`` is the symbol that the writer was asked to draw."""
Action = Literal["added", "decided", "undone"]
State = Literal["waiting", "confirmed", "marked"]

UNKNOWN_WRITER = "unknown"
OUR_GROUP = "ladon"
TAKE_SOURCE = "sitting:"
"""With the take's number, the source of the gesture that a sitting's take gives."""


@dataclass(frozen=True)
class Verdict:
    """What a person said about a drawing. An empty one leaves it waiting in the queue."""

    label: str | None = None
    mark: Mark | None = None
    trim: tuple[int, int] | None = None
    """The points to keep, counted through all the strokes: the first, and one past the last."""

    def to_json(self) -> dict[str, Any]:
        return {"label": self.label, "mark": self.mark, "trim": list(self.trim) if self.trim else None}

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.label or "no label", self.mark, self.trim and "trimmed"]))


@dataclass(frozen=True)
class Change:
    """A line of a gesture's history, with the verdict that stood after it."""

    at: float
    action: Action
    verdict: Verdict

    def to_json(self) -> dict[str, Any]:
        return {"at": self.at, "action": self.action, **self.verdict.to_json()}


@dataclass(frozen=True)
class Gesture:
    """Only ``verdict.label`` ever reaches recognition. A suggestion is kept apart, so it cannot by mistake."""

    drawn: Strokes
    """As it was recorded. Trimming never changes it."""
    writer: str = UNKNOWN_WRITER
    verdict: Verdict = Verdict()
    id: str | None = None
    """Given by the store."""
    sitting: str | None = None
    source: str | None = None
    group: str = OUR_GROUP
    split: str = "train"
    created: float = field(default_factory=lambda: now())
    suggested: str | None = None
    suggested_by: Labeller | None = None
    candidates: tuple[str, ...] = ()
    """Labels to offer a reviewer: the card that was in play, or else the model's best five."""
    landmarks: list[dict[str, Any]] = field(default_factory=list)
    history: tuple[Change, ...] = ()
    unconfirmed: str | None = field(default=None, compare=False)
    """A label that its row in a file had, but called unconfirmed. It is never stored."""

    @property
    def label(self) -> str | None:
        return self.verdict.label

    @property
    def strokes(self) -> Strokes:
        return trimmed(self.drawn, self.verdict.trim)

    @property
    def state(self) -> State:
        return "marked" if self.verdict.mark else "confirmed" if self.label else "waiting"

    @property
    def is_dot(self) -> bool:
        return is_dot(self.strokes)

    @property
    def is_decided(self) -> bool:
        """A person has given a verdict since it was added, and has not undone it."""
        return len(self._standing()) > 1

    @property
    def decided_at(self) -> float:
        """When a person last gave a verdict or undid one; 0 if nobody has."""
        return self.history[-1].at if len(self.history) > 1 else 0

    @property
    def labelled_by(self) -> Labeller | None:
        """Who gave the label, or until there is one, the suggestion."""
        is_prompts = (self.label, self.suggested_by) == (self.suggested, "prompt") and not self.is_decided
        return "person" if self.label and not is_prompts else self.suggested_by

    @property
    def vouched_for(self) -> bool:
        """A person looked at its label a second time and kept it, so nobody need doubt it again."""
        labels = [verdict.label for verdict in self._standing()[-2:]]
        return self.label is not None and labels == [self.label] * 2

    def stored_as(self, gesture_id: str) -> Self:
        """With its id, and with a history that ends in its verdict."""
        history = self.history
        if not history or history[-1].verdict != self.verdict:
            history = (*history, Change(self.created, "added", self.verdict))
        return replace(self, id=gesture_id, history=history)

    def prompted(self, label: str, is_agreed: bool) -> Self:
        """Drawn to a prompt. That is its label only if the model agrees; otherwise it waits for a person."""
        return replace(self, verdict=Verdict(label if is_agreed else None), suggested=label, suggested_by="prompt")

    def with_decisions_of(self, earlier: "Gesture") -> Self:
        """Another path for the same drawing. What people decided stays, and a trim keeps its span of time."""
        if not earlier.is_decided:
            return self
        old, new = ([point[-1] for stroke in each.drawn for point in stroke] for each in (earlier, self))

        def moved(verdict: Verdict) -> Verdict:
            if verdict.trim is None or old == new:
                return verdict
            start = bisect_left(new, old[verdict.trim[0]]) if verdict.trim[0] else 0
            stop = bisect_right(new, old[verdict.trim[1] - 1]) if verdict.trim[1] < len(old) else len(new)
            return replace(verdict, trim=(start, stop) if start < stop else None)

        later = (replace(change, verdict=moved(change.verdict)) for change in earlier.history[1:])
        history = (Change(earlier.created, "added", self.verdict), *later)
        return replace(self, created=earlier.created, verdict=history[-1].verdict, history=history)

    def decided(self, verdict: Verdict) -> Self:
        check_trim(self.drawn, verdict.trim)
        return self._changed("decided", verdict)

    def undone(self) -> Self | None:
        """Back to the verdict before the last one that stands, or None if there is none. History only grows."""
        standing = self._standing()
        return self._changed("undone", standing[-2]) if len(standing) > 1 else None

    def to_json(self) -> dict[str, Any]:
        """A row of a stroke file, and then all that we know besides. What is empty is left out."""
        row = {
            "label": self.label,
            "writer": self.writer,
            "group": self.group,
            "split": self.split,
            "strokes": self.strokes,
            "id": self.id,
            "sitting": self.sitting,
            "source": self.source,
            "created": self.created,
            "confirmed": self.label is not None,
            "labelled_by": self.labelled_by,
        }
        optional = {
            "suggested": self.suggested,
            "suggested_by": self.suggested_by,
            "candidates": list(self.candidates),
            "mark": self.verdict.mark,
            "trim": self.verdict.to_json()["trim"],
            "untrimmed": self.drawn if self.verdict.trim else None,
            "history": [change.to_json() for change in self.history],
            "landmarks": self.landmarks,
        }
        return row | {key: value for key, value in optional.items() if value}

    def _standing(self) -> list[Verdict]:
        """The verdicts so far, without those that were undone."""
        standing: list[Verdict] = []
        for change in self.history:
            standing = standing[:-1] if change.action == "undone" else [*standing, change.verdict]
        return standing

    def _changed(self, action: Action, verdict: Verdict) -> Self:
        return replace(self, verdict=verdict, history=(*self.history, Change(now(), action, verdict)))


def now() -> float:
    """Unix seconds, to the millisecond."""
    return round(time.time(), 3)


def identify(gesture: Gesture, copy: int = 0) -> str:
    """An id made from the content, so that a gesture read twice is stored once.

    Its first part covers only the writer and the drawing, which never change. So the id in an export is still
    believed after a relabelling, but not on a row that was copied and given other strokes, nor another tool's id.
    """
    digest = hashlib.sha256(gesture.writer.encode())
    for stroke in gesture.drawn:
        numbers = [float(value) + 0.0 for point in stroke for value in point]  # adding 0.0 turns -0.0 into 0.0
        digest.update(struct.pack(f"<I{len(numbers)}d", len(stroke), *numbers))
    drawing = digest.hexdigest()[:20]
    given = gesture.id or ""
    if not copy and len(given) == 28 and given.startswith(drawing) and set(given) <= set("0123456789abcdef"):
        return given
    said = gesture.label or (gesture.suggested if gesture.suggested_by != "model" else None)
    return drawing + hashlib.sha256(f"{copy} {said}".encode()).hexdigest()[:8]
