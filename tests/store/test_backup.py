"""Backups, restores, and the copy that is kept before a migration."""

import errno
import json
import os
import random
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import MetaData, event, select, text
from typer.testing import CliRunner

from ladon.cli import build_app
from ladon.datasets.errors import BadInput
from ladon.store import backup as backup_module
from ladon.store import database as database_module
from ladon.store.backup import back_up, restore
from ladon.store.database import FILE_NAME, Database
from ladon.store.gesture_store import GestureStore
from ladon.store.keys import Keys
from ladon.store.revisions import known_revisions
from tests.gestures import entry

RELEASE = Path(__file__).with_name("releases") / "0.1.0" / "data"


def rows_of(data_dir, db_url=None):
    with closing(Database(data_dir, db_url)) as database, database.engine.connect() as connection:
        schema = MetaData()
        schema.reflect(connection)
        return {name: sorted(connection.execute(select(table)), key=repr) for name, table in schema.tables.items()}


def files_of(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and not path.name.startswith(FILE_NAME)]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(RELEASE, tmp_path / "old")


@pytest.fixture
def archive(tmp_path, old):
    back_up(tmp_path / "копия 1.zip", old)
    return tmp_path / "копия 1.zip"


def repacked(archive, **changes):
    """With members replaced, added, or for None dropped."""
    with zipfile.ZipFile(archive) as packed:
        members = {**{name: packed.read(name) for name in packed.namelist()}, **changes}
    with zipfile.ZipFile(archive, "w") as packed:
        for name, content in members.items():
            if content is not None:
                packed.writestr(name, content)
    return archive


def test_every_row_and_file_comes_back_through_either_database(tmp_path, old, archive, db_url):
    assert rows_of(old)["alembic_version"] == [("0003",)], "a backup must migrate nothing"
    restore(archive, tmp_path / "middle", db_url)
    assert (tmp_path / "middle" / FILE_NAME).exists() == (db_url is None)
    contents = back_up(tmp_path / "again.zip", tmp_path / "middle", db_url)
    assert restore(tmp_path / "again.zip", tmp_path / "new") == contents
    assert (contents.games, contents.files) == (len(rows_of(old)["games"]), 2)
    assert rows_of(tmp_path / "new") == rows_of(old)
    assert files_of(tmp_path / "new") == files_of(old)
    with closing(Database.open(tmp_path / "middle", db_url)) as database:
        GestureStore(database).add(entry())
    back_up(tmp_path / "newest.zip", tmp_path / "middle", db_url)
    restore(tmp_path / "newest.zip", tmp_path / "newest")
    assert rows_of(tmp_path / "newest") == rows_of(tmp_path / "middle", db_url)


def test_what_is_written_during_a_backup_is_left_out_of_every_table(tmp_path, archive, postgresql, monkeypatch):
    url = postgresql.new_database()
    restore(archive, tmp_path / "live", url)
    before, writer, reader = rows_of(tmp_path, url), Database(tmp_path, url), Database(tmp_path, url)
    monkeypatch.setattr(backup_module, "Database", lambda *_: reader)

    @event.listens_for(reader.engine, "before_cursor_execute")
    def meddle(_connection, _cursor, statement, *_):
        if "FROM moves" in statement:
            with writer.write() as connection:
                connection.execute(text("DELETE FROM games"))

    back_up(tmp_path / "b.zip", tmp_path / "live", url)
    writer.close()
    restore(tmp_path / "b.zip", tmp_path / "new")
    assert rows_of(tmp_path, url)["moves"] == []
    assert rows_of(tmp_path / "new") == before


def test_a_backup_has_what_is_committed_while_a_writer_is_at_work(tmp_path, database, data_dir, db_url):
    Keys(database).create("committed")
    with database.write() as connection:
        connection.execute(text("DELETE FROM api_keys"))
        back_up(tmp_path / "b.zip", data_dir, db_url)
    restore(tmp_path / "b.zip", tmp_path / "new")
    assert [row.name for row in rows_of(tmp_path / "new")["api_keys"]] == ["committed"]


def test_drafts_and_the_archive_itself_are_left_out_and_linked_folders_are_not(tmp_path, old):
    (old / "cards" / ".x.part").write_text("half")
    (old / "decks").rename(tmp_path / "other disk")
    (old / "decks").symlink_to(tmp_path / "other disk")
    (old / "cards" / "loop").symlink_to(old)
    for _ in range(2):
        back_up(old / "b.zip", old)
    restore(old / "b.zip", tmp_path / "new")
    assert files_of(tmp_path / "new") == files_of(RELEASE)


def test_a_folder_with_no_database_yet_is_backed_up_and_gets_none(tmp_path, old):
    (old / FILE_NAME).unlink()
    assert back_up(tmp_path / "b.zip", old).files == restore(tmp_path / "b.zip", tmp_path / "new").files == 2
    assert not (old / FILE_NAME).exists()


