"""Labelled drawings from a stroke file, and the five-way episodes that accuracy is measured on."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ladon.datasets.errors import BadInput, errors_within
from ladon.datasets.files import open_named
from ladon.datasets.gestures.formats.read_options import ReadContext
from ladon.datasets.gestures.formats.text import load_json, read_lines
from ladon.datasets.strokes import Strokes, parse_strokes

FEWEST_DRAWINGS = 10
"""A label with fewer is left out of episodes."""


@dataclass(frozen=True)
class Row:
    label: str
    writer: str
    group: str
    split: str
    strokes: Strokes


@dataclass(frozen=True)
class Episode:
    """Five symbols of one group, and a drawing of one of them by another writer."""

    symbols: list[Row]
    drawing: Row
    answer: int
    """From 1."""
    stranger: Row | None
    """A drawing from the same group of a symbol that is not among the five, if the group has one."""


def read_rows(path: Path, split: str | None = None) -> list[Row]:
    """The labelled drawings of a JSON Lines file, gzipped or not: all, or those of one split."""
    with open_named(path) as file, errors_within(path):
        rows = (_row(*line) for line in read_lines(file, ReadContext(str(path))) if line[1].strip())
        return [row for row in rows if row and split in (None, row.split)]


def of_split(rows: Sequence[Row], name: object, split: str | None = None) -> tuple[str | None, list[Row]]:
    """A split and its rows. With none named, it is ``test`` if there is one, and else every row."""
    if split is None and any(row.split == "test" for row in rows):
        split = "test"
    if not (chosen := [row for row in rows if split in (None, row.split)]):
        raise BadInput(f"{name} has no labelled drawings" + (f" in a split named {split}" if split else ""))
    return split, chosen


def by_group(rows: Iterable[Row]) -> dict[str, dict[str, list[Row]]]:
    """Rows by group, then by label."""
    groups: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        groups[row.group][row.label].append(row)
    return groups


def can_be_dealt(rows: Iterable[Row], fewest: int = FEWEST_DRAWINGS) -> bool:
    return bool(_usable_groups(rows, fewest))


def episodes(rows: Iterable[Row], count: int, seed: int, fewest: int = FEWEST_DRAWINGS) -> Iterator[Episode]:
    groups = _usable_groups(rows, fewest)
    if not groups:
        raise BadInput(f"an episode needs five labels in one group, each with {fewest} drawings by two writers or more")
    rng, aside = random.Random(seed), random.Random(f"strangers {seed}")
    for _ in range(count):
        labels = groups[rng.choice(sorted(groups))]
        five, answer = rng.sample(sorted(labels), 5), rng.randrange(5)
        drawing = rng.choice(labels[five[answer]])
        symbols = [rng.choice([row for row in labels[name] if row.writer != drawing.writer]) for name in five]
        others = sorted(labels.keys() - five)
        yield Episode(symbols, drawing, answer + 1, aside.choice(labels[aside.choice(others)]) if others else None)


def is_usable(drawings: list[Row], fewest: int = FEWEST_DRAWINGS) -> bool:
    """Whether a label has enough drawings, by two writers or more."""
    return len(drawings) >= fewest and len({row.writer for row in drawings}) > 1


def _usable_groups(rows: Iterable[Row], fewest: int) -> dict[str, dict[str, list[Row]]]:
    drawings = (own for labels in by_group(rows).values() for own in labels.values())
    usable = by_group(row for own in drawings if is_usable(own, fewest) for row in own)
    return {name: labels for name, labels in usable.items() if len(labels) >= 5}


def _row(number: int, line: str) -> Row | None:
    """None for a drawing that has no label yet or no ink, or that a person marked as bad."""
    with errors_within(f"line {number}"):
        if not isinstance(value := load_json(line), dict) or not {"label", "writer", "strokes"} <= value.keys():
            raise BadInput("a drawing must be an object with label, writer and strokes")
        strokes = parse_strokes(value["strokes"])
    if value["label"] in (None, "") or not strokes or value.get("mark"):
        return None
    group, split = (str(value.get(key) or "").strip() for key in ("group", "split"))
    return Row(str(value["label"]).strip(), str(value["writer"]).strip(), group, split, strokes)
