"""The deck and the recogniser, as the rules of «Всё на ладони» ask for them.

Every drawing and card of a game passes here, and goes on into its log and its Views. So here they are kept small.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from ladon.datasets.cards import card as cards
from ladon.datasets.cards.card_limits import exceeds
from ladon.datasets.errors import TooLarge
from ladon.datasets.strokes import Strokes, parse_strokes
from ladon.models import recognition
from ladon.referee.resemblance import Resemblances
from ladon.referee.workspace import Workspace
from ladon.rules.palm.aids import Card, Recognition, Resemblance

MOST_POINTS = 10_000
MOST_STROKES = 100
KEPT_POINTS = 400
"""Over ten seconds of a camera's frames."""


class WorkspaceAids:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._resemblances = Resemblances()

    def card_ids(self, level: str) -> list[str]:
        return [card.id for card in self._workspace.library.cards(level) if card.id]

    def card(self, value: object) -> Card:
        if isinstance(value, dict) and isinstance(symbols := value.get("symbols"), list):
            for number, symbol in enumerate(symbols[:5], start=1):
                _refuse_if_huge(symbol.get("strokes") if isinstance(symbol, dict) else None, f"symbol {number}")
        card = self._workspace.library.resolve(value)
        kept = tuple(replace(symbol, strokes=thinned(symbol.strokes)) for symbol in card.symbols)
        return cast(Card, replace(card, symbols=kept).to_json())

    def recognize(self, card: Card, strokes: object) -> Recognition:
        _refuse_if_huge(strokes, "a drawing")
        checked = cards.Card(tuple(cards.Symbol(symbol["name"], symbol["strokes"]) for symbol in card["symbols"]))
        return as_logged(self._workspace.recogniser.recognize(checked, thinned(parse_strokes(strokes))))

    def resemblance(self, card: Card, earlier: Sequence[Strokes], strokes: Strokes) -> Resemblance:
        symbols = [symbol["strokes"] for symbol in card["symbols"]]
        return self._resemblances.of(self._workspace.recogniser.matcher, symbols, earlier, strokes)


def as_logged(found: recognition.Recognition) -> Recognition:
    return cast(Recognition, replace(found, strokes=thinned(found.strokes)).to_json())


def thinned(strokes: Strokes) -> Strokes:
    """No more than `KEPT_POINTS`: each stroke keeps its ends, and its share of the points between them."""
    if sum(map(len, strokes)) <= KEPT_POINTS and len(strokes) <= MOST_STROKES:
        return strokes
    longest = sorted(range(len(strokes)), key=lambda index: -len(strokes[index]))[:MOST_STROKES]
    strokes = [strokes[index] for index in sorted(longest)]
    share = (KEPT_POINTS - 2 * len(strokes)) / sum(map(len, strokes))
    counts = [min(len(stroke), 2 + int(share * len(stroke))) for stroke in strokes]
    return [
        [stroke[place * (len(stroke) - 1) // max(count - 1, 1)] for place in range(count)]
        for stroke, count in zip(strokes, counts, strict=True)
    ]


def _refuse_if_huge(strokes: object, what: str) -> None:
    if exceeds(strokes, MOST_STROKES, MOST_POINTS):
        reason = f"in a game, {what} is limited to {MOST_STROKES} strokes and {MOST_POINTS:,} points"
        raise TooLarge(reason, code="too_many_points", points=MOST_POINTS, strokes=MOST_STROKES)
