import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ladon.datasets.cards.card import Card, Symbol
from ladon.datasets.errors import BadInput
from ladon.models.matcher import negatives
from ladon.models.matcher.encoder import SHIPPED, Encoder
from ladon.models.matcher.example_habits import Habits, Lineup
from ladon.models.matcher.matching import Matcher
from ladon.models.matcher.noise import camera_noise
from ladon.models.matcher.sketch import to_sketch
from tests.models.sketches import PLAIN, SHAPES, card_of, dense, turned


@pytest.fixture(scope="module")
def matcher():
    return Matcher.load()


def filmed(name, count, strength=1.0):
    rng = np.random.default_rng(7)
    return [camera_noise(SHAPES[name], rng, strength) for _ in range(count)]


def test_filmed_symbols_are_read_and_mostly_sure(matcher):
    found = [(n, matcher.match(card_of(), drawn)) for n, name in enumerate(PLAIN, 1) for drawn in filmed(name, 20)]
    assert sum(recognition.symbol == number for number, recognition in found) >= 98
    assert sum(recognition.sure for _, recognition in found) >= 85
    assert sum(bool(recognition.fouls) for _, recognition in found) <= 2
    assert all(sum(recognition.probabilities) == pytest.approx(1) for _, recognition in found)


def test_order_and_direction_do_not_matter(matcher):
    drawn = filmed("f", 1)[0]
    backwards = [stroke[::-1] for stroke in drawn[::-1]]
    assert matcher.embed([backwards]) == pytest.approx(matcher.embed([drawn]), abs=1e-4)


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e6, -3e7), (1, 1e9), (1.5e307, 0), (-1.5e307, 0)])
def test_size_and_position_do_not_matter(matcher, scale, shift):
    moved = [[[x * scale + shift, y * scale + shift] for x, y in stroke] for stroke in SHAPES["f"]]
    found = matcher.match(card_of(), moved)
    assert (found.symbol, found.sure) == (5, True)


@pytest.mark.parametrize("degrees", [0, 37, 90, 160, 180, 251])
def test_any_turn_is_accepted_and_a_mirror_image_is_another_symbol(matcher, degrees):
    card = card_of("circle", "f", "plus", "mirrored f", "star")
    assert matcher.match(card, turned(SHAPES["f"], degrees)).symbol == 2
    assert matcher.match(card, turned(SHAPES["mirrored f"], degrees)).symbol == 4


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("degrees", [-20, 0, 20])
def test_upright_tells_v_from_caret(matcher, direction, degrees):
    card = card_of("v", "caret", "circle", "plus", "star")
    for number, name in enumerate(["v", "caret"], 1):
        found = matcher.match(card, turned([SHAPES[name][0][::direction]], degrees))
        assert (found.symbol, found.sure) == (number, True)


def test_v_on_its_side_is_not_sure_beside_a_caret(matcher):
    found = matcher.match(card_of("v", "caret", "circle", "plus", "star"), turned(SHAPES["v"], 90))
    assert found.symbol in (1, 2)
    assert found.reason == "ambiguous"


def test_jitter_is_not_stretched_into_a_shape(matcher):
    card = card_of("level", "upright", "exclamation", "dots", "circle")
    jitter = np.random.default_rng(0).integers(-1, 2, 200).tolist()
    assert matcher.match(card, [[[along, off] for along, off in enumerate(jitter)]]).symbol == 1
    assert matcher.match(card, [[[off, along] for along, off in enumerate(jitter)]]).symbol == 2


@pytest.mark.parametrize("number", [3, 4])
def test_dots_count(matcher, number):
    card = card_of("level", "upright", "exclamation", "dots", "triangle")
    assert matcher.match(card, filmed(card.symbols[number - 1].name, 1, 0.3)[0]).symbol == number


@pytest.mark.parametrize(
    "strokes",
    [
        [[[3, 4]]],
        [[[3, 4]] * 50],
        [[[0, 0]]] * 3,
        [[[0, 0], [1e-16, 0]]],
        [[[0, 0], [1e-300, 5e-324]]],
        [[[1e308] * 2]],
    ],
)
def test_a_point_is_never_sure(matcher, strokes):
    card = Card((Symbol("dot", [[[1, 1]]]), *card_of().symbols[:4]))
    found = matcher.match(card, strokes)
    assert (found.symbol, found.sure, found.reason, found.fouls) == (1, False, "too_small", [])
    json.dumps(found.to_json(), allow_nan=False)


