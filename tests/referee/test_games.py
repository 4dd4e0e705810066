"""Running games. Two ``Games`` on one database stand for two service processes."""

import queue
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

import pytest
from sqlalchemy import text

from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.errors import NotFound
from ladon.models.matcher.matching import Matcher
from ladon.models.recognition import Recognition
from ladon.referee import running_games as games_module
from ladon.referee.running_games import Games
from ladon.referee.workspace import Workspace
from ladon.rules.match import Match
from ladon.rules.palm.moves import Draw
from ladon.rules.refusals import Refused
from ladon.store.tokens import Player, UnknownToken
from tests.servers import PATIENCE, wait_until


@pytest.fixture
def start(data_dir, db_url):
    with ExitStack() as stack:
        yield lambda: stack.enter_context(closing(Games(stack.enter_context(Workspace(data_dir, db_url)))))


@pytest.fixture
def hasty_bots(monkeypatch):
    plan = Match.self_move
    monkeypatch.setattr(Match, "self_move", lambda match: plan(match) and replace(plan(match), delay=0))


def in_the_draw_phase(games, players="abcd"):
    """The host and the first player of a new game."""
    new, match = games.create({"game": "ladon", "players": list(players)})
    first = Player(new.id, match.view("host")["first"])
    look(games, first)
    return Player(new.id, None), first


def look(games, first):
    die = games.view(first)["die"]
    return games.move(first, {"type": "ready", "symbol": 1 if die == "?" else die})


def all_at_once(calls):
    """Each call's result, or the refusal that it raised."""
    line = threading.Barrier(len(calls))

    def attempt(call):
        line.wait(PATIENCE)
        try:
            return call()
        except Refused as refusal:
            return refusal

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(attempt, calls))


@contextmanager
def watching(games, player, show):
    unsubscribe = games.subscribe(player, show)
    try:
        yield
    finally:
        unsubscribe()


def test_of_racing_moves_only_a_legal_sequence_is_kept(start):
    both = [start(), start()]
    host, _ = in_the_draw_phase(both[0])
    results = all_at_once([lambda games=games: games.move(host, {"type": "skip"}) for games in both * 5])
    assert sorted(view["version"] for view in results if isinstance(view, dict)) == [2, 3, 4, 5]
    assert (start().view(host)["phase"], start().view(host)["version"]) == ("decide", 5)


def test_of_racing_moves_that_name_a_version_one_is_kept(start):
    both = [start(), start()]
    host, _ = in_the_draw_phase(both[0])
    move = {"type": "skip", "version": 1}
    results = all_at_once([lambda games=games: games.move(host, move) for games in both * 4])
    assert sum(isinstance(view, dict) for view in results) == 1
    assert both[1].view(host)["links"] == 1


def test_a_retry_applies_once_however_it_races_and_however_late(start):
    both = [start(), start()]
    host, _ = in_the_draw_phase(both[0])
    results = all_at_once([lambda games=games: games.move(host, {"type": "skip"}, "once") for games in both * 4])
    assert results[0]["links"] == 1
    assert results == [results[0]] * 8
    both[1].move(host, {"type": "skip"})
    assert start().move(host, {"type": "skip"}, "once") == results[0]
    assert both[0].view(host)["links"] == 2


def test_a_process_that_is_behind_judges_by_the_log(start):
    one, other = start(), start()
    host, first = in_the_draw_phase(one, "ab")
    other.view(host)
    one.move(host, {"type": "skip"})
    one.move(host, {"type": "skip"})
    assert other.move(first, {"type": "decide", "again": False})["phase"] == "guess"


def test_a_game_deals_ten_different_cards_and_replays_without_deck_model_or_chance(start, monkeypatch):
    games = start()
    host, first = in_the_draw_phase(games, "ab")
    for number in range(10):
        first = Player(host.game_id, games.view(host)["first"])
        secret = look(games, first) if number else games.view(first)
        for _ in range(2):
            games.move(host, {"type": "draw", "strokes": secret["card"]["symbols"][number % 5]["strokes"]})
        games.move(first, {"type": "decide", "again": False})
        games.move(Player(host.game_id, 1 - first.seat), {"type": "guess", "symbol": 3})
        end = games.move(host, {"type": "next"})
    assert len({row["card"] for row in end["history"]}) == 10

    def gone(*_, **__):
        raise AssertionError("a replay must not need this")

    for owner, name in [
        (CardLibrary, "cards"),
        (CardLibrary, "get"),
        (Matcher, "match"),
        (Matcher, "embed"),
        (random.Random, "seed"),
    ]:
        monkeypatch.setattr(owner, name, gone)
    assert start().view(host) == end


def test_only_the_server_can_supply_a_recognition(start):
    games = start()
    host, first = in_the_draw_phase(games, "ab")
    card = games.view(first)["card"]
    claimed = Recognition(5, [0, 0, 0, 0, 1], True, [], model="the camera")
    games.move(host, {"type": "draw", "strokes": card["symbols"][0]["strokes"], "recognition": claimed.to_json()})
    games.move_by_camera(host, 2, Draw(recognition=claimed.to_json()))
    games.move(first, {"type": "decide", "again": False})
    chain = games.move(host, {"type": "guess", "seat": 1 - first.seat, "symbol": 1})["chain"]
    assert [link["symbol"] for link in chain] == [1, 5]


