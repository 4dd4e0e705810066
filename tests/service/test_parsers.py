"""Seeded properties of what the service parses: whatever comes is read rightly, or refused by name."""

import json
import math

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ladon.datasets.cards.card import parse_card
from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.errors import BadInput
from ladon.datasets.strokes import parse_strokes
from ladon.service.http.access import host_name
from ladon.service.http.problems import Problem
from ladon.service.http.recognition_routes import _from_text
from ladon.service.http.schemas import EXAMPLE_CARD, json_reply

seeded = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))


def card_from_text(raw, library, depth):
    return library.resolve(_from_text(raw, "the card", depth))


NUMBERS = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-(10**30), 10**30)
STROKES = st.lists(st.lists(st.lists(NUMBERS, min_size=2, max_size=3), max_size=4), max_size=3)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.floats() | st.just(10**400) | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["strokes", "name"]), inner),
    max_leaves=6,
)


@seeded
@given(STROKES)
def test_sound_strokes_lose_only_their_empty_touches_and_go_back_out_as_json(strokes):
    kept = [stroke for stroke in strokes if stroke]
    assert parse_strokes(strokes) == kept
    assert json.loads(json_reply(kept).body) == kept


@seeded
@given(ANYTHING, st.integers(0, 3))
def test_anything_at_any_depth_of_strokes_is_refused_or_is_finite_points(value, depth):
    given_strokes = [value, [value], [[value]], [[[0, value]]]][depth]
    try:
        strokes = parse_strokes(given_strokes)
    except BadInput as error:
        assert str(error).startswith("strokes")
    else:
        assert all(type(number) is float or number == 0 for stroke in strokes for point in stroke for number in point)
        assert all(math.isfinite(number) for stroke in strokes for point in stroke for number in point)


@seeded
@given(st.sampled_from(["name", "strokes", "image"]), ANYTHING | STROKES, st.integers(0, 4))
def test_anything_in_a_symbol_is_refused_by_its_number_or_round_trips(field, value, place):
    symbols = list(EXAMPLE_CARD["symbols"])
    symbols[place] = {field: value} if field == "image" else {**symbols[place], field: value}
    try:
        card = parse_card({"symbols": symbols})
    except BadInput as error:
        assert f"symbol {place + 1}" in str(error)
    else:
        assert parse_card(json.loads(json_reply(card.to_json()).body)) == card


@seeded
@given(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.integers(0, 500), st.binary(max_size=4))
def test_a_card_as_text_reads_in_any_encoding_and_damage_is_refused_or_harmless(encoding, place, damage):
    raw = f"\r\n{json.dumps(EXAMPLE_CARD)}\r\n".encode(encoding)
    assert card_from_text(raw, CardLibrary(), 32) == parse_card(EXAMPLE_CARD)
    try:
        assert len(card_from_text(raw[:place] + damage + raw[place + 1 :], CardLibrary(), 32).symbols) == 5
    except (BadInput, Problem) as error:
        assert any(word in str(error) for word in ("card", "symbol", "JSON"))


@seeded
@given(st.text("aZ1.-:[]@/ ", max_size=8), st.sampled_from(["", ":8000"]))
def test_nothing_added_to_a_host_leaves_it_localhost(extra, port):
    assert host_name(f"LocalHost{port}") == "localhost"
    assert host_name(f"{extra}localhost{port}") != "localhost" or not extra
    assert host_name(f"localhost{extra}.example{port}") != "localhost"


@pytest.mark.parametrize("text", [b"blue-07", b' "blue-07"\n'])
def test_a_card_as_text_may_be_an_id(text):
    assert card_from_text(text, CardLibrary(), 32).id == "blue-07"
