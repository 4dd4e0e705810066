"""A database at one moment, as a SQLite file, whichever kind it is. Reflection finds the tables, so misses none."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, MetaData, Table, delete, func, insert, select

from ladon.datasets.files import written_whole
from ladon.store.revisions import migrate, revision_of
from ladon.store.sqlite import sqlite_engine

BEFORE_UPGRADE = "before-upgrade"
_ROWS_AT_ONCE = 200


def write_snapshot(engine: Engine, file: Path) -> None:
    """``file`` must be new. Writers go on meanwhile, and what they write after the start is left out."""
    if engine.dialect.name == "postgresql":
        with (
            engine.connect().execution_options(isolation_level="REPEATABLE READ") as source,
            sqlite_file(file) as target,
        ):
            target.exec_driver_sql("PRAGMA foreign_keys = OFF")  # Rows of one table may name each other.
            target.exec_driver_sql("BEGIN")
            copy_database(source, target)
            target.commit()
    else:
        with closing(engine.raw_connection()) as pooled, closing(sqlite3.connect(file)) as copied:
            pooled.backup(copied)
    with closing(sqlite3.connect(file)) as finished:
        finished.execute("PRAGMA journal_mode = DELETE")  # One file, with no log beside it.


@contextmanager
def sqlite_file(file: Path) -> Iterator[Connection]:
    engine = sqlite_engine(URL.create("sqlite", database=str(file)))
    try:
        with engine.connect() as connection:
            yield connection
    finally:
        engine.dispose()


def keep_before_upgrade(engine: Engine, data_dir: Path, revision: str) -> None:
    """A migration is one transaction, but cannot be undone, and the earlier release refuses what it leaves."""
    folder = data_dir / BEFORE_UPGRADE
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with written_whole(folder / f"ladon-{revision}-{time.strftime('%Y%m%d-%H%M%S')}.db") as draft:
        write_snapshot(engine, draft)


def copy_database(source: Connection, target: Connection) -> None:
    """Make the source's schema in an empty ``target``, and fill it, all in the target's transaction."""
    migrate(target, str(revision_of(source)))
    schema = MetaData()
    schema.reflect(target)
    tables = schema.sorted_tables
    with _without_triggers(target, tables):
        for table in reversed(tables):
            target.execute(delete(table))  # A migration may have put first rows in.
        for table in tables:
            query = select(table).order_by(*table.primary_key).execution_options(yield_per=_ROWS_AT_ONCE)
            for rows in source.execute(query).mappings().partitions(_ROWS_AT_ONCE):
                target.execute(insert(table), [dict(row) for row in rows])
            _continue_numbering(target, table)


@contextmanager
def _without_triggers(target: Connection, tables: list[Table]) -> Iterator[None]:
    """A trigger judges new rows. These are old, and must be kept as they are."""
    quoted = target.dialect.identifier_preparer.quote
    if target.dialect.name == "postgresql":
        off = [f"ALTER TABLE {quoted(table.name)} DISABLE TRIGGER USER" for table in tables]
        on = [f"ALTER TABLE {quoted(table.name)} ENABLE TRIGGER USER" for table in tables]
    else:
        triggers = target.exec_driver_sql("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").all()
        off, on = [f"DROP TRIGGER {quoted(name)}" for name, _ in triggers], [statement for _, statement in triggers]
    for statement in off:
        target.exec_driver_sql(statement)
    yield
    for statement in on:
        target.exec_driver_sql(statement)


def _continue_numbering(target: Connection, table: Table) -> None:
    """PostgreSQL's counters do not notice rows that come with their numbers."""
    column = table.autoincrement_column
    if target.dialect.name == "postgresql" and column is not None:
        target.execute(select(func.setval(func.pg_get_serial_sequence(table.name, column.name), func.max(column))))
