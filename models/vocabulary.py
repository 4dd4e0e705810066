"""The symbols that a drawing may be of, when they are not simply a game's card."""

from dataclasses import dataclass

from ladon.datasets.cards.card import Card, Symbol

FEWEST_SYMBOLS, MOST_SYMBOLS = 2, 500


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The matcher remembers one by its identity, so its strokes must never be changed in place."""

    symbols: tuple[Symbol, ...]
    directed: bool = False
    """The direction of travel and the angle count."""
    card: Card | None = None
    """The card that these symbols are, if they are one. Only then are fouls looked for."""


Choices = Card | Vocabulary
