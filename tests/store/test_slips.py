"""No slip of the hand loses data, and no other user of the machine reads it."""

import json
import shutil
import sqlite3
import stat
import sys
from contextlib import closing
from pathlib import Path

import pytest

from ladon.datasets.cards.card import parse_card
from ladon.datasets.data_folder import check_output
from ladon.datasets.errors import BadInput
from ladon.referee.workspace import Workspace
from ladon.store import backup as backup_module
from ladon.store.backup import back_up, restore
from ladon.store.gesture_store import GestureStore
from tests.gestures import card_json, entry
from tests.service.playing import Table, refusal

RELEASE = Path(__file__).with_name("releases") / "0.1.0" / "data"


def store_in(folder, *entries):
    with Workspace(folder) as workspace:
        GestureStore(workspace.database).add_new(entries)
    return folder


def damage(file, table):
    """Spoil the first page of a table, as a failing disk would."""
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        [(page,)] = database.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table])
    with file.open("r+b") as opened:
        opened.seek((page - 1) * 4096)
        opened.write(b"\xff" * 4096)


def modes(*paths):
    return [stat.S_IMODE(path.stat().st_mode) for path in paths]


@pytest.fixture
def archive(tmp_path, data_dir):
    back_up(tmp_path / "ladon.zip", store_in(data_dir, entry("star"), entry("plus")))
    return tmp_path / "ladon.zip"


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (lambda file: file.write_bytes(b""), "is empty"),
        (lambda file: damage(file, "moves"), "is damaged.*ladon restore"),
        (lambda file: file.write_bytes(b"shopping list" * 999), "is damaged"),
        (lambda file: file.unlink(), "another store"),
        (lambda file: (file.unlink(), store_in(file.parent)), "another store"),
        (lambda file: (file.unlink(), store_in(file.parent, entry("star", created=5.0))), "another store"),
    ],
)
def test_a_good_backup_outlasts_an_empty_a_damaged_or_another_store(archive, data_dir, mishap, cause):
    good = archive.read_bytes()
    mishap(data_dir / "ladon.db")
    with pytest.raises(BadInput, match=cause):
        back_up(archive, data_dir)
    assert archive.read_bytes() == good


def test_the_same_store_replaces_its_backup_from_anywhere_and_another_when_told_to(tmp_path, archive):
    restore(archive, tmp_path / "moved")
    assert back_up(archive, store_in(tmp_path / "moved", entry("spiral"))).gestures == 3
    assert back_up(archive, store_in(tmp_path / "other"), replace=True).gestures == 0


def test_a_backup_does_not_leave_out_a_database_that_lies_elsewhere(tmp_path, data_dir, make_client):
    url = f"sqlite:///{tmp_path / 'far.db'}"
    Table(make_client(db_url=url))
    with pytest.raises(BadInput, match="give --db"):
        back_up(tmp_path / "ladon.zip", data_dir)
    assert back_up(tmp_path / "ladon.zip", data_dir, url).games == 1


@pytest.mark.parametrize("existing", [False, True])
def test_a_second_restore_into_a_folder_names_the_first(tmp_path, archive, monkeypatch, existing):
    folder, check = tmp_path / "new", backup_module._check_database
    if existing:
        folder.mkdir()

    def restore_meanwhile(*arguments):
        monkeypatch.undo()
        with pytest.raises(BadInput, match="another restore into"):
            restore(archive, folder)
        check(*arguments)

    monkeypatch.setattr(backup_module, "_check_database", restore_meanwhile)
    assert restore(archive, folder).gestures == 2


def test_a_damaged_database_is_told_of_once_and_is_served_with_503(data_dir, start_server):
    damage(store_in(data_dir, entry()) / "ladon.db", "games")
    server = start_server(env={"LADON_LOG": "warning"})
    new_game = server.http.post("/v1/games", json={"game": "ladon", "players": ["a", "b"]})
    for reply in (server.http.get("/healthz"), new_game):
        assert "ladon restore" in refusal(reply, 503)
    assert len(server.http.get("/v1/gestures/export").text.splitlines()) == 1
    server.stop()
    [line] = server.log.splitlines()
    assert "is damaged" in line and "ladon restore" in line


def test_damage_that_comes_while_serving_is_seen_by_the_health_check(client, data_dir):
    Table(client)
    damage(data_dir / "ladon.db", "gestures")
    assert client.get("/healthz").json()["code"] == "storage_damaged"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_the_folder_and_its_database_are_the_users_alone_new_old_or_restored(tmp_path, archive, data_dir):
    old, shared = shutil.copytree(RELEASE, tmp_path / "old"), tmp_path / "shared"
    shared.mkdir()
    (shared / "notes.txt").touch()
    for path in (old, old / "ladon.db", shared):
        path.chmod(0o755 if path.is_dir() else 0o644)
    restore(archive, tmp_path / "restored")
    for folder in (data_dir, store_in(old), tmp_path / "restored"):
        assert modes(folder, folder / "ladon.db") == [0o700, 0o600]
    assert modes(store_in(shared), shared / "ladon.db") == [0o755, 0o600]
    Workspace(tmp_path / "cards only").library.save(parse_card(card_json()), "box")
    assert modes(tmp_path / "cards only") == [0o700]


def test_no_output_goes_over_our_data_or_an_input_by_any_name(tmp_path, archive, data_dir):
    (tmp_path / "link.jsonl").symlink_to(data_dir / "ladon.db")
    shutil.copy(data_dir / "ladon.db", tmp_path / "other.sqlite")
    (source := tmp_path / "in.json").write_text(json.dumps([]))
    own = [data_dir / name for name in ("ladon.db", "LADON.DB-wal", "cards/box.json", "sittings/1/take-01.webm")]
    for out in (*own, archive, tmp_path / "link.jsonl", tmp_path / "other.sqlite", data_dir / ".." / "in.json"):
        with pytest.raises(BadInput, match="would overwrite"):
            check_output(out, source)
    for out in (data_dir / "export.jsonl", tmp_path / "cards" / "easy.pdf", Path("/dev/null")):
        assert check_output(out, source) == out
