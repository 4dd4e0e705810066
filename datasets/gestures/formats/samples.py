"""Reading a table's rows by the names of its columns. Whatever its layout, each point becomes one sample."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from statistics import median
from typing import NamedTuple

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.cells import Numbers, as_name, is_missing, level, written_time
from ladon.datasets.gestures.formats.columns import LEVELS, NAMING, Columns, is_fingertip, name_of
from ladon.datasets.gestures.formats.read_options import TIME_SHIFTS, ReadContext
from ladon.datasets.gestures.formats.records import on_line
from ladon.datasets.gestures.formats.tables import REMARKS, Row, Table
from ladon.datasets.strokes import Point

Cells = dict[str, str]
"""By their columns' names. Blank ones are left out."""

_TOTALS = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt|suma|razem|average|mean|итого|всего|сумма|среднее):?")
_USUAL_STEPS = {"s": (0.0, 0.9), "ms": (2.0, 900.0), "us": (2e3, 9e5), "ns": (2e6, 9e8)}
"""Between two points. A step of about 1 could be a count of frames."""


class Sample(NamedTuple):
    row: Row
    cells: Cells
    point: Point | None
    """None where nothing was seen."""
    levels: dict[str, float]

    @property
    def names(self) -> Cells:
        return {name: self.cells[name] for name in NAMING if name in self.cells}


def read_samples(table: Table, columns: Columns, context: ReadContext) -> Iterator[Sample]:
    """A row in which nothing was seen gives a sample too, since it may begin a gesture or lift the pen."""
    places, times = Numbers(table.delimiter == ","), Numbers(table.delimiter == ",")
    shift = TIME_SHIFTS.get(context.options.time_unit or _time_unit(table, columns, context))
    of_landmarks = columns.of_landmarks

    def point(cells: Cells, line: int) -> Point | None:
        if is_missing(cells.get("x", "")) and is_missing(cells.get("y", "")):
            return None
        place = [places.read(cells.get(axis, ""), axis, line=line) for axis in "xy"]
        if of_landmarks and not any(place):  # Scripts that save landmarks often write zeros for no hand.
            return None
        if shift is None or is_missing(time := cells.get(columns.clock, "")):
            return place
        written = written_time(time)
        return [*place, times.read(time, "the time", shift=shift, line=line) if written is None else written]

    for row in _data_rows(table, columns.names, context):
        with on_line(row.line):
            drawing = [cells for cells in _points_in(row, columns) if _is_drawing(cells, context.options.hand)]
            samples = [Sample(row, cells, point(cells, row.line), _levels(cells)) for cells in drawing]
        if not (seen := [sample for sample in samples if sample.point]) and samples:
            context.count("rows_skipped")
        yield from seen or samples[:1]
    places.refuse_doubtful()
    times.refuse_doubtful()


def _time_unit(table: Table, columns: Columns, context: ReadContext) -> str:
    """``t`` is in seconds and ``ms`` in milliseconds. A timestamp's heading tells, or else its steps."""
    if columns.clock in ("", "ms") or columns.is_wide:
        return "ms" if columns.clock == "ms" else "s"
    place = columns.names.index(columns.clock)
    heading = "".join(table.header[place : place + 1]) or columns.clock
    times = [time for time in map(level, table.column(place)) if time is not None]
    steps = [later - earlier for earlier, later in pairwise(times) if later > earlier]
    unit = next((unit for unit, span in _USUAL_STEPS.items() if steps and span[0] <= median(steps) <= span[1]), "")
    if columns.clock == "t" or not times:
        if unit == "ms" and "details" not in columns.names:
            context.note("times_look_like_ms", column=heading)
        return "s"
    if named := re.search(r"(?:stamp|elapsed)[\W_]*([mun]?s)\W*$", heading.casefold()):
        return named[1]
    if not unit:
        raise table.asking("time_unit", "time_unit", [*TIME_SHIFTS, "none"], heading)
    context.note("time_unit_inferred", column=heading, unit=unit)
    return unit


def _data_rows(table: Table, names: list[str], context: ReadContext) -> Iterator[Row]:
    """Without comments, repeats of the header, and totals. A name may look like those: ``#1``, or ``Total``."""
    above, name_first = "", names[:1] in (["label"], ["writer"])
    for row, below in pairwise(chain(table.rows, [None])):
        assert row is not None
        cells, first = dict(zip(names, row.cells, strict=False)), next(filter(None, row.cells))
        is_named_point = (table.header or name_first) and cells.get("y", row.cells[-1])[-1:].isdigit()
        if (first.startswith(REMARKS) and not is_named_point) or row.cells == table.header:
            continue
        is_totals = _TOTALS.fullmatch(first.casefold()) and sum(bool(cells.get(name)) for name in NAMING[:3]) < 2
        if is_totals and (not name_first or (below is None and above not in ("", first))):
            context.count("rows_skipped")
        elif name_of(cells.get("x", "")) != "x":
            above = first
            yield row


def _points_in(row: Row, columns: Columns) -> list[Cells]:
    if len(row.cells) > len(columns.names) and not columns.repeats:
        counts = f"{len(row.cells)} cells under {len(columns.names)} headings"
        raise BadInput(f"{counts}; with decimal commas, separate cells by ';'")
    cells = {name: cell for name, cell in zip(columns.names, row.cells, strict=False) if cell}
    cells |= {name: as_name(cells[name]) for name in NAMING if name in cells}
    hands = [({"hand": hand} if hand else {}, tip) for hand, tip in columns.tips.items()]
    return [
        cells | hand | {name: cell for name, place in axes.items() if (cell := row.cell(place))}
        for hand, axes in hands or [({}, axes) for axes in columns.points(len(row.cells))]
    ] or [cells]


def _is_drawing(cells: Cells, hand: str | None) -> bool:
    return is_fingertip(cells.get("landmark", "8")) and (not hand or cells.get("hand", hand).casefold() == hand)


def _levels(cells: Cells) -> dict[str, float]:
    """A pen that moves stays as it was."""
    levels = {}
    for name in LEVELS:
        if not (is_missing(cell := cells.get(name, "")) or cell.casefold().endswith(("move", "drag"))):
            if (found := level(cell)) is None:
                raise BadInput(f"{name} must be a number, true or false, and is {cell[:40]!r}")
            levels[name] = found
    return levels
