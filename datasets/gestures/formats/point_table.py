"""Tables with a row for each point, or for each gesture. Only ``x`` and ``y`` are required."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from ladon.datasets.errors import BadInput, TooLarge
from ladon.datasets.gestures.formats.headings import HEADINGS, is_fingertip
from ladon.datasets.gestures.formats.layouts import Layout, Roles, is_missing, layout_of, spelled
from ladon.datasets.gestures.formats.named_files import label_in_name
from ladon.datasets.gestures.formats.read_options import Ambiguous, ReadContext
from ladon.datasets.gestures.formats.records import details, on_line, parse_gesture, tidy_name
from ladon.datasets.gestures.formats.tables import Row, Table, filled
from ladon.datasets.gestures.formats.text import Numbers, dump_json, load_json
from ladon.datasets.gestures.formats.time_column import TIME_ROLES, Clock, heading
from ladon.datasets.gestures.gesture import Gesture
from ladon.datasets.strokes import MAX_POINTS, Point, Strokes

_WRITTEN = ("gesture", "label", "writer", "stroke", "x", "y", "t", "details")
_NAMING = ("gesture", "label", "writer", "sitting", "group", "split", "take")
_FORMULA = re.compile(r"'*[=+\-@]")
_LONGEST_COUNTER = 9
_TOTALS = ("total", "totals", "sum", "итого", "всего")
_LARGEST_FRACTION = 1.5
"""A hand may reach a little out of the picture."""

Cells = dict[str, str]
"""A row's, by what they mean."""


@dataclass
class _Rows:
    """The rows of one gesture so far."""

    line: int
    names: Cells
    details: str = ""
    stroke: str = ""
    hand: str = ""
    strokes: Strokes = field(default_factory=list)
    points: int = 0
    moments: list[float] = field(default_factory=list)
    """The times, or else the frames, of the last stroke."""

    def goes_on_with(self, row: Cells) -> bool:
        """A blank cell means "as above". With no gesture column, the stroke's number starting again ends one."""
        changed = [column for column in _NAMING if row.get(column) and row[column] != self.names.get(column)]
        if changed:
            # Small numbers may start again for each label or writer. An id may not: that is a half-made edit.
            if not {"gesture", "take"} & set(changed) and len(self.names.get("gesture", "")) > _LONGEST_COUNTER:
                raise BadInput(f"the {changed[0]} differs from that on line {self.line}, where this gesture begins")
            return False
        stroke = row.get("stroke", "")
        numbered = all(text.isdecimal() and len(text) <= _LONGEST_COUNTER for text in (stroke, self.stroke))
        return "gesture" in row or not (numbered and int(stroke) < int(self.stroke))

    def starts_again(self, stroke: str, moment: float | None) -> bool:
        """A clock may stumble a little. One that starts again goes most of the way back."""
        if moment is None or not self.moments or stroke not in ("", self.stroke):
            return False
        return moment < self.moments[-1] and moment <= self.moments[0] / 2 + self.moments[-1] / 2

    def add(self, stroke: str, point: Point | None, moment: float | None, lift: bool) -> None:
        if not self.strokes or lift or stroke not in ("", self.stroke):
            self.strokes.append([])
            self.stroke, self.moments = stroke or self.stroke, []
        if moment is not None:
            self.moments.append(moment)
        if point:
            self.strokes[-1].append(point)
            self.points += 1
        if self.points > MAX_POINTS:
            raise TooLarge(f"this gesture has more than the limit of {MAX_POINTS:,} points")


def read(table: Table, context: ReadContext) -> Iterator[Gesture]:
    if table.head:
        yield from _Reader(table, layout_of(table, context), context).gestures()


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


