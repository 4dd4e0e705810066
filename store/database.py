"""Opening the database, SQLite or PostgreSQL, and bringing its schema up to date."""

import logging
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, Engine, Executable, event, make_url, text
from sqlalchemy import exc as sql
from sqlalchemy.engine import ExceptionContext

from ladon.datasets.data_folder import DATABASE, make_data_folder
from ladon.datasets.errors import BadInput
from ladon.datasets.installing import install_command
from ladon.store.revisions import known_revisions, migrate, revision_of
from ladon.store.snapshots import keep_before_upgrade
from ladon.store.sqlite import PATIENCE_SECONDS, is_damage, is_sound, sqlite_engine

FILE_NAME = DATABASE
UNFINISHED_RESTORE = ".restoring"
"""While a data folder holds this, it is only partly there."""
DAMAGED = (
    "the database file is damaged. Keep it, restore a backup with `ladon restore FILE --data NEW_FOLDER`, "
    "and serve that folder; with no backup, `ladon gestures export` may still save the gestures"
)
_MIGRATION_LOCK = 0x1AD0
_GLANCE_SECONDS = 0.01
_SHARE_FOR_VERIFYING = 0.01
"""Of the time. Verifying reads the whole file."""

log = logging.getLogger(__name__)


class Database:
    """A pool of connections. Read with ``rows`` or ``scalars``, and write inside ``write()``."""

    def __init__(self, data_dir: Path, url: str | None = None) -> None:
        """The database at ``url``, or else the SQLite file in ``data_dir``, as it is. ``open`` also migrates it."""
        address = _parse_url(url) if url else URL.create("sqlite", database=str(data_dir / FILE_NAME))
        self.patience: float | None = None
        """Seconds to wait for a lock or an answer. With None: 30 for SQLite's lock, and for ever for PostgreSQL."""
        self.engine = sqlite_engine(address) if address.drivername == "sqlite" else _postgresql(address, self)
        self._writer = threading.Lock()
        self._stuck = False
        self._last_write_failed = False
        self._is_damaged = False
        self._next_verifying = 0.0
        event.listen(self.engine, "handle_error", self._on_error)

    @classmethod
    def open(cls, data_dir: Path, url: str | None = None) -> Self:
        """Migrated to this release. One of an earlier release is first copied into the data folder."""
        if (data_dir / UNFINISHED_RESTORE).exists():
            raise BadInput(f"a restore into {data_dir} was interrupted: run `ladon restore` again")
        if not url or data_dir.is_dir():
            make_data_folder(data_dir)
        database = cls(data_dir, url)
        try:
            database._upgrade(data_dir)
        except BaseException as error:
            database.close()
            if isinstance(error, sql.DBAPIError | sqlite3.Error | OSError):
                raise BadInput(f"cannot open the database {database}: {cause(error)}") from error
            raise
        return database

    @property
    def shared(self) -> bool:
        """Whether this is PostgreSQL, where other processes play the same games."""
        return self.engine.dialect.name == "postgresql"

    def rows(self, query: Executable, values: Mapping[str, Any] | None = None) -> Sequence[Any]:
        with self.engine.connect() as connection:
            return connection.execute(query, values).all()

    def scalars(self, query: Executable) -> list[Any]:
        """The first column."""
        return [row[0] for row in self.rows(query)]

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, on disk by the time the block ends. None in a damaged file, which it could make worse."""
        if self._is_damaged:
            raise sql.DatabaseError(None, None, sqlite3.DatabaseError(DAMAGED))
        try:
            with self.engine.begin() if self.shared else self._write_sqlite() as connection:
                yield connection
        except sql.OperationalError:
            self._last_write_failed = True
            raise
        self._last_write_failed = False

    def verify(self) -> None:
        """Look for damage that no query has met yet, unless that was done just now."""
        started = time.monotonic()
        if self.shared or self._is_damaged or started < self._next_verifying:
            return
        self._next_verifying = started
        if not is_sound(Path(str(self))):
            self._note_damage()
        self._next_verifying = started + (time.monotonic() - started) / _SHARE_FOR_VERIFYING

    def check(self) -> None:
        """Raise what a write would, if the database is damaged, away, locked or out of room."""
        self.verify()
        with self.write() as connection:
            connection.execute(text("SELECT 1"))
            if self._last_write_failed and not self.shared:  # A real write costs a sync, so only when in doubt.
                connection.exec_driver_sql("PRAGMA user_version = 0")

    def scrub(self) -> None:
        """Empty SQLite's write-ahead log, which still holds what was deleted. A long reader can prevent that."""
        if not self.shared:
            self.rows(text("PRAGMA wal_checkpoint(TRUNCATE)"))

    def close(self) -> None:
        self.engine.dispose()

    def __str__(self) -> str:
        """Where it is, without the password."""
        url = self.engine.url
        return url.set(drivername="postgresql", query={}).render_as_string() if self.shared else str(url.database)

    def _on_error(self, context: ExceptionContext) -> None:
        if is_damage(context.original_exception):
            self._note_damage()

    def _note_damage(self) -> None:
        if not self._is_damaged and self._next_verifying:  # Else a command ends with the error, and says it once.
            log.error("%s: %s", self, DAMAGED)
        self._is_damaged = True

    @contextmanager
    def _write_sqlite(self) -> Iterator[Connection]:
        """SQLite has one writer. Threads queue on our lock, since its own polls with ever longer sleeps.

        Once somebody has waited in vain, those behind give up at once, or a queue would multiply the wait.
        """
        patience = self.patience or PATIENCE_SECONDS
        deadline = time.monotonic() + patience
        if not self._writer.acquire(timeout=_GLANCE_SECONDS if self._stuck and self.patience else patience):
            self._stuck = True
            raise sql.TimeoutError("the database is locked by a long write")
        try:
            with self.engine.begin() as connection:
                milliseconds = max(1, round(1000 * (deadline - time.monotonic())))
                connection.connection.execute(f"PRAGMA busy_timeout = {milliseconds}")
                try:
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                except sql.OperationalError:
                    self._stuck = True
                    raise
                self._stuck = False
                yield connection
        finally:
            self._writer.release()

    def _upgrade(self, data_dir: Path) -> None:
        newest = known_revisions()[-1]
        with self.engine.connect() as connection:
            if self._known_revision(connection) == newest:
                return
        with self.write() as connection:
            if self.shared:
                connection.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": _MIGRATION_LOCK})
            current = self._known_revision(connection)  # Another process may have been quicker.
            if current not in (None, newest):
                keep_before_upgrade(self.engine, data_dir, str(current))
            migrate(connection, newest)

    def _known_revision(self, connection: Connection) -> str | None:
        current = revision_of(connection)
        if current is not None and current not in known_revisions():
            raise BadInput(f"the database {self} was written by a newer release of Ladon: upgrade to open it")
        return current


