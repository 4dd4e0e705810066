"""Finding a table among the first lines of a file, with or without a header, and cutting it into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from statistics import median_low

from ladon.datasets.errors import BadInput, TooLarge
from ladon.datasets.gestures.formats.headings import names_points
from ladon.datasets.gestures.formats.text import LONGEST_LINE, Line
from ladon.datasets.strokes import MAX_POINTS

ROWS_LOOKED_AT = 200
MOST_CELLS = 3 * MAX_POINTS + 20
"""In a row."""

_DELIMITERS = ("\t", ";", "|", " ", ",")
"""The comma comes last, since it may be a decimal mark."""
_NUMBER = re.compile(r"[+\-−]?(\d+([.,]\d+|\.)?|\.\d+)([eE][+-]?\d+)?")
_SAMPLE = 20_000
"""So many characters of a line show what it is."""

csv.field_size_limit(LONGEST_LINE)


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    after_blank: bool


@dataclass(frozen=True)
class Table:
    delimiter: str
    header: list[str] | None
    header_line: int
    head: list[Row]
    """The first rows, to judge the table by."""
    rows: Iterator[Row]
    """All of them, the first too."""

    @property
    def preview(self) -> list[list[str]]:
        return [*([self.header] if self.header else []), *(row.cells for row in self.head[:10])]


def is_number(cell: str) -> bool:
    return len(cell) < 400 and _NUMBER.fullmatch(cell) is not None


def filled(cells: Sequence[str]) -> list[str]:
    """Without the empty cells that a spreadsheet pads a row with."""
    return list(cells[: next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell), 0)])


def under_header(line: Line, rest: Iterator[Line]) -> Table | None:
    """The table that this line heads, if it names the columns of points."""
    for delimiter in ",;\t| ":
        header = _sample(line[1].lstrip("#% "), delimiter)
        # A sentence may have an x and a y in it too.
        if names_points(header, all_known=delimiter == " "):
            return _table(delimiter, next(_rows([(line[0], line[1].lstrip("#% "))], delimiter)), rest)
    return None


def of_numbers(first: Sequence[Line], rest: Iterator[Line]) -> Table | None:
    """The table of numbers that begins among these lines. Above it may be a title, or headings that we do not know."""
    lines = [line for line in first if not line[1].lstrip().startswith(("#", "%", "//"))]
    split = {delimiter: [filled(_sample(text, delimiter)) for _, text in lines] for delimiter in _DELIMITERS}
    data = {delimiter: list(filter(_is_data, rows)) for delimiter, rows in split.items()}
    delimiter = max(_DELIMITERS, key=lambda delimiter: len(data[delimiter]))
    if not data[delimiter] or not any(map(_is_data, split[delimiter][-3:])):
        return None
    width = median_low(map(len, data[delimiter]))
    [(numbered, _)] = Counter(is_number(cells[0]) for cells in data[delimiter]).most_common(1)

    def is_row(cells: list[str]) -> bool:
        """A damaged first row must not pass for a title."""
        numbers = sum(map(is_number, cells))
        return len(cells) >= min(width, 5) and numbers >= min(2, len(cells) / 2) and is_number(cells[0]) >= numbered

    start = next((place for place, cells in enumerate(split[delimiter]) if is_row(cells)), None)
    if start is None:
        return None
    header = None
    if start and delimiter != " " and lines[start - 1][0] + 1 == lines[start][0]:
        above = split[delimiter][start - 1]
        if len(above) == width and all(above[1:]):
            header = Row(lines[start - 1][0], above, after_blank=False)
    return _table(delimiter, header, chain((line for line in first if line[0] >= lines[start][0]), rest))


def _is_data(cells: list[str]) -> bool:
    """Names may come first, and then there are only numbers."""
    numbers = next((back for back, cell in enumerate(reversed(cells)) if not is_number(cell)), len(cells))
    return numbers >= 2 and len(cells) - numbers <= 4


def _sample(text: str, delimiter: str) -> list[str]:
    text = text if len(text) <= _SAMPLE else text[:_SAMPLE].rpartition(delimiter)[0]
    try:
        return next(_rows([(0, text)], delimiter), Row(0, [], after_blank=False)).cells
    except BadInput:
        return []


def _table(delimiter: str, header: Row | None, lines: Iterator[Line]) -> Table:
    rows = _rows(lines, delimiter)
    head, cells = [], 0
    for row in islice(rows, ROWS_LOOKED_AT):
        head.append(row)
        if (cells := cells + len(row.cells)) > MOST_CELLS:
            break
    return Table(delimiter, header.cells if header else None, header.line if header else 0, head, chain(head, rows))


def _rows(lines: Iterable[Line], delimiter: str) -> Iterator[Row]:
    """Blank rows and ruled lines are left out. So were blank lines before this, and their numbers show where."""
    number, after_blank = 0, False

    def texts() -> Iterator[str]:
        nonlocal number, after_blank
        for at, text in lines:
            number, after_blank = at, after_blank or 0 < number < at - 1
            if text.count(delimiter) > MOST_CELLS:
                raise TooLarge(f"line {number} has more than the limit of {MOST_CELLS:,} cells")
            yield text.replace("\t", " ").strip() if delimiter == " " else text

    try:
        for cells in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True):
            cells = [cell.strip() for cell in cells]
            if any(cell.strip("-=_") for cell in cells):
                yield Row(number, cells, after_blank)
                after_blank = False
            else:
                after_blank = True
    except csv.Error as error:
        raise BadInput(f"line {number}: not valid CSV ({error})") from error
