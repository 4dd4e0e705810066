"""Single-use codes that seat a phone. A QR code is there for anyone to photograph, so it holds no token."""

import secrets
import time

from sqlalchemy import Executable, delete, insert, select, update

from ladon.store.database import Database
from ladon.store.keys import digest
from ladon.store.schema import invitations, tokens
from ladon.store.tokens import PHONE, Player

LIFETIME_SECONDS = 3600


class Invitations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, player: Player) -> str:
        """A new code for a seat, or for the host. That seat's earlier codes are forgotten."""
        code = secrets.token_urlsafe(16)
        place = {"game_id": player.game_id, "seat": player.seat}
        row = {**place, "digest": digest(code), "expires": time.time() + LIFETIME_SECONDS, "used": False}
        with self._database.write() as connection:
            connection.execute(delete(invitations).filter_by(**place))
            connection.execute(insert(invitations), row)
        return code

    def use(self, code: str) -> Player | None:
        """Whom the code seats, or None if it is unknown, used or old. Of two phones that race, one gets it."""
        claim = (
            update(invitations)
            .where(invitations.c.digest == digest(code), ~invitations.c.used, invitations.c.expires > time.time())
            .values(used=True)
            .returning(invitations.c.game_id, invitations.c.seat)
        )
        with self._database.write() as connection:
            row = connection.execute(claim).first()
        return Player(*row) if row else None

    def waiting(self, game_id: str) -> list[int]:
        """The seats with a code that has not been used."""
        return self._seats(select(invitations.c.seat).filter_by(game_id=game_id, used=False))

    def seated(self, game_id: str) -> list[int]:
        """The seats with a phone. For a phone that the first release seated, only its used code shows that."""
        used = select(invitations.c.seat).filter_by(game_id=game_id, used=True)
        return self._seats(used.union(select(tokens.c.seat).filter_by(game_id=game_id, phone=PHONE)))

    def _seats(self, query: Executable) -> list[int]:
        return sorted({seat for seat in self._database.scalars(query) if seat is not None})
