"""The public drawings that the shipped matcher learns from, and the slice of them kept back to calibrate it."""

from collections.abc import Iterable
from pathlib import Path

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.episodes import Row, by_group, read_rows
from ladon.models.matcher.sketch import Sketch, centred, to_sketch
from ladon.training.matcher.batches import DRAWINGS, Corpus

KEPT_ALPHABETS = ("Armenian", "Early_Aramaic", "Futurama", "Malay_(Jawi_-_Arabic)")
KEPT_DOODLES = (
    *("bowtie", "circle", "diamond", "envelope", "ladder", "line", "lollipop", "mushroom"),
    *("pants", "smiley face", "square", "star", "t-shirt", "triangle", "umbrella", "wine glass"),
)
"""Plain Quick, Draw! words, kept out of training to compare settings on."""

MOST_STROKES = 6
"""A finger on a palm draws nothing busier."""


def read_corpus(folder: Path) -> tuple[Corpus, list[Row]]:
    """What to train on, and the rows kept back. Both come from the ``train`` splits alone."""
    characters = read_rows(folder / "omniglot.jsonl.gz", "train")
    doodles = [row for row in read_rows(folder / "quickdraw.jsonl.gz", "train") if len(row.strokes) <= MOST_STROKES]
    alphabets = [
        [_sketches(rows) for rows in labels.values() if len(rows) >= DRAWINGS]
        for name, labels in by_group(characters).items()
        if name not in KEPT_ALPHABETS
    ]
    if len(alphabets) < 3:
        raise BadInput(f"{folder}: omniglot.jsonl.gz needs three alphabets or more in its train split")
    kept = [row for row in characters if row.group in KEPT_ALPHABETS]
    if not kept:
        raise BadInput(f"{folder} has none of the drawings that calibrate the model, such as {KEPT_ALPHABETS[0]}")
    return Corpus(alphabets, _sketches(row for row in doodles if row.label not in KEPT_DOODLES)), kept


def _sketches(rows: Iterable[Row]) -> list[Sketch]:
    return [centred(to_sketch(row.strokes)) for row in rows]
