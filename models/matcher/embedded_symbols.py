"""A card's symbols as the matcher holds them: embedded once, together with their confirmed examples."""

import hashlib
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.lru_cache import LruCache
from ladon.datasets.strokes import Strokes
from ladon.models.matcher.example_habits import Habits
from ladon.models.matcher.likeness import PHASES, UPRIGHT, Embeddings, Scores, angle_priors, likeness, odds_by_angle
from ladon.models.matcher.sketch import Sketch, split_like, to_sketch

LONE_EXAMPLE_PENALTY = 0.06
"""One drawing alone speaks for its symbol a little less than the average of all of them does."""
CONTENDER = 0.25
"""How far behind the leader a symbol may be, and still have its examples looked at closely."""
NETWORK_SHARE = 0.7
"""What the likeness still counts for, once they have been."""


@dataclass(frozen=True)
class EmbeddedSymbol:
    """One symbol."""

    stack: Embeddings
    """The first counts most."""
    habits: Habits | None = None

    @classmethod
    def of(cls, sketches: list[Sketch], embeddings: Embeddings) -> "EmbeddedSymbol":
        """From the card's own drawing, followed by any examples."""
        if len(sketches) == 1:
            return cls(embeddings)
        return cls(with_average(embeddings), Habits.of(sketches, embeddings))


class SymbolScorer:
    """Scores drawings against symbols."""

    def __init__(self, symbols: Sequence[EmbeddedSymbol], *, upright: NDArray[np.bool_] | None = None) -> None:
        """The ``upright`` ones accept no more than a tilt, where otherwise any angle will do."""
        counts = [len(symbol.stack) for symbol in symbols]
        self._embeddings = np.concatenate([symbol.stack for symbol in symbols])
        self._habits = {index: symbol.habits for index, symbol in enumerate(symbols) if symbol.habits}
        self._firsts = np.cumsum([0, *counts[:-1]])
        self._penalties = np.full(sum(counts), LONE_EXAMPLE_PENALTY, np.float32)
        self._penalties[self._firsts] = 0
        self._priors = UPRIGHT
        if upright is None or not upright.all():
            priors = angle_priors(self._embeddings[self._firsts])
            self._priors = (priors if upright is None else np.where(upright[:, None], UPRIGHT, priors)).repeat(
                counts, axis=0
            )

    def scores(self, drawings: Embeddings) -> Scores:
        """(drawings, symbols)."""
        each = likeness(drawings, self._embeddings, self._priors) - self._penalties
        return np.maximum.reduceat(each, self._firsts, axis=1)

    def settled(self, scores: Scores, sketch: Sketch, embedding: Embeddings) -> Scores:
        """One drawing's scores, with the contenders that have examples ranked again by how people draw them.

        Their best score stays, so neither a symbol with no examples nor "none of these" gains or loses by it.
        """
        contenders = [index for index in self._habits if scores[index] > scores.max() - CONTENDER]
        if len(contenders) < 2:
            return scores
        drawing = Habits.of([sketch], embedding[None])
        closer = NETWORK_SHARE * scores[contenders] - [self._habits[index].distance(drawing) for index in contenders]
        settled = scores.copy()
        settled[contenders] = closer - closer.max() + scores[contenders].max()
        return settled


class SymbolCache:
    """Remembers symbols by their content, so a card that is sent again with each request is known too."""

    def __init__(self, embed: Callable[[Sequence[Sketch]], Embeddings]) -> None:
        self._embed = embed
        self._known = LruCache[EmbeddedSymbol](2048)
        self._cards = LruCache[SymbolScorer](256)

    def get(self, symbols: Sequence[Sequence[Strokes]]) -> SymbolScorer:
        """Each symbol is given as its own strokes, followed by any examples of it."""
        keys = [hashlib.sha256(pickle.dumps(drawings)).digest() for drawings in symbols]
        card = self._cards.get(b"".join(keys))
        if card is None:
            known = {key: symbol for key in keys if (symbol := self._known.get(key))}
            new = {key: [*map(to_sketch, drawn)] for key, drawn in zip(keys, symbols, strict=True) if key not in known}
            embeddings = self._embed([sketch for sketches in new.values() for sketch in sketches])
            for key, own in zip(new, split_like(embeddings, new.values()), strict=True):
                known[key] = self._known.put(key, EmbeddedSymbol.of(new[key], own))
            card = self._cards.put(b"".join(keys), SymbolScorer([known[key] for key in keys]))
        return card


def with_average(drawings: Embeddings) -> Embeddings:
    """Several drawings of a symbol, led by their average, in which each writer's quirks cancel out."""
    average = drawings[:1]
    for _ in range(2):
        turns = odds_by_angle(drawings, average)[:, 0].argmax(1)
        total = (drawings * PHASES.T[turns, :, None]).sum(0, keepdims=True)
        average = total / np.linalg.norm(total)
    return np.concatenate([average, drawings])
