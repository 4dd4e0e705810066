"""Cards and symbols in requests. Their size is checked before any work, and what is kept is small enough to send.

``parse_card`` has no such limits, since it also opens what was stored.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import hypot

from ladon.datasets.cards.card import SYMBOLS_ON_A_CARD, Card, Symbol, parse_card, parse_symbol, picture_pixels
from ladon.datasets.errors import TooLarge
from ladon.datasets.strokes import Stroke

MOST_POINTS = 20_000
MOST_STROKES = 500
KEPT_POINTS = 2_000
"""Each of these is for one symbol."""
MOST_PIXELS = 25_000_000
"""In all of a card's pictures."""


def accept_card(value: object) -> Card:
    given = value.get("symbols") if isinstance(value, dict) else None
    if isinstance(given, list | tuple) and len(given) == SYMBOLS_ON_A_CARD:
        for number, symbol in enumerate(given, start=1):
            _check_size(symbol, f"symbol {number}")
        check_pictures(given, "a card's")
    card = parse_card(value)
    return replace(card, symbols=tuple(map(thinned, card.symbols)))


def accept_symbol(value: object, where: str = "the symbol") -> Symbol:
    _check_size(value, where)
    return thinned(parse_symbol(value, where))


def check_pictures(symbols: Sequence[object], whose: str) -> None:
    pixels = sum(
        picture_pixels(symbol["image"], f"the image of symbol {number}")
        for number, symbol in enumerate(symbols, start=1)
        if isinstance(symbol, Mapping) and symbol.get("image") is not None and symbol.get("strokes") is None
    )
    if pixels > MOST_PIXELS:
        raise TooLarge(f"{whose} pictures may have {MOST_PIXELS:,} pixels in all", code="picture_too_large")


def exceeds(strokes: object, most_strokes: int, most_points: int) -> bool:
    """Told before any point is looked at. What is no list of strokes is left for the parser to refuse."""
    return isinstance(strokes, list | tuple) and (
        len(strokes) > most_strokes or sum(len(one) for one in strokes if isinstance(one, list | tuple)) > most_points
    )


def thinned(symbol: Symbol) -> Symbol:
    """Without the points that lie closest to the one before them, if it has too many. Every stroke keeps its ends."""
    strokes = symbol.strokes
    if sum(map(len, strokes)) <= max(KEPT_POINTS, 2 * len(strokes)):
        return symbol
    xs, ys = ([float(point[axis]) for stroke in strokes for point in stroke] for axis in (0, 1))
    gap = max(max(xs) / 1000 - min(xs) / 1000, max(ys) / 1000 - min(ys) / 1000, 1e-300)
    while sum(map(len, strokes)) > max(KEPT_POINTS, 2 * len(strokes)):
        strokes = [_spaced(stroke, gap) for stroke in strokes]
        gap *= 2
    return replace(symbol, strokes=strokes)


def _spaced(stroke: Stroke, gap: float) -> Stroke:
    kept = stroke[:1]
    for point in stroke[1:-1]:
        if hypot(float(point[0]) - kept[-1][0], float(point[1]) - kept[-1][1]) > gap:
            kept.append(point)
    return kept + stroke[1:][-1:]


def _check_size(symbol: object, where: str) -> None:
    if isinstance(symbol, dict) and exceeds(symbol.get("strokes"), MOST_STROKES, MOST_POINTS):
        message = f"{where} is past the limit of {MOST_POINTS:,} points in {MOST_STROKES} strokes"
        raise TooLarge(message, code="card_too_large", most=MOST_POINTS)
