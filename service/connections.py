"""Limits on a connection before it is a request, which uvicorn does not keep: time, size, and how many there are."""

import asyncio
import json
from http import HTTPStatus
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from ladon.service.http.access import MAX_HEADER_BYTES, too_many_headers
from ladon.service.http.problems import MEDIA_TYPE, Problem
from ladon.service.settings import Limits

KEEP_ALIVE_SECONDS = 75
_FEWEST_CONNECTIONS = 16
"""One browser opens six, however few WebSockets are allowed."""


class ConnectionLimiter:
    """The HTTP connections of all listeners. Those that become WebSockets are counted by access control.

    When it is full, the connection that has kept us waiting longest makes room, so silence locks nobody out.
    """

    def __init__(self, limits: Limits) -> None:
        self.seconds = limits.silent_seconds
        self.most = max(limits.sockets, _FEWEST_CONNECTIONS)
        self._open: set[_Connection] = set()
        self._waited_for: dict[_Connection, asyncio.TimerHandle] = {}

    def protocol(self) -> type[asyncio.Protocol]:
        """For uvicorn's ``http`` setting."""
        return type("Connection", (_Connection,), {"limiter": self})

    def admit(self, connection: "_Connection") -> bool:
        if len(self._open) >= self.most:
            if not self._waited_for:
                return False
            self._evict(next(iter(self._waited_for)))
        self._open.add(connection)
        return True

    def wait_for(self, connection: "_Connection", seconds: float) -> None:
        self.stop_waiting(connection)
        if connection in self._open:
            self._waited_for[connection] = connection.loop.call_later(seconds, self._evict, connection)

    def stop_waiting(self, connection: "_Connection") -> None:
        if timer := self._waited_for.pop(connection, None):
            timer.cancel()

    def forget(self, connection: "_Connection") -> None:
        self.stop_waiting(connection)
        self._open.discard(connection)

    def _evict(self, connection: "_Connection") -> None:
        if connection.is_in_headers:
            connection.refuse(Problem(408, f"the headers did not all come within {self.seconds} seconds"))
        self.forget(connection)
        connection.transport.abort()


class _Connection(HttpToolsProtocol):
    limiter: ConnectionLimiter
    is_in_headers = False
    _header_bytes = 0

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        if self.limiter.admit(self):
            self.limiter.wait_for(self, self.limiter.seconds)
        else:
            self.refuse(Problem(503, f"the server is at its limit of {self.limiter.most:,} open connections"))

    def connection_lost(self, exc: Exception | None) -> None:
        self.limiter.forget(self)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        """The parser would keep a header or a trailer of any length, so what it holds back is counted."""
        self._header_bytes += len(data)
        super().data_received(data)
        if self._header_bytes > MAX_HEADER_BYTES:
            self.refuse(too_many_headers())

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.is_in_headers = True
        if not self._is_answering():
            self.limiter.wait_for(self, self.limiter.seconds)

    def on_headers_complete(self) -> None:
        self.is_in_headers, self._header_bytes = False, 0
        if not self.flow.write_paused:
            self.limiter.stop_waiting(self)
        super().on_headers_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if not self._is_answering():  # Uvicorn's own timer ends at the first byte, even of a body that we refused.
            self.limiter.wait_for(self, KEEP_ALIVE_SECONDS + 1)

    def handle_websocket_upgrade(self) -> None:
        self.limiter.forget(self)
        super().handle_websocket_upgrade()

    def pause_writing(self) -> None:
        """The caller has stopped reading."""
        super().pause_writing()
        self.limiter.wait_for(self, KEEP_ALIVE_SECONDS)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._is_answering():
            self.limiter.stop_waiting(self)

    def refuse(self, problem: Problem) -> None:
        if not self.transport.is_closing():
            body = json.dumps(problem.to_json())
            fields = {"content-type": MEDIA_TYPE, "content-length": len(body), "connection": "close"}
            lines = [f"{name}: {value}" for name, value in {**fields, **(problem.headers or {})}.items()]
            status = f"HTTP/1.1 {problem.status_code} {HTTPStatus(problem.status_code).phrase}"
            self.transport.write("\r\n".join([status, *lines, "", body]).encode())
            self.transport.close()

    def _is_answering(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete
