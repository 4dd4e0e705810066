"""How service processes that share a PostgreSQL hear of each other's moves: LISTEN and NOTIFY.

A notice holds only a game's id and version, as PostgreSQL caps it at 8,000 bytes. The hearer reads the log.
"""

import logging
import threading
from collections.abc import Callable

from sqlalchemy import Connection, text

from ladon.store.database import Database, cause

CHANNEL = "ladon_moves"
DELETED = -1
"""The version in the notice of a game that is gone."""
_NOTIFY = text(f"SELECT pg_notify('{CHANNEL}', :notice)")
_RECONNECT_SECONDS = 1.0
_WAKE_SECONDS = 0.5
# A connection that only listens would never learn that its peer has gone.
_KEEPALIVE = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}

log = logging.getLogger("ladon.store")


def announce(connection: Connection, game_id: str, version: int) -> None:
    """Sent if and when the transaction commits."""
    connection.execute(_NOTIFY, {"notice": f"{game_id} {version}"})


class ChangeListener:
    """Calls ``moved(game_id, version)`` from its own thread, and ``missed()`` whenever notices may have been lost."""

    def __init__(self, database: Database, moved: Callable[[str, int], None], missed: Callable[[], None]) -> None:
        self._database = database
        self._moved = moved
        self._missed = missed
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._keep_listening, name="ladon-listener", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join(timeout=2 * _WAKE_SECONDS)

    def _keep_listening(self) -> None:
        while not self._closing.is_set():
            try:
                self._listen()
            except Exception as error:  # Whatever went wrong, live updates must come back.
                log.warning("lost the database's notices; reconnecting", extra={"cause": cause(error)})
                self._closing.wait(_RECONNECT_SECONDS)

    def _listen(self) -> None:
        import psycopg

        engine = self._database.engine
        _, options = engine.dialect.create_connect_args(engine.url)
        with psycopg.connect(**{**_KEEPALIVE, **options}, autocommit=True) as connection:
            connection.execute(f"LISTEN {CHANNEL}")
            self._missed()
            while not self._closing.is_set():
                for notice in connection.notifies(timeout=_WAKE_SECONDS):
                    game_id, version = notice.payload.split()
                    self._moved(game_id, int(version))
