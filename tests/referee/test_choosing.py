"""What a list of symbols may say: directions, several examples of a name, drawings to ignore, and built-in names."""

import numpy as np
import pytest

from ladon import BadInput, Referee, Symbol
from ladon.datasets.cards.deck import our_symbols
from ladon.models.matcher.built_in import SWIPES, built_in
from ladon.models.matcher.noise import camera_noise

REFEREE = Referee()
LEFT, RIGHT, UP = [[[9, 0], [0, 0]]], [[[0, 0], [9, 0]]], [[[0, 9], [0, 0]]]
BOX = [[0, 0], [14, 0], [14, 9], [0, 9], [0, 0]]
DIGITS = [f"digit/{digit}" for digit in range(10)]


def read(symbols, strokes, **how):
    found = REFEREE.recognize(symbols, strokes, **how)
    return found.name if found.sure else found.reason


def own(name, strokes, **marks):
    return {"name": name, "strokes": strokes, **marks}


def test_direction_counts_unasked_only_between_symbols_that_nothing_else_tells_apart():
    symbols = [own("left", LEFT), own("right", RIGHT), own("box", [BOX])]
    drawn = [LEFT, RIGHT, UP, [BOX], [BOX[::-1]]]
    assert [read(symbols, strokes) for strokes in drawn] == ["left", "right", "no_match", "box", "box"]
    assert read(symbols, LEFT, directed=False) == "ambiguous"
    assert read(symbols, [BOX[::-1]], directed=True) == "no_match"


def test_no_symbol_of_our_deck_is_directed_unasked():
    drawn = {name: [stroke[::-1] for stroke in symbol.strokes] for name, symbol in our_symbols().items()}
    for name in ("ladon/target", "ladon/eye", "ladon/drop", "ladon/balloon"):
        assert read(list(drawn), drawn[name]) == read(list(drawn), drawn[name], directed=False) != "no_match"


def test_a_symbols_own_word_outranks_the_requests():
    symbols = [Symbol("left", LEFT, directed=True), own("box", [BOX], directed=False)]
    for directed in (None, True, False):
        assert [read(symbols, strokes, directed=directed) for strokes in (RIGHT, [BOX[::-1]])] == ["no_match", "box"]


def test_swipes_cost_a_box_nothing_and_it_them():
    rng, box = np.random.default_rng(0), own("box", [BOX])
    boxes = [camera_noise([BOX[::way]], rng, 0.4) for way in (1, -1) * 4]
    assert {read([box, "ladon/triangle", *SWIPES], strokes) for strokes in boxes} == {"box"}
    assert [read([box, *SWIPES], strokes) for strokes in (LEFT, RIGHT, UP)] == list(SWIPES)[:3]


def test_examples_of_one_name_are_sure_together():
    taller = [[[x, 1.2 * y] for x, y in BOX]]
    found = REFEREE.recognize([own("box", [BOX]), "ladon/star", own("box", taller)], [BOX])
    assert (found.name, found.sure) == ("box", True)
    assert len(found.probabilities) == 3 and max(found.probabilities) < 0.95
    assert read([own("box", [BOX]), "ladon/star", own("crate", taller)], [BOX]) == "ambiguous"


def test_a_drawing_to_ignore_is_no_match():
    square = our_symbols()["ladon/square"].strokes
    symbols = [own("box", [BOX]), "ladon/star"]
    assert read(symbols, square) == "box"
    assert read([*symbols, {"name": "ladon/square", "reject": True}], square) == "no_match"
    assert read([*symbols, {"strokes": LEFT, "reject": True}], [BOX]) == "box"


def test_every_way_of_a_digit_is_that_digit():
    for name in DIGITS:
        symbol = built_in()[name]
        assert {REFEREE.recognize(DIGITS, way).name for way in (symbol.strokes, *symbol.other_ways)} == {name}


@pytest.mark.parametrize("begin", [0, 2, 4])
def test_a_turn_may_begin_anywhere(begin):
    for name, way in ("turn/clockwise", 1), ("turn/anticlockwise", -1):
        angles = begin + way * np.linspace(0, 2 * np.pi, 30)
        assert read(list(built_in())[:6], [np.column_stack([np.cos(angles), np.sin(angles)])]) == name


def test_built_in_symbols_are_never_dealt():
    assert not {symbol.name for card in REFEREE.cards() for symbol in card.symbols} & built_in().keys()


@pytest.mark.parametrize(
    ("symbol", "cause"),
    [
        (own("a", LEFT, directed="yes"), "symbol 2: directed must"),
        (own("a", LEFT, reject=1), "symbol 2: reject must"),
        ("swipe/lfet", "did you mean 'swipe/left'"),
    ],
)
def test_a_bad_symbol_is_refused(symbol, cause):
    with pytest.raises(BadInput, match=cause):
        REFEREE.recognize(["swipe/up", symbol], LEFT)