class _Reader:
    def __init__(self, table: Table, layout: Layout, context: ReadContext) -> None:
        self._table, self._layout, self._reading = table, layout, context
        self._numbers = Numbers(commas_may_group=table.delimiter == ",")
        self._clock = Clock(table, layout, context, self._numbers)
        self._is_ours = "details" in layout.roles
        is_bare = table.header is None and not {"label", "gesture", "stroke"} & set(layout.roles)
        self._label = label_in_name(context, table.preview) if is_bare else None
        is_double_spaced = len(table.head) > 2 and all(row.after_blank for row in table.head[1:])
        self._blank_lines = context.options.blank_lines or ("stroke" if is_bare and not is_double_spaced else "nothing")

    def gestures(self) -> Iterator[Gesture]:
        rows = self._data_rows()
        is_wide = self._layout.path or self._layout.repeats
        for found in map(self._whole, rows) if is_wide else self._gathered(rows):
            if found.points:
                with on_line(found.line):
                    ours = load_json(found.details) if found.details.startswith("{") else {}
                    names = {**ours, "label": self._label, **found.names, "id": found.names.get("gesture")}
                    gesture = parse_gesture({**names, "strokes": self._in_proportion(found.strokes)})
                yield gesture

    def _data_rows(self) -> Iterator[Row]:
        """A symbol may be called Total, but not on one last row that says nothing else about it."""
        before: Row | None = None
        last: Row | None = None
        for row in self._table.rows:
            if not _is_remark(row.cells, self._layout.roles, self._table.header):
                if last:
                    yield last
                before, last = last, row
        if last and before and _is_totals(last.cells, self._layout.roles) and before.cells[0] != last.cells[0]:
            self._reading.count("rows_skipped")
        elif last:
            yield last

    def _whole(self, row: Row) -> _Rows:
        """A row that is a gesture. Shorter ones are padded with empty cells."""
        cells, roles = filled(row.cells), self._layout.roles
        with on_line(row.line):
            found = _Rows(row.line, _names(_by_role(cells[: len(roles)] if self._layout.repeats else cells, roles)))
            for axes in self._layout.points(len(cells)):
                point = self._point({axis: "".join(cells[place : place + 1]) for axis, place in axes.items()})
                found.add("", point, None, lift=False)
        if not found.points:
            self._reading.count("rows_skipped")
        return found

    def _gathered(self, rows: Iterator[Row]) -> Iterator[_Rows]:
        current: _Rows | None = None
        seen: set[int] = set()
        for row in rows:
            with on_line(row.line):
                cells = _by_role(row.cells, self._layout.roles)
                if not self._is_of_the_drawing_finger(cells):
                    continue
                point = self._point(cells)
                moment = self._moment(cells, point)
                finished = None if current is None or self._goes_on(current, row, cells, moment) else current
                if current is None or finished:
                    current = _Rows(row.line, _names(cells), cells.get("details", ""))
                    key = hash(tuple(current.names.items()))
                    if "gesture" in cells and key in seen:
                        raise BadInput("this gesture began earlier; the rows of one gesture must be together")
                    seen.add(key)
                self._add(current, row, cells, point, moment)
            if finished:
                yield finished
        if current is not None:
            yield current

    def _add(self, current: _Rows, row: Row, cells: Cells, point: Point | None, moment: float | None) -> None:
        lift = row.after_blank and self._blank_lines == "stroke" and current.points > 0
        if lift and not self._reading.options.blank_lines:
            self._reading.count("blank_lines_lift")
        if point is None:
            self._reading.count("rows_skipped")
        elif hand := cells.get("hand", "").casefold():
            if current.hand not in ("", hand):
                raise Ambiguous.asking("two_hands", "hand", sorted({current.hand, hand}), self._table.preview)
            current.hand = hand
        current.add(cells.get("stroke", ""), point, moment, lift)

    def _is_of_the_drawing_finger(self, cells: Cells) -> bool:
        hand, wanted = cells.get("hand", "").casefold(), self._reading.options.hand
        return is_fingertip(cells.get("landmark", "8")) and not (hand and wanted and hand != wanted)

    def _goes_on(self, current: _Rows, row: Row, cells: Cells, moment: float | None) -> bool:
        if not current.goes_on_with(cells) or (row.after_blank and self._blank_lines == "gesture"):
            return False
        if (row.after_blank and self._blank_lines == "stroke") or not current.starts_again(
            cells.get("stroke", ""), moment
        ):
            return True
        if "gesture" in cells or len(current.moments) < 2:
            raise self._runs_backwards()
        self._reading.count("split_at_time_restart")
        return False

    def _runs_backwards(self) -> Ambiguous:
        roles = self._layout.roles
        clock = next(role for role in (*TIME_ROLES, "frame") if role in roles)
        choices = [spelled([None if role in (*TIME_ROLES, "frame") else role for role in roles])]
        if "gesture" in roles:
            meaning = None if "label" in roles else "label"
            choices.insert(0, spelled([meaning if role == "gesture" else role for role in roles]))
        column = heading(self._table, self._layout, clock)
        return Ambiguous.asking("time_runs_back", "columns", choices, self._table.preview, column)

    def _point(self, cells: Cells) -> Point | None:
        """None where nothing was seen. Scripts that save landmarks often write zeros there."""
        if is_missing(cells.get("x", "")) and is_missing(cells.get("y", "")):
            return None
        point = [self._numbers.read(cells.get(axis, ""), axis) for axis in "xy"]
        return None if self._layout.of_landmarks and not any(point) else point + self._clock.seconds(cells)

    def _moment(self, cells: Cells, point: Point | None) -> float | None:
        if self._is_ours:
            return None
        if any(role in cells for role in TIME_ROLES) and self._reading.options.time_unit != "none":
            return point[2] if point and len(point) == 3 else None
        frame = cells.get("frame", "")
        return int(frame) if frame.isdecimal() and len(frame) <= _LONGEST_COUNTER else None

    def _in_proportion(self, strokes: Strokes) -> Strokes:
        """Fractions of a picture's width and height turn a circle into an oval."""
        size = self._reading.options.picture
        if not (size or self._layout.of_landmarks or self._layout.path or self._layout.repeats):
            return strokes
        if any(abs(value) > _LARGEST_FRACTION for stroke in strokes for point in stroke for value in point[:2]):
            return strokes
        if size is None:
            self._reading.note("fractions_read_as_square")
            return strokes
        return [[[round(x * size[0], 6), round(y * size[1], 6), *t] for x, y, *t in stroke] for stroke in strokes]


