"""What a game must provide. The engine knows no game: `match.GAMES` lists them.

A move is taken in two steps. ``check`` judges it, asks the game's aids for whatever it needs from outside, and returns
it complete. ``apply`` trusts that move and works out the next state, with chance coming from a `Chance` that writes its
results down. A replay runs ``apply`` alone, so it needs no model, deck or random generator.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Final, Literal, Protocol, TypeVar, dataclass_transform

from ladon.rules.chance import Chance
from ladon.rules.refusals import Refused

Json = dict[str, Any]

HOST: Final = "host"
"""The table screen. Everybody can see it, so it is told no secret."""
CAMERA: Final = "camera"
"""The referee itself. It may do what the host may, and never has a token."""

Actor = int | Literal["host", "camera"]


@dataclass(frozen=True)
class World:
    """Everything outside the rules."""

    seed: int | str
    """Secret. It may differ from move to move, as the log keeps the results of chance and not their seed."""
    aids: Mapping[str, object] = field(default_factory=dict)
    """By a game's name: what that game asks of the outside, such as a deck."""


@dataclass_transform(frozen_default=True)
class Move:
    """Each subclass is a frozen dataclass, which says what a client may send and the log keeps: see `fields`."""

    type: ClassVar[str]
    of_the_table: ClassVar[bool] = False
    """The game never waits for such a move. It is offered apart from the others, and also during a pause."""

    def __init_subclass__(cls, type: str = "") -> None:
        cls.type = type
        dataclass(frozen=True)(cls)


def by_type(*moves: type[Move]) -> dict[str, type[Move]]:
    return {move.type: move for move in moves}


@dataclass(frozen=True)
class SelfMove:
    """A move that nobody will send, such as a bot's: whoever runs the game makes it after ``delay`` seconds."""

    seat: int
    move: Move
    delay: float


class Position(Protocol):
    @property
    def phase(self) -> str:
        """The last is ``over``."""

    @property
    def left(self) -> frozenset[int]:
        """The seats whose players have left."""


State = TypeVar("State", bound=Position)
Options = TypeVar("Options")
Aids = TypeVar("Aids", contravariant=True)


class Game(Protocol[State, Options, Aids]):
    seats: range
    """How many may play."""
    options: type[Options]
    """A dataclass, read from the request to start a game as a move is."""
    moves: Mapping[str, type[Move]]
    view_type: type
    """The TypedDict that ``view`` gives."""

    def check_options(self, options: Options, players: int, aids: Aids) -> Options:
        """The options as the log will keep them."""

    def start(self, players: int, options: Options, chance: Chance[Aids]) -> State: ...

    def open_moves(self, state: State, actor: Actor) -> list[str]: ...

    def objection(self, state: State, actor: Actor, kind: str) -> Refused | None:
        """Why this actor can make no move of this type now."""

    def check(self, state: State, actor: Actor, move: Move, aids: Aids) -> Move:
        """A move that met no objection, as the log will keep it. Raises `Refused` if it is not legal."""

    def apply(self, state: State, actor: Actor, move: Move, chance: Chance[Aids]) -> State: ...

    def view(self, state: State, viewer: Actor) -> Mapping[str, object]:
        """What the viewer may know. Built field by field, never copied and pruned."""

    def self_move(self, state: State, version: int) -> SelfMove | None: ...

    def bots(self, state: State) -> frozenset[int]:
        """The seats that never had a person."""

    def pass_over(self, state: State, seat: int, chance: Chance[Aids]) -> State:
        """Go on without a player who is away for a moment. Raises `Refused` if that cannot be done."""

    def leave(self, state: State, seat: int, chance: Chance[Aids]) -> State: ...

    def come_back(self, state: State, seat: int) -> State: ...

    def take_over(self, state: State, seat: int, leaver: str, chance: Chance[Aids]) -> State:
        """A newcomer takes a seat, left or not, from the player of that name."""

    def end(self, state: State) -> State: ...
