"""Symbols and cards, and reading them from JSON. A symbol given as a picture becomes strokes here."""

import base64
import json
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from ladon.datasets.errors import BadInput, UnreadableFormat, errors_within
from ladon.datasets.files import open_named
from ladon.datasets.strokes import Strokes, parse_strokes

T = TypeVar("T")

SYMBOLS_ON_A_CARD = 5
LONGEST_NAME = 200

_NO_SPACES = str.maketrans("", "", " \t\r\n\v\f")


@dataclass(frozen=True)
class Symbol:
    name: str | None
    """Confirmed gestures with this label count as further examples of the symbol."""
    strokes: Strokes
    directed: bool | None = None
    """In a vocabulary: whether its direction of travel and its angle count, if it says."""
    reject: bool = False
    """In a vocabulary: it is a drawing to ignore."""
    other_ways: tuple[Strokes, ...] = ()
    """Of drawing a built-in symbol."""

    def to_json(self) -> dict[str, Any]:
        marks = {"directed": self.directed, "reject": self.reject or None}
        return {"name": self.name, "strokes": self.strokes} | {k: v for k, v in marks.items() if v is not None}


@dataclass(frozen=True)
class Card:
    symbols: tuple[Symbol, ...]
    id: str | None = None
    level: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {"id": self.id, "level": self.level, "symbols": [symbol.to_json() for symbol in self.symbols]}


def parse_card(value: object) -> Card:
    """Check a card that came from outside. Its ``id`` is only a caption: it need not be the deck's card of that id."""
    if not isinstance(value, dict) or not isinstance(value.get("symbols"), list | tuple):
        raise BadInput('a card must be the id of a card in the deck, or {"symbols": [five symbols]}')
    given = value["symbols"]
    if len(given) != SYMBOLS_ON_A_CARD:
        raise BadInput(f"a card must have exactly five (5) symbols, and this one has {len(given)}")
    symbols = tuple(parse_symbol(symbol, f"symbol {number}") for number, symbol in enumerate(given, start=1))
    return Card(symbols, _text(value.get("id"), "the card's id"), _text(value.get("level"), "the card's level"))


def parse_symbol(value: object, where: str = "the symbol") -> Symbol:
    """Check one symbol, and trace it if it is a picture. ``where`` names it in errors."""
    if not isinstance(value, dict):
        raise BadInput(f'{where} must be an object with "strokes" or "image"')
    name = _text(value.get("name"), f"the name of {where}")
    given_strokes, given_image = value.get("strokes"), value.get("image")
    if (given_strokes is None) == (given_image is None):
        raise BadInput(f'{where} must have either "strokes" or "image"')
    if given_image is not None:
        from ladon.datasets.tracing.tracer import trace_picture  # OpenCV loads only for a card of pictures

        return Symbol(name, _read_base64(given_image, f"the image of {where}", trace_picture))
    strokes = parse_strokes(given_strokes, f"{where}: strokes")
    if not strokes:
        raise BadInput(f"{where} has no points in its strokes")
    return Symbol(name, strokes)


def picture_pixels(value: object, what: str) -> int:
    """How many pixels tracing a symbol's base64 ``image`` would decode, from its header alone."""
    from ladon.datasets.tracing.ink_map import open_picture

    picture = _read_base64(value, what, open_picture)
    return picture.width * picture.height


def read_card_file(path: Path) -> Card:
    """A card from a JSON file. Errors name the file."""
    value = read_json_file(path)
    with errors_within(path):
        return parse_card(value)


def read_json_file(path: Path) -> object:
    """JSON as editors save it: UTF-8, UTF-16 or UTF-32, with or without a byte-order mark."""
    with open_named(path) as file:
        data = file.read()
    try:
        return json.loads(data)
    except UnicodeDecodeError as error:
        raise UnreadableFormat(f"{path}: not JSON text in UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path}: not valid JSON ({error})") from error


def _text(value: object, what: str) -> str | None:
    """Optional text that any database and any JSON reply can carry."""
    if value is None:
        return None
    if not isinstance(value, str) or len(value) > LONGEST_NAME:
        raise BadInput(f"{what} must be text of at most {LONGEST_NAME} characters")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in value):
        raise BadInput(f"{what} has a control character in it")
    return value


def _read_base64(value: object, what: str, read: Callable[[bytes], T]) -> T:
    if not isinstance(value, str):
        raise BadInput(f"{what} must be a PNG or JPEG in base64")
    encoded = value.partition(",")[2] if value.startswith("data:") else value
    encoded = encoded.translate(_NO_SPACES).rstrip("=")
    try:
        data = base64.b64decode(encoded + "=" * (-len(encoded) % 4), altchars="-_", validate=True)
    except ValueError as error:
        raise BadInput(f"{what} is not valid base64") from error
    with errors_within(what):
        return read(data)
