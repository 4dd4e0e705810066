"""The matcher among a caller's own symbols, beside $P: one example of each, by another writer than the drawing's."""

import random
import time
from collections.abc import Iterator, Sequence

import numpy as np

from ladon.bench.dollar_p import cloud, dollar_p
from ladon.bench.figures import Figures, rate, sureness
from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.episodes import FEWEST_DRAWINGS, Row, by_group, is_usable
from ladon.models.matcher import negatives
from ladon.referee.choosing import choose
from ladon.referee.recogniser import Recogniser

DOLLAR_P_COMPARISONS = 20_000
"""$P's time grows with the vocabulary, so it gets only the first drawings of a large one: 100 among 200 symbols."""

_Deal = tuple[list[Row], list[tuple[int, Row]], list[Row]]
"""The symbols, drawings of them with their numbers, and drawings of other symbols."""


def measure_vocabulary(rows: Sequence[Row], recogniser: Recogniser, size: int, count: int, seed: int) -> Figures:
    """Each recogniser has prepared the symbols beforehand. They take turns, so that a busy machine slows both."""
    library, rng, deals = CardLibrary(), np.random.default_rng(seed), _deals(rows, size, seed)
    answers: list[tuple[bool, bool]] = []
    scribbles, strangers, baseline = list[bool](), list[bool](), list[bool]()
    probability = ours = theirs = 0.0
    while len(answers) < count:
        symbols, drawings, others = next(deals)
        among = choose(library, recogniser, None, [{"name": row.label, "strokes": row.strokes} for row in symbols])
        clouds = [cloud(row.strokes) for row in symbols]
        scribbles += [recogniser.recognize(among, negatives.scribble(rng)).sure for _ in range(1 + size // 8)]
        strangers += [recogniser.recognize(among, row.strokes).sure for row in others]
        for number, drawing in drawings[: count - len(answers)]:
            began = time.process_time()
            found = recogniser.recognize(among, drawing.strokes)
            between = time.process_time()
            if len(baseline) * size < DOLLAR_P_COMPARISONS:
                baseline.append(dollar_p(clouds, drawing.strokes) == number)
                ours, theirs = ours + between - began, theirs + time.process_time() - between
            answers.append((found.symbol == number, found.sure))
            probability += max(found.probabilities)
    return {
        "symbols": size,
        "drawings": count,
        **sureness(answers),
        "dollar_p": rate(baseline),
        "probability": round(probability / count, 4),
        "stranger_sure": rate(strangers),
        "scribble_sure": rate(scribbles),
        "time_ratio": round(ours / theirs, 3) if theirs else None,
    }


def _deals(rows: Sequence[Row], size: int, seed: int) -> Iterator[_Deal]:
    """Of one group, such as an alphabet, if any has enough labels; and else of all the groups together."""
    groups = [
        {f"{name}/{label}": drawn for label, drawn in sorted(labels.items()) if is_usable(drawn)}
        for name, labels in sorted(by_group(rows).items())
    ]
    together = {label: drawn for labels in groups for label, drawn in labels.items()}
    if len(together) < size:
        raise BadInput(f"only {len(together)} labels have {FEWEST_DRAWINGS} drawings by two writers, and not {size}")
    pools = [labels for labels in groups if len(labels) >= size] or [together]
    rng = random.Random(seed)
    while True:
        yield _deal(rng.choice(pools), size, rng)


def _deal(labels: dict[str, list[Row]], size: int, rng: random.Random) -> _Deal:
    shuffled = rng.sample(list(labels), len(labels))
    chosen, others = shuffled[:size], shuffled[size:]
    symbols = [rng.choice(labels[label]) for label in chosen]
    drawings = [
        (place + 1, rng.choice([row for row in labels[chosen[place]] if row.writer != symbols[place].writer]))
        for place in rng.sample(range(size), max(2, size // 2))
    ]
    return symbols, drawings, [rng.choice(labels[label]) for label in others[: len(drawings) // 2]]
