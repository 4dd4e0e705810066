"""The matcher among a caller's own symbols, beside $P: one example of each, by another writer than the drawing's."""

import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ladon.bench.dollar_p import cloud, dollar_p
from ladon.bench.figures import percent, share, table
from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.episodes import FEWEST_DRAWINGS, Row, by_group
from ladon.models.matcher import negatives
from ladon.referee.choosing import choose
from ladon.referee.recogniser import Recogniser

DOLLAR_P_COMPARISONS = 20_000
"""$P's time grows with the vocabulary, so it gets only the first drawings of a large one: 100 among 200 symbols."""

_ROWS = {
    "accuracy": "Right",
    "dollar_p": "Right, by $P",
    "probability": "Mean probability of the best symbol",
    "sure": "Sure",
    "right_when_sure": "Right when sure",
    "stranger_sure": "Sure of a symbol that is not among them",
    "scribble_sure": "Sure of a scribble",
}

Figures = dict[str, float | None]
Labels = dict[str, list[Row]]


@dataclass(frozen=True)
class _Deal:
    symbols: list[Row]
    drawings: list[tuple[int, Row]]
    """Each with its symbol's number."""
    strangers: list[Row]


def measure_vocabulary(rows: Sequence[Row], recogniser: Recogniser, size: int, count: int, seed: int) -> Figures:
    """Each recogniser has prepared the symbols beforehand. They take turns, so that a busy machine slows both."""
    tally: Counter[str] = Counter()
    library, rng = CardLibrary(), np.random.default_rng(seed)
    probability = ours = theirs = 0.0
    deals = _deals(rows, size, seed)
    while tally["drawings"] < count:
        deal = next(deals)
        given = [{"name": row.label, "strokes": row.strokes} for row in deal.symbols]
        among, clouds = choose(library, recogniser, None, given), [cloud(row.strokes) for row in deal.symbols]
        for _ in range(1 + size // 8):
            tally.update(scribbles=1, scribble_sure=recogniser.recognize(among, negatives.scribble(rng)).sure)
        for stranger in deal.strangers:
            tally.update(strangers=1, stranger_sure=recogniser.recognize(among, stranger.strokes).sure)
        for number, drawing in islice(deal.drawings, count - tally["drawings"]):
            began = time.process_time()
            found = recogniser.recognize(among, drawing.strokes)
            between = time.process_time()
            if tally["compared"] * size < DOLLAR_P_COMPARISONS:
                tally.update(compared=1, dollar_p=dollar_p(clouds, drawing.strokes) == number)
                ours, theirs = ours + between - began, theirs + time.process_time() - between
            right = found.symbol == number
            tally.update(drawings=1, right=right, sure=found.sure, right_when_sure=right and found.sure)
            probability += max(found.probabilities)
    return {
        "symbols": size,
        "drawings": count,
        "accuracy": share(tally["right"], count),
        "dollar_p": share(tally["dollar_p"], tally["compared"]),
        "probability": round(probability / count, 4),
        "sure": share(tally["sure"], count),
        "right_when_sure": share(tally["right_when_sure"], tally["sure"]),
        "stranger_sure": share(tally["stranger_sure"], tally["strangers"]),
        "scribble_sure": share(tally["scribble_sure"], tally["scribbles"]),
        "time_ratio": round(ours / theirs, 3) if theirs else None,
    }


def vocabulary_table(columns: Sequence[Figures]) -> str:
    shares = [(title, *(percent(column[key]) for column in columns)) for key, title in _ROWS.items()]
    speed = ("CPU time, as a share of $P's", *(column["time_ratio"] for column in columns))
    return table(["Symbols", *(str(column["symbols"]) for column in columns)], [*shares, speed])


def _deals(rows: Sequence[Row], size: int, seed: int) -> Iterator[_Deal]:
    """Of one group, such as an alphabet, if any has enough labels; and else of all the groups together."""
    groups = [
        {f"{name}/{label}": drawn for label, drawn in sorted(labels.items()) if _is_usable(drawn)}
        for name, labels in sorted(by_group(rows).items())
    ]
    together = {label: drawn for labels in groups for label, drawn in labels.items()}
    if len(together) < size:
        raise BadInput(f"only {len(together)} labels have {FEWEST_DRAWINGS} drawings by two writers, and not {size}")
    pools = [labels for labels in groups if len(labels) >= size] or [together]
    rng = random.Random(seed)
    while True:
        yield _deal(rng.choice(pools), size, rng)


def _deal(labels: Labels, size: int, rng: random.Random) -> _Deal:
    shuffled = rng.sample(list(labels), len(labels))
    chosen, others = shuffled[:size], shuffled[size:]
    symbols = [rng.choice(labels[label]) for label in chosen]
    drawings = [
        (place + 1, rng.choice([row for row in labels[chosen[place]] if row.writer != symbols[place].writer]))
        for place in rng.sample(range(size), max(2, size // 2))
    ]
    return _Deal(symbols, drawings, [rng.choice(labels[label]) for label in others[: len(drawings) // 2]])


def _is_usable(drawn: list[Row]) -> bool:
    return len(drawn) >= FEWEST_DRAWINGS and len({row.writer for row in drawn}) > 1
