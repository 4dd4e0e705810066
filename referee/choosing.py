"""What a caller asks a drawing to be recognised among: a card, or symbols of their own."""

import difflib
import hashlib
import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ladon.datasets.cards.card import LONGEST_NAME, Card, Symbol, read_json_file
from ladon.datasets.cards.card_limits import accept_card, accept_symbol, check_pictures
from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.errors import BadInput, NotFound, TooLarge, refuse_unknown
from ladon.datasets.gestures.formats.records import tidy_name
from ladon.datasets.lru_cache import LruCache
from ladon.models.matcher.built_in import built_in
from ladon.models.vocabulary import FEWEST_SYMBOLS, MOST_SYMBOLS, Choices, Vocabulary
from ladon.referee.recogniser import Recogniser

MOST_POINTS = 200_000
"""Of all the symbols that one request spells out."""

_MARKS = ("directed", "reject")
_POINT_BYTES = 20
_USUAL_POINTS = 100
"""A symbol counts as no less in the caches, for what the matcher keeps of it."""


@dataclass(frozen=True)
class _Checked:
    given: object
    """A copy of the list as it came."""
    vocabulary: Vocabulary
    named: list[Symbol]
    """What its names stood for."""


# Programs send the same symbols with every drawing, and checking or tracing them costs more than recognising it.
_cards = LruCache[Card](MOST_POINTS // 2)
_vocabularies = LruCache[_Checked](3 * MOST_POINTS)


def choose(
    library: CardLibrary, recogniser: Recogniser, card: object, symbols: object = None, directed: object = None
) -> Choices:
    """Checks what came from outside. ``card`` is an id, parsed JSON, or a card that has been checked already."""
    if not isinstance(directed, bool | None):
        raise BadInput("directed must be true or false")
    if (card is None) == (symbols is None):
        raise BadInput('give either "card" or "symbols"' + (", not both" if card is not None else ""))
    if symbols is not None:
        return _vocabulary(library, recogniser, symbols, directed)
    known = card if isinstance(card, Card) else library.get(card) if isinstance(card, str) else _card(card)
    return Vocabulary(known.symbols, directed=True, card=known) if directed else known


def read_symbols(options: Sequence[str]) -> list[object]:
    """As commands take them: each is a JSON file, a folder of drawings, or names with commas between."""
    return [symbol for given in options for symbol in _listed(given)]


def _listed(given: str) -> list[object]:
    from ladon.datasets.cards.symbol_files import read_symbol_files

    if given.lower().endswith(".json"):
        value = read_json_file(Path(given))
        listed = value.get("symbols") if isinstance(value, dict) else value
        if not isinstance(listed, list):
            raise BadInput(f'{given} must hold a list of symbols, or {{"symbols": [...]}}')
        return listed
    if "," not in given and given and Path(given).is_dir():
        drawn = [file.symbol for file in read_symbol_files(Path(given), "")]
        return [Symbol(str(symbol.name).removeprefix("/"), symbol.strokes) for symbol in drawn]
    return [name.strip() for name in given.split(",") if name.strip()]


def as_lists(value: object) -> object:
    """Strokes with lists in place of any NumPy arrays."""
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [part if type(part) in (float, int) else as_lists(part) for part in value]
    return value.item() if isinstance(value, np.generic) else value


def _card(given: object) -> Card:
    symbols = given.get("symbols") if isinstance(given, dict) else None
    if not (isinstance(symbols, list | tuple) and any(isinstance(one, dict) and "image" in one for one in symbols[:5])):
        return accept_card(given)  # Checking five symbols' strokes costs no more than hashing them.
    if (card := _cards.get(key := _digest(given))) is None:
        card = accept_card(given)
        _cards.put(key, card, _weight(card.symbols))
    return card


def _vocabulary(library: CardLibrary, recogniser: Recogniser, given: object, directed: bool | None) -> Vocabulary:
    if not isinstance(given, list | tuple):
        raise BadInput("symbols must be a list, each a symbol or the name of one")
    if not FEWEST_SYMBOLS <= len(given) <= MOST_SYMBOLS:
        fault = TooLarge if len(given) > MOST_SYMBOLS else BadInput
        raise fault(f"symbols must be a list of {FEWEST_SYMBOLS} to {MOST_SYMBOLS}, and this one has {len(given):,}")
    names = [_name_alone(item) for item in given]
    named = [_look_up(name, library, recogniser) for name in names if name is not None]
    # Comparing a long list is quicker than hashing it, so only some of it makes the key.
    key = _digest((given[:: 1 + len(given) // 8], len(given), directed))
    if (checked := _vocabularies.get(key)) and checked.named == named and _is_same(checked.given, given):
        return checked.vocabulary
    check_pictures(given, "the symbols'")
    found, points = iter(named), 0
    symbols = []
    for number, (item, name) in enumerate(zip(map(_as_json, given), names, strict=True), start=1):
        if isinstance(item, Mapping) and not is_our_own(item):
            refuse_unknown(item, ("name", "strokes", "image", *_MARKS), f"symbols[{number - 1}]")
        symbol = accept_symbol(item, f"symbol {number}") if name is None else next(found)
        symbols.append(replace(symbol, **marks) if (marks := _marks(item, f"symbol {number}")) else symbol)
        if (points := points + (name is None) * sum(map(len, symbol.strokes))) > MOST_POINTS:
            raise TooLarge(f"the symbols have more than the limit of {MOST_POINTS:,} points in all")
    vocabulary = Vocabulary(tuple(symbols), directed)
    copy = _pickled(given)
    weight = _weight(symbols) + len(copy) // _POINT_BYTES
    _vocabularies.put(key, _Checked(pickle.loads(copy), vocabulary, named), weight)
    return vocabulary


def is_our_own(value: Mapping[str, object]) -> bool:
    """A Recognition or an exported gesture, which is taken as it is for the sake of its strokes."""
    return {"probabilities", "sure"} <= value.keys() or {"writer", "labelled_by"} <= value.keys()


def _name_alone(item: object) -> str | None:
    """Of a symbol that is given by its name, perhaps with marks, and with no drawing."""
    if isinstance(item, dict) and item.get("strokes") is None and item.get("image") is None:
        item = item.get("name")
    return item if isinstance(item, str) else None


def _marks(item: object, where: str) -> dict[str, Any]:
    marks = {mark: item[mark] for mark in _MARKS if item.get(mark) is not None} if isinstance(item, Mapping) else {}
    if wrong := [mark for mark, value in marks.items() if not isinstance(value, bool)]:
        raise BadInput(f"{where}: {wrong[0]} must be true or false")
    return marks


def _look_up(name: str, library: CardLibrary, recogniser: Recogniser) -> Symbol:
    """A deck's symbol comes first, then a built-in one, and then a label."""
    if len(name) > LONGEST_NAME:
        raise BadInput(f"a symbol's name must be text of at most {LONGEST_NAME} characters")
    symbol = library.symbol(name) or library.symbol(tidy_name(name)) or built_in().get(name)
    if symbol := symbol or recogniser.labelled(name):
        return symbol
    known = [*built_in(), *(symbol.name for symbol in library.symbols() if symbol.name)]
    near = [full for full in known if full.partition("/")[2] == name] or difflib.get_close_matches(name, known, 1, 0.8)
    hint = f"; did you mean {near[0]!r}?" if near else ""
    message = f"no deck has a symbol {name!r}, and no confirmed gesture has that label{hint}"
    raise NotFound(message, code="unknown_symbol", name=name)


def _is_same(kept: object, given: object) -> bool:
    try:
        return kept == given
    except ValueError:  # Arrays have no plain equality.
        return _pickled(kept) == _pickled(given)


def _as_json(item: object) -> object:
    item = item.to_json() if isinstance(item, Symbol) else item
    return {**item, "strokes": as_lists(item.get("strokes"))} if isinstance(item, Mapping) else item


def _digest(value: object) -> bytes:
    return hashlib.sha256(_pickled(value)).digest()


def _pickled(value: object) -> bytes:
    try:
        return pickle.dumps(value)
    except (pickle.PicklingError, TypeError, AttributeError, RecursionError):
        raise BadInput("a card and its symbols must be made of plain lists, dicts, numbers and text") from None


def _weight(symbols: Sequence[Symbol]) -> int:
    return sum(max(_USUAL_POINTS, sum(map(len, symbol.strokes))) for symbol in symbols)
