"""Ranking a vocabulary: the network picks a few contenders, and the drawing is laid over each of them.

A card's five symbols are dealt to differ, and may be drawn any way round. A vocabulary may hold hundreds of
look-alikes, and is often shown things that it does not hold, so it takes more evidence to be sure.
"""

import hashlib
import operator
import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.lru_cache import LruCache
from ladon.datasets.strokes import Strokes
from ladon.models.matcher.embedded_symbols import CONTENDER, NETWORK_SHARE, EmbeddedSymbol, SymbolScorer, with_average
from ladon.models.matcher.encoder import Encoder
from ladon.models.matcher.example_habits import Habits, Lineup
from ladon.models.matcher.likeness import ANY_ANGLE, SHARPNESS, UPRIGHT, Embeddings, Scores, likeness, odds_by_angle
from ladon.models.matcher.sketch import Sketch, split_like, to_sketch
from ladon.models.vocabulary import Vocabulary

# Chosen on the alphabets and doodles that are kept out of training. Penalties are in units of likeness.
_CONTENDERS, _DIRECTED_CONTENDERS = 6, 24
_CLOSE_CALL, _SECOND_LOOKS = 0.05, 3
_INK_PENALTY, _USUAL_GAP = 0.6, 0.2
_BACKWARDS_PENALTY, _ROUTE_PENALTY = 0.9, 0.2
_TURNED_DOUBT = 0.12
_TWIN_FROM, _TWIN_WITH_LIFTS_FROM = 0.48, 0.7  # likeness, times the share of ink that runs backwards
_TWINS_TRIED = 8

_REMEMBERED_POINTS = 2_000_000
_POINTS_OF_AN_EMBEDDING = 400
"""What a drawing's embeddings and marks take, in the memory of so many points."""


@dataclass(frozen=True)
class Ranking:
    scores: Scores
    fit: float
    """How well the best symbol explains the drawing, whatever its rivals do."""


class _Entry:
    """One symbol's drawings. What only a contender needs is made when it first is one."""

    def __init__(self, encoder: Encoder, sketches: list[Sketch], embeddings: Embeddings) -> None:
        self._encoder = encoder
        self._sketches = sketches
        self._embeddings = embeddings
        self.has_examples = len(sketches) > 1
        self.known = self._stacked(embeddings)
        self.size = sum(_POINTS_OF_AN_EMBEDDING + sum(map(len, sketch)) for sketch in sketches)

    @cached_property
    def mirrored(self) -> EmbeddedSymbol:
        return self._stacked(self._encoder.mirrored(self._sketches))

    @cached_property
    def habits(self) -> Habits:
        return Habits.of(self._sketches, self._embeddings)

    @cached_property
    def own(self) -> Habits:
        """With no examples."""
        return Habits.of(self._sketches[:1], self._embeddings[:1])

    def _stacked(self, embeddings: Embeddings) -> EmbeddedSymbol:
        return EmbeddedSymbol(with_average(embeddings) if self.has_examples else embeddings)


