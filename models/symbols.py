"""A card's symbols as the matcher holds them: embedded once, together with their confirmed examples."""

import hashlib
import pickle
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence

import numpy as np

from ladon.datasets.strokes import Strokes
from ladon.models.ink import Sketch, split_like, to_sketch
from ladon.models.scoring import PHASES, Embeddings, Scores, cosines, likeness, odds_by_angle

REMEMBERED = 2048
LONE_EXAMPLE_TOLL = 0.04
"""One drawing alone speaks for its symbol a little less than the average of all of them does."""


class Symbols:
    """Scores drawings against symbols. Each symbol is a stack of embeddings, of which the first counts most."""

    def __init__(self, stacks: Sequence[Embeddings]) -> None:
        counts = [len(stack) for stack in stacks]
        self._embeddings = np.concatenate(stacks)
        self._firsts = np.cumsum([0, *counts[:-1]])
        self._tolls = np.full(sum(counts), LONE_EXAMPLE_TOLL, np.float32)
        self._tolls[self._firsts] = 0

    def scores(self, drawings: Embeddings) -> Scores:
        """(drawings, symbols)."""
        return np.maximum.reduceat(likeness(drawings, self._embeddings) - self._tolls, self._firsts, axis=1)


class SymbolCache:
    """Remembers symbols by their content, so a card that is sent again with each request is known too."""

    def __init__(self, embed: Callable[[Sequence[Sketch]], Embeddings]) -> None:
        self._embed = embed
        self._stacks: OrderedDict[bytes, Embeddings] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, symbols: Sequence[Sequence[Strokes]]) -> Symbols:
        """Each symbol is given as its own strokes, followed by any examples of it."""
        keys = [hashlib.sha256(pickle.dumps(drawings)).digest() for drawings in symbols]
        with self._lock:
            stacks = {key: self._stacks[key] for key in keys if key in self._stacks}
        if new := {key: drawings for key, drawings in zip(keys, symbols, strict=True) if key not in stacks}:
            stacks.update(zip(new, self._embedded(list(new.values())), strict=True))
        with self._lock:
            for key, stack in stacks.items():
                self._stacks[key] = stack
                self._stacks.move_to_end(key)
            while len(self._stacks) > REMEMBERED:
                self._stacks.popitem(last=False)
        return Symbols([stacks[key] for key in keys])

    def _embedded(self, symbols: Sequence[Sequence[Strokes]]) -> list[Embeddings]:
        embeddings = self._embed([to_sketch(strokes) for drawings in symbols for strokes in drawings])
        return [with_average(stack) for stack in split_like(embeddings, symbols)]


def with_average(drawings: Embeddings) -> Embeddings:
    """Several drawings of a symbol, led by their average, in which each writer's quirks cancel out."""
    if len(drawings) == 1:
        return drawings
    average = drawings[:1]
    for _ in range(2):
        turns = odds_by_angle(cosines(drawings, average)[:, 0]).argmax(1)
        total = (drawings * PHASES.T[turns, :, None]).sum(0, keepdims=True)
        average = total / np.linalg.norm(total)
    return np.concatenate([average, drawings])
