"""Users' decks and saved cards, as JSON files in the data folder's decks/ and cards/."""

import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ladon.datasets.cards.card import SYMBOLS_ON_A_CARD, Card, Symbol, parse_card, parse_symbol
from ladon.datasets.cards.json_folder import JsonFolder
from ladon.datasets.cards.names import check_name
from ladon.datasets.data_folder import make_data_folder
from ladon.datasets.errors import BadInput

FORMAT = 1
FORMAT_WITH_WITHDRAWN_CARDS = 2
LOCK_SECONDS = 10

Hand = tuple[int, ...]
"""The five symbols of a card, as places in a list of symbols."""
WITHDRAWN: Hand = ()
"""In place of a card that lost a symbol. People may have printed it, so its number is never given to another."""

_editing = threading.Lock()


@dataclass(frozen=True)
class Deck:
    name: str
    symbols: tuple[Symbol, ...]
    hands: tuple[Hand, ...]

    def card_id(self, number: int) -> str:
        return f"{self.name}-{number:02}"

    def cards(self) -> list[Card]:
        return [
            Card(tuple(self.symbols[place] for place in hand), self.card_id(number), self.name)
            for number, hand in enumerate(self.hands, start=1)
            if hand != WITHDRAWN
        ]


@dataclass(frozen=True)
class SavedCard:
    card: Card
    saved_by: str | None
    """None for the owner."""

    @cached_property
    def points(self) -> int:
        return sum(len(stroke) for symbol in self.card.symbols for stroke in symbol.strokes)


class CardStore:
    def __init__(self, data_dir: Path) -> None:
        self._data_dir = data_dir
        self.decks = JsonFolder(data_dir / "decks", "added deck", _parse_deck)
        self.cards = JsonFolder(data_dir / "cards", "saved card", _parse_saved_card)

    def put_deck(self, deck: Deck) -> None:
        version = FORMAT_WITH_WITHDRAWN_CARDS if WITHDRAWN in deck.hands else FORMAT
        symbols = [symbol.to_json() for symbol in deck.symbols]
        self.decks.write(deck.name, {"format": version, "name": deck.name, "symbols": symbols, "cards": deck.hands})

    def put_card(self, saved: SavedCard, was: str | None = None) -> None:
        by = {"saved_by": saved.saved_by} if saved.saved_by else {}
        self.cards.write(str(saved.card.id), {"format": FORMAT, **saved.card.to_json(), **by}, was)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold this from reading to writing, or two threads or processes may lose each other's change."""
        from filelock import FileLock

        make_data_folder(self._data_dir)
        with _editing, FileLock(self._data_dir / ".cards.lock", timeout=LOCK_SECONDS):
            yield


def _checked(value: object, *formats: int) -> dict[str, Any]:
    if not isinstance(value, dict) or value.get("format") not in formats:
        raise BadInput(f'it has no "format": {FORMAT}; a newer release may have written it')
    return value


def _parse_saved_card(value: object) -> tuple[str, SavedCard]:
    card, saved_by = parse_card(value), _checked(value, FORMAT).get("saved_by")
    if not (card.id and card.level):
        raise BadInput('a saved card needs "id" and "level"')
    return unicodedata.normalize("NFC", card.id), SavedCard(card, saved_by if isinstance(saved_by, str) else None)


def _parse_deck(value: object) -> tuple[str, Deck]:
    name, symbols, hands = map(_checked(value, FORMAT, FORMAT_WITH_WITHDRAWN_CARDS).get, ("name", "symbols", "cards"))
    if not (isinstance(name, str) and isinstance(symbols, list) and isinstance(hands, list)):
        raise BadInput('a deck needs "name", "symbols" and "cards"')
    for hand in hands:
        is_five = isinstance(hand, list) and len(hand) in (len(WITHDRAWN), SYMBOLS_ON_A_CARD)
        if not (is_five and all(isinstance(place, int) and 0 <= place < len(symbols) for place in hand)):
            raise BadInput("each card must list the places of five of the deck's symbols")
    name = check_name(name, "a deck's name")
    return name, Deck(name, tuple(parse_symbol(symbol) for symbol in symbols), tuple(tuple(hand) for hand in hands))
