"""The costliest requests that the limits let through, and one caller who keeps sending them."""

import asyncio
import io
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import cycle

import numpy as np
import PIL.Image

from ladon.bench.service.harness import Client, Running, multipart
from ladon.datasets.strokes import MAX_POINTS
from ladon.referee import palm_aids
from ladon.service.settings import Limits
from ladon.vision.frames.decoding_limits import MAX_PICTURE_PIXELS

_SAMPLE_SECONDS = 0.005
_MOVES = "the moves of a new game"


@dataclass(frozen=True)
class Request:
    name: str
    path: str
    body: bytes
    headers: Mapping[str, str] = field(default_factory=dict)
    method: str = "POST"


@dataclass(frozen=True)
class Cost:
    status: int
    cpu_seconds: float
    megabytes: float
    """The most that the server's memory grew by."""


def legal_requests() -> list[list[Request]]:
    """In two lines, JSON and pictures, so that a wait in one does not rest the other."""
    rng, limits = np.random.default_rng(0), Limits()

    def scribble(points: int, strokes: int) -> object:
        return rng.integers(0, 1000, (strokes, points // strokes, 2)).tolist()

    def as_json(name: str, path: str, value: object, method: str = "POST") -> Request:
        return Request(name, path, json.dumps(value, separators=(",", ":")).encode(), method=method)

    line = [[[0, 0], [9, 9]]]
    lists = {"card": "blue-07", "strokes": line, "unknown": [[0.5, 0.5, 0.5]] * (limits.json_lists - 10)}
    symbols = {"symbols": [{"strokes": scribble(400, 4)} for _ in range(500)], "strokes": line}
    card = {"symbols": [{"strokes": scribble(20_000, 500)} for _ in range(5)]}
    draw = {"type": "draw", "strokes": scribble(palm_aids.MOST_POINTS, palm_aids.MOST_STROKES)}
    photo, side = io.BytesIO(), int(MAX_PICTURE_PIXELS**0.5)
    PIL.Image.new("RGB", (side, side), "grey").save(photo, "JPEG")
    return [
        [
            as_json("the longest drawing", "/v1/recognize", {"card": "blue-07", "strokes": scribble(MAX_POINTS, 100)}),
            as_json("the longest move", _MOVES, draw),
            as_json("the most lists", "/v1/recognize", lists),
            as_json("the most symbols", "/v1/recognize", symbols),
            as_json("the largest card", "/v1/cards/costly", card, "PUT"),
        ],
        [Request("the largest JPEG", "/v1/count", *multipart({"image": photo.getvalue()}))],
    ]


def refused_request() -> Request:
    nest = b"[[[[[[[[]]]]]]]],"
    return Request("16 MB of nested lists", _MOVES, b"[" + nest * (Limits().json_bytes // len(nest) - 1) + b"0]")


async def costs_of(server: Running, requests: list[Request]) -> dict[str, Cost]:
    """Moves go last: after one, costly requests are handed to a worker, whose start would count and memory not."""
    in_turn = sorted(requests, key=lambda request: request.path == _MOVES)
    return {request.name: await _cost_of(server, request) for request in in_turn}


async def _cost_of(server: Running, request: Request) -> Cost:
    async with server.connect() as client:
        ready = await _made_ready(client, request)
        cpu, before = server.cpu_seconds(), server.process.memory_info().rss
        peak, sending = before, asyncio.create_task(_send(client, ready))
        while not sending.done():
            await asyncio.wait([sending], timeout=_SAMPLE_SECONDS)
            peak = max(peak, server.process.memory_info().rss)
    return Cost(sending.result(), server.cpu_seconds() - cpu, (peak - before) / 1e6)


async def keep_sending(server: Running, requests: list[Request], answered: Counter[str]) -> None:
    """Each as soon as the last is answered, until cancelled."""
    async with server.connect() as client:
        for request in cycle(requests):
            answered[request.name] += await _send(client, await _made_ready(client, request)) < 300


async def _send(client: Client, request: Request) -> int:
    return (await client.ask(request.method, request.path, request.body, request.headers))[0]


async def _made_ready(client: Client, request: Request) -> Request:
    """A move needs a game in which it is time to draw."""
    if request.path != _MOVES:
        return request
    game = await client.json("POST", "/v1/games", {"game": "ladon", "players": ["A", "B"]})
    path = f"/v1/games/{game['id']}"
    first = (await client.json("GET", path, headers={"Authorization": f"Bearer {game['host_token']}"}))["first"]
    headers = {"Authorization": f"Bearer {game['seats'][first]['token']}"}
    die = (await client.json("GET", path, headers=headers))["die"]
    await client.json("POST", f"{path}/moves", {"type": "ready", "symbol": 1 if die == "?" else die}, headers)
    return Request(request.name, f"{path}/moves", request.body, headers)
