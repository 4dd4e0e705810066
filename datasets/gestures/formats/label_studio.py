"""Label Studio's exports, JSON and JSON-MIN: shapes drawn over a picture, or labels given to a task's own strokes."""

from collections import defaultdict
from typing import Any

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.read_options import ReadContext
from ladon.datasets.gestures.formats.records import Record, tidy_name
from ladon.datasets.strokes import Point, Stroke, Strokes, parse_strokes

_WRITERS = ("writer", "subject", "user", "author", "participant")


def is_task(record: Record) -> bool:
    """A JSON-MIN row is flat, and is known by its annotation's id."""
    is_full = isinstance(record.get("data"), dict) and record.keys() & {"annotations", "completions", "predictions"}
    return "annotation_id" in record or bool(is_full and not record.keys() & {"strokes", "drawing"})


def rows_of(task: Record, context: ReadContext) -> list[Record]:
    """Rows as in our own files. A prediction is used only where no person answered, and only as a suggestion."""
    if "annotation_id" in task:
        data, answers, by = task, [_unflattened(task)], "person"
    else:
        data = task["data"]
        given = _objects(task.get("annotations") or task.get("completions"))
        answers = [answer for answer in given if not answer.get("was_cancelled") and answer.get("result")]
        answers = [answer for answer in answers if answer.get("ground_truth")] or answers
        by = "person" if answers else "model"
        answers = answers or _objects(task.get("predictions"))[-1:]
    writer = next((data[key] for key in _WRITERS if data.get(key)), None)
    if own := {key: data[key] for key in ("strokes", "drawing") if isinstance(data.get(key), list)}:
        labels = [label for answer in answers if (label := _whole_label(answer))]
        row = {**own, "label": labels[-1] if labels else data.get("label"), "writer": writer}
        said = {"labelled_by": by, "confirmed": by == "person" and len(set(labels)) == 1}
        return [{**row, **said, "ladon": said}]
    rows = [
        {"label": label, "writer": writer or _annotator(answer), "strokes": strokes, "labelled_by": by}
        for answer in answers
        for label, strokes in _drawings(answer, context).items()
    ]
    if not rows:
        context.count("tasks_skipped")
    return rows


def _unflattened(row: Record) -> Record:
    results: list[Record] = []
    for key, value in row.items():
        if key in ("label", "choice", "choices", "symbol") and isinstance(value, str):
            results.append({"value": {"choices": [value]}})
        elif isinstance(value, list):
            results += [{**region, "value": region} for region in value if isinstance(region, dict)]
    return {"result": results, "completed_by": row.get("annotator")}


def _annotator(answer: Record) -> str | None:
    who = answer.get("completed_by")
    who = who.get("id") if isinstance(who, dict) else who
    return f"annotator-{who}" if isinstance(who, int | str) else None


def _drawings(answer: Record, context: ReadContext) -> dict[str | None, Strokes]:
    """The regions of one label are the strokes of one gesture, and its key points in their order are one stroke."""
    results = _objects(answer.get("result"))
    by_region = {str(result["id"]): label for result in results if result.get("id") and (label := _label(result))}
    whole = _whole_label(answer)
    lines: dict[str | None, Strokes] = defaultdict(list)
    key_points: dict[str | None, Stroke] = defaultdict(list)
    for result in results:
        label = _label(result) or by_region.get(str(result.get("id"))) or whole
        value = _value(result)
        if stroke := _line(value):
            lines[label].append(_in_pixels(stroke, result, context))
        elif {"x", "y"} <= value.keys() and not value.keys() & {"height", "radiusX"}:
            key_points[label] += _in_pixels([[value["x"], value["y"]]], result, context)
    for label, stroke in key_points.items():
        if len(stroke) > 1:
            lines[label].append(stroke)
        else:
            context.count("points_skipped")
    return lines


def _line(value: Record) -> list[Any]:
    """A polygon, a vector, or the middle of a box that moves through a video."""
    if value.get("sequence"):
        return [_middle(box) for box in _objects(value["sequence"])]
    if value.get("vertices"):
        points, closed = [[each.get("x"), each.get("y")] for each in _objects(value["vertices"])], value.get("closed")
    else:
        points, closed = value.get("points") or [], value.get("closed", True)
    if not isinstance(points, list):
        raise BadInput("a region's points must be a list")
    return [*points, points[0]] if closed and len(points) > 2 and points[0] != points[-1] else points


def _middle(box: Record) -> Point:
    numbers = [[box.get("x"), box.get("y")], [box.get("width", 0), box.get("height", 0)]]
    [[(x, y), (width, height)]] = parse_strokes([numbers], "a box")
    return [x + width / 2, y + height / 2, *([box["time"]] if "time" in box else [])]


def _in_pixels(points: list[Any], result: Record, context: ReadContext) -> Stroke:
    """Label Studio gives percentages of the picture's width and height."""
    size = [result.get("original_width"), result.get("original_height")]
    if None in size:
        size = list(context.options.picture or (100, 100))
        if context.options.picture is None:
            context.note("fractions_read_as_square")
    [[(width, height)]] = parse_strokes([[size]], "the picture's size")
    [stroke] = parse_strokes([points], "a region")
    return [[round(float(x) * width / 100, 6), round(float(y) * height / 100, 6), *time] for x, y, *time in stroke]


def _whole_label(answer: Record) -> str | None:
    """A choice, or a line of text, about the whole task."""
    results = (result for result in _objects(answer.get("result")) if not _value(result).keys() & {"x", "points"})
    return next(filter(None, (_label(result, ("choices", "taxonomy", "text")) for result in results)), None)


def _label(result: Record, kinds: tuple[str, ...] = ("labels", "choices")) -> str | None:
    for key, names in _value(result).items():
        if key.endswith(kinds) and isinstance(names, list) and names:
            name = names[0][-1] if isinstance(names[0], list) and names[0] else names[0]
            return tidy_name(name) if isinstance(name, str) else None
    return None


def _value(result: Record) -> Record:
    value = result.get("value")
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[Record]:
    if value is not None and not (isinstance(value, list) and all(isinstance(item, dict) for item in value)):
        raise BadInput("a Label Studio task's annotations, results and vertices must be lists of objects")
    return value or []
