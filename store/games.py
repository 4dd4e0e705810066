"""A game is its log: entry 0 opens it, and entry N is the move that led to version N."""

import json
import secrets
import time
from dataclasses import dataclass

from sqlalchemy import bindparam, insert, select
from sqlalchemy.exc import IntegrityError

from ladon.rules.engine import HOST, Actor, Json
from ladon.store.changes import announce
from ladon.store.database import Database
from ladon.store.keys import digest
from ladon.store.schema import games, moves, tokens

# Built once: these run for every move.
_APPEND = insert(moves)
_ENTRIES = (
    select(moves.c.entry)
    .where(moves.c.game_id == bindparam("game_id"), moves.c.version >= bindparam("first"))
    .order_by(moves.c.version)
)


@dataclass(frozen=True)
class Player:
    """Whom a token stands for."""

    game_id: str
    seat: int | None
    """None for the host."""

    @property
    def actor(self) -> Actor:
        return HOST if self.seat is None else self.seat


@dataclass(frozen=True)
class NewGame:
    """The tokens are known this once: only their hashes are stored."""

    id: str
    host_token: str
    seat_tokens: list[str]


class GameLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, game: str, opening: Json, seats: int) -> NewGame:
        new = NewGame(secrets.token_hex(8), _new_token(), [_new_token() for _ in range(seats)])
        holders = [(None, new.host_token), *enumerate(new.seat_tokens)]
        with self._database.write() as connection:
            connection.execute(insert(games), {"id": new.id, "game": game, "created": time.time()})
            connection.execute(_APPEND, _move_row(new.id, 0, opening, None))
            connection.execute(insert(tokens), [_token_row(Player(new.id, seat), token) for seat, token in holders])
        return new

    def append(self, game_id: str, version: int, entry: Json, retry_key: str | None = None) -> bool:
        """Store a move for good. False if another took that version first, or the retry key is already used."""
        try:
            with self._database.write() as connection:
                connection.execute(_APPEND, _move_row(game_id, version, entry, retry_key))
                if self._database.shared:
                    announce(connection, game_id, version)
        except IntegrityError:
            return False
        return True

    def entries(self, game_id: str, first: int = 0) -> list[Json]:
        """The log from version ``first`` on. It is empty for a game that does not exist."""
        with self._database.engine.connect() as connection:
            return [json.loads(entry) for entry in connection.scalars(_ENTRIES, {"game_id": game_id, "first": first})]

    def version_made_by(self, game_id: str, retry_key: str) -> int | None:
        query = select(moves.c.version).where(moves.c.game_id == game_id, moves.c.retry_key == digest(retry_key))
        with self._database.engine.connect() as connection:
            version: int | None = connection.scalar(query)
        return version

    def issue_token(self, player: Player) -> str:
        token = _new_token()
        with self._database.write() as connection:
            connection.execute(insert(tokens), _token_row(player, token))
        return token

    def holder(self, token: str) -> Player | None:
        query = select(tokens.c.game_id, tokens.c.seat).where(tokens.c.digest == digest(token))
        with self._database.engine.connect() as connection:
            row = connection.execute(query).first()
        return Player(*row) if row else None


def _new_token() -> str:
    return secrets.token_hex(20)


def _token_row(player: Player, token: str) -> Json:
    return {"digest": digest(token), "game_id": player.game_id, "seat": player.seat}


def _move_row(game_id: str, version: int, entry: Json, retry_key: str | None) -> Json:
    return {
        "game_id": game_id,
        "version": version,
        "entry": json.dumps(entry, separators=(",", ":"), allow_nan=False),
        "retry_key": retry_key and digest(retry_key),
        "created": time.time(),
    }
