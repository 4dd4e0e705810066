"""«Смайлики», a sentence of the rules at a time."""

from collections import Counter
from dataclasses import replace

import pytest

from ladon.rules.chance import LoggedChance
from ladon.rules.engine import CAMERA, HOST
from ladon.rules.match import GAMES, Match
from ladon.rules.refusals import Malformed, NotNow, NotYours
from ladon.rules.smileys.cards import CARDS
from ladon.rules.smileys.moves import Catch, Play, SmileysOptions
from ladon.rules.smileys.state import Need
from tests.rules.tables import Table

SPARE = ["yellow-1 yellow-2", "yellow-3 yellow-4", "yellow-6 yellow-7"]


class Dealt(Table):
    """Hands are given as ids. Each also gets two spare cards, which go on nothing here, unless it ends with "."."""

    def __init__(self, *hands, pile="red-5", stock=None, **options):
        super().__init__("smileys", len(hands), **options)
        written = [hand[:-1] if hand.endswith(".") else f"{hand} {SPARE[seat]}" for seat, hand in enumerate(hands)]
        held, pile = tuple(tuple(hand.split()) for hand in written), tuple(pile.split())
        rest = [card for card in CARDS if card not in sum(held, pile)] if stock is None else stock.split()
        state = replace(self.match.state, hands=held, pile=pile, stock=tuple(rest), need=Need.after(CARDS[pile[-1]]))
        self.match = replace(self.match, state=state)

    def play(self, *cards):
        """Each by whoever's turn it is: an id, "joker-1:blue" or "draw"."""
        for card in cards:
            card_id, _, colour = card.partition(":")
            move = {"type": "draw"} if card == "draw" else {"type": "play", "card": card_id, "colour": colour}
            self.move(self["turn"], **move)
        return self

    def __getitem__(self, field):
        return self.view()[field]

    @property
    def playable(self):
        return " ".join(self.view(self["turn"])["playable"])

    def why_not(self, card):
        return str(self.refusal(self["turn"], "play", card=card))


def test_the_deck_has_56_cards_and_the_six_plus2s_are_the_six_pairs_of_colours():
    kinds = Counter(card.kind for card in CARDS.values())
    assert kinds == {"number": 32, "plus2": 6, "reverse": 4, "joker": 4, "stop": 6, "funny": 4}
    assert len({frozenset(card.colours) for card in CARDS.values() if len(card.colours) == 2}) == 6
    assert all(bool(card.colours) == (card.kind in ("number", "plus2")) for card in CARDS.values())


@pytest.mark.parametrize("players", range(2, 9))
def test_each_player_is_dealt_six_and_the_youngest_starts_clockwise_on_a_number(players):
    view = Table("smileys", players).view()
    assert (view["counts"], view["pile"], view["stock"]) == ([6] * players, 1, 55 - 6 * players)
    assert (view["turn"], view["direction"], view["top"]["kind"], view["hand"]) == (0, 1, "number", [])


def test_a_stock_with_no_number_is_dealt_again_and_a_special_card_turned_up_goes_back():
    numbers_first = list(CARDS)
    second_deal = [*numbers_first[1:], "red-1"]
    stock_again = second_deal[48:][::-1]
    chance = LoggedChance([numbers_first, second_deal, stock_again])
    state = GAMES["smileys"].start(8, SmileysOptions(), chance)
    assert (state.pile, state.stock, state.hands[0][0]) == (("red-1",), tuple(stock_again[1:]), "red-2")


def test_a_number_goes_on_the_same_colour_or_number():
    table = Dealt("red-1 blue-5 blue-6", "")
    assert table.playable == "red-1 blue-5"
    assert table.why_not("blue-6") == "needs red or a 5"
    assert Dealt("blue-6", "", pile="green-8").why_not("blue-6") == "needs green or an 8"


def test_only_your_own_cards_in_your_own_turn_and_the_refusal_does_not_say_where_a_card_is():
    table = Dealt("red-1", "red-2")
    assert isinstance(table.refusal(1, "play", card="red-2"), NotYours)
    assert isinstance(table.refusal(HOST, "play", card="red-1"), NotYours)
    assert table.why_not("red-2") == table.why_not("red-3") == table.why_not("?") == "that card is not in your hand"


def test_a_player_who_can_play_must():
    table = Dealt("red-1", "")
    assert table.view(0)["moves"] == ["play"]
    assert table.refusal(0, "draw").code == "must_play"


