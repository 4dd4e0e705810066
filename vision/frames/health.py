"""What a stream's pictures and their times say of the camera and the computer, whatever is in view."""

import math
from collections import deque
from statistics import median_low
from typing import Any

import cv2

from ladon.vision.drawing import Trouble
from ladon.vision.frames.frame import Image

SLOWEST = 4.5
"""Pictures a second, under which a drawing's corners are lost."""

_FROZEN_AFTER = 2.0  # seconds; a live sensor's noise never repeats
_ALIKE, _AT_MOST = 6, 16  # grey levels by which compression alters the mean of 4 x 4 pixels
_ECHO = 0.25  # of a new picture's change, that a codec may still be mending in its repeats
_BLACK = 20


class Health:
    def __init__(self) -> None:
        self.repeated = False
        """The picture is the last new one sent again, as in a dim room, and so is no new evidence."""
        self._new: Any = None
        self._alike: float = _ALIKE
        self._last: Any = None
        self._t = self._new_at = self._changed_at = -math.inf
        self._gaps: deque[float] = deque(maxlen=5)

    def check(self, image: Image, t: float) -> Trouble | None:
        small: Any = cv2.extractChannel(image, 1)
        for _ in range(2):  # far quicker than one step of four
            small = cv2.resize(small, [math.ceil(side / 2) for side in small.shape[::-1]])
        if self._last is None or self._last.shape != small.shape or t < self._t:
            self._changed_at, self._new_at = t, -math.inf
        else:
            self._gaps.append(t - self._t)
            self._changed_at = t if (small != self._last).any() else self._changed_at
        # A scene in which nothing moves is still looked at, at the slowest rate.
        change = cv2.norm(small, self._new, cv2.NORM_INF) if self._new_at > -math.inf else _AT_MOST
        self.repeated = t - self._new_at < 1 / SLOWEST and change < self._alike
        if not self.repeated:
            self._new, self._new_at, self._alike = small, t, min(max(_ECHO * change, _ALIKE), _AT_MOST)
        self._last, self._t = small, t
        if t - self._changed_at > _FROZEN_AFTER:
            return "muted" if small.max() < _BLACK else "frozen"
        return "too_slow" if len(self._gaps) > 1 and median_low(self._gaps) > 1 / SLOWEST else None
