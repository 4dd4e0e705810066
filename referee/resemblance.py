"""How like a link is to the card's symbols and to the links before it: the numbers that a verdict is made from."""

import hashlib
import marshal
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.lru_cache import LruCache
from ladon.datasets.strokes import Strokes
from ladon.models.matcher.matching import Matcher
from ladon.models.matcher.sketch import Line, spaced_evenly, to_sketch
from ladon.rules.palm.aids import Resemblance

REMEMBERED = 4096
"""Embeddings, of 2 kB each. A round needs its card's and its earlier links' again for every link."""
HEADINGS = 40


class Resemblances:
    """Thread-safe."""

    def __init__(self) -> None:
        self._embeddings: LruCache[NDArray[np.float32]] = LruCache(REMEMBERED)

    def of(self, matcher: Matcher, card: Sequence[Strokes], earlier: Sequence[Strokes], link: Strokes) -> Resemblance:
        own, *others = (self._embedded(matcher, each) for each in (link, *card, *filter(None, earlier)))
        scores = matcher.compare(own, np.concatenate(others))[0] if others else ()
        alike = iter(round(float(value), 3) for value in scores)
        headings = _headings(link)
        return {
            "card": [next(alike) for _ in card],
            "earlier": [next(alike) if ink else None for ink in earlier],
            "motion": [_motion(headings, _headings(ink)) if ink else None for ink in earlier],
        }

    def _embedded(self, matcher: Matcher, strokes: Strokes) -> NDArray[np.float32]:
        # Version 2 writes the same bytes for equal lists, whichever of their parts are shared.
        key = matcher.version, hashlib.sha256(marshal.dumps(strokes, 2)).digest()
        known = self._embeddings.get(key)
        return self._embeddings.put(key, matcher.embed([strokes])) if known is None else known


def _headings(strokes: Strokes) -> Line:
    """The finger's direction at even steps along its whole way, lifts included, as complex numbers of length 1."""
    steps = np.diff(spaced_evenly(np.concatenate(to_sketch(strokes)), HEADINGS + 1))
    return np.asarray(steps / (np.abs(steps) + 1e-9))


def _motion(one: Line, other: Line) -> float:
    """The mean cosine between two ways' headings. A way that is gone backwards is the same way."""
    return round(max(float((way * other.conj()).mean().real) for way in (one, -one[::-1])), 3)
