"""What this game asks of the world outside the rules: cards, and eyes for drawings."""

from collections.abc import Sequence
from typing import Literal, NotRequired, Protocol, TypedDict

Strokes = list[list[list[float]]]
Foul = Literal["code", "restart"]


class Symbol(TypedDict):
    name: str | None
    strokes: Strokes


class Card(TypedDict):
    id: str | None
    level: str | None
    symbols: list[Symbol]


class Recognition(TypedDict):
    symbol: int | None
    probabilities: list[float]
    sure: bool
    strokes: Strokes
    fouls: list[Foul]
    model: str
    reason: str | None
    start: NotRequired[float]
    end: NotRequired[float]


class Resemblance(TypedDict):
    """How like a drawing is to others, as about a cosine. It is measured without the die."""

    card: list[float]
    """To each of the card's symbols."""
    earlier: list[float | None]
    """To each link before it in its attempt. None for one with no ink."""
    motion: NotRequired[list[float | None]]
    """The same, for the way that the finger went. Links logged before edition 3 lack it."""


class PalmAids(Protocol):
    """Each checks its own input, and what it raises passes through."""

    def card_ids(self, level: str) -> Sequence[str]: ...

    def card(self, value: object) -> Card:
        """The whole card, given its id or a client's JSON."""

    def recognize(self, card: Card, strokes: object) -> Recognition: ...

    def resemblance(self, card: Card, earlier: Sequence[Strokes], strokes: Strokes) -> Resemblance: ...
