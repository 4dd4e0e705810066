"""``ladon bench crowd``: whether one caller, within the limits, can slow everybody else's moves."""

import asyncio

from ladon.bench.service import costly, live_games
from ladon.bench.service.harness import Running, server_for
from ladon.bench.service.service_report import Figures, Progress, Report, beside_the_first

LONGEST_BASELINE_SECONDS = 60


class CrowdReport(Report):
    def to_json(self) -> Figures:
        games = self.parts["games"]
        return {**games, "p99_ratio": games["crowd"]["p99_ratio"], "requests": self.parts["requests"]}


def run_crowd(games: int, seconds: float, pace: float, db_url: str | None, progress: Progress) -> Report:
    with server_for(games, db_url) as server:
        return CrowdReport(asyncio.run(_measure(server, games, seconds, pace, progress)))


async def _measure(server: Running, games: int, seconds: float, pace: float, progress: Progress) -> dict[str, Figures]:
    progress("Sending each costly request by itself")
    lines = costly.legal_requests()
    await costly.cost_of(server, costly.largest_jpeg())  # A worker starts, and loads its models.
    every = [costly.refused_request(), *(request for line in lines for request in line)]
    costs = {request.name: await costly.cost_of(server, request) for request in every}

    progress(f"Playing one game, and then {games} for {seconds:g} seconds beside the costly caller")
    one = await live_games.play_alone(server, min(seconds, LONGEST_BASELINE_SECONDS))
    async with live_games.seated(server, games) as tables, costly.sent_meanwhile(server, lines) as answered:
        crowd = await live_games.play(server, tables, seconds, pace)
    requests = {
        name: {
            "status": status,
            "cpu_seconds": cost.cpu_seconds,
            "megabytes": cost.peak_megabytes - cost.megabytes_before,
            "answered_during_play": answered[name],
        }
        for name, (status, _, cost) in costs.items()
    }
    return {"requests": requests, "games": beside_the_first(one_game=one, crowd=crowd)}
