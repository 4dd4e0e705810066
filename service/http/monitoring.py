"""Health, Prometheus metrics and the request log.

A request is recorded by its route's template. Its path, query and headers are not, so no token can reach a log.
"""

import asyncio
import logging
import os
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ladon.service.http.dependencies import PoolsDep, WorkspaceDep
from ladon.service.http.problems import Problem, as_failure

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)
_ROOM_BYTES = 256_000
_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
_HEADERS = [(b"x-content-type-options", b"nosniff"), (b"x-frame-options", b"SAMEORIGIN")]

log = logging.getLogger("ladon.requests")
router = APIRouter(tags=["service"])


class Metrics:
    """Each app has a registry of its own, so that two can live in one process."""

    def __init__(self) -> None:
        registry = self.registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("ladon_requests", "Requests answered", ["method", "route", "status"], registry=registry)
        self.seconds = Histogram(
            "ladon_request_seconds", "Time to answer", ["method", "route"], buckets=_SECONDS, registry=registry
        )
        self.sockets = Gauge("ladon_open_sockets", "WebSockets open now", registry=registry)
        self.jobs = Gauge("ladon_vision_jobs", "Jobs running or waiting", ["lane"], registry=registry)
        self.capacity = Gauge("ladon_vision_capacity", "Jobs at which a lane answers 503", ["lane"], registry=registry)


class RequestLogger:
    """The outermost ASGI middleware: it counts and logs every request, and gives each reply our standing headers."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self.app = app
        self.metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._request(scope, receive, send)
        elif scope["type"] == "websocket":
            started = time.perf_counter()
            with self.metrics.sockets.track_inprogress():
                await self.app(scope, receive, send)
            log.info("socket", extra={"route": _route(scope), "seconds": round(time.perf_counter() - started, 1)})
        else:
            await self.app(scope, receive, send)

    async def _request(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()
        status = 0

        async def send_and_note(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = list(message.get("headers", ()))
                headers += [header for header in _HEADERS if header not in headers]
                if scope["path"].startswith("/v1/"):  # Secrets and recordings must not rest in a cache.
                    headers.append((b"cache-control", b"no-store"))
                message = {**message, "headers": headers}
            await send(message)

        try:
            await self.app(scope, receive, send_and_note)
        except ClientDisconnect:
            status = status or 499
        except asyncio.CancelledError:  # The grace period of a shutdown is over. Uvicorn would answer 500.
            if status:
                raise
            await Problem(503, "the service is stopping", "stopping").response()(scope, receive, send_and_note)
        except Exception as error:
            if status:
                raise
            await as_failure(error, "a request", route=_route(scope)).response()(scope, receive, send_and_note)
        self._record(scope, status, time.perf_counter() - started)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        method, route = scope["method"] if scope["method"] in _METHODS else "other", _route(scope)
        self.metrics.requests.labels(method, route, status).inc()
        self.metrics.seconds.labels(method, route).observe(seconds)
        client = scope["client"][0] if scope.get("client") else None
        facts = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 1), "client": client}
        log.info("request", extra=facts)


def _route(scope: Scope) -> str:
    return getattr(scope.get("route"), "path", None) or "other"


class Health(BaseModel):
    status: Literal["ok"]
    model: str = Field(description="The version of the matcher in use.")


@cache
def _load_hand_models() -> None:
    """Not at start-up, so that the games of a restarted service are back before OpenCV has even loaded."""
    import numpy as np

    from ladon.vision.hands.finding import find_hands

    find_hands(np.zeros((64, 64, 3), np.uint8))


def _check_room(folder: Path) -> None:
    """Only a write meets a quota, or a disk that has turned read-only. Random bytes, since some disks compress."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder, prefix=".") as file:
        file.write(os.urandom(_ROOM_BYTES))


@router.get("/healthz", summary="Is it ready?")
def health(workspace: WorkspaceDep) -> Health:
    """200 once the models are loaded, for as long as the database takes writes and the data folder has room."""
    workspace.database.check()
    _check_room(workspace.data_dir)
    _load_hand_models()
    return Health(status="ok", model=workspace.recogniser.matcher.version)


@router.get("/metrics", summary="Metrics for Prometheus", response_class=PlainTextResponse)
async def metrics(request: Request, pools: PoolsDep) -> Response:
    """Requests by route and status, their times, open sockets, the lanes of work, and this process's CPU and memory."""
    kept: Metrics = request.app.state.metrics
    for lane in pools.lanes:
        kept.jobs.labels(lane.name).set(len(lane.jobs))
        kept.capacity.labels(lane.name).set(lane.capacity)
    return Response(generate_latest(kept.registry), media_type="text/plain; version=0.0.4; charset=utf-8")
