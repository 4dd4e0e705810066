"""The position in a game of «Смайлики». Cards are held by id. Hands and the stock are secret."""

from dataclasses import dataclass
from typing import Literal

from ladon.rules.smileys.cards import CARDS, Card, Colour

Phase = Literal["play", "slap", "over"]
Happening = Literal["deal", "play", "draw", "slap", "slowest", "last", "catch"]


@dataclass(frozen=True)
class Need:
    """What the next card must match. It is kept apart from the pile, which may be reshuffled under it."""

    colours: tuple[Colour, ...]
    number: int | None = None
    plus2: bool = False
    """Set by a +2: any +2 may follow."""

    @classmethod
    def after(cls, card: Card) -> "Need":
        return cls(card.colours, card.number, card.kind == "plus2")


@dataclass(frozen=True)
class Event:
    """What just happened, as everyone at the table saw it."""

    type: Happening
    seat: int | None = None
    drew: int = 0
    by: int | None = None
    """Who caught ``seat``."""


@dataclass(frozen=True)
class SmileysState:
    hands: tuple[tuple[str, ...], ...]
    stock: tuple[str, ...]
    """The next card to be drawn comes first."""
    pile: tuple[str, ...]
    """The top card comes last."""
    need: Need
    need_after_stop: Need | None = None
    """What a Stop would bring back. None when there is nothing for it to cancel."""
    penalty: int = 0
    """Cards owed for a +2 by the player whose turn it is."""
    phase: Phase = "play"
    turn: int = 0
    clockwise: bool = True
    called: frozenset[int] = frozenset()
    slapped: tuple[int, ...] = ()
    slaps: int = 0
    """How many slaps have begun, which tells one from the next."""
    by_camera: bool = False
    winner: int | None = None
    event: Event = Event("deal")
    stack: bool = False
    bots: frozenset[int] = frozenset()
    left: frozenset[int] = frozenset()
    """Bots play these seats too, until their players return."""
    edition: int = 1

    @property
    def players(self) -> int:
        return len(self.hands)

    @property
    def top(self) -> Card:
        return CARDS[self.pile[-1]]

    def catchable(self, seat: int) -> bool:
        return len(self.hands[seat]) == 1 and seat not in self.called
