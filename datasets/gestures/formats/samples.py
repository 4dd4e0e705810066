"""The points of a table, whatever its layout, and which of one gesture's are ink."""

import math
from typing import NamedTuple

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.cells import is_missing, level
from ladon.datasets.gestures.formats.columns import LEVELS
from ladon.datasets.gestures.formats.read_options import ReadContext
from ladon.datasets.gestures.formats.tables import Row
from ladon.datasets.strokes import Point, Strokes

Cells = dict[str, str]
"""By their columns' names. Blank ones are left out."""


class Sample(NamedTuple):
    row: Row
    cells: Cells
    names: Cells
    point: Point | None
    """None where nothing was seen. Such a row may still begin a gesture or lift the pen."""
    levels: dict[str, float]
    begins_stroke: bool = False


def levels_in(cells: Cells) -> dict[str, float]:
    """A pen that moves stays as it was."""
    levels = {}
    for name in LEVELS:
        if not (is_missing(cell := cells.get(name, "")) or cell.casefold().endswith(("move", "drag"))):
            if (found := level(cell)) is None:
                raise BadInput(f"{name} must be a number, true or false, and is {cell[:40]!r}")
            levels[name] = found
    return levels


def ink_of(samples: list[Sample], context: ReadContext) -> Strokes:
    """A tool that cannot measure pressure or likelihood writes the same number throughout, and so loses no point."""
    hardest, likeliest = (max(s.levels.get(name, 0) for s in samples) for name in ("pressure", "likelihood"))
    strokes: Strokes = []
    for _, cells, _, point, levels, begins_stroke in samples:
        if begins_stroke or not strokes:
            strokes.append([])
            pen, was_dragged = 1.0, False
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


def refuse_totals(samples: list[Sample]) -> None:
    """A last row with no name may be a spreadsheet's totals: if all above it have one, or if it leaps to their sum."""
    *above, last = samples
    if last.names or last.row is samples[0].row or not last.point:
        return
    points = [sample.point[:2] for sample in above if sample.point]
    is_sum = len(points) > 2 and math.dist([*map(sum, zip(*points, strict=True))], last.point[:2]) < 0.01
    leaps = is_sum and math.dist(points[-1], last.point[:2]) > max(map(math.dist, points, points[1:]))
    if leaps or (len(points) > 1 and all(sample.names for sample in above)):
        raise BadInput(f"line {last.row.line}: this row could be a point or totals; give it its label, or delete it")
