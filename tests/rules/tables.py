"""A game with its log, in a world whose recogniser reads the symbol's number straight out of the strokes."""

import json

import pytest

from ladon.rules.engine import HOST, World
from ladon.rules.errors import Refused
from ladon.rules.match import Match


def strokes(symbol, sure=True, fouls=()):
    return {"symbol": symbol, "sure": sure, "fouls": list(fouls)}


def world(seed=0, cards=12, name="blue"):
    def card(value):
        return value if isinstance(value, dict) else {"id": value, "symbols": [f"{value}/{n}" for n in range(5)]}

    return World(
        seed=seed,
        card_ids=lambda level: [f"{name}-{number:02}" for number in range(cards)] if level == "blue" else [],
        card=card,
        recognize=lambda card, drawn: {**drawn, "strokes": [[[0, 0]]], "reason": None},
    )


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
