"""What all our WebSockets share: the first message, heartbeats, and refusals that a page can read."""

import asyncio
import json
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
from fastapi import WebSocket, WebSocketDisconnect
from starlette.websockets import WebSocketState

from ladon.service.bodies import check_json, too_large
from ladon.service.dependencies import services_of
from ladon.service.problems import Problem, as_problem

FIRST_MESSAGE_SECONDS = 30
CLOSE_CODE_BASE = 4000
"""A refusal closes with this plus its HTTP status: 4401, 4404 and so on."""


@asynccontextmanager
async def refusing(socket: WebSocket) -> AsyncIterator[None]:
    """Accept the socket. If the block raises, say why in one problem message, and close."""
    await socket.accept()
    try:
        yield
    except WebSocketDisconnect:
        pass
    except Exception as error:
        if WebSocketState.DISCONNECTED in (socket.client_state, socket.application_state):
            return  # A send that crossed the other side's goodbye.
        if (problem := as_problem(error)) is None:
            raise
        with suppress(WebSocketDisconnect, RuntimeError):
            await socket.send_text(json.dumps(problem.to_json()))
            await socket.close(CLOSE_CODE_BASE + problem.status_code, problem.kind)


async def first_message(socket: WebSocket) -> dict[str, Any]:
    """The JSON object that says who is there. A socket that never sends it may not hold a place for ever."""
    try:
        async with asyncio.timeout(FIRST_MESSAGE_SECONDS):
            message = await receive(socket)
    except TimeoutError:
        raise Problem(408, f"no first message came within {FIRST_MESSAGE_SECONDS} seconds", "silent") from None
    if isinstance(message, bytes):
        raise Problem(422, "the first message must be a JSON object, sent as text")
    return message


async def receive(socket: WebSocket) -> dict[str, Any] | bytes:
    """The next message. A page cannot see the protocol's own pings, so ``{"type": "ping"}`` is answered here."""
    limits = services_of(socket).settings.limits
    while True:
        event = await socket.receive()
        if event["type"] == "websocket.disconnect":
            raise WebSocketDisconnect(event.get("code", 1005))
        is_text = event.get("text") is not None
        content: bytes = event["text"].encode() if is_text else event["bytes"]
        if len(content) > limits.message_bytes:
            raise too_large("the message", limits.message_bytes)
        if not is_text:
            return content
        message = _parse(content, limits.json_depth)
        if message.get("type") != "ping":
            return message
        await socket.send_json({"type": "pong"})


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


def _parse(text: bytes, depth: int) -> dict[str, Any]:
    check_json(text, depth)
    try:
        message = json.loads(text)
    except ValueError as error:
        raise Problem(422, f"the message is not JSON: {error}") from None
    if not isinstance(message, dict):
        raise Problem(422, "a text message must be a JSON object")
    return message
