"""A card's symbols as the matcher holds them: embedded once, together with their confirmed examples."""

import hashlib
import pickle
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

import numpy as np

from ladon.datasets.strokes import Strokes
from ladon.models.ink import Sketch, split_like, to_sketch
from ladon.models.scoring import PHASES, Embeddings, Scores, angle_priors, likeness, odds_by_angle

T = TypeVar("T")

LONE_EXAMPLE_TOLL = 0.06
"""One drawing alone speaks for its symbol a little less than the average of all of them does."""


class Symbols:
    """Scores drawings against symbols. Each symbol is a stack of embeddings, of which the first counts most."""

    def __init__(self, stacks: Sequence[Embeddings]) -> None:
        counts = [len(stack) for stack in stacks]
        self._embeddings = np.concatenate(stacks)
        self._firsts = np.cumsum([0, *counts[:-1]])
        self._tolls = np.full(sum(counts), LONE_EXAMPLE_TOLL, np.float32)
        self._tolls[self._firsts] = 0
        self._priors = angle_priors(self._embeddings[self._firsts]).repeat(counts, axis=0)

    def scores(self, drawings: Embeddings) -> Scores:
        """(drawings, symbols)."""
        each = likeness(drawings, self._embeddings, self._priors) - self._tolls
        return np.maximum.reduceat(each, self._firsts, axis=1)


class SymbolCache:
    """Remembers symbols by their content, so a card that is sent again with each request is known too."""

    def __init__(self, embed: Callable[[Sequence[Sketch]], Embeddings]) -> None:
        self._embed = embed
        self._stacks = _Recent[Embeddings](2048)
        self._cards = _Recent[Symbols](256)

    def get(self, symbols: Sequence[Sequence[Strokes]]) -> Symbols:
        """Each symbol is given as its own strokes, followed by any examples of it."""
        keys = [hashlib.sha256(pickle.dumps(drawings)).digest() for drawings in symbols]
        card = self._cards.get(b"".join(keys))
        if card is None:
            stacks = {key: stack for key in keys if (stack := self._stacks.get(key)) is not None}
            new = {key: drawings for key, drawings in zip(keys, symbols, strict=True) if key not in stacks}
            embeddings = self._embed([to_sketch(strokes) for drawings in new.values() for strokes in drawings])
            for key, drawn in zip(new, split_like(embeddings, new.values()), strict=True):
                stacks[key] = self._stacks.put(key, with_average(drawn))
            card = self._cards.put(b"".join(keys), Symbols([stacks[key] for key in keys]))
        return card


class _Recent(Generic[T]):
    """The values that were used last. Thread-safe."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._values: OrderedDict[bytes, T] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: bytes) -> T | None:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
            return self._values.get(key)

    def put(self, key: bytes, value: T) -> T:
        with self._lock:
            self._values[key] = value
            if len(self._values) > self._most:
                self._values.popitem(last=False)
        return value


def with_average(drawings: Embeddings) -> Embeddings:
    """Several drawings of a symbol, led by their average, in which each writer's quirks cancel out."""
    if len(drawings) == 1:
        return drawings
    average = drawings[:1]
    for _ in range(2):
        turns = odds_by_angle(drawings, average)[:, 0].argmax(1)
        total = (drawings * PHASES.T[turns, :, None]).sum(0, keepdims=True)
        average = total / np.linalg.norm(total)
    return np.concatenate([average, drawings])
