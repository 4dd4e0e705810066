"""The XML of the $1 and $N recognisers: a Gesture of Points, which $N groups into Strokes. Times are milliseconds."""

import re
from collections.abc import Iterable, Iterator
from xml.sax.saxutils import quoteattr

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.cells import Numbers
from ladon.datasets.gestures.formats.records import details, on_line, parse_gesture
from ladon.datasets.gestures.formats.text import dump_json, load_json, milliseconds
from ladon.datasets.gestures.formats.xml_tree import Element
from ladon.datasets.gestures.gesture import Gesture
from ladon.datasets.strokes import Point, Stroke


def read(tree: Element) -> Iterator[Gesture]:
    """A Gesture element gives one, and what surrounds them none."""
    is_gesture, numbers, strokes = tree.tag.lower() == "gesture", Numbers(), list[Stroke]([[]])
    for element in tree.walk():
        with on_line(element.line):
            if (tag := element.tag.lower()) in ("stroke", "point") and not is_gesture:
                raise BadInput(f"a {element.tag} is outside any Gesture")
            if tag == "stroke":
                strokes.append([])
            elif tag == "point":
                strokes[-1].append(_point(_attributes(element), numbers))
    if is_gesture:
        with on_line(tree.line):
            if any(outer.tag.lower() == "gesture" for outer in tree.lineage()[1:]):
                raise BadInput("a Gesture begins inside another")
            yield _gesture(_attributes(tree), strokes)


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


def _attributes(element: Element) -> dict[str, str]:
    return {key.lower(): value.strip() for key, value in element.attributes.items()}


def _gesture(said: dict[str, str], strokes: list[Stroke]) -> Gesture:
    if not isinstance(ours := load_json(said.get("ladon") or "{}"), dict):
        raise BadInput("the Ladon attribute must be a JSON object")
    names = {"label": _label(said.get("name", ""), said.get("number", "")), "writer": said.get("subject")}
    return parse_gesture({**ours, **names, "id": said.get("id"), "strokes": strokes})


def _point(said: dict[str, str], numbers: Numbers) -> Point:
    place = [numbers.read(said.get(axis.lower(), ""), f"the Point's {axis}") for axis in "XY"]
    return [*place, numbers.read(said["t"], "the Point's T", shift=3)] if said.get("t") else place