def test_a_watcher_hears_only_of_what_is_stored_and_cannot_spoil_a_move(start):
    games, other = start(), start()
    host, _ = in_the_draw_phase(games)
    heard = []

    def watcher(view):
        heard.append((view["version"], other.view(host)["version"]))
        if len(heard) > 1:
            raise ConnectionError

    with watching(games, host, watcher):
        assert games.move(host, {"type": "skip"})["version"] == 2
    games.move(host, {"type": "skip"})
    assert heard == [(1, 1), (2, 2)]


def test_a_watched_game_is_not_forgotten_when_memory_is_short(start, monkeypatch):
    monkeypatch.setattr(games_module, "KEPT_IN_MEMORY", 1)
    games, versions = start(), []
    watched, _ = in_the_draw_phase(games)
    with watching(games, watched, lambda view: versions.append(view["version"])):
        forgotten, _ = in_the_draw_phase(games)
        in_the_draw_phase(games)
        games.move(watched, {"type": "skip"})
    assert versions == [1, 2]
    assert games.move(forgotten, {"type": "skip"})["version"] == 2


@pytest.mark.parametrize("db_url", ["postgresql"], indirect=True)
def test_moves_cross_between_processes_even_after_the_connections_drop(start, database):
    mover, listener = start(), start()
    host, _ = in_the_draw_phase(mover)
    views = queue.Queue()
    with watching(listener, host, views.put):
        mover.move(host, {"type": "skip"})
        assert [views.get(timeout=PATIENCE)["version"] for _ in range(2)] == [1, 2]
        with database.engine.connect() as connection:
            others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
            connection.execute(text(f"SELECT pg_terminate_backend(pid, 60000) {others}"))
        mover.move(host, {"type": "skip"})
        mover.move(host, {"type": "skip"})
        assert [views.get(timeout=PATIENCE)["version"] for _ in range(2)] == [3, 4]


def test_bots_go_on_after_a_restart(start, hasty_bots):
    stopped = start()
    stopped.close()
    new, _ = stopped.create({"game": "smileys", "players": ["a", "b", "c"], "bots": [0, 1]})
    person = Player(new.id, 2)
    assert stopped.view(person)["version"] == 0
    both = [start(), start()]
    wait_until(
        lambda: all({"play", "draw", "slap"} & set(games.view(person)["moves"]) for games in both), "it is our go"
    )
    assert both[0].view(person)["version"] > 0


def restore(database, version):
    """As if the database had been put back to that version."""
    with database.write() as connection:
        connection.execute(text(f"DELETE FROM moves WHERE version > {version}"))


def test_after_a_restore_a_move_is_judged_by_the_log_and_leaves_no_gap(start, database):
    games, versions = start(), []
    host, _ = in_the_draw_phase(games)
    games.move(host, {"type": "skip"})
    games.move(host, {"type": "skip"})
    with watching(games, host, lambda view: versions.append(view["version"])):
        restore(database, 1)
        assert games.move(host, {"type": "skip"})["links"] == 1
    assert versions == [3, 1, 2]
    assert start().view(host) == games.view(host)


def test_a_log_of_the_same_length_with_other_moves_is_noticed(start, database):
    games = start()
    host, _ = in_the_draw_phase(games)
    games.move(host, {"type": "skip"})
    restore(database, 1)
    start().move(host, {"type": "end"})
    with pytest.raises(Refused, match="the game is over"):
        games.move(host, {"type": "skip"})


def test_a_phone_that_another_process_shut_out_can_neither_see_nor_move(start):
    one, other = start(), start()
    host, first = in_the_draw_phase(one)
    _, token = one.join(one.invite(first))
    phone = other.authorise(host.game_id, token)
    one.invite(first)
    for attempt in (lambda: other.move(phone, {"type": "leave"}), lambda: other.view(phone)):
        with pytest.raises(UnknownToken, match="shut out"):
            attempt()
    assert one.view(host)["left"] == []


def test_of_racing_rematches_one_starts_a_game(start):
    both = [start(), start()]
    host, _ = in_the_draw_phase(both[0])
    results = all_at_once([lambda games=games: games.rematch(host.game_id, {}) for games in both * 2])
    assert (len({new.id for new in results}), sum(new.is_new for new in results)) == (1, 1)
    page, after = both[1].archive.page(1)
    assert [game.id for game in page + both[1].archive.page(5, after)[0]] == [results[0].id, host.game_id]


def test_only_games_with_no_recent_move_are_forgotten(start, database):
    games = start()
    (idle, _), (resumed, _) = in_the_draw_phase(games), in_the_draw_phase(games)
    with database.write() as connection:
        connection.execute(text("UPDATE moves SET created = created - 1000"))
    games.move(resumed, {"type": "skip"})
    assert games.forget_older_than(500) == 1
    assert games.view(resumed)["links"] == 1
    with pytest.raises(NotFound):
        games.view(idle)
