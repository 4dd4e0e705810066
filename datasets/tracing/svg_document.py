"""An SVG file as a tree that is safe to work on: it names no other file, and its size is known before any is drawn."""

import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element, ParseError, fromstring, tostring

from ladon.datasets.errors import BadInput, TooLarge, UnreadableFormat

Box = tuple[float, float, float, float]
"""Left, top, width and height."""

MOST_ELEMENTS = 20_000
MOST_CHARACTERS = 2_000_000
"""Of attributes, path data among them. Both limits count an element each time that it is used."""
DEEPEST = 100

_TOO_LARGE = f"the SVG comes to more than the limit of {MOST_ELEMENTS:,} shapes, or {MOST_CHARACTERS:,} characters"
_SVG = "http://www.w3.org/2000/svg"
_XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
_NOT_TRACED = {"text": "text", "image": "embedded pictures", "foreignObject": "text"}
_LEFT_OUT = {*_NOT_TRACED, "script", "metadata", "title", "desc", "feImage"}
_DRAWN_ONLY_WHEN_USED = {"symbol", "mask", "marker", "pattern", "clipPath", "filter"}
_LENGTH = re.compile(r"\s*([\d.]+(?:[eE][-+]?\d+)?)\s*(px|pt|pc|mm|cm|in|)\s*")
_PIXELS_IN = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}


@dataclass(frozen=True)
class Document:
    root: Element
    """With no ``viewBox``, so its coordinates are the drawing's own."""
    page: Box | None
    left_out: tuple[str, ...]

    def text(self, window: Box | None = None) -> str:
        """As a file. With a ``window``, it shows just that."""
        inner = tostring(self.root, encoding="unicode")
        if window is None:
            return inner
        box = " ".join(map(repr, window))
        return f'<svg xmlns="{_SVG}" viewBox="{box}" width="{512 * window[2] / window[3]}" height="512">{inner}</svg>'


def open_svg(data: bytes) -> Document:
    if data.count(b"<") > 4 * MOST_ELEMENTS:
        raise TooLarge(_TOO_LARGE)
    try:
        root = fromstring(data.lstrip())
    except (ParseError, ValueError, LookupError) as error:
        raise UnreadableFormat(f"not an SVG drawing ({error})") from error
    if root.tag not in ("svg", f"{{{_SVG}}}svg"):
        raise UnreadableFormat("not an SVG drawing")
    left_out: dict[str, None] = {}
    _tidy(root, left_out, depth=0)
    by_id = {name: element for element in root.iter() if (name := element.get("id"))}
    _expanded(root, by_id, {}, depth=0)
    page = _page(root)
    for key in ("viewBox", "x", "y", "preserveAspectRatio"):
        root.attrib.pop(key, None)
    width, height = page[2:] if page else (100, 100)
    root.attrib.update(width=repr(width), height=repr(height), overflow="visible")
    return Document(root, page, tuple(left_out))


def _tidy(element: Element, left_out: dict[str, None], depth: int) -> None:
    """Drop namespaces and what is no drawing. What is drawn only when it is used goes among the definitions."""
    if depth > DEEPEST:
        raise TooLarge(f"the SVG is nested deeper than the limit of {DEEPEST}")
    element.tag = element.tag.removeprefix(f"{{{_SVG}}}")
    link = element.get("href") or element.get(_XLINK_HREF) or ""
    element.attrib = {key: value for key, value in element.attrib.items() if key[0] != "{" and key != "href"}
    if link.startswith("#"):
        element.set("href", link)
    kept = []
    for child in element:
        tag = child.tag.removeprefix(f"{{{_SVG}}}")
        if tag in _NOT_TRACED:
            left_out[_NOT_TRACED[tag]] = None
        if tag not in _LEFT_OUT and tag[0] != "{":
            _tidy(child, left_out, depth + 1)
            kept.append(child)
            if tag in _DRAWN_ONLY_WHEN_USED:  # In a defs of its own, it still inherits from where it stands.
                kept[-1] = Element("defs")
                kept[-1].append(child)
    element[:] = kept


def _expanded(
    element: Element, by_id: dict[str, Element], known: dict[Element, tuple[int, int]], depth: int
) -> tuple[int, int]:
    """How many elements and characters this comes to, with each ``use`` in place of what it names."""
    if depth > DEEPEST:
        raise BadInput("the SVG has a shape that cannot be read: it uses itself, or is nested too deeply")
    if element not in known:
        used = by_id.get(element.get("href", "")[1:]) if element.tag == "use" else None
        parts = [_expanded(part, by_id, known, depth + 1) for part in (*element, *([] if used is None else [used]))]
        own = sum(map(len, element.attrib.values())) + len(element.text or "")
        known[element] = 1 + sum(count for count, _ in parts), own + sum(size for _, size in parts)
        if known[element][0] > MOST_ELEMENTS or known[element][1] > MOST_CHARACTERS:
            raise TooLarge(_TOO_LARGE)
    return known[element]


def _page(root: Element) -> Box | None:
    try:
        if view := root.get("viewBox"):
            left, top, width, height = map(float, view.replace(",", " ").split())
        else:
            lengths = [_LENGTH.fullmatch(root.get(key, "")[:40]) for key in ("width", "height")]
            left, top, width, height = 0, 0, *(float(found[1]) * _PIXELS_IN[found[2]] for found in lengths if found)
    except ValueError:
        return None
    is_sane = all(abs(value) < 1e9 for value in (left, top, width, height)) and min(width, height) > 1e-6
    return (left, top, width, height) if is_sane else None