@pytest.mark.parametrize(
    "strokes",
    [
        [[[-1.7e308, 1.7e308], [1.7e308, -1.7e308]]],
        [[[0, 0], [1e-300, 0]], [[1, 1]]],
        [[[0, 0], [5e-324, 0]], [[1, 1]]],
        [[[0, 0], [1, 1]], [[1e300, 0]]],
        [[[n % 70, n // 70]] for n in range(5000)],
        [[[n % 2, 0] for n in range(20_000)]],
        [[], [[0, 0, 0.0], [1, 1]], []],
    ],
)
def test_odd_strokes_give_finite_probabilities(matcher, strokes):
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        assert sum(matcher.match(card_of(), strokes).probabilities) == pytest.approx(1)


def test_thousands_of_points_and_repeats_read_as_a_few_do(matcher):
    repeated = [[point for point in stroke for _ in range(3)] for stroke in dense(SHAPES["star"], 0.002)]
    assert np.dot(*matcher.embed([repeated, SHAPES["star"]])) > 0.97


@pytest.mark.parametrize("strokes", [[], [[]]])
def test_nothing_drawn_is_null(matcher, strokes):
    assert matcher.match(card_of(), strokes).to_json() == {
        "symbol": None,
        "name": None,
        "probabilities": [0.2] * 5,
        "sure": False,
        "strokes": [],
        "fouls": [],
        "model": matcher.version,
        "reason": "no_drawing",
    }


def test_scribbles_and_symbols_off_the_card_are_not_sure(matcher):
    rng = np.random.default_rng(0)
    assert not any(matcher.match(card_of(), negatives.scribble(rng)).sure for _ in range(40))
    assert matcher.match(card_of(), SHAPES["level"]).reason == "no_match"


def test_a_symbol_twice_on_a_card_is_ambiguous(matcher):
    found = matcher.match(card_of("star", "star", "circle", "plus", "f"), SHAPES["star"])
    assert found.reason == "ambiguous"
    assert found.probabilities[:2] == pytest.approx([0.5, 0.5], abs=0.01)


def test_an_alternative_reading_can_win(matcher):
    unbroken = [[[20, -9], *SHAPES["plus"][0], [-9, 20], *SHAPES["plus"][1]]]
    assert not matcher.match(card_of(), unbroken).sure
    found = matcher.match(card_of(), unbroken, alternatives=[(0.4, SHAPES["plus"]), (0.3, []), (0, SHAPES["star"])])
    assert (found.symbol, found.sure, found.strokes) == (3, True, SHAPES["plus"])


def test_examples_teach_another_way_to_draw_a_symbol_and_keep_the_printed_one(matcher):
    *taught, drawn = filmed("spiral", 4, 0.5)
    assert not matcher.match(card_of(), drawn).sure
    for strokes in (drawn, SHAPES["plus"]):
        found = matcher.match(card_of(), strokes, examples={"plus": taught, "elsewhere": [SHAPES["v"]]})
        assert (found.symbol, found.sure) == (3, True)
    assert not matcher.match(card_of(), drawn).sure


def test_examples_tell_apart_symbols_that_differ_only_in_how_they_are_drawn(matcher):
    ways = {"clockwise": SHAPES["circle"], "widdershins": [SHAPES["circle"][0][::-1]]}
    card = Card((*(Symbol(name, way) for name, way in ways.items()), *card_of().symbols[2:]))
    rng = np.random.default_rng(0)
    examples = {name: [camera_noise(way, rng, 0.5) for _ in range(5)] for name, way in ways.items()}
    for symbol, way in enumerate(ways.values(), 1):
        found = [matcher.match(card, camera_noise(way, rng, 0.5), examples=examples) for _ in range(10)]
        assert [one.symbol for one in found] == [symbol] * 10


@pytest.mark.parametrize("degrees", [40, 90, 200, 290])
def test_a_turned_drawing_is_laid_over_the_examples_the_right_way_round(degrees):
    def habits(*drawings):
        sketches = [to_sketch(strokes) for strokes in drawings]
        return Habits(sketches, Encoder(SHIPPED)(sketches))

    known = habits(SHAPES["f"], dense(SHAPES["f"], 0.3))
    upright, aslant = (Lineup([known], habits(turned(SHAPES["f"], angle))).distances()[0] for angle in (0, degrees))
    assert upright < 0.02
    assert aslant < 0.15 < Lineup([known], habits(SHAPES["mirrored f"])).distances()[0]


@pytest.mark.parametrize("drawn", [[[[1, 1]]], SHAPES["dots"], SHAPES["level"]])
def test_examples_with_no_extent_spoil_no_probability(matcher, drawn):
    examples = {name: [[[[0, 0]]], SHAPES["dots"], SHAPES["level"]] for name in PLAIN}
    assert sum(matcher.match(card_of(), drawn, examples=examples).probabilities) == pytest.approx(1)


def test_a_known_card_is_not_embedded_again():
    class Counting(Encoder):
        count = 0

        def __call__(self, sketches):
            self.count += len(sketches)
            return super().__call__(sketches)

    encoder = Counting(SHIPPED)
    matcher = Matcher(encoder)
    matcher.match(card_of(), SHAPES["circle"])
    before = encoder.count
    copied = Card(tuple(Symbol(None, json.loads(json.dumps(symbol.strokes))) for symbol in card_of().symbols[::-1]))
    assert matcher.match(copied, SHAPES["circle"]).symbol == 5
    assert encoder.count == before + 1


def test_threads_get_the_answers_that_one_would(matcher):
    asked = [(card_of(*np.roll(PLAIN, turn)), drawn) for turn in range(5) for drawn in filmed("triangle", 6)]
    shared = Matcher.load()
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda question: shared.match(*question).symbol, asked))
    assert together == [matcher.match(*question).symbol for question in asked]


def test_similarities_have_a_row_for_each_drawing(matcher):
    table = matcher.similarities([SHAPES["star"], SHAPES["plus"]], [SHAPES[name] for name in PLAIN])
    assert table.argmax(1).tolist() == [3, 2]
    assert matcher.similarities([], [SHAPES["star"]]).shape == (0, 1)


@pytest.mark.parametrize(
    "damage",
    [
        lambda model: b"",
        lambda model: b"not a model",
        lambda model: model[: len(model) // 2],
        lambda model: model[:500_000] + b"\xff" * 4096 + model[504_096:],
        lambda model: model.replace(b"ladon-matcher-1", b"ladon-matcher-9"),
    ],
)
def test_a_damaged_model_is_refused_by_name(tmp_path, damage):
    path = tmp_path / "broken.onnx"
    path.write_bytes(damage(SHIPPED.read_bytes()))
    with pytest.raises(BadInput, match=r"broken\.onnx is corrupt"):
        Matcher.load(path)
