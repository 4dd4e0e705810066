"""Chores beside the requests: clearing what an interrupted import left, and deleting old games."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ladon.labelling.maintenance import tidy_up
from ladon.service.http.services import Services
from ladon.store.database import cause

EVERY_SECONDS = 3600.0
_SECONDS_A_DAY = 86_400
_LAST_CHORE_SECONDS = 10

log = logging.getLogger("ladon.service")


@contextmanager
def housekeeping(services: Services) -> Iterator[None]:
    """On a thread of its own, so that no game waits. Old games go at the start of the block, and then every hour."""
    days, stopping = services.settings.keep_games_days, threading.Event()

    def keep_house() -> None:
        _try_to("clear what an interrupted import left", lambda: tidy_up(services.workspace))
        while days is not None and not stopping.is_set():
            if count := _try_to("delete old games", lambda: services.games.forget_older_than(days * _SECONDS_A_DAY)):
                log.info("deleted old games", extra={"games": count})
            stopping.wait(EVERY_SECONDS)

    thread = threading.Thread(target=keep_house, name="ladon-housekeeping", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(_LAST_CHORE_SECONDS)


def _try_to(what: str, chore: Callable[[], object]) -> object:
    try:
        return chore()
    except Exception as error:  # Whatever went wrong, the next hour or the next start gets its try.
        log.warning("could not %s", what, extra={"cause": cause(error)})
        return None
