"""Reading a move or a game's options from outside, by the types of its dataclass.

`Annotated` adds to a type a ``range`` of whole numbers, a description, or one of the marks below. The service builds
its OpenAPI schemas from the same annotations.

Null counts as absent. A bad value is never echoed: it may be huge, or a NaN that no JSON reply can hold.
"""

import dataclasses
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from ladon.rules.refusals import Malformed

MAX_NAME_LENGTH = 100

Typed = TypeVar("Typed")


class Mark(Enum):
    SEAT = "one of this game's seats"
    LINE = "one line of text, not blank"
    SOMETIMES = "ignored where it does not apply, so the game checks it"
    FOUND = "filled in by the rules for the log, and never read from a client"


@dataclass(frozen=True)
class Foreign:
    """A value that the rules only carry. A game's aids check it, and the service knows its schema by this name."""

    name: str


Seat = Annotated[int, Mark.SEAT]
Line = Annotated[str, Mark.LINE]


@cache
def asked_for(kind: type) -> dict[str, tuple[Any, object]]:
    """The fields of a dataclass that a client may send, each with its type and its default, or ``...`` for none."""
    hints = get_type_hints(kind, include_extras=True)
    return {
        field.name: (hints[field.name], ... if field.default is dataclasses.MISSING else field.default)
        for field in dataclasses.fields(kind)
        if Mark.FOUND not in _unwrapped(hints[field.name])[1]
    }


def read(kind: type[Typed], value: Mapping[str, object], players: int) -> Typed:
    """Raises `Malformed`, naming the field."""
    plain: type = kind
    wanted = {name: hint for name, (hint, default) in asked_for(plain).items() if given(value, name) or default is ...}
    return kind(**{name: _checked(value.get(name), name, hint, players) for name, hint in wanted.items()})


def written(typed: object) -> dict[str, Any]:
    """For the log, from which ``kind(**written)`` reads it back."""
    return {name: value for name, value in vars(typed).items() if value is not None}


def given(value: Mapping[str, object], name: str) -> bool:
    return value.get(name) is not None


def whole_number(value: object, name: str, allowed: range) -> int:
    """JSON does not tell 3 from 3.0, so neither do we."""
    low, high = allowed[0], allowed[-1]
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high or value % 1:
        raise Malformed(f"{name} must be a whole number from {low} to {high}", name)
    return int(value)


def one_of(value: object, name: str, allowed: Collection[str]) -> str:
    if not isinstance(value, str) or value not in allowed:
        raise Malformed(f"{name} must be one of: {', '.join(allowed)}", name)
    return value


def seats(value: object, name: str, players: int) -> list[int]:
    """In order, and each once."""
    if not isinstance(value, list | tuple):
        raise Malformed(f"{name} must be a list of seats", name)
    return sorted({whole_number(seat, f"{name}[{place}]", range(players)) for place, seat in enumerate(value)})


def player_names(value: object, allowed: range) -> list[str]:
    least, most = allowed[0], allowed[-1]
    if not isinstance(value, list | tuple) or len(value) not in allowed:
        reason = f"players must be a list of {least} to {most} names"
        raise Malformed(reason, "players", code="player_count", least=least, most=most)
    return [_line(name, f"players[{seat}]") for seat, name in enumerate(value)]


def _checked(value: object, name: str, hint: Any, players: int) -> object:
    base, marks = _unwrapped(hint)
    for mark in marks:
        match mark:
            case Foreign() | Mark.SOMETIMES:
                return value
            case Mark.SEAT:
                return whole_number(value, name, range(players))
            case Mark.LINE:
                return _line(value, name)
            case range():
                return whole_number(value, name, mark)
    if get_origin(base) is Literal:
        return one_of(value, name, get_args(base))
    if get_args(base) == (Seat,):
        return seats(value, name, players)
    assert base is bool, f"{name} has a type that cannot be read"
    if not isinstance(value, bool):
        raise Malformed(f"{name} must be true or false", name)
    return value


def _unwrapped(hint: Any) -> tuple[Any, tuple[object, ...]]:
    """A type without its ``| None``, and all that `Annotated` says of it."""
    if get_origin(hint) is Annotated:
        base, marks = _unwrapped(hint.__origin__)
        return base, (*marks, *hint.__metadata__)
    if get_origin(hint) in (Union, UnionType):
        (only,) = (choice for choice in get_args(hint) if choice is not NoneType)
        return _unwrapped(only)
    return hint, ()


def _line(value: object, name: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise Malformed(f"{name} must be text, and not blank", name)
    if len(value) > MAX_NAME_LENGTH:
        raise Malformed(f"{name} is longer than the limit of {MAX_NAME_LENGTH} characters", name)
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in value):
        raise Malformed(f"{name} has a control character or half of a surrogate pair", name)
    return value
