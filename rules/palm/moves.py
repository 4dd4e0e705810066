"""The options and the moves of «Всё на ладони»."""

from dataclasses import dataclass
from typing import Annotated, Literal

from ladon.rules.engine import Move, by_type
from ladon.rules.fields import Foreign, Line, Mark, Seat
from ladon.rules.palm.aids import Recognition, Resemblance
from ladon.rules.palm.state import ROUNDS, SYMBOLS

SymbolNumber = Annotated[int, SYMBOLS]
Scoring = Literal["classic", "camera"]

EDITION = 3
"""Before it, the next player draws in the place of one who is skipped, and the verdict is one of `old_verdicts`."""


@dataclass(frozen=True)
class PalmOptions:
    scoring: Scoring = "classic"
    level: Annotated[Line, "`blue`, `green`, `red`, `purple`, or an added deck with a card for each round."] = "blue"
    rounds: Annotated[int, range(1, ROUNDS + 1)] = ROUNDS
    edition: Annotated[int, Mark.FOUND] = 1


class Ready(Move, type="ready"):
    """The first player has looked. Add `symbol` after a `?`, or `card` and `symbol` for a printed card."""

    symbol: SymbolNumber | None = None
    card: Annotated[object, Foreign("card given")] = None


class Draw(Move, type="draw"):
    """A drawing, for the service to recognise."""

    strokes: Annotated[object, Foreign("strokes")] = None
    recognition: Annotated[Recognition | None, Mark.FOUND] = None
    resemblance: Annotated[Resemblance | None, Mark.FOUND] = None


class Skip(Move, type="skip"):
    """The host goes on to the next link: this one was drawn, but not seen."""


class Undo(Move, type="undo"):
    """Takes back the last link, or an order for a second attempt in which nobody has drawn."""


class Decide(Move, type="decide"):
    """The first player orders a second attempt, or does not."""

    again: bool


class Guess(Move, type="guess"):
    """A player's number. The host names the `seat`."""

    symbol: SymbolNumber
    seat: Seat | None = None


class Correct(Move, type="correct"):
    """At the reveal, the host corrects an answer."""

    seat: Seat
    symbol: SymbolNumber
    was: Annotated[int | None, Mark.FOUND] = None


class Uphold(Move, type="uphold"):
    """The table agrees that this seat fouled. `upheld: false` takes that back."""

    seat: Seat
    upheld: bool = True


class Blame(Move, type="blame"):
    """At the reveal, the table says that the chain broke at this seat or, with no seat, that it held."""

    of_the_table = True
    seat: Seat | None = None
    referee: Annotated[bool, "Go back to the referee's verdict."] = False


class Next(Move, type="next"):
    """The host ends the reveal."""


MOVES = by_type(Ready, Draw, Skip, Undo, Decide, Guess, Correct, Uphold, Blame, Next)
