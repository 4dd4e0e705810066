"""How many gestures there are, in all, by symbol and by writer."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, delete
from sqlalchemy.dialects import postgresql, sqlite

from ladon.datasets.gestures.gesture import State
from ladon.store.schema import tallies

Kind = Literal["all", "label", "writer"]
Counted = tuple[str | None, str, State]
"""A gesture's label, writer and state."""

_COUNTS = ("total", "waiting", "confirmed", "marked")


@dataclass(frozen=True)
class Tally:
    name: str
    total: int = 0
    waiting: int = 0
    confirmed: int = 0
    marked: int = 0

    @property
    def counts(self) -> dict[str, int]:
        return {count: getattr(self, count) for count in _COUNTS}


def recount(connection: Connection, added: Iterable[Counted] = (), removed: Iterable[Counted] = ()) -> None:
    """Call it in the transaction that adds or removes them. A changed gesture is one of each.

    Either may be a ``Counter``.
    """
    changes: dict[tuple[Kind, str], Counter[str]] = defaultdict(Counter)
    for sign, counted in ((1, added), (-1, removed)):
        for (label, writer, state), times in Counter(counted).items():
            names: dict[Kind, str | None] = {"all": "", "label": label, "writer": writer}
            for kind, name in names.items():
                if name is not None:
                    changes[kind, name].update({"total": sign * times, state: sign * times})
    if not changes:
        return
    insert = postgresql.insert(tallies) if connection.dialect.name == "postgresql" else sqlite.insert(tallies)
    summed = {count: tallies.c[count] + insert.excluded[count] for count in _COUNTS}
    connection.execute(
        insert.on_conflict_do_update(index_elements=["kind", "name"], set_=summed),
        [
            {"kind": kind, "name": name, **{count: by[count] for count in _COUNTS}}
            for (kind, name), by in changes.items()
        ],
    )
    connection.execute(delete(tallies).where(tallies.c.kind.in_(["label", "writer"]), tallies.c.total == 0))
