"""The table that any game is played at: who sits there, and the moves that are about the people and not the game."""

import unicodedata
from dataclasses import dataclass, replace
from typing import Annotated, TypedDict

from ladon.rules.engine import Actor, Move, Position, by_type
from ladon.rules.fields import Line, Seat
from ladon.rules.refusals import Malformed, NotNow, NotYours, Refused

OwnSeat = Annotated[Seat | None, "The host names it. A player may leave it out."]


@dataclass(frozen=True)
class Table:
    players: tuple[str, ...]
    peeks: tuple[int, ...]
    begun: bool = False
    paused: bool = False
    away: bool = False
    next_game: str | None = None
    reseatings: int = 0
    """How often a phone has been shut out. When it rises, tokens have to be looked up again."""


class TableView(TypedDict):
    """What the View of every game has."""

    game: str
    players: list[str]
    seat: Annotated[Seat | None, "Whose View this is. Null for the host."]
    version: Annotated[int, "Rises by one with each move."]
    moves: Annotated[list[str], "The types of Move by which this token may take the game forward now."]
    table_moves: Annotated[list[str], "The other types that it may make now. The game never waits for these."]
    begun: Annotated[bool, "Some person has taken the game forward. A bot's moves do not count."]
    paused: bool
    away: Annotated[bool, "The pause is because the table screen has left the game."]
    left: Annotated[list[Seat], "The seats whose players have left."]
    peeks: Annotated[list[int], "By seat: how often its secrets were opened on the table screen."]
    next_game: Annotated[str | None, "The id of the game that the table has moved on to. This token works there."]


class TableMove(Move):
    of_the_table = True


class Pause(TableMove, type="pause"):
    """The host stops the game, with its bots and cameras."""

    away: Annotated[bool, "The table screen is leaving the game."] = False


class Resume(TableMove, type="resume"):
    """The host ends a pause."""


class PassOver(TableMove, type="pass"):
    """The host goes on without a player who is away for a moment."""

    seat: Seat


class Leave(TableMove, type="leave"):
    """A player leaves, or the host drops them. Seats keep their numbers."""

    seat: OwnSeat = None


class ComeBack(TableMove, type="return"):
    """A seat that was left is taken again."""

    seat: OwnSeat = None


class Rename(TableMove, type="rename"):
    """A seat gets a name that no other seat has."""

    name: Line
    seat: OwnSeat = None


class Replace(TableMove, type="replace"):
    """The host gives a seat to a newcomer. The rounds played in it so far stay with the player who played them."""

    name: Line
    seat: Seat


class End(TableMove, type="end"):
    """The host ends the game, with the score so far."""


class Peek(TableMove, type="peek"):
    """With a seat's token: its secrets are about to be opened on the table screen, and its phone should say so."""


class MoveOn(TableMove, type="rematch"):
    """The referee's note that the table has started another game, which ends this one."""

    next_game: str


class Reseat(TableMove, type="reseat"):
    """The referee's note that a seat's phone has been shut out."""

    seat: Seat


MOVES = by_type(Pause, Resume, PassOver, Leave, ComeBack, Rename, Replace, End, Peek)
NOTES = by_type(MoveOn, Reseat)
_HOSTS_ALONE = by_type(Pause, Resume, PassOver, Replace, End)


def open_moves(table: Table, position: Position, actor: Actor) -> list[str]:
    return [kind for kind in MOVES if not objection(table, position, actor, kind)]


def objection(table: Table, position: Position, actor: Actor, kind: str) -> Refused | None:
    """Why this actor cannot make any move of this type now."""
    if isinstance(actor, int) and kind in _HOSTS_ALONE:
        return NotYours("host_only", f"{kind!r} is the host's move")
    if not isinstance(actor, int) and kind == Peek.type:
        return NotYours("players_only", f"{kind!r} needs a seat's token")
    if position.phase == "over" and kind != Rename.type:
        return NotNow("game_over", "the game is over")
    if kind == Pause.type and table.away:
        return NotNow("already_paused", "the game is already paused")
    if kind == Resume.type and not table.paused:
        return NotNow("not_paused", "the game is not paused")
    if kind == Leave.type and actor in position.left:
        return has_left(actor)
    if kind == ComeBack.type and not (actor in position.left if isinstance(actor, int) else position.left):
        return NotNow("seat_present", "only a player who has left can return", seat=actor if actor != "host" else None)
    return None


def has_left(seat: Actor) -> NotNow:
    return NotNow("seat_left", f"the player of seat {seat} has left the game", seat=seat)


def check(table: Table, position: Position, actor: Actor, move: Move) -> Move:
    """The move as the log will keep it, with its seat named."""
    if isinstance(move, Leave | ComeBack | Rename):
        move = replace(move, seat=_whose(actor, move.seat))
    match move:
        case Pause(away=False) if table.paused:
            raise NotNow("already_paused", "the game is already paused")
        case Leave(seat=int(seat)) | PassOver(seat=seat) if seat in position.left:
            raise has_left(seat)
        case ComeBack(seat=int(seat)) if seat not in position.left:
            raise NotNow("seat_present", f"the player of seat {seat} has not left", seat=seat)
        case Rename(name=name, seat=int(seat)) | Replace(name=name, seat=seat):
            if _as_heard(name) in {_as_heard(other) for other in table.players[:seat] + table.players[seat + 1 :]}:
                raise NotNow("name_taken", "another player has that name", name=name)
    return move


def apply(table: Table, actor: Actor, move: Move) -> Table:
    match move, actor:
        case Pause(away=away), _:
            return replace(table, paused=True, away=away)
        case Resume(), _:
            return replace(table, paused=False, away=False)
        case Rename(name=name, seat=int(seat)) | Replace(name=name, seat=seat), _:
            return replace(table, players=(*table.players[:seat], name, *table.players[seat + 1 :]))
        case Peek(), int(seat):
            return replace(table, peeks=tuple(count + (each == seat) for each, count in enumerate(table.peeks)))
        case MoveOn(next_game=next_game), _:
            return replace(table, next_game=next_game)
        case Reseat(), _:
            return replace(table, reseatings=table.reseatings + 1)
    return table


def _whose(actor: Actor, seat: int | None) -> int:
    if not isinstance(actor, int):
        if seat is None:
            raise Malformed("the host must name the seat", "seat")
        return seat
    if seat not in (None, actor):
        raise NotYours("host_only", "only the host may do that for another seat")
    return actor


def _as_heard(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
