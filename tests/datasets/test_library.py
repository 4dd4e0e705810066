import hashlib
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ladon.datasets.cards import json_folder
from ladon.datasets.cards.card import Card, Symbol, parse_card
from ladon.datasets.cards.card_store import CardStore, Deck
from ladon.datasets.cards.deck import LEVELS, our_cards, our_symbols
from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.errors import BadInput, Conflict, NotFound, TooLarge
from tests.symbols import card_json, strokes_of

CARD = parse_card(card_json("star", "house", "wave", "plus", "heart"))
NAMES = ("star", "house", "wave", "plus", "heart", "fish", "key", "moon")


@pytest.fixture
def library(data_dir):
    return CardLibrary(data_dir)


def test_our_deck_has_four_levels_of_different_cards_from_two_hundred_symbols():
    hands = {frozenset(symbol.name for symbol in card.symbols) for card in our_cards().values()}
    assert CardLibrary().levels() == ["blue", "green", "red", "purple"]
    assert all(len(CardLibrary().cards(level)) >= 30 for level in LEVELS)
    assert len(hands) == len(our_cards()) and {len(hand) for hand in hands} == {5}
    assert len(frozenset.union(*hands)) >= 200


def test_each_of_our_symbols_fills_the_grid_in_at_most_four_strokes():
    for name, symbol in our_symbols().items():
        points = np.vstack(symbol.strokes)
        assert len(symbol.strokes) <= 4, name
        assert 75 <= np.ptp(points, axis=0).max() <= 110, name


def test_a_card_is_resolved_from_its_id_or_from_itself(library):
    card = library.resolve("blue-07")
    assert (card.id, card.level) == ("blue-07", "blue")
    assert library.resolve(card.to_json()) == card
    with pytest.raises(NotFound, match="'blue-99'"):
        library.resolve("blue-99")
    with pytest.raises(BadInput, match="blue, green, red, purple"):
        library.cards("orange")


def test_a_saved_card_is_seen_replaced_and_forgotten_by_another_process(library, data_dir):
    other = CardLibrary(data_dir)
    library.save(CARD, "коробка 1")
    assert other.get("коробка 1").symbols == CARD.symbols
    library.save(parse_card(card_json(*NAMES[3:])), "коробка 1")
    assert [card.symbols[0].name for card in other.cards("saved")] == ["plus"]
    library.forget("коробка 1")
    assert other.levels() == list(LEVELS)


@pytest.mark.parametrize("card_id", ["blue-07", "", "../out", "a/b", ".hidden", "NUL", "x" * 65, "end ", "line\n"])
def test_an_id_that_is_taken_or_unsafe_is_refused(library, data_dir, card_id):
    with pytest.raises(BadInput, match="id"):
        library.save(CARD, card_id)
    assert not data_dir.exists()


def test_a_deck_cannot_hide_a_saved_card(library):
    library.save(CARD, "box-01")
    with pytest.raises(BadInput, match="box-01"):
        library.change_deck("box", lambda _: Deck("box", CARD.symbols, ((4, 3, 2, 1, 0),)))


def test_symbols_added_one_by_one_fill_a_level_and_earlier_cards_stay(library):
    for name in NAMES[:5]:
        added = library.add_symbol("mine", Symbol(name, strokes_of(name)))
    first = library.get("mine-01")
    for name in NAMES[5:]:
        library.add_symbol("mine", Symbol(name, strokes_of(name)))
    hands = [frozenset(symbol.name for symbol in card.symbols) for card in library.cards("mine")]
    assert added.name == "mine/heart" and added in library.symbols()
    assert library.get("mine-01") == first
    assert len(set(hands)) == len(hands) >= 10
    assert frozenset.union(*hands) == {f"mine/{name}" for name in NAMES}


def test_symbols_added_at_once_are_all_kept(library):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: library.add_symbol("mine", Symbol(name, strokes_of(name))), NAMES))
    assert len(library.decks()[0].symbols) == len(NAMES)


def test_files_of_the_first_format_open_and_a_damaged_one_is_only_reported(library, data_dir, caplog):
    symbols = [{"name": f"old/{number}", "strokes": [[[0, 0], [number, 9]]]} for number in range(5)]
    files = {
        "decks/old.json": json.dumps({"format": 1, "name": "old", "symbols": symbols, "cards": [[4, 3, 2, 1, 0]]}),
        "cards/kept.json": json.dumps({"format": 1, "id": "kept", "level": "saved", "symbols": symbols}),
        "cards/torn.json": '{"format": 1, "id',
    }
    for name, text in files.items():
        (data_dir / name).parent.mkdir(parents=True, exist_ok=True)
        (data_dir / name).write_text(text)
    assert library.get("old-01").symbols == library.get("kept").symbols[::-1]
    assert "torn.json" in caplog.text and (data_dir / "cards/torn.json").exists()


ANY_JSON = st.recursive(st.none() | st.integers(-2, 6) | st.floats() | st.text(max_size=3), st.lists, max_leaves=8)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sampled_from(["decks", "cards"]), st.sampled_from(["name", "id", "level", "symbols", "cards"]), ANY_JSON)
def test_whatever_a_stored_file_holds_every_listed_card_can_be_played(tmp_path_factory, kind, key, value):
    folder = tmp_path_factory.mktemp("data") / kind
    folder.mkdir()
    stored = {"format": 1, **CARD.to_json(), "name": "x", "id": "x", "level": "saved", "cards": [[0, 1, 2, 3, 4]]}
    (folder / "x.json").write_text(json.dumps({**stored, key: value}))
    library = CardLibrary(folder.parent)
    for card in library.cards()[len(our_cards()) :]:
        assert card.id and card in library.cards(card.level) and card.level in library.levels()
        assert parse_card(card.to_json()) == library.get(card.id)


