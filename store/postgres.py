"""Connections to PostgreSQL that give up on a server which has frozen.

Its own ``statement_timeout`` needs a server that runs, and TCP notices nothing while the far kernel still answers.
"""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import ExitStack
from typing import Any, TypeVar

import psycopg
from sqlalchemy import URL, Engine, create_engine, event

T = TypeVar("T")
Patience = Callable[[], float | None]

_CONNECT_SECONDS = 10
_HURRIED_CONNECT_SECONDS = 2
"""The least that the driver takes."""
_POOL_SECONDS = 5
_AT_ONCE_SECONDS = 0.02
"""A request that has waited in vain reconnects at once, and would wait all over again."""


def postgres_engine(address: URL, patience: Patience) -> Engine:
    """``patience`` gives the seconds that any one answer may take now, or None for no limit."""
    engine = create_engine(
        address, pool_size=5, max_overflow=5, pool_timeout=_POOL_SECONDS, pool_pre_ping=True, hide_parameters=True
    )
    event.listen(engine, "do_connect", _Connector(patience).connect)
    return engine


class _Connector:
    """While the server is silent, one caller at a time asks again. The rest are refused at once, so no queue builds."""

    def __init__(self, patience: Patience) -> None:
        self.patience = patience
        self.gave_up_at: float | None = None
        self._asking = threading.Lock()

    def connect(self, _dialect: object, _record: object, arguments: list[Any], options: dict[str, Any]) -> Any:
        seconds = _HURRIED_CONNECT_SECONDS if self.patience() else _CONNECT_SECONDS
        with ExitStack() as stack:
            if (gave_up_at := self.gave_up_at) is not None:
                if time.monotonic() - gave_up_at < _AT_ONCE_SECONDS or not self._asking.acquire(blocking=False):
                    raise psycopg.OperationalError("the database does not answer")
                stack.callback(self._asking.release)
            try:
                connection = _Connection.connect(*arguments, **{"connect_timeout": seconds, **options})
            except psycopg.errors.ConnectionTimeout:
                self.gave_up_at = time.monotonic()
                raise
        self.gave_up_at = None
        connection.connector = self
        return connection


class _Connection(psycopg.Connection[Any]):
    connector: _Connector | None = None

    def wait(self, gen: Generator[Any, Any, T], *arguments: Any, **options: Any) -> T:
        """All that psycopg says to the server passes through here."""
        if self.connector and (seconds := self.connector.patience()):
            gen = self._within(seconds, gen, self.connector)
        return super().wait(gen, *arguments, **options)

    def _within(
        self, seconds: float, exchange: Generator[Any, Any, T], connector: _Connector
    ) -> Generator[Any, Any, T]:
        """psycopg resumes an exchange ten times a second, with nothing, even while the server sends nothing."""
        deadline = time.monotonic() + seconds
        try:
            wanted = next(exchange)
            while (ready := (yield wanted)) or time.monotonic() < deadline:
                wanted = exchange.send(ready)
        except StopIteration as end:
            result: T = end.value
            return result
        connector.gave_up_at = time.monotonic()
        self.pgconn.finish()  # SQLAlchemy takes a closed connection for a lost server, and empties its pool.
        raise psycopg.OperationalError(f"the database did not answer within {seconds:g} seconds")
