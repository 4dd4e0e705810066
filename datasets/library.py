"""Every card that can be played: our deck, the decks that people added, and the cards that they saved."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ladon.datasets.cards import Card, Symbol, parse_card
from ladon.datasets.dealing import deal_more
from ladon.datasets.deck import DECK_NAME, LEVELS, our_cards, our_symbols
from ladon.datasets.errors import BadInput, NotFound
from ladon.datasets.shelf import Deck, Shelf, check_name

SAVED_LEVEL = "saved"
"""The level of a saved card that was given none."""


class CardLibrary:
    """Changes made by another process show at once. With no data folder, it holds our deck alone."""

    def __init__(self, data_dir: Path | None = None) -> None:
        self._shelf = None if data_dir is None else Shelf(data_dir)

    def levels(self) -> list[str]:
        """Our four, easiest first, and then the users'. An added deck is a level of its own."""
        return list(dict.fromkeys(str(card.level) for card in self.cards()))

    def cards(self, level: str | None = None) -> list[Card]:
        """All cards, or those of one level, always in the same order."""
        cards = [*our_cards().values(), *self._users_cards()]
        if level is None:
            return cards
        if chosen := [card for card in cards if card.level == level]:
            return chosen
        raise BadInput(f"there is no level {level[:80]!r}; the levels are {', '.join(self.levels())}")

    def get(self, card_id: str) -> Card:
        card = our_cards().get(card_id) or next((card for card in self._users_cards() if card.id == card_id), None)
        if card is None:
            raise NotFound(f"there is no card {card_id[:80]!r}; ids look like 'blue-07'")
        return card

    def resolve(self, value: object) -> Card:
        """A Card as the API takes it: an id, or the card itself as parsed JSON."""
        return self.get(value) if isinstance(value, str) else parse_card(value)

    def symbols(self) -> list[Symbol]:
        """Each named symbol once."""
        from_decks = [symbol for deck in self.decks() for symbol in deck.symbols]
        from_cards = [symbol for card in self._users_cards() for symbol in card.symbols]
        by_name: dict[str | None, Symbol] = {}
        for symbol in [*our_symbols().values(), *from_decks, *from_cards]:
            by_name.setdefault(symbol.name, symbol)
        return [symbol for name, symbol in by_name.items() if name]

    def decks(self) -> list[Deck]:
        """The decks that people added."""
        return self._shelf.decks() if self._shelf else []

    def save(self, card: Card, card_id: str) -> Card:
        """Keep a card under an id, in place of a card saved under it before."""
        card_id = check_name(card_id, "a card's id")
        if card_id in our_cards() or any(card_id == dealt.id for deck in self.decks() for dealt in deck.cards()):
            raise BadInput(f"{card_id!r} is the id of a card in a deck; choose another")
        saved = replace(card, id=card_id, level=check_name(card.level or SAVED_LEVEL, "a card's level"))
        self._writable().put_card(saved)
        return saved

    def forget(self, card_id: str) -> None:
        """Remove a saved card."""
        self._writable().remove_card(card_id)

    def add_deck(self, deck: Deck) -> None:
        """Keep a deck, in place of any of the same name."""
        check_deck_name(deck.name)
        shelf = self._writable()
        if taken := {card.id for card in deck.cards()} & {card.id for card in shelf.cards()}:
            raise BadInput(f"a saved card has the id {min(map(str, taken))!r} already; give the deck another name")
        shelf.put_deck(deck)

    def remove_deck(self, name: str) -> None:
        self._writable().remove_deck(name)

    def add_symbol(self, deck: str, symbol: Symbol) -> Symbol:
        """Put a symbol into a user's deck, which is made if it is new, and deal it onto cards.

        The symbol comes back under its full name, ``deck/name``. Cards that the deck had keep their ids.
        """
        name = check_deck_name(deck)
        if not symbol.name:
            raise BadInput("a symbol needs a name to go into a deck")
        named = replace(symbol, name=f"{name}/{symbol.name.removeprefix(f'{name}/')}")
        shelf = self._writable()
        with shelf.locked():
            old = next((known for known in shelf.decks() if known.name == name), Deck(name, (), ()))
            symbols = _with_symbol(old.symbols, named)
            shelf.put_deck(Deck(name, symbols, deal_more(old.hands, len(symbols))))
        return named

    def _users_cards(self) -> Iterator[Card]:
        if self._shelf:
            for deck in self._shelf.decks():
                yield from deck.cards()
            yield from self._shelf.cards()

    def _writable(self) -> Shelf:
        if self._shelf is None:
            raise BadInput("cards and decks cannot be changed without a data folder")
        return self._shelf


def check_deck_name(name: str) -> str:
    """A deck's name is also its level and the start of its symbols' names, so ours are taken."""
    name = check_name(name, "a deck's name")
    if name.casefold() in (DECK_NAME, SAVED_LEVEL, *LEVELS):
        raise BadInput(f"{name!r} is taken by the built-in deck; give the deck another name")
    return name


def _with_symbol(symbols: Sequence[Symbol], new: Symbol) -> tuple[Symbol, ...]:
    """A symbol of the same name is redrawn in its place, so the cards that show it stay as they are."""
    return tuple({symbol.name: symbol for symbol in (*symbols, new)}.values())
