"""«Всё на ладони», a sentence of the rules at a time."""

import pytest

from ladon.rules.engine import CAMERA, HOST
from ladon.rules.palm.moves import Draw
from ladon.rules.refusals import Malformed, NotNow, NotYours
from tests.rules.ring import Ring
from tests.rules.tables import Table, strokes, world

PRINTED = {"symbols": ["a", "b", "c", "d", "e"]}


def test_a_game_lasts_ten_rounds_and_the_first_player_moves_one_seat_clockwise():
    ring = Ring()
    for _ in range(10):
        ring.perfect_round().move(HOST, "next")
    view = ring.view()
    opener = view["history"][0]["first"]
    assert [row["first"] for row in view["history"]] == [(opener + number) % 4 for number in range(10)]
    assert (view["phase"], view["round"], view["stars"], view["total"], view["moves"]) == ("over", 10, [3] * 10, 30, [])
    assert ring.match.over
    assert ring.refusal(HOST, "next").code == "game_over"


def test_the_opening_player_and_the_die_are_left_to_chance():
    views = [(table := Table(seed=seed)).view(table.view()["first"]) for seed in range(80)]
    assert {view["first"] for view in views} == {0, 1, 2, 3}
    assert {view["die"] for view in views} == {1, 2, 3, 4, 5, "?"}


def test_no_card_comes_twice_not_even_one_that_was_played_from_the_printed_deck():
    ring = Ring(in_world=world(cards=11))
    dealt = [ring.view(CAMERA)["card"]["id"]]
    printed = next(card for card in ring.world.aids["ladon"].ids if card not in dealt)
    ring.move(ring.seat(0), "ready", card=printed, symbol=3)
    ring.draw(3, 3, 3, 3).decide().guess(3, 3, 3)
    for _ in range(9):
        ring.move(HOST, "next")
        dealt.append(ring.perfect_round().view()["card"]["id"])
    assert sorted([*dealt, printed]) == ring.world.aids["ladon"].ids


def test_a_level_too_small_for_ten_rounds_is_refused_at_the_start():
    with pytest.raises(Malformed, match="has 9 cards, and a game needs 10"):
        Table(in_world=world(cards=9))


def test_a_game_whose_deck_shrinks_can_still_end():
    ring = Ring().perfect_round()
    ring.world.aids["ladon"].ids = [ring.view()["card"]["id"]]
    ring.move(HOST, "next")
    assert ring.view()["round"] == 2


def test_only_the_first_player_sees_the_card_and_die_and_the_camera_the_card_alone():
    ring = Ring().ready()
    assert ring.view(ring.seat(0))["die"] == 3
    assert ring.view(CAMERA)["card"] == ring.view(ring.seat(0))["card"] is not None
    assert ring.view(CAMERA)["die"] is None
    for viewer in (HOST, ring.seat(1), ring.seat(3)):
        assert (ring.view(viewer)["card"], ring.view(viewer)["die"]) == (None, None)


def test_on_a_question_mark_the_first_player_picks_the_number_before_drawing():
    ring = Ring().roll("?")
    assert ring.view(ring.seat(0))["die"] == "?"
    assert ring.refusal(ring.seat(0), "ready").code == "pick_symbol"
    ring.move(ring.seat(0), "ready", symbol=5)
    assert ring.view(ring.seat(0))["die"] == 5
    view = ring.draw(5, 5, 5, 5).decide().guess(5, 5, 5).view()
    assert (view["rolled"], view["die"], view["stars"]) == ("?", 5, [3])


def test_a_rolled_number_cannot_be_swapped():
    ring = Ring().roll(2)
    assert ring.refusal(ring.seat(0), "ready", symbol=4).code == "die_decides"


def test_a_printed_card_and_real_die_replace_ours():
    ring = Ring().roll(2)
    assert isinstance(ring.refusal(ring.seat(0), "ready", card=PRINTED), Malformed)
    ring.move(ring.seat(0), "ready", card=PRINTED, symbol=4)
    assert (ring.view(CAMERA)["card"], ring.view()["card"]) == (PRINTED, None)
    view = ring.draw(4, 4, 4, 4).decide().guess(4, 4, 2).view()
    assert (view["card"], view["die"], view["stars"]) == (PRINTED, 4, [2])


