"""Pausing, leaving, renaming and ending, and the next game."""

import random

import pytest

from ladon.rules.engine import HOST
from ladon.rules.match import GAMES
from ladon.rules.refusals import Malformed, NotYours, Refused
from ladon.rules.rematch import rematch
from tests.rules.ring import Ring
from tests.rules.tables import Table, strokes

both_games = pytest.mark.parametrize("game", GAMES)


def next_view(table, **request):
    return rematch(table.match, request, table.world).match.view(HOST)


@both_games
def test_nobody_can_move_a_paused_game(game):
    table = Table(game)
    offers = {seat: table.view(seat)["moves"] for seat in range(4)}
    seat, (kind, *_) = next((seat, kinds) for seat, kinds in offers.items() if kinds)
    assert isinstance(table.refusal(seat, "pause"), NotYours)
    table.move(HOST, "pause")
    assert (table.view(seat)["paused"], table.view(seat)["moves"]) == (True, [])
    assert table.refusal(seat, kind).code == "paused"
    table.move(HOST, "pause", away=True)
    assert table.view(seat)["away"]
    table.move(HOST, "resume")
    assert (table.view(seat)["moves"], table.view(seat)["away"]) == (offers[seat], False)


@both_games
def test_a_player_renames_their_own_seat_and_the_host_any_but_never_to_anothers_name(game):
    table = Table(game)
    table.move(1, "rename", name="Аня")
    assert isinstance(table.refusal(1, "rename", seat=2, name="x"), NotYours)
    assert table.refusal(HOST, "rename", seat=2, name=" аня").code == "name_taken"
    assert isinstance(table.refusal(HOST, "rename", seat=2, name="a\tb"), Malformed)
    table.move(HOST, "rename", seat=1, name="АНЯ")
    assert table.replayed().players == ("P0", "АНЯ", "P2", "P3")


@both_games
def test_a_peek_is_counted_for_its_seat(game):
    table = Table(game)
    table.move(2, "peek")
    assert table.view(2)["peeks"] == [0, 0, 1, 0]


@pytest.mark.parametrize("kind", ["rematch", "reseat"])
def test_no_client_can_send_the_referees_notes(kind):
    assert isinstance(Table().refusal(HOST, kind, next_game="x", seat=0), Malformed)


def test_a_game_ended_early_keeps_its_score_and_the_unrevealed_round_stays_secret():
    ring = Ring().perfect_round()
    ring.move(HOST, "next")
    ring.ready().draw(3, 3).move(HOST, "pause")
    ring.move(HOST, "end")
    view = ring.view()
    assert (view["phase"], view["stars"], view["paused"]) == ("over", [3], False)
    assert (view["card"], view["die"], view["chain"]) == (None, None, None)
    at_the_reveal = Ring().perfect_round()
    at_the_reveal.move(HOST, "end")
    assert at_the_reveal.view()["total"] == 3


@pytest.mark.parametrize("kind", ["leave", "pass"])
@pytest.mark.parametrize("place", [1, 2, 3])
def test_whoever_drew_on_a_player_who_goes_in_their_turn_draws_again_on_the_next(kind, place):
    ring = Ring().ready().draw(*[3] * place)
    ring.move(HOST, kind, seat=ring.seat(place))
    view = ring.view()
    assert (view["drawer"], view["receiver"]) == (ring.seat(place - 1), ring.seat((place + 1) % 4))
    view = ring.draw(*[3] * (4 - place)).decide().guess(3, 3).view()
    assert (view["stars"], view["verdict"], len(view["chain"])) == ([2], "unbroken", 3)


@pytest.mark.parametrize("last", ["undo", "pass"])
def test_a_drawing_goes_back_past_those_who_have_gone(last):
    ring = Ring(players=5).ready().draw(3, 3)
    ring.move(ring.seat(1), "leave")
    assert ring.view()["drawer"] == ring.seat(2)
    ring.move(HOST, last, seat=ring.seat(2))
    assert (ring.view()["drawer"], ring.view()["links"]) == (ring.seat(0), 0)


