"""Cuts the track of a finger in the air into drawings.

The pen is down while the index finger points. A drawing ends when the hand leaves, stops pointing or
holds still. People slow down where a symbol starts and ends, which sets it off from the hand's way in and out.
"""

import numpy as np

from ladon.models.tracking.touch import RATE, resample
from ladon.vision import ink
from ladon.vision.crops import distance
from ladon.vision.drawing import Drawing
from ladon.vision.hand import palm_length
from ladon.vision.palm_cutter import LONGEST, UNSEEN_FOR, UNSEEN_FRAMES
from ladon.vision.sample import Sample, usual_trouble

STILL_FOR = 2.5
"""Seconds for which a pointing finger may hold still before its drawing counts as finished."""

_MOVE = 0.25  # palm lengths that count as more than a tremor
_SMALLEST = 0.6  # palm lengths
_QUICKEST = 0.8  # seconds
_LONGEST_TAIL = 0.35  # the share of a path that its way in, or out, may be


class AirCutter:
    def __init__(self) -> None:
        self._samples: list[Sample] = []
        self._anchor = np.full(2, np.inf, np.float32)
        self._moved_at = self._pointed_at = -np.inf
        self._idle_frames = 0

    @property
    def busy(self) -> bool:
        return bool(self._samples)

    def add(self, sample: Sample) -> Drawing | None:
        t = sample.t
        self._idle_frames += 1
        if sample.tip is not None and sample.drawer is not None:
            if distance(sample.tip, self._anchor) > _MOVE * palm_length(sample.drawer):
                self._anchor, self._moved_at = sample.tip, t
            if sample.pointing:
                self._pointed_at, self._idle_frames = t, 0
            if self.busy or (sample.pointing and t - self._moved_at < STILL_FOR):
                self._samples.append(sample)
        if not self.busy:
            return None
        gone = t - self._pointed_at > UNSEEN_FOR and self._idle_frames >= UNSEEN_FRAMES
        return self.finish() if gone or t - self._moved_at > STILL_FOR or t - self._samples[0].t > LONGEST else None

    def finish(self) -> Drawing | None:
        samples = [sample for sample in self._samples if sample.t <= self._pointed_at]
        self._samples = []
        return _drawing(samples) if samples else None


def _drawing(samples: list[Sample]) -> Drawing | None:
    pointing = [sample for sample in samples if sample.pointing]
    if len(pointing) < max(5, 0.75 * len(samples)) or samples[-1].t - samples[0].t < _QUICKEST:
        return None
    length = float(np.median([palm_length(sample.drawer) for sample in pointing if sample.drawer is not None]))
    tips = np.array([sample.tip for sample in pointing], float) / length
    times, path, _ = resample(np.array([sample.t for sample in pointing]), tips, np.full(len(tips), np.nan))
    path = ink.smoothed(path, 1.2)
    if np.ptp(path, axis=0).max() < _SMALLEST:
        return None
    readings = []
    for start_odds, start in _starts(path):
        for end_odds, end in _starts(path[::-1]):
            kept = np.zeros(len(path), bool)
            kept[start : len(path) - end] = True
            readings.append((start_odds * end_odds, ink.strokes_of(times, path * length, kept)))
    (best, strokes), *others = sorted(readings, key=lambda reading: -reading[0])
    return Drawing(
        strokes=strokes,
        start=strokes[0][0][2],
        end=strokes[0][-1][2],
        alternatives=[(odds / best, other) for odds, other in others[:5]],
        trouble=usual_trouble(pointing),
        landmarks=[sample.to_json() for sample in samples],
    )


def _starts(path: ink.Array) -> list[tuple[float, int]]:
    """Where the symbol may begin, with the odds: at the path's start, or at one of the first halts on it."""
    steps = np.linalg.norm(np.diff(ink.smoothed(path, 2), axis=0), axis=1)
    covered = np.cumsum(steps) / max(steps.sum(), 1e-9)
    pace = float(np.average(steps, weights=steps + 1e-9))
    slow = steps < 0.3 * pace
    halts = [run for run in ink.runs(slow) if slow[run.start] and 0.03 < covered[run.start] < _LONGEST_TAIL]
    began_at_rest = bool(slow[covered < 0.03].sum() >= 0.1 * RATE)
    starts = [(1.0, 0)]
    for halt in halts[:2]:
        seconds = (halt.stop - halt.start) / RATE
        odds = min(0.3 + 2 * seconds, 1.5) * (0.4 if began_at_rest else 1) * (1 - 2 * covered[halt.start])
        starts.append((float(odds), (halt.start + halt.stop) // 2))
    return starts
