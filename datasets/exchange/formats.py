"""Reading any gesture file, told by its content, and writing the one asked for. Both stream."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import IO, Literal

from ladon.datasets.errors import BadInput, UnreadableFormat
from ladon.datasets.exchange import dollar_xml, json_lines, point_table
from ladon.datasets.exchange.text import Line, read_lines
from ladon.datasets.gestures import Gesture

FormatName = Literal["jsonl", "ndjson", "xml", "csv"]

_LONGEST_TITLE = 30
_NOT_OURS = "not a gesture file: we read JSON Lines, Quick Draw ndjson, $1 or $N XML, and CSV with columns x and y"


@dataclass(frozen=True)
class Format:
    media_type: str
    write: Callable[[Iterable[Gesture]], Iterator[str]]


FORMATS: dict[FormatName, Format] = {
    "jsonl": Format("application/x-ndjson", json_lines.write),
    "ndjson": Format("application/x-ndjson", json_lines.write_quick_draw),
    "xml": Format("application/xml", dollar_xml.write),
    "csv": Format("text/csv", point_table.write),
}
"""By file suffix. ``ndjson`` is Quick Draw's layout."""


def read_gestures(file: IO[bytes], name: str, most_bytes: int | None = None) -> Iterator[Gesture]:
    """Every gesture of a seekable file, from its start. Errors give ``name`` and the line."""
    try:
        gestures = _read(read_lines(file, most_bytes))
        first = next(gestures, None)
        if first is None:
            raise BadInput("there are no gestures in it")
        yield first
        yield from gestures
    except BadInput as error:
        raise type(error)(f"{name}: {error}") from error


def write_gestures(gestures: Iterable[Gesture], format_name: FormatName) -> Iterator[bytes]:
    return in_pieces(FORMATS[format_name].write(gestures))


def in_pieces(texts: Iterable[str]) -> Iterator[bytes]:
    """About 64 kB at a time: a piece for each gesture would spend its time crossing threads and sockets."""
    piece = bytearray()
    for text in texts:
        piece += text.encode()
        if len(piece) >= 1 << 16:
            yield bytes(piece)
            piece.clear()
    yield bytes(piece)


def _read(lines: Iterator[Line]) -> Iterator[Gesture]:
    """Lines of title may come first. One that looks like a damaged gesture is not passed over in silence."""
    title: list[Line] = []
    for number, line in lines:
        for reader in (json_lines, dollar_xml, point_table):
            if reader.begins(line):
                if damaged := [at for at, text in title if reader is json_lines and ("[[" in text or '":' in text)]:
                    raise BadInput(f"line {damaged[0]}: not valid JSON (a gesture must begin with '{{')")
                yield from reader.read(chain([(number, line)], lines))
                return
        if line.strip():
            title.append((number, line))
        if len(title) > _LONGEST_TITLE:
            break
    if title:
        raise UnreadableFormat(_NOT_OURS)
