"""Imports that are whole or nothing, with no long transaction to hold up a game.

An import's rows go in a batch at a time, and stay hidden while its own row is in ``gesture_imports``. Deleting that
one row shows them all at once. An import that failed or was killed keeps its row until its gestures are swept away.
"""

import secrets
import time
from collections.abc import Collection

from sqlalchemy import Connection, delete, insert, or_, select, update

from ladon.datasets.errors import BadInput
from ladon.store.database import Database
from ladon.store.schema import gestures, imports

SHOWN = or_(gestures.c.part_of.is_(None), gestures.c.part_of.not_in(select(imports.c.id)))
"""Every read of gestures asks for this."""

_SILENT_SECONDS = 600
_ABANDONED = 0.0
_SWEPT_AT_ONCE = 500


def begin(connection: Connection) -> str:
    import_id = secrets.token_hex(8)
    connection.execute(insert(imports).values(id=import_id, touched=time.time()))
    return import_id


def go_on(connection: Connection, import_id: str) -> None:
    """Call it in each of the import's later transactions."""
    alive = (imports.c.id == import_id) & (imports.c.touched > _ABANDONED)
    if not connection.execute(update(imports).where(alive).values(touched=time.time())).rowcount:
        raise BadInput(
            "another import of the same gestures overtook this one, so none of it was stored; import it again",
            code="import_overtaken",
        )


def finish(connection: Connection, import_id: str) -> None:
    connection.execute(delete(imports).where(imports.c.id == import_id))


def abandon(connection: Connection, import_ids: Collection[str]) -> None:
    connection.execute(update(imports).where(imports.c.id.in_(import_ids)).values(touched=_ABANDONED))


def claim(connection: Connection, ids: list[str], import_id: str | None) -> set[str]:
    """Those of ``ids`` that are stored already, or are earlier rows of this import.

    The rest are free afterwards. Another open import that holds one has most likely been killed, and this is the
    second try, so it is abandoned at once.
    """
    found = select(gestures.c.id, gestures.c.part_of, SHOWN.label("shown")).where(gestures.c.id.in_(ids))
    rows = connection.execute(found).all()
    held = {row.id: row.part_of for row in rows if not row.shown and row.part_of != import_id}
    if held:
        abandon(connection, set(held.values()))
        connection.execute(delete(gestures).where(gestures.c.id.in_(held)))
    return {row.id for row in rows} - held.keys()


def sweep(database: Database) -> None:
    """Delete what abandoned imports left, and those that have long been silent."""
    for import_id in database.scalars(select(imports.c.id).where(imports.c.touched < time.time() - _SILENT_SECONDS)):
        hidden = (gestures.c.part_of == import_id) & ~SHOWN
        some = gestures.c.number.in_(select(gestures.c.number).where(hidden).limit(_SWEPT_AT_ONCE))
        is_swept = False
        while not is_swept:
            with database.write() as connection:
                abandon(connection, [import_id])
                if is_swept := not connection.execute(delete(gestures).where(some)).rowcount:
                    finish(connection, import_id)
