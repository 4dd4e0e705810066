"""XML as a stream of events, with no entities and no namespace prefixes."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from xml.parsers import expat

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.records import on_line
from ladon.datasets.gestures.formats.text import Line

_LONGEST_PROLOGUE = 1000
"""In lines."""


def begins(line: str) -> bool:
    return re.match(r"\s*<[?!A-Za-z]", line) is not None


def parse_lines(
    lines: Iterator[Line],
    start: Callable[[str, dict[str, str]], object],
    end: Callable[[str], object],
    text: Callable[[str], object] | None = None,
) -> Iterator[int]:
    """Call the handlers as the lines go in, and give each line's number once it has. Errors name the line."""
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: start(tag.rpartition(":")[2], attributes)
    parser.EndElementHandler = lambda tag: end(tag.rpartition(":")[2])
    parser.CharacterDataHandler = text
    parser.EntityDeclHandler = _refuse_entity
    number = 0
    for count, (number, line) in enumerate(lines):
        _feed(parser, number, line if count else line.lstrip(), last=False)
        yield number
    _feed(parser, number, "", last=True)
    yield number


def root_of(lines: Iterator[Line]) -> tuple[str, Iterator[Line]]:
    """The first element's name, and the lines again from their start."""
    head = list(islice(lines, _LONGEST_PROLOGUE))
    text = re.sub(r"<!--.*?(-->|\Z)", "", "".join(line[:10_000] for _, line in head), flags=re.DOTALL)
    found = re.search(r"<(?:[A-Za-z][\w.-]{0,40}:)?([A-Za-z]\w{0,40})", text)
    return found[1] if found else "", chain(head, lines)


def _feed(parser: expat.XMLParserType, number: int, text: str, last: bool) -> None:
    with on_line(number):
        try:
            parser.Parse(text, last)
        except expat.ExpatError as error:
            raise BadInput(f"not valid XML ({expat.ErrorString(error.code)})") from error
        except UnicodeError as error:
            raise BadInput("not valid XML (bytes that are not text)") from error


def _refuse_entity(*_: object) -> None:
    raise BadInput("XML entities are not read: they can name other files, or swell without limit")
