"""kill -9 during an import, a deck's change, a backup, a restore and a migration leaves each whole or absent.

``--full`` makes it 20 kills of each on each database. With those of moves in test_nothing_lost.py, that is 300.
"""

import json
import random
import shutil
from collections import Counter
from contextlib import closing

import pytest

from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.errors import BadInput
from ladon.store.backup import back_up, restore
from ladon.store.database import UNFINISHED_RESTORE, Database
from ladon.store.gesture_store import GestureStore
from ladon.store.keys import Keys
from ladon.store.revisions import known_revisions
from tests.kills import Killer
from tests.store.test_backup import RELEASE, files_of, rows_of

IMPORTED = 600


@pytest.fixture(scope="module")
def killer():
    with closing(Killer()) as started:
        yield started


@pytest.fixture
def fatal_steps(full_size):
    """Given how many steps a command takes, those to kill it at: spread over them all."""
    kills, chance = 20 if full_size else 2, random.Random(9)
    return lambda steps: [1 + int((kill + chance.random()) * steps / kills) for kill in range(kills)]


@pytest.fixture
def new_database(request, db_url):
    return lambda: db_url and request.getfixturevalue("postgresql").new_database()


@pytest.fixture
def archive(tmp_path):
    back_up(tmp_path / "release.zip", shutil.copytree(RELEASE, tmp_path / "release"))
    return tmp_path / "release.zip"


def place(folder, db_url):
    return ["--data", folder, *(["--db", db_url] if db_url else [])]


def test_an_import(killer, fatal_steps, tmp_path, data_dir, database, db_url):
    def importing(writer):
        rows = [
            {"label": "zig", "writer": writer, "strokes": [[[0, 0], [50, 9 + n], [99, 0]]]} for n in range(IMPORTED)
        ]
        (tmp_path / f"{writer}.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return "gestures", "import", tmp_path / f"{writer}.jsonl", *place(data_dir, db_url)

    store = GestureStore(database)
    for number, step in enumerate(fatal_steps(killer.run(*importing("first")))):
        killer.kill(step, *importing(f"killed-{number}"))
        counts = Counter(entry.gesture.writer for entry in store.entries())
        assert set(counts.values()) == {IMPORTED}
        assert store.total().total == counts.total()
    killer.run(*importing("killed-0"))
    assert sum(entry.gesture.writer == "killed-0" for entry in store.entries()) == IMPORTED


def test_a_decks_change(killer, fatal_steps, tmp_path, data_dir, db_url):
    shapes = ["M0 0H99V99H0Z", "M0 99L50 0L99 99Z", "M0 0L99 99M0 99L99 0", "M0 0H99L0 99H99", "M0 0V99H99"]

    def replacing(version):
        (tmp_path / version).mkdir()
        for number, shape in enumerate(shapes):
            drawing = f'<svg xmlns="http://www.w3.org/2000/svg"><path d="{shape}" fill="none" stroke="black"/></svg>'
            (tmp_path / version / f"{version}-{number}.svg").write_text(drawing)
        return "deck", "add", tmp_path / version, "--name", "home", "--replace", "--data", data_dir

    def symbols():
        return {
            symbol.name.rpartition("/")[2] for card in CardLibrary(data_dir).cards("home") for symbol in card.symbols
        }

    for number, step in enumerate(fatal_steps(killer.run(*replacing("first")))):
        before = symbols()
        killer.kill(step, *replacing(f"v{number}"))
        assert symbols() in (before, {f"v{number}-{symbol}" for symbol in range(5)})
        assert len(before) == 5


def test_a_backup(killer, fatal_steps, tmp_path, archive, data_dir, db_url):
    restore(archive, data_dir, db_url)
    file = tmp_path / "backups" / "b.zip"
    command = ["backup", file, *place(data_dir, db_url)]
    with closing(Database.open(data_dir, db_url)) as database:
        steps, kept = killer.run(*command), rows_of(data_dir, db_url)
        for number, step in enumerate(fatal_steps(steps)):
            Keys(database).create(f"key {number}")
            killer.kill(step, *command)
            restore(file, tmp_path / str(number))
            found = rows_of(tmp_path / str(number))
            assert found in (kept, rows_of(data_dir, db_url))
            assert files_of(tmp_path / str(number)) == files_of(RELEASE)
            kept = found
    killer.run(*command)
    assert list(file.parent.iterdir()) == [file]


def test_a_restore(killer, fatal_steps, tmp_path, archive, new_database):
    steps = killer.run("restore", archive, *place(tmp_path / "first", new_database()))
    for number, step in enumerate([*fatal_steps(steps), *range(steps - 3, steps + 1)]):  # The last remove its mark.
        folder, url = tmp_path / str(number), new_database()
        if number % 2:
            folder.mkdir()
        killer.kill(step, "restore", archive, *place(folder, url))
        if (folder / UNFINISHED_RESTORE).exists():
            with pytest.raises(BadInput, match="interrupted"):
                Database.open(folder, url)
            restore(archive, folder, url)
        elif not any(folder.glob("*")):
            restore(archive, folder, url)
        assert (rows_of(folder, url), files_of(folder)) == (rows_of(tmp_path / "release"), files_of(RELEASE))


def test_a_migration(killer, fatal_steps, tmp_path, archive, new_database):
    def old_data(name):
        restore(archive, tmp_path / name, url := new_database())
        return tmp_path / name, url

    first = old_data("first")
    steps, old = killer.run("keys", "list", *place(*first)), rows_of(tmp_path / "release")
    new = rows_of(*first)
    assert new["alembic_version"] == [(known_revisions()[-1],)]
    for number, step in enumerate(fatal_steps(steps)):
        data = old_data(str(number))
        killer.kill(step, "keys", "list", *place(*data))
        assert rows_of(*data) in (old, new)
        Database.open(*data).close()
        assert rows_of(*data) == new