def test_a_replaced_player_keeps_their_rounds_and_their_blame():
    ring = Ring().ready().draw(3, 3, 5, 5).decide().guess(3, 5, 5)
    seat = ring.seat(2)
    assert isinstance(ring.refusal(seat, "replace", seat=seat, name="Аня"), NotYours)
    ring.move(HOST, "replace", seat=seat, name="Аня")
    ring.move(HOST, "correct", seat=ring.seat(3), symbol=4)
    former = [{"seat": seat, "name": f"P{seat}"}]
    assert (ring.view()["former"], ring.view()["passing"][seat]) == (former, {"passed": 0, "links": 0})
    ring.move(HOST, "next")
    ring.perfect_round().move(HOST, "next")
    assert ring.view()["passing"][seat] == {"passed": 1, "links": 1}
    ring.move(HOST, "replace", seat=seat, name="Боря")
    view = ring.perfect_round().view()
    assert (view["players"][seat], view["history"][0]["broke_by"]) == ("Боря", seat)
    assert [row.get("former") for row in view["history"]] == [former, [{"seat": seat, "name": "Аня"}], None]


@pytest.mark.parametrize(("place", "plays", "links"), [(1, False, 2), (2, False, 1), (3, True, 2)])
def test_a_newcomer_plays_the_round_only_if_the_symbol_has_not_reached_their_seat(place, plays, links):
    ring = Ring().ready().draw(3, 3)
    ring.move(HOST, "replace", seat=ring.seat(place), name="Аня")
    assert ring.view()["links"] == links
    ring.draw(*[3] * (ring.view()["links_needed"] - links)).decide()
    assert (ring.seat(place) in ring.view()["asked"]) == plays
    assert (ring.guess(*[3] * (2 + plays)).view()["former"] == []) == plays


@both_games
def test_a_newcomer_may_take_a_seat_that_was_left(game):
    table = Table(game)
    table.move(1, "leave")
    assert table.refusal(HOST, "replace", seat=1, name="p2").code == "name_taken"
    table.move(HOST, "replace", seat=1, name="Аня")
    assert (table.view()["left"], table.replayed().players[1]) == ([], "Аня")


def test_in_edition_2_the_next_player_draws_in_the_place_of_one_who_leaves():
    ring = Ring().of_edition(2).ready().draw(3)
    first, gone, third, fourth = ring.view()["ring"]
    ring.move(gone, "leave")
    view = ring.view()
    assert (view["drawer"], view["ring"], view["links_needed"]) == (third, [first, third, fourth], 3)
    view = ring.draw(3, 5).decide().guess(3, 5).view()
    assert (view["stars"], view["possible"], view["broke_at"], view["history"][0]["broke_by"]) == ([1], 2, 2, fourth)
    ring.move(HOST, "next")
    assert ring.view()["ring"] == [third, fourth, first]


def test_the_link_of_a_player_who_leaves_after_drawing_stays_and_they_are_not_waited_for():
    ring = Ring().ready().draw(3, 3, 3, 3).decide()
    for place in (1, 3):
        ring.move(ring.seat(place), "guess", symbol=3)
    ring.move(HOST, "leave", seat=ring.seat(2))
    assert (ring.view()["phase"], len(ring.view()["chain"]), ring.view()["stars"]) == ("reveal", 4, [2])


@pytest.mark.parametrize("kind", ["leave", "pass"])
@pytest.mark.parametrize("links", [None, 0, 2])
def test_without_the_first_player_the_next_begins_with_a_new_card(kind, links):
    ring = Ring() if links is None else Ring().ready().draw(*[3] * links)
    first, *others = ring.view()["ring"]
    card = ring.view(first)["card"]
    ring.move(HOST, kind, seat=first)
    view = ring.view(others[0])
    assert (view["phase"], view["round"], view["ring"]) == ("look", 1, others)
    assert view["card"] not in (None, card)
    assert ring.view(first)["card"] is None


