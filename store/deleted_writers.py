"""Writers who were deleted for good. Work that began before that, such as cutting a video, may not bring them back."""

import hashlib
from collections.abc import Iterable

from sqlalchemy import Connection, delete, insert, select

from ladon.datasets.errors import BadInput
from ladon.store.learning import read_learning
from ladon.store.schema import deleted_writers


class WriterDeleted(BadInput):
    """The same name may be used again, by work that begins after the deletion."""


def note_deletion(connection: Connection, writer: str) -> None:
    checksum = _checksum(writer)
    connection.execute(delete(deleted_writers).where(deleted_writers.c.checksum == checksum))
    connection.execute(insert(deleted_writers).values(checksum=checksum, revision=read_learning(connection).revision))


def refuse_deleted(connection: Connection, writers: Iterable[str], since: int) -> None:
    """``since`` is the store's revision when the work began."""
    deleted = set(connection.scalars(select(deleted_writers.c.checksum).where(deleted_writers.c.revision > since)))
    for writer in writers if deleted else ():
        if _checksum(writer) in deleted:
            detail = f"{writer!r} was deleted for good meanwhile, so nothing was stored"
            raise WriterDeleted(detail, code="writer_deleted", writer=writer)


def _checksum(writer: str) -> str:
    """The name itself is not kept."""
    return hashlib.sha256(writer.encode()).hexdigest()[:8]
