"""The way in to vision: frames or landmarks go in, and observations and finished drawings come out.

A tracker turns what comes in into the samples of a Track, and a cutter turns those into drawings.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ladon.vision.cutting.air_cutter import AirCutter
from ladon.vision.cutting.palm_cutter import PalmCutter
from ladon.vision.cutting.pen_cutter import PenCutter
from ladon.vision.drawing import USUAL_AIR, Air, Drawing, Observation, Surface
from ladon.vision.frames.frame import Frame, Image
from ladon.vision.frames.health import Health
from ladon.vision.track import Sample, Track
from ladon.vision.tracking.air_cues import AirCues
from ladon.vision.tracking.from_landmarks import LandmarkTracker
from ladon.vision.tracking.in_air import InAir
from ladon.vision.tracking.on_palm import OnPalm
from ladon.vision.tracking.still import look_at_palm, look_in_air

_LONGEST_GAP = 2.0  # seconds between two frames of one stream


class Tracker(Protocol):
    def see(self, image: Image, t: float) -> Sample:
        """What the next picture shows. Pictures are unmirrored, and all of one size."""


class Cutter(Protocol):
    @property
    def busy(self) -> bool:
        """A drawing may be under way."""

    def add(self, sample: Sample) -> Drawing | None:
        """Take the next sample, and give the drawing that it ends."""

    def touching(self) -> bool:
        """Whether the pen is down in the newest sample, as far as can be told with no hindsight."""

    def finish(self) -> Drawing | None:
        """The drawing that is under way, as the samples have ended."""


def replay(track: Track, cutter: Callable[[], Cutter] | None = None) -> list[Drawing]:
    """The drawings in a stored Track."""
    cutting = _Cutting(track.surface, cutter)
    ended = [cutting.add(sample) for sample in track.samples]
    return [drawing for drawing in (*ended, cutting.finish()) if drawing]


class _Cutting:
    """A cutter, begun anew whenever its stream stalls or starts over. Once a sample tells of the pen, that rules."""

    def __init__(self, surface: Surface, make: Callable[[], Cutter] | None = None, air: Air = USUAL_AIR) -> None:
        self._make = make or (PalmCutter if surface == "palm" else partial(AirCutter, air.pause))
        self._by_pen, self.cutter = make or partial(PenCutter, surface, air.pause), self._make()
        self._last: float | None = None

    def stalled(self, t: float) -> bool:
        return self._last is not None and not 0 <= t - self._last < _LONGEST_GAP

    def add(self, sample: Sample) -> Drawing | None:
        interrupted = self.finish() if self.stalled(sample.t) else None
        self._last = sample.t
        if sample.pen is not None and self._make is not self._by_pen:
            self._make, self.cutter = self._by_pen, self._by_pen()
        return self.cutter.add(sample.as_stored()) or interrupted

    def observation(self, sample: Sample, pen: bool | None) -> Observation:
        finished = self.add(sample if pen is None else replace(sample, pen=pen))
        return _observation_of(sample, self.cutter.touching(), self.cutter.busy, finished)

    def finish(self) -> Drawing | None:
        drawing, self.cutter, self._last = self.cutter.finish(), self._make(), None
        return drawing


class Watcher:
    """Watches one stream. It is cheap to make, and may move between threads, but serves one at a time.

    ``mirror`` says that the pictures are mirrored. Strokes are then turned back; pixels stay the picture's own.
    In the air, None leaves it to the hand's depth to say whether the camera sees a drawing from behind.
    ``tracker`` and ``cutter`` make the two halves of the work, in place of the surface's usual ones.
    """

    def __init__(
        self,
        surface: Surface = "palm",
        mirror: bool | None = None,
        tracker: Callable[[], Tracker] | None = None,
        cutter: Callable[[], Cutter] | None = None,
        air: Air = USUAL_AIR,
    ) -> None:
        cv2.setNumThreads(1)  # On crops this small, OpenCV's other threads only burn CPU. It has no narrower switch.
        self._surface, self._mirror = surface, mirror
        self._new_tracker = tracker or (OnPalm if surface == "palm" else lambda: InAir(AirCues(air.trigger, mirror)))
        self._new_cutting = partial(_Cutting, surface, cutter, air)
        self.reset()

    def reset(self) -> None:
        """Forget the hands, and any drawing under way."""
        self._tracker, self._cutting = self._new_tracker(), self._new_cutting()
        self._size: tuple[int, ...] = ()
        self._health, self._sample = Health(), Sample(0)

    def see(self, frame: Frame, pen: bool | None = None) -> Observation:
        """``pen`` is the app's word on whether the pen is down."""
        size = frame.image.shape[1::-1]
        if self._cutting.stalled(frame.t) or (size != self._size and not self._cutting.cutter.busy):
            self._tracker, self._size = self._new_tracker(), size
        # A stream that changes its size in mid-drawing is watched at the old one until that drawing ends.
        image, scale, margin = _fitted(self._unmirrored(frame.image), self._size)
        trouble = self._health.check(image, frame.t)
        repeated = self._health.repeated and self._surface == "palm"  # in the air, a still picture is a rest
        self._sample = self._sample if repeated else self._tracker.see(image, frame.t)
        sample = replace(self._sample, t=frame.t, repeated=repeated, trouble=trouble or self._sample.trouble)
        return self._in_frame(self._cutting.observation(sample, pen), frame.image, scale, margin)

    def finish(self) -> Drawing | None:
        """The drawing that was under way when the stream ended."""
        drawing = self._cutting.finish()
        self.reset()
        return drawing

    def look(self, image: Image) -> Observation:
        """What one still picture shows. It does not touch the stream."""
        look = look_at_palm if self._surface == "palm" else look_in_air
        sample, touching = look(self._unmirrored(image))
        return self._in_frame(_observation_of(sample, touching), image)

    def _unmirrored(self, image: Image) -> Image:
        return np.asarray(cv2.flip(image, 1), np.uint8) if self._mirror else image

    def _in_frame(self, observation: Observation, image: Image, scale: float = 1, margin: int = 0) -> Observation:
        left = -margin / scale
        if self._mirror:
            return observation.moved((-1 / scale, 1 / scale), (image.shape[1] - 1 - left, 0))
        return observation.moved((1 / scale, 1 / scale), (left, 0))


