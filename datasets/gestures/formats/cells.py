"""Numbers, times, flags and names, as people and their tools write them."""

import math
import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.records import tidy_name

_NO_VALUE = ("", "nan", "none", "null", "na", "n/a")
_YES = re.compile(r"true|yes|on|wahr|prawda|vrai|истина|да|.*(down|start|press)")
_NO = re.compile(r"false|no|off|falsch|fałsz|faux|ложь|нет|.*(up|end|release|hover)")
_FORMULA = re.compile(r"'*[=+\-@]")
_CLOCK = re.compile(r"(\d{1,3}):(\d\d):(\d\d(?:[.,]\d{1,9})?)", re.ASCII)
_DATE = re.compile(r"\d{4}-\d\d-\d\d[T ]")


class Numbers:
    """Reads the numbers of one file, which may have decimal points or decimal commas, but not both."""

    _NUMBER = re.compile(r"[+-]?(?:\d+([.,])?\d*|([.,])\d+)(?:[eE][+-]?\d{1,4})?", re.ASCII)
    _GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:( )\d{3})+(?:[.,]\d+)?|[+-]?[1-9]\d{0,2}(?:([.,])\d{3})+(?!\2)[.,]\d+")
    _THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")

    def __init__(self, commas_may_group: bool = False) -> None:
        self._commas_may_group = commas_may_group
        self._mark: str | None = None
        self._is_mark_proven = False
        self._largest_whole = 0.0
        self._least_doubtful = (math.inf, 0, "")

    def read(self, text: str, what: str, *, shift: int = 0, line: int = 0) -> float:
        """Whole numbers stay whole. A ``shift`` of 3 reads milliseconds as seconds, with no rounding."""
        plain = unicodedata.normalize("NFKC", text).strip().replace("\u2212", "-")
        if grouped := self._GROUPED.fullmatch(plain):
            plain = plain.replace(grouped[1] or grouped[2], "")
        found = self._NUMBER.fullmatch(plain) if len(plain) < 400 else None
        if found is None:
            raise BadInput(f"{what} must be a number, and is {text[:40]!r}" if plain else f"{what} is empty")
        mark, digits = found[1] or found[2], plain.replace(",", ".")
        if mark and self._mark not in (None, mark):
            raise BadInput(f"{what} is {plain!r}, but earlier numbers have {self._mark!r} as their decimal mark")
        if not math.isfinite(value := float(Decimal(digits).scaleb(-shift) if shift else digits)):
            raise BadInput(f"{what} is not a finite number")
        self._mark = mark or self._mark
        if not mark:
            self._largest_whole = max(self._largest_whole, abs(float(digits)))
        elif self._is_mark_proven or not self._THOUSANDS.fullmatch(plain):
            self._is_mark_proven = True
        else:
            self._least_doubtful = min(self._least_doubtful, (abs(float(digits)), line, f"{what} is {plain!r}"))
        return int(digits) if not shift and digits.lstrip("+-").isdigit() else value

    def refuse_doubtful(self) -> None:
        """At the file's end. Unless another number proves the mark decimal, ``1.100`` beside 950 may well be 1100."""
        value, line, cell = self._least_doubtful
        is_likely = value * math.sqrt(1000) < self._largest_whole or (self._commas_may_group and self._mark == ",")
        if is_likely and not self._is_mark_proven:
            mend = "write thousands with no mark, or give a fraction a fourth decimal"
            raise BadInput(f"line {line}: {cell}, which could be a fraction or thousands; {mend}")


def is_missing(cell: str) -> bool:
    return cell.casefold() in _NO_VALUE


def level(cell: str) -> float | None:
    """A number, or a word such as TRUE or pointerdown as 1 or 0."""
    with suppress(ValueError):
        return number if math.isfinite(number := float(cell.replace(",", ".").replace("\u2212", "-"))) else None
    return 1 if _YES.fullmatch(cell.casefold()) else 0 if _NO.fullmatch(cell.casefold()) else None


def written_time(cell: str) -> float | None:
    """``0:00:01.033``, or an ISO date and time, in seconds."""
    if found := _CLOCK.fullmatch(cell):
        return round(3600 * int(found[1]) + 60 * int(found[2]) + float(found[3].replace(",", ".")), 9)
    if _DATE.match(cell):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(cell)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None


def as_text(name: str) -> str:
    """A spreadsheet would run ``=1+1``. An apostrophe makes it text, and ``as_name`` takes the apostrophe off."""
    return f"'{name}" if _FORMULA.match(name) else name


def as_name(cell: str) -> str:
    return tidy_name(cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell)
