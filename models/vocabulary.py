"""The symbols that a drawing may be of, when they are not simply a game's card."""

from dataclasses import dataclass
from functools import cached_property

from ladon.datasets.cards.card import Card, Symbol

FEWEST_SYMBOLS, MOST_SYMBOLS = 2, 500


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The matcher remembers one by its identity, so its strokes must never be changed in place."""

    symbols: tuple[Symbol, ...]
    directed: bool | None = None
    """For the symbols that do not say. With None, direction counts for those that nothing else tells apart."""
    card: Card | None = None
    """The card that these symbols are, if they are one. Only then are fouls looked for."""

    @cached_property
    def meanings(self) -> list[int]:
        """A number for each symbol, from 0. Examples of one name share theirs, and so do all drawings to ignore."""
        numbers: dict[object, int] = {}
        keys = (None if symbol.reject else symbol.name or place for place, symbol in enumerate(self.symbols))
        return [numbers.setdefault(key, len(numbers)) for key in keys]


Choices = Card | Vocabulary
