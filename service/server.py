"""Running the service: its ports, what it tells the person who started it, and a clean stop."""

import asyncio
import errno
import gc
import logging
import os
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI

from ladon.datasets.errors import BadInput
from ladon.referee.workspace import Workspace
from ladon.service.app import create_app
from ladon.service.connections import KEEP_ALIVE_SECONDS, ConnectionLimiter
from ladon.service.lan import lan_addresses
from ladon.service.logs import structured_logs
from ladon.service.proactor import outlast_failed_accepts
from ladon.service.settings import Settings
from ladon.store.keys import link_key

GRACE_SECONDS = 10
"""How long a request that is under way may still take once the service is told to stop."""
SWITCH_SECONDS = 0.001
"""A move takes the interpreter back a dozen times, and by default would wait 5 ms for it at each."""
GC_THRESHOLDS = (5000, 1, 200)
"""A full collection stops every thread, for 0.2 s or more with a thousand open sockets, so it must be rare. The young
generations are collected in short steps, each after more objects than one request makes."""
_SHARES_PORTS = sys.platform != "linux"
"""Windows and macOS let one program take a port on 0.0.0.0 while another has it on 127.0.0.1."""

log = logging.getLogger("ladon.service")


def serve(settings: Settings, page: str = "/", *, browser: bool = True) -> None:
    """Serve until SIGINT or SIGTERM. Once it is ready, print the link that signs in on ``page``, and open it."""
    with structured_logs(), ExitStack() as stack:
        plain = stack.enter_context(_listen(settings.port, settings.lan))
        port = plain.getsockname()[1]
        secure = stack.enter_context(_listen_beside(port)) if settings.lan else None
        settings = replace(settings, port=port, https_port=secure.getsockname()[1] if secure else None)
        workspace = stack.enter_context(Workspace(settings.data_dir, settings.db_url))
        # Whatever cannot be opened is reported now, in one line, and not by the first request.
        if settings.camera is not None:
            _try_camera(settings.camera)
        facts = {"database": str(workspace.database), "model": workspace.recogniser.matcher.version}
        workspace.database.verify()
        signing_in = f"{page}#key={link_key(workspace.data_dir)}"
        app = create_app(settings, workspace)
        http = ConnectionLimiter(settings.limits).protocol()
        listeners = [(_Server(_config(app, settings, http=http)), plain)]
        if secure:
            from ladon.service.tls import certificate  # cryptography is slow to import, and only --lan needs it.

            certfile, keyfile = map(str, certificate(workspace.data_dir))
            config = _config(app, settings, http=http, lifespan="off", ssl_certfile=certfile, ssl_keyfile=keyfile)
            listeners.append((_Server(config), secure))

        def announce() -> None:
            log.info("started", extra={"port": settings.port, **facts})
            _greet(settings, signing_in, browser)

        allow_many_sockets(settings.limits.sockets)
        _run(listeners, announce)
        log.info("stopped")


class _Server(uvicorn.Server):
    """One listener among several. Uvicorn would have each take the signals, and raise them again at the end."""

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


def _run(listeners: list[tuple[_Server, socket.socket]], ready: Callable[[], None]) -> None:
    """The first listener runs the app's lifespan, so it is the first to start and the last to stop."""
    main = listeners[0][0]
    stopping = threading.Event()

    def stop(*_: object) -> None:
        for server, _socket in listeners:
            server.force_exit = stopping.is_set()  # A second Ctrl+C does not wait.
        stopping.set()

    async def run_all() -> None:
        outlast_failed_accepts(asyncio.get_running_loop())
        tasks = []
        for server, listening in listeners:
            tasks.append(asyncio.create_task(server.serve([listening])))
            while not server.started and not tasks[-1].done():
                await asyncio.sleep(0.01)
        gc.freeze()  # What has loaded by now stays, so no collection need look at it.
        if main.started:
            ready()
        while not stopping.is_set() and not any(task.done() for task in tasks):
            await asyncio.sleep(0.1)
        for (server, _), task in reversed(list(zip(listeners, tasks, strict=True))):
            server.should_exit = True
            await task

    sys.setswitchinterval(SWITCH_SECONDS)
    gc.set_threshold(*GC_THRESHOLDS)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    with asyncio.Runner(loop_factory=main.config.get_loop_factory()) as runner:
        runner.run(run_all())


def _config(app: FastAPI, settings: Settings, **more: Any) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=GRACE_SECONDS,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        # A little over our own limit, so that the usual refusal is ours, and names it.
        ws_max_size=2 * settings.limits.message_bytes,
        ws_per_message_deflate=False,
        **{"lifespan": "on", **more},
    )


def _listen(port: int, lan: bool) -> socket.socket:
    try:
        if _SHARES_PORTS and port and _answers(port):
            raise OSError(errno.EADDRINUSE, "something answers there")
        listening = socket.create_server(("0.0.0.0" if lan else "127.0.0.1", port), backlog=2048)
    except OSError as error:
        cause = "is in use, perhaps by another Ladon" if error.errno == errno.EADDRINUSE else "cannot be opened"
        reason = str(error.strerror).partition(" (")[0]
        raise BadInput(f"port {port} {cause} ({reason}); choose another with --port") from None
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def _answers(port: int) -> bool:
    """Windows tries a closed port for two seconds, hence the timeout."""
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=0.3):
        return True
    return False


def _listen_beside(port: int) -> socket.socket:
    """The next port if it is free, so that a phone which accepted the certificate once need not be warned again."""
    try:
        return _listen(port + 1, lan=True)
    except (BadInput, OverflowError):
        return _listen(0, lan=True)


def _try_camera(source: str) -> None:
    """A stream's URL is left alone: it may come up later than we do."""
    from ladon.vision.frames.camera import check_camera
    from ladon.vision.frames.sources import camera_number, is_url, open_frames

    if (number := camera_number(source)) is not None:
        check_camera(number)
    elif not is_url(source) and not Path(source).is_fifo():
        with open_frames(source):
            pass


def allow_many_sockets(sockets: int) -> None:
    """The usual soft limit is 256 or 1,024 open files, which a café's phones would pass."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * sockets + 200  # As many HTTP connections, and our own files.
        wanted = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _greet(settings: Settings, page: str, browser: bool) -> None:
    url = f"http://127.0.0.1:{settings.port}"
    print(f"Ladon is at {url}{page}\nThat link signs a browser in as the owner, now and after a restart.", flush=True)
    for ip in lan_addresses()[:1] if settings.lan else ():
        print(f"Phones reach it at http://{ip}:{settings.port}, or for their cameras https on {settings.https_port}")
    print(f"The API is described at {url}/docs. Ctrl+C stops it.", flush=True)
    # With no desktop, Python would start a text browser in this very terminal.
    has_desktop = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if browser and has_desktop:
        threading.Thread(target=webbrowser.open, args=(url + page,), daemon=True).start()
