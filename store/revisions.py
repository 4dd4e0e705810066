"""The schema's revisions: those that this release knows, the one that a database is at, and moving between them."""

import threading
from pathlib import Path

from sqlalchemy import Connection, inspect, text

MIGRATIONS = Path(__file__).with_name("migrations")
# Alembic keeps the running migration in module globals.
_one_migration = threading.Lock()


def known_revisions() -> list[str]:
    return sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def migrate(connection: Connection, revision: str) -> None:
    """Bring the schema up to ``revision``, inside the connection's transaction."""
    from alembic import command  # Slow to import, and most starts have nothing to migrate.
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    config.attributes["connection"] = connection
    with _one_migration:
        command.upgrade(config, revision)


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision
