"""Reading the fields of a move or a request that came from outside.

Null counts as absent. A bad value is never echoed: it may be huge, or a NaN that no JSON reply can hold.
"""

import unicodedata
from collections.abc import Collection

from ladon.rules.engine import Json
from ladon.rules.errors import Malformed

MAX_NAME_LENGTH = 100


def given(value: Json, name: str) -> bool:
    return value.get(name) is not None


def whole_number(value: Json, name: str, allowed: range) -> int:
    return _within(value.get(name), name, allowed)


def flag(value: Json, name: str, default: bool | None = None) -> bool:
    answer = value[name] if given(value, name) else default
    if not isinstance(answer, bool):
        raise Malformed(f"{name} must be true or false")
    return answer


def one_of(value: Json, name: str, allowed: Collection[str], default: str | None = None) -> str:
    word = value[name] if given(value, name) else default
    if not isinstance(word, str) or word not in allowed:
        raise Malformed(f"{name} must be one of: {', '.join(allowed)}")
    return word


def text(value: Json, name: str, default: str | None = None) -> str:
    return _line(value[name] if given(value, name) else default, name)


def seats(value: Json, name: str, players: int) -> list[int]:
    """An optional list of seats, in order and each once."""
    numbers = value[name] if given(value, name) else []
    if not isinstance(numbers, list | tuple):
        raise Malformed(f"{name} must be a list of seats")
    return sorted({_within(number, f"each of {name}", range(players)) for number in numbers})


def player_names(request: Json, allowed: range) -> list[str]:
    names = request.get("players")
    if not isinstance(names, list | tuple) or len(names) not in allowed:
        raise Malformed(f"players must be a list of {allowed[0]} to {allowed[-1]} names")
    return [_line(name, f"players[{seat}]") for seat, name in enumerate(names)]


def _within(value: object, where: str, allowed: range) -> int:
    """JSON does not tell 3 from 3.0, so neither do we."""
    low, high = allowed[0], allowed[-1]
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high or value % 1:
        raise Malformed(f"{where} must be a whole number from {low} to {high}")
    return int(value)


def _line(value: object, where: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise Malformed(f"{where} must be text, and not blank")
    if len(value) > MAX_NAME_LENGTH:
        raise Malformed(f"{where} is longer than the limit of {MAX_NAME_LENGTH} characters")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in value):
        raise Malformed(f"{where} has a control character or half of a surrogate pair")
    return value
