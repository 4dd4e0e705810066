"""Decides when the palm detector is worth its cost, and where it should look."""

from dataclasses import replace

import cv2
import numpy as np

from ladon.vision.frames.crops import Crop, Points
from ladon.vision.frames.frame import Image
from ladon.vision.hands.finding import hands_in, tiles, whole
from ladon.vision.hands.hand import Hand

_THUMBNAIL = (64, 48)
_SHORTEST_WAIT, _LONGEST_WAIT = 0.012, 0.29  # seconds, while something moves
_STILL_WAIT = 1.0  # seconds, while nothing does
_CHANGE, _FEWEST_CHANGES = 10, 3  # grey levels, and pixels of the thumbnail
_NEW_SCENE, _ALL_OVER = 0.5, 1 / 3  # the shares of them that change at a cut, and when the camera moves
_BRIGHTEST = 30  # pixels of the thumbnail
_A_HAND, _STRICTER = 0.35, 0.1  # the detector's confidence, and how much more a closer look needs
_NEARER, _TURN = 0.55, 2.4  # of a part's side; radians, since the detector misses some hands at one angle
_WIDE = 900  # pixels; a frame this wide may hold a whole table, with hands that only a close look finds


class HandSearch:
    def __init__(self, threshold: float = _A_HAND, palms: bool = False) -> None:
        self._threshold, self._palms = threshold, palms
        self.brightness = 255.0
        """The grey level of the frame's bright parts."""
        self._now = self._before = self._at_search = np.zeros(_THUMBNAIL[::-1], np.uint8)
        self._scale = np.ones(2)
        self._t = 0.0
        self._searches = 0
        self.hurry()

    def hurry(self) -> None:
        """Search at once, then less and less often. For when a hand has just been lost."""
        self._searched_at, self._misses = -np.inf, 0

    def glance(self, image: Image, t: float) -> None:
        """Take note of every frame, searched or not."""
        sampled = cv2.resize(image, (2 * _THUMBNAIL[0], 2 * _THUMBNAIL[1]))
        grey = cv2.resize(cv2.cvtColor(sampled, cv2.COLOR_BGR2GRAY), _THUMBNAIL, interpolation=cv2.INTER_AREA)
        self._before, self._now, self._t = self._now, np.asarray(grey, np.uint8), t
        self._scale = np.array(image.shape[1::-1]) / _THUMBNAIL
        self.brightness = float(np.partition(self._now, -_BRIGHTEST, axis=None)[-_BRIGHTEST])

    def stirs(self, crop: Crop) -> bool:
        """Whether anything in or near a crop has moved since the frame before."""
        gaps = np.linalg.norm(self.moving() - crop.centre, axis=1)
        return bool((gaps < crop.side / 2).any())

    def sees_a_new_scene(self) -> bool:
        """Whether most of the picture is unlike the frame before, as after a cut, or when a lamp is switched on."""
        return bool((cv2.absdiff(self._now, self._before) > 2 * _CHANGE).mean() > _NEW_SCENE)

    def moving(self) -> Points:
        """The pixels at which the picture differs from the frame before."""
        return self._changes(self._before, _CHANGE // 2)

    def new_hands(self, image: Image, known: list[Points]) -> list[Hand]:
        """New hands, if a search is due. It takes turns between the whole frame and closer looks at parts."""
        waited, wait = self._t - self._searched_at, min(_SHORTEST_WAIT * self._misses**2, _LONGEST_WAIT)
        if waited < wait or not self._now.any():  # a muted camera is no miss
            return []
        changes = self._changes(self._at_search, _CHANGE)
        if len(changes) < _FEWEST_CHANGES and wait == _LONGEST_WAIT and waited < _STILL_WAIT:
            return []
        first, region, threshold = not self._at_search.any(), whole(image), self._threshold
        if self._misses % 2:
            region, threshold = self._closer(image, changes), self._threshold + _STRICTER
        self._at_search, self._searched_at = self._now, self._t
        self._misses += 1
        hands = hands_in(image, region, known, threshold=threshold, palms=self._palms)
        if first and max(image.shape) >= _WIDE:
            for tile in tiles(image):
                found = [*known, *(hand.flat for hand in hands)]
                hands += hands_in(image, tile, found, threshold=threshold + _STRICTER, palms=self._palms)
        if hands:  # where there is one hand, there will soon be another, or this one will open
            self._misses = 2 + self._misses % 2
        return hands

    def _closer(self, image: Image, changes: Points) -> Crop:
        """Round what has moved, or else each part in turn; and each time turned another way."""
        parts = tiles(image)
        region = parts[self._searches % len(parts)]
        if _FEWEST_CHANGES <= len(changes) < _ALL_OVER * self._now.size:
            nearer = _NEARER if self._searches % 2 and max(image.shape) >= _WIDE else 1
            region = Crop(np.median(changes, axis=0).astype(np.float32), region.side * nearer, region.up)
        angle = self._searches * _TURN
        self._searches += 1
        return replace(region, up=np.array([np.sin(angle), -np.cos(angle)], np.float32))

    def _changes(self, since: Image, by: int) -> Points:
        """The pixels at which the picture has changed."""
        cells = np.argwhere(cv2.absdiff(self._now, since) > by)[:, ::-1]
        return np.asarray((cells + 0.5) * self._scale, np.float32)
