"""``ladon bench service`` and ``ladon bench crowd``: each load beside its baseline."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import asdict
from itertools import chain

from ladon.bench.figures import Figures
from ladon.bench.service import costly, live_camera, live_games, video_cost
from ladon.bench.service.harness import Running, delays_of, python_server, server_for
from ladon.bench.service.rates import compare_rates

REQUESTS_FOR_EACH_SECOND = 100
UPLOADERS = 2
LONGEST_BASELINE_SECONDS = 60

Progress = Callable[[str], None]


def beside_the_first(**loads: Figures) -> Figures:
    first = next(iter(loads.values()))
    return {name: {**load, "p99_ratio": load["p99_ms"] / first["p99_ms"]} for name, load in loads.items()}


async def measure_crowd(games: int, seconds: float, pace: float, db_url: str | None, progress: Progress) -> Figures:
    """Whether one caller, within the limits, can slow everybody else's moves."""
    lines, requests = costly.legal_requests(), {}
    with server_for(games, db_url) as server:
        progress("Sending each costly request by itself")
        await costly.cost_of(server, costly.largest_jpeg())  # A worker starts, and loads its models.
        for request in chain([costly.refused_request()], *lines):
            status, _, cost = await costly.cost_of(server, request)
            megabytes = cost.peak_megabytes - cost.megabytes_before
            requests[request.name] = {"status": status, "cpu_seconds": cost.cpu_seconds, "megabytes": megabytes}

        progress(f"Playing one game, and then {games} for {seconds:g} seconds beside the costly caller")
        one = await live_games.play_alone(server, min(seconds, LONGEST_BASELINE_SECONDS))
        async with live_games.seated(server, games) as tables, costly.sent_meanwhile(server, lines) as answered:
            loads = beside_the_first(one_game=one, crowd=await live_games.play(server, tables, seconds, pace))
    requests = {name: {**cost, "answered_during_play": answered[name]} for name, cost in requests.items()}
    return {**loads, "p99_ratio": loads["crowd"]["p99_ratio"], "requests": requests}


async def measure_service(games: int, seconds: float, db_url: str | None, progress: Progress) -> Figures:
    """Recognition, moves, video and a live camera."""
    with server_for(games, db_url) as server:
        progress("Recognising, beside $P")
        rates, requests = {}, round(REQUESTS_FOR_EACH_SECOND * seconds)
        with python_server(["ladon.bench.service.baseline"]) as baseline:
            for name, fresh in (("known_cards", False), ("fresh_cards", True)):
                ours, theirs = await compare_rates([server, baseline], requests, fresh)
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
            "cores": many["cores"] / games,
            "megabytes": (many["megabytes"] - one["megabytes"]) / games,
            "camera_cores": camera_cores,
        },
    }


async def measure_camera(server: Running, seconds: float) -> tuple[Figures, float]:
    """A live frame's delay, alone and beside uploads, and the cores that one camera keeps busy."""
    frames = live_camera.jpeg_frames()
    times = math.ceil(seconds * live_camera.FRAMES_A_SECOND / len(frames))
    with live_camera.live_socket(server) as socket:

        async def film() -> Figures:
            passes = await asyncio.to_thread(
                lambda: [live_camera.stream(server, socket, frames, paced=True) for _ in range(times)]
            )
            return delays_of([delay for one in passes for delay in one.delays])

        live_camera.stream(server, socket, frames)  # The networks load.
        cores = live_camera.FRAMES_A_SECOND * live_camera.stream(server, socket, frames).cpu_seconds / len(frames)
        alone = await film()
        async with costly.sent_meanwhile(server, [[video_cost.upload_of(1)], [costly.largest_jpeg()]]):
            return beside_the_first(alone=alone, beside_uploads=await film()), cores
