"""``ladon bench crowd``: whether one caller, within the limits, can slow everybody else's moves."""

import asyncio
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from ladon.bench.figures import table
from ladon.bench.service import costly, live_games
from ladon.bench.service.costly import Cost
from ladon.bench.service.harness import Running, server_for
from ladon.bench.service.live_games import Load
from ladon.bench.service.service_report import ONE_GAME_SECONDS_A_MOVE, Progress

LONGEST_BASELINE_SECONDS = 60


@dataclass(frozen=True)
class CrowdReport:
    one_game: Load
    crowd: Load
    requests: dict[str, Cost]
    """Each by itself, on an idle server."""
    answered: Counter[str]
    """While the crowd played."""

    def to_json(self) -> dict[str, Any]:
        return {
            "one_game": asdict(self.one_game),
            "crowd": asdict(self.crowd),
            "p99_ratio": self.crowd.p99_ms / self.one_game.p99_ms,
            "requests": {
                name: {**asdict(cost), "answered_during_play": self.answered[name]}
                for name, cost in self.requests.items()
            },
        }

    def to_text(self) -> str:
        requests = [
            (name, cost.status, f"{cost.cpu_seconds:.2f} s", f"{cost.megabytes:.0f} MB", self.answered[name])
            for name, cost in self.requests.items()
        ]
        loads = live_games.load_table({"alone": self.one_game, "beside the costly caller": self.crowd})
        return f"{table(['A request', 'status', 'CPU', 'memory', 'answered during play'], requests)}\n\n{loads}"


def run_crowd(games: int, seconds: float, pace: float, db_url: str | None, progress: Progress) -> CrowdReport:
    with server_for(games, db_url) as server:
        return asyncio.run(_measure(server, games, seconds, pace, progress))


async def _measure(server: Running, games: int, seconds: float, pace: float, progress: Progress) -> CrowdReport:
    progress("Sending each costly request by itself")
    lines = costly.legal_requests()
    async with server.connect() as client:
        await client.send("GET", "/healthz")  # The models load.
    every = [costly.refused_request(), *(request for line in lines for request in line)]
    requests = await costly.costs_of(server, every)

    progress("Playing one game")
    async with live_games.seated(server, 1) as alone:
        one = await live_games.play(server, alone, min(seconds, LONGEST_BASELINE_SECONDS), ONE_GAME_SECONDS_A_MOVE)
    progress(f"Playing {games} games for {seconds:g} seconds, beside the costly caller")
    answered: Counter[str] = Counter()
    async with live_games.seated(server, games) as tables, asyncio.TaskGroup() as group:
        senders = [group.create_task(costly.keep_sending(server, line, answered)) for line in lines]
        crowd = await live_games.play(server, tables, seconds, pace)
        for sender in senders:
            sender.cancel()
    return CrowdReport(one, crowd, requests, answered)
