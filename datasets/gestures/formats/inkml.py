"""InkML (https://www.w3.org/TR/InkML/), as pen tablets, Office and the handwriting data sets write it."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from ladon.datasets.errors import BadInput, TooLarge
from ladon.datasets.gestures.formats.records import on_line, parse_gesture
from ladon.datasets.gestures.formats.xml_tree import DEEPEST, Element
from ladon.datasets.gestures.gesture import Gesture
from ladon.datasets.strokes import MAX_POINTS, Stroke

MOST_POINTS = 2_000_000
"""In a file, counted each time that a trace is used."""

_LABELS = ("truth", "label", "normalizedlabel", "symbol", "class", "name")
_WRITERS = ("writer", "writerid", "author", "subject", "user")
_MILLIMETRES = {"m": 1000, "cm": 10, "mm": 1, "himetric": 0.01, "in": 25.4, "pc": 25.4 / 6, "pt": 25.4 / 72}
_VALUE = re.compile(
    r"""\s*([!'"]?)\s*([-+]?(?:\d{1,40}\.?\d{0,40}|\.\d{1,40})(?:[eE][-+]?\d{1,3})?|[TF*?])""", re.ASCII
)


def read(root: Element) -> Iterator[Gesture]:
    """Each innermost labelled group is a gesture. So are the traces in no such group, together."""
    document, annotation = _Document(root), cache(_annotation)
    labelled = [each for each in root.walk() if each.tag in ("traceGroup", "traceView") and annotation(each, _LABELS)]
    outer = {ancestor for group in labelled for ancestor in group.lineage()[1:]}
    groups = [group for group in labelled if group not in outer]
    for group in (*groups, root):
        if strokes := document.strokes(group, unused_only=group is root):
            label = None if group is root and groups else annotation(group, _LABELS)
            writer = next(filter(None, (annotation(each, _WRITERS) for each in group.lineage())), None)
            with on_line(group.line):
                yield parse_gesture({"label": label, "writer": writer, "strokes": strokes})


def _annotation(element: Element, kinds: tuple[str, ...]) -> str | None:
    said = {
        re.sub(r"[\W_]", "", child.attributes.get("type", "").lower()): " ".join("".join(child.text).split())
        for child in element.children
        if child.tag == "annotation"
    }
    return next((said[kind] for kind in kinds if said.get(kind)), None)


class _Document:
    def __init__(self, root: Element) -> None:
        self._used: set[Element] = set()
        self._by_id: dict[str, Element] = {}
        self._resolutions: dict[tuple[Element, str | None], dict[str, str]] = {}
        self._work = 0
        for element in (elements := root.walk()):
            said = element.attributes
            name = said.get("xml:id") or said.get("id")
            if name and (element.tag == "trace" or name not in self._by_id):  # Some number groups and traces alike.
                self._by_id[name] = element
            if element.tag == "channelProperty" and said.get("name") == "resolution":
                source, per = element.lineage()[:3][-1], said.get("units", "").removeprefix("1/")
                self._resolutions[source, said.get("channel")] = {"resolution": said.get("value", ""), "per": per}
        # Many writers leave their format among the definitions, and never refer to it.
        in_force = next((element for element in elements if element.tag == "traceFormat"), None)
        self._formats: dict[Element, Element | None] = {}
        for child in root.children:
            in_force = self._format_in(child) or in_force if child.tag in ("traceFormat", "context") else in_force
            self._formats[child] = in_force

    def strokes(self, element: Element, unused_only: bool = False, depth: int = 0) -> list[Stroke]:
        """The ink in an element, and in those that it refers to."""
        self._spend(1 + len(element.children))
        if depth > DEEPEST:
            raise BadInput(f"line {element.line}: a traceView refers to itself")
        if element.attributes.get("type") == "penUp" or (unused_only and element in self._used):
            return []
        if element.tag == "trace":
            self._used.add(element)
            with on_line(element.line):
                points = _points(element, self._channels(element))
            self._spend(len(points) + sum(map(len, element.text)) // 20)
            return [points] if points else []
        if reference := element.attributes.get("traceDataRef"):
            if (target := self._by_id.get(reference.removeprefix("#"))) is None:
                fault = f"a traceView refers to {reference[:40]!r}, which is not in the file"
                raise BadInput(f"line {element.line}: {fault}")
            return _part(self.strokes(target, unused_only, depth + 1), element)
        inner = (child for child in element.children if child.tag in ("trace", "traceGroup", "traceView"))
        return [stroke for child in inner for stroke in self.strokes(child, unused_only, depth + 1)]

    def _spend(self, points: int) -> None:
        self._work += points
        if self._work > MOST_POINTS:
            raise TooLarge(f"the InkML has more than the limit of {MOST_POINTS:,} points")

    def _channels(self, trace: Element) -> list[dict[str, str]]:
        """With no format, a point is X and Y."""
        lineage = trace.lineage()
        contexts = (self._by_id.get(each.attributes.get("contextRef", "").removeprefix("#")) for each in lineage)
        found = self._format_in(next(filter(None, contexts), None)) or self._formats[lineage[-2]]
        channels = [
            child.attributes | self._resolutions.get((child.lineage()[2], child.attributes.get("name")), {})
            for child in (found.children[:DEEPEST] if found else ())
            if child.tag == "channel"
        ]
        return channels or [{"name": "X"}, {"name": "Y"}]

    def _format_in(self, context: Element | None) -> Element | None:
        for _ in range(4):  # A context, the one that it extends, its ink source, and the format.
            if context is None or context.tag == "traceFormat":
                break
            own = (child for child in context.children[:DEEPEST] if child.tag in ("traceFormat", "inkSource"))
            names = (context.attributes.get(key, "") for key in ("traceFormatRef", "inkSourceRef", "contextRef"))
            context = next(own, None) or self._by_id.get(next(filter(None, names), "").removeprefix("#"))
        return context if context and context.tag == "traceFormat" else None


def _part(strokes: list[Stroke], view: Element) -> list[Stroke]:
    """A view may take some of a trace's points, counted from 1."""
    first, last = view.attributes.get("from"), view.attributes.get("to")
    if not strokes or (first is None and last is None):
        return strokes
    if len(strokes) > 1 or not all(re.fullmatch(r"[1-9][0-9]{0,8}", end) for end in (first, last) if end is not None):
        raise BadInput(f"line {view.line}: a traceView's from and to are read only as points of one trace")
    return [strokes[0][int(first or 1) - 1 : int(last) if last else None]]


def _points(trace: Element, channels: list[dict[str, str]]) -> Stroke:
    names = [channel.get("name", "").upper() for channel in channels]
    if not {"X", "Y"} <= set(names):
        raise BadInput("the traceFormat has no channels X and Y")
    samples = "".join(trace.text).split(",", MAX_POINTS)
    if len(samples) > MAX_POINTS:
        raise TooLarge(f"a trace has more than the limit of {MAX_POINTS:,} points")
    rows = [_values(sample, len(names)) for sample in samples if sample.strip()]
    axes = []
    for name in ("X", "Y", "T"):
        if name in names:
            place = names.index(name)
            values = _decoded([row[place] if place < len(row) else ("", "?") for row in rows])
            scale = Decimal("0.001" if name == "T" and channels[place].get("units") != "s" else 1)
            scale *= _aspect(channels[names.index("X")], channels[place]) if name == "Y" else 1
            scale *= -1 if channels[place].get("orientation") == "-ve" else 1
            axes.append([None if value is None else _plain(value * scale) for value in values])
    if any(None in axis for axis in axes[:2]):
        raise BadInput("each point of a trace needs X and Y, with a space between them and a decimal point")
    return [[value for value in point if value is not None] for point in zip(*axes, strict=True)]


def _aspect(x: dict[str, str], y: dict[str, str]) -> Decimal:
    """A step of Y in steps of X. A tablet may count more of them to the inch one way than the other."""
    units = [_MILLIMETRES.get(each.get("per") or each.get("units", ""), 0) for each in (x, y)]
    aspect = Decimal(units[1]) / Decimal(units[0]) if all(units) else Decimal(1)
    if "resolution" not in x.keys() & y.keys():
        return aspect
    if not all(re.fullmatch(r"(?=.*[1-9])[0-9]{0,20}\.?[0-9]{0,20}", each["resolution"]) for each in (x, y)):
        raise BadInput("a channel's resolution must be a number above 0")
    return aspect * Decimal(x["resolution"]) / Decimal(y["resolution"])


def _values(sample: str, most: int) -> list[tuple[str, str]]:
    """Each with its prefix. They need no space between them where a sign or a prefix parts them."""
    values: list[tuple[str, str]] = []
    position, sample = 0, sample.strip()
    while position < len(sample) and len(values) < most:
        found = _VALUE.match(sample, position)
        if found is None:
            raise BadInput(f"a trace has {sample[position:][:20].strip()!r} where a number should be")
        values.append((found[1], found[2]))
        position = found.end()
    return values


def _decoded(values: list[tuple[str, str]]) -> Iterator[Decimal | None]:
    """After ' a channel's values are differences, after " differences of those, and after ! plain again."""
    mode, value, step, last = "!", Decimal(0), Decimal(0), Decimal(0)
    for prefix, text in values:
        mode = prefix or mode
        if text in "TF?":
            yield None
            continue
        last = last if text == "*" else Decimal(text)
        step = last - value if mode == "!" else last if mode == "'" else step + last
        value = last if mode == "!" else value + step
        yield value


def _plain(value: Decimal) -> float:
    return int(rounded) if abs(rounded := float(value)) < 2**53 and rounded.is_integer() else rounded
