"""Handing things from other threads to the event loop."""

import asyncio
from collections import deque
from collections.abc import Callable


class Courier:
    """Runs calls on the loop, in order. Waking it costs more than a View, so a move's five Views wake it once."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: deque[Callable[[], None]] = deque()
        self._is_woken = False

    def send(self, call: Callable[[], None]) -> None:
        self._waiting.append(call)
        if not self._is_woken:
            self._is_woken = True
            self._loop.call_soon_threadsafe(self._deliver)

    def _deliver(self) -> None:
        self._is_woken = False  # first, so that a call sent from now on is either taken below or wakes the loop again
        while self._waiting:
            self._waiting.popleft()()
