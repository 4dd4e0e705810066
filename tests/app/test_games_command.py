import json
from contextlib import closing

import pytest

from ladon.referee.running_games import Games
from ladon.store.tokens import Player


@pytest.fixture
def stored(workspace):
    """A game of one round that the table ended, and a game of «Смайлики» after it."""
    with closing(Games(workspace)) as games:
        new, match = games.create({"game": "ladon", "players": ["Аня", "Борис"], "rounds": 1})
        host, first = Player(new.id, None), Player(new.id, match.view("host")["first"])
        games.move(first, {"type": "ready", "card": "blue-07", "symbol": 2})
        for player, move in [
            *[(host, {"type": "skip"})] * 2,
            (first, {"type": "decide", "again": False}),
            (host, {"type": "guess", "seat": 1 - first.seat, "symbol": 2}),
            (host, {"type": "blame", "seat": 1}),
        ]:
            games.move(player, move)
        return new.id, games.rematch(new.id, {"game": "smileys"}).id


def test_games_are_listed_shown_and_deleted(ladon, data_dir, stored):
    palm, smileys = stored
    _, newest, oldest = ladon("games", "--data", data_dir).stdout.splitlines()
    assert (newest.split()[:3], oldest.split()[:3]) == ([smileys, "smileys", "play"], [palm, "ladon", "over"])
    assert oldest.endswith("Аня, Борис")

    shown = ladon("games", "show", palm, "--data", data_dir).stdout.splitlines()
    assert (shown[2].split()[2:], shown[3]) == (["blue-07", "2", "Борис", "1"], "Stars: 1 of 1")
    assert ladon("games", "show", smileys, "--data", data_dir).stdout.splitlines()[2].split() == ["Аня", "6"]
    assert ladon.json("games", "show", smileys, "--data", data_dir)["hand"] == []

    ladon("games", "delete", palm, "absent", "--data", data_dir, exit_code=2)
    assert "goes after `delete`" in ladon("games", "--data", data_dir, "delete", palm, exit_code=2).stderr
    assert ladon("games", "delete", palm, "--data", data_dir).stdout == f"Deleted {palm}.\n"
    assert [game["id"] for game in ladon.json("games", "list", "--data", data_dir)["games"]] == [smileys]


def test_looking_for_games_makes_no_database(ladon, data_dir):
    assert ladon.json("games", "--data", data_dir) == {"games": [], "next": None}
    assert not data_dir.exists()


def test_the_verdict_benchmark_beats_the_first_misread_link(ladon, tmp_path):
    from ladon.datasets.cards.library import CardLibrary

    symbols = {symbol.name: symbol for card in CardLibrary().cards("blue") for symbol in card.symbols}
    rows = (
        {"label": name, "writer": writer, "split": "test", "strokes": symbol.strokes}
        for name, symbol in symbols.items()
        for writer in range(10)
    )
    (tmp_path / "deck.jsonl").write_text("\n".join(map(json.dumps, rows)))
    ways = ladon.json("bench", "verdict", tmp_path / "deck.jsonl", "--count", 50)["ways"]
    assert ways["verdict"]["wrong"] < 0.07 < 0.15 < ways["first_misreading"]["wrong"]
    assert ways["verdict"]["named"] > 0.65
