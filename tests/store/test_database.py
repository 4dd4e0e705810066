import importlib
import pkgutil
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

import ladon.store
from ladon.datasets.errors import BadInput
from ladon.store.database import FILE_NAME, Database
from ladon.store.keys import Keys
from ladon.store.schema import metadata
from tests.servers import PATIENCE


def test_the_migrations_build_exactly_the_tables_that_the_code_expects(database):
    for module in pkgutil.iter_modules(ladon.store.__path__):
        importlib.import_module(f"ladon.store.{module.name}")
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_write_that_fails_leaves_nothing(database):
    with pytest.raises(ZeroDivisionError), database.write() as connection:
        connection.execute(text("INSERT INTO games VALUES ('a', 'ladon', 0)"))
        raise ZeroDivisionError
    with database.engine.connect() as connection:
        assert connection.scalar(text("SELECT count(*) FROM games")) == 0


def test_processes_that_start_together_migrate_once(data_dir, db_url):
    script = (
        "import sys, pathlib, alembic.command; from ladon.store.database import Database; print(flush=True); input();"
        "Database.open(pathlib.Path(sys.argv[1]), sys.argv[2] or None)"
    )
    command = [sys.executable, "-c", script, data_dir, db_url or ""]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    processes = [subprocess.Popen(command, **pipes, bufsize=0) for _ in range(2)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
    for process in processes:
        _, errors = process.communicate(timeout=PATIENCE)
        assert process.returncode == 0, errors.decode()


def test_a_database_of_a_later_release_is_refused_untouched(database, data_dir, db_url):
    with database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(BadInput, match="newer release"):
        Database.open(data_dir, db_url)


def test_a_file_that_is_no_database_is_named_and_kept(tmp_path):
    (tmp_path / FILE_NAME).write_text("my shopping list, " * 20)
    with pytest.raises(BadInput, match=r"ladon\.db: file is not a database"):
        Database.open(tmp_path)
    assert (tmp_path / FILE_NAME).read_text() == "my shopping list, " * 20


def test_any_folder_name_will_do(tmp_path):
    folder = tmp_path / "Игры 100% ?#" / "new"
    with closing(Database.open(folder)) as database:
        Keys(database).create("café")
    assert (folder / FILE_NAME).is_file()


@pytest.mark.parametrize("url", ["nonsense", "mysql://me:hunter2@127.0.0.1/games", "sqlite://", "postgresql://a:port"])
def test_a_url_that_we_cannot_use_says_what_we_can(tmp_path, url):
    with pytest.raises(BadInput, match="--db takes postgresql://") as refusal:
        Database.open(tmp_path, url)
    assert "hunter2" not in str(refusal.value)


def test_a_failed_connection_names_the_database_but_not_its_password(tmp_path, postgresql):
    with pytest.raises(BadInput, match=r"absent.* does not exist") as refusal:
        Database.open(tmp_path, postgresql.url("absent").replace("ladon@", "ladon:hunter2@"))
    assert "hunter2" not in str(refusal.value)
