"""Finding a table among the first lines of a file, with or without a header, and cutting it into cells."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from statistics import median_low, mode
from typing import NamedTuple

from ladon.datasets.errors import BadInput, TooLarge
from ladon.datasets.gestures.formats.read_options import Ambiguous
from ladon.datasets.gestures.formats.text import LONGEST_LINE, Line
from ladon.datasets.strokes import MAX_POINTS

ROWS_LOOKED_AT = 200
MOST_CELLS = 3 * MAX_POINTS + 20
"""In a row."""
REMARKS = ("#", "%", "//", "```")

_DELIMITERS = "\t;| ,"
"""The comma comes last, since it may be a decimal mark."""
_NUMBER = re.compile(r"[+\-−]?(\d+([.,]\d+|\.)?|\.\d+)([eE][+-]?\d+)?")
_SAMPLE = 20_000
"""So many characters of a line show what it is."""

csv.field_size_limit(LONGEST_LINE)


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Without the empty ones that a spreadsheet pads a row with."""
    after_blank: bool = False

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    delimiter: str
    headers: list[list[str]]
    """The last row of them names the columns."""
    head: list[Row]
    """The first rows, to judge the table by."""
    rows: Iterator[Row]
    """All of them, the first too."""

    @property
    def header(self) -> list[str]:
        return self.headers[-1] if self.headers else []

    def column(self, place: int) -> list[str]:
        return [row.cell(place) for row in self.head]

    def asking(self, why: str, option: str, choices: Sequence[str], column: str = "") -> Ambiguous:
        return Ambiguous.asking(why, option, choices, [*self.headers, *(row.cells for row in self.head)], column)


def is_number(cell: str) -> bool:
    return len(cell) < 400 and _NUMBER.fullmatch(cell) is not None


def under_header(first: Sequence[Line], rest: Iterator[Line], is_header: Callable[..., bool]) -> Table | None:
    """The table that the last of the ``first`` lines heads, if it is a header."""
    for delimiter in ",;\t| ":
        *above, header = (_cells(text.lstrip("#% "), delimiter, _SAMPLE) for _, text in first[-2:])
        if is_header(header, may_be_prose=delimiter == " "):
            header = _cells(first[-1][1].lstrip("#% "), delimiter)
            return _table(delimiter, [*(cells for cells in above if len(cells) == len(header)), header], rest)
    return None


def of_numbers(first: Sequence[Line], rest: Iterator[Line]) -> Table | None:
    """The table of numbers that begins among these lines. Above it may be a title, or headings that we do not know."""
    lines = [(at, text) for at, text in first if text.strip() and not text.lstrip().startswith(REMARKS)]
    split = {delimiter: [_cells(text, delimiter, _SAMPLE) for _, text in lines] for delimiter in _DELIMITERS}
    delimiter = max(_DELIMITERS, key=lambda delimiter: sum(map(_is_data, split[delimiter])))
    rows = split[delimiter]
    if not any(map(_is_data, rows[-3:])):
        return None
    width = median_low(len(cells) for cells in rows if _is_data(cells))
    numbered = mode(is_number(cells[0]) for cells in rows if _is_data(cells))
    for (at, _), cells, above in zip(lines, rows, [[], *rows], strict=False):
        numbers = sum(map(is_number, cells))  # A damaged first row must not pass for a title.
        if len(cells) >= min(width, 5) and numbers >= min(2, len(cells) / 2) and is_number(cells[0]) >= numbered:
            is_headed = delimiter != " " and at - 1 in dict(lines) and len(above) == width and all(above[1:])
            return _table(delimiter, [above] * is_headed, chain((line for line in first if line[0] >= at), rest))
    return None


def _is_data(cells: list[str]) -> bool:
    """Names may come first, and then there are only numbers."""
    return sum(1 for _ in takewhile(is_number, reversed(cells))) >= max(2, len(cells) - 4)


def _cells(text: str, delimiter: str, longest: int = LONGEST_LINE) -> list[str]:
    text = text if len(text) <= longest else text[:longest].rpartition(delimiter)[0]
    return next(_rows([(1, text)], delimiter), Row(1, [])).cells


def _table(delimiter: str, headers: list[list[str]], lines: Iterator[Line]) -> Table:
    rows = _rows(lines, delimiter)
    head, cells = [], 0
    for row in islice(rows, ROWS_LOOKED_AT):
        head.append(row)
        if (cells := cells + len(row.cells)) > MOST_CELLS:
            break
    if not head:
        raise BadInput("there are no gestures in it")
    return Table(delimiter, headers, head, chain(head, rows))


def _rows(lines: Iterable[Line], delimiter: str) -> Iterator[Row]:
    """Blank rows and ruled lines are left out."""
    number, after_blank = 0, False

    def texts() -> Iterator[str]:
        nonlocal number
        for number, text in lines:
            if text.count(delimiter) > MOST_CELLS:
                raise TooLarge(f"line {number} has more than the limit of {MOST_CELLS:,} cells")
            yield text.replace("\t", " ").strip() if delimiter == " " else text

    try:
        for given in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True):
            cells = [cell.strip() for cell in given]
            while cells and not cells[-1]:
                cells.pop()
            if is_filled := any(cell.strip("-=_") for cell in cells):
                yield Row(number, cells, after_blank)
            after_blank = not is_filled
    except csv.Error as error:
        raise BadInput(f"line {number}: not valid CSV ({error})") from error
