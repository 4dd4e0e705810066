import numpy as np
import pytest

from ladon.datasets.cards.card import Card, Symbol
from ladon.models.matcher import negatives
from ladon.models.matcher.matching import Matcher
from tests.models.sketches import PLAIN, SHAPES, card_of

# Written for this test: none is one of the matcher's own digits.
DIGITS = {
    1: [[[50, 3], [48, 50], [47, 100]]],
    2: [[[5, 22], [18, 4], [42, 0], [58, 16], [52, 45], [4, 98], [66, 97]]],
    3: [[[8, 10], [32, 0], [54, 14], [48, 36], [26, 47], [54, 58], [58, 82], [34, 100], [4, 90]]],
    4: [[[42, 0], [0, 66], [72, 64]], [[50, 20], [50, 100]]],
    5: [[[62, 0], [14, 2], [8, 44], [38, 38], [60, 58], [54, 88], [28, 100], [2, 90]]],
}


@pytest.fixture(scope="module")
def matcher():
    return Matcher.load()


@pytest.mark.parametrize("digit", DIGITS)
def test_a_digit_is_a_code_unless_it_is_on_the_card(matcher, digit):
    found = matcher.match(card_of(), DIGITS[digit])
    assert (found.fouls, found.sure) == (["code"], False)

    found = matcher.match(Card((*card_of().symbols[:4], Symbol(None, DIGITS[digit]))), DIGITS[digit])
    assert (found.symbol, found.fouls, found.sure) == (5, [], True)


def test_another_symbol_off_the_card_is_no_code(matcher):
    assert matcher.match(card_of(), SHAPES["dots"]).fouls == []


def test_restarts_are_flagged_and_still_read(matcher):
    rng = np.random.default_rng(0)
    found = [
        (number, matcher.match(card_of(), negatives.restart(SHAPES[given_up], SHAPES[name], rng)))
        for number, name in enumerate(PLAIN, 1)
        for given_up in (name, name, *PLAIN)
    ]
    assert np.mean(["restart" in recognition.fouls for _, recognition in found]) >= 0.8
    assert np.mean([recognition.symbol == number for number, recognition in found]) >= 0.9


def test_a_symbol_that_holds_another_is_no_restart(matcher):
    tee = [[[0, 0], [8, 0]], [[4, 0], [4, 10]]]
    beam = [[[0, 10], [8, 10]], *tee]
    found = matcher.match(Card((Symbol(None, tee), Symbol(None, beam), *card_of().symbols[:3])), beam)
    assert (found.symbol, found.fouls) == (2, [])


def test_a_symbol_off_the_card_is_not_sure_for_ending_as_one_on_it(matcher):
    assert not matcher.match(card_of(), SHAPES["square"] + SHAPES["plus"]).sure
