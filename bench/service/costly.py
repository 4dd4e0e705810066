"""The costliest requests that the limits let through, and one caller who keeps sending them."""

import asyncio
import io
import json
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import cycle

import numpy as np
import PIL.Image

from ladon.bench.service.harness import Client, Cost, Running, multipart
from ladon.datasets.strokes import MAX_POINTS
from ladon.referee import palm_aids
from ladon.service.settings import Limits
from ladon.vision.frames.decoding_limits import MAX_PICTURE_PIXELS

_MOVES = "the moves of a new game"


@dataclass(frozen=True)
class Request:
    name: str
    path: str
    body: bytes
    headers: Mapping[str, str] = field(default_factory=dict)
    method: str = "POST"


def legal_requests() -> list[list[Request]]:
    """In two lines, JSON and pictures, so that a wait in one does not rest the other."""
    rng, limits = np.random.default_rng(0), Limits()

    def scribble(points: int, strokes: int) -> object:
        return rng.integers(0, 1000, (strokes, points // strokes, 2)).tolist()

    def as_json(name: str, path: str, value: object, method: str = "POST") -> Request:
        return Request(name, path, json.dumps(value, separators=(",", ":")).encode(), method=method)

    line = [[[0, 0], [9, 9]]]
    lists = {"card": "blue-07", "strokes": [*line, *[[]] * (limits.json_lists - 10)]}
    symbols = {"symbols": [{"strokes": scribble(400, 4)} for _ in range(500)], "strokes": line}
    card = {"symbols": [{"strokes": scribble(20_000, 500)} for _ in range(5)]}
    draw = {"type": "draw", "strokes": scribble(palm_aids.MOST_POINTS, palm_aids.MOST_STROKES)}
    return [
        [
            as_json("the longest drawing", "/v1/recognize", {"card": "blue-07", "strokes": scribble(MAX_POINTS, 100)}),
            as_json("the longest move", _MOVES, draw),
            as_json("the most lists", "/v1/recognize", lists),
            as_json("the most symbols", "/v1/recognize", symbols),
            as_json("the largest card", "/v1/cards/costly", card, "PUT"),
        ],
        [largest_jpeg()],
    ]


def largest_jpeg() -> Request:
    photo, side = io.BytesIO(), int(MAX_PICTURE_PIXELS**0.5)
    PIL.Image.new("RGB", (side, side), "grey").save(photo, "JPEG")
    return Request("the largest JPEG", "/v1/count", *multipart({"image": photo.getvalue()}))


def refused_request() -> Request:
    nest = b"[[[[[[[[]]]]]]]],"
    return Request("16 MB of nested lists", _MOVES, b"[" + nest * (Limits().json_bytes // len(nest) - 1) + b"0]")


async def cost_of(server: Running, request: Request) -> tuple[int, bytes, Cost]:
    """The reply's status and body, and what it cost the server."""
    async with server.connect() as client:
        reply, cost = await server.cost_of(client.ask(*await _made_ready(server, client, request)))
    return *reply, cost


@asynccontextmanager
async def sent_meanwhile(server: Running, lines: list[list[Request]]) -> AsyncIterator[Counter[str]]:
    """Within the block, each line has a connection that sends its requests without pause. It counts the answers."""
    answered: Counter[str] = Counter()

    async def keep_sending(line: list[Request]) -> None:
        async with server.connect() as client:
            for request in cycle(line):
                status, _ = await client.ask(*await _made_ready(server, client, request))
                answered[request.name] += status < 300

    async with asyncio.TaskGroup() as group:
        senders = [group.create_task(keep_sending(line)) for line in lines]
        yield answered
        for sender in senders:
            sender.cancel()


async def _made_ready(server: Running, client: Client, request: Request) -> tuple[str, str, bytes, Mapping[str, str]]:
    """The arguments of ``Client.ask``. A move needs a game in which it is time to draw."""
    if request.path != _MOVES:
        return request.method, request.path, request.body, request.headers or server.owner
    game = await client.json("POST", "/v1/games", {"game": "ladon", "players": ["A", "B"]})
    path = f"/v1/games/{game['id']}"
    first = (await client.json("GET", path, headers={"Authorization": f"Bearer {game['host_token']}"}))["first"]
    headers = {"Authorization": f"Bearer {game['seats'][first]['token']}"}
    die = (await client.json("GET", path, headers=headers))["die"]
    await client.json("POST", f"{path}/moves", {"type": "ready", "symbol": 1 if die == "?" else die}, headers)
    return "POST", f"{path}/moves", request.body, headers
