"""Random games of «Всё на ладони»: the score, illegal moves, secrets and replay."""

import copy
import random
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from ladon.rules.engine import CAMERA, HOST
from ladon.rules.palm.moves import MOVES
from tests.rules.tables import Table, strokes, world

seeds = st.integers(0, 2**32)
tables = st.tuples(st.integers(2, 10), st.sampled_from(["classic", "camera"]))


def some_games(count):
    return settings(max_examples=count, deadline=None, derandomize=True, database=None)


def legal_move(table, rng, symbol):
    """Any move that a View offers. ``symbol()`` gives the numbers that are drawn and shown."""
    offers = [(actor, kind) for actor in table.viewers for kind in table.view(actor)["moves"]]
    actor, kind = rng.choice(offers)
    view, move = table.view(actor), {"type": kind}
    if kind == "ready" and view["die"] == "?":
        move["symbol"] = rng.randint(1, 5)
    elif kind == "draw":
        move["strokes"] = strokes(symbol(), sure=rng.random() < 0.8, fouls=["code"] * (symbol() == 1))
    elif kind == "decide":
        move["again"] = rng.random() < 0.4
    elif kind == "guess":
        move |= {"symbol": symbol(), "seat": rng.choice(view["waiting"]) if actor == HOST else actor}
    elif kind == "correct":
        move |= {"symbol": symbol(), "seat": rng.choice(view["answers"])["seat"]}
    elif kind == "uphold":
        move["seat"] = rng.randrange(len(view["players"]))
    return actor, move


def any_move(table, rng):
    values = [None, -1, 0, 1, 2, 5, 6, 99, True, False, 1.5, float("nan"), "1", [], {}]
    move = {name: rng.choice(values) for name in ("seat", "symbol", "again") if rng.random() < 0.7}
    return rng.choice(table.viewers), {"type": rng.choice(list(MOVES)), "strokes": strokes(1), **move}


class Scorekeeper:
    """The scoring rules once more, as someone with a pencil would follow them."""

    def __init__(self, players, by_camera, first, die):
        self.players, self.by_camera, self.first, self.die = players, by_camera, first, die
        self.links, self.numbers, self.fouled, self.cost = [], {}, set(), 0

    def hear(self, move):
        if move["type"] in ("draw", "skip"):
            self.links.append(move.get("strokes"))
        elif move["type"] == "undo" and not self.links:
            self.links, self.cost = self.first_attempt, 0
        elif move["type"] == "undo":
            self.links.pop()
        elif move.get("again"):
            self.first_attempt, self.links, self.cost = self.links, [], 1
        elif move["type"] in ("guess", "correct"):
            self.numbers[move["seat"]] = move["symbol"]
        elif move["type"] == "uphold":
            self.fouled.add(move["seat"])

    def stars(self):
        stars = 0
        for place in range(1, self.players):
            seat = (self.first + place) % self.players
            if seat not in self.numbers:
                assert self.by_camera and self.links[place]["sure"]
            number = self.numbers.get(seat) or self.links[place]["symbol"]
            if number != self.die or (seat - 1) % self.players in self.fouled:
                break
            stars += 1
        return stars - self.cost


@some_games(12)
@given(seeds, tables)
def test_the_score_is_right_and_the_log_replays(seed, setup):
    (players, scoring), rng = setup, random.Random(seed)
    table = Table(players=players, seed=seed, scoring=scoring)
    expected, pencil = [], None
    while not table.match.over:
        actor, move = legal_move(table, rng, lambda: pencil.die if rng.random() < 0.85 else rng.randint(1, 5))  # noqa: B023
        if move["type"] == "next":
            expected.append(pencil.stars())
        table.move(actor, **move)
        if move["type"] == "ready":
            pencil = Scorekeeper(players, scoring == "camera", actor, table.view(actor)["die"])
        pencil.hear(move)
        view = table.view()
        assert view["stars"] == expected + ([pencil.stars()] if view["phase"] == "reveal" else [])
        assert (view["total"], view["version"]) == (sum(view["stars"]), len(table.log) - 1)
    assert len(expected) == len({row["card"] for row in view["history"]}) == 10
    assert table.replayed() == table.match


@some_games(15)
@given(seeds, tables)
def test_an_illegal_move_changes_nothing_and_a_move_not_on_offer_is_illegal(seed, setup):
    rng = random.Random(seed)
    table = Table(players=setup[0], seed=seed, scoring=setup[1])
    for _ in range(50):
        before, logged = copy.deepcopy(table.match), len(table.log)
        for _ in range(6):
            actor, move = any_move(table, rng)
            if table.attempt(actor, move) is None:
                assert move["type"] in before.view(actor)["moves"] + before.view(actor)["table_moves"]
                break
            assert (table.match, len(table.log)) == (before, logged)
        if table.match.over:
            break
        actor, move = legal_move(table, rng, lambda: rng.randint(1, 5))
        table.move(actor, **move)
    assert table.replayed() == table.match


def twin_with_other_secrets(table, rng):
    """The same game, with another card and another roll of the die."""
    twin, state = copy.copy(table), table.match.state
    face = rng.choice([face for face in (1, 2, 3, 4, 5, "?") if face != state.round.die])
    round_ = replace(state.round, card=world().aids["ladon"].card("other-01"), rolled=face, die=face)
    twin.match, twin.log = replace(table.match, state=replace(state, round=round_)), []
    return twin


@some_games(40)
@given(seeds, tables)
def test_games_that_differ_only_in_secrets_look_the_same_to_everyone_else(seed, setup):
    """The card, the die, what was drawn and what was answered all differ. Views and refusals must not."""
    rng = random.Random(seed)
    table = Table(players=setup[0], seed=seed, scoring=setup[1])
    twin, first = twin_with_other_secrets(table, rng), table.view()["first"]
    outsiders = [viewer for viewer in table.viewers if viewer != first]

    while (phase := table.view()["phase"]) != "reveal":
        for viewer in [*outsiders, CAMERA]:
            may_differ = {"card", "guess"} if phase == "guess" else {"card"} if viewer == CAMERA else set()
            ours, theirs = table.view(viewer), twin.view(viewer)
            assert {name for name in ours if ours[name] != theirs[name]} <= may_differ
            assert ours["guess"] == table.match.state.round.guesses.get(viewer)
        for _ in range(5):
            actor, move = rng.choice(outsiders), any_move(table, rng)[1]
            assert fork(table).attempt(actor, move) == fork(twin).attempt(actor, move)

        same = rng.random()
        for game in (table, twin):
            actor, move = legal_move(game, random.Random(same), lambda: rng.randint(1, 5))
            game.move(actor, **move)
    assert table.view()["card"] != twin.view()["card"]


def fork(table):
    other = copy.copy(table)
    other.log = []
    return other