class Ranker:
    """One vocabulary, embedded, with an entry for each way of drawing each symbol."""

    def __init__(self, encoder: Encoder, entries: list[_Entry], vocabulary: Vocabulary) -> None:
        self._encoder = encoder
        self._entries = entries
        ways = np.array([1 + len(symbol.other_ways) for symbol in vocabulary.symbols])
        self._firsts = ways.cumsum() - ways
        self.directed = _directed(vocabulary, [entries[first] for first in self._firsts])
        """For each symbol, whether its direction counts."""
        self._directed = self.directed.repeat(ways)
        self.symbols = SymbolScorer([entry.known for entry in entries], upright=self._directed)

    def rank(self, scores: Scores, sketch: Sketch, embedding: Embeddings) -> Ranking:
        """From the network's scores for one drawing."""
        scores = self._with_second_look(scores, sketch)
        places = _leaders(
            scores, *((_DIRECTED_CONTENDERS, np.inf) if self.directed.any() else (_CONTENDERS, CONTENDER))
        )
        contenders, directed = [self._entries[place] for place in places], self._directed[places]
        drawing = Habits.of([sketch], embedding[None])
        lineup = Lineup([entry.habits for entry in contenders], drawing)
        penalties = _INK_PENALTY * (lineup.ink_gaps(may_turn=~directed) - _USUAL_GAP)
        if directed.any():
            penalties += _BACKWARDS_PENALTY * lineup.backwards() * directed
        ranked = scores - max(penalties.max(), 0)
        ranked[places] = scores[places] - penalties

        if directed.any():
            _settle(ranked, places[directed], (ranked[places] - _ROUTE_PENALTY * lineup.route_gaps())[directed])
        taught = places[~directed & [entry.has_examples for entry in contenders]]
        if len(taught) > 1:
            distance = [self._entries[place].habits.distance(drawing) for place in taught]
            _settle(ranked, taught, NETWORK_SHARE * scores[taught] - distance)
        best = int(ranked.argmax())
        doubt = 0 if self._directed[best] else self._turned_doubt(embedding, best)
        return Ranking(np.maximum.reduceat(ranked, self._firsts), float(ranked[best]) - doubt)

    def _turned_doubt(self, embedding: Embeddings, place: int) -> float:
        """A symbol turned far from upright may be another that is not in the vocabulary, as H is to I."""
        odds = odds_by_angle(embedding[None], self._entries[place].known.stack[:1])[0, 0]
        return min(float(np.log(odds.sum() / (odds @ (UPRIGHT / ANY_ANGLE)))) / SHARPNESS, _TURNED_DOUBT)

    def _with_second_look(self, scores: Scores, sketch: Sketch) -> Scores:
        close = _leaders(scores, _SECOND_LOOKS, _CLOSE_CALL)
        if len(close) == 1:
            return scores
        mirrored = SymbolScorer([self._entries[place].mirrored for place in close], upright=self._directed[close])
        both = scores.copy()
        both[close] = (scores[close] + mirrored.scores(self._encoder.mirrored([sketch]))[0]) / 2
        return both


class Rankers:
    """Remembers each symbol by its content, and each vocabulary for as long as somebody holds it."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._entries = LruCache[_Entry](_REMEMBERED_POINTS)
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
            held = self._rankers[vocabulary] = further, Ranker(self._encoder, self._embed(ways), vocabulary)
        return held[1]

    def _embed(self, symbols: list[list[Strokes]]) -> list[_Entry]:
        keys = [hashlib.sha256(pickle.dumps(drawings)).digest() for drawings in symbols]
        entries = {key: entry for key in keys if (entry := self._entries.get(key))}
        new = {key: [*map(to_sketch, drawn)] for key, drawn in zip(keys, symbols, strict=True) if key not in entries}
        embeddings = self._encoder([sketch for sketches in new.values() for sketch in sketches])
        for key, own in zip(new, split_like(embeddings, new.values()), strict=True):
            entry = _Entry(self._encoder, new[key], own.copy())
            entries[key] = self._entries.put(key, entry, entry.size)
        return [entries[key] for key in keys]


def _directed(vocabulary: Vocabulary, entries: list[_Entry]) -> NDArray[np.bool_]:
    """Where nobody says, direction counts for a symbol that is another one drawn backwards, and for its namesakes."""
    said = [vocabulary.directed if symbol.directed is None else symbol.directed for symbol in vocabulary.symbols]
    meanings, twins = np.array(vocabulary.meanings), set()
    lifts = np.array([len(symbol.strokes) > 1 for symbol in vocabulary.symbols])
    shapes = np.concatenate([entry.known.stack[:1] for entry in entries])
    for place in (place for place, word in enumerate(said) if word is None):
        alike = likeness(shapes[place, None], shapes, UPRIGHT)[0] * (meanings != meanings[place])
        least = np.where(lifts | lifts[place], _TWIN_WITH_LIFTS_FROM, _TWIN_FROM)
        rivals = [rival for rival in np.argsort(-alike)[:_TWINS_TRIED] if alike[rival] > least[rival]]
        backwards = Lineup([entries[rival].own for rival in rivals], entries[place].own).backwards() if rivals else 0
        if (alike[rivals] * backwards > least[rivals]).any():
            twins.add(meanings[place])
    return np.array([meaning in twins if word is None else word for word, meaning in zip(said, meanings, strict=True)])


def _settle(scores: Scores, places: NDArray[np.intp], closer: Scores) -> None:
    """The finger's route ranks some symbols among themselves. Their best score stays: a ring may begin anywhere."""
    scores[places] = closer - closer.max() + scores[places].max()


def _leaders(scores: Scores, most: int, within: float) -> NDArray[np.intp]:
    best = np.argsort(-scores, kind="stable")[:most]
    return best[: np.count_nonzero(scores[best] >= scores[best[0]] - within)]