def test_a_player_with_nothing_to_play_draws_one_which_waits_for_the_next_turn():
    table = Dealt("", "", stock="red-1 blue-1").play("draw")
    assert (table["counts"], table["turn"], table.view(0)["playable"]) == ([3, 2], 1, [])
    assert table.play("draw").playable == "red-1"


def test_an_empty_stock_is_remade_from_the_pile_and_the_top_card_stays():
    table = Dealt("", "", pile="blue-1 blue-2 blue-3 red-5", stock="").play("draw")
    assert (table["top"]["id"], table["pile"], table["stock"], table["counts"]) == ("red-5", 1, 2, [3, 2])


def test_if_too_few_cards_are_left_a_player_draws_what_there_is():
    table = Dealt("plus2-red-green", "", stock="").play("plus2-red-green", "draw")
    assert (table["counts"], table["turn"], table["event"]["drew"]) == ([2, 3], 0, 1)
    assert (table.play("draw")["counts"], table["turn"]) == ([2, 3], 1)


def test_a_plus2_goes_on_either_of_its_colours():
    assert Dealt("plus2-red-green plus2-red-blue plus2-green-blue", "").playable == "plus2-red-green plus2-red-blue"
    assert Dealt("plus2-red-green", "", pile="green-5").playable == "plus2-red-green"


def test_after_a_plus2_the_next_player_draws_two_and_loses_the_turn():
    table = Dealt("plus2-red-green", "red-1 joker-1 reverse-1 funny-1", "").play("plus2-red-green")
    assert table.playable == ""
    assert table.why_not("red-1") == "needs a +2 or a Stop, or else draw 2"
    assert (table.play("draw")["counts"], table["turn"]) == ([2, 8, 2], 2)


@pytest.mark.parametrize(("stack", "drawn"), [(False, 2), (True, 4)])
def test_a_plus2_handed_on_is_still_two_cards_unless_the_table_stacks_them(stack, drawn):
    table = Dealt("plus2-red-green", "plus2-blue-yellow", "", stack=stack)
    assert table.play("plus2-red-green", "plus2-blue-yellow", "draw")["counts"] == [2, 2, 2 + drawn]


def test_answering_a_plus2_is_a_choice():
    table = Dealt("plus2-red-green", "plus2-red-blue stop-1").play("plus2-red-green")
    assert (table.playable, table.view(1)["moves"]) == ("plus2-red-blue stop-1", ["play", "draw"])


def test_once_a_plus2_is_paid_its_colours_any_plus2_or_a_stop_may_follow():
    hand = "red-1 green-2 blue-5 plus2-blue-yellow reverse-1 joker-1 funny-1 stop-1"
    table = Dealt("plus2-red-green", "", hand).play("plus2-red-green", "draw")
    assert table.playable == "red-1 green-2 plus2-blue-yellow stop-1"
    assert table.why_not("reverse-1") == "needs red, green or a +2"


def test_reverse_turns_play_round_and_what_had_to_be_matched_still_has_to_be():
    table = Dealt("reverse-1", "", "red-1 blue-5 blue-6").play("reverse-1")
    assert (table["direction"], table["turn"], table.playable) == (-1, 2, "red-1 blue-5")


def test_each_reverse_flips_the_direction_and_with_two_players_the_turn_still_passes():
    table = Dealt("reverse-1", "reverse-2").play("reverse-1")
    assert (table["direction"], table["turn"]) == (-1, 1)
    assert (table.play("reverse-2")["direction"], table["turn"]) == (1, 0)


def test_what_must_be_matched_outlives_the_card_under_a_reverse_being_reshuffled():
    table = Dealt("reverse-1", "", "", stock="").play("reverse-1", "draw")
    assert (table["pile"], table["need"]) == (1, {"colours": ["red"], "number": 5, "plus2": False})


def test_a_jokers_player_names_the_colour_to_follow():
    table = Dealt("joker-1", "red-1 green-5 blue-1 plus2-red-blue")
    assert isinstance(table.refusal(0, "play", card="joker-1"), Malformed)
    assert table.play("joker-1:blue").playable == "blue-1 plus2-red-blue"
    assert table.why_not("green-5") == "needs blue"


def test_stop_goes_only_on_a_plus2_or_a_joker():
    assert Dealt("stop-1", "").playable == ""
    assert Dealt("joker-1", "reverse-1", "stop-1").play("joker-1:blue", "reverse-1", "draw").playable == ""
    assert Dealt("joker-1", "stop-1", "stop-2").play("joker-1:blue", "stop-1").playable == ""
    assert Dealt("joker-1", "", "stop-1").play("joker-1:blue", "draw").playable == "stop-1"


