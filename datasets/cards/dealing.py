"""Dealing symbols onto cards."""

import math
import random
from collections import Counter
from collections.abc import Sequence

from ladon.datasets.cards.card import SYMBOLS_ON_A_CARD, Symbol
from ladon.datasets.cards.card_store import WITHDRAWN, Deck, Hand

CARDS_FOR_A_GAME = 10


def deal_more(hands: Sequence[Hand], symbols: int) -> tuple[Hand, ...]:
    """The given hands and enough new ones to show every symbol and to last a game, if the symbols allow it."""
    dealt = list(hands)
    in_play = {frozenset(hand) for hand in hands if hand != WITHDRAWN}
    chance = random.Random(symbols)
    possible = math.comb(symbols, SYMBOLS_ON_A_CARD)
    while len(in_play) < possible:
        uses = Counter(place for hand in dealt for place in hand)
        if len(in_play) >= CARDS_FOR_A_GAME and len(uses) == symbols:
            break
        rarest = sorted(range(symbols), key=lambda place: (place in uses, chance.random()))[:SYMBOLS_ON_A_CARD]
        if frozenset(rarest) not in in_play:
            in_play.add(frozenset(rarest))
            dealt.append(tuple(chance.sample(rarest, SYMBOLS_ON_A_CARD)))
    return tuple(dealt)


def with_symbols(deck: Deck, symbols: Sequence[Symbol]) -> Deck:
    """The deck with other symbols. A card keeps its number, and is withdrawn if it lacks one of its five."""
    by_name = {symbol.name: place for place, symbol in enumerate(symbols)}
    places = {
        old: by_name[symbol.name]
        for old, symbol in enumerate(deck.symbols)
        if symbol.name in by_name and symbols[by_name[symbol.name]] == symbol
    }
    hands = (tuple(map(places.__getitem__, hand)) if places.keys() >= set(hand) else WITHDRAWN for hand in deck.hands)
    return Deck(deck.name, tuple(symbols), tuple(hands))
