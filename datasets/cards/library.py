"""Every card that can be played: our deck, the decks that people added, and the cards that they saved."""

import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ladon.datasets.cards.card import Card, Symbol
from ladon.datasets.cards.card_limits import accept_card, thinned
from ladon.datasets.cards.card_store import WITHDRAWN, CardStore, Deck, Hand, SavedCard
from ladon.datasets.cards.catalogue import Catalogue
from ladon.datasets.cards.dealing import deal_more, with_symbols
from ladon.datasets.cards.deck import DECK_NAME, LEVELS, our_cards, our_symbols
from ladon.datasets.cards.names import check_name, loosely
from ladon.datasets.errors import BadInput, Conflict, Forbidden, NotFound, TooLarge
from ladon.datasets.strokes import is_dot

SAVED_LEVEL = "saved"
"""The level of a saved card that was given none."""
ANYONE = "anyone"
"""A caller with no key. It cannot be told from the next, so it may save a new card, and change none."""
MOST_SAVED = 5_000
"""By any one caller."""
MOST_POINTS_SAVED = 1_000_000
"""By a caller who is not the owner. Saved cards are held in memory."""


class CardLibrary:
    """Changes made by another process show at once. With no data folder, it holds our deck alone.

    Where a method takes ``by``, that is who is asking, and None is the owner.
    """

    def __init__(self, data_dir: Path | None = None) -> None:
        self._store = None if data_dir is None else CardStore(data_dir)
        self._known = Catalogue({}, {})

    def levels(self) -> list[str]:
        """Our four, easiest first, and then the users'. An added deck is a level of its own."""
        return list(self._now().levels)

    def cards(self, level: str | None = None) -> list[Card]:
        """All cards, or those of one level, always in the same order."""
        now = self._now()
        if level is None:
            return list(now.cards)
        if chosen := now.levels.get(unicodedata.normalize("NFC", level)):
            return list(chosen)
        message = f"there is no level {level[:80]!r}; the levels are {', '.join(now.levels)}"
        raise BadInput(message, code="no_such_level", level=level[:80])

    def dealt_cards(self) -> list[Card]:
        """Those of our deck and of the added ones."""
        return list(self._now().dealt.values())

    def get(self, card_id: str) -> Card:
        """``Blue 7`` finds ``blue-07``."""
        if card := our_cards().get(card_id) or self._now().find(card_id):
            return card
        raise _missing(card_id, "there is no card {!r}; ids look like 'blue-07'")

    def resolve(self, value: object) -> Card:
        """A Card as the API takes it: an id, or the card itself as parsed JSON."""
        return self.get(value) if isinstance(value, str) else accept_card(value)

    def symbols(self) -> list[Symbol]:
        """Each named symbol once."""
        return list(self._now().symbols.values())

    def symbol(self, name: str) -> Symbol | None:
        return our_symbols().get(name) or self._now().symbols.get(name)

    def is_decks(self, symbol: Symbol) -> bool:
        """Whether it is a deck's symbol of that name, or that of a card which the owner saved, and not a namesake."""
        name = str(symbol.name)
        known = our_symbols().get(name) or self._now().owners_symbols.get(name)
        return known is not None and known.strokes == symbol.strokes

    def decks(self) -> list[Deck]:
        """The decks that people added."""
        return list(self._now().decks.values())

    def save(self, card: Card, card_id: str, *, by: str | None = None, overwrite: bool = True) -> Card:
        """Keep a card under an id. Without ``overwrite``, an id that only looks like a used one is refused too."""
        card_id = check_name(card_id, "a card's id")
        saved = SavedCard(replace(card, id=card_id, level=check_name(card.level or SAVED_LEVEL, "a card's level")), by)
        _check_not_dealt(self._now(), card_id, strictly=bool(by) or not overwrite)
        with self._changing() as (store, now):
            if not overwrite:
                _check_unused(now, card_id)
            if card_id in now.saved:
                _check_own(now.saved[card_id], by)
            if by:
                _check_level(now, str(saved.card.level), by)
            _check_room(now, saved)
            store.put_card(saved)
        return saved.card

    def rename(self, card_id: str, new_id: str, *, by: str | None = None) -> Card:
        new_id = check_name(new_id, "a card's id")
        with self._changing() as (store, now):
            if (old := now.saved.get(unicodedata.normalize("NFC", card_id))) is None:
                raise _missing(card_id)
            _check_own(old, by)
            _check_not_dealt(now, new_id, strictly=True)
            _check_unused(now, new_id, but=old.card)
            renamed = replace(old, card=replace(old.card, id=new_id))
            store.put_card(renamed, was=card_id)
        return renamed.card

    def forget(self, card_id: str, *, by: str | None = None) -> None:
        """Remove a saved card."""
        with self._changing() as (store, now):
            if old := now.saved.get(unicodedata.normalize("NFC", card_id)):
                _check_own(old, by)
            if not store.cards.remove(card_id, damaged_too=by is None):
                raise _missing(card_id)

    def change_deck(self, name: str, change: Callable[[Deck], Deck]) -> Deck:
        """Keep what ``change`` makes of a user's deck, which is empty if it is new. No other change comes between."""
        name = check_deck_name(name)
        with self._changing() as (store, now):
            if name not in now.decks and (alike := [deck for deck in now.decks if deck.casefold() == name.casefold()]):
                raise Conflict(f"there is a deck {alike[0]!r} already", code="deck_name_alike", name=alike[0])
            old = now.decks.get(name, Deck(name, (), ()))
            deck = change(old)
            if old.symbols:
                deck = _round_saved_cards(deck, len(old.hands), now)
            elif taken := {str(card.id) for card in deck.cards()} & now.saved.keys():
                raise BadInput(f"a saved card has the id {min(taken)!r} already; give the deck another name")
            if deck.symbols:
                store.put_deck(deck)
            else:
                store.decks.remove(name)
        return deck

    def remove_deck(self, name: str) -> None:
        with self._changing() as (store, _):
            if not store.decks.remove(name):
                raise NotFound(f"there is no added deck {name[:80]!r}")

    def add_symbol(self, deck: str, symbol: Symbol, replace: bool = False) -> Symbol:
        """Put a symbol into a user's deck, which is made if it is new, and deal it onto cards.

        The symbol comes back under its full name, ``deck/name``. Cards that the deck had keep their ids. With
        ``replace``, a symbol of the same name is redrawn in its place on them.
        """
        name = check_deck_name(deck)
        if not symbol.name:
            raise BadInput("a symbol needs a name to go into a deck")
        if is_dot(symbol.strokes):
            raise BadInput("a symbol must be more than one point", code="symbol_is_a_point")
        named = thinned(Symbol(f"{name}/{symbol.name.removeprefix(f'{name}/')}", symbol.strokes))

        def grown(old: Deck) -> Deck:
            nonlocal named
            alike = [each.name for each in old.symbols if str(each.name).casefold() == str(named.name).casefold()]
            named = Symbol(alike[0], named.strokes) if alike and named.name not in alike else named
            if alike and not replace:
                raise Conflict(f"there is a symbol {named.name!r} already", code="symbol_name_used", name=named.name)
            symbols = tuple({each.name: each for each in (*old.symbols, named)}.values())
            return Deck(name, symbols, deal_more(old.hands, len(symbols)))

        self.change_deck(name, grown)
        return named

    def remove_symbol(self, full_name: str) -> None:
        """Take a symbol out of a user's deck. Its cards are withdrawn, and the last symbol takes the deck with it."""
        name = full_name.partition("/")[0]
        missing = NotFound(f"no added deck has a symbol {full_name[:80]!r}")
        if name not in self._now().decks:
            raise missing

        def shrunk(old: Deck) -> Deck:
            deck = with_symbols(old, [symbol for symbol in old.symbols if symbol.name != full_name])
            if deck.symbols == old.symbols:
                raise missing
            return Deck(name, deck.symbols, deal_more(deck.hands, len(deck.symbols)))

        self.change_deck(name, shrunk)

    def _now(self) -> Catalogue:
        known = self._known
        if self._store:
            decks, saved = self._store.decks.read(), self._store.cards.read()
            if decks is not known.decks or saved is not known.saved:
                self._known = known = Catalogue(decks, saved)
        return known

    @contextmanager
    def _changing(self) -> Iterator[tuple[CardStore, Catalogue]]:
        if self._store is None:
            raise BadInput("cards and decks cannot be changed without a data folder")
        with self._store.locked():
            yield self._store, self._now()


