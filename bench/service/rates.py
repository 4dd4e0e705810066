"""The request rate of ``/v1/recognize`` beside $P's. No drawing is sent twice, and no symbol of a fresh card."""

import asyncio
import json
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ladon.bench.service.harness import Running
from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.strokes import Strokes
from ladon.models.matcher.noise import camera_noise

CONNECTIONS = 8
TURNS = 5
"""The two servers take turns, so that a change in the machine's load falls on both."""
KNOWN_CARDS = 10


@dataclass(frozen=True)
class Rate:
    per_second: float
    cpu_ms: float
    """Of the server, for one request."""


def drawn(strokes: Strokes, rng: np.random.Generator) -> Strokes:
    """A symbol as a camera might see somebody draw it."""
    return [[[round(value, 4) for value in point] for point in stroke] for stroke in camera_noise(strokes, rng)]


def request_bodies(count: int, fresh: bool) -> list[bytes]:
    rng = np.random.default_rng(int(fresh))
    cards = CardLibrary().cards()[:KNOWN_CARDS]
    bodies = []
    for number in range(count):
        card = cards[number % len(cards)]
        given = {"symbols": [{"strokes": drawn(one.strokes, rng)} for one in card.symbols]} if fresh else card.id
        strokes = drawn(card.symbols[rng.integers(len(card.symbols))].strokes, rng)
        bodies.append(json.dumps({"card": given, "strokes": strokes}).encode())
    return bodies


async def compare_rates(servers: list[Running], requests: int, fresh: bool) -> list[Rate]:
    """Each server gets the same requests."""
    warm_up = 2 * KNOWN_CARDS
    bodies = request_bodies(warm_up + requests, fresh)
    for server in servers:
        await _send_all(server, bodies[:warm_up])
    spent = np.zeros((len(servers), 2))
    for turn in range(TURNS):
        for row, server in zip(spent, servers, strict=True):
            cpu, started = server.cpu_seconds(), time.perf_counter()
            await _send_all(server, bodies[warm_up + turn :: TURNS])
            row += time.perf_counter() - started, server.cpu_seconds() - cpu
    return [Rate(requests / seconds, 1000 * cpu / requests) for seconds, cpu in spent.tolist()]


async def _send_all(server: Running, bodies: list[bytes]) -> None:
    async def keep_sending(waiting: Iterator[bytes]) -> None:
        async with server.connect() as client:
            for body in waiting:
                await client.send("POST", "/v1/recognize", body)

    shared = iter(bodies)
    await asyncio.gather(*(keep_sending(shared) for _ in range(CONNECTIONS)))
