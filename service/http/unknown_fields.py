"""A field that we do not know is refused: passing over a misspelt option would give a wrong result as sure.

What is known comes from the declared schemas, so no endpoint has anything to do.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any

from fastapi import params
from fastapi.dependencies.utils import get_flat_params
from pydantic import TypeAdapter
from starlette.requests import HTTPConnection

from ladon.datasets.errors import refuse_unknown
from ladon.service.http.bodies import is_json
from ladon.service.http.game_schemas import ListedGame
from ladon.service.http.problems import Problem
from ladon.service.http.schemas import CardOut, VideoRecognitionOut
from ladon.service.http.typed_schemas import LinkOut
from ladon.service.labelling.gesture_schemas import GestureOut, ModelOut

Schema = dict[str, Any]

_OUR_REPLIES = [
    ({name for name, member in reply.model_fields.items() if member.is_required()}, reply.model_fields.keys())
    for reply in (CardOut, LinkOut, VideoRecognitionOut, GestureOut, ListedGame, ModelOut)
]
"""What a program may send back as it got it: the fields that each always has, and all that it may have."""


@dataclass
class _Form:
    """One of the objects that may stand in some place."""

    fields: "dict[str, Shape | None]"
    tags: dict[str, list[object]]
    """The values that tell it from the others, such as a move's ``type``."""
    is_open: bool


@dataclass
class Shape:
    """A schema, cut down to the places where an unknown field can be."""

    forms: list[_Form] = field(default_factory=list)
    items: "Shape | None" = None

    def check(self, value: object, path: str = "") -> None:
        """Refuse the first unknown field, by a path such as ``card.symbols[2].nmae``."""
        if isinstance(value, list) and self.items:
            for place, item in enumerate(value):
                if isinstance(item, dict) or self.items.items:  # Points are many, and mostly bare lists.
                    self.items.check(item, f"{path}[{place}]")
        elif isinstance(value, dict) and self.forms:
            forms = self.forms
            if len(forms) > 1:
                forms = [form for form in forms if all(value.get(k, v[0]) in v for k, v in form.tags.items())] or forms
            known = forms[0].fields if len(forms) == 1 else {k: v for form in forms for k, v in form.fields.items()}
            if not value.keys() <= known.keys() and not any(form.is_open for form in forms):
                ours = _sent_back(value)
                refuse_unknown([name for name in value if name not in ours], known, path)
            for name, inner in known.items():
                if inner and name in value:
                    inner.check(value[name], f"{path}.{name}" if path else name)


def _sent_back(value: dict[str, object]) -> set[str]:
    """The fields of any reply of ours that this holds the most of."""
    return {name for always, ever in _OUR_REPLIES if 3 * len(always & value.keys()) > 2 * len(always) for name in ever}


@cache
def shape_of(kind: Any) -> Shape:
    schema = TypeAdapter(kind).json_schema()
    return _shape(schema, schema.get("$defs", {}), ()) or Shape()


def _shape(schema: Schema, named: dict[str, Schema], within: tuple[str, ...]) -> Shape | None:
    shape = Shape()
    for option, inside in _options(schema, named, within):
        if "properties" in option or option.get("type") == "object":
            properties = option.get("properties", {})
            fields = {name: _shape(inner, named, inside) for name, inner in properties.items()}
            tags = {name: values for name, inner in properties.items() if (values := _values(inner, named))}
            shape.forms.append(_Form(fields, tags, bool(option.get("additionalProperties"))))
        elif items := option.get("items") and _shape(option["items"], named, inside):
            shape.items = items
    return shape if shape.items or any(not form.is_open or any(form.fields.values()) for form in shape.forms) else None


def _options(
    schema: Schema, named: dict[str, Schema], within: tuple[str, ...]
) -> Iterator[tuple[Schema, tuple[str, ...]]]:
    """A union's members. ``within`` holds the references followed so far, which ends a schema that contains itself."""
    if reference := schema.get("$ref"):
        if reference not in within:
            yield from _options(named[reference.rpartition("/")[2]], named, (*within, reference))
    elif members := schema.get("anyOf") or schema.get("oneOf"):
        for member in members:
            yield from _options(member, named, within)
    else:
        yield schema, within


def _values(schema: Schema, named: dict[str, Schema]) -> list[object]:
    schema = named[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    return [schema["const"]] if "const" in schema else list(schema.get("enum", ()))


async def refuse_unknown_fields(connection: HTTPConnection) -> None:
    """A dependency of the whole app: for JSON, for forms, and for the query of a request that is no mere reading."""
    if connection.scope.get("method", "GET") == "GET":
        return
    route = connection.scope["route"]
    if connection.query_params:
        refuse_unknown(connection.query_params, [each.alias for each in get_flat_params(route.dependant)])
    # Starlette keeps the body in these once FastAPI has read it. Asking for it would parse one of another type too.
    form, text, parsed = (getattr(connection, kept, None) for kept in ("_form", "_body", "_json"))
    if isinstance(declared := route.body_field and route.body_field.field_info, params.Form):
        _body_shape(declared).check(dict.fromkeys(form or ()))
    elif declared and text and not is_json(connection.headers):
        raise Problem(415, "send the body as JSON, with Content-Type: application/json")
    elif declared:
        _body_shape(declared).check(parsed)


@cache
def _body_shape(declared: Any) -> Shape:
    return shape_of(Annotated[declared.annotation, declared])