def test_the_symbol_goes_round_the_ring_and_back_to_the_first_player():
    ring = Ring().ready()
    for place in range(4):
        assert (ring.view()["drawer"], ring.view()["receiver"]) == (ring.seat(place), ring.seat((place + 1) % 4))
        assert isinstance(ring.refusal(ring.seat(place - 1), "draw", strokes=strokes(3)), NotYours)
        ring.draw(3)
    assert (ring.view()["phase"], ring.view()["drawer"]) == ("decide", None)


def test_there_is_one_second_attempt_and_the_last_player_does_not_draw_in_it():
    ring = Ring().ready().draw(3, 1, 1, 1)
    assert isinstance(ring.refusal(HOST, "decide", again=True), NotYours)
    view = ring.decide(again=True).draw(3, 3, 3).view()
    assert (view["attempt"], view["phase"]) == (2, "guess")
    view = ring.guess(3, 3, 3).view()
    assert [link["symbol"] for link in view["chain"]] == [3, 3, 3]
    assert ([len(chain) for chain in view["attempts"]], view["broke_at"], view["stars"]) == ([4, 3], None, [2])


def test_the_card_is_shown_for_the_answers_and_the_die_only_after_them():
    ring = Ring().ready().draw(3, 3, 3, 3).decide()
    ring.move(ring.seat(1), "guess", symbol=2)
    view = ring.view(ring.seat(2))
    assert view["card"] is not None
    assert (view["die"], view["chain"], view["answers"], view["guess"]) == (None, None, None, None)
    assert ring.view(ring.seat(1))["guess"] == 2
    assert view["waiting"] == [ring.seat(2), ring.seat(3)]


def test_the_first_player_gives_no_answer_and_nobody_gives_two_or_anothers():
    ring = Ring().ready().draw(3, 3, 3, 3).decide()
    assert isinstance(ring.refusal(ring.seat(0), "guess", symbol=3), NotYours)
    assert isinstance(ring.refusal(HOST, "guess", symbol=3, seat=ring.seat(0)), NotNow)
    assert isinstance(ring.refusal(ring.seat(1), "guess", symbol=3, seat=ring.seat(2)), NotYours)
    ring.move(HOST, "guess", symbol=3, seat=ring.seat(1))
    assert ring.refusal(ring.seat(1), "guess", symbol=1).code == "already_answered"


@pytest.mark.parametrize(("guesses", "stars"), [((3, 3, 3), 3), ((3, 3, 1), 2), ((3, 1, 3), 1), ((1, 3, 3), 0)])
def test_each_right_answer_earns_a_star_until_the_first_wrong_one(guesses, stars):
    assert Ring().ready().draw(3, 3, 3, 3).decide().guess(*guesses).view()["stars"] == [stars]


def test_the_star_for_a_second_attempt_is_always_taken_off():
    assert Ring().ready().draw(3, 3, 3, 3).decide(again=True).draw(3, 3, 3).guess(1, 1, 1).view()["stars"] == [-1]


def test_in_classic_scoring_the_drawings_only_say_where_the_chain_broke():
    ring = Ring().ready().draw(3, 3, 5, 5).decide().guess(3, 3, 5)
    view = ring.view()
    assert (view["stars"], view["broke_at"], view["history"][0]["broke_by"]) == ([2], 2, ring.seat(2))


def test_in_camera_scoring_what_a_player_drew_is_their_answer():
    view = Ring(scoring="camera").ready().draw(3, 3, 5, 3).decide().view()
    assert (view["phase"], view["stars"]) == ("reveal", [1])
    assert [(row["symbol"], row["source"], row["star"]) for row in view["answers"]] == [
        (3, "drawn", True),
        (5, "drawn", False),
        (3, "drawn", False),
    ]


def test_the_camera_asks_where_it_is_not_sure_the_link_was_skipped_or_the_player_did_not_draw():
    ring = Ring(players=5, scoring="camera").ready().draw(3, 3, 3, 3, 3).decide(again=True)
    ring.draw(strokes(3, sure=False), 3, strokes(1, sure=False), "skip")
    assert ring.view()["asked"] == [ring.seat(2), ring.seat(3), ring.seat(4)]
    assert isinstance(ring.refusal(ring.seat(1), "guess", symbol=3), NotYours)
    assert ring.guess(3, 3, 3).view()["stars"] == [3]


def test_a_skipped_link_keeps_its_place_and_is_not_blamed():
    view = Ring().ready().draw(3, "skip", 3, 2).decide().guess(3, 3, 2).view()
    assert [link["symbol"] for link in view["chain"]] == [3, None, 3, 2]
    assert (view["chain"][1]["reason"], view["broke_at"]) == ("skipped", 3)