class LandmarkWatcher:
    """Watches the hands that another program has found. No picture is seen, and no hand network runs."""

    def __init__(self, surface: Surface = "palm", mirror: bool | None = None, air: Air = USUAL_AIR) -> None:
        self._new_cues = partial(AirCues, air.trigger, mirror) if surface == "air" else None
        self._tracker, self._cutting = self._new_tracker(), _Cutting(surface, air=air)
        self._flip = -1 if mirror else 1

    def see(self, t: float, hands: Sequence[ArrayLike], pen: bool | None = None) -> Observation:
        """Each hand is MediaPipe's 21 points as ``[x, y]`` or ``[x, y, z]`` in pixels. They come in any order."""
        if self._cutting.stalled(t):
            self._tracker = self._new_tracker()
        points = [np.array(hand, np.float32) for hand in hands]
        for hand in points:
            hand[:, 0] *= self._flip
        return self._cutting.observation(self._tracker.see(t, points), pen).moved((self._flip, 1), (0, 0))

    def finish(self) -> Drawing | None:
        self._tracker = self._new_tracker()
        return self._cutting.finish()

    def _new_tracker(self) -> LandmarkTracker:
        return LandmarkTracker(self._new_cues() if self._new_cues else None)


def _observation_of(sample: Sample, touching: bool, busy: bool = False, finished: Drawing | None = None) -> Observation:
    tip = None if sample.tip is None else (float(sample.tip[0]), float(sample.tip[1]))
    return Observation(sample.t, sample.palm, sample.drawer, tip, touching, busy, sample.trouble, finished)


def _fitted(image: Image, size: tuple[int, ...]) -> tuple[Image, float, int]:
    """A picture scaled to this height, and centred in this width; the scale, and its left edge.

    Cameras that change their shape mostly keep the height of their view.
    """
    if image.shape[1::-1] == size:
        return image, 1, 0
    scale = size[1] / image.shape[0]
    margin = round((size[0] - scale * image.shape[1]) / 2)
    half = (scale - 1) / 2  # keeps the corners of the pixels in place
    matrix = np.array([[scale, 0, margin + half], [0, scale, half]])
    return np.asarray(cv2.warpAffine(image, matrix, size), np.uint8), scale, margin
