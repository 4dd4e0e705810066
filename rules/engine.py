"""What a game must provide, and what it may ask of the world outside.

A move is taken in two steps. ``check`` judges it, asks the world for whatever it needs (a recognition, a printed card)
and returns it clean and complete. ``apply`` trusts that move and works out the next state, with chance coming from a
`Chance` that writes its results down. A replay runs ``apply`` alone, so it needs no model, deck or random generator.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Final, Literal, Protocol, TypeVar

Json = dict[str, Any]

HOST: Final = "host"
"""The table screen. Everybody can see it, so it is told no secret."""
CAMERA: Final = "camera"
"""The referee itself. It may do what the host may, and never has a token."""

Actor = int | Literal["host", "camera"]
State = TypeVar("State")


@dataclass(frozen=True)
class World:
    """Everything outside the rules. The callbacks check their own input, and what they raise passes through."""

    seed: int | str
    """Secret. It may differ from move to move, as the log keeps the results of chance and not their seed."""
    card_ids: Callable[[str], Sequence[str]]
    """The ids of one level's cards."""
    card: Callable[[Any], Json]
    """The whole card, given its id or a client's JSON."""
    recognize: Callable[[Json, Any], Json]
    """The Recognition, given a card and a client's strokes."""


class Chance(Protocol):
    def pick(self, count: int) -> int:
        """A number from 0 to ``count - 1``."""

    def shuffle(self, ids: Sequence[str]) -> list[str]: ...

    def deal(self, level: str, used: Sequence[str]) -> Json:
        """A card of that level whose id is not in ``used``."""


@dataclass(frozen=True)
class SelfMove:
    """A move that nobody will send, such as a bot's: whoever runs the game makes it after ``delay`` seconds."""

    actor: Actor
    move: Json
    delay: float


class Game(Protocol[State]):
    @property
    def seats(self) -> range:
        """How many may play."""

    def options(self, request: Json, players: int, world: World) -> Json:
        """This game's options out of a request to start it, checked and with their defaults."""

    def start(self, players: int, options: Json, chance: Chance) -> State: ...

    def check(self, state: State, actor: Actor, move: Json, world: World) -> Json:
        """The move as the log will keep it. Raises `Refused` if it is not legal."""

    def apply(self, state: State, actor: Actor, move: Json, chance: Chance) -> State: ...

    def view(self, state: State, viewer: Actor) -> Json:
        """What the viewer may know, with ``phase`` and ``moves``. Built field by field, never copied and pruned."""

    def self_move(self, state: State, version: int) -> SelfMove | None: ...
