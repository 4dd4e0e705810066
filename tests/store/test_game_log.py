import pytest
from sqlalchemy import select

from ladon.datasets.errors import BadInput, NotFound
from ladon.store.games import GameLog, Player
from ladon.store.keys import Keys
from ladon.store.schema import api_keys, games, moves, tokens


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


def test_tokens_name_their_seats_and_are_not_stored(database):
    log = GameLog(database)
    game = log.create("ladon", {}, seats=2)
    issued = [game.host_token, *game.seat_tokens, log.issue_token(Player(game.id, 1))]
    assert [log.holder(token) for token in issued] == [Player(game.id, seat) for seat in (None, 0, 1, 1)]
    assert log.holder("a guess") is None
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