def test_the_host_undoes_a_false_link_even_the_last():
    ring = Ring().ready()
    assert ring.refusal(HOST, "undo").code == "nothing_to_undo"
    ring.draw(3, 3, 3, 1).move(HOST, "undo")
    assert (ring.view()["phase"], ring.view()["drawer"]) == ("draw", ring.seat(3))
    assert isinstance(ring.refusal(ring.seat(0), "undo"), NotYours)


@pytest.mark.parametrize("by_host", [True, False])
def test_an_order_for_a_second_attempt_can_be_taken_back_until_somebody_draws(by_host):
    ring = Ring().ready().draw(3, 3, 3, 3).decide(again=True)
    assert isinstance(ring.refusal(ring.seat(1), "undo"), NotYours)
    ring.move(HOST if by_host else ring.seat(0), "undo")
    assert (ring.view()["phase"], ring.view()["attempt"], ring.view()["links"]) == ("decide", 1, 4)
    assert ring.decide().guess(3, 3, 3).view()["stars"] == [3]


def test_only_the_camera_may_bring_a_ready_recognition():
    ring = Ring().ready()
    assert isinstance(ring.refusal(HOST, "draw", recognition=strokes(3)), Malformed)
    ring.move(ring.seat(0), "draw", strokes=strokes(1), recognition=strokes(3))
    ring.make(CAMERA, Draw(recognition=ring.world.aids["ladon"].recognize(None, strokes(2))))
    assert [link.recognition["symbol"] for link in ring.match.state.round.chain] == [1, 2]


def test_a_suspected_foul_is_reported_and_costs_nothing_by_itself():
    ring = Ring().ready().draw(3, strokes(3, fouls=["code"]), 3, 3).decide().guess(3, 3, 3)
    assert ring.view()["fouls"] == [{"seat": ring.seat(1), "attempt": 1, "foul": "code"}]
    assert ring.view()["stars"] == [3]


@pytest.mark.parametrize(("place", "stars"), [(0, 0), (1, 1), (2, 2), (3, 3)])
def test_an_upheld_foul_takes_the_stars_from_the_player_drawn_on_onwards_and_is_free_on_the_first_palm(place, stars):
    ring = Ring().perfect_round()
    ring.move(HOST, "uphold", seat=ring.seat(place))
    assert ring.view()["stars"] == [stars]
    ring.move(HOST, "uphold", seat=ring.seat(place), upheld=False)
    assert ring.view()["stars"] == [3]


def test_the_host_corrects_an_answer_until_the_next_round_and_the_log_keeps_both_values():
    ring = Ring().ready().draw(3, 3, 3, 3).decide().guess(3, 1, 3)
    seat = ring.seat(2)
    ring.move(HOST, "correct", seat=seat, symbol=3)
    assert ring.view()["stars"] == [3]
    assert (ring.view()["answers"][1]["source"], ring.view()["answers"][1]["original"]) == ("corrected", 1)
    assert ring.log[-1]["move"] == {"type": "correct", "seat": seat, "symbol": 3, "was": 1}
    assert isinstance(ring.refusal(HOST, "correct", seat=ring.seat(0), symbol=3), NotNow)
    ring.move(HOST, "next")
    assert isinstance(ring.refusal(HOST, "correct", seat=seat, symbol=1), NotNow)


def test_passing_on_a_wrong_symbol_faithfully_counts_as_passing_it_on():
    ring = Ring().ready().draw(3, 5, 5, 1).decide().guess(5, 5, 1)
    passing = ring.view()["passing"]
    assert [passing[ring.seat(place)]["passed"] for place in range(4)] == [1, 0, 1, 0]
    assert ring.view()["best"] == sorted([ring.seat(0), ring.seat(2)])


def test_a_shorter_game_needs_fewer_cards_and_ends_sooner():
    ring = Ring(in_world=world(cards=2), rounds=2)
    for _ in range(2):
        ring.perfect_round().move(HOST, "next")
    assert (ring.view()["phase"], ring.view()["rounds"], ring.view()["stars"]) == ("over", 2, [3, 3])
    for rounds in (0, 11, "3"):
        with pytest.raises(Malformed, match="rounds must be a whole number from 1 to 10"):
            Table(rounds=rounds)
