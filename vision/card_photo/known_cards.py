"""Telling which of the cards that we can print a photographed one is."""

from collections.abc import Iterable

from ladon.datasets.cards.card import Card, Symbol
from ladon.datasets.tracing.grid import cloud, furthest

FURTHEST = 15
"""On the grid of 100. No part of any of the five may be further than this from the known card's, nor the reverse."""


def identified(read: Card, known: Iterable[Card]) -> Card:
    """The known card with the same five symbols in the same order, if there is one, and else the card as read.

    It has no level, so that saving it under another id makes a saved card like any other.
    """
    clouds = [cloud(symbol.strokes) for symbol in read.symbols]
    gaps: dict[tuple[int, int], float] = {}

    def gap(place: int, symbol: Symbol) -> float:
        if (place, id(symbol)) not in gaps:
            gaps[place, id(symbol)] = furthest(clouds[place], cloud(symbol.strokes))
        return gaps[place, id(symbol)]

    fitting = [card for card in list(known) if all(gap(*each) <= FURTHEST for each in enumerate(card.symbols))]
    best = min(fitting, key=lambda card: sum(gap(*each) for each in enumerate(card.symbols)), default=None)
    return Card(best.symbols, best.id) if best else read
