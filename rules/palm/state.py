"""The position in a game of «Всё на ладони». It is full of secrets: only `view` may show any of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ladon.rules.engine import Json

ROUNDS = 10
SYMBOLS = range(1, 6)
DIE_FACES: tuple[int | str, ...] = (*SYMBOLS, "?")

SKIPPED: Json = {
    "symbol": None,
    "probabilities": [0.2] * len(SYMBOLS),
    "sure": False,
    "strokes": [],
    "fouls": [],
    "model": "",
    "reason": "skipped",
}
"""Holds a missed link's place in the chain, so that the later links keep their seats."""

Phase = Literal["look", "draw", "decide", "guess", "reveal", "over"]
Chain = tuple[Json, ...]
"""One attempt's Recognitions, the first player's first."""


@dataclass(frozen=True)
class Round:
    ring: tuple[int, ...]
    """The seats clockwise, from the first player."""
    by_camera: bool
    """What a player drew is their answer."""
    card: Json
    rolled: int | str
    die: int | str
    """As rolled, until the first player picks the number for a ``?``."""
    attempts: tuple[Chain, ...] = ((),)
    guesses: Mapping[int, int] = field(default_factory=dict)
    corrections: Mapping[int, int] = field(default_factory=dict)
    upheld: frozenset[int] = frozenset()
    """The seats whose fouls the table upheld."""

    @property
    def first(self) -> int:
        return self.ring[0]

    @property
    def chain(self) -> Chain:
        return self.attempts[-1]

    @property
    def second_attempt(self) -> bool:
        return len(self.attempts) == 2

    @property
    def links_needed(self) -> int:
        """The last player does not draw in a second attempt."""
        return len(self.ring) - self.second_attempt

    def drawn(self, seat: int) -> int | None:
        """What the seat drew in the latest attempt, where the referee is sure of it."""
        place = self.ring.index(seat)
        return self.chain[place]["symbol"] if place < len(self.chain) and self.chain[place]["sure"] else None

    @property
    def asked(self) -> list[int]:
        """Who must show a number once the drawing is done."""
        return [seat for seat in self.ring[1:] if not self.by_camera or self.drawn(seat) is None]

    @property
    def waiting(self) -> list[int]:
        return [seat for seat in self.asked if seat not in self.guesses]


@dataclass(frozen=True)
class Result:
    """All that a game remembers of a scored round. It is worked out once, and not again for every View."""

    first: int
    die: int | str
    card: str | None
    attempts: int
    stars: int
    broke_at: int | None
    broke_by: int | None
    passed: Mapping[int, bool]
    """For each seat whose link can be judged: did they draw what was drawn on them?"""


@dataclass(frozen=True)
class PalmState:
    level: str
    phase: Phase
    round: Round
    past: tuple[Result, ...] = ()
    used_cards: tuple[str, ...] = ()

    @property
    def players(self) -> int:
        return len(self.round.ring)

    @property
    def drawer(self) -> int | None:
        return self.round.ring[len(self.round.chain)] if self.phase == "draw" else None

    @property
    def revealed(self) -> bool:
        return self.phase in ("reveal", "over")
