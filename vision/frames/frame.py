"""One picture of a stream, the size that it is shrunk to, and a clock that only goes forward."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
"""Height x width x 3, in OpenCV's BGR order, upright."""

LONGEST_SIDE = 1920
"""Larger frames are shrunk as they are decoded. At this size a palm two metres away is still 80 pixels long."""


@dataclass(frozen=True)
class Frame:
    image: Image
    t: float
    """When it was captured, in seconds. Times rise through a stream."""
    scale: float = 1.0
    """Its pixels for each of the source's: divide a position by this to place it in the original."""


def shrinkage(width: float, height: float) -> float:
    """The scale, 1 or less, that brings a picture within ``LONGEST_SIDE``."""
    return min(1.0, LONGEST_SIDE / max(width, height))


class RisingClock:
    """Turns a stream's own timestamps into seconds that start at 0 and always rise.

    Sound stamps keep their spacing exactly. One that repeats or steps back a little is put just after the
    frame before, and later frames return to their true times. After a long step back, as where two recordings
    were joined, or with no stamp at all, time goes on at the recent pace.
    """

    RESTART = 0.25
    """A stamp this many seconds behind belongs to a new count."""

    def __init__(self, step: float = 1 / 30) -> None:
        self._step = step
        self._offset: float | None = None
        self._last: float | None = None

    def tick(self, stamp: float | None) -> float:
        due = 0.0 if self._last is None else self._last + self._step
        self._last = due if stamp is None else self._place(stamp, due)
        return self._last

    def _place(self, stamp: float, due: float) -> float:
        if self._last is None or self._offset is None or stamp + self._offset < self._last - self.RESTART:
            self._offset = due - stamp
            return due
        gap = stamp + self._offset - self._last
        if gap < 0.001:
            return self._last + self._step / 2
        # A running mean, so that neither a stall nor a burst becomes the pace.
        self._step += 0.1 * (min(max(gap, 1 / 240), 0.2) - self._step)
        return stamp + self._offset
