"""The XML of the $1 and $N recognisers: a Gesture of Points, which $N groups into Strokes. Times are milliseconds."""

import re
from collections.abc import Iterable, Iterator
from xml.sax.saxutils import quoteattr

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.cells import Numbers
from ladon.datasets.gestures.formats.records import Record, details, parse_gesture
from ladon.datasets.gestures.formats.text import Line, dump_json, load_json, milliseconds
from ladon.datasets.gestures.formats.xml_events import parse_lines
from ladon.datasets.gestures.gesture import Gesture
from ladon.datasets.strokes import Point


def read(lines: Iterator[Line]) -> Iterator[Gesture]:
    reader = _Reader()
    for _ in parse_lines(lines, reader.start, reader.end):
        yield from reader.take()


def write(gestures: Iterable[Gesture]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="utf-8"?>\n<Gestures>\n'
    for gesture in gestures:
        attributes = {
            "Name": f"{gesture.label or ''}~01",
            "Subject": gesture.writer,
            "NumPts": str(sum(map(len, gesture.strokes))),
            "Id": gesture.id or "",
            "Ladon": dump_json(details(gesture)),
        }
        lines = [f"  <Gesture {' '.join(f'{key}={quoteattr(value)}' for key, value in attributes.items())}>"]
        for index, stroke in enumerate(gesture.strokes, start=1):
            lines += [f'    <Stroke index="{index}">', *map(_point_element, stroke), "    </Stroke>"]
        yield "\n".join([*lines, "  </Gesture>\n"])
    yield "</Gestures>\n"


def _point_element(point: Point) -> str:
    time = f' T="{milliseconds(point[2])}"' if len(point) == 3 else ""
    return f'      <Point X="{point[0]!r}" Y="{point[1]!r}"{time} />'


def _label(name: str, number: str) -> str:
    """$N calls its third arrow ``arrow~03``. $1 calls it ``arrow03``, and gives the 3 as Number too."""
    if found := re.fullmatch(r"(.*)~\d+", name):
        return found[1]
    if number.isdigit():
        return name.removesuffix(number.zfill(2)) or name
    return re.sub(r"(?<=\D)\d\d$", "", name)


class _Reader:
    """Turns expat's events into gestures as the lines go in, so a large file is never held whole."""

    def __init__(self) -> None:
        self._numbers = Numbers()
        self._record: Record | None = None
        self._finished: list[Gesture] = []

    def take(self) -> list[Gesture]:
        finished, self._finished = self._finished, []
        return finished

    def start(self, tag: str, given: dict[str, str]) -> None:
        attributes = {key.lower(): value.strip() for key, value in given.items()}
        match tag.lower(), self._record:
            case "gesture", None:
                self._record = self._begin(attributes)
            case "gesture", _:
                raise BadInput("a Gesture begins inside another")
            case (("stroke" | "point"), None):
                raise BadInput(f"a {tag} is outside any Gesture")
            case "stroke", {"strokes": strokes}:
                strokes.append([])
            case "point", {"strokes": strokes}:
                strokes[-1].append(self._point(attributes))

    def end(self, tag: str) -> None:
        if tag.lower() == "gesture" and self._record is not None:
            self._finished.append(parse_gesture(self._record))
            self._record = None

    def _begin(self, attributes: dict[str, str]) -> Record:
        ours = load_json(attributes.get("ladon") or "{}")
        if not isinstance(ours, dict):
            raise BadInput("the Ladon attribute must be a JSON object")
        label = _label(attributes.get("name", ""), attributes.get("number", ""))
        return {
            **ours,
            "label": label,
            "writer": attributes.get("subject"),
            "id": attributes.get("id"),
            "strokes": [[]],
        }

    def _point(self, attributes: dict[str, str]) -> Point:
        point = [self._numbers.read(attributes.get(axis.lower(), ""), f"the Point's {axis}") for axis in "XY"]
        if attributes.get("t"):
            point.append(self._numbers.read(attributes["t"], "the Point's T", shift=3))
        return point
