import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import insert, select
from sqlalchemy.exc import IntegrityError

from ladon.datasets.errors import BadInput, NotFound
from ladon.store.database import Database
from ladon.store.game_log import GameLog
from ladon.store.keys import Keys
from ladon.store.schema import api_keys, games, moves, tokens
from ladon.store.tokens import Player, Tokens


def everything_in(database):
    with database.engine.connect() as connection:
        return str([connection.execute(select(table)).all() for table in (games, moves, tokens, api_keys)])


def test_entries_come_back_exactly_and_in_order(database):
    log = GameLog(database)
    entries = [
        {"players": ["Аня'); DROP TABLE moves; --", "\0😀"]},
        *({"x": n + 0.1, "a": [1e-300]} for n in range(11)),
    ]
    game = log.create("ladon", entries[0], seats=2)
    for version, entry in enumerate(entries[1:], start=1):
        assert log.append(game.id, version, entry)
    assert log.entries(game.id) == entries
    assert log.entries(game.id, first=10) == entries[10:]
    assert log.entries("another") == []


def test_a_version_and_a_retry_key_are_each_taken_once(database):
    log = GameLog(database)
    game, other = log.create("ladon", {}, seats=2), log.create("ladon", {}, seats=2)
    assert log.append(game.id, 1, {"n": 1}, "key")
    assert not log.append(game.id, 1, {"n": 2})
    assert not log.append(game.id, 2, {"n": 3}, "key")
    assert log.append(other.id, 1, {"n": 4}, "key")
    assert log.entries(game.id) == [{}, {"n": 1}]
    assert (log.version_made_by(game.id, "key"), log.version_made_by(game.id, "other")) == (1, None)


def test_the_database_itself_refuses_a_gap(database):
    log = GameLog(database)
    game = log.create("ladon", {}, seats=2)
    assert not log.append(game.id, 2, {})
    with pytest.raises(IntegrityError, match="without the one before it"), database.write() as connection:
        connection.execute(insert(moves), {"game_id": game.id, "version": 4, "entry": "{}", "created": 0})
    assert log.entries(game.id) == [{}]


def test_a_move_is_stored_only_after_the_very_entry_that_it_answers(database):
    log = GameLog(database)
    game = log.create("ladon", {}, seats=2)
    stamp = log.append(game.id, 1, {"n": 1})
    assert not log.append(game.id, 2, {"n": 2}, after=stamp - 1)
    assert log.append(game.id, 2, {"n": 2}, after=stamp)


def test_a_log_that_the_first_release_left_with_a_gap_is_renumbered(data_dir):
    shutil.copytree(Path(__file__).with_name("releases") / "0.1.0" / "data", data_dir)
    with closing(sqlite3.connect(data_dir / "ladon.db")) as old, old:
        (game,) = old.execute("SELECT id FROM games WHERE game = 'ladon'").fetchone()
        before = old.execute("SELECT entry FROM moves WHERE game_id = ? ORDER BY version", [game]).fetchall()
        old.execute("UPDATE moves SET version = version + 100 WHERE game_id = ? AND version > 5", [game])
    with closing(Database.open(data_dir)) as database:
        rows = GameLog(database).rows(game)
    assert [(row.version, (row.text,)) for row in rows] == list(enumerate(before))


def test_tokens_name_their_seats_and_are_not_stored(database):
    log = GameLog(database)
    game = log.create("ladon", {}, seats=2)
    issued = [game.host_token, *game.seat_tokens, *Tokens(database).issue([Player(game.id, 1)])]
    assert [Tokens(database).holder(token) for token in issued] == [Player(game.id, seat) for seat in (None, 0, 1, 1)]
    assert Tokens(database).holder("a guess") is None
    assert game.id in everything_in(database)
    assert not any(token in everything_in(database) for token in issued)


def test_a_key_works_until_it_is_revoked_and_is_not_stored(database):
    keys = Keys(database)
    till, office = keys.create("касса 1"), keys.create("office", owner=True)
    assert [(keys.find(key).name, keys.find(key).owner) for key in (till, office)] == [
        ("касса 1", False),
        ("office", True),
    ]
    assert till not in everything_in(database)
    with pytest.raises(BadInput, match="already a key named 'office'"):
        keys.create("office")
    keys.revoke("касса 1")
    assert keys.find(till) is None
    assert [key.name for key in keys.all()] == ["office"]
    with pytest.raises(NotFound, match="касса 1"):
        keys.revoke("касса 1")
