"""Which symbol of a card or a vocabulary a drawing is. The symbols need not have been seen in training."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.cards.card import Card
from ladon.datasets.strokes import Strokes
from ladon.models.matcher.embedded_symbols import CONTENDER, SymbolCache
from ladon.models.matcher.encoder import SHIPPED, Encoder
from ladon.models.matcher.example_habits import Habits
from ladon.models.matcher.fouls import Fouls
from ladon.models.matcher.likeness import CHANNELS, HARMONICS, SHARPNESS, Scores, likeness
from ladon.models.matcher.ranking import Rankers
from ladon.models.matcher.sketch import is_point, to_sketch
from ladon.models.recognition import Recognition
from ladon.models.vocabulary import Choices, Vocabulary

CLOSE_CALL = 0.07
"""With a smaller lead over the runner-up, the mirror images are compared too."""
PLAIN_RESTART = 3.0
"""The log odds from which only the second try is read. Below that, stroke order counts only beside examples."""

Readings = Sequence[tuple[float, Strokes]]
Examples = Mapping[str, Sequence[Strokes]]
_NO_EXAMPLES: Examples = {}


class Matcher:
    """Thread-safe."""

    def __init__(self, encoder: Encoder) -> None:
        self.version = encoder.version
        self._encoder = encoder
        self._symbols = SymbolCache(encoder)
        self._rankers = Rankers(encoder, self._symbols)
        self._fouls = Fouls(encoder)

    @classmethod
    def load(cls, path: Path | None = None) -> "Matcher":
        """The shipped model, or the one in a file. A corrupt file raises ``BadInput``."""
        return cls(Encoder(path or SHIPPED))

    def match(
        self, card: Choices, strokes: Strokes, *, alternatives: Readings = (), examples: Examples = _NO_EXAMPLES
    ) -> Recognition:
        """``alternatives`` are other readings of the drawing, each with its likelihood beside 1 for ``strokes``.

        ``examples`` are further drawings of the symbols, by name.
        """
        if not any(strokes):
            return Recognition.nothing(self.version, symbols=len(card.symbols))
        readings = [(1.0, strokes), *(reading for reading in alternatives if reading[0] > 0 and any(reading[1]))]
        if isinstance(card, Card):
            return self._match_card(card, readings, examples)
        found = self._match_vocabulary(card, readings, examples)
        if card.card is None:
            return found
        fouls = self._match_card(card.card, readings, examples).fouls
        reason = found.reason or ("no_match" if "code" in fouls else None)
        return replace(found, fouls=fouls, sure=not reason, reason=reason)

    def _match_vocabulary(self, vocabulary: Vocabulary, readings: Readings, examples: Examples) -> Recognition:
        sketches = [to_sketch(drawn) for _, drawn in readings]
        ranker, embeddings = self._rankers.get(vocabulary, examples), self._encoder(sketches)
        scores, best = _weighed(ranker.symbols.scores(embeddings), [likelihood for likelihood, _ in readings])
        scores, fit = ranker.rank(scores, sketches[best], embeddings[best])
        probabilities, place, doubt = self._encoder.calibration.of_ranking(scores, fit, vocabulary.meanings)
        reason = "too_small" if is_point(sketches[best]) else "no_match" if vocabulary.symbols[place].reject else doubt
        name, strokes = vocabulary.symbols[place].name, readings[best][1]
        return Recognition(place + 1, probabilities.tolist(), not reason, strokes, [], self.version, reason, name=name)

    def _match_card(self, card: Card, readings: Readings, examples: Examples) -> Recognition:
        sketches = [to_sketch(drawn) for _, drawn in readings]
        known = [[symbol.strokes, *filter(any, examples.get(symbol.name or "", ()))] for symbol in card.symbols]

        symbols, embeddings = self._symbols.card(known), self._encoder(sketches)
        each = symbols.scores(embeddings)
        scores, best = _weighed(each, [likelihood for likelihood, _ in readings])
        runner_up, leader = np.sort(scores)[-2:]
        if leader - runner_up < CLOSE_CALL:
            second_look = symbols.mirrored.scores(self._encoder.mirrored([sketches[best]]))
            scores = scores + (second_look[0] - each[best]) / 2
        contenders = np.flatnonzero(scores > scores.max() - CONTENDER)
        scores = symbols.settled(scores, scores, contenders, Habits([sketches[best]], embeddings[best, None]))

        # Doubt is of all the ink: an asterisk ends as an X does, and must not be sure as an X begun again.
        reason = "too_small" if is_point(sketches[best]) else self._encoder.calibration.doubt(scores)
        fouls = []
        if restart := self._fouls.restart(sketches[best], symbols, each[best]):
            fouls.append("restart")
            log_odds, second_try = restart
            if log_odds > PLAIN_RESTART and second_try.argmax() != scores.argmax():
                scores, reason = second_try, reason or "ambiguous"
        if self._fouls.is_code(embeddings[best, None], scores):
            fouls.append("code")
            reason = reason or "no_match"

        probabilities, place = self._encoder.calibration.probabilities(scores).tolist(), int(scores.argmax())
        name, strokes = card.symbols[place].name, readings[best][1]
        return Recognition(place + 1, probabilities, not reason, strokes, fouls, self.version, reason, name=name)

    def similarities(self, a: Sequence[Strokes], b: Sequence[Strokes]) -> Scores:
        """A row for each of ``a``. About a cosine: over 0.7 may be one symbol, and under 0.4 is unrelated."""
        return self.compare(self.embed(a), self.embed(b))

    def embed(self, drawings: Sequence[Strokes]) -> NDArray[np.float32]:
        """A unit vector for each drawing, to ``compare`` many times over. An empty drawing counts as a point."""
        embeddings = self._encoder([to_sketch(strokes if any(strokes) else [[[0, 0]]]) for strokes in drawings])
        return embeddings.view(np.float32).reshape(len(drawings), 2 * HARMONICS * CHANNELS)

    def compare(self, a: NDArray[np.float32], b: NDArray[np.float32]) -> Scores:
        """What ``similarities`` gives, from two results of ``embed``."""
        first, second = (side.view(np.complex64).reshape(len(side), HARMONICS, CHANNELS) for side in (a, b))
        return likeness(first, second)


def _weighed(each: Scores, likelihoods: Sequence[float]) -> tuple[Scores, int]:
    """The symbols' scores over all readings of the drawing, and the reading that explains it best."""
    if len(each) == 1:
        return each[0], 0
    odds = np.exp(SHARPNESS * each.astype(np.float64)) * np.divide(likelihoods, sum(likelihoods))[:, None]
    return (np.log(odds.sum(0)) / SHARPNESS).astype(np.float32), int(odds.sum(1).argmax())
