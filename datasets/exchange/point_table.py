"""CSV with a row for each point. Only ``x`` and ``y`` are required."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from ladon.datasets.errors import BadInput
from ladon.datasets.exchange.records import details, on_line, parse_gesture, tidy_name
from ladon.datasets.exchange.text import LONGEST_LINE, Line, Numbers, dump_json, load_json
from ladon.datasets.gestures import Gesture
from ladon.datasets.strokes import Point, Strokes

_HEADINGS = {
    "gesture": ("gesture", "gestureid", "id", "sample", "sampleid", "drawing", "drawingid", "keyid", "жест"),
    "label": ("label", "symbol", "word", "class", "name", "метка", "символ"),
    "writer": ("writer", "subject", "user", "author", "participant", "автор"),
    "stroke": ("stroke", "strokeid", "strokeindex", "strokeno", "штрих"),
    "x": ("x", "xpx", "xmm", "х"),
    "y": ("y", "ypx", "ymm", "у"),
    "t": ("t", "ts", "time", "times", "seconds", "время"),
    "ms": ("ms", "tms", "timems", "milliseconds"),
    "sitting": ("sitting", "session"),
    "group": ("group",),
    "split": ("split",),
    "details": ("details",),
}
_COLUMN_OF = {heading: column for column, headings in _HEADINGS.items() for heading in headings}
_WRITTEN = ("gesture", "label", "writer", "stroke", "x", "y", "t", "details")
_NAMING = ("gesture", "label", "writer", "sitting", "group", "split")
_FORMULA = re.compile(r"'*[=+\-@]")
_LONGEST_COUNTER = 9
_TOTALS = ("total", "totals", "sum", "итого", "всего")

csv.field_size_limit(LONGEST_LINE)


@dataclass
class _Rows:
    """The rows of one gesture so far."""

    line: int
    names: dict[str, str]
    details: str = ""
    stroke: str = ""
    strokes: Strokes = field(default_factory=list)

    def goes_on_with(self, row: dict[str, str]) -> bool:
        """A blank cell means "as above". With no gesture column, the stroke's number starting again ends one."""
        changed = [column for column in _NAMING if row.get(column) and row[column] != self.names.get(column)]
        if changed:
            # Small numbers may start again for each label or writer. An id may not: that is a half-made edit.
            if "gesture" not in changed and len(self.names.get("gesture", "")) > _LONGEST_COUNTER:
                raise BadInput(f"the {changed[0]} differs from that on line {self.line}, where this gesture begins")
            return False
        stroke = row.get("stroke", "")
        numbered = all(text.isdecimal() and len(text) <= _LONGEST_COUNTER for text in (stroke, self.stroke))
        return "gesture" in row or not (numbered and int(stroke) < int(self.stroke))

    def add(self, stroke: str, point: Point) -> None:
        if not self.strokes or stroke not in ("", self.stroke):
            self.strokes.append([])
            self.stroke = stroke
        self.strokes[-1].append(point)

    def gesture(self) -> Gesture:
        with on_line(self.line):
            ours = load_json(self.details) if self.details.startswith("{") else {}
            return parse_gesture({**ours, **self.names, "id": self.names.get("gesture"), "strokes": self.strokes})


def begins(line: str) -> bool:
    return _header(line) is not None


def read(lines: Iterator[Line]) -> Iterator[Gesture]:
    first, heading = next(lines)
    delimiter, columns = _header(heading) or (",", [])
    if twice := [column for column in _HEADINGS if columns.count(column) > 1]:
        raise BadInput(f"line {first}: two columns both mean {twice[0]!r}; rename or remove one")
    numbers = Numbers(commas_may_group=delimiter == ",")
    current: _Rows | None = None
    seen: set[int] = set()
    for number, cells in _cells(lines, delimiter, first):
        if _is_remark(cells, columns):
            continue
        with on_line(number):
            row = _row(cells, columns)
            point = _point(row, numbers)
            goes_on = current is not None and current.goes_on_with(row)
        if current is None or not goes_on:
            if current is not None:
                yield current.gesture()
            current = _Rows(number, {key: row[key] for key in _NAMING if row.get(key)}, row.get("details", ""))
            key = hash(tuple(current.names.items()))
            if "gesture" in row and key in seen:
                raise BadInput(f"line {number}: this gesture began earlier; the rows of one gesture must be together")
            seen.add(key)
        current.add(row.get("stroke", ""), point)
    if current is not None:
        yield current.gesture()


def write(gestures: Iterable[Gesture]) -> Iterator[str]:
    """With a byte-order mark, without which Excel garbles Russian. Landmarks would overflow a cell, and stay behind."""
    yield "\ufeff" + _format([_WRITTEN])
    for count, gesture in enumerate(gestures, start=1):
        names = (gesture.id or count, _as_text(gesture.label or ""), _as_text(gesture.writer))
        rows = [
            [*names, index, x, y, time[0] if time else "", ""]
            for index, stroke in enumerate(gesture.strokes, start=1)
            for x, y, *time in stroke
        ]
        rows[0][-1] = dump_json({key: value for key, value in details(gesture).items() if key != "landmarks"})
        yield _format(rows)


def _header(line: str) -> tuple[str, list[str | None]] | None:
    for delimiter in ",;\t|":
        cells = line[:10_000].split(delimiter)
        columns = [_COLUMN_OF.get(re.sub(r"[\W_]", "", cell.casefold())) for cell in cells]
        if "x" in columns and "y" in columns:
            try:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            except csv.Error:
                return None
            return delimiter, [_COLUMN_OF.get(re.sub(r"[\W_]", "", cell.casefold())) for cell in cells]
    return None


def _cells(lines: Iterator[Line], delimiter: str, first: int) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader((line for _, line in lines), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield first + reader.line_num, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise BadInput(f"line {first + reader.line_num}: not valid CSV ({error})") from error


def _is_remark(cells: list[str], columns: list[str | None]) -> bool:
    """A blank row, a ruled line, a comment, the header again, or the totals under a spreadsheet's columns."""
    row = dict(zip(columns, cells, strict=False))
    filled = [cell for cell in cells if cell.strip("-=_")]
    if not filled or (filled[0].startswith(("#", "```")) and not row.get("y", "")[-1:].isdigit()):
        return True
    if row.get("x", "").casefold() in _HEADINGS["x"] and row.get("y", "").casefold() in _HEADINGS["y"]:
        return True
    others_named = sum(bool(row.get(column)) for column in ("gesture", "label", "writer")) > 1
    return filled[0].casefold().rstrip(":") in _TOTALS and columns[0] != "label" and not others_named


def _row(cells: list[str], columns: list[str | None]) -> dict[str, str]:
    if any(cells[len(columns) :]):
        raise BadInput(f"{len(cells)} cells under {len(columns)} headings; with decimal commas, separate cells by ';'")
    row = {column: cell for column, cell in zip(columns, chain(cells, [""] * len(columns)), strict=False) if column}
    for column in _NAMING:
        if cell := row.get(column):
            row[column] = tidy_name(cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell)
    return row


def _point(row: dict[str, str], numbers: Numbers) -> Point:
    point = [numbers.read(row.get(axis, ""), axis) for axis in "xy"]
    if row.get("t"):
        point.append(numbers.read(row["t"], "t"))
    elif row.get("ms"):
        point.append(numbers.read(row["ms"], "the time", thousandths=True))
    return point


def _as_text(name: str) -> str:
    """A spreadsheet would run ``=1+1``. An apostrophe makes it text, and reading takes the apostrophe off."""
    return f"'{name}" if _FORMULA.match(name) else name


def _format(rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()