def check_deck_name(name: str) -> str:
    """A deck's name is also its level and the start of its symbols' names, so ours are taken."""
    name = check_name(name, "a deck's name")
    if name.casefold() in (DECK_NAME, SAVED_LEVEL, *LEVELS):
        raise BadInput(f"{name!r} is taken by the built-in deck; give the deck another name", code="deck_name_taken")
    return name


def _missing(card_id: str, message: str = "there is no saved card {!r}") -> NotFound:
    return NotFound(message.format(card_id[:80]), code="no_such_card", id=card_id[:80])


def _check_not_dealt(now: Catalogue, card_id: str, strictly: bool) -> None:
    """A saved ``Blue 5`` would be found by those who type that for ``blue-05``."""
    if card_id in now.dealt or (strictly and card_id not in now.saved and now.like(card_id, saved=False)):
        message = f"{card_id!r} is the id of a card in a deck; choose another"
        raise BadInput(message, code="card_name_in_deck", id=card_id)


def _check_unused(now: Catalogue, card_id: str, but: Card | None = None) -> None:
    if used := [card.id for card in now.like(card_id, saved=True) if card is not but]:
        name = card_id if card_id in used else used[0]
        raise Conflict(f"a saved card has the id {name!r} already", code="card_name_used", id=name)


def _check_own(saved: SavedCard, by: str | None) -> None:
    if by == ANYONE or by not in (None, saved.saved_by):
        message = f"the card {saved.card.id!r} may be changed only with the key that saved it, or an owner's"
        raise Forbidden(message, code="card_not_yours", id=saved.card.id)


