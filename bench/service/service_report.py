"""The whole benchmark, and its figures as text."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from ladon.bench.figures import table
from ladon.bench.service import live_games, video_cost
from ladon.bench.service.harness import Running, python_server, server_for
from ladon.bench.service.live_games import Load
from ladon.bench.service.rates import Rate, compare_rates
from ladon.bench.service.video_cost import Upload

REQUESTS_FOR_EACH_SECOND = 100
UPLOADERS = 2
ONE_GAME_SECONDS_A_MOVE = 0.02
"""At a table's real pace, one game would take an hour to give a 99th percentile."""

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Report:
    known: list[Rate]
    """Ours, then $P's."""
    fresh: list[Rate]
    one_game: Load
    many_games: Load
    during_uploads: Load
    short_video: Upload
    long_video: Upload
    camera_cores: float

    def to_json(self) -> dict[str, Any]:
        return {
            "recognize": {"known_cards": _rates(*self.known), "fresh_cards": _rates(*self.fresh)},
            "games": {
                name: {**asdict(load), "p99_ratio": load.p99_ms / self.one_game.p99_ms} for name, load in self._loads()
            },
            "video": {
                "short": asdict(self.short_video),
                "ten_times_as_long": asdict(self.long_video),
                "time_ratio": self.long_video.seconds / self.short_video.seconds,
                "cpu_ratio": self.long_video.cpu_seconds / self.short_video.cpu_seconds,
                "memory_ratio": self.long_video.peak_megabytes / self.short_video.peak_megabytes,
            },
            "cost_of_a_table": {
                "cores": self.many_games.cores / self.many_games.games,
                "megabytes": (self.many_games.megabytes - self.one_game.megabytes) / self.many_games.games,
                "camera_cores": self.camera_cores,
            },
        }

    def to_text(self) -> str:
        figures = self.to_json()
        video, cost = figures["video"], figures["cost_of_a_table"]
        rates = [_rate_row("known cards", *self.known), _rate_row("fresh cards", *self.fresh)]
        return (
            f"{table(['/v1/recognize', 'Ladon /s', '$P /s', 'ratio', 'Ladon CPU', '$P CPU'], rates)}\n\n"
            f"{live_games.load_table({name.replace('_', ' '): load for name, load in self._loads()})}\n\n"
            f"A video ten times as long: {video['time_ratio']:.1f} times the time, {video['cpu_ratio']:.1f} times"
            f" the CPU, {video['memory_ratio']:.2f} times the memory ({self.long_video.peak_megabytes:.0f} MB).\n"
            f"A table: {cost['cores']:.4f} cores and {cost['megabytes']:.2f} MB, in a process of"
            f" {self.one_game.megabytes:.0f} MB. Its camera, at 30 frames a second: {self.camera_cores:.2f} cores."
        )

    def _loads(self) -> list[tuple[str, Load]]:
        return [("one", self.one_game), ("many", self.many_games), ("many_during_uploads", self.during_uploads)]


def _rate_row(name: str, ours: Rate, theirs: Rate) -> list[str]:
    speeds = f"{ours.per_second:.0f}", f"{theirs.per_second:.0f}", f"{ours.per_second / theirs.per_second:.2f}"
    return [name, *speeds, f"{ours.cpu_ms:.2f} ms", f"{theirs.cpu_ms:.2f} ms"]


def _rates(ours: Rate, theirs: Rate) -> dict[str, Any]:
    return {"ladon": asdict(ours), "dollar_p": asdict(theirs), "ratio": ours.per_second / theirs.per_second}


def run_benchmark(games: int, seconds: float, db_url: str | None, progress: Progress) -> Report:
    with server_for(games, db_url) as server:
        return asyncio.run(_measure(server, games, seconds, progress))


async def _measure(server: Running, games: int, seconds: float, progress: Progress) -> Report:
    progress("Recognising, beside $P")
    requests = round(REQUESTS_FOR_EACH_SECOND * seconds)
    with python_server(["ladon.bench.service.baseline"]) as baseline:
        known = await compare_rates([server, baseline], requests, fresh=False)
        fresh = await compare_rates([server, baseline], requests, fresh=True)

    progress("Playing one game")
    async with live_games.seated(server, 1) as alone:
        one = await live_games.play(server, alone, seconds, ONE_GAME_SECONDS_A_MOVE)
    progress(f"Playing {games} games, and then the same while videos are uploaded")
    short = video_cost.repeated_clip(1)
    async with live_games.seated(server, games) as crowd:
        many = await live_games.play(server, crowd, seconds)
        await video_cost.upload(server, short)  # The worker starts, and loads its models.
        playing = asyncio.create_task(live_games.play(server, crowd, seconds))
        await asyncio.gather(*(_keep_uploading(server, short, playing) for _ in range(UPLOADERS)))
        during_uploads = await playing

    progress("Watching a short video, a long one, and a camera")
    short_video, long_video = await video_cost.compare_lengths(server, 10)
    return Report(
        known, fresh, one, many, during_uploads, short_video, long_video, await video_cost.camera_cores(server)
    )


async def _keep_uploading(server: Running, video: bytes, playing: asyncio.Task[Load]) -> None:
    while not playing.done():
        await video_cost.upload(server, video)
