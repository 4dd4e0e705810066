"""Opening the database, SQLite or PostgreSQL, and bringing its schema up to date."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from ladon.datasets.errors import BadInput

FILE_NAME = "ladon.db"
MIGRATIONS = Path(__file__).with_name("migrations")
_MIGRATION_LOCK = 0x1AD0
_PATIENCE_SECONDS = 30
# Alembic keeps the running migration in module globals.
_one_migration = threading.Lock()


class Database:
    """A pool of connections. Read through ``engine``, and write inside ``write()``."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._writer = threading.Lock()

    @classmethod
    def open(cls, data_dir: Path, url: str | None = None) -> Self:
        """The database at ``url``, or else the SQLite file in ``data_dir``, migrated to this release."""
        address = _parse_url(url) if url else URL.create("sqlite", database=str(data_dir / FILE_NAME))
        database = cls(_sqlite(address) if address.drivername == "sqlite" else _postgresql(address))
        try:
            database._migrate()
        except (DBAPIError, OSError) as error:
            database.close()
            raise BadInput(f"cannot open the database {database}: {cause(error)}") from error
        return database

    @property
    def shared(self) -> bool:
        """Whether this is PostgreSQL, where other processes play the same games."""
        return self.engine.dialect.name == "postgresql"

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, on disk by the time the block ends."""
        if self.shared:
            with self.engine.begin() as connection:
                yield connection
            return
        # SQLite has one writer. Threads queue on our lock, since its own polls with ever longer sleeps.
        with self._writer, self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        self.engine.dispose()

    def __str__(self) -> str:
        """Where it is, without the password."""
        url = self.engine.url
        return url.set(drivername="postgresql", query={}).render_as_string() if self.shared else str(url.database)

    def _migrate(self) -> None:
        known = sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))
        with self.engine.connect() as connection:
            current = _revision(connection)
        if current == known[-1]:
            return
        if current is not None and current not in known:
            raise BadInput(f"the database {self} was written by a newer release of Ladon: upgrade to open it")

        from alembic import command  # Slow to import, and most starts have nothing to migrate.
        from alembic.config import Config

        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        with _one_migration, self.write() as connection:
            if self.shared:
                connection.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": _MIGRATION_LOCK})
            config.attributes["connection"] = connection
            command.upgrade(config, "head")


def cause(error: Exception) -> str:
    """A driver's complaint in one line, without the statement or its values."""
    lines = str(error.orig if isinstance(error, DBAPIError) else error).strip().splitlines()
    return lines[0] if lines else type(error).__name__


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def _parse_url(url: str) -> URL:
    advice = "--db takes postgresql://user:password@host/name or sqlite:///path"
    try:
        address = make_url(url)
    except (ArgumentError, ValueError):
        raise BadInput(f"that is not a database URL: {advice}") from None
    backend = address.get_backend_name()
    if backend in ("postgresql", "postgres"):
        return address.set(drivername="postgresql+psycopg")
    if backend == "sqlite" and address.database not in (None, "", ":memory:"):
        return address.set(drivername="sqlite")
    raise BadInput(f"cannot keep games in {address.set(query={}).render_as_string()}: {advice}")


def _sqlite(address: URL) -> Engine:
    engine = create_engine(
        address, connect_args={"timeout": _PATIENCE_SECONDS}, pool_size=8, max_overflow=-1, hide_parameters=True
    )

    @event.listens_for(engine, "do_connect")
    def make_folder(*_: object) -> None:
        Path(str(address.database)).parent.mkdir(parents=True, exist_ok=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        _use_write_ahead_log(connection)
        # FULL syncs the log at every commit, so an acknowledged move survives a power cut too.
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")

    return engine


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """When two processes make one database at once, SQLite refuses this to one of them without waiting."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _postgresql(address: URL) -> Engine:
    if "connect_timeout" not in address.query:
        address = address.update_query_dict({"connect_timeout": "10"})
    try:
        return create_engine(address, pool_size=5, max_overflow=5, pool_pre_ping=True, hide_parameters=True)
    except ImportError:
        raise BadInput("PostgreSQL needs its driver: pip install 'ladon-referee[postgres]'") from None
