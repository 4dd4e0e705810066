"""The options and the moves of «Смайлики»."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from ladon.rules.engine import Move, by_type
from ladon.rules.fields import Line, Mark, Seat
from ladon.rules.smileys.cards import Colour

EDITION = 2
"""In edition 1, no Stop goes on a paid +2, and no Reverse, Joker or Funny on a Stop that brought a +2 back."""


@dataclass(frozen=True)
class SmileysOptions:
    stack: Annotated[bool, "A +2 that is handed on adds up."] = False
    bots: Annotated[Sequence[Seat], "The seats that the service plays."] = ()
    edition: Annotated[int, Mark.FOUND] = 1


class Play(Move, type="play"):
    """A card from the hand, with `colour` for a Joker."""

    card: Line
    colour: Annotated[Colour | None, Mark.SOMETIMES] = None


class TakeCard(Move, type="draw"):
    """Draw a card from the stock, or pay a +2."""


class SlapPile(Move, type="slap"):
    """After a Funny."""


class CallLast(Move, type="last"):
    """«Последний Смайлик!»"""


class Catch(Move, type="catch"):
    """Catch a player who holds one card and has not called."""

    seat: Seat


class NameSlowest(Move, type="slowest"):
    """The host names the last to slap."""

    seat: Seat


class Judge(Move, type="judge"):
    """The host says whether its camera judges the slaps, so that phones know whether to offer a button."""

    of_the_table = True
    by_camera: bool


MOVES = by_type(Play, TakeCard, SlapPile, CallLast, Catch, NameSlowest, Judge)
