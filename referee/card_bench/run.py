"""Photograph cards, read them, and count those with all five symbols right and in order."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ladon.datasets.deck import our_cards, our_symbols
from ladon.datasets.errors import BadInput
from ladon.datasets.fitting import fitted
from ladon.datasets.printing import card_picture
from ladon.datasets.skeleton import Grid
from ladon.datasets.strokes import Strokes
from ladon.referee.card_bench.designs import printed, random_design
from ladon.referee.card_bench.photos import photograph
from ladon.vision.card_photo.reader import read_card
from ladon.vision.frame import Image

TOLERANCE = 15
"""On a grid of 100: no part of a symbol as read may be further than this from the printed one, nor the reverse."""
UPRIGHT_ENOUGH = 20
"""In degrees. A card without digits does not show which way is up, so it is photographed about upright."""

Trial = tuple[Image, list[Strokes]]
"""A photo, and the symbols on the card in it."""
Outcome = Literal["read", "refused", "misread"]


@dataclass(frozen=True)
class Tally:
    cards: str
    photos: int
    read: int
    refused: int
    misread: int
    seconds_each: float
    """Of processor time, to read one photo."""


def our_card(chance: np.random.Generator) -> Trial:
    cards = list(our_cards().values())
    card = cards[chance.integers(len(cards))]
    picture = np.ascontiguousarray(card_picture(card, pixels_per_mm=12)[..., ::-1])
    return photograph(picture, chance), [symbol.strokes for symbol in card.symbols]


def other_card(chance: np.random.Generator) -> Trial:
    design, symbols = random_design(chance), _some_symbols(chance, 5)
    turn = 180 if design.shows_which_way_is_up else UPRIGHT_ENOUGH
    return photograph(printed(symbols, design), chance, turn), symbols


def card_of_four_or_six(chance: np.random.Generator) -> Trial:
    design, symbols = (
        replace(random_design(chance), places=tuple(range(6))),
        _some_symbols(chance, chance.choice([4, 6])),
    )
    if len(symbols) == 6:
        design = replace(design, layout="six in a grid")
    return photograph(printed(symbols, design), chance), symbols


KINDS: dict[str, Callable[[np.random.Generator], Trial]] = {
    "our printed cards": our_card,
    "other designs": other_card,
    "four or six symbols": card_of_four_or_six,
}


def measure(kind: str, photos: int, seed: int) -> Tally:
    outcomes, seconds = [], 0.0
    for index in range(photos):
        photo, symbols = KINDS[kind](np.random.default_rng([seed, index]))
        started = time.process_time()
        outcomes.append(outcome(photo, symbols))
        seconds += time.process_time() - started
    counts = Counter(outcomes)
    return Tally(kind, photos, counts["read"], counts["refused"], counts["misread"], round(seconds / photos, 3))


def outcome(photo: Image, symbols: list[Strokes]) -> Outcome:
    """Judged by geometry alone, so a stray digit, a lost dot or a symbol on its side is a miss, whatever the model."""
    try:
        found = [symbol.strokes for symbol in read_card(photo).symbols]
    except BadInput:
        return "refused"
    is_right = len(found) == len(symbols) and all(_is_at(place, found[place], symbols) for place in range(len(found)))
    return "read" if is_right else "misread"


def distance(one: Strokes, other: Strokes) -> float:
    """The furthest that a point of either symbol is from the other symbol, with both fitted to the grid."""
    gaps = np.linalg.norm(_points(one)[:, None] - _points(other), axis=2)
    return float(max(gaps.min(axis=0).max(), gaps.min(axis=1).max()))


def _is_at(place: int, found: Strokes, symbols: list[Strokes]) -> bool:
    distances = [distance(found, symbol) for symbol in symbols]
    return distances[place] == min(distances) and distances[place] <= TOLERANCE


def _points(strokes: Strokes) -> Grid:
    """A point every few units along the ink."""
    points = []
    for stroke in map(np.array, fitted(strokes)):
        along = np.append(0, np.cumsum(np.linalg.norm(np.diff(stroke, axis=0), axis=1)))
        stops = np.linspace(0, along[-1], int(along[-1] / 3) + 2)
        points.append(np.column_stack([np.interp(stops, along, axis) for axis in stroke.T]))
    return np.vstack(points)


def _some_symbols(chance: np.random.Generator, count: int) -> list[Strokes]:
    symbols = list(our_symbols().values())
    return [symbols[index].strokes for index in chance.choice(len(symbols), count, replace=False)]
