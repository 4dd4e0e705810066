"""Does a large store open as fast as a small one, and export in the same memory? Measured on real servers."""

import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path

from ladon.bench.service.harness import Running, ladon_server
from ladon.datasets.gestures.gesture import Gesture, Verdict
from ladon.store.database import Database
from ladon.store.gesture_store import Entry, GestureStore

_OPENINGS = 200
_OPENING = ("/v1/gestures", "/v1/gestures/counts")
"""What the page asks of the store when it opens the queue."""
_POINTS, _LABELS, _WRITERS = 40, 200, 100
_MB = 1_000_000


@dataclass(frozen=True)
class StoreFigures:
    gestures: int
    queue_ms: float
    """The median time to open the queue."""
    export_mb: float
    export_seconds: float
    memory_before_mb: float
    """The server's resident memory."""
    memory_peak_mb: float


@dataclass(frozen=True)
class _Server:
    gestures: int
    running: Running
    connection: HTTPConnection

    def get(self, path: str) -> HTTPResponse:
        self.connection.request("GET", path, headers=self.running.owner)
        reply = self.connection.getresponse()
        if reply.status != 200:
            raise RuntimeError(f"GET {path} gave {reply.status}")
        return reply

    def open_queue(self) -> float:
        began = time.perf_counter()
        for path in _OPENING:
            self.get(path).read()
        return time.perf_counter() - began


def measure_store(size: int, progress: Callable[[float, str], None]) -> list[StoreFigures]:
    """For a tenth of ``size``, and for ``size``. The two are asked in turn, so that a busy machine slows both."""
    with ExitStack() as stack:
        servers = []
        for count in (size // 10, size):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ladon-bench-")))
            with closing(Database.open(folder)) as database:
                GestureStore(database).add_new(_made_up(count, progress))
            running = stack.enter_context(ladon_server(data=folder))
            connection = stack.enter_context(closing(HTTPConnection("127.0.0.1", running.port)))
            servers.append(_Server(count, running, connection))
        times = [[server.open_queue() for server in servers] for _ in range(_OPENINGS)]
        medians = [statistics.median(of_server) for of_server in zip(*times, strict=True)]
        return [_with_export(server, median) for server, median in zip(servers, medians, strict=True)]


def to_text(small: StoreFigures, large: StoreFigures) -> str:
    rows = {
        "opening the queue, ms": (small.queue_ms, large.queue_ms),
        "export, MB": (small.export_mb, large.export_mb),
        "export, seconds": (small.export_seconds, large.export_seconds),
        "memory before export, MB": (small.memory_before_mb, large.memory_before_mb),
        "peak memory in export, MB": (small.memory_peak_mb, large.memory_peak_mb),
    }
    lines = [f"{name:<28}{few:>10.1f}{many:>10.1f}{many / few:>8.2f}" for name, (few, many) in rows.items()]
    return "\n".join([f"{'gestures':<28}{small.gestures:>10,}{large.gestures:>10,}{'ratio':>8}", *lines])


def _made_up(count: int, progress: Callable[[float, str], None]) -> Iterator[Entry]:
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


def _with_export(server: _Server, queue_seconds: float) -> StoreFigures:
    before = peak = server.running.megabytes()
    size, began = 0, time.perf_counter()
    reply = server.get("/v1/gestures/export?all=true")
    while piece := reply.read(1 << 18):
        size += len(piece)
        peak = max(peak, server.running.megabytes())
    seconds = time.perf_counter() - began
    return StoreFigures(server.gestures, 1000 * queue_seconds, size / _MB, seconds, before, peak)
