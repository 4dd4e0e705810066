"""Dealing symbols onto cards."""

import math
import random
from collections import Counter
from collections.abc import Sequence

from ladon.datasets.cards import SYMBOLS_ON_A_CARD
from ladon.datasets.shelf import Hand

CARDS_FOR_A_GAME = 10


def deal_more(hands: Sequence[Hand], symbols: int) -> tuple[Hand, ...]:
    """The given hands and enough new ones to show every symbol and to last a game, if the symbols allow it."""
    dealt = list(hands)
    chance = random.Random(symbols)
    possible = math.comb(symbols, SYMBOLS_ON_A_CARD)
    while len(dealt) < possible:
        uses = Counter(place for hand in dealt for place in hand)
        if len(dealt) >= CARDS_FOR_A_GAME and len(uses) == symbols:
            break
        rarest = sorted(range(symbols), key=lambda place: (place in uses, chance.random()))[:SYMBOLS_ON_A_CARD]
        if set(rarest) not in map(set, dealt):
            dealt.append(tuple(chance.sample(rarest, SYMBOLS_ON_A_CARD)))
    return tuple(dealt)
