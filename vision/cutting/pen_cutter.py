"""Cuts a track whose samples say when the pen is down, by a pinch or by the app's word."""

from itertools import groupby

import numpy as np

from ladon.datasets.strokes import Stroke
from ladon.vision.cutting.movements import RATE
from ladon.vision.cutting.readings import Array, smoothed
from ladon.vision.drawing import PAUSE, Drawing, Surface
from ladon.vision.frames.affine import pairs
from ladon.vision.hands.hand import palm_length
from ladon.vision.track import Sample, Track, usual_trouble

LONGEST = 45.0
"""Seconds, of one drawing."""

_SMALLEST = 0.25  # palm lengths; less is a click
_JITTER = 0.06  # palm lengths


class PenCutter:
    def __init__(self, surface: Surface = "air", pause: float = PAUSE) -> None:
        self._surface, self._pause = surface, pause
        self._samples: list[Sample] = []
        self._down_at = -np.inf

    @property
    def busy(self) -> bool:
        return bool(self._samples)

    def add(self, sample: Sample) -> Drawing | None:
        lifted = self.busy and not (sample.pen and self.touching()) and sample.t - self._down_at >= self._pause
        ended = self.finish() if lifted or (self.busy and sample.t - self._samples[0].t > LONGEST) else None
        if sample.pen or self.busy:
            self._samples.append(sample)
        self._down_at = sample.t if sample.pen else self._down_at
        return ended

    def touching(self) -> bool:
        return self.busy and bool(self._samples[-1].pen)

    def finish(self) -> Drawing | None:
        samples, self._samples = self._samples, []
        # A frame with no hand lifts no pen, unless the app says so: its `pen` is then false, and a pinch's is None.
        told = [sample for sample in samples if sample.pen is False or (sample.pen and self._is_placed(sample))]
        touches = [list(run) for down, run in groupby(told, lambda sample: sample.pen) if down]
        down = [sample for touch in touches for sample in touch]
        if not down:
            return None
        length = 1.0 if self._surface == "palm" else hand_length(down)
        strokes = [ink(*even_path(touch, np.array([*map(_place, touch)]) / length), length) for touch in touches]
        if np.ptp(np.concatenate(strokes)[:, :2], axis=0).max() < _SMALLEST * length:
            return None
        track = Track(samples, self._surface).to_json()
        drawing = Drawing(strokes, down[0].t, down[-1].t, trouble=usual_trouble(down), landmarks=track)
        return drawing.as_its_drawer_sees_it([sample.facing for sample in down])

    def _is_placed(self, sample: Sample) -> bool:
        return sample.tip is not None and (self._surface == "air" or sample.palm is not None)


def hand_length(samples: list[Sample]) -> float:
    return float(np.median([palm_length(sample.drawer) for sample in samples if sample.drawer is not None] or [1]))


def even_path(samples: list[Sample], places: Array) -> tuple[Array, Array]:
    """Times at an even rate, and the smoothed path at them."""
    stamps = [sample.t for sample in samples]
    times = stamps[0] + np.arange(round((stamps[-1] - stamps[0]) * RATE) + 1) / RATE
    return times, smoothed(np.column_stack([np.interp(times, stamps, axis) for axis in places.T]), 1.2)


def ink(times: Array, path: Array, length: float) -> Stroke:
    """From a path in palms of this length. Where the finger lingers, its jitter is left out."""
    places, kept = (path @ [1, 1j]).tolist(), [0]
    for index, place in enumerate(places):
        if abs(place - places[kept[-1]]) > _JITTER or 0 < index == len(places) - 1:
            kept.append(index)
    return list(np.column_stack([path * length, times])[kept].round(4).tolist())


def _place(sample: Sample) -> Array:
    return np.asarray(sample.tip if sample.palm is None else pairs(sample.place), float)
