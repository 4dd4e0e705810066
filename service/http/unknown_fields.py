"""Fields that we do not know are never refused, since released programs may send them. The reply names them.

What is known comes from the body's declared schema, so no endpoint has anything to do.
"""

import json
from collections.abc import Callable, Coroutine, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice
from typing import Annotated, Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import TypeAdapter

from ladon.service.http.problems import as_problem

MOST_NAMED = 50
_LONGEST_NAME = 100
_MOST_ITEMS = 1000
"""How far into a list we look, if its schema sets no limit."""

Schema = dict[str, Any]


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
    most_items: int = _MOST_ITEMS

    def unknown_in(self, value: object) -> list[str]:
        """Paths such as ``scorring`` and ``card.symbols[2].nmae``."""
        return list(islice(self._unknown(value, ""), MOST_NAMED))

    def _unknown(self, value: object, path: str) -> Iterator[str]:
        if isinstance(value, list) and self.items:
            for place, item in enumerate(value[: self.most_items]):
                if isinstance(item, dict) or self.items.items:  # Points are many, and mostly bare lists.
                    yield from self.items._unknown(item, f"{path}[{place}]")
        elif isinstance(value, dict) and self.forms:
            fitting = [form for form in self.forms if all(value.get(k, v[0]) in v for k, v in form.tags.items())]
            forms = fitting or self.forms
            is_open = any(form.is_open for form in forms)
            for name in [name for form in forms for name in form.fields if name in value] if is_open else value:
                where = f"{path}.{name[:_LONGEST_NAME]}" if path else name[:_LONGEST_NAME]
                known = [form.fields[name] for form in forms if name in form.fields]
                if not known:
                    yield where
                elif inner := next(filter(None, known), None):
                    yield from inner._unknown(value[name], where)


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
            shape.items, shape.most_items = items, option.get("maxItems", _MOST_ITEMS)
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


class NamesIgnored(APIRoute):
    """The class of every route that takes JSON. It adds ``ignored`` to a reply that is an object, a refusal's too."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_and_name(request: Request) -> Response:
            try:
                reply = await handle(request)
            except Exception as error:
                if not (ignored := self._unknown_in(request)) or (problem := as_problem(error)) is None:
                    raise
                return _naming(ignored, problem.response())
            return _naming(self._unknown_in(request), reply)

        return handle_and_name

    @cached_property
    def _shape(self) -> Shape:
        declared = self.body_field and self.body_field.field_info
        return shape_of.__wrapped__(Annotated[declared.annotation, declared]) if declared else Shape()

    def _unknown_in(self, request: Request) -> list[str]:
        # Starlette keeps the body there once FastAPI has parsed it. Asking for it would parse one of another type too.
        body = getattr(request, "_json", None)
        return self._shape.unknown_in(body) if isinstance(body, dict) else []


def naming_ignored(kind: Any, given: object, answer: Callable[[], Response]) -> Response:
    """The same, for a body that is parsed later than FastAPI would."""
    ignored = shape_of(kind).unknown_in(given) if isinstance(given, dict) else []
    try:
        return _naming(ignored, answer())
    except Exception as error:
        if not ignored or (problem := as_problem(error)) is None:
            raise
        return _naming(ignored, problem.response())


def _naming(ignored: list[str], reply: Response) -> Response:
    if ignored and "json" in reply.headers.get("content-type", "") and getattr(reply, "body", b"")[:1] == b"{":
        reply.body = json.dumps({**json.loads(bytes(reply.body)), "ignored": ignored}, separators=(",", ":")).encode()
        reply.headers["content-length"] = str(len(reply.body))
    return reply
