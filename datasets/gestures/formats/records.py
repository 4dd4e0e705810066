"""Checking a gesture that came from outside. Every format is turned into this one JSON record first."""

import math
import re
import unicodedata
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any, TypeVar, get_args

from ladon.datasets.cards.card import LONGEST_NAME, SYMBOLS_ON_A_CARD
from ladon.datasets.errors import BadInput, errors_within
from ladon.datasets.gestures.gesture import OUR_GROUP, UNKNOWN_WRITER, Action, Change, Gesture, Labeller, Mark, Verdict
from ladon.datasets.strokes import Strokes, check_trim, parse_strokes, trimmed

Record = dict[str, Any]
Word = TypeVar("Word", bound=str)

MARKS: tuple[Mark, ...] = get_args(Mark)
_LABELLERS: tuple[Labeller, ...] = get_args(Labeller)
_ACTIONS: tuple[Action, ...] = get_args(Action)
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
"""What some database, JSON reply or XML file cannot carry."""


def on_line(number: int) -> AbstractContextManager[None]:
    """Name the line in any complaint."""
    return errors_within(f"line {number}")


def parse_gesture(record: Record) -> Gesture:
    """The inverse of ``Gesture.to_json``. Only ``strokes`` is required, and unknown keys are ignored."""
    label = parse_name(record.get("label"), "label")
    suggested = parse_name(record.get("suggested"), "suggested")
    suggested_by = _choice(record.get("suggested_by"), _LABELLERS, "suggested_by")
    labelled_by = _choice(record.get("labelled_by"), _LABELLERS, "labelled_by")
    confirmed = record.get("confirmed")
    if confirmed is not None and not isinstance(confirmed, bool):
        raise BadInput("confirmed must be true or false")
    if unconfirmed := label if confirmed is False or (labelled_by == "model" and not confirmed) else None:
        label, suggested, suggested_by = None, label, labelled_by
    drawn, trim = _drawing(record)
    gesture = Gesture(
        drawn,
        writer=parse_name(record.get("writer"), "writer") or UNKNOWN_WRITER,
        verdict=Verdict(label, _choice(record.get("mark"), MARKS, "mark"), trim),
        id=record["id"] if isinstance(record.get("id"), str) else None,
        sitting=parse_name(record.get("sitting"), "sitting"),
        source=parse_name(record.get("source"), "source"),
        group=parse_name(record.get("group"), "group") or OUR_GROUP,
        split=parse_name(record.get("split"), "split") or "train",
        suggested=suggested,
        suggested_by=(suggested_by or "person") if suggested else None,
        candidates=_candidates(record.get("candidates")),
        landmarks=_landmarks(record.get("landmarks")),
        history=tuple(_change(entry, drawn) for entry in _list(record.get("history"), "history")),
        unconfirmed=unconfirmed,
    )
    return replace(gesture, created=record["created"]) if _is_number(record.get("created")) else gesture


def details(gesture: Gesture) -> Record:
    """What another tool's format has no place for. It goes along in one extra field, so nothing is lost."""
    placed = ("label", "writer", "strokes", "id", "confirmed", "labelled_by")
    return {key: value for key, value in gesture.to_json().items() if key not in placed and value is not None}


def tidy_name(name: str) -> str:
    """One spelling for names that look the same: macOS writes «й» as two characters."""
    return unicodedata.normalize("NFC", name).strip()


def parse_name(value: object, what: str) -> str | None:
    """A label, a writer or the like; None if it is blank. Many data sets number theirs."""
    if isinstance(value, int) and not isinstance(value, bool):
        value = str(value)
    if value is None:
        return None
    if not isinstance(value, str) or len(name := tidy_name(value)) > LONGEST_NAME:
        raise BadInput(f"{what} must be text of at most {LONGEST_NAME} characters")
    if _UNWRITABLE.search(name):
        raise BadInput(f"{what} has a control character in it")
    return name or None


def require_name(value: object, what: str) -> str:
    if name := parse_name(value, what):
        return name
    raise BadInput(f"{what} must not be empty")


def name_from(text: str) -> str:
    """A file's name, which may be anything, made fit to store."""
    return tidy_name(tidy_name(_UNWRITABLE.sub("?", text))[:LONGEST_NAME])


def base_name(path: str) -> str:
    """Without its folders, which may tell whose computer it was."""
    return path.replace("\\", "/").rpartition("/")[2]


def _drawing(record: Record) -> tuple[Strokes, tuple[int, int] | None]:
    """The untrimmed drawing is believed only while ``strokes``, which people can see and edit, is a cut of it."""
    if record.get("strokes") is None:
        raise BadInput('the gesture has no "strokes"')
    strokes = parse_strokes(record["strokes"])
    if not strokes:
        raise BadInput("strokes has no points")
    if record.get("untrimmed") is not None:
        whole = parse_strokes(record["untrimmed"], "untrimmed")
        trim = _trim(record.get("trim"), whole)
        if trimmed(whole, trim) == strokes:
            return whole, trim
    return strokes, None


def _trim(value: object, strokes: Strokes) -> tuple[int, int] | None:
    if value is None:
        return None
    if not isinstance(value, list) or len(value) != 2 or any(type(end) is not int for end in value):
        raise BadInput("trim must be two whole numbers")
    check_trim(strokes, (value[0], value[1]))
    return value[0], value[1]


def _change(entry: object, strokes: Strokes) -> Change:
    if not isinstance(entry, dict) or not _is_number(entry.get("at")):
        raise BadInput('each entry of history must be an object with "at", in Unix seconds')
    try:
        trim = _trim(entry.get("trim"), strokes)
    except BadInput:
        trim = None  # The strokes were edited since.
    verdict = Verdict(parse_name(entry.get("label"), "label"), _choice(entry.get("mark"), MARKS, "mark"), trim)
    return Change(entry["at"], _choice(entry.get("action"), _ACTIONS, "action") or "decided", verdict)


def _candidates(value: object) -> tuple[str, ...]:
    names = _list(value, "candidates")
    if len(names) > SYMBOLS_ON_A_CARD:
        raise BadInput("candidates must be the names on one card, five at most")
    return tuple(name for given in names if (name := parse_name(given, "a candidate")))


def _landmarks(value: object) -> list[Record]:
    frames = _list(value, "landmarks")
    for frame in frames:
        if not (isinstance(frame, dict) and _is_number(frame.get("t")) and _is_plain(frame, depth=4)):
            raise BadInput('each entry of landmarks must be an object with "t", and finite numbers for its points')
    return frames


def _is_plain(value: object, depth: int) -> bool:
    """Shallow JSON that can be written out again. Which points a frame holds is the tracker's business."""
    if isinstance(value, list | dict):
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        return depth > 0 and all(_is_plain(part, depth - 1) for part in parts)
    if isinstance(value, str):
        return not _UNWRITABLE.search(value)
    return value is None or isinstance(value, bool) or _is_number(value)


def _is_number(value: Any) -> bool:
    return (type(value) is float and math.isfinite(value)) or (type(value) is int and abs(value) < 2**53)


def _list(value: object, what: str) -> list[Any]:
    if value is not None and not isinstance(value, list):
        raise BadInput(f"{what} must be a list")
    return value or []


def _choice(value: object, choices: tuple[Word, ...], what: str) -> Word | None:
    if value is None or value == "":
        return None
    if isinstance(value, str) and (word := value.strip().lower()) in choices:
        return word
    raise BadInput(f"{what} must be one of {', '.join(choices)}")
