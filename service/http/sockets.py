"""What all our WebSockets share: the first message, heartbeats, and refusals that a page can read."""

import asyncio
import json
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
from fastapi import WebSocket, WebSocketDisconnect
from starlette.websockets import WebSocketState

from ladon.service.http.access import Role
from ladon.service.http.bodies import SMALL_BYTES, admit_json, parse_json, too_large
from ladon.service.http.problems import Problem, as_problem
from ladon.service.http.services import services_of

FIRST_MESSAGE_SECONDS = 30
CLOSE_CODE_BASE = 4000
"""A refusal closes with this plus its HTTP status: 4401, 4404 and so on."""
_PING, _PONG = '{"type":"ping"}', '{"type":"pong"}'


@asynccontextmanager
async def refusing(socket: WebSocket) -> AsyncIterator[None]:
    """Accept the socket. If the block raises, say why in one problem message, and close."""
    await socket.accept("ladon" if "ladon" in socket.scope.get("subprotocols", ()) else None)
    try:
        yield
    except WebSocketDisconnect:
        pass
    except Exception as error:
        if WebSocketState.DISCONNECTED in (socket.client_state, socket.application_state):
            return  # A send that crossed the other side's goodbye.
        problem = as_problem(error)
        with suppress(WebSocketDisconnect, RuntimeError):
            await socket.send_text(json.dumps(problem.to_json()))
            await socket.close(CLOSE_CODE_BASE + problem.status_code, problem.kind)


async def first_message(socket: WebSocket) -> dict[str, Any]:
    """The JSON object that says who is there. A socket that never sends it may not hold a place for ever."""
    # A game's socket opens with little more than a token. Only the one for recognition may bring a whole card.
    is_unknown = socket.scope["ladon.role"] == Role.STRANGER and socket.scope["path"].startswith("/v1/games/")
    try:
        async with asyncio.timeout(FIRST_MESSAGE_SECONDS):
            message = await receive(socket, SMALL_BYTES if is_unknown else None)
    except TimeoutError:
        raise Problem(408, f"no first message came within {FIRST_MESSAGE_SECONDS} seconds") from None
    if isinstance(message, bytes):
        raise Problem(422, "the first message must be a JSON object, sent as text")
    return message


async def receive(socket: WebSocket, most_bytes: int | None = None) -> dict[str, Any] | bytes:
    """The next message. A page cannot see the protocol's own pings, so ``{"type": "ping"}`` is answered here."""
    limits = services_of(socket).settings.limits
    most_bytes = min(most_bytes or limits.message_bytes, limits.message_bytes)
    while True:
        event = await socket.receive()
        if event["type"] == "websocket.disconnect":
            raise WebSocketDisconnect(event.get("code", 1005))
        if event.get("text") == _PING:  # A thousand sockets send more of these than of all else.
            await socket.send_text(_PONG)
            continue
        is_text = event.get("text") is not None
        content: bytes = event["text"].encode() if is_text else event["bytes"]
        if len(content) > most_bytes:
            raise too_large("the message", most_bytes)
        if not is_text:
            return content
        await admit_json(content, socket.scope, limits)
        if not isinstance(message := parse_json(content, "the message"), dict):
            raise Problem(422, "a text message must be a JSON object")
        if message.get("type") != "ping":
            return message
        await socket.send_text(_PONG)


async def until_one_ends(*jobs: Coroutine[Any, Any, None]) -> None:
    """Run a socket's reader and writer side by side. The first to end, or to fail, ends the rest."""

    async def run(job: Coroutine[Any, Any, None]) -> None:
        await job
        group.cancel_scope.cancel()

    try:
        async with anyio.create_task_group() as group:
            for job in jobs:
                group.start_soon(run, job)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
