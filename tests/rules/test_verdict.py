"""Who is named for a round. The die is 3, and symbols above 5 are not on the card."""

import pytest

from ladon.rules.engine import HOST
from ladon.rules.palm.chances import LinkEvidence
from ladon.rules.palm.verdict import judge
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


def melting(motion):
    """From symbol 3 to symbol 5. No hop keeps much of the shape."""
    links = []
    for place, (three, five) in enumerate([(0.85, 0.1), (0.55, 0.15), (0.25, 0.25), (0.15, 0.55), (0.1, 0.85)]):
        read = 3 if three >= five else 5
        odds = [0.9 if symbol == read else 0.025 for symbol in range(1, 6)]
        found = {"symbol": read, "sure": max(three, five) > 0.6, "probabilities": odds, "strokes": [[[0, 0]]]}
        earlier = [0.1] * (place - 1) + [0.6 if place in (1, 4) else 0.35] * (place > 0)
        moved = [motion ** (place - other) for other in range(place)]
        seen = {"card": [0.1, 0.1, three, 0.1, five], "earlier": earlier, "motion": moved}
        links.append(LinkEvidence(found, seen, read if place else None))
    return links


def test_a_leap_to_another_symbol_and_back_is_a_break_even_if_the_finger_moves_alike():
    links, drawn = [], [3, 3, 2, 3]
    for place, read in enumerate(drawn):
        odds, card = ([high if symbol == read else low for symbol in range(1, 6)] for high, low in ((1, 0), (0.7, 0.1)))
        found = {"symbol": read, "sure": True, "probabilities": odds, "strokes": [[[0, 0]]]}
        earlier = [0.84 if other == read else 0.1 for other in drawn[:place]]
        seen = {"card": card, "earlier": earlier, "motion": [0.9] * place}
        links.append(LinkEvidence(found, seen, read if place else None, "binding" if place else "evidence"))
    assert (judge(links, 3).outcome, judge(links, 3).broke_at) == ("broken", 2)


def test_a_shape_that_drifts_a_little_on_every_palm_is_nobodys_fault():
    drifted = judge(melting(motion=0.75), 3)
    assert (drifted.outcome, drifted.broke_at, drifted.between, set(drifted.passed)) == ("drifted", None, None, {None})
    assert judge(melting(motion=0.05), 3).outcome != "drifted"


@pytest.mark.parametrize("answers", [[3, 3, 2], [3, 3, 3], [3, 2, 3]])
@pytest.mark.parametrize("place", range(4))
def test_the_chain_never_held_over_a_sure_drawing_of_another_symbol(place, answers):
    ring = revealed([2 if each == place else 3 for each in range(4)], answers)
    assert verdict(ring)[0] != "unbroken"
    assert passed(ring)[place] != 1


@pytest.mark.parametrize(
    ("answers", "outcome"), [([3, 3, 3, 3], "unbroken"), ([1, 3, 3, 3], "unclear"), ([3, 3, 5, 5], "unclear")]
)
def test_with_no_camera_it_says_only_what_the_answers_show(answers, outcome):
    ring = revealed(["skip"] * 5, answers)
    assert (verdict(ring), ring.view()["reason"]) == ((outcome, None, None), "unseen")
    assert (passed(ring), ring.view()["best"]) == ([None] * 5, [])


def test_a_link_that_nobody_saw_is_neither_named_nor_counted():
    ring = revealed([3, 3, "skip", "skip", 5], [3, 3, 5, 5])
    assert (verdict(ring), passed(ring)[:4]) == (("unclear", None, None), [1, 1, None, None])
    assert verdict(revealed([3, "skip", "skip", "skip"], [3, 3, 1]))[0] == "unclear"


def test_drawings_like_nothing_on_a_card_that_was_given_by_its_id_name_nobody():
    ring = Ring()
    ring.move(ring.seat(0), "ready", card="blue-07", symbol=3)
    ring.draw(9, 9, 9, 9).decide().guess(1, 4, 2)
    assert (verdict(ring), ring.view()["reason"], set(passed(ring))) == (("unclear", None, None), "off_card", {None})
    dealt = revealed([9, 9, 9, 9], [1, 4, 2])
    assert (verdict(dealt), dealt.view()["reason"]) == (("broken", 0, None), "off_card")


@pytest.mark.parametrize(
    ("links", "answers", "then"),
    [
        (["skip"] * 5, [3, 3, 5, 5], ("unclear", None, [2, 3])),
        (["skip"] * 5, [1, 3, 3, 3], ("unbroken", None, None)),
        ([3, 3, 2, 3], [3, 3, 3], ("unbroken", None, None)),
    ],
)
def test_a_game_of_edition_2_keeps_its_verdicts(links, answers, then):
    ring = Ring(players=len(links)).of_edition(2).ready().draw(*links).decide().guess(*answers)
    assert (verdict(ring), ring.view()["best"] != []) == (then, True)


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
