"""Recognition among any number of symbols, with and without direction."""

import numpy as np
import pytest

from ladon.datasets.cards.card import Symbol
from ladon.datasets.cards.deck import our_symbols
from ladon.datasets.lru_cache import LruCache
from ladon.models.matcher import negatives
from ladon.models.matcher.embedded_symbols import SymbolCache
from ladon.models.matcher.encoder import SHIPPED, Encoder
from ladon.models.matcher.matching import Matcher
from ladon.models.matcher.noise import camera_noise
from ladon.models.matcher.sketch import to_strokes
from ladon.models.matcher.written_digits import written_digits
from ladon.models.vocabulary import Vocabulary
from tests.models.sketches import PLAIN, SHAPES, card_of, turned

DECK = Vocabulary(tuple(our_symbols().values()))
SWIPES = [turned(SHAPES["level"], degrees) for degrees in range(0, 360, 45)]


@pytest.fixture(scope="module")
def matcher():
    return Matcher.load()


def among(*drawings, directed=False):
    return Vocabulary(tuple(Symbol(None, strokes) for strokes in drawings), directed)


def ring(way, begin=0.0):
    return to_strokes([np.exp(1j * (begin + way * np.linspace(0, 2 * np.pi, 33)))])


def test_the_whole_deck_is_one_vocabulary_and_sure_answers_are_right(matcher):
    rng = np.random.default_rng(0)
    found = [(symbol.name, matcher.match(DECK, camera_noise(symbol.strokes, rng, 0.5))) for symbol in DECK.symbols[::3]]
    assert np.mean([one.name == name for name, one in found]) > 0.9
    assert sum(one.sure for _, one in found) > len(found) / 3
    assert [name for name, one in found if one.sure and one.name != name] == []
    assert all(len(one.probabilities) == len(DECK.symbols) for _, one in found)
    assert all(sum(one.probabilities) == pytest.approx(1) for _, one in found)


@pytest.mark.parametrize("vocabulary", [among(SHAPES["star"], SHAPES["spiral"]), DECK], ids=["two", "the deck"])
def test_a_scribble_is_never_sure(matcher, vocabulary):
    rng = np.random.default_rng(1)
    assert not any(matcher.match(vocabulary, negatives.scribble(rng)).sure for _ in range(40))


def test_a_stranger_is_not_sure_however_far_ahead_its_best_symbol_is(matcher):
    found = matcher.match(among(SHAPES["circle"], SHAPES["level"]), SHAPES["star"])
    assert (found.sure, found.reason) == (False, "no_match")


def test_a_turned_symbol_is_read_but_may_be_another(matcher):
    letter = [[[0, 0], [0, 10]], [[6, 0], [6, 10]], [[0, 5], [6, 5]]]
    on_its_side = [[[0, 0], [7, 0]], [[0, 10], [7, 10]], [[3.5, 0], [3.5, 10]]]
    found = matcher.match(among(letter, SHAPES["circle"], SHAPES["star"]), on_its_side)
    assert (found.symbol, found.sure) == (1, False)


def test_fouls_are_for_cards_alone(matcher):
    digit, card = to_strokes(written_digits()[3][0]), card_of()
    assert matcher.match(Vocabulary(card.symbols), digit).fouls == []
    assert matcher.match(Vocabulary(card.symbols, directed=True, card=card), digit).fouls == ["code"]


def test_direction_counts_only_when_asked(matcher):
    assert matcher.match(among(SWIPES[0], SWIPES[4]), SWIPES[0]).probabilities == pytest.approx([0.5, 0.5], abs=0.01)
    rng, swipes = np.random.default_rng(0), among(*SWIPES, directed=True)
    found = [matcher.match(swipes, camera_noise(swipe, rng, 0.3)) for swipe in SWIPES]
    assert [(one.symbol, one.sure) for one in found] == [(number, True) for number in range(1, 9)]


@pytest.mark.parametrize("begin", [0, 1.5, 3, 4.5])
def test_clockwise_is_told_from_anticlockwise_wherever_it_begins(matcher, begin):
    rings = among(ring(1), ring(-1), directed=True)
    found = [matcher.match(rings, ring(way, begin)) for way in (1, -1)]
    assert [(one.symbol, one.sure) for one in found] == [(1, True), (2, True)]


@pytest.mark.parametrize("drawn", [SWIPES[4], SWIPES[2], ring(-1)], ids=["backwards", "across", "the other way round"])
def test_a_direction_that_is_not_in_the_vocabulary_is_no_match(matcher, drawn):
    assert matcher.match(among(SWIPES[0], ring(1), directed=True), drawn).reason == "no_match"


def test_there_and_back_is_told_from_back_and_there(matcher):
    ways = [[[[0, 0], [9, 0], [0, 0]]], [[[9, 0], [0, 0], [9, 0]]]]
    assert [matcher.match(among(*ways, directed=True), turned(way, 5)).symbol for way in ways] == [1, 2]


@pytest.mark.parametrize("directed", [False, True])
def test_examples_teach_another_way_and_are_followed_as_they_change(matcher, directed):
    rng, vocabulary = np.random.default_rng(0), Vocabulary(card_of().symbols, directed)
    *taught, drawn = (camera_noise(SHAPES["spiral"], rng, 0.3) for _ in range(4))
    examples = {name: [camera_noise(SHAPES[name], rng, 0.3)] for name in PLAIN}
    assert not matcher.match(vocabulary, drawn, examples=examples).sure
    found = matcher.match(vocabulary, drawn, examples={**examples, "plus": taught})
    assert (found.name, found.sure) == ("plus", True)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("drawn", [[], [[[1, 1]]], SHAPES["dots"], [[[-1.7e308, 0], [1.7e308, 1]]]])
def test_points_as_drawings_and_as_symbols_give_finite_probabilities(matcher, drawn, directed):
    found = matcher.match(among([[[0, 0]]], SHAPES["dots"], SHAPES["f"], directed=directed), drawn)
    assert (len(found.probabilities), sum(found.probabilities)) == (3, pytest.approx(1))
    assert not found.sure or drawn == SHAPES["dots"]


def test_known_symbols_are_not_embedded_again():
    class Counting(Encoder):
        count = 0

        def __call__(self, sketches):
            self.count += len(sketches)
            return super().__call__(sketches)

    encoder = Counting(SHIPPED)
    matcher = Matcher(encoder)
    matcher.match(Vocabulary(card_of().symbols), SHAPES["star"])
    before = encoder.count
    assert matcher.match(Vocabulary(card_of().symbols[::-1]), SHAPES["star"]).name == "star"
    assert encoder.count == before + 1


def test_a_cache_forgets_by_weight_what_was_used_longest_ago():
    cache = LruCache(10)
    for key, weight in [(b"a", 4), (b"b", 4), (b"a", 4), (b"c", 4)]:
        cache.put(key, key, weight)
    assert [cache.get(key) for key in (b"a", b"b", b"c")] == [b"a", None, b"c"]
    cache.put(b"huge", b"huge", 99)
    assert [cache.get(key) for key in (b"a", b"c", b"huge")] == [None, None, b"huge"]


def test_symbols_that_were_sent_once_do_not_pile_up():
    cache = SymbolCache(Encoder(SHIPPED))
    corners = [[[[[0, 0], [0, 100], [length, 100]]]] for length in range(1, 1002)]
    first, *_, last = cache.embedded(corners)
    assert cache.embedded(corners[-1:]) == [last]
    assert cache.embedded(corners[:1]) != [first]