def _check_level(now: Catalogue, level: str, by: str) -> None:
    """``saved`` is open to all. Any other level is its first saver's, however it is spelled."""
    others = {str(saved.card.level) for saved in now.saved.values() if saved.saved_by != by}
    if level != SAVED_LEVEL and loosely(level) in map(loosely, {*LEVELS, *now.decks, *others}):
        message = f"the level {level!r} has cards of someone else's; only the owner may add to it"
        raise Forbidden(message, code="level_not_yours", level=level)


def _check_room(now: Catalogue, new: SavedCard) -> None:
    kept = [saved for saved in now.saved.values() if saved.saved_by == new.saved_by and saved.card.id != new.card.id]
    if len(kept) >= MOST_SAVED:
        raise TooLarge(f"one caller may save {MOST_SAVED:,} cards", code="too_many_cards", most=MOST_SAVED)
    if new.saved_by and sum(saved.points for saved in (*kept, new)) > MOST_POINTS_SAVED:
        message = f"one caller's saved cards may have {MOST_POINTS_SAVED:,} points in all"
        raise TooLarge(message, code="too_many_cards", most=len(kept))


def _round_saved_cards(deck: Deck, old_cards: int, now: Catalogue) -> Deck:
    """A growing deck passes over the ids that saved cards have."""
    hands: list[Hand] = list(deck.hands[:old_cards])
    for hand in deck.hands[old_cards:]:
        while deck.card_id(len(hands) + 1) in now.saved:
            hands.append(WITHDRAWN)
        hands.append(hand)
    return replace(deck, hands=tuple(hands))
