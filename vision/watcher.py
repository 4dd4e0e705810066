"""The way in to tracking: frames go in, and sights and finished drawings come out."""

from dataclasses import replace

import cv2
import numpy as np

from ladon.datasets.strokes import Strokes
from ladon.vision.drawing import Drawing, Sight, Surface
from ladon.vision.frame import Frame, Image
from ladon.vision.in_air import InAir
from ladon.vision.on_palm import OnPalm
from ladon.vision.scout import Scout
from ladon.vision.still import look_at_palm, look_in_air

_LARGEST = 1280  # pixels; more would add time and no precision
_LONGEST_GAP = 2.0  # seconds between two frames of one stream


class Watcher:
    """Watches one stream. It is cheap to make, and may move between threads, but serves one at a time.

    ``mirror`` says that the pictures are mirrored. Strokes are then turned back; pixels stay the picture's own.
    """

    def __init__(self, surface: Surface = "palm", mirror: bool = False) -> None:
        cv2.setNumThreads(1)  # On crops this small, OpenCV's other threads only burn CPU. It has no narrower switch.
        self._surface, self._mirror = surface, mirror
        self.reset()

    def reset(self) -> None:
        """Forget the hands, and any drawing under way."""
        self._tracker = OnPalm() if self._surface == "palm" else InAir()
        self._last: tuple[float, tuple[int, ...]] | None = None
        self._scale = 1

    def see(self, frame: Frame) -> Sight:
        interrupted = None
        if self._last is not None:
            t, shape = self._last
            if shape != frame.image.shape or not 0 <= frame.t - t < _LONGEST_GAP:  # another camera, or a stall
                interrupted = self.finish()
        self._last = frame.t, frame.image.shape
        image, self._scale = _shrunk(frame.image, self._mirror)
        sight = self._tracker.see(image, frame.t)
        finished = interrupted or self._full_size(sight.finished)
        return replace(_in_frame(sight, frame.image, self._scale, self._mirror), finished=finished)

    def finish(self) -> Drawing | None:
        """The drawing that was under way when the stream ended."""
        drawing = self._full_size(self._tracker.finish())
        self.reset()
        return drawing

    def look(self, image: Image) -> Sight:
        """What one still picture shows. It does not touch the stream."""
        small, scale = _shrunk(image, self._mirror)
        scout = Scout()
        scout.glance(small)
        sight = look_at_palm(small, scout.brightness) if self._surface == "palm" else look_in_air(small)
        return _in_frame(sight, image, scale, self._mirror)

    def _full_size(self, drawing: Drawing | None) -> Drawing | None:
        """A drawing with its pixels on the frame's own scale. Strokes on a palm have no pixels."""
        if drawing is None or self._scale == 1:
            return drawing
        scale = self._scale if self._surface == "air" else 1

        def scaled(strokes: Strokes) -> Strokes:
            return [[[x * scale, y * scale, t] for x, y, t in stroke] for stroke in strokes]

        landmarks = [
            {key: np.multiply(at, self._scale).tolist() if isinstance(at, list) else at for key, at in entry.items()}
            for entry in drawing.landmarks
        ]
        alternatives = [(odds, scaled(strokes)) for odds, strokes in drawing.alternatives]
        return replace(drawing, strokes=scaled(drawing.strokes), alternatives=alternatives, landmarks=landmarks)


def _shrunk(image: Image, mirror: bool) -> tuple[Image, int]:
    """The picture that the trackers work on, unmirrored, and how many times smaller it is."""
    scale = 1
    while max(image.shape[:2]) > _LARGEST and min(image.shape[:2]) > 1:
        even = image[: image.shape[0] // 2 * 2, : image.shape[1] // 2 * 2]
        image = np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)
        scale *= 2
    return np.asarray(cv2.flip(image, 1), np.uint8) if mirror else image, scale


def _in_frame(sight: Sight, image: Image, scale: int, mirror: bool) -> Sight:
    """A sight of the working picture, in the frame's own pixels."""
    factor = np.array([-scale if mirror else scale, scale], np.float32)
    offset = np.array([image.shape[1] - 1 if mirror else 0, 0], np.float32)
    return replace(
        sight,
        palm=None if sight.palm is None else sight.palm * factor + offset,
        drawer=None if sight.drawer is None else sight.drawer * factor + offset,
        tip=None if sight.tip is None else tuple((sight.tip * factor + offset).tolist()),
    )
