"""Symbols that every app may ask for by name: swipes, turns and digits. They are never dealt on a card."""

from functools import cache

import numpy as np

from ladon.datasets.cards.card import Symbol
from ladon.models.matcher.sketch import Sketch, to_strokes
from ladon.models.matcher.written_digits import written_digits

SWIPES = {"swipe/left": -1, "swipe/right": 1, "swipe/up": -1j, "swipe/down": 1j}
_TURNS = {"turn/clockwise": 1j, "turn/anticlockwise": -1j}


@cache
def built_in() -> dict[str, Symbol]:
    ring = np.linspace(0, 2 * np.pi, 25)
    ways: dict[str, list[Sketch]] = {name: [[np.array([0j, way])]] for name, way in SWIPES.items()}
    ways |= {name: [[-1j * np.exp(way * ring)]] for name, way in _TURNS.items()}
    for digit, written in written_digits().items():
        own = [*written, *written_digits("further")[digit]]
        # A pointing finger cannot be lifted, so its hops are ink.
        ways[f"digit/{digit}"] = own + [[np.concatenate(sketch)] for sketch in own if len(sketch) > 1]
    drawn = {name: [*map(to_strokes, sketches)] for name, sketches in ways.items()}
    return {name: Symbol(name, first, directed=True, other_ways=tuple(rest)) for name, (first, *rest) in drawn.items()}
