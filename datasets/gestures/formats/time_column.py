"""A table's column of times, in whatever unit, as seconds."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise
from statistics import median

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.headings import plain
from ladon.datasets.gestures.formats.layouts import Layout, is_missing
from ladon.datasets.gestures.formats.read_options import TIME_SHIFTS, Ambiguous, ReadContext
from ladon.datasets.gestures.formats.tables import Table
from ladon.datasets.gestures.formats.text import Numbers

TIME_ROLES = ("t", "ms", "timestamp")

_USUAL_STEPS = {"s": (0.0, 0.9), "ms": (2.0, 900.0), "us": (2e3, 9e5), "ns": (2e6, 9e8)}
"""Between two points. A step of about 1 could be a count of frames."""
_CLOCK = re.compile(r"(\d{1,3}):(\d\d):(\d\d(?:[.,]\d{1,9})?)", re.ASCII)
_DATE = re.compile(r"\d{4}-\d\d-\d\d[T ]")


class Clock:
    """``t`` is in seconds and ``ms`` in milliseconds, unless the person says otherwise. A timestamp's steps tell."""

    def __init__(self, table: Table, layout: Layout, context: ReadContext, numbers: Numbers) -> None:
        self._numbers = numbers
        unit = context.options.time_unit
        self._shifts = {"t": 0, "ms": 3, "timestamp": 0}
        if unit:
            self._shifts = {} if unit == "none" else dict.fromkeys(TIME_ROLES, TIME_SHIFTS[unit])
        elif "timestamp" in layout.roles and not (layout.path or layout.repeats):
            self._shifts["timestamp"] = _timestamp_shift(table, layout, context)
        elif "t" in layout.roles and "details" not in layout.roles:
            steps = _steps(_cells(table, layout, "t"))
            if steps and _unit_of(median(steps)) == "ms":
                context.note("times_look_like_ms", column=heading(table, layout, "t"))

    def seconds(self, cells: dict[str, str]) -> list[float]:
        """The time of a point, if it has one."""
        for role, shift in self._shifts.items():
            if (cell := cells.get(role)) and not (role == "timestamp" and is_missing(cell)):
                written = _written_time(cell)
                return [self._numbers.read(cell, "the time", shift=shift) if written is None else written]
        return []


def heading(table: Table, layout: Layout, role: str) -> str:
    place = layout.roles.index(role)
    return table.header[place] if table.header and place < len(table.header) else role


def _timestamp_shift(table: Table, layout: Layout, context: ReadContext) -> int:
    column, cells = heading(table, layout, "timestamp"), _cells(table, layout, "timestamp")
    if not cells or _written_time(cells[0]) is not None:
        return 0
    if (named := plain(column).removeprefix("timestamp")) in TIME_SHIFTS:
        return TIME_SHIFTS[named]
    steps = _steps(cells)
    unit = _unit_of(median(steps)) if steps else None
    if unit is None:
        raise Ambiguous.asking("time_unit", "time_unit", [*TIME_SHIFTS, "none"], table.preview, column)
    context.note("time_unit_inferred", column=column, unit=unit)
    return TIME_SHIFTS[unit]


def _unit_of(step: float) -> str | None:
    return next((unit for unit, (least, most) in _USUAL_STEPS.items() if least <= step <= most), None)


def _cells(table: Table, layout: Layout, role: str) -> list[str]:
    place = layout.roles.index(role)
    return [row.cells[place] for row in table.head if place < len(row.cells) and not is_missing(row.cells[place])]


def _steps(cells: list[str]) -> list[float]:
    numbers, times = Numbers(), []
    for cell in cells:
        with suppress(BadInput):  # Its row is refused when it is reached, with its line.
            times.append(numbers.read(cell, "the time"))
    return [later - earlier for earlier, later in pairwise(map(float, times)) if later > earlier]


def _written_time(cell: str) -> float | None:
    """``0:00:01.033``, or an ISO date and time."""
    if found := _CLOCK.fullmatch(cell):
        return round(3600 * int(found[1]) + 60 * int(found[2]) + float(found[3].replace(",", ".")), 9)
    if _DATE.match(cell):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(cell)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None