def _is_remark(cells: list[str], roles: Roles, header: list[str] | None) -> bool:
    """A comment, the header again, or the totals under a spreadsheet's columns."""
    row = dict(zip(roles, cells, strict=False))
    first = next(cell for cell in cells if cell.strip("-=_"))
    if first.startswith(("#", "```", "//", "%")):
        has_a_point = row.get("y", filled(cells)[-1])[-1:].isdigit()
        if not has_a_point or (header is None and roles[:1] != ["label"]):
            return True
    if cells == header or (
        row.get("x", "").casefold() in HEADINGS["x"] and row.get("y", "").casefold() in HEADINGS["y"]
    ):
        return True
    return roles[:1] != ["label"] and _is_totals(cells, roles)


def _is_totals(cells: list[str], roles: Roles) -> bool:
    names = [cell for role, cell in zip(roles, cells, strict=False) if cell and role in ("gesture", "label", "writer")]
    return next(cell for cell in cells if cell.strip("-=_")).casefold().rstrip(":") in _TOTALS and len(names) < 2


def _by_role(cells: list[str], roles: Roles) -> Cells:
    if any(cells[len(roles) :]):
        raise BadInput(f"{len(cells)} cells under {len(roles)} headings; with decimal commas, separate cells by ';'")
    row = {role: cell for role, cell in zip(roles, chain(cells, [""] * len(roles)), strict=False) if role}
    for role in _NAMING:
        if cell := row.get(role):
            row[role] = tidy_name(cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell)
    return row


def _names(cells: Cells) -> Cells:
    return {role: cells[role] for role in _NAMING if cells.get(role)}


def _as_text(name: str) -> str:
    """A spreadsheet would run ``=1+1``. An apostrophe makes it text, and reading takes the apostrophe off."""
    return f"'{name}" if _FORMULA.match(name) else name


def _format(rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()
