"""What a person can say about a file that does not explain itself, and what a reader says or asks in return."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self

from ladon.datasets.errors import BadInput

TIME_SHIFTS = {"s": 0, "ms": 3, "us": 6, "ns": 9}
"""How many places the decimal point moves to give seconds."""

_CHOICES = {
    "time_unit": (*TIME_SHIFTS, "none"),
    "label_from": ("file", "folder", "none"),
    "blank_lines": ("stroke", "gesture", "nothing"),
}
_SIZE = re.compile(r"([1-9]\d{0,5})\s*[x×х:]\s*([1-9]\d{0,5})", re.ASCII)
_LONGEST_OPTION = 10_000
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_CELL = 6, 12, 24

_NOTES = {
    "rows_skipped": "rows with no point in them were skipped: {count:,}",
    "hovering_skipped": "points at which the pen was up were left out: {count:,}",
    "unlikely_skipped": "points under half as likely as their gesture's likeliest were left out: {count:,}",
    "tasks_skipped": "Label Studio tasks with no drawing in them were skipped: {count:,}",
    "points_skipped": "key points that are alone under their label were skipped: {count:,}",
    "time_unit_inferred": "the column {column!r} was read in {unit}, going by its steps; --time-unit says otherwise",
    "times_look_like_ms": "the column {column!r} was read in seconds; if it has milliseconds, pass --time-unit ms",
    "split_at_time_restart": "a new gesture was begun wherever the time or the frame starts again: {count:,}",
    "label_from_name": "the label {label!r} comes from the {source}'s name; --label-from says otherwise",
    "blank_lines_lift": "blank lines were read as lifts of the finger: {count:,}; --blank-lines says otherwise",
    "fractions_read_as_square": "the points seem to be fractions of a picture; unless it was square, pass --size",
    "fingertip_path": "this is a table of hand landmarks, so the index fingertip's path is the drawing",
    "columns_assumed": "with no header, the columns were read as {columns}; --columns says otherwise",
    "dots": "gestures of a single point are never learned from: {count:,}",
    "decided_since": "gestures that were decided again since this export stay as they are: {count:,}",
    "columns_ignored": "these columns were not used: {columns}; --columns says what they are",
}
_QUESTIONS = {
    "id_counts_rows": "the column {column!r} differs on every row, so each gesture would be one point",
    "two_columns": "more than one column means {column!r}",
    "unnamed_columns": "the file does not say which columns are x and y",
    "pose_or_path": "a row could be the 21 landmarks of a hand, or the points of a whole gesture",
    "time_unit": "the unit of the column {column!r} cannot be told",
    "two_hands": "the table has more than one hand, and does not say which one draws",
    "label_source": "the file has no label in it, and its name may not be one",
    "time_runs_back": "the time or the frame runs backwards within one stroke",
}


@dataclass(frozen=True)
class ReadOptions:
    """As text, the way that a form or a flag gives them. What is blank is left to the reader."""

    columns: str | None = None
    time_unit: str | None = None
    label_from: str | None = None
    hand: str | None = None
    size: str | None = None
    blank_lines: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        for name in OPTION_NAMES:
            value = (getattr(self, name) or "").strip().casefold() or None
            object.__setattr__(self, name, value)
            if value and len(value) > _LONGEST_OPTION:
                raise BadInput(f"{_flag(name)} is longer than {_LONGEST_OPTION:,} characters")
            if value and value not in _CHOICES.get(name, (value,)):
                raise BadInput(f"{_flag(name)} must be one of {', '.join(_CHOICES[name])}")
        if self.size and not _SIZE.fullmatch(self.size):
            raise BadInput("--size must be the picture's width and height, such as 1280x720")
        try:
            "".encode(self.encoding or "ascii")
        except (LookupError, ValueError):
            raise BadInput("--encoding must name a text encoding, such as utf-8 or cp1250") from None

    @property
    def picture(self) -> tuple[int, int] | None:
        found = _SIZE.fullmatch(self.size or "")
        return (int(found[1]), int(found[2])) if found else None


OPTION_NAMES = tuple(option.name for option in fields(ReadOptions))


@dataclass(frozen=True)
class Note:
    """Something that a reader assumed or left out. ``code`` and ``params`` let a page say it in another language."""

    code: str
    text: str
    params: dict[str, object]


class Ambiguous(BadInput):
    """A file that could be read in more than one way. ``params`` has the option that settles it, and a preview."""

    @classmethod
    def asking(cls, why: str, option: str, choices: Sequence[str], rows: Sequence[list[str]], column: str = "") -> Self:
        preview = [[_shown(cell) for cell in row[:_PREVIEW_COLUMNS]] for row in rows[:_PREVIEW_ROWS]]
        flags = " or ".join(f"{_flag(option)}={shlex.quote(choice)}" for choice in choices)
        lines = "".join(f"\n    {' | '.join(row)}" for row in preview)
        message = f"{_QUESTIONS[why].format(column=_shown(column))}. Pass {flags}. The file begins:{lines}"
        return cls(message, code="ambiguous_file", why=why, option=option, choices=list(choices), preview=preview)


@dataclass
class ReadContext:
    """One pass over one file: what the person said about it, and what its reader found."""

    name: str
    options: ReadOptions = field(default_factory=ReadOptions)
    most_bytes: int | None = None
    """Once it is unzipped."""
    encoding: str | None = None
    """The one that the file was read in."""
    noted: dict[str, dict[str, Any]] = field(default_factory=dict)

    def note(self, code: str, **params: str) -> None:
        self.noted.setdefault(code, {key: _shown(value, 200) for key, value in params.items()})

    def count(self, code: str) -> None:
        self.noted.setdefault(code, {"count": 0})["count"] += 1

    def notes(self) -> list[Note]:
        return [Note(code, _NOTES[code].format(**params), params) for code, params in self.noted.items()]


def _flag(option: str) -> str:
    return f"--{option.replace('_', '-')}"


def _shown(text: str, longest: int = _PREVIEW_CELL) -> str:
    """A file's own text, fit for a terminal and for JSON."""
    return "".join(character if character.isprintable() else "?" for character in text[:longest])
