"""A gesture: one drawing, who made it, and what people have said that it is."""

import hashlib
import struct
import time
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from ladon.datasets.errors import BadInput
from ladon.datasets.strokes import Strokes

Mark = Literal["garbled", "not_a_drawing", "tracked_wrongly"]
Labeller = Literal["person", "model"]
Action = Literal["added", "decided", "undone"]
State = Literal["waiting", "confirmed", "marked"]

UNKNOWN_WRITER = "unknown"
OUR_GROUP = "ladon"

_ROUNDING_ERROR = 1e-12


@dataclass(frozen=True)
class Verdict:
    """What a person said about a drawing. An empty one leaves it waiting in the queue."""

    label: str | None = None
    mark: Mark | None = None
    trim: tuple[int, int] | None = None
    """The points to keep, counted through all the strokes: the first, and one past the last."""

    def to_json(self) -> dict[str, Any]:
        return {"label": self.label, "mark": self.mark, "trim": list(self.trim) if self.trim else None}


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
        """All its points are in one place, so it has no shape to learn."""
        points = (point for stroke in self.strokes for point in stroke)
        x, y, *_ = next(points)
        slack = _ROUNDING_ERROR * max(1, abs(x), abs(y))
        return all(abs(point[0] - x) <= slack and abs(point[1] - y) <= slack for point in points)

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
            "labelled_by": "person" if self.label else self.suggested_by,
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


def trimmed(strokes: Strokes, trim: tuple[int, int] | None) -> Strokes:
    if trim is None:
        return strokes
    start, stop = trim
    kept = []
    for stroke in strokes:
        kept.append(stroke[max(start, 0) : max(stop, 0)])
        start, stop = start - len(stroke), stop - len(stroke)
    return [stroke for stroke in kept if stroke]


def check_trim(strokes: Strokes, trim: tuple[int, int] | None) -> None:
    points = sum(map(len, strokes))
    if trim and not 0 <= trim[0] < trim[1] <= points:
        raise BadInput(f"trim must be [first, one past the last] of the gesture's {points} points, and keep one")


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
    said = gesture.label or (gesture.suggested if gesture.suggested_by == "person" else None)
    return drawing + hashlib.sha256(f"{copy} {said}".encode()).hexdigest()[:8]
