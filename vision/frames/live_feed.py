"""A source that does not wait for its reader: it keeps a short backlog, and outlasts a broken connection."""

import logging
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import replace

from ladon.datasets.errors import BadInput
from ladon.vision.frames.backlog import Backlog
from ladon.vision.frames.frame import Frame, RisingClock

log = logging.getLogger(__name__)

Connection = Generator[Frame, None, None]
"""Frames until the source ends (it returns) or breaks (it raises OSError). Closing it frees the device."""


class LiveFeed(Iterator[Frame], AbstractContextManager["LiveFeed"]):
    """Reads on a thread of its own, so a slow reader skips frames instead of falling far behind.

    ``connect`` is called once here, so that a source which is not there is an error at once, and again
    whenever the connection breaks. Times are seconds from the start, with any outage counted in.
    """

    RETRY_SECONDS = 0.5

    def __init__(self, name: str, connect: Callable[[], Connection]) -> None:
        self.name = name
        self.connected = True
        self.received = 0
        """How many frames have come, those that were skipped included."""
        self._connect = connect
        self._waiting: Backlog[Frame] = Backlog()
        self._changed = threading.Condition()
        self._over = threading.Event()
        self._clock = RisingClock()
        self._thread = threading.Thread(target=self._run, args=(connect(),), name=name, daemon=True)
        self._thread.start()

    @property
    def over(self) -> bool:
        """It was closed, or the source ended by itself."""
        return self._over.is_set()

    def take(self, timeout: float | None = None) -> Frame | None:
        """The next frame of the backlog, or ``None`` if none comes in time or the feed is over."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self.over, timeout)
            return self._waiting.take() if self._waiting else None

    def __next__(self) -> Frame:
        # Short waits, because on Windows Ctrl-C cannot interrupt an endless one.
        while not self.over or self._waiting:
            if (frame := self.take(timeout=0.5)) is not None:
                return frame
        raise StopIteration

    def close(self) -> None:
        """Safe from any thread. A driver that hangs in a read is left to its daemon thread."""
        self._end()
        self._thread.join(timeout=2)

    def __exit__(self, *_: object) -> None:
        self.close()

    def _end(self) -> None:
        with self._changed:
            self._over.set()
            self._changed.notify_all()

    def _run(self, first: Connection) -> None:
        connection: Connection | None = first
        try:
            while not self.over:
                try:
                    self._relay(connection or self._connect())
                    return
                except (OSError, BadInput):
                    if self.connected:
                        log.warning("%s stopped sending pictures; waiting for it to come back", self.name)
                    self.connected, connection = False, None
                    self._over.wait(self.RETRY_SECONDS)
        finally:
            self.connected = False
            self._end()

    def _relay(self, connection: Connection) -> None:
        began = None
        with closing(connection):
            for frame in connection:
                if self.over:
                    return
                if began is None:
                    began = time.monotonic() - frame.t
                with self._changed:
                    t = self._clock.tick(began + frame.t)
                    self._waiting.add(t, replace(frame, t=t))
                    self.connected = True
                    self.received += 1
                    self._changed.notify_all()
