"""Live games: tables of four, whose five screens each hold a socket and send heartbeats as the pages do."""

import asyncio
import json
import random
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

import numpy as np
from websockets.asyncio.client import ClientConnection, connect

from ladon.bench.figures import Figures
from ladon.bench.service.harness import Client, Running, delays_of
from ladon.bench.service.rates import drawn
from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.strokes import Strokes

PLAYERS = ["A", "B", "C", "D"]
HEARTBEAT_SECONDS = 4
SECONDS_A_MOVE = 2.0
"""Brisker than people play: a round of ten moves in twenty seconds."""
ONE_GAME_SECONDS_A_MOVE = 0.02
"""At a table's real pace, one game would take an hour to give a 99th percentile."""


class Table:
    def __init__(self, server: Running, client: Client, drawings: list[Strokes]) -> None:
        self._server, self._client, self._drawings = server, client, drawings
        self._screens: list[asyncio.Task[None]] = []

    async def start_game(self) -> None:
        await self.leave()
        game = await self._client.json("POST", "/v1/games", {"game": "ladon", "players": PLAYERS})
        self._path = f"/v1/games/{game['id']}"
        self._tokens: dict[int | None, str] = {seat: row["token"] for seat, row in enumerate(game["seats"])}
        self._tokens[None] = game["host_token"]
        for token in self._tokens.values():
            url = f"ws://127.0.0.1:{self._server.port}{self._path}/live"
            socket = await connect(url, ping_interval=None, open_timeout=None, max_size=None)
            await socket.send(json.dumps({"token": token}))
            self._view: dict[str, Any] = json.loads(await socket.recv())
            self._screens.append(asyncio.create_task(_be_a_screen(socket)))

    async def move(self) -> float:
        """Make the next move, and give the seconds from sending it to having the reply."""
        if self._view["phase"] == "over":
            await self.start_game()
        seat, move = await self._next_move()
        body = json.dumps(move).encode()
        headers = {**self._as(seat), "Idempotency-Key": uuid.uuid4().hex}
        started = time.perf_counter()
        reply = await self._client.send("POST", f"{self._path}/moves", body, headers)
        seconds = time.perf_counter() - started
        self._view = json.loads(reply)
        return seconds

    async def leave(self) -> None:
        for screen in self._screens:
            screen.cancel()
        await asyncio.gather(*self._screens, return_exceptions=True)
        self._screens.clear()

    async def _next_move(self) -> tuple[int | None, dict[str, Any]]:
        view = self._view
        match view["phase"]:
            case "look":
                die = (await self._client.json("GET", self._path, headers=self._as(view["first"])))["die"]
                return view["first"], {"type": "ready", "symbol": 1 if die == "?" else die}
            case "draw":
                return view["drawer"], {"type": "draw", "strokes": random.choice(self._drawings)}
            case "decide":
                return view["first"], {"type": "decide", "again": False}
            case "guess":
                return view["waiting"][0], {"type": "guess", "symbol": random.randint(1, 5)}
        return None, {"type": "next"}

    def _as(self, seat: int | None) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._tokens[seat]}"}


async def _be_a_screen(socket: ClientConnection) -> None:
    async def beat() -> None:
        await asyncio.sleep(random.uniform(0, HEARTBEAT_SECONDS))
        while True:
            await socket.send('{"type":"ping"}')
            await asyncio.sleep(HEARTBEAT_SECONDS)

    async with socket, asyncio.TaskGroup() as group:
        group.create_task(beat())
        while True:
            await socket.recv(decode=False)


@asynccontextmanager
async def seated(server: Running, count: int) -> AsyncIterator[list[Table]]:
    """Tables at different points of their first round, so that they do not all draw at once."""
    rng = np.random.default_rng(0)
    drawings = [drawn(symbol.strokes, rng) for symbol in CardLibrary().symbols()]
    async with AsyncExitStack() as stack:
        tables = [Table(server, await stack.enter_async_context(server.connect()), drawings) for _ in range(count)]
        for number, table in enumerate(tables):
            stack.push_async_callback(table.leave)
            await table.start_game()
            for _ in range(2 + number % 10):
                await table.move()
        yield tables


async def play(server: Running, tables: list[Table], seconds: float, pace: float = SECONDS_A_MOVE) -> Figures:
    """Each table moves at random moments, as independent people would. ``cores`` is the server's CPU time a second."""
    times: list[float] = []
    cpu, started = server.cpu_seconds(), time.perf_counter()

    async def keep_moving(table: Table) -> None:
        while (pause := random.expovariate(1 / pace)) < started + seconds - time.perf_counter():
            await asyncio.sleep(pause)
            times.append(await table.move())

    await asyncio.gather(asyncio.sleep(seconds), *map(keep_moving, tables))
    cores = (server.cpu_seconds() - cpu) / (time.perf_counter() - started)
    delays = delays_of(times or [await tables[0].move()])
    return {**delays, "games": len(tables), "moves": len(times), "cores": cores, "megabytes": server.megabytes()}


async def play_alone(server: Running, seconds: float) -> Figures:
    async with seated(server, 1) as table:
        return await play(server, table, seconds, ONE_GAME_SECONDS_A_MOVE)