def test_our_cards_keep_their_symbols_since_people_have_printed_them():
    named = [[card.id, *(symbol.name for symbol in card.symbols)] for card in our_cards().values()]
    assert hashlib.sha256(json.dumps(named[:144]).encode()).hexdigest()[:16] == "e20f3ce411dad269"


@pytest.mark.parametrize("typed", ["Blue-07", "blue-7", "blue 7", " BLUE07 ", "blue\u201307", "blue_007"])
def test_an_id_is_found_as_people_type_it(library, typed):
    assert library.get(typed).id == "blue-07"


@pytest.mark.parametrize("names", [("Дом", "дом"), ("№1: a?", "№1* a|"), ("straße", "STRASSE"), ("猫" * 64, "🐈")])
def test_any_two_names_have_files_that_every_system_tells_apart(library, data_dir, names):
    for turn, name in enumerate(names):
        symbols = CARD.symbols[turn:] + CARD.symbols[:turn]
        library.save(Card(symbols), name)
        with (store := CardStore(data_dir)).locked():  # As an older folder may hold them.
            store.put_deck(Deck(name, symbols[:1], ()))
        library.change_deck(name, lambda old, symbols=symbols: Deck(old.name, symbols, ((0, 1, 2, 3, 4),)))
    again = CardLibrary(data_dir)
    for suffix in ("", "-01"):
        assert [again.get(name + suffix).symbols[0].name for name in names] == ["star", "house"]
    for kind in ("cards", "decks"):
        files = {file.name.upper().casefold() for file in (data_dir / kind).iterdir()}
        assert len(files) == 2 and not set("".join(files)) & set('<>:"|?*')
    library.forget(names[1])
    assert [card.id for card in again.cards("saved")] == [names[0]]


def test_a_growing_and_shrinking_deck_never_gives_an_id_other_symbols(library):
    printed = {"mine-03": library.save(CARD, "mine-03")}
    for name in NAMES:
        library.add_symbol("mine", Symbol(name, strokes_of(name)))
    printed |= {card.id: card for card in library.cards("mine")}
    library.remove_symbol("mine/star")
    library.add_symbol("mine", Symbol("tick", strokes_of("tick")))
    now = {card.id: card for card in library.cards()}
    kept = {card.id for card in printed.values() if "mine/star" not in {symbol.name for symbol in card.symbols}}
    assert printed.keys() & now.keys() == kept and 1 < len(kept) < len(printed)
    assert all(now[card_id] == printed[card_id] for card_id in kept)
    assert now["mine-03"].level == "saved" and len(library.cards("mine")) >= 10
    with pytest.raises(Conflict):
        library.add_symbol("mine", Symbol("Tick", strokes_of("plus")), replace=False)
    with pytest.raises(NotFound):
        library.remove_symbol("ladon/star")


def test_finding_a_card_looks_at_no_other_cards_file(library, monkeypatch):
    monkeypatch.setattr(json_folder, "_CLOCK_TICK_NS", -1)
    monkeypatch.setattr(json_folder, "LOOK_EVERY_SECONDS", 1e6)
    library.save(CARD, "box-1")
    library.levels()
    monkeypatch.setattr(json_folder.os, "scandir", None)
    assert library.get("Box 1").id == "box-1"


SAVE_AND_DIE = """
import os, sys
from pathlib import Path
from ladon.datasets.cards.library import CardLibrary
library = CardLibrary(Path(sys.argv[1]))
os.fsync = lambda _: os._exit(9)
library.save(library.get("blue-01"), "kept")
"""


def test_a_kill_while_saving_leaves_the_old_card_and_no_litter_for_long(library, data_dir):
    library.save(CARD, "kept")
    assert subprocess.run([sys.executable, "-c", SAVE_AND_DIE, data_dir]).returncode == 9
    assert CardLibrary(data_dir).get("kept").symbols == CARD.symbols
    assert len(list((data_dir / "cards").iterdir())) == 2
    library.save(CARD, "next")
    assert sorted(file.name for file in (data_dir / "cards").iterdir()) == ["kept.json", "next.json"]


def test_a_dense_symbol_is_thinned_and_keeps_its_shape_and_a_huge_one_is_refused(library):
    circle = [[50 + 50 * np.cos(turn), 50 + 50 * np.sin(turn)] for turn in np.linspace(0, 2 * np.pi, 19_000)]
    square = [[40, 40], [60, 40], [60, 60], [40, 60]]
    symbols = CARD.to_json()["symbols"]
    thin_circle, same_square = (
        library.resolve({"symbols": [{"strokes": [circle, square]}, *symbols[1:]]}).symbols[0].strokes
    )
    assert same_square == square and 500 < len(thin_circle) < 2000
    assert np.linalg.norm(np.diff(thin_circle, axis=0), axis=1).max() < 1
    with pytest.raises(TooLarge, match="20,000 points"):
        library.resolve({"symbols": [{"strokes": [circle, circle]}, *symbols[1:]]})
