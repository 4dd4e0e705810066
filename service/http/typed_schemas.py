"""OpenAPI models made from the rules' own types: see `ladon.rules.fields` for what their annotations say."""

import inspect
import operator
from collections.abc import Sequence
from functools import cache, reduce
from types import UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints, is_typeddict

from pydantic import BaseModel, Field, create_model

from ladon.rules import fields
from ladon.rules.fields import Foreign, Mark
from ladon.rules.match import GAMES
from ladon.service.http.schemas import CardIn, CardOut, RecognitionOut, StrokesShape

Fields = dict[str, Any]

_MARKS = {
    Mark.SEAT: Field(ge=0, lt=max(rules.seats[-1] for rules in GAMES.values())),
    Mark.LINE: Field(min_length=1, max_length=fields.MAX_NAME_LENGTH),
}


class LinkOut(RecognitionOut):
    seat: int = Field(ge=0, description="Who drew it.")


_FOREIGN = {"strokes": StrokesShape, "card given": str | CardIn, "card": CardOut, "link": LinkOut}


def shape(hint: Any) -> Any:
    """The type as Pydantic should show it."""
    origin, inner = get_origin(hint), get_args(hint)
    if origin is Annotated:
        base, *marks = inner
        foreign = next((_FOREIGN[mark.name] for mark in marks if isinstance(mark, Foreign)), None)
        limits = [_constraint(mark) for mark in marks if not isinstance(mark, Foreign)]
        return reduce(lambda shown, limit: Annotated[shown, limit], limits, foreign or shape(base))
    if origin in (Union, UnionType):
        return any_of(*map(shape, inner))
    if origin in (list, Sequence):
        return list[shape(inner[0])]  # type: ignore[misc]
    return _record(hint) if is_typeddict(hint) else hint


def any_of(*shapes: Any) -> Any:
    return reduce(operator.or_, shapes)


def words(*choices: str) -> Any:
    return Literal[choices]


def replied(record: type) -> Fields:
    """A TypedDict's fields."""
    return {
        name: (shape(get_args(hint)[0]), None) if get_origin(hint) is NotRequired else (shape(hint), ...)
        for name, hint in get_type_hints(record, include_extras=True).items()
    }


def requested(kind: type) -> Fields:
    """The fields of a move or of a game's options that a client may send."""
    return {name: (shape(hint), default) for name, (hint, default) in fields.asked_for(kind).items()}


def model(name: str, members: Fields, like: type | None = None) -> type[BaseModel]:
    """Described by the docstring of ``like``."""
    doc = vars(like).get("__doc__") if like else None
    made: type[BaseModel] = create_model(name, __doc__=inspect.cleandoc(doc) if doc else None, **members)
    return made


@cache
def _record(record: type) -> type[BaseModel]:
    return model(record.__name__, replied(record), record)


def _constraint(mark: object) -> Any:
    if isinstance(mark, range):
        return Field(ge=mark[0], le=mark[-1])
    return _MARKS.get(mark, Field()) if isinstance(mark, Mark) else Field(description=str(mark))
