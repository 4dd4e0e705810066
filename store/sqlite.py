"""Connections to a SQLite file, set up so that a commit survives a power cut."""

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import URL, Engine, create_engine, event

PATIENCE_SECONDS = 30.0


def sqlite_engine(address: URL) -> Engine:
    engine = create_engine(
        address, connect_args={"timeout": PATIENCE_SECONDS}, pool_size=8, max_overflow=-1, hide_parameters=True
    )

    @event.listens_for(engine, "do_connect")
    def make_private_file(*_: object) -> None:
        file = Path(str(address.database))
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):
            file.touch(0o600, exist_ok=False)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        _use_write_ahead_log(connection)
        # FULL syncs the log at every commit, so an acknowledged move survives a power cut too.
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")  # What is deleted is overwritten.

    return engine


def is_damage(error: BaseException) -> bool:
    name = getattr(getattr(error, "orig", error), "sqlite_errorname", "")
    return name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def is_sound(file: Path, check: str = "quick_check") -> bool:
    """Reads every page, through a new connection: an old one may remember pages that have been damaged since."""
    try:
        with closing(sqlite3.connect(file)) as connection:
            return bool(connection.execute(f"PRAGMA {check}(1)").fetchone() == ("ok",))
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return False
        raise


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """When two processes make one database at once, SQLite refuses this to one of them without waiting."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
