"""Routes whose JSON may be large. Parsing holds the interpreter in whichever thread, so a worker does that too."""

import re
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError

from ladon.service.http.access import COUNT_REQUESTS
from ladon.service.http.bodies import SMALL_BYTES, parse_json
from ladon.service.http.problems import as_problem
from ladon.service.http.services import services_of
from ladon.service.http.unknown_fields import shape_of
from ladon.service.pools import Pools

M = TypeVar("M", bound=BaseModel)

_FEW_OBJECTS = 64
_MAY_HOLD_A_PICTURE = re.compile(rb'"image"\s*:\s*"|\\u006')  # An escape can spell the field's name too.


class UnparsedJson(APIRoute):
    """The endpoint gets its body as bytes, to hand to ``answer_json``."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_unparsed(request: Request) -> Response:
            request.scope.pop(COUNT_REQUESTS, None)  # It delays no move, and the line for a worker has its own limit.
            return await handle(_Unparsed(request.scope, request.receive))

        return handle_unparsed


class _Unparsed(Request):
    async def json(self) -> bytes:
        return await self.body()


async def answer_json(request: Request, kind: type[BaseModel], job: Callable[..., Response], *more: object) -> Response:
    """The reply of ``job(body, workspace, *more)``, with the body parsed. ``kind`` says which fields it may have."""
    services, text = services_of(request), await request.body()
    reply: Response = await runner_for(text, services.pools)(_answer, text, kind, job, services.workspace, *more)
    return reply


def runner_for(text: bytes, pools: Pools) -> Callable[..., Awaitable[Any]]:
    """A drawing and a few symbols take milliseconds, and stay in this process. Anything more goes to a worker."""
    is_costly = len(text) > SMALL_BYTES or text.count(b"{") > _FEW_OBJECTS or _MAY_HOLD_A_PICTURE.search(text)
    return pools.run if is_costly else pools.drawings.run


def _answer(text: bytes, kind: type[BaseModel], job: Callable[..., Response], *more: object) -> Response:
    given = parse_json(text, "the body")
    shape_of(kind).check(given)
    return job(given, *more)


def validated(kind: type[M], given: object) -> M:
    """With the refusals that FastAPI would give."""
    try:
        return kind.model_validate(given, from_attributes=True)
    except ValidationError as error:
        faults = [{**fault, "loc": ("body", *fault["loc"])} for fault in error.errors()]
        raise as_problem(RequestValidationError(faults)) from None
