"""JSON objects, one to a line or in an array: our own rows, Quick Draw's, and Label Studio's tasks."""

import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

from ladon.datasets.errors import BadInput, TooLarge
from ladon.datasets.gestures.formats import label_studio
from ladon.datasets.gestures.formats.read_options import ReadContext
from ladon.datasets.gestures.formats.records import Record, details, on_line, parse_gesture
from ladon.datasets.gestures.formats.text import LONGEST_LINE, Line, dump_json, load_json, milliseconds
from ladon.datasets.gestures.gesture import Gesture
from ladon.datasets.strokes import Point, Stroke

_REMARKS = ("#", "//", "```")
_BETWEEN_ITEMS = re.compile(r"[\s,\[\]]*")


def begins(line: str) -> bool:
    return re.match(r"\s*(\{|\[\s*(\{|\]?\s*$))", line) is not None


def read(lines: Iterator[Line], context: ReadContext) -> Iterator[Gesture]:
    for number, value in _values(lines):
        with on_line(number):
            if not isinstance(value, dict):
                raise BadInput('a gesture must be a JSON object with "strokes"')
            record = {key.strip().lower(): item for key, item in value.items()}
            rows = label_studio.rows_of(record, context) if label_studio.is_task(record) else [record]
            yield from (parse_gesture(_from_quick_draw(row) if "drawing" in row else row) for row in rows)


def write(gestures: Iterable[Gesture]) -> Iterator[str]:
    return (dump_json(gesture.to_json()) + "\n" for gesture in gestures)


def write_quick_draw(gestures: Iterable[Gesture]) -> Iterator[str]:
    for gesture in gestures:
        drawing = [_columns(stroke) for stroke in gesture.strokes]
        extra = {"writer": gesture.writer, **details(gesture)}
        if [_points(columns) for columns in drawing] != gesture.strokes:
            extra["strokes"] = gesture.strokes  # Only some points have times, or milliseconds would round them.
        yield dump_json({"word": gesture.label, "key_id": gesture.id, "drawing": drawing, "ladon": extra}) + "\n"


def _values(lines: Iterator[Line]) -> Iterator[tuple[int, object]]:
    for count, (number, line) in enumerate(lines):
        text = line.strip()
        if count == 0 and (text.startswith("[") or text == "{"):
            yield from _document(number, line, lines)
        elif text and not text.startswith(_REMARKS):
            with on_line(number):
                yield number, load_json(text.removesuffix(","))


def _document(number: int, first: str, lines: Iterator[Line]) -> Iterator[tuple[int, object]]:
    """One JSON array, or indented objects, as an editor or ``jq`` leaves them."""
    parts, size = [first], len(first)
    for _, line in lines:
        parts.append("\n" if line.startswith(_REMARKS) else line)
        if (size := size + len(line)) > LONGEST_LINE:
            raise TooLarge(f"one JSON document may have {LONGEST_LINE:,} characters: put one gesture on each line")
    text, decoder = "".join(parts), json.JSONDecoder()
    first_number, counted, position = number, 0, 0
    while (gap := _BETWEEN_ITEMS.match(text, position)) and (start := gap.end()) < len(text):
        number, counted = number + text.count("\n", counted, start), start
        try:
            value, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise BadInput(f"line {first_number + error.lineno - 1}: not valid JSON ({error.msg})") from error
        except (ValueError, RecursionError) as error:
            raise BadInput(f"line {number}: not valid JSON (too long a number, or nested too deeply)") from error
        yield number, value
    if first.lstrip().startswith("[") and "]" not in text[position:]:
        raise BadInput(f"line {number}: the JSON array is cut short after this gesture")


def _from_quick_draw(row: Record) -> Record:
    """Quick Draw does not say who drew, so each drawing counts as a writer of its own."""
    if not isinstance(row["drawing"], list):
        raise BadInput("drawing must be a list of strokes")
    ours = row["ladon"] if isinstance(row.get("ladon"), dict) else {}
    return {
        "label": row.get("word", row.get("label")),
        "writer": row.get("writer", row.get("key_id")),
        "id": row.get("key_id"),
        "group": "quickdraw",
        "strokes": [_points(columns) for columns in row["drawing"]],
        **ours,
    }


def _points(columns: object) -> Stroke:
    """``[[x...], [y...]]``, with milliseconds as a third list in the raw files."""
    if not isinstance(columns, list) or len(columns) not in (2, 3) or not all(isinstance(c, list) for c in columns):
        raise BadInput("each stroke of drawing must be [[x, ...], [y, ...]], with or without a list of times")
    if len({len(column) for column in columns}) > 1:
        raise BadInput("a stroke of drawing has lists of different lengths")
    return [_in_seconds(list(point)) for point in zip(*columns, strict=True)]


def _in_seconds(point: Point) -> Point:
    if len(point) == 3 and type(point[2]) in (int, float):
        point[2] = float(Decimal(repr(point[2])).scaleb(-3))
    return point


def _columns(stroke: Stroke) -> list[list[float]]:
    columns = [[point[0] for point in stroke], [point[1] for point in stroke]]
    if all(len(point) == 3 and abs(point[2]) < 1e12 for point in stroke):
        columns.append([json.loads(milliseconds(point[2])) for point in stroke])
    return columns
