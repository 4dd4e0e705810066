"""A game is its log: entry 0 opens it, and entry N is the move that led to version N."""

import json
import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import Connection, Double, Integer, Text, bindparam, delete, exists, func, insert, select, tuple_
from sqlalchemy.exc import IntegrityError

from ladon.rules.engine import Json
from ladon.store.changes import DELETED, announce
from ladon.store.database import Database
from ladon.store.keys import digest
from ladon.store.schema import games, moves
from ladon.store.tokens import Player, add_tokens, carry_over

# Built once: these run for every move.
_NEW = {"game_id": Text, "version": Integer, "entry": Text, "retry_key": Text, "created": Double}
_FOLLOWS = exists().where(
    moves.c.game_id == bindparam("game_id"),
    moves.c.version == bindparam("before"),
    moves.c.created == func.coalesce(bindparam("after", type_=Double), moves.c.created),
)
_APPEND = (
    insert(moves)
    .from_select(list(_NEW), select(*(bindparam(name, type_=kind) for name, kind in _NEW.items())).where(_FOLLOWS))
    .returning(moves.c.version)
)
_ROWS = (
    select(moves.c.version, moves.c.created, moves.c.entry)
    .where(moves.c.game_id == bindparam("game_id"), moves.c.version >= bindparam("first"))
    .order_by(moves.c.version)
)
_LAST = select(moves.c.version, moves.c.created).filter_by(game_id=games.c.id).order_by(moves.c.version.desc()).limit(1)
_LAST_VERSION, _LAST_TIME = (_LAST.with_only_columns(column).scalar_subquery() for column in _LAST.selected_columns)


class Logged(NamedTuple):
    version: int
    stamp: float
    """When it was stored. That tells it from another entry of its version, such as after a restore."""
    text: str

    @property
    def entry(self) -> Json:
        entry: Json = json.loads(self.text)
        return entry


class Listed(NamedTuple):
    id: str
    started: float
    updated: float
    version: int


@dataclass(frozen=True)
class NewGame:
    """The tokens are known this once: only their hashes are stored."""

    id: str
    host_token: str
    seat_tokens: list[str]


def _new_id() -> str:
    return secrets.token_hex(8)


class GameLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, game: str, opening: Json, seats: int) -> NewGame:
        game_id = _new_id()
        with self._database.write() as connection:
            _open(connection, game_id, game, opening)
            host, *players = add_tokens(connection, [Player(game_id, seat) for seat in (None, *range(seats))])
        return NewGame(game_id, host, players)

    def append(
        self,
        game_id: str,
        version: int,
        entry: Json,
        retry_key: str | None = None,
        *,
        after: float | None = None,
        along: Callable[[Connection], None] | None = None,
    ) -> float | None:
        """Store a move for good, with whatever ``along`` writes, and give its stamp.

        None if another took that version first, the retry key is already used, or the entry before it is missing or
        does not have the stamp ``after``.
        """
        row = _row(game_id, version, entry, retry_key)
        try:
            with self._database.write() as connection:
                if not connection.execute(_APPEND, {**row, "before": version - 1, "after": after}).all():
                    return None
                if along:
                    along(connection)
                if self._database.shared:
                    announce(connection, game_id, version)
        except IntegrityError:
            return None
        return float(row["created"])

    def rows(self, game_id: str, first: int = 0) -> list[Logged]:
        """The log from version ``first`` on. It is empty for a game that does not exist."""
        return [Logged(*row) for row in self._database.rows(_ROWS, {"game_id": game_id, "first": first})]

    def entries(self, game_id: str, first: int = 0) -> list[Json]:
        return [row.entry for row in self.rows(game_id, first)]

    def exists(self, game_id: str) -> bool:
        return bool(self._database.rows(select(games.c.id).filter_by(id=game_id)))

    def version_made_by(self, game_id: str, retry_key: str) -> int | None:
        query = select(moves.c.version).where(moves.c.game_id == game_id, moves.c.retry_key == digest(retry_key))
        return next(iter(self._database.scalars(query)), None)

    def newest(self, count: int, before: tuple[float, str] | None = None) -> list[Listed]:
        """By when they were started. ``before`` is that time and the id of the last game of the page before."""
        query = select(games.c.id, games.c.created, _LAST_TIME, _LAST_VERSION)
        if before:
            query = query.where(tuple_(games.c.created, games.c.id) < before)
        rows = self._database.rows(query.order_by(games.c.created.desc(), games.c.id.desc()).limit(count))
        return [Listed(*row) for row in rows]

    def idle_since(self, moment: float) -> list[str]:
        """The ids of the games with no move after that."""
        return self._database.scalars(select(games.c.id).where(func.coalesce(_LAST_TIME, 0) < moment))

    def delete(self, game_id: str, *, if_idle_since: float | None = None) -> bool:
        """The game with its log, tokens and codes. False if there was none."""
        doomed = delete(games).filter_by(id=game_id)
        if if_idle_since is not None:
            doomed = doomed.where(~exists().where(moves.c.game_id == game_id, moves.c.created >= if_idle_since))
        with self._database.write() as connection:
            deleted = bool(connection.execute(doomed).rowcount)
            if deleted and self._database.shared:
                announce(connection, game_id, DELETED)
        return deleted


@dataclass
class NextGameOpening:
    """Opens the next game of a table, as the ``along`` of the last move of the game before."""

    old_id: str
    game: str
    opening: Json
    seats: Sequence[int | None]
    """For each new seat, the old seat whose tokens it takes."""
    id: str = field(default_factory=_new_id)
    tokens: dict[int, str] = field(default_factory=dict)
    """By seat, once it is written: the newcomers' tokens."""

    def __call__(self, connection: Connection) -> None:
        _open(connection, self.id, self.game, self.opening)
        carry_over(connection, self.old_id, self.id, self.seats)
        newcomers = [seat for seat, was in enumerate(self.seats) if was is None]
        issued = add_tokens(connection, [Player(self.id, seat) for seat in newcomers])
        self.tokens = dict(zip(newcomers, issued, strict=True))


def _open(connection: Connection, game_id: str, game: str, opening: Json) -> None:
    row = _row(game_id, 0, opening, None)
    connection.execute(insert(games), {"id": game_id, "game": game, "created": row["created"]})
    connection.execute(insert(moves), row)


def _row(game_id: str, version: int, entry: Json, retry_key: str | None) -> Json:
    return {
        "game_id": game_id,
        "version": version,
        "entry": json.dumps(entry, separators=(",", ":"), allow_nan=False),
        "retry_key": retry_key and digest(retry_key),
        "created": time.time(),
    }
