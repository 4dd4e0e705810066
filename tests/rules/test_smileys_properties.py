"""Seeded random games of «Смайлики». `pytest --full` plays 10,000."""

import random
import re
from dataclasses import replace

import pytest

from ladon.rules.smileys import bots
from ladon.rules.smileys.cards import CARDS, COLOURS
from ladon.rules.smileys.legality import open_moves, playable
from ladon.rules.smileys.moves import MOVES
from tests.rules.tables import Table

BATCHES = 4
FAR_TOO_MANY_MOVES = 20_000
DECK = sorted(CARDS)


def random_table(seed):
    return Table("smileys", players=2 + seed % 7, seed=seed, stack=seed % 2 == 1)


def make_a_legal_move(table, rng):
    state = table.match.state
    while True:
        actor = state.turn if rng.random() < 0.6 else rng.choice(table.viewers)
        if kinds := open_moves(state, actor):
            break
    move = {"type": rng.choice(kinds)}
    if move["type"] == "play":
        move |= {"card": rng.choice(playable(state, actor)), "colour": rng.choice(COLOURS)}
    elif move["type"] == "catch":
        move["seat"] = rng.choice([seat for seat in range(state.players) if seat != actor and state.catchable(seat)])
    elif move["type"] == "slowest":
        move["seat"] = rng.randrange(state.players)
    elif move["type"] == "judge":
        move["by_camera"] = not state.by_camera
    table.move(actor, **move)


@pytest.mark.parametrize("batch", range(BATCHES))
def test_random_games_all_end_with_56_cards_accounted_for_after_every_move(batch, full_size):
    for seed in range(batch, 10_000 if full_size else 300, BATCHES):
        table, rng = random_table(seed), random.Random(seed)
        while table.match.state.winner is None:
            make_a_legal_move(table, rng)
            state = table.match.state
            assert sorted(sum(state.hands, state.stock + state.pile)) == DECK, seed
            assert table.match.version < FAR_TOO_MANY_MOVES, seed
        assert table.match.over
        assert [seat for seat, hand in enumerate(state.hands) if not hand] == [state.winner]


def with_the_unseen_cards_shuffled(match, viewer, rng):
    """Other seats' cards, the stock and the pile under its top card all change places."""
    state = match.state
    others = [hand for seat, hand in enumerate(state.hands) if seat != viewer]
    unseen = list(sum(others, state.stock + state.pile[:-1]))
    rng.shuffle(unseen)

    def like(cards):
        return tuple(unseen.pop() for _ in cards)

    hands = tuple(hand if seat == viewer else like(hand) for seat, hand in enumerate(state.hands))
    pile = like(state.pile[:-1]) + state.pile[-1:]
    return replace(match, state=replace(state, hands=hands, stock=like(state.stock), pile=pile))


@pytest.mark.parametrize("seed", range(14))
def test_no_view_or_refusal_depends_on_another_seats_cards_or_the_stocks_order(seed):
    table, rng = random_table(seed), random.Random(seed)
    ours, theirs = random_table(seed), random_table(seed)
    while not table.match.over:
        viewer = rng.choice([table.match.state.turn, *table.viewers])
        ours.match, theirs.match = table.match, with_the_unseen_cards_shuffled(table.match, viewer, rng)
        view = ours.view(viewer)
        assert view == theirs.view(viewer)
        may_see = {view["top"]["id"], *(() if viewer == "host" else table.match.state.hands[viewer])}
        assert set(re.findall(r"'(\w+-[\w-]+)'", repr(view))) == may_see

        move = {"type": rng.choice(list(MOVES)), "card": rng.choice(DECK), "seat": rng.randrange(9), "colour": "red"}
        refusal = ours.attempt(viewer, move)
        assert refusal == theirs.attempt(viewer, move)
        assert ours.match == table.match if refusal else move["type"] in view["moves"]
        make_a_legal_move(table, rng)
    assert table.replayed() == table.match


@pytest.mark.parametrize("players", range(2, 9))
def test_bots_play_a_whole_game_by_legal_moves_from_their_own_views(players):
    table = Table("smileys", players, seed=players, bots=list(range(1, players)))
    while not table.match.over:
        wish = table.match.self_move()
        if wish:
            unseen_changed = with_the_unseen_cards_shuffled(table.match, wish.seat, random.Random(0))
            assert unseen_changed.self_move() == wish
        else:
            wish = bots.choose(table.view(0), table.view(0)["moves"], 0, table.match.version)
        table.make(wish.seat, wish.move)
        assert table.match.version < FAR_TOO_MANY_MOVES
    assert table.match.self_move() is None
