"""Users' decks and saved cards, as JSON files in the data folder: decks/NAME.json and cards/ID.json."""

import json
import logging
import os
import re
import tempfile
import threading
import unicodedata
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from ladon.datasets.cards import SYMBOLS_ON_A_CARD, Card, Symbol, parse_card, parse_symbol, read_json_file
from ladon.datasets.errors import BadInput, NotFound

FORMAT = 1
NAME = re.compile(r"\w[\w -]{0,63}(?<! )")
WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)

Hand = tuple[int, ...]
"""The five symbols of a card, as places in a list of symbols."""

T = TypeVar("T")
log = logging.getLogger(__name__)
_editing = threading.Lock()


@dataclass(frozen=True)
class Deck:
    name: str
    symbols: tuple[Symbol, ...]
    hands: tuple[Hand, ...]

    def cards(self) -> list[Card]:
        return [
            Card(tuple(self.symbols[place] for place in hand), f"{self.name}-{number:02}", self.name)
            for number, hand in enumerate(self.hands, start=1)
        ]


def check_name(name: str, what: str) -> str:
    """A name that is safe as a file's name on every system, and as part of a URL."""
    name = unicodedata.normalize("NFC", name)
    if not NAME.fullmatch(name) or len(name.encode()) > 200:
        raise BadInput(f"{what} must be 1 to 64 letters, digits, spaces, '-' or '_', and start with a letter or digit")
    if WINDOWS_DEVICES.fullmatch(name):
        raise BadInput(f"{what} cannot be {name!r}, which Windows keeps for a device")
    return name


class Shelf:
    def __init__(self, data_dir: Path) -> None:
        self._decks = _Folder(data_dir / "decks", "added deck", _parse_deck)
        self._cards = _Folder(data_dir / "cards", "saved card", _parse_saved_card)

    def decks(self) -> list[Deck]:
        return self._decks.read()

    def cards(self) -> list[Card]:
        return self._cards.read()

    def put_deck(self, deck: Deck) -> None:
        symbols = [symbol.to_json() for symbol in deck.symbols]
        self._decks.write(deck.name, {"name": deck.name, "symbols": symbols, "cards": deck.hands})

    def put_card(self, card: Card) -> None:
        self._cards.write(str(card.id), card.to_json())

    def remove_deck(self, name: str) -> None:
        self._decks.remove(name)

    def remove_card(self, card_id: str) -> None:
        self._cards.remove(card_id)

    def locked(self) -> AbstractContextManager[object]:
        """Hold this from reading a deck to writing it back, or two threads may lose each other's change."""
        return _editing


class _Folder(Generic[T]):
    """One kind of file. Each is parsed once for each time that it changes."""

    def __init__(self, path: Path, kind: str, parse: Callable[[dict[str, Any]], T]) -> None:
        self._path = path
        self._kind = kind
        self._parse = parse
        self._parsed: dict[tuple[Path, int, int, int], T | None] = {}

    def read(self) -> list[T]:
        known, current = self._parsed, {}
        for file in sorted(self._path.glob("[!.]*.json")):
            try:
                status = file.stat()
            except FileNotFoundError:
                continue
            stamp = (file, status.st_ino, status.st_mtime_ns, status.st_size)
            current[stamp] = known[stamp] if stamp in known else self._load(file)
        self._parsed = current
        return [value for value in current.values() if value is not None]

    def write(self, name: str, value: dict[str, Any]) -> None:
        """Readers see the old file or the new one, never a part."""
        try:
            self._path.mkdir(parents=True, exist_ok=True)
            handle, draft = tempfile.mkstemp(dir=self._path, prefix=".", suffix=".part")
            with os.fdopen(handle, "w", encoding="utf-8") as file:
                json.dump({"format": FORMAT, **value}, file, ensure_ascii=False)
                file.flush()
                os.fsync(handle)
            Path(draft).replace(self._path / f"{name}.json")
        except OSError as error:
            raise BadInput(f"cannot write to {self._path}: {error.strerror}") from error

    def remove(self, name: str) -> None:
        file = next((file for file in self._path.glob("*.json") if file.stem == name), None)
        if file is None:
            raise NotFound(f"there is no {self._kind} {name[:80]!r}")
        file.unlink(missing_ok=True)

    def _load(self, file: Path) -> T | None:
        """One damaged file must not take every other card with it, so it is reported and left where it is."""
        try:
            value = read_json_file(file)
            if not isinstance(value, dict) or value.get("format") != FORMAT:
                raise BadInput(f'it has no "format": {FORMAT}; a newer release may have written it')
            return self._parse(value)
        except BadInput as error:
            log.warning("Left out the %s in %s: %s", self._kind, file, error)
            return None


def _parse_saved_card(value: dict[str, Any]) -> Card:
    card = parse_card(value)
    if not (card.id and card.level):
        raise BadInput('a saved card needs "id" and "level"')
    return card


def _parse_deck(value: dict[str, Any]) -> Deck:
    name, symbols, hands = value.get("name"), value.get("symbols"), value.get("cards")
    if not (isinstance(name, str) and isinstance(symbols, list) and isinstance(hands, list)):
        raise BadInput('a deck needs "name", "symbols" and "cards"')
    if not all(_is_hand(hand, len(symbols)) for hand in hands):
        raise BadInput("each card must list the places of five of the deck's symbols")
    check_name(name, "a deck's name")
    return Deck(name, tuple(parse_symbol(symbol) for symbol in symbols), tuple(tuple(hand) for hand in hands))


def _is_hand(value: object, symbols: int) -> bool:
    return (
        isinstance(value, list)
        and len(value) == SYMBOLS_ON_A_CARD
        and all(isinstance(place, int) and 0 <= place < symbols for place in value)
    )
