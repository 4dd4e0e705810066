"""XML as elements that know their line and their parent, with no entities and no namespace prefixes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from xml.parsers import expat

from ladon.datasets.errors import BadInput, TooLarge
from ladon.datasets.gestures.formats.records import on_line
from ladon.datasets.gestures.formats.text import Line

MOST_ELEMENTS = 200_000
DEEPEST = 100


@dataclass(eq=False, slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    line: int
    parent: "Element | None" = None
    children: "list[Element]" = field(default_factory=list)
    text: list[str] = field(default_factory=list)

    def lineage(self) -> "list[Element]":
        return [self, *(self.parent.lineage() if self.parent else ())]

    def walk(self) -> "list[Element]":
        return [self, *chain.from_iterable(child.walk() for child in self.children)]


def begins(line: str) -> bool:
    return re.match(r"\s*<[?!A-Za-z]", line) is not None


def trees(lines: Iterator[Line]) -> Iterator[Element]:
    """Each Gesture of a $1 file as it ends, so that a long file is never held whole, and last the root."""
    path, ended, held, number = list[Element](), list[Element](), 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal held
        path.append(Element(tag.rpartition(":")[2], attributes, number, path[-1] if path else None))
        if (held := held + 1) > MOST_ELEMENTS or len(path) > DEEPEST:
            raise TooLarge(f"the XML is past the limit of {MOST_ELEMENTS:,} elements, nested {DEEPEST} deep")

    def end(_: str) -> None:
        nonlocal held
        element = path.pop()
        if path and (element.tag.lower() != "gesture" or path[0].tag == "ink"):
            path[-1].children.append(element)
        else:
            ended.append(element)
            held -= len(element.walk())

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = start, end, _refuse_entity
    parser.CharacterDataHandler = lambda text: path[-1].text.append(text)
    for count, (at, line) in enumerate(chain(lines, [(0, "")])):
        with on_line(number := at or number):
            try:
                parser.Parse(line if count else line.lstrip(), not at)
            except expat.ExpatError as error:
                raise BadInput(f"not valid XML ({expat.ErrorString(error.code)})") from error
            except UnicodeError as error:
                raise BadInput("not valid XML (bytes that are not text)") from error
        yield from ended
        ended.clear()


def _refuse_entity(*_: object) -> None:
    raise BadInput("XML entities are not read: they can name other files, or swell without limit")
