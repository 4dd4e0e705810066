"""The position in a game of «Всё на ладони». It is full of secrets: only `view` may show any of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ladon.rules.palm.aids import Card, Recognition, Resemblance

ROUNDS = 10
FEWEST_PLAYERS = 2
SYMBOLS = range(1, 6)

Face = int | Literal["?"]
DIE_FACES: tuple[Face, ...] = (*SYMBOLS, "?")

SKIPPED: Recognition = {
    "symbol": None,
    "probabilities": [0.2] * len(SYMBOLS),
    "sure": False,
    "strokes": [],
    "fouls": [],
    "model": "",
    "reason": "skipped",
}

Phase = Literal["look", "draw", "decide", "guess", "reveal", "over"]
Outcome = Literal["unbroken", "broken", "drifted", "unclear"]
Reason = Literal["unseen", "off_card", "miscounted"]


@dataclass(frozen=True)
class Link:
    seat: int
    recognition: Recognition
    resemblance: Resemblance | None = None


Chain = tuple[Link, ...]
"""One attempt's links, the first player's first."""


@dataclass(frozen=True)
class Verdict:
    """Places count along the chain, from 0."""

    outcome: Outcome
    passed: tuple[bool | None, ...]
    """For each place: did that player draw what was drawn on them? None where that cannot be told."""
    broke_at: int | None = None
    between: tuple[int, int] | None = None
    """When it is unclear: it was one of these two."""
    reason: Reason | None = None


@dataclass(frozen=True)
class Overruling:
    seat: int | None
    """Where the table says that the chain broke. None: it held."""


@dataclass(frozen=True)
class Round:
    seats: tuple[int, ...]
    """Those who began the round, clockwise from the first player."""
    by_camera: bool
    """What a player drew is their answer."""
    card: Card
    rolled: Face
    die: Face
    """As rolled, until the first player picks the number for a ``?``."""
    attempts: tuple[Chain, ...] = ((),)
    out: frozenset[int] = frozenset()
    """Those of ``seats`` who have since left or been passed over. What they had drawn or answered stays."""
    guesses: Mapping[int, int] = field(default_factory=dict)
    corrections: Mapping[int, int] = field(default_factory=dict)
    upheld: frozenset[int] = frozenset()
    """The seats whose fouls the table upheld."""
    overruling: Overruling | None = None
    card_named: bool = False
    """The card is a printed one that was given by its id, so it may not be the one on the table."""
    former: Mapping[int, str] = field(default_factory=dict)
    """By seat: who played this round there, if somebody else has taken the seat since."""

    @property
    def first(self) -> int:
        return self.seats[0]

    @property
    def chain(self) -> Chain:
        return self.attempts[-1]

    @property
    def second_attempt(self) -> bool:
        return len(self.attempts) == 2

    @property
    def present(self) -> list[int]:
        return [seat for seat in self.seats if seat not in self.out]

    @property
    def ring(self) -> list[int]:
        """The latest attempt's way round: those who have drawn in it, and then those who have not."""
        return [link.seat for link in self.chain] + self._after_the_chain()

    @property
    def still_to_draw(self) -> list[int]:
        """The last player does not draw in a second attempt."""
        return self._after_the_chain()[: -1 if self.second_attempt else None]

    @property
    def answering(self) -> list[int]:
        """Those whose answer counts, clockwise."""
        return [seat for seat in self.seats[1:] if seat not in self.out or seat in self.guesses]

    @property
    def asked(self) -> list[int]:
        """Who must show a number once the drawing is done."""
        return [seat for seat in self.answering if not self.by_camera or self.drawn(seat) is None]

    @property
    def waiting(self) -> list[int]:
        return [seat for seat in self.asked if seat not in self.guesses]

    def drawn(self, seat: int) -> int | None:
        """What the seat drew in the latest attempt, where the referee is sure of it."""
        found = next((link.recognition for link in self.chain if link.seat == seat), SKIPPED)
        return found["symbol"] if found["sure"] else None

    def _after_the_chain(self) -> list[int]:
        start = self.seats.index(self.chain[-1].seat) + 1 if self.chain else 0
        return [seat for seat in self.seats[start:] if seat not in self.out]


@dataclass(frozen=True)
class Result:
    """All that a game remembers of a scored round. Its drawings are in the log."""

    ring: tuple[int, ...]
    die: int
    card: str | None
    attempts: int
    stars: int
    possible: int
    verdict: Verdict
    former: Mapping[int, str]


@dataclass(frozen=True)
class PalmState:
    players: int
    level: str
    rounds: int
    edition: int
    phase: Phase
    round: Round
    result: Result | None = None
    """The round's own, once it is revealed. It is worked out for each move, and not again for every View."""
    past: tuple[Result, ...] = ()
    used_cards: tuple[str, ...] = ()
    left: frozenset[int] = frozenset()

    @property
    def drawer(self) -> int | None:
        return self.round.still_to_draw[0] if self.phase == "draw" else None

    @property
    def receiver(self) -> int | None:
        if self.drawer is None:
            return None
        present = self.round.present
        return present[(present.index(self.drawer) + 1) % len(present)]

    @property
    def results(self) -> tuple[Result, ...]:
        """The scored rounds, the one being revealed included."""
        return (*self.past, self.result) if self.result else self.past
