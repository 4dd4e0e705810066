"""The one row that says when gestures or models last changed, so that a recogniser knows when to look again."""

import itertools
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import Connection, select, update

from ladon.store.database import Database
from ladon.store.schema import learning

_tickets = itertools.count(1)
_last_ticket = 0


@dataclass(frozen=True)
class Learning:
    revision: int
    promoted: tuple[str, ...]
    """The model versions that took over, in order. With none, the shipped model serves."""


def read_learning(connection: Connection) -> Learning:
    row = connection.execute(select(learning)).one()
    return Learning(row.revision, tuple(json.loads(row.promoted)))


@contextmanager
def changing(database: Database) -> Iterator[Connection]:
    """A transaction that raises the revision. It locks the row first, so on PostgreSQL too writers take turns."""
    global _last_ticket
    with database.write() as connection:
        connection.execute(update(learning).values(revision=learning.c.revision + 1))
        yield connection
    _last_ticket = next(_tickets)


def last_change_here() -> int:
    """Differs after each change that this process commits, and costs no query to ask."""
    return _last_ticket
