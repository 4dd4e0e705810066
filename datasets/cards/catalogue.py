"""All the cards and symbols as they stand at one moment, with what makes finding one quick."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from ladon.datasets.cards.card import Card, Symbol
from ladon.datasets.cards.card_store import Deck, SavedCard
from ladon.datasets.cards.deck import our_cards, our_symbols
from ladon.datasets.cards.names import Loose, loosely


@dataclass(frozen=True)
class Catalogue:
    decks: Mapping[str, Deck]
    saved: Mapping[str, SavedCard]

    @cached_property
    def dealt(self) -> dict[str, Card]:
        """The cards of our deck and of the added ones, by id."""
        added = {str(card.id): card for deck in self.decks.values() for card in deck.cards()}
        return our_cards() | added | our_cards()

    @cached_property
    def cards(self) -> list[Card]:
        return [*self.dealt.values(), *(saved.card for saved in self.saved.values())]

    @cached_property
    def levels(self) -> dict[str, list[Card]]:
        levels = defaultdict(list)
        for card in self.cards:
            levels[str(card.level)].append(card)
        return dict(levels)

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        """The first of each name: a deck's, or else that of the owner's cards, or else that of a caller's."""
        return self._first_of_each_name(sorted(self.saved.values(), key=lambda saved: saved.saved_by is not None))

    @cached_property
    def owners_symbols(self) -> dict[str, Symbol]:
        """Without those of the cards that other callers saved."""
        return self._first_of_each_name(saved for saved in self.saved.values() if saved.saved_by is None)

    def _first_of_each_name(self, cards: Iterable[SavedCard]) -> dict[str, Symbol]:
        holders: list[Deck | Card] = [*self.decks.values(), *(saved.card for saved in cards)]
        by_name = dict(our_symbols())
        for symbol in (symbol for holder in holders for symbol in holder.symbols):
            if symbol.name:
                by_name.setdefault(symbol.name, symbol)
        return by_name

    def find(self, card_id: str) -> Card | None:
        """The card with this id, or else the one that a person who typed it can only have meant."""
        card_id = unicodedata.normalize("NFC", card_id)
        if card_id in self.dealt or card_id in self.saved:
            return self.dealt.get(card_id) or self.saved[card_id].card
        alike = self.like(card_id, saved=False) or self.like(card_id, saved=True)
        return alike[0] if len(alike) == 1 else None

    def like(self, card_id: str, saved: bool) -> list[Card]:
        """The saved cards, or else the dealt ones, whose ids differ from this only in how they are typed."""
        return self._by_loose_id.get((saved, loosely(card_id)), [])

    @cached_property
    def _by_loose_id(self) -> dict[tuple[bool, Loose], list[Card]]:
        alike = defaultdict(list)
        for place, card in enumerate(self.cards):
            alike[place >= len(self.dealt), loosely(str(card.id))].append(card)
        return alike
