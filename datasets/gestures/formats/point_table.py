"""Tables of points: gathering their samples into gestures and strokes, and writing one."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from ladon.datasets.errors import BadInput, TooLarge
from ladon.datasets.gestures.formats.cells import as_text
from ladon.datasets.gestures.formats.columns import CLOCKS, Columns, name_columns
from ladon.datasets.gestures.formats.named_files import label_in_name
from ladon.datasets.gestures.formats.read_options import ReadContext
from ladon.datasets.gestures.formats.records import details, on_line, parse_gesture
from ladon.datasets.gestures.formats.samples import Sample, read_samples
from ladon.datasets.gestures.formats.tables import Table
from ladon.datasets.gestures.formats.text import dump_json, load_json
from ladon.datasets.gestures.gesture import Gesture
from ladon.datasets.strokes import MAX_POINTS, Strokes

Runs = list[list[Sample]]
"""One gesture's samples, parted where the stroke's number changes or a blank line lifts the finger."""

_WRITTEN = ("gesture", "label", "writer", "stroke", "x", "y", "t", "details", "split")
_COUNTER = re.compile(r"\d{1,9}(\.0)?", re.ASCII)
_LARGEST_FRACTION = 1.5
"""A hand may reach a little out of the picture."""


def read(table: Table, context: ReadContext) -> Iterator[Gesture]:
    if not table.head:
        return
    columns = name_columns(table, context)
    if columns.of_landmarks:
        context.note("fingertip_path")
    is_bare = not (table.header or {"label", "gesture", "stroke"} & set(columns.names))
    label = label_in_name(context, [row.cells for row in table.head]) if is_bare else None
    is_double_spaced = len(table.head) > 2 and all(row.after_blank for row in table.head[1:])
    blank_lines = context.options.blank_lines or ("stroke" if is_bare and not is_double_spaced else "nothing")
    seen: set[int] = set()
    for runs in _Gatherer(table, columns, context, blank_lines).gestures():
        first, samples = runs[0][0], [*chain(*runs)]
        _refuse_totals(samples)
        if len(hands := {s.cells["hand"].casefold() for s in samples if s.point and "hand" in s.cells}) > 1:
            raise table.asking("two_hands", "hand", sorted(hands))
        with on_line(first.row.line):
            if (key := hash(str(first.names))) in seen and "gesture" in first.cells and not columns.is_wide:
                raise BadInput("this gesture began earlier; the rows of one gesture must be together")
            seen.add(key)
            if strokes := _ink(runs, context):
                if context.options.picture or columns.of_landmarks or columns.is_wide:
                    strokes = _in_proportion(strokes, context)
                ours = load_json(text) if (text := first.cells.get("details", "")).startswith("{") else {}
                names = {"label": label, **first.names, "id": first.cells.get("gesture")}
                yield parse_gesture({**ours, **names, "strokes": strokes})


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


@dataclass
class _Gatherer:
    table: Table
    columns: Columns
    context: ReadContext
    blank_lines: str

    def gestures(self) -> Iterator[Runs]:
        runs: Runs = []
        size = 0
        for sample in read_samples(self.table, self.columns, self.context):
            stroke = runs[-1][0].cells.get("stroke") if runs else None
            is_lift = sample.row.after_blank and self.blank_lines == "stroke" and not self.columns.is_wide
            begins_run = is_lift or sample.cells.get("stroke", stroke) != stroke
            if runs and self._begins_gesture(sample, runs, begins_run):
                yield runs
                runs, size = [], 0
            if is_lift and runs and not self.context.options.blank_lines:
                self.context.count("blank_lines_lift")
            if begins_run or not runs:
                runs.append([])
            if sample.point or sample.levels or not runs[-1]:
                runs[-1].append(sample)
                size += 1
            if size > MAX_POINTS:
                raise TooLarge(f"line {sample.row.line}: this gesture has more than the limit of {MAX_POINTS:,} points")
        if runs:
            yield runs

    def _begins_gesture(self, sample: Sample, runs: Runs, begins_run: bool) -> bool:
        """A blank name means "as above". With no gesture column, a stroke's number or a clock may start again."""
        first, names = runs[0][0], self.columns.names
        if self.columns.is_wide:
            return sample.row is not first.row
        if changed := [name for name, cell in sample.names.items() if cell != first.cells.get(name)]:
            # Small numbers may start again for each label or writer. An id may not: that is a half-made edit.
            if not {"gesture", "take"} & set(changed) and len(first.cells.get("gesture", "")) > 9:
                fault = f"the {changed[0]} differs from that on line {first.row.line}, where this gesture begins"
                raise BadInput(f"line {sample.row.line}: {fault}")
            return True
        if sample.row.after_blank and self.blank_lines == "gesture":
            return True
        if begins_run:
            stroke, before = _count(sample, "stroke"), _count(runs[-1][0], "stroke")
            return "gesture" not in names and stroke is not None and stroke < (before or 0)
        if (now := self._moment(sample)) is None or now >= (last := self._first_moment(reversed(runs[-1]), now)):
            return False
        if now > self._first_moment(runs[-1], now) / 2 + last / 2:
            return False  # A clock may stumble a little. One that starts again goes most of the way back.
        if "gesture" in names or len(runs[-1]) < 2:
            renamings = [{"gesture": "-" if "label" in names else "label"}] * ("gesture" in names)
            choices = [*map(self.columns.spelled, [*renamings, dict.fromkeys((*CLOCKS, "frame"), "-")])]
            raise self.table.asking("time_runs_back", "columns", choices).within(f"line {sample.row.line}")
        self.context.count("split_at_time_restart")
        return True

    def _first_moment(self, samples: Iterable[Sample], default: float) -> float:
        return next((moment for moment in map(self._moment, samples) if moment is not None), default)

    def _moment(self, sample: Sample) -> float | None:
        """Its time, or else its frame. Our own exports are believed, whatever their clocks do."""
        if "details" in self.columns.names:
            return None
        if self.columns.clock and self.context.options.time_unit != "none":
            return sample.point[2] if sample.point and len(sample.point) == 3 else None
        return _count(sample, "frame")


