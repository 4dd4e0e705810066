"""What a stream's pictures and their times say of the camera and the computer, whatever is in view."""

import math
from collections import deque
from statistics import median_low
from typing import Any

from ladon.vision.drawing import Trouble
from ladon.vision.frames.frame import Image

SLOWEST = 4.5
"""Pictures a second, under which a drawing's corners are lost."""

_FROZEN_AFTER = 2.0  # seconds; a live sensor's noise never repeats
_SHRINK = 8  # so many pixels to one that is compared
_BLACK = 20


class Health:
    def __init__(self) -> None:
        self._last: Any = None
        self._t = self._changed_at = -math.inf
        self._gaps: deque[float] = deque(maxlen=5)

    def check(self, image: Image, t: float) -> Trouble | None:
        small = image[::_SHRINK, ::_SHRINK, 1].copy()
        if self._last is None or self._last.shape != small.shape or t < self._t:
            self._changed_at = t
        else:
            self._gaps.append(t - self._t)
            self._changed_at = t if (small != self._last).any() else self._changed_at
        self._last, self._t = small, t
        if t - self._changed_at > _FROZEN_AFTER:
            return "muted" if small.max() < _BLACK else "frozen"
        return "too_slow" if len(self._gaps) > 1 and median_low(self._gaps) > 1 / SLOWEST else None
