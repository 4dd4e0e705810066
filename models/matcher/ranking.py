"""Ranking a vocabulary: the network picks a few contenders, and the drawing is laid over each of them.

A card's five symbols are dealt to differ, and may be drawn any way round. A vocabulary may hold hundreds of
look-alikes, and is often shown things that it does not hold, so it takes more evidence to be sure.
"""

import operator
from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.strokes import Strokes
from ladon.models.matcher.embedded_symbols import CONTENDER, EmbeddedSymbol, SymbolCache, SymbolScorer, reranked
from ladon.models.matcher.encoder import Encoder
from ladon.models.matcher.example_habits import Habits, Lineup
from ladon.models.matcher.likeness import ANY_ANGLE, SHARPNESS, UPRIGHT, Embeddings, Scores, likeness, odds_by_angle
from ladon.models.matcher.sketch import Sketch
from ladon.models.vocabulary import Vocabulary

# Chosen on the alphabets and doodles that are kept out of training. Penalties are in units of likeness.
_CONTENDERS, _DIRECTED_CONTENDERS = 6, 24
_CLOSE_CALL, _SECOND_LOOKS = 0.05, 3
_INK_PENALTY, _USUAL_GAP = 0.6, 0.2
_BACKWARDS_PENALTY, _ROUTE_PENALTY = 0.9, 0.2
_TURNED_DOUBT = 0.12
_TWIN_FROM, _TWIN_WITH_LIFTS_FROM = 0.48, 0.7  # likeness, times the share of ink that runs backwards
_TWINS_TRIED = 8


class Ranker:
    """One vocabulary, embedded, with an entry for each way of drawing each symbol."""

    def __init__(self, encoder: Encoder, entries: list[EmbeddedSymbol], vocabulary: Vocabulary) -> None:
        self._encoder, self._entries = encoder, entries
        ways = np.array([1 + len(symbol.other_ways) for symbol in vocabulary.symbols])
        self._firsts = ways.cumsum() - ways
        self._directed = _directed(vocabulary, [entries[first] for first in self._firsts]).repeat(ways)
        self.symbols = SymbolScorer(entries, upright=self._directed)

    def rank(self, scores: Scores, sketch: Sketch, embedding: Embeddings) -> tuple[Scores, float]:
        """From the network's scores for one drawing. Also gives how well the best fits, whatever its rivals do."""
        scores = self._with_second_look(scores, sketch)
        most, within = (_DIRECTED_CONTENDERS, np.inf) if self._directed.any() else (_CONTENDERS, CONTENDER)
        places, drawing = _leaders(scores, most, within), Habits([sketch], embedding[None])
        lineup, directed = Lineup([self._entries[place].habits for place in places], drawing), self._directed[places]
        penalties = _INK_PENALTY * (lineup.ink_gaps(may_turn=~directed) - _USUAL_GAP)
        if directed.any():
            penalties += _BACKWARDS_PENALTY * lineup.backwards() * directed
        ranked = scores - max(penalties.max(), 0)
        ranked[places] = scores[places] - penalties

        if directed.any():
            by_route = ranked[places] - _ROUTE_PENALTY * lineup.route_gaps()
            ranked = reranked(ranked, places[directed], by_route[directed])  # A ring may begin anywhere.
        ranked = self.symbols.settled(ranked, scores, places[~directed], drawing)
        best = int(ranked.argmax())
        doubt = 0 if self._directed[best] else self._turned_doubt(embedding, best)
        return np.maximum.reduceat(ranked, self._firsts), float(ranked[best]) - doubt

    def _turned_doubt(self, embedding: Embeddings, place: int) -> float:
        """A symbol turned far from upright may be another that is not in the vocabulary, as H is to I."""
        odds = odds_by_angle(embedding[None], self._entries[place].stack[:1])[0, 0]
        return min(float(np.log(odds.sum() / (odds @ (UPRIGHT / ANY_ANGLE)))) / SHARPNESS, _TURNED_DOUBT)

    def _with_second_look(self, scores: Scores, sketch: Sketch) -> Scores:
        close = _leaders(scores, _SECOND_LOOKS, _CLOSE_CALL)
        if len(close) == 1:
            return scores
        mirrored = SymbolScorer([self._entries[place] for place in close], self._directed[close], mirrored=True)
        both = scores.copy()
        both[close] = (scores[close] + mirrored.scores(self._encoder.mirrored([sketch]))[0]) / 2
        return both


class Rankers:
    """Remembers each vocabulary for as long as somebody holds it."""

    def __init__(self, encoder: Encoder, cache: SymbolCache) -> None:
        self._encoder, self._cache = encoder, cache
        self._rankers = WeakKeyDictionary[Vocabulary, tuple[list[Sequence[Strokes]], Ranker]]()

    def get(self, vocabulary: Vocabulary, examples: Mapping[str, Sequence[Strokes]]) -> Ranker:
        """A list of examples that changes must be a new object."""
        further = [examples.get(symbol.name or "", ()) for symbol in vocabulary.symbols]
        held = self._rankers.get(vocabulary)
        if held is None or not all(map(operator.is_, held[0], further)):
            ways: list[list[Strokes]] = []
            for symbol, more in zip(vocabulary.symbols, further, strict=True):
                ways.append([symbol.strokes, *(each for each in more if any(each) and each != symbol.strokes)])
                ways += [[way] for way in symbol.other_ways]
            held = self._rankers[vocabulary] = further, Ranker(self._encoder, self._cache.embedded(ways), vocabulary)
        return held[1]


def _directed(vocabulary: Vocabulary, entries: list[EmbeddedSymbol]) -> NDArray[np.bool_]:
    """Where nobody says, direction counts for a symbol that is another one drawn backwards, and for its namesakes."""
    said = [vocabulary.directed if symbol.directed is None else symbol.directed for symbol in vocabulary.symbols]
    meanings, twins = np.array(vocabulary.meanings), set()
    lifts = np.array([len(symbol.strokes) > 1 for symbol in vocabulary.symbols])
    shapes = np.concatenate([entry.stack[:1] for entry in entries])
    for place in (place for place, word in enumerate(said) if word is None):
        alike = likeness(shapes[place, None], shapes, UPRIGHT)[0] * (meanings != meanings[place])
        least = np.where(lifts | lifts[place], _TWIN_WITH_LIFTS_FROM, _TWIN_FROM)
        rivals = [rival for rival in np.argsort(-alike)[:_TWINS_TRIED] if alike[rival] > least[rival]]
        backwards = Lineup([entries[rival].own for rival in rivals], entries[place].own).backwards() if rivals else 0
        if (alike[rivals] * backwards > least[rivals]).any():
            twins.add(meanings[place])
    return np.array([meaning in twins if word is None else word for word, meaning in zip(said, meanings, strict=True)])


def _leaders(scores: Scores, most: int, within: float) -> NDArray[np.intp]:
    best = np.argsort(-scores, kind="stable")[:most]
    return best[: np.count_nonzero(scores[best] >= scores[best[0]] - within)]
