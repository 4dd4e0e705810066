"""Telling which of the cards that we can print a photographed one is."""

from collections.abc import Iterable

from ladon.datasets.cards.card import Card
from ladon.datasets.tracing.grid import cloud, furthest

FURTHEST = 15
"""On the grid of 100. No part of any of the five may be further than this from the known card's, nor the reverse."""


def identified(read: Card, known: Iterable[Card]) -> Card:
    """The known card with the same five symbols in the same order, if there is one, and else the card as read.

    It has no level, so that saving it under another id makes a saved card like any other.
    """
    clouds = [cloud(symbol.strokes) for symbol in read.symbols]
    measured: dict[tuple[int, int], float] = {}

    def misfit(card: Card) -> float | None:
        for place, symbol in enumerate(card.symbols):
            if (place, id(symbol)) not in measured:
                measured[place, id(symbol)] = furthest(clouds[place], cloud(symbol.strokes))
            if measured[place, id(symbol)] > FURTHEST:
                return None
        return sum(measured[place, id(symbol)] for place, symbol in enumerate(card.symbols))

    fitting = [(gap, card) for card in list(known) if (gap := misfit(card)) is not None]
    if not fitting:
        return read
    _, card = min(fitting, key=lambda pair: pair[0])
    return Card(card.symbols, card.id)
