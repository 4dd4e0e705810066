"""``ladon bench service``: recognition, moves, video and a live camera, each beside its baseline."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from ladon.bench.figures import table
from ladon.bench.service import costly, live_camera, live_games, video_cost
from ladon.bench.service.harness import Delays, Running, python_server, server_for
from ladon.bench.service.rates import compare_rates

REQUESTS_FOR_EACH_SECOND = 100
UPLOADERS = 2

Progress = Callable[[str], None]
Figures = dict[str, Any]


@dataclass(frozen=True)
class Report:
    """Parts, each with its figures or with rows of them."""

    parts: dict[str, Figures]

    def to_json(self) -> Figures:
        return self.parts

    def to_text(self) -> str:
        """A table for each part, with the names that the JSON has."""
        tables = []
        for title, part in self.parts.items():
            rows = {name: _flat(row) for name, row in part.items() if isinstance(row, dict)}
            single = [(name, _shown(figure)) for name, figure in part.items() if name not in rows]
            if rows:
                cells = [(name, *map(_shown, row.values())) for name, row in rows.items()]
                tables.append(table([title, *next(iter(rows.values()))], cells))
            if single:
                tables.append(table([title, ""], single))
        return "\n\n".join(tables).replace("_", " ")


def _shown(figure: float) -> str:
    return f"{figure:.3g}" if figure < 100 else f"{figure:,.0f}"


def _flat(row: Figures) -> dict[str, float]:
    inner = {name: value if isinstance(value, dict) else {"": value} for name, value in row.items()}
    return {f"{name} {part}".strip(): figure for name, parts in inner.items() for part, figure in parts.items()}


def beside_the_first(**loads: Delays) -> Figures:
    first = next(iter(loads.values()))
    return {name: {**asdict(load), "p99_ratio": load.p99_ms / first.p99_ms} for name, load in loads.items()}


def run_benchmark(games: int, seconds: float, db_url: str | None, progress: Progress) -> Report:
    with server_for(games, db_url) as server:
        return Report(asyncio.run(_measure(server, games, seconds, progress)))


async def _measure(server: Running, games: int, seconds: float, progress: Progress) -> dict[str, Figures]:
    progress("Recognising, beside $P")
    rates = {}
    with python_server(["ladon.bench.service.baseline"]) as baseline:
        for name, fresh in (("known_cards", False), ("fresh_cards", True)):
            ours, theirs = await compare_rates([server, baseline], round(REQUESTS_FOR_EACH_SECOND * seconds), fresh)
            ratio = ours.per_second / theirs.per_second
            rates[name] = {"ladon": asdict(ours), "dollar_p": asdict(theirs), "ratio": ratio}

    progress(f"Playing one game, then {games}, and then the same while videos are uploaded")
    one = await live_games.play_alone(server, seconds)
    async with live_games.seated(server, games) as crowd:
        many = await live_games.play(server, crowd, seconds)
        await costly.cost_of(server, clip := video_cost.upload_of(1))  # A worker starts, and loads its models.
        async with costly.sent_meanwhile(server, [[clip]] * UPLOADERS):
            during_uploads = await live_games.play(server, crowd, seconds)

    progress("Watching a short video and a long one, and a camera alone and beside uploads")
    video = await video_cost.compare_lengths(server)
    frame_delays, camera_cores = await measure_camera(server, seconds)
    return {
        "recognize": rates,
        "games": beside_the_first(one=one, many=many, many_during_uploads=during_uploads),
        "video": video,
        "live_frames": frame_delays,
        "cost_of_a_table": {
            "cores": many.cores / games,
            "megabytes": (many.megabytes - one.megabytes) / games,
            "camera_cores": camera_cores,
        },
    }


async def measure_camera(server: Running, seconds: float) -> tuple[Figures, float]:
    """A live frame's delay, alone and beside uploads, and the cores that one camera keeps busy."""
    frames = live_camera.jpeg_frames()
    times = math.ceil(seconds * live_camera.FRAMES_A_SECOND / len(frames))
    with live_camera.live_socket(server) as socket:

        async def film() -> Delays:
            passes = await asyncio.to_thread(
                lambda: [live_camera.stream(server, socket, frames, paced=True) for _ in range(times)]
            )
            return Delays.of([delay for one in passes for delay in one.delays])

        live_camera.stream(server, socket, frames)  # The networks load.
        cores = live_camera.FRAMES_A_SECOND * live_camera.stream(server, socket, frames).cpu_seconds / len(frames)
        alone = await film()
        async with costly.sent_meanwhile(server, [[video_cost.upload_of(1)], [costly.largest_jpeg()]]):
            return beside_the_first(alone=alone, beside_uploads=await film()), cores
