"""Judges somebody's own set of symbols: what is read as what, which are too alike, and what is heard in nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.random import Generator

from ladon.bench.figures import Show, commonest, confusion_lines, percent, rate, shown, sureness, table
from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.episodes import Row
from ladon.datasets.strokes import Strokes
from ladon.models.matcher.matching import Matcher
from ladon.models.matcher.negatives import scribble
from ladon.models.matcher.noise import filmed, offsets, warped
from ladon.models.matcher.sketch import centred, to_sketch, to_strokes
from ladon.models.matcher.written_digits import curve_through
from ladon.models.vocabulary import Vocabulary

IGNORED = "(to ignore)"
_RIVAL_FROM, _TOO_OFTEN = 0.05, 0.25  # so much probability keeps a drawing from being sure
_MADE_UP = 200
_MOST_PICTURED = 100
_TITLES = {
    "accuracy": "Right",
    "sure": "Sure",
    "right_when_sure": "Right when sure",
    "scribble_sure": "Sure of nothing: a made-up scribble",
    "stray_sure": "Sure of nothing: a made-up stray curve",
    "stranger_sure": "Sure of nothing: a drawing with another label, or one to ignore",
}


@dataclass(frozen=True)
class VocabularyReport:
    names: list[str]
    made_up: bool
    figures: dict[str, float | None]
    read_as: Counter[tuple[str, str]]
    too_alike: list[dict[str, Any]]

    def to_json(self) -> dict[str, Any]:
        """``matrix`` has a row for each symbol drawn, and a column for each read."""
        matrix = [[self.read_as[drawn, read] for read in self.names] for drawn in self.names]
        head = {"kind": "vocabulary", "symbols": self.names, "drawings": self.read_as.total(), "made_up": self.made_up}
        errors = {"too_alike": self.too_alike, "confusions": commonest(self._wrong()), "matrix": matrix}
        return head | self.figures | errors

    def to_text(self) -> str:
        made_up = "made-up drawings, each a bent copy of its symbol; people's will do worse"
        pairs = [(f"{pair['drawn']} is like {pair['rival']}", percent(pair["share"])) for pair in self.too_alike]
        parts = [
            f"{len(self.names)} symbols, and {self.read_as.total():,} {made_up if self.made_up else 'drawings'}",
            table(["", "share"], [(_TITLES[key], percent(value)) for key, value in self.figures.items()]),
            table(["Too alike", "of its drawings"], pairs) if pairs else "No two symbols are too alike.",
            confusion_lines(self._wrong()),
        ]
        return "\n\n".join(parts)

    def to_png(self) -> bytes:
        """The confusion matrix."""
        from ladon.training.tuning.confusion import confusion_picture

        drawn, read = zip(*self.read_as.elements(), strict=True)
        return confusion_picture(drawn, {"Made-up drawings" if self.made_up else "Drawings": read}, most=_MOST_PICTURED)

    def _wrong(self) -> Counter[tuple[str, str]]:
        return Counter({pair: count for pair, count in self.read_as.items() if pair[0] != pair[1]})


def evaluate_vocabulary(
    vocabulary: Vocabulary, rows: Sequence[Row] | None, matcher: Matcher, count: int, seed: int, show: Show
) -> VocabularyReport:
    """On ``count`` of the rows, or with none on about so many made-up drawings. No confirmed example helps."""
    rng, symbols = np.random.default_rng(abs(seed)), vocabulary.symbols
    labels = [IGNORED if one.reject else one.name or f"symbol {number}" for number, one in enumerate(symbols, start=1)]
    names = list(dict.fromkeys(labels))
    known = {name.rpartition("/")[2]: name for name in names} | {name: name for name in names}
    unseen = [row for row in rows or () if any(row.strokes) and all(row.strokes != one.strokes for one in symbols)]
    trials = [(known.get(unseen[at].label, IGNORED), unseen[at].strokes) for at in rng.permutation(len(unseen))[:count]]
    trials = list(_bent_copies(vocabulary, labels, count, rng)) if rows is None else trials
    if all(drawn == IGNORED for drawn, _ in trials):
        raise BadInput("no drawing is labelled with the name of one of the symbols, but for the symbols' own")
    read_as, rivals, answers, strangers = Counter[tuple[str, str]](), Counter[tuple[str, str]](), [], []
    for drawn, strokes in shown(trials, len(trials), "Evaluating", show):
        found = matcher.match(vocabulary, strokes)
        if drawn == IGNORED:
            strangers.append(found.sure)
            continue
        read, joint = labels[(found.symbol or 1) - 1], np.bincount([*map(names.index, labels)], found.probabilities)
        read_as[drawn, read] += 1
        answers.append((read == drawn, found.sure))
        rivals.update((drawn, names[rival]) for rival in np.flatnonzero(joint > _RIVAL_FROM) if names[rival] != drawn)
    drawings = Counter(drawn for drawn, _ in read_as.elements())
    alike = sorted(((round(times / drawings[pair[0]], 4), *pair) for pair, times in rivals.items()), reverse=True)
    strays = (to_strokes([curve_through(offsets(rng, rng.integers(3, 7), 1).cumsum())]) for _ in range(_MADE_UP))
    figures = {
        **sureness(answers),
        "scribble_sure": rate(matcher.match(vocabulary, scribble(rng)).sure for _ in range(min(count, _MADE_UP))),
        "stray_sure": rate(matcher.match(vocabulary, stray).sure for stray in islice(strays, count)),
        "stranger_sure": rate(strangers),
    }
    too_alike = [{"drawn": drawn, "rival": rival, "share": part} for part, drawn, rival in alike if part >= _TOO_OFTEN]
    return VocabularyReport(names, rows is None, figures, read_as, too_alike)


def _bent_copies(
    vocabulary: Vocabulary, labels: list[str], count: int, rng: Generator
) -> Iterator[tuple[str, Strokes]]:
    for label, symbol in zip(labels, vocabulary.symbols, strict=True):
        ways = [symbol.strokes, *symbol.other_ways]
        for _ in range(max(count // len(labels), 8)):
            sketch = centred(to_sketch(ways[rng.integers(len(ways))]))
            yield label, to_strokes(filmed(warped(sketch, rng, stretch=0.08, bend=0.04), rng, 0.5))
