"""Tables of points. Once the columns have names, every layout is read alike: rows, samples, gestures."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise, repeat
from statistics import median

from ladon.datasets.errors import BadInput, TooLarge
from ladon.datasets.gestures.formats.cells import Numbers, as_name, as_text, is_missing, level, written_time
from ladon.datasets.gestures.formats.columns import CLOCKS, NAMING, is_fingertip, name_columns, name_of
from ladon.datasets.gestures.formats.named_files import label_in_name
from ladon.datasets.gestures.formats.read_options import TIME_SHIFTS, ReadContext
from ladon.datasets.gestures.formats.records import details, on_line, parse_gesture
from ladon.datasets.gestures.formats.samples import Cells, Sample, ink_of, levels_in, refuse_totals
from ladon.datasets.gestures.formats.tables import REMARKS, Row, Table
from ladon.datasets.gestures.formats.text import dump_json, load_json
from ladon.datasets.gestures.gesture import Gesture
from ladon.datasets.strokes import MAX_POINTS, Point, Strokes

_WRITTEN = ("gesture", "label", "writer", "stroke", "x", "y", "t", "details", "split")
_TOTALS = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt|suma|razem|average|mean|итого|всего|сумма|среднее):?")
_COUNTER = re.compile(r"\d{1,9}(\.0)?", re.ASCII)
_USUAL_STEPS = {"s": (0.0, 0.9), "ms": (2.0, 900.0), "us": (2e3, 9e5), "ns": (2e6, 9e8)}
"""Between two points. A step of about 1 could be a count of frames."""
_LARGEST_FRACTION = 1.5
"""A hand may reach a little out of the picture."""


class TableReader:
    """Iterating gives the gestures of a table that has rows."""

    def __init__(self, table: Table, context: ReadContext) -> None:
        self._table, self._context, self._options = table, context, context.options
        self._columns = columns = name_columns(table, context)
        self._names = columns.names
        self._is_wide = bool(columns.points) and not columns.hands
        self._of_landmarks = bool(columns.hands) or "landmark" in columns.names
        self._is_bare = not (table.header or {"label", "gesture", "stroke"} & set(columns.names))
        self._clock = next((name for name in CLOCKS if name in (columns.points if self._is_wide else self._names)), "")
        self._shift = TIME_SHIFTS.get(context.options.time_unit or self._time_unit())
        self._places, self._times = Numbers(table.delimiter == ","), Numbers(table.delimiter == ",")

    def __iter__(self) -> Iterator[Gesture]:
        if self._of_landmarks:
            self._context.note("fingertip_path")
        label = label_in_name(self._context, [row.cells for row in self._table.head]) if self._is_bare else None
        seen: set[int] = set()
        for samples in self._gathered():
            first = samples[0]
            refuse_totals(samples)
            if len(hands := {s.cells["hand"].casefold() for s in samples if s.point and "hand" in s.cells}) > 1:
                raise self._table.asking("two_hands", "hand", sorted(hands))
            with on_line(first.row.line):
                if (key := hash(str(first.names))) in seen and "gesture" in first.cells and not self._is_wide:
                    raise BadInput("this gesture began earlier; the rows of one gesture must be together")
                seen.add(key)
                if strokes := ink_of(samples, self._context):
                    ours = load_json(text) if (text := first.cells.get("details", "")).startswith("{") else {}
                    names = {"label": label, **first.names, "id": first.cells.get("gesture")}
                    yield parse_gesture({**ours, **names, "strokes": self._in_proportion(strokes)})

    def _time_unit(self) -> str:
        """``t`` is in seconds and ``ms`` in milliseconds. A timestamp's heading tells, or else its steps."""
        if self._clock in ("", "ms") or self._is_wide:
            return "ms" if self._clock == "ms" else "s"
        place = self._names.index(self._clock)
        heading = "".join(self._table.header[place : place + 1]) or self._clock
        times = [time for time in map(level, self._table.column(place)) if time is not None]
        steps = [later - earlier for earlier, later in pairwise(times) if later > earlier]
        unit = next((unit for unit, (low, high) in _USUAL_STEPS.items() if steps and low <= median(steps) <= high), "")
        if self._clock == "t" or not times:
            if unit == "ms" and "details" not in self._names:
                self._context.note("times_look_like_ms", column=heading)
            return "s"
        if named := re.search(r"(?:stamp|elapsed)[\W_]*([mun]?s)\W*$", heading.casefold()):
            return named[1]
        if not unit:
            raise self._table.asking("time_unit", "time_unit", [*TIME_SHIFTS, "none"], heading)
        self._context.note("time_unit_inferred", column=heading, unit=unit)
        return unit

    def _samples(self) -> Iterator[Sample]:
        """Without comments, repeats of the header, and totals. A name may look like those: ``#1``, or ``Total``."""
        above, name_first, header = "", self._names[:1] in (["label"], ["writer"]), self._table.header
        for row, below in pairwise(chain(self._table.rows, [Row(0, [])])):
            cells = {name: cell for name, cell in zip(self._names, row.cells, strict=False) if cell}
            first = next(filter(None, row.cells))
            is_named_point = (header or name_first) and cells.get("y", row.cells[-1])[-1:].isdigit()
            is_remark = first.startswith(REMARKS) and not is_named_point
            if is_remark or row.cells == header or name_of(cells.get("x", "")) == "x":
                continue
            is_totals = _TOTALS.fullmatch(first.casefold()) and len(cells.keys() & NAMING[:3]) < 2
            if is_totals and (not name_first or (not below.cells and above not in ("", first))):
                self._context.count("rows_skipped")
                continue
            with on_line(row.line):
                above, samples = first, [*self._samples_in(row, cells)]
            if not (seen := [sample for sample in samples if sample.point]) and samples:
                self._context.count("rows_skipped")
            yield from seen or samples[:1]
        self._places.refuse_doubtful()
        self._times.refuse_doubtful()

    def _samples_in(self, row: Row, shared: Cells) -> Iterator[Sample]:
        points, width = self._columns.points, len(self._names)
        if len(row.cells) > width and not self._columns.goes_on:
            raise BadInput(f"{len(row.cells)} cells under {width} headings; with decimal commas, separate cells by ';'")
        names = {name: as_name(shared[name]) for name in NAMING if name in shared}
        each = islice(zip(*points.values(), strict=False), len(row.cells)) if points else [()]
        for places, hand in zip(each, self._columns.hands or repeat(""), strict=False):
            own = [*zip(points, map(row.cell, places), strict=True), ("hand", hand)]
            cells = shared | {name: cell for name, cell in own if cell}
            if _is_drawing(cells, self._options.hand):
                yield Sample(row, cells, names, self._point(cells, row.line), levels_in(cells))

    def _point(self, cells: Cells, line: int) -> Point | None:
        if is_missing(cells.get("x", "")) and is_missing(cells.get("y", "")):
            return None
        place = [self._places.read(cells.get(axis, ""), axis, line=line) for axis in "xy"]
        if self._of_landmarks and not any(place):  # Scripts that save landmarks often write zeros for no hand.
            return None
        if self._shift is None or is_missing(time := cells.get(self._clock, "")):
            return place
        if (seconds := written_time(time)) is None:
            seconds = self._times.read(time, "the time", shift=self._shift, line=line)
        return [*place, seconds]

    def _gathered(self) -> Iterator[list[Sample]]:
        """Each gesture's samples. A blank stroke means "as above", and with no gesture column it may count anew."""
        is_double_spaced = len(self._table.head) > 2 and all(row.after_blank for row in self._table.head[1:])
        blank_lines = self._options.blank_lines or ("stroke" if self._is_bare and not is_double_spaced else "nothing")
        gesture: list[Sample] = []
        stroke, moments = "", list[float]()
        for sample in self._samples():
            before, stroke = stroke, sample.cells.get("stroke", stroke)
            blank_ends = blank_lines if sample.row.after_blank and not self._is_wide else "nothing"
            counts_anew = "gesture" not in self._names and 0 <= _count(stroke) < _count(before)
            if stroke != before or blank_ends == "stroke":
                sample, moments = sample._replace(begins_stroke=True), []
            is_another = gesture and (self._is_another(sample, gesture[0]) or counts_anew or blank_ends == "gesture")
            now = self._moment(sample)
            if is_another or self._clock_starts_again(moments, now, sample.row.line):
                yield gesture
                gesture, moments = [], []
            if gesture and blank_ends == "stroke" and not self._options.blank_lines:
                self._context.count("blank_lines_lift")
            if sample.point or sample.levels or sample.begins_stroke or not gesture:
                gesture.append(sample)
                moments += [] if now is None else [now]
            if len(gesture) > MAX_POINTS:
                raise TooLarge(f"line {sample.row.line}: this gesture has more than the limit of {MAX_POINTS:,} points")
        if gesture:
            yield gesture

    def _is_another(self, sample: Sample, first: Sample) -> bool:
        if self._is_wide:
            return sample.row is not first.row
        changed = [name for name, cell in sample.names.items() if cell != first.names.get(name)]
        # Small numbers may start again for each label or writer. An id may not: that is a half-made edit.
        if changed and not {"gesture", "take"} & set(changed) and len(first.names.get("gesture", "")) > 9:
            fault = f"the {changed[0]} differs from that on line {first.row.line}, where this gesture begins"
            raise BadInput(f"line {sample.row.line}: {fault}")
        return bool(changed)

    def _clock_starts_again(self, moments: list[float], now: float | None, line: int) -> bool:
        """A clock may stumble a little. One that starts again goes most of the way back through the stroke."""
        if now is None or not moments or now >= moments[-1] or now > moments[0] / 2 + moments[-1] / 2:
            return False
        if "gesture" in self._names or len(moments) < 2:
            renamings = [{"gesture": "-" if "label" in self._names else "label"}] * ("gesture" in self._names)
            choices = [*map(self._columns.spelled, [*renamings, dict.fromkeys((*CLOCKS, "frame"), "-")])]
            raise self._table.asking("time_runs_back", "columns", choices).within(f"line {line}")
        self._context.count("split_at_time_restart")
        return True

    def _moment(self, sample: Sample) -> float | None:
        """Its time, or else its frame. Our own exports are believed, whatever their clocks do."""
        if "details" in self._names or self._is_wide:
            return None
        if self._clock and self._shift is not None:
            return sample.point[2] if sample.point and len(sample.point) == 3 else None
        return frame if (frame := _count(sample.cells.get("frame", ""))) >= 0 else None

    def _in_proportion(self, strokes: Strokes) -> Strokes:
        """Fractions of a picture's width and height turn a circle into an oval."""
        if any(abs(value) > _LARGEST_FRACTION for stroke in strokes for point in stroke for value in point[:2]):
            return strokes
        if size := self._options.picture:
            return [[[round(x * size[0], 6), round(y * size[1], 6), *t] for x, y, *t in stroke] for stroke in strokes]
        if self._of_landmarks or self._is_wide:
            self._context.note("fractions_read_as_square")
        return strokes


def write(gestures: Iterable[Gesture]) -> Iterator[str]:
    """With a byte-order mark, without which Excel garbles Russian. Landmarks would overflow a cell, and stay behind."""
    yield "\ufeff" + _format([_WRITTEN])
    for count, gesture in enumerate(gestures, start=1):
        names = (gesture.id or count, as_text(gesture.label or ""), as_text(gesture.writer))
        rows = [
            [*names, index, x, y, time[0] if time else "", "", as_text(gesture.split)]
            for index, stroke in enumerate(gesture.strokes, start=1)
            for x, y, *time in stroke
        ]
        rows[0][-2] = dump_json({key: value for key, value in details(gesture).items() if key != "landmarks"})
        yield _format(rows)


def _is_drawing(cells: Cells, hand: str | None) -> bool:
    return is_fingertip(cells.get("landmark", "8")) and (not hand or cells.get("hand", hand).casefold() == hand)


def _count(cell: str) -> float:
    """-1 for a cell that is no count."""
    return float(cell) if _COUNTER.fullmatch(cell) else -1


def _format(rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()
