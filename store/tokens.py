"""Whom a game's tokens stand for. Only their hashes are stored."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, insert, select, update

from ladon.datasets.errors import BadInput
from ladon.rules.engine import HOST, Actor
from ladon.store.database import Database
from ladon.store.keys import digest
from ladon.store.schema import invitations, tokens

PHONE = "phone"
_SHUT_OUT = "shut out"


class UnknownToken(BadInput):
    """No token, or one that does not work in this game."""


@dataclass(frozen=True)
class Player:
    """Whom a token stands for."""

    game_id: str
    seat: int | None
    """None for the host."""
    digest: str | None = field(default=None, compare=False)
    """Of the token that was shown, if one was."""

    @property
    def actor(self) -> Actor:
        return HOST if self.seat is None else self.seat


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database

    def issue(self, players: Sequence[Player], *, phone: bool = False) -> list[str]:
        with self._database.write() as connection:
            return add_tokens(connection, players, phone=phone)

    def holder(self, token: str) -> Player | None:
        """In whichever game."""
        query = select(tokens.c.game_id, tokens.c.seat, tokens.c.digest).filter_by(digest=digest(token))
        rows = self._database.rows(query.where(tokens.c.phone.is_distinct_from(_SHUT_OUT)).limit(1))
        return Player(*rows[0]) if rows else None

    def player(self, game_id: str, token_digest: str) -> Player:
        """Raises `UnknownToken`."""
        query = select(tokens.c.seat, tokens.c.phone).filter_by(game_id=game_id, digest=token_digest)
        row = next(iter(self._database.rows(query)), None)
        if row is None:
            raise UnknownToken("that token is not one of this game's", code="unknown_token")
        if row.phone == _SHUT_OUT:
            raise UnknownToken("this seat has been given a new code, so this phone is shut out", code="seat_taken")
        return Player(game_id, row.seat, token_digest)

    def shut_out_phones(self, keeping: Player) -> bool:
        """End every other phone's hold on this player's seat, in earlier games too. False if there was none."""
        phones = select(tokens.c.digest).filter_by(game_id=keeping.game_id, seat=keeping.seat, phone=PHONE)
        others = tokens.c.digest.in_(phones.where(tokens.c.digest.is_distinct_from(keeping.digest)).correlate(None))
        with self._database.write() as connection:
            return bool(connection.execute(update(tokens).where(others).values(phone=_SHUT_OUT)).rowcount)


def add_tokens(connection: Connection, players: Sequence[Player], *, phone: bool = False) -> list[str]:
    """A new token for each."""
    issued = [secrets.token_hex(20) for _ in players]
    rows = [
        {"digest": digest(token), "game_id": player.game_id, "seat": player.seat, "phone": PHONE if phone else None}
        for player, token in zip(players, issued, strict=True)
    ]
    if rows:
        connection.execute(insert(tokens), rows)
    return issued


def carry_over(connection: Connection, old_id: str, new_id: str, seats: Sequence[int | None]) -> None:
    """Make a game's tokens and unused codes work in the next. ``seats`` has the old seat of each new one."""
    moved: dict[int | None, int | None] = {was: seat for seat, was in enumerate(seats)}
    moved[None] = None  # The host.
    held = connection.execute(select(tokens).filter_by(game_id=old_id)).mappings().all()
    kept = [{**row, "game_id": new_id, "seat": moved[row["seat"]]} for row in held if row["seat"] in moved]
    connection.execute(insert(tokens), kept)
    for was, seat in moved.items():
        unused = update(invitations).filter_by(game_id=old_id, seat=was, used=False)
        connection.execute(unused.values(game_id=new_id, seat=seat))