def is_trouble(error: BaseException) -> bool:
    """Whether the database failed us, as against our having sent it something wrong."""
    our_fault = isinstance(error, sql.DataError | sql.IntegrityError | sql.ProgrammingError)
    failed = isinstance(error, sql.DBAPIError | sql.TimeoutError | sqlite3.OperationalError) or is_damage(error)
    return failed and not our_fault


def cause(error: BaseException) -> str:
    """A driver's complaint in one line, without the statement or its values."""
    lines = str(error.orig if isinstance(error, sql.DBAPIError) else error).strip().splitlines()
    line = lines[0] if lines else type(error).__name__
    return f"{line}: {DAMAGED}" if is_damage(error) else line


def _parse_url(url: str) -> URL:
    advice = "--db takes postgresql://user:password@host/name or sqlite:///path"
    try:
        address = make_url(url)
    except (sql.ArgumentError, ValueError):
        raise BadInput(f"that is not a database URL: {advice}") from None
    backend = address.get_backend_name()
    if backend in ("postgresql", "postgres"):
        return address.set(drivername="postgresql+psycopg")
    if backend == "sqlite" and address.database not in (None, "", ":memory:"):
        return address.set(drivername="sqlite")
    raise BadInput(f"cannot keep games in {address.set(query={}).render_as_string()}: {advice}")


def _postgresql(address: URL, database: Database) -> Engine:
    try:
        from ladon.store.postgres import postgres_engine
    except ImportError:
        raise BadInput(f"PostgreSQL needs its driver: run `{install_command('postgres')}`") from None
    return postgres_engine(address, lambda: database.patience)