def test_stop_cancels_a_joker_and_the_turn_passes():
    table = Dealt("joker-1", "stop-1", "blue-1 red-1 green-5").play("joker-1:blue", "stop-1")
    assert (table["turn"], table.playable) == (2, "red-1 green-5")


def test_stop_cancels_only_the_last_of_two_jokers():
    table = Dealt("joker-1 blue-1 red-1", "joker-2", "stop-1").play("joker-1:blue", "joker-2:red", "stop-1")
    assert table.playable == "blue-1"


def test_stop_wipes_out_a_whole_run_of_plus2s_and_brings_back_what_came_before_the_first():
    table = Dealt("plus2-red-green green-1 blue-5 joker-1", "plus2-green-blue", "stop-1", stack=True)
    table.play("plus2-red-green", "plus2-green-blue", "stop-1")
    assert (table["penalty"], table["counts"], table.playable) == (0, [5, 2, 2], "blue-5 joker-1")


def test_paying_ends_a_run_of_plus2s():
    table = Dealt("plus2-red-green stop-1", "", "plus2-blue-yellow")
    table.play("plus2-red-green", "draw", "plus2-blue-yellow", "stop-1")
    assert table["need"] == {"colours": ["red", "green"], "number": None, "plus2": True}


def test_stop_on_a_paid_plus2_brings_back_what_came_before_and_the_cards_drawn_stay_drawn():
    table = Dealt("plus2-red-green green-1 blue-5", "", "stop-1").play("plus2-red-green", "draw", "stop-1")
    assert (table["counts"], table.playable) == ([4, 4, 2], "blue-5")


@pytest.mark.parametrize(("edition", "playable"), [(2, "green-1 reverse-1 joker-1 funny-1"), (1, "green-1")])
def test_reverse_joker_and_funny_go_on_a_stop_that_brought_a_plus2_back_but_not_in_an_old_game(edition, playable):
    table = Dealt(
        "plus2-red-green stop-1", "green-1 reverse-1 joker-1 funny-1", "plus2-blue-yellow", stock="blue-1 blue-2"
    )
    table.match = replace(table.match, state=replace(table.match.state, edition=edition))
    assert table.play("plus2-red-green", "draw", "plus2-blue-yellow", "stop-1").playable == playable


def test_a_game_whose_log_names_no_edition_allows_no_stop_on_a_paid_plus2():
    table = Dealt("plus2-red-green", "", "stop-1")
    old = Match.replay([{**table.log[0], "format": 1, "options": {"stack": False, "bots": []}}])
    table.match = replace(table.match, state=replace(table.match.state, edition=old.state.edition))
    assert table.play("plus2-red-green", "draw").playable == ""


def test_a_bot_takes_the_hand_of_a_player_who_leaves_until_they_return():
    table = Dealt("red-1", "red-2", "")
    table.move(0, "leave")
    assert (table["bots"], table["left"], table.view(0)["moves"]) == ([0], [0], [])
    assert table.refusal(0, "play", card="red-1").code == "seat_left"
    wish = table.match.self_move()
    table.make(wish.seat, wish.move)
    table.move(HOST, "return", seat=0)
    assert (table["top"]["id"], table["bots"], table["left"]) == ("red-1", [], [])


def test_the_game_ends_with_no_winner_when_the_last_person_leaves():
    table = Dealt("", "", bots=[1])
    table.move(HOST, "leave", seat=0)
    assert (table["phase"], table["winner"], table.match.self_move()) == ("over", None, None)


def test_a_player_who_is_passed_over_draws_what_they_owe_or_one_card():
    table = Dealt("red-1", "plus2-red-green", "stop-1")
    assert table.refusal(HOST, "pass", seat=1).code == "not_their_turn"
    table.move(HOST, "pass", seat=0)
    table.play("plus2-red-green").move(HOST, "pass", seat=2)
    assert (table["counts"], table["turn"]) == ([4, 2, 5], 0)


def test_a_bot_waits_out_a_pause():
    table = Dealt("red-1", "", bots=[0])
    table.move(HOST, "pause")
    assert table.match.self_move() is None
    table.move(HOST, "resume")
    assert table.match.self_move().move == Play("red-1")


def test_whoever_plays_stop_as_their_last_card_draws_one_and_waits():
    table = Dealt("joker-1", "stop-1.")
    table.move(1, "last")
    table.play("joker-1:blue", "stop-1")
    assert (table["winner"], table["counts"], table["turn"], table["called"]) == (None, [2, 1], 0, [])


