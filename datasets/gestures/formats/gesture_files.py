"""Reading any gesture file, told by its content, and writing the one asked for. Both stream."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO, Literal, NamedTuple

from ladon.datasets.errors import BadInput, UnreadableFormat, errors_within
from ladon.datasets.gestures.formats import dollar_xml, inkml, json_lines, point_table, tables, xml_tree
from ladon.datasets.gestures.formats.columns import is_header
from ladon.datasets.gestures.formats.named_files import label_in_name
from ladon.datasets.gestures.formats.read_options import ReadContext
from ladon.datasets.gestures.formats.text import Line, read_lines
from ladon.datasets.gestures.gesture import Gesture

FormatName = Literal["jsonl", "ndjson", "xml", "csv"]

_LONGEST_TITLE = 60
_UNIPEN = (".VERSION", ".COORD", ".SEGMENT", ".PEN_DOWN", ".COMMENT", ".INCLUDE")
_SUFFIXES = (".jsonl", ".ndjson", ".json", ".xml", ".inkml", ".csv", ".tsv", ".gz")
_NOT_OURS = (
    "not a gesture file: we read JSON Lines, Quick Draw ndjson, Label Studio JSON, InkML, $1 or $N XML, "
    "and tables of points or of hand landmarks"
)
_NO_REGIONS = (
    "none of its Label Studio tasks has a drawing: we read polygons, vectors, key points, "
    "boxes that move through a video, and tasks whose data has strokes"
)


class Format(NamedTuple):
    media_type: str
    write: Callable[[Iterable[Gesture]], Iterator[str]]


FORMATS: dict[FormatName, Format] = {
    "jsonl": Format("application/x-ndjson", json_lines.write),
    "ndjson": Format("application/x-ndjson", json_lines.write_quick_draw),
    "xml": Format("application/xml", dollar_xml.write),
    "csv": Format("text/csv", point_table.write),
}
"""By file suffix. ``ndjson`` is Quick Draw's layout."""


def read_gestures(file: IO[bytes], context: ReadContext) -> Iterator[Gesture]:
    """Every gesture of a seekable file, from its start. Errors give its name and the line.

    What had to be assumed or left out is in the ``context`` once the last gesture has been taken.
    """
    with errors_within(context.name):
        gestures = _read(read_lines(file, context), context)
        if context.options.label_from:
            gestures = _labelled_by_name(gestures, context)
        if (first := next(gestures, None)) is None:
            raise BadInput(_NO_REGIONS if "tasks_skipped" in context.noted else "there are no gestures in it")
        yield from chain([first], gestures)


def is_gesture_file(path: Path) -> bool:
    """Whether a file in a folder is meant as one. A ``.txt`` may as well be a README, so it is looked into."""
    if path.suffix.lower() not in (".txt", ".dat", ".xy"):
        return path.suffix.lower() in _SUFFIXES
    try:
        with path.open("rb") as file:
            next(read_gestures(file, ReadContext(str(path))))
    except UnreadableFormat:
        return False
    except (BadInput, OSError):
        return path.is_file() and path.stat().st_size > 0
    return True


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


def _read(lines: Iterator[Line], context: ReadContext) -> Iterator[Gesture]:
    """Lines of title may come first. One that looks like a damaged gesture is not passed over in silence."""
    title: list[Line] = []
    for number, line in lines:
        if json_lines.begins(line):
            if damaged := [at for at, text in title if "[[" in text or '":' in text]:
                raise BadInput(f"line {damaged[0]}: not valid JSON (a gesture must begin with '{{')")
            return json_lines.read(chain([(number, line)], lines), context)
        if xml_tree.begins(line):
            trees = xml_tree.trees(chain([(number, line)], lines))
            return chain.from_iterable((inkml if tree.tag == "ink" else dollar_xml).read(tree) for tree in trees)
        if line.startswith(_UNIPEN):
            raise BadInput("this is a UNIPEN file, which we do not read; convert it to InkML")
        if not line.strip() and not (title and title[-1][1].strip()):
            continue
        title.append((number, line))
        if table := tables.under_header(title, lines, is_header):
            return iter(point_table.TableReader(table, context))
        if len(title) > _LONGEST_TITLE:
            break
    if table := tables.of_numbers(title, lines):
        return iter(point_table.TableReader(table, context))
    if title:
        raise UnreadableFormat(_NOT_OURS)
    return iter(())


def _labelled_by_name(gestures: Iterator[Gesture], context: ReadContext) -> Iterator[Gesture]:
    label = label_in_name(context)
    for gesture in gestures:
        is_bare = gesture.state == "waiting" and not gesture.suggested
        yield replace(gesture, verdict=replace(gesture.verdict, label=label)) if is_bare else gesture