def test_nothing_is_overwritten(tmp_path, old, archive, database, db_url):
    with pytest.raises(BadInput, match="is not a Ladon backup"):
        back_up(old / FILE_NAME, old)
    with pytest.raises(BadInput, match="is not empty"):
        restore(archive, old)
    with pytest.raises(BadInput, match="has tables"):
        restore(archive, tmp_path / "new", db_url or f"sqlite:///{database}")
    assert not (tmp_path / "new").exists()
    assert (files_of(old), rows_of(old)["games"] != []) == (files_of(RELEASE), True)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"files/../outside": b""}, "has no place"),
        ({"files//outside": b""}, "has no place"),
        ({"files/ladon.db-wal": b""}, "has no place"),
        ({"files/decks/дом.json": None}, "files are missing"),
        ({"ladon.db": b"shopping list" * 99}, "not a database"),
        ({"backup.json": None}, "not a Ladon backup"),
        ({"backup.json": b"[" * 9000}, "not a Ladon backup"),
        ({"backup.json": b'{"format": 2}'}, "newer release"),
    ],
)
@pytest.mark.parametrize("existing", [False, True])
def test_a_bad_archive_is_refused_by_its_cause_and_leaves_nothing(tmp_path, archive, changes, cause, existing):
    if existing:
        (tmp_path / "new").mkdir()
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(BadInput, match=cause):
        restore(repacked(archive, **changes), tmp_path / "new")
    assert sorted(tmp_path.rglob("*")) == before


def test_a_damaged_archive_is_refused_or_restores_exactly(tmp_path, old, archive):
    whole, chance, expected, refused = archive.read_bytes(), random.Random(1), (rows_of(old), files_of(old)), 0
    for number in range(60):
        damaged = bytearray(whole[: chance.choice([len(whole)] * 5 + [chance.randrange(500, len(whole))])])
        damaged[-chance.randrange(1, chance.choice([400, len(damaged)]))] ^= 1 << chance.randrange(8)
        archive.write_bytes(damaged)
        folder = tmp_path / str(number)
        try:
            restore(archive, folder)
        except BadInput:
            refused += not folder.exists()
        else:
            assert (rows_of(folder), files_of(folder)) == expected
    assert refused > 30


def test_a_full_disk_keeps_the_earlier_backup(tmp_path, old, archive, monkeypatch):
    def no_room(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = archive.read_bytes()
    monkeypatch.setattr(os, "fsync", no_room)
    result = CliRunner().invoke(build_app(), ["backup", str(archive), "--data", str(old)])
    assert (result.exit_code, result.stderr) == (1, "ladon: No space left on device\n")
    assert (archive.read_bytes(), names_in(tmp_path)) == (before, ["old", archive.name])


def test_an_interrupted_restore_opens_for_nobody_and_can_be_run_again(tmp_path, old, archive, db_url, monkeypatch):
    folder, left = tmp_path / "new", tmp_path / "as a kill left it"
    folder.mkdir()
    rename = Path.rename

    def rename_and_keep_a_copy(source, target):
        rename(source, target)
        if not left.exists():
            shutil.copytree(folder, left)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", rename_and_keep_a_copy)
        restore(archive, folder, db_url)
    with pytest.raises(BadInput, match="run `ladon restore` again"):
        Database.open(left, db_url)
    restore(archive, left, db_url)
    assert (names_in(left), files_of(left), rows_of(left, db_url)) == (names_in(folder), files_of(old), rows_of(old))


def test_the_commands_say_what_they_moved(tmp_path, old):
    def ladon(*arguments):
        return CliRunner().invoke(build_app(), [*map(str, arguments)])

    made = json.loads(ladon("backup", tmp_path / "b.zip", "--data", old, "--json").stdout)
    assert (made["games"], made["files"]) == (len(rows_of(old)["games"]), 2)
    assert f"Games: {made['games']};" in ladon("restore", tmp_path / "b.zip", "--data", tmp_path / "new").stdout
    for mistake in (["backup", "b.zip", "--data", tmp_path / "typo"], ["restore", tmp_path / "typo.zip"]):
        result = ladon(*mistake)
        assert (result.exit_code, "typo" in result.stderr) == (2, True)


def test_a_copy_is_kept_before_a_migration_and_only_then(data_dir, db_url, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(database_module, "known_revisions", lambda: ["0001"])
        with closing(Database.open(data_dir, db_url)) as database:
            Keys(database).create("till")
    assert not (data_dir / "before-upgrade").exists()
    for _ in range(2):
        Database.open(data_dir, db_url).close()
    (copy,) = (data_dir / "before-upgrade").iterdir()
    with closing(sqlite3.connect(copy)) as kept:
        assert kept.execute("SELECT version_num, name FROM alembic_version, api_keys").fetchall() == [("0001", "till")]
    assert rows_of(data_dir, db_url)["alembic_version"] == [(known_revisions()[-1],)]


def test_with_no_room_for_the_copy_nothing_is_migrated(old, monkeypatch):
    monkeypatch.setattr(database_module, "known_revisions", lambda: [*known_revisions(), "9999"])
    (old / "before-upgrade").write_text("in the way")
    with pytest.raises(BadInput, match="before-upgrade"):
        Database.open(old)
    assert rows_of(old)["alembic_version"] == [("0003",)]
