"""Photograph cards, read them, and count those with all five symbols right and in order."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np

from ladon.bench.card_photos.designs import printed, random_design
from ladon.bench.card_photos.photos import photograph
from ladon.bench.figures import Figures
from ladon.datasets.cards.card import Card
from ladon.datasets.cards.deck import our_cards, our_symbols
from ladon.datasets.cards.printing import card_picture
from ladon.datasets.errors import BadInput
from ladon.datasets.strokes import Strokes
from ladon.datasets.tracing.grid import cloud, furthest
from ladon.vision.card_photo.known_cards import identified
from ladon.vision.card_photo.reader import read_card
from ladon.vision.frames.frame import Image

TOLERANCE = 15
"""On a grid of 100: no part of a symbol as read may be further than this from the printed one, nor the reverse."""
UPRIGHT_ENOUGH = 20
"""In degrees. A card without digits does not show which way is up, so it is photographed about upright."""

Trial = tuple[Image, list[Strokes]]
"""A photo, and the symbols on the card in it."""
Outcome = Literal["read", "refused", "misread"]


def our_card(chance: np.random.Generator) -> Trial:
    cards = list(our_cards().values())
    card = cards[chance.integers(len(cards))]
    picture = np.ascontiguousarray(card_picture(card, pixels_per_mm=12)[..., ::-1])
    return photograph(picture, chance), [symbol.strokes for symbol in card.symbols]


def other_card(chance: np.random.Generator) -> Trial:
    design, symbols = random_design(chance), _some_symbols(chance, 5)
    turn = 180 if design.numbers.startswith("digits") else UPRIGHT_ENOUGH
    return photograph(printed(symbols, design), chance, turn), symbols


def card_of_four_or_six(chance: np.random.Generator) -> Trial:
    design = replace(random_design(chance), places=tuple(range(6)))
    symbols = _some_symbols(chance, chance.choice([4, 6]))
    if len(symbols) == 6:
        design = replace(design, layout="six in a grid")
    return photograph(printed(symbols, design), chance), symbols


def several_cards(chance: np.random.Generator) -> Trial:
    """An uncut sheet of nine, or two or four cards side by side. The right answer is a refusal."""
    across, down = ((3, 3), (3, 3), (2, 1), (2, 2))[chance.integers(4)]
    cards = list(our_cards().values())
    pictures = [card_picture(cards[index], pixels_per_mm=5) for index in chance.choice(len(cards), across * down)]
    sheet = np.vstack([np.hstack(pictures[row * across : (row + 1) * across]) for row in range(down)])
    return photograph(np.pad(sheet[..., ::-1], ((50, 50), (50, 50), (0, 0)), constant_values=255), chance, 30), []


KINDS: dict[str, Callable[[np.random.Generator], Trial]] = {
    "our printed cards": our_card,
    "other designs": other_card,
    "four or six symbols": card_of_four_or_six,
    "several cards": several_cards,
}


def measure(kind: str, photos: int, seed: int) -> Figures:
    """How many photos had each outcome, how many were ``named`` by the right id, and the CPU time to read one."""
    counts, seconds = dict.fromkeys(("read", "refused", "misread", "named", "misnamed"), 0), 0.0
    for index in range(photos):
        photo, symbols = KINDS[kind](np.random.default_rng([seed, index]))
        started = time.process_time()
        card = _read(photo)
        known = card and identified(card, our_cards().values())
        seconds += time.process_time() - started
        counts[_judged(card, symbols)] += 1
        if known and known.id:
            counts["named" if [symbol.strokes for symbol in known.symbols] == symbols else "misnamed"] += 1
    return {"cards": kind, "photos": photos, **counts, "seconds_each": round(seconds / photos, 3)}


def outcome(photo: Image, symbols: list[Strokes]) -> Outcome:
    return _judged(_read(photo), symbols)


def _read(photo: Image) -> Card | None:
    try:
        return read_card(photo)
    except BadInput:
        return None


def _judged(card: Card | None, symbols: list[Strokes]) -> Outcome:
    """By geometry alone, so a stray digit, a lost dot or a symbol on its side is a miss, whatever the model."""
    if card is None:
        return "refused"
    gaps = np.array([[distance(found.strokes, symbol) for symbol in symbols] for found in card.symbols])
    is_right = len(gaps) == len(symbols) and (gaps.diagonal() <= np.minimum(gaps.min(axis=1), TOLERANCE)).all()
    return "read" if is_right else "misread"


def distance(one: Strokes, other: Strokes) -> float:
    """The furthest that a point of either symbol is from the other symbol, with both fitted to the grid."""
    return furthest(cloud(one), cloud(other))


def _some_symbols(chance: np.random.Generator, count: int) -> list[Strokes]:
    symbols = list(our_symbols().values())
    return [symbols[index].strokes for index in chance.choice(len(symbols), count, replace=False)]
