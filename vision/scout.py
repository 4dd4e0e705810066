"""Decides when the palm detector is worth its cost, and where it should look."""

import cv2
import numpy as np

from ladon.vision.crops import Crop, Points, distance
from ladon.vision.frame import Image
from ladon.vision.hand import Hand
from ladon.vision.hands import hands_in, tiles, whole

_THUMBNAIL = (64, 48)
_LONGEST_WAIT = 9  # frames, while something moves
_STILL_WAIT = 30  # frames, while nothing does
_CHANGE = 10  # grey levels


class Scout:
    def __init__(self, threshold: float = 0.35) -> None:
        self._threshold = threshold
        self.brightness = 255.0
        """The grey level of the frame's bright parts."""
        self._now = self._before = self._at_search = np.zeros(_THUMBNAIL[::-1], np.uint8)
        self._scale = np.ones(2)
        self._searches = 0
        self.hurry()

    def hurry(self) -> None:
        """Search at once, then less and less often. For when a hand has just been lost."""
        self._wait, self._waited, self._misses = 0, 0, 0

    def glance(self, image: Image) -> None:
        """Take note of every frame, searched or not."""
        sampled = cv2.resize(image, (2 * _THUMBNAIL[0], 2 * _THUMBNAIL[1]))
        grey = cv2.resize(cv2.cvtColor(sampled, cv2.COLOR_BGR2GRAY), _THUMBNAIL, interpolation=cv2.INTER_AREA)
        self._before, self._now = self._now, np.asarray(grey, np.uint8)
        self._scale = np.array(image.shape[1::-1]) / _THUMBNAIL
        self.brightness = float(np.partition(self._now, -30, axis=None)[-30])
        self._waited += 1

    def stirs(self, crop: Crop) -> bool:
        """Whether anything in or near a crop has moved since the frame before."""
        gaps = np.linalg.norm(self._changes(self._before, _CHANGE // 2) - crop.centre, axis=1)
        return bool((gaps < crop.side / 2).any())

    def search(self, image: Image, known: list[Points]) -> list[Hand]:
        """New hands, if a search is due. It takes turns between the whole frame and a closer look at a part."""
        if self._waited < self._wait:
            return []
        changes = self._changes(self._at_search, _CHANGE)
        if len(changes) < 3 and self._misses > 3 and self._waited < _STILL_WAIT:
            return []
        region, threshold = whole(image), self._threshold
        if self._misses % 2:
            parts, threshold = tiles(image), self._threshold + 0.15
            region = parts[self._searches % len(parts)]
            self._searches += 1
            if len(changes) >= 3:
                region = min(parts, key=lambda part: distance(part.centre, np.median(changes, axis=0)))
        self._at_search, self._waited = self._now, 0
        self._wait = 2**self._misses if self._misses < 3 else _LONGEST_WAIT
        self._misses += 1
        hands = hands_in(image, region, known, threshold=threshold)
        if hands:  # where there is one hand, there will soon be another, or this one will open
            self._wait, self._misses = 3, 2
        return hands

    def _changes(self, since: Image, by: int) -> Points:
        """The pixels at which the picture has changed."""
        cells = np.argwhere(cv2.absdiff(self._now, since) > by)[:, ::-1]
        return np.asarray((cells + 0.5) * self._scale, np.float32)
