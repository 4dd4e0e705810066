"""Suspicions for the table: a digit in place of the symbol, and a drawing given up and begun again."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ladon.models.matcher.embedded_symbols import SymbolScorer
from ladon.models.matcher.encoder import Encoder
from ladon.models.matcher.likeness import Embeddings, Scores, likeness
from ladon.models.matcher.sketch import Line, Sketch, centred, distances_along, resample
from ladon.models.matcher.written_digits import written_digits

CODE_FROM = 0.54
"""The likeness to a digit from which a drawing may be a code."""
CODE_LEAD = 0.2
"""How much better than anything on the card a digit must match."""

GIVEN_UP = (0.1, 0.65)
"""The least and most of all the ink that an abandoned start may hold."""
MOST_CUTS = 5
MOST_STROKES = 40
BEST_LIKENESS = 0.88
"""About the most that two people's drawings of one symbol reach."""


@dataclass(frozen=True)
class Cut:
    """A lift of the finger, after which the drawing may have begun again."""

    rest: Sketch
    strokes_before: int
    share_before: float
    gap: float
    """How far the ink before the lift lies from the ink after it: near 0 if it was drawn over."""
    echo: float
    """How unlike the two begin, wherever each lies: near 0 if the same movement was made twice."""

    def evidence(self, whole: float, rest: float) -> NDArray[np.float64]:
        """What the calibration weighs, given the likeness to the card of all the strokes and of the rest alone."""
        return np.array([1, whole, rest, np.log(self.share_before), np.log(self.strokes_before), self.gap, self.echo])


class Fouls:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._weights = np.array(encoder.calibration.restart)

    @cached_property
    def _digits(self) -> Embeddings:
        return self._encoder([way for digit in range(1, 6) for way in written_digits()[digit]])

    def is_code(self, drawing: Embeddings, scores: Scores) -> bool:
        needed = max(CODE_FROM, float(scores.max()) + CODE_LEAD)
        return needed < BEST_LIKENESS and bool(likeness(drawing, self._digits).max() > needed)

    def restart(self, sketch: Sketch, symbols: SymbolScorer, scores: Scores) -> tuple[float, Scores] | None:
        """If a restart is suspected: its log odds, and the scores of the second try alone."""
        whole = float(scores.max())
        # The network is spared the cuts that no likeness could save.
        open_cuts = [cut for cut in cuts(sketch) if self._weights @ cut.evidence(whole, BEST_LIKENESS) > 0]
        if not open_cuts:
            return None
        tries = symbols.scores(self._encoder([cut.rest for cut in open_cuts]))
        odds = [self._weights @ cut.evidence(whole, rest.max()) for cut, rest in zip(open_cuts, tries, strict=True)]
        best = int(np.argmax(odds))
        return (float(odds[best]), tries[best]) if odds[best] > 0 else None


def cuts(sketch: Sketch) -> Iterator[Cut]:
    if not 2 <= len(sketch) <= MOST_STROKES:
        return
    sketch = centred(sketch)
    drawn = np.cumsum([distances_along(line)[-1] for line in sketch])
    shares = drawn / (drawn[-1] or 1)
    lifts = np.flatnonzero((shares > GIVEN_UP[0]) & (shares < GIVEN_UP[1]))[:MOST_CUTS] + 1
    if not len(lifts):
        return
    lines = [resample(line, max(0.08, drawn[-1] / 300)) for line in sketch]
    for lift in lifts:
        before, after = np.concatenate(lines[:lift]), np.concatenate(lines[lift:])
        gap = np.abs(before[:, None] - after).min(1).mean()
        echo = _spread(before[: len(after)] - after[: len(before)]) / (_spread(before) + 0.05)
        yield Cut(sketch[lift:], lift, shares[lift - 1], min(gap, 0.3), min(echo, 0.6))


def _spread(points: Line) -> float:
    apart = points - points.sum() / len(points)
    return float(np.sqrt(np.vdot(apart, apart).real / len(points)))
