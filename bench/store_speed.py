"""Does a large store open as fast as a small one, and export in the same memory? Measured on real servers."""

import asyncio
import random
import statistics
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import AsyncExitStack, closing
from http.client import HTTPConnection
from pathlib import Path

from ladon.bench.figures import Figures, Show
from ladon.bench.service.harness import Client, Running, ladon_server
from ladon.datasets.gestures.gesture import Gesture, Verdict
from ladon.store.database import Database
from ladon.store.gesture_store import Entry, GestureStore

_OPENINGS = 200
_OPENING = ("/v1/gestures", "/v1/gestures/counts")
"""What the page asks of the store when it opens the queue."""
_POINTS, _LABELS, _WRITERS = 40, 200, 100


async def measure_store(size: int, progress: Show) -> list[Figures]:
    """For a tenth of ``size``, and for ``size``. The two are asked in turn, so that a busy machine slows both."""
    async with AsyncExitStack() as stack:
        servers = {}
        for count in (size // 10, size):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ladon-bench-")))
            with closing(Database.open(folder)) as database:
                GestureStore(database).add_new(_made_up(count, progress))
            servers[count] = stack.enter_context(ladon_server(data=folder))
        clients = [(await stack.enter_async_context(server.connect()), server.owner) for server in servers.values()]
        times = [[await _open_queue(*client) for client in clients] for _ in range(_OPENINGS)]
        return [
            {"gestures": count, "queue_ms": 1000 * statistics.median(seconds), **await _export(server)}
            for (count, server), *seconds in zip(servers.items(), *times, strict=True)
        ]


def _made_up(count: int, progress: Show) -> Iterator[Entry]:
    """Scribbles, every other one waiting for review."""
    rng = random.Random(count)
    for number in range(count):
        progress(number / count, f"storing {count:,} gestures")
        coordinates = rng.randbytes(2 * _POINTS)
        stroke: list[list[float]] = [[x, y] for x, y in zip(coordinates[::2], coordinates[1::2], strict=True)]
        label, writer = f"symbol {rng.randrange(_LABELS)}", f"writer {rng.randrange(_WRITERS)}"
        if number % 2:
            yield Entry(Gesture([stroke], writer, Verdict(label)))
        else:
            yield Entry(Gesture([stroke], writer, suggested=label, suggested_by="model"), rng.random())


async def _open_queue(client: Client, owner: Mapping[str, str]) -> float:
    began = time.perf_counter()
    for path in _OPENING:
        await client.send("GET", path, headers=owner)
    return time.perf_counter() - began


async def _export(server: Running) -> Figures:
    def download() -> int:
        with closing(HTTPConnection("127.0.0.1", server.port)) as connection:  # Our own client reads no stream.
            connection.request("GET", "/v1/gestures/export?all=true", headers=server.owner)
            if (reply := connection.getresponse()).status != 200:
                raise RuntimeError(f"the export gave {reply.status}")
            return len(reply.read())

    size, cost = await server.cost_of(asyncio.to_thread(download))
    memory = {"memory_before_mb": cost.megabytes_before, "memory_peak_mb": cost.peak_megabytes}
    return {"export_mb": size / 1e6, "export_seconds": cost.seconds, **memory}
