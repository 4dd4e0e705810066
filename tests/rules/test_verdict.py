"""Who is named for a round. The die is 3, and symbols above 5 are not on the card."""

from dataclasses import replace

import pytest

from ladon.rules.engine import HOST
from ladon.rules.palm import verdict as model
from tests.rules.ring import Ring
from tests.rules.tables import SCRIBBLE, strokes


def revealed(links, answers, **options):
    return Ring(players=len(links), **options).ready().draw(*links).decide().guess(*answers)


def verdict(ring):
    view = ring.view()
    row = view["history"][-1]
    assert (row["verdict"], row["broke_at"]) == (view["verdict"], view["broke_at"])
    return view["verdict"], view["broke_at"], view["between"]


def passed(ring):
    """By place: 1, 0, or None where the link was not judged."""
    rows = (ring.view()["passing"][seat] for seat in ring.view()["ring"])
    return [row["passed"] if row["links"] else None for row in rows]


@pytest.mark.parametrize("place", range(5))
@pytest.mark.parametrize("odd", [SCRIBBLE, strokes(1, sure=False), 1, "skip"], ids=str)
def test_one_odd_link_names_nobody_when_every_answer_is_right(place, odd):
    ring = revealed([odd if each == place else 3 for each in range(5)], [3, 3, 3, 3])
    assert verdict(ring)[1] is None
    assert 0 not in passed(ring)


def test_the_chain_did_not_hold_if_a_player_surely_drew_a_wrong_symbol_and_answered_with_it():
    ring = revealed([3, 3, 2, 3], [3, 2, 3])
    assert verdict(ring)[0] != "unbroken"
    assert passed(ring)[2] != 1


@pytest.mark.parametrize(("place", "other"), [*((place, other) for place in range(4) for other in (5, 9)), (4, 5)])
def test_a_break_that_the_later_links_and_the_answers_bear_out_is_named(place, other):
    links = [3] * place + [other] * (5 - place)
    ring = revealed(links, [min(link, 5) for link in links[1:]])
    assert verdict(ring) == ("broken", place, None)
    assert passed(ring) == [int(each != place) for each in range(5)]


def test_a_garbled_link_before_the_break_is_not_blamed():
    assert verdict(revealed([3, SCRIBBLE, 3, 5, 5], [3, 3, 5, 5])) == ("broken", 3, None)


def test_a_shape_that_drifts_a_little_on_every_palm_is_nobodys_fault():
    def link(place, to_die, answer):
        found = {
            "symbol": 3,
            "sure": to_die > 0.6,
            "probabilities": [0.05, 0.05, 0.8, 0.05, 0.05],
            "strokes": [[[0, 0]]],
        }
        earlier = [0.9 - 0.3 * (place - other) for other in range(place)]
        return model.LinkEvidence(found, {"card": [0.1, 0.1, to_die, 0.1, 0.1], "earlier": earlier}, answer)

    links = [link(place, *each) for place, each in enumerate([(0.85, None), (0.65, 3), (0.35, 1), (0.2, 5), (0.1, 4)])]
    assert model.judge(links, 3).outcome == "unclear"
    assert model.judge(links, 3, replace(model.ODDS, fair_copy=1)).broke_at == 2


def test_with_no_camera_the_answers_place_the_break_between_two():
    ring = revealed(["skip"] * 5, [3, 3, 5, 5])
    assert verdict(ring) == ("unclear", None, [2, 3])
    assert ring.view()["history"][0]["between"] == ring.view()["ring"][2:4]
    assert passed(ring)[2:4] == [None, None]
    assert verdict(revealed(["skip"] * 5, [3, 3, 3, 3]))[0] == "unbroken"


def test_a_wrong_answer_to_a_faithful_drawing_breaks_no_chain():
    assert verdict(revealed([3] * 5, [3, 1, 3, 3])) == ("unbroken", None, None)


def test_correcting_what_the_camera_read_clears_the_player():
    ring = revealed([3, 3, 5, 3], [], scoring="camera")
    assert verdict(ring) == ("broken", 2, None)
    ring.move(HOST, "correct", seat=ring.seat(2), symbol=3)
    assert verdict(ring) == ("unbroken", None, None)


def test_the_table_sets_and_clears_the_break_and_no_star_changes():
    ring = revealed([3, 3, 5, 5], [3, 5, 5])
    assert ring.refusal(ring.seat(1), "blame").code == "host_only"
    ring.move(HOST, "blame", seat=ring.seat(1))
    assert (verdict(ring), passed(ring), ring.view()["overruled"]) == (("broken", 1, None), [1, 0, None, 1], True)
    ring.move(HOST, "blame")
    assert (verdict(ring), passed(ring)) == (("unbroken", None, None), [1] * 4)
    ring.move(HOST, "blame", referee=True)
    assert (verdict(ring)[1], ring.view()["overruled"], ring.view()["stars"]) == (2, False, [1])


def test_likeness_is_to_the_last_drawing_seen_and_at_first_to_the_cards_symbol():
    first, second, skipped, fourth = revealed([3, 5, "skip", 5], [5, 5, 5]).view()["likeness"]
    assert (first > 0.9, second < 0.2, skipped, fourth > 0.9) == (True, True, None, True)
