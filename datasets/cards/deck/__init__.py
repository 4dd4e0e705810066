"""Our own deck: symbols.toml draws the symbols, and cards.toml, which `ladon deck grade` writes, deals them."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from ladon.datasets.cards.card import Card, Symbol
from ladon.datasets.tracing.svg_paths import path_strokes

DECK_NAME = "ladon"
LEVELS = ("blue", "green", "red", "purple")
"""Easiest first."""

CURVE_STEP = 4.0
"""On the symbols' grid of 100, curves with a point this often look smooth in print."""


@cache
def our_symbols() -> dict[str, Symbol]:
    """By full name, such as ``ladon/star``."""
    symbols = [_symbol(name, path) for family in _read("symbols.toml").values() for name, path in family.items()]
    return {str(symbol.name): symbol for symbol in symbols}


@cache
def our_cards() -> dict[str, Card]:
    """By id, such as ``blue-07``, easiest level first."""
    symbols = our_symbols()
    return {
        card_id: Card(tuple(symbols[f"{DECK_NAME}/{name}"] for name in names), card_id, level)
        for level, cards in _read("cards.toml").items()
        for card_id, names in cards.items()
    }


def _symbol(name: str, path: str) -> Symbol:
    strokes = [[[round(x, 1), round(y, 1)] for x, y in stroke] for stroke in path_strokes(path, CURVE_STEP)]
    return Symbol(f"{DECK_NAME}/{name}", strokes)


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(name).read_text(encoding="utf-8"))