def test_after_a_funny_everyone_slaps_its_player_too_and_the_last_draws_two():
    table = Dealt("funny-1", "red-1 blue-5 blue-6", "").play("funny-1")
    table.move(2, "slap")
    table.move(1, "slap")
    assert (table["phase"], table.refusal(1, "slap").code) == ("slap", "already_slapped")
    assert table.refusal(1, "play", card="red-1").code == "slap_first"
    table.move(0, "slap")
    assert (table["phase"], table["counts"], table["turn"], table.playable) == ("play", [4, 5, 2], 1, "red-1 blue-5")


def test_only_the_host_says_that_the_camera_judges_and_that_does_not_begin_the_game():
    table = Dealt("funny-1", "", "")
    assert isinstance(table.refusal(0, "judge", by_camera=True), NotYours)
    table.move(HOST, "judge", by_camera=True)
    assert (table.view(1)["by_camera"], table["begun"]) == (True, False)
    assert table.play("funny-1")["begun"]


@pytest.mark.parametrize("judge", [HOST, CAMERA])
def test_the_slap_also_ends_when_the_host_or_camera_names_the_slowest(judge):
    table = Dealt("funny-1", "", "")
    assert isinstance(table.refusal(judge, "slowest", seat=2), NotNow)
    table.play("funny-1").move(0, "slap")
    assert isinstance(table.refusal(0, "slowest", seat=2), NotYours)
    table.move(judge, "slowest", seat=2)
    assert (table["phase"], table["counts"], table["slapped"]) == ("play", [2, 2, 4], [])


@pytest.mark.parametrize("card", ["red-1", "plus2-red-green", "funny-1", "reverse-1", "joker-1:blue"])
def test_the_first_to_play_all_their_cards_wins_at_once_and_nobody_draws_or_slaps(card):
    table = Dealt(f"{card.partition(':')[0]}.", "").play(card)
    assert (table["phase"], table["winner"], table["counts"], table["penalty"]) == ("over", 0, [0, 2], 0)
    assert [table.view(viewer)["moves"] for viewer in table.viewers] == [[], [], []]


def test_a_player_caught_on_one_card_without_having_called_draws_four():
    table = Dealt("red-1 blue-2.", "", "").play("red-1")
    table.move(2, "catch", seat=0)
    assert (table["counts"], table["turn"]) == ([5, 2, 2], 1)


def test_a_player_can_be_caught_for_as_long_as_they_have_not_called_even_during_a_slap():
    table = Dealt("red-1 blue-2.", "red-2", "funny-1").play("red-1", "red-2", "funny-1")
    table.move(1, "catch", seat=0)
    assert (table["counts"][0], table["phase"]) == (5, "slap")


def test_the_call_needs_exactly_one_card_and_lapses_on_drawing():
    table = Dealt("red-1 blue-2.", "red-3 red-4", stock="red-8")
    assert table.refusal(0, "last").code == "not_last_card"
    table.play("red-1").move(0, "last")
    assert table["called"] == [0]
    table.play("red-3", "draw", "red-4", "red-8").move(1, "catch", seat=0)
    assert table["counts"][0] == 5


def test_a_false_catch_is_refused_and_costs_nothing():
    table = Dealt("red-1 blue-2.", "")
    assert table.refusal(1, "catch", seat=0).code == "catch_too_early"
    assert table.play("red-1").refusal(0, "catch", seat=0).code == "catch_self"
    table.move(0, "last")
    assert table.refusal(1, "catch", seat=0).code == "catch_too_late"
    assert table["counts"] == [1, 2]


def test_a_bot_moves_only_for_its_own_seat():
    table = Dealt("red-1", "joker-1 blue-2 blue-3 blue-4", bots=[1])
    assert table.match.self_move() is None
    table.play("red-1")
    wish = table.match.self_move()
    assert (wish.seat, wish.move) == (1, Play("joker-1", "blue"))


def test_a_bot_catches_a_silent_player_but_leaves_them_time_to_call():
    wish = Dealt("red-1 blue-2.", "red-2", bots=[1]).play("red-1").match.self_move()
    assert wish.move == Catch(0)
    assert wish.delay >= 2


@pytest.mark.parametrize("bots", [[0, 1], [2], [True], "1"])
def test_bots_take_real_seats_and_leave_one_for_a_person(bots):
    with pytest.raises(Malformed, match="bots"):
        Table("smileys", 2, bots=bots)
