"""The interface that both games share."""

import json
import random
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ladon.rules.engine import HOST
from ladon.rules.match import GAMES, Match
from ladon.rules.refusals import Malformed, Refused, Stale
from tests.rules.tables import Table, world

both_games = pytest.mark.parametrize("game", GAMES)
WORDS = ["ladon", "smileys", "ready", "play", "catch", "last", "draw", "guess", "red", "blue", "camera"]
WORDS += ["leave", "rename", "pass", "pause", "rematch"]
NAMES = ["type", "version", "seat", "symbol", "card", "colour", "players", "scoring", "level", "stack", "bots"]
NAMES += ["rounds", "left", "name", "edition"]
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | st.sampled_from(WORDS)
values = scalars | st.lists(scalars, max_size=3) | st.dictionaries(st.text(max_size=2), scalars, max_size=1)


@pytest.mark.parametrize(("game", "players"), [("ladon", 1), ("ladon", 11), ("smileys", 1), ("smileys", 9)])
def test_too_few_or_too_many_players_are_refused(game, players):
    with pytest.raises(Malformed, match=r"players must be a list of 2 to (10|8) names"):
        Table(game, players)


@pytest.mark.parametrize("name", ["", "  ", 7, None, "a\0b", "\ud83d", "x" * 101])
def test_a_name_that_cannot_be_stored_or_shown_is_refused(name):
    with pytest.raises(Malformed, match=r"players\[1\]"):
        Match.start({"game": "ladon", "players": ["Аня", name]}, world())


def test_names_stay_as_they_were_typed():
    names = ["<img onerror=x>", "=1+1", "👩‍👧 Аня", "👩‍👧 Аня"]
    assert Match.start({"game": "ladon", "players": names}, world())[0].view(HOST)["players"] == names


@both_games
def test_the_same_seed_gives_the_same_game(game):
    assert Table(game, seed=1).log == Table(game, seed=1).log != Table(game, seed=2).log


@both_games
def test_neither_the_log_nor_a_view_holds_the_seed(game):
    table = Table(game, seed="a-secret-seed")
    assert "a-secret-seed" not in json.dumps([table.log, *map(table.view, table.viewers)])


def test_a_move_that_answers_an_earlier_version_is_stale_so_a_double_tap_counts_once():
    table = Table()
    table.move(table.view()["first"], "ready", card="blue-01", symbol=1, version=0)
    table.move(HOST, "skip", version=1)
    assert isinstance(table.refusal(HOST, "skip", version=1), Stale)
    assert (table.view()["version"], table.view()["links"]) == (2, 1)


@both_games
def test_a_game_stored_by_the_first_release_replays_without_a_random_generator(game, monkeypatch):
    stored = json.loads((Path(__file__).parent / "stored" / f"{game}.json").read_text("utf-8"))
    monkeypatch.delattr(random, "Random")
    view = Match.replay(stored["log"]).view(0)
    assert {name: view[name] for name in stored["view"]} == stored["view"]


def test_a_log_from_a_later_release_says_so():
    with pytest.raises(Refused, match="newer release"):
        Match.replay([{**Table().log[0], "format": 99}])


@both_games
@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(values | st.dictionaries(st.sampled_from(NAMES), values), st.sampled_from([HOST, 0, 1]))
def test_any_json_is_either_refused_or_can_be_logged(game, value, actor):
    table = Table(game, players=2)
    with suppress(Refused):
        request = {"game": game, "players": ["A", "B"], **value} if isinstance(value, dict) else value
        match, opening = Match.start(request, table.world)
        assert Match.replay(json.loads(json.dumps([opening], allow_nan=False))) == match
    table.attempt(actor, value)
    assert table.replayed() == table.match