def test_a_first_player_who_leaves_once_all_have_drawn_orders_no_second_attempt():
    ring = Ring().ready().draw(3, 3, 3, 3)
    ring.move(ring.seat(0), "leave")
    assert ring.guess(3, 3, 3).view()["stars"] == [3]


@pytest.mark.parametrize("kind", ["leave", "pass"])
def test_a_player_who_was_passed_over_or_has_returned_plays_the_next_round(kind):
    ring = Ring().ready()
    seat = ring.seat(2)
    ring.move(HOST, kind, seat=seat)
    if kind == "leave":
        ring.move(seat, "return")
    ring.draw(3, 3, 3).decide().guess(3, 3).move(HOST, "next")
    assert seat in ring.view()["ring"]


def test_one_player_alone_cannot_go_on_and_a_rematch_is_for_both():
    table = Table(players=2)
    assert table.refusal(HOST, "pass", seat=0).code == "too_few_players"
    table.move(0, "leave")
    assert table.match.over
    assert next_view(table)["left"] == []


def test_a_rematch_keeps_the_options_the_names_and_the_empty_seats():
    table = Table(scoring="camera", rounds=3)
    table.move(1, "rename", name="Аня")
    table.move(2, "leave")
    view = next_view(table, rounds=None)
    assert (view["players"][1], view["scoring"], view["rounds"], view["left"]) == ("Аня", "camera", 3, [2])
    assert (view["version"], len(view["ring"])) == (0, 3)
    assert next_view(table, game="smileys")["bots"] == [2]
    assert next_view(table, left=[])["left"] == []
    assert next_view(table, seats=[2, 1, 0])["left"] == [0]


def test_bots_play_a_rematch_and_sit_out_the_other_game():
    table = Table("smileys", bots=[1], stack=True)
    assert (next_view(table)["bots"], next_view(table)["stack"]) == ([1], True)
    assert next_view(table, game="ladon")["left"] == [1]


@pytest.mark.parametrize(
    "request_",
    [
        {"seats": [0, 0]},
        {"seats": [0, 4]},
        {"seats": [0, None]},
        {"seats": [0, 1], "players": [*"abc"]},
        {"players": 3},
    ],
)
def test_a_rematch_that_cannot_be_seated_is_refused(request_):
    with pytest.raises(Malformed):
        next_view(Table(), **request_)


@both_games
@pytest.mark.parametrize("seed", range(12))
def test_however_people_come_and_go_somebody_can_always_move_and_the_log_replays(game, seed):
    rng = random.Random(seed)
    table = Table(game, players=3 + seed % 4, seed=seed, scoring=rng.choice(["classic", "camera"]))
    for _ in range(150):
        if table.match.over:
            break
        views = {actor: table.view(actor) for actor in table.viewers}
        offers = [(actor, kind) for actor, view in views.items() for kind in view["moves"]]
        wish = table.match.self_move()
        assert offers or wish
        if wish and (not offers or rng.random() < 0.5):
            table.make(wish.seat, wish.move)
            continue
        actor, kind = rng.choice(offers)
        if rng.random() < 0.25:
            actor, kind = HOST, rng.choice(["leave", "pass", "blame", "return", "return", "replace"])
        seat = actor if isinstance(actor, int) and kind == "guess" else rng.randrange(len(views) - 1)
        die = views[actor].get("die")
        move = {"seat": seat, "again": rng.random() < 0.5, "colour": "red", "strokes": strokes(rng.randint(0, 6))}
        move |= {
            "name": f"N{table.match.version}",
            "symbol": die if isinstance(die, int) else 2,
            "card": next(iter(views[actor].get("playable", ())), None),
        }
        try:
            table.move(actor, kind, **move)
        except Refused:
            assert kind in ("leave", "pass", "blame", "return", "guess", "correct", "uphold", "catch")
    assert table.replayed() == table.match
