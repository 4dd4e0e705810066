"""While games are played, a costly request that belongs to no game is answered by another process.

Parsing holds the interpreter, whichever thread does it, so a large document would stop every table for as long as it
takes. The annex has the same routes on the same data, and no guards: what comes to it has passed them here.
"""

import asyncio
import re
from collections.abc import Callable
from contextlib import AsyncExitStack, ExitStack
from dataclasses import dataclass, replace
from functools import cache, partial
from time import monotonic
from types import SimpleNamespace

from fastapi import FastAPI, Request
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ladon.service.http.access import name_of
from ladon.service.http.bodies import MAX_PICTURE_BYTES, SMALL_BYTES, UNPACED, is_json
from ladon.service.http.problems import as_problem
from ladon.service.http.services import Services
from ladon.service.logs import structured_logs
from ladon.service.pace import Pace
from ladon.service.settings import Settings

AppMaker = Callable[[Settings], FastAPI]

_NEEDS_NO_GAME = re.compile(r"POST /v1/(recognize(/track)?|count|cards/read)|PUT /v1/cards/[^/]+")
_TOLD = ("type", "method", "scheme", "path", "root_path", "query_string", "headers", "ladon.role", "ladon.caller")


@dataclass(frozen=True)
class _Answer:
    messages: list[Message]
    route: str


class Annex:
    """ASGI middleware. ``make_app`` must be one that can be pickled."""

    def __init__(self, app: ASGIApp, pace: Pace, make_app: AppMaker) -> None:
        self.app = app
        self.pace = pace
        self.make_app = make_app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_candidate = self.pace.playing and _NEEDS_NO_GAME.fullmatch(f"{scope.get('method')} {scope.get('path')}")
        if not is_candidate:
            return await self.app(scope, receive, send)
        caller, started = name_of(scope), monotonic()
        try:
            return await (self._hand_over if self._is_costly(scope, caller) else self.app)(scope, receive, send)
        finally:
            self.pace.note_work(caller, monotonic() - started)

    def _is_costly(self, scope: Scope, caller: str) -> bool:
        """A body of no stated length stays here, as does one that is too large to hold in memory."""
        headers = Headers(scope=scope)
        length = headers.get("content-length", "")
        if not length.isdecimal() or int(length) > MAX_PICTURE_BYTES:
            return False
        return (is_json(headers) and int(length) > SMALL_BYTES) or self.pace.keeps_us_busy(caller)

    async def _hand_over(self, scope: Scope, receive: Receive, send: Send) -> None:
        services: Services = scope["app"].state.services
        pool, workspace = services.vision, services.workspace
        settings = replace(
            services.settings, data_dir=workspace.data_dir, db_url=workspace.db_url, keep_games_days=None
        )
        scope[UNPACED] = True
        try:
            pool.annex.refuse_if_full()
            body = await Request(scope, receive).body()
            job = partial(_answer, self.make_app, settings, {key: scope[key] for key in _TOLD}, body)
            answer = await pool.annex.run(pool.annex_workers.run, job)
        except Exception as error:
            if (problem := as_problem(error)) is None:
                raise
            return await problem.response()(scope, receive, send)
        scope["route"] = SimpleNamespace(path=answer.route)  # for the log and the metrics
        for message in answer.messages:
            await send(message)
        return None


@cache
def _started(make_app: AppMaker, settings: Settings) -> tuple[FastAPI, asyncio.Runner, object]:
    """A worker's app, its loop, and what keeps them open until the worker ends."""
    app, runner, logs, lifespan = make_app(settings), asyncio.Runner(), ExitStack(), AsyncExitStack()
    logs.enter_context(structured_logs())
    runner.run(lifespan.enter_async_context(app.router.lifespan_context(app)))
    return app, runner, (logs, lifespan)


def _answer(make_app: AppMaker, settings: Settings, scope: Scope, body: bytes) -> _Answer:
    app, runner, _ = _started(make_app, settings)
    messages: list[Message] = []

    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    async def send(message: Message) -> None:
        messages.append(message)

    runner.run(app(scope, receive, send))
    return _Answer(messages, scope["route"].path)
