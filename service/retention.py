"""Deleting games once they are older than the owner wants to keep them."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ladon.referee.running_games import Games
from ladon.store.database import cause

EVERY_SECONDS = 3600.0
_SECONDS_A_DAY = 86_400

log = logging.getLogger("ladon.service")


@contextmanager
def forgetting_old_games(games: Games, days: float) -> Iterator[None]:
    """At the start of the block and then every hour, on a thread of its own."""
    stopping = threading.Event()

    def keep_forgetting() -> None:
        while not stopping.is_set():
            try:
                if count := games.forget_older_than(days * _SECONDS_A_DAY):
                    log.info("deleted old games", extra={"games": count})
            except Exception as error:  # Whatever went wrong, the next hour gets its try.
                log.warning("could not delete old games", extra={"cause": cause(error)})
            stopping.wait(EVERY_SECONDS)

    thread = threading.Thread(target=keep_forgetting, name="ladon-retention", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(timeout=2)
