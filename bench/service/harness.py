"""Starting a server, calling it cheaply, and watching what it spends."""

import asyncio
import gc
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import psutil

from ladon.datasets.errors import BadInput
from ladon.service.server import allow_many_sockets

T = TypeVar("T")

_BOUNDARY = "ladon-bench-0f6c1d2e9a7b"
_SAMPLE_SECONDS = 0.02


def delays_of(seconds: Sequence[float]) -> dict[str, float]:
    return {"median_ms": 1000 * float(np.median(seconds)), "p99_ms": 1000 * float(np.percentile(seconds, 99))}


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes_before: float
    peak_megabytes: float


class Client:
    """One kept-alive connection. A full HTTP library would use more CPU than the server that it measures."""

    def __init__(self, port: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._port, self._reader, self._writer = port, reader, writer

    def close(self) -> None:
        self._writer.close()

    async def send(self, method: str, path: str, body: bytes = b"", headers: Mapping[str, str] = {}) -> bytes:
        """The body of the reply. A refusal spoils the measurement, so it is raised."""
        status, reply = await self.ask(method, path, body, headers)
        if status >= 300:
            raise RuntimeError(f"{method} {path} was refused: {reply.decode()}")
        return reply

    async def ask(self, method: str, path: str, body: bytes, headers: Mapping[str, str]) -> tuple[int, bytes]:
        """The status of the reply, and its body."""
        if self._reader.at_eof():  # The server hangs up on a connection that has been idle for long.
            self.close()
            self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self._port)
        fields = {"Host": "127.0.0.1", "Content-Type": "application/json", "Content-Length": len(body), **headers}
        lines = [f"{method} {path} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items()), "", ""]
        self._writer.write("\r\n".join(lines).encode() + body)
        try:
            head = await self._reader.readuntil(b"\r\n\r\n")
        except asyncio.IncompleteReadError:
            raise ConnectionError(f"the server hung up on {method} {path}") from None
        length = re.search(rb"content-length: (\d+)", head)
        return int(head[9:12]), await self._reader.readexactly(int(length[1]) if length else 0)

    async def json(self, method: str, path: str, value: object = None, headers: Mapping[str, str] = {}) -> Any:
        return json.loads(await self.send(method, path, b"" if value is None else json.dumps(value).encode(), headers))


def multipart(parts: Mapping[str, bytes]) -> tuple[bytes, dict[str, str]]:
    """A form's body and its header. Each part is sent as a file."""
    head = f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="%b"; filename="upload"\r\n\r\n'.encode()
    body = b"".join(head % name.encode() + content + b"\r\n" for name, content in parts.items())
    return body + f"--{_BOUNDARY}--\r\n".encode(), {"Content-Type": f"multipart/form-data; boundary={_BOUNDARY}"}


@dataclass(frozen=True)
class Running:
    """A server process. Its figures count its workers too."""

    port: int
    process: psutil.Process
    owner: Mapping[str, str]
    """The header for what only the owner may do."""

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Client]:
        with closing(Client(self.port, *await asyncio.open_connection("127.0.0.1", self.port))) as client:
            yield client

    def cpu_seconds(self) -> float:
        return float(sum(sum(process.cpu_times()[:2]) for process in self._family()))

    def megabytes(self) -> float:
        return float(sum(process.memory_info().rss for process in self._family())) / 1e6

    async def cost_of(self, work: Awaitable[T]) -> tuple[T, Cost]:
        cpu, before, started = self.cpu_seconds(), self.megabytes(), time.perf_counter()
        peak, working = before, asyncio.ensure_future(work)
        while not working.done():
            await asyncio.wait([working], timeout=_SAMPLE_SECONDS)
            peak = max(peak, self.megabytes())
        return working.result(), Cost(time.perf_counter() - started, self.cpu_seconds() - cpu, before, peak)

    def _family(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]


@contextmanager
def ladon_server(db_url: str | None = None, data: Path | None = None) -> Iterator[Running]:
    """As people run it, logs and all. By default it has a folder that is thrown away."""
    with tempfile.TemporaryDirectory(prefix="ladon-bench-") as folder:
        options = ["--port", "0", "--no-browser", "--data", str(data or folder), *(["--db", db_url] if db_url else [])]
        with python_server(["ladon", "serve", *options]) as server:
            yield server


@contextmanager
def server_for(games: int, db_url: str | None) -> Iterator[Running]:
    """A server whose moves are to be timed, with this process made ready to play so many games on it."""
    allow_many_sockets(10 * games)
    gc.disable()  # A pause of ours would be counted against the server.
    try:
        with ladon_server(db_url) as server:
            yield server
    finally:
        gc.enable()


@contextmanager
def python_server(arguments: Sequence[str]) -> Iterator[Running]:
    """Run a module whose first line of output holds its address, and perhaps the owner's key."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LADON_")}
    command = [sys.executable, "-m", *arguments]
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, env=environment, text=True) as process,
    ):
        try:
            greeting = process.stdout.readline() if process.stdout else ""
            address = re.search(r"127\.0\.0\.1:(\d+)(?:/#key=(\S+))?", greeting)
            if address is None:
                process.wait()
                log.seek(0)
                raise BadInput(f"the server did not start: {log.read().decode(errors='replace').strip()}")
            yield Running(int(address[1]), psutil.Process(process.pid), {"X-API-Key": address[2] or ""})
        finally:
            process.terminate()
