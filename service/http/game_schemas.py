"""New games, Moves and Views, as OpenAPI describes them. They follow from the rules' types, and check nothing."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from ladon.rules import table
from ladon.rules.engine import Game
from ladon.rules.engine import Move as TypedMove
from ladon.rules.fields import Line, Seat
from ladon.rules.match import GAMES
from ladon.service.http.typed_schemas import any_of, model, replied, requested, shape, words

_Rules = Game[Any, Any, Any]
_NAMES = shape(Annotated[list[Line], "Names, clockwise."])
_LEFT = (shape(Annotated[list[Seat], "The seats that begin as if their players had left."]), None)
_VERSION = (int | None, Field(None, ge=0, description="The version that it answers: 409 if the game has moved on."))


def _new_game(name: str, rules: _Rules) -> type[BaseModel]:
    players = (_NAMES, Field(min_length=rules.seats[0], max_length=rules.seats[-1]))
    members = {"game": (words(name), ...), "players": players, **requested(rules.options), "left": _LEFT}
    return model(f"New{name.title()}Game", members)


def _move(kind: type[TypedMove]) -> type[BaseModel]:
    return model(
        f"{kind.__name__}Move", {"type": (words(kind.type), ...), **requested(kind), "version": _VERSION}, kind
    )


def _view(name: str, rules: _Rules) -> type[BaseModel]:
    members = {**replied(table.TableView), **replied(rules.view_type), "game": (words(name), ...)}
    hints, kinds = table.TableView.__annotations__, {**rules.moves, **table.MOVES}
    for field, of_the_table in (("moves", False), ("table_moves", True)):
        types = words(*(kind.type for kind in kinds.values() if kind.of_the_table == of_the_table))
        members[field] = (list[types], Field(description=hints[field].__metadata__[0]))  # type: ignore[valid-type]
    return model(f"{name.title()}View", members)


def _rematch() -> type[BaseModel]:
    options = {name: (hint, None) for rules in GAMES.values() for name, (hint, _) in requested(rules.options).items()}
    seats = Annotated[
        list[Seat | None], "For each new seat, the old one whose tokens it takes, or null for a newcomer."
    ]
    members = {"game": (words(*GAMES), None), "players": (_NAMES, None), "seats": (shape(seats), None), "left": _LEFT}
    return model("Rematch", {**members, **options})


VIEWS = {name: _view(name, rules) for name, rules in GAMES.items()}
View = any_of(*VIEWS.values())
NewGame = any_of(*(_new_game(name, rules) for name, rules in GAMES.items()))
Move = any_of(
    *(_move(kind) for moves in (*(rules.moves for rules in GAMES.values()), table.MOVES) for kind in moves.values())
)
Rematch = _rematch()


class SeatOut(BaseModel):
    name: str
    token: str


class GameCreated(BaseModel):
    """The tokens are shown this once."""

    id: str
    host_token: str = Field(description="For the table screen, which everybody can see: its View holds no secret.")
    seats: list[SeatOut]


class NextSeat(BaseModel):
    name: str
    was: int | None = Field(description="The seat of the old game whose tokens work for this one.")
    token: str | None = Field(description="A newcomer's, shown this once.")


class NextGameOut(BaseModel):
    id: str
    game: str
    seats: list[NextSeat]


class ListedGame(BaseModel):
    id: str
    game: str
    players: list[str]
    phase: str
    started: float = Field(description="In Unix seconds.")
    updated: float = Field(description="The time of its last move.")
    next_game: str | None
    begun: bool = Field(description="Some person has taken the game forward.")


class GamesPage(BaseModel):
    games: list[ListedGame]
    next: str | None = Field(description="The `after` of the next page. Null on the last.")


NEW_GAME_EXAMPLES: dict[str, Any] = {
    "ladon": {"value": {"game": "ladon", "players": ["Аня", "Борис", "Вера", "Глеб"], "scoring": "classic"}},
    "smileys": {"value": {"game": "smileys", "players": ["Аня", "Bot"], "bots": [1]}},
}
MOVE_EXAMPLES: dict[str, Any] = {
    "ready": {"value": {"type": "ready"}},
    "draw": {"value": {"type": "draw", "strokes": [[[0, 100], [50, 0], [100, 100], [0, 100]]], "version": 1}},
    "guess": {"value": {"type": "guess", "symbol": 3}},
    "next": {"value": {"type": "next"}},
}
