"""A game with its log, in a world whose recogniser reads the symbol's number straight out of the strokes."""

import json
from dataclasses import dataclass

import pytest

from ladon.rules.engine import HOST, World
from ladon.rules.match import Match
from ladon.rules.refusals import Refused

SCRIBBLE = 0


def strokes(symbol, sure=True, fouls=()):
    """Symbols 1 to 5 are the card's, higher ones are other shapes, and no scribble is like another."""
    return {"symbol": symbol, "sure": sure, "fouls": list(fouls)}


@dataclass
class Aids:
    ids: list

    def card_ids(self, level):
        return self.ids if level == "blue" else []

    def card(self, value):
        return value if isinstance(value, dict) else {"id": value, "symbols": [f"{value}/{n}" for n in range(5)]}

    def recognize(self, card, drawn):
        shape = drawn["symbol"]
        read = shape if 1 <= shape <= 5 else 1
        sure = drawn["sure"] and read == shape
        best = 0.996 if sure else 0.6
        probabilities = [best if symbol == read else (1 - best) / 4 for symbol in range(1, 6)]
        return {**drawn, "symbol": read, "sure": sure, "probabilities": probabilities, "strokes": [[[shape, 0]]]}

    def resemblance(self, card, earlier, ink):
        def to(shape):
            return 0.85 if shape == ink[0][0][0] != SCRIBBLE else 0.3

        alike = [to(old[0][0][0]) if old else None for old in earlier]
        return {"card": [*map(to, range(1, 6))], "earlier": alike, "motion": alike}


def world(seed=0, cards=12, name="blue"):
    return World(seed, {"ladon": Aids([f"{name}-{number:02}" for number in range(cards)])})


class Table:
    def __init__(self, game="ladon", players=4, seed=0, in_world=None, **options):
        self.world = in_world or world(seed)
        names = [f"P{seat}" for seat in range(players)]
        self.match, opening = Match.start({"game": game, "players": names, **options}, self.world)
        self.log = [opening]
        self.viewers = [HOST, *range(players)]

    def view(self, viewer=HOST):
        return self.match.view(viewer)

    def move(self, actor, type, **fields):
        self.match, entry = self.match.play(actor, {"type": type, **fields}, self.world)
        self.log.append(entry)

    def make(self, actor, move):
        self.match, entry = self.match.make(actor, move, self.world)
        self.log.append(entry)

    def refusal(self, actor, type, **fields):
        with pytest.raises(Refused) as caught:
            self.move(actor, type, **fields)
        return caught.value

    def attempt(self, actor, move):
        """What a client would hear: None for a move that was taken, or all of the refusal."""
        try:
            self.match, entry = self.match.play(actor, move, self.world)
        except Refused as error:
            return type(error), error.code, str(error), error.params
        self.log.append(entry)
        return None

    def replayed(self):
        return Match.replay(json.loads(json.dumps(self.log, allow_nan=False)))