def _ink(runs: Runs, context: ReadContext) -> Strokes:
    """A tool that cannot measure pressure or likelihood writes the same number throughout, and so loses no point."""
    hardest, likeliest = (max(s.levels.get(name, 0) for s in chain(*runs)) for name in ("pressure", "likelihood"))
    strokes: Strokes = []
    for run in runs:
        strokes.append([])
        pen, was_dragged = 1.0, False
        for _, cells, point, levels in run:
            pen = levels.get("pen", pen)
            is_up = pen <= 0 or levels.get("pen_up", 0) > 0 or levels.get("pressure", hardest) <= 0 < hardest
            if point and is_up and not was_dragged:  # In a log of events, the "up" after a "move" is still ink.
                context.count("hovering_skipped")
            elif point and 0 <= levels.get("likelihood", likeliest) < likeliest / 2:
                context.count("unlikely_skipped")
            elif point:
                strokes[-1].append(point)
            if is_up or levels.get("eos"):
                strokes.append([])
            was_dragged = not is_up and "pen" in cells and "pen" not in levels
    return [stroke for stroke in strokes if stroke]


def _in_proportion(strokes: Strokes, context: ReadContext) -> Strokes:
    """Fractions of a picture's width and height turn a circle into an oval."""
    if any(abs(value) > _LARGEST_FRACTION for stroke in strokes for point in stroke for value in point[:2]):
        return strokes
    if (size := context.options.picture) is None:
        context.note("fractions_read_as_square")
        return strokes
    return [[[round(x * size[0], 6), round(y * size[1], 6), *t] for x, y, *t in stroke] for stroke in strokes]


def _refuse_totals(samples: list[Sample]) -> None:
    """A last row with no name may be a spreadsheet's totals: if all above it have one, or if it leaps to their sum."""
    *above, last = samples
    if last.names or last.row is samples[0].row or not last.point:
        return
    points = [sample.point[:2] for sample in above if sample.point]
    is_sum = len(points) > 2 and math.dist([*map(sum, zip(*points, strict=True))], last.point[:2]) < 0.01
    leaps = is_sum and math.dist(points[-1], last.point[:2]) > max(map(math.dist, points, points[1:]))
    if leaps or (len(points) > 1 and all(sample.names for sample in above)):
        raise BadInput(f"line {last.row.line}: this row could be a point or totals; give it its label, or delete it")


def _count(sample: Sample, name: str) -> float | None:
    return float(cell) if _COUNTER.fullmatch(cell := sample.cells.get(name, "")) else None


def _format(rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()
