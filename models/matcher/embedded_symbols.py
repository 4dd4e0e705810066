"""Symbols as the matcher holds them: embedded once, together with their confirmed examples."""

import hashlib
import pickle
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.lru_cache import LruCache
from ladon.datasets.strokes import Strokes
from ladon.models.matcher.encoder import Encoder
from ladon.models.matcher.example_habits import Habits, Lineup
from ladon.models.matcher.likeness import PHASES, UPRIGHT, Embeddings, Scores, angle_priors, likeness, odds_by_angle
from ladon.models.matcher.sketch import Sketch, split_like, to_sketch

LONE_EXAMPLE_PENALTY = 0.06
"""One drawing alone speaks for its symbol a little less than the average of all of them does."""
CONTENDER = 0.25
"""How far behind the leader a symbol may be, and still have its examples looked at closely."""
NETWORK_SHARE = 0.7
"""What the likeness still counts for, once they have been."""

_REMEMBERED_POINTS, _REMEMBERED_SYMBOLS = 2_000_000, 1000
_POINTS_OF_AN_EMBEDDING = 400
"""What a drawing's embeddings and marks take, in the memory of so many points."""


class EmbeddedSymbol:
    """A symbol's own drawing, followed by any examples. What only a contender needs is made when it first is one."""

    def __init__(self, encoder: Encoder, sketches: list[Sketch], embeddings: Embeddings) -> None:
        self._encoder, self._sketches, self._embeddings = encoder, sketches, embeddings
        self.has_examples = len(sketches) > 1
        self.stack = _with_average(embeddings)
        """The first counts most."""

    @cached_property
    def mirrored(self) -> Embeddings:
        return _with_average(self._encoder.mirrored(self._sketches))

    @cached_property
    def habits(self) -> Habits:
        return Habits(self._sketches, self._embeddings)

    @cached_property
    def own(self) -> Habits:
        """With no examples."""
        return Habits(self._sketches[:1], self._embeddings[:1])


class SymbolScorer:
    """Scores drawings against symbols, or against their mirror images."""

    def __init__(
        self, symbols: Sequence[EmbeddedSymbol], upright: NDArray[np.bool_] | bool = False, mirrored: bool = False
    ) -> None:
        """The ``upright`` ones accept no more than a tilt, where otherwise any angle will do."""
        counts = [len(symbol.stack) for symbol in symbols]
        self.symbols = symbols
        self._embeddings = np.concatenate([symbol.mirrored if mirrored else symbol.stack for symbol in symbols])
        self._firsts = np.cumsum([0, *counts[:-1]])
        self._penalties = np.full(sum(counts), LONE_EXAMPLE_PENALTY, np.float32)
        self._penalties[self._firsts] = 0
        self._priors = UPRIGHT
        if not np.all(upright):
            priors = np.where(np.reshape(upright, (-1, 1)), UPRIGHT, angle_priors(self._embeddings[self._firsts]))
            self._priors = priors.repeat(counts, axis=0)

    @cached_property
    def mirrored(self) -> "SymbolScorer":
        return SymbolScorer(self.symbols, mirrored=True)

    def scores(self, drawings: Embeddings) -> Scores:
        """(drawings, symbols)."""
        each = likeness(drawings, self._embeddings, self._priors) - self._penalties
        return np.maximum.reduceat(each, self._firsts, axis=1)

    def settled(self, ranked: Scores, scores: Scores, contenders: Iterable[int], drawing: Habits) -> Scores:
        """``ranked``, with the contenders that have examples ranked again by ``scores`` and by how people draw them."""
        if len(taught := [place for place in contenders if self.symbols[place].has_examples]) < 2:
            return ranked
        distances = Lineup([self.symbols[place].habits for place in taught], drawing).distances()
        return reranked(ranked, np.array(taught), NETWORK_SHARE * scores[taught] - distances)


class SymbolCache:
    """Remembers symbols by their content, so a card that is sent again with each request is known too."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._known = LruCache[EmbeddedSymbol](_REMEMBERED_POINTS)
        self._cards = LruCache[SymbolScorer](256)

    def embedded(self, symbols: Sequence[Sequence[Strokes]]) -> list[EmbeddedSymbol]:
        """Each symbol is given as its own strokes, followed by any examples of it."""
        keys = [hashlib.sha256(pickle.dumps(drawings)).digest() for drawings in symbols]
        known = {key: symbol for key in keys if (symbol := self._known.get(key))}
        new = {key: [*map(to_sketch, drawn)] for key, drawn in zip(keys, symbols, strict=True) if key not in known}
        embeddings = self._encoder([sketch for sketches in new.values() for sketch in sketches])
        for (key, sketches), own in zip(new.items(), split_like(embeddings, new.values()), strict=True):
            size = sum(_POINTS_OF_AN_EMBEDDING + sum(map(len, sketch)) for sketch in sketches)
            size = max(size, _REMEMBERED_POINTS // _REMEMBERED_SYMBOLS)
            known[key] = self._known.put(key, EmbeddedSymbol(self._encoder, sketches, own.copy()), size)
        return [known[key] for key in keys]

    def card(self, symbols: Sequence[Sequence[Strokes]]) -> SymbolScorer:
        embedded = tuple(self.embedded(symbols))
        return self._cards.get(embedded) or self._cards.put(embedded, SymbolScorer(embedded))


def reranked(scores: Scores, places: NDArray[np.intp], closer: Scores) -> Scores:
    """Some symbols ranked among themselves. Their best score stays, so no other, nor "none of these", gains by it."""
    settled = scores.copy()
    settled[places] = closer - closer.max() + scores[places].max()
    return settled


def _with_average(drawings: Embeddings) -> Embeddings:
    """Several drawings of a symbol, led by their average, in which each writer's quirks cancel out."""
    if len(drawings) == 1:
        return drawings
    average = drawings[:1]
    for _ in range(2):
        turns = odds_by_angle(drawings, average)[:, 0].argmax(1)
        total = (drawings * PHASES.T[turns, :, None]).sum(0, keepdims=True)
        average = total / np.linalg.norm(total)
    return np.concatenate([average, drawings])
