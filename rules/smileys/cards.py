"""The 56 cards. Their ids are in stored games, and never change."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal, get_args

Colour = Literal["red", "green", "blue", "yellow"]
COLOURS: tuple[Colour, ...] = get_args(Colour)

Kind = Literal["number", "plus2", "reverse", "joker", "stop", "funny"]


@dataclass(frozen=True)
class Card:
    id: str
    kind: Kind
    colours: tuple[Colour, ...] = ()
    number: int | None = None


def _deck() -> list[Card]:
    cards = [Card(f"{colour}-{number}", "number", (colour,), number) for colour in COLOURS for number in range(1, 9)]
    cards += [Card(f"plus2-{one}-{other}", "plus2", (one, other)) for one, other in combinations(COLOURS, 2)]
    copies: dict[Kind, int] = {"reverse": 4, "joker": 4, "stop": 6, "funny": 4}
    return cards + [Card(f"{kind}-{copy + 1}", kind) for kind, count in copies.items() for copy in range(count)]


CARDS = {card.id: card for card in _deck()}
