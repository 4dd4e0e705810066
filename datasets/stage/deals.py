"""What is drawn in each clip: a card, the number of one of its symbols, and a drawing of that."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.gestures.episodes import episodes, read_rows
from ladon.datasets.stage.people import by_hand
from ladon.datasets.strokes import Strokes


class Deal(NamedTuple):
    card: dict[str, Any]
    answer: int
    drawing: Strokes


def deals(strokes: Sequence[Path], split: str, seeds: range) -> Iterator[Deal]:
    """Episodes of people's real strokes; or with no file, our own cards, copied by hand."""
    if strokes:
        for episode in episodes([row for path in strokes for row in read_rows(path, split)], len(seeds), seeds.start):
            symbols = [{"name": row.label, "strokes": row.strokes} for row in episode.symbols]
            yield Deal({"symbols": symbols}, episode.answer, episode.drawing.strokes)
        return
    cards = CardLibrary().cards()
    for rng in (np.random.default_rng([seed, 2]) for seed in seeds):
        card, answer = cards[rng.integers(len(cards))], int(rng.integers(1, 6))
        yield Deal(card.to_json(), answer, by_hand(card.symbols[answer - 1].strokes, rng))
