"""Keeping costly work out of the way of play.

Parsing holds the interpreter, whichever thread does it, so a large document delays every move by as long as it takes.
What cannot go to the annex cannot be made short, but it can be made rare.
"""

import asyncio
import math
from collections import OrderedDict
from time import monotonic

from ladon.service.http.problems import Problem
from ladon.service.settings import Limits

PLAYING_SECONDS = 30.0
"""How long after a move somebody is taken to be playing still."""
FREE_VALUES = 10_000
"""A document this small is never held back. A drawing with a whole card has a few thousand."""
BURST_DOCUMENTS = 4
"""So many of the largest may come at once."""
LONGEST_WAIT_SECONDS = 120.0
FAIR_SHARE, BURST_SECONDS = 0.1, 2.0
"""The share of the time that one caller's requests may take beside games, and by how much it may run ahead of that."""
_CALLERS_REMEMBERED = 10_000


class Pace:
    """While games are played, each caller's large JSON is taken at a set rate. Use it from the event loop alone."""

    def __init__(self, limits: Limits) -> None:
        self._per_second = limits.json_values_per_second
        self._burst = BURST_DOCUMENTS * limits.json_values
        self._last_move = -math.inf
        self._values, self._work = _Debts(), _Debts()

    @property
    def playing(self) -> bool:
        return monotonic() - self._last_move < PLAYING_SECONDS

    def note_move(self) -> None:
        self._last_move = monotonic()

    async def take_turn(self, caller: str, values: int) -> None:
        if wait := self.reserve(caller, values):
            await asyncio.sleep(wait)

    def reserve(self, caller: str, values: int) -> float:
        """The seconds that this document must wait for."""
        if values <= FREE_VALUES or not self.playing:
            return 0.0
        rate, owed = max(1, self._per_second), self._values.of(caller)
        wait = max(0.0, owed - self._burst / rate)
        if wait > LONGEST_WAIT_SECONDS:
            detail = f"while games are played, a caller's large JSON is limited to {rate:,} values a second"
            raise Problem(429, detail, headers={"Retry-After": str(math.ceil(wait))})
        self._values.set(caller, owed + values / rate)
        return wait

    def note_work(self, caller: str, seconds: float) -> None:
        self._work.set(caller, min(self._work.of(caller) + seconds / FAIR_SHARE, LONGEST_WAIT_SECONDS))

    def keeps_us_busy(self, caller: str) -> bool:
        return self._work.of(caller) > BURST_SECONDS / FAIR_SHARE


class _Debts:
    """For each caller, so many seconds, which pass."""

    def __init__(self) -> None:
        self._paid_off_at: OrderedDict[str, float] = OrderedDict()

    def of(self, caller: str) -> float:
        return max(0.0, self._paid_off_at.get(caller, -math.inf) - monotonic())

    def set(self, caller: str, seconds: float) -> None:
        self._paid_off_at[caller] = monotonic() + seconds
        self._paid_off_at.move_to_end(caller)
        if len(self._paid_off_at) > _CALLERS_REMEMBERED:
            self._paid_off_at.popitem(last=False)
