"""The frames of a live source that wait for a busy reader."""

import math
from collections import deque
from typing import Generic, TypeVar

T = TypeVar("T")

SPACING, LONGEST = 0.14, 3.0
"""Seconds: between two frames that are kept, and from the oldest to the newest."""


class Backlog(Generic[T]):
    """It keeps just enough frames to read a drawing by, so a reader that was held up catches up, and loses no stroke.

    One that stays too slow loses the oldest, and so is never more than a few seconds behind.
    """

    def __init__(self) -> None:
        self._waiting: deque[tuple[float, T]] = deque(maxlen=math.ceil(2 * LONGEST / SPACING))
        self._taken_at = -math.inf

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, t: float, frame: T) -> None:
        waiting = self._waiting
        if waiting and t - (waiting[-2][0] if len(waiting) > 1 else self._taken_at) <= SPACING:
            waiting.pop()
        waiting.append((t, frame))
        while abs(t - waiting[0][0]) > LONGEST:
            waiting.popleft()

    def take(self) -> T:
        self._taken_at, frame = self._waiting.popleft()
        return frame
