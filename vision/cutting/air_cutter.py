"""Cuts the track of a finger in the air into drawings.

The pen is down while the index finger points. A drawing ends when the hand leaves, stops pointing or
holds still. People slow down where a symbol starts and ends, which sets it off from the hand's way in and out.
"""

import numpy as np

from ladon.models.touch import RATE, even_times
from ladon.vision.cutting import readings
from ladon.vision.cutting.palm_cutter import LONGEST, UNSEEN_FOR
from ladon.vision.drawing import Drawing
from ladon.vision.frames.crops import distance
from ladon.vision.hands.hand import INDEX_KNUCKLE, WRIST, palm_length
from ladon.vision.track import Sample, Track, usual_trouble

STILL_FOR = 2.5
"""Seconds for which a pointing finger may hold still before its drawing counts as finished."""

_MOVE = 0.25  # palm lengths that count as more than a tremor
_SMALLEST = 0.6  # palm lengths
_CUT_SHORT, _BRIEFLY = 0.8, 0.5  # of the finger's length in the picture so many seconds before and after
_RING_FINGER = [13, 16]  # its knuckle and its tip
_STRETCHED_OUT = 0.35  # palm lengths from knuckle to tip: half-way between a curled finger and a straight one
_QUICKEST = 0.8  # seconds
_LONGEST_TAIL = 0.35  # the share of a path that its way in, or out, may be


class AirCutter:
    def __init__(self) -> None:
        self._samples: list[Sample] = []
        self._anchor = np.full(2, np.inf, np.float32)
        self._moved_at = self._pointed_at = -np.inf

    @property
    def busy(self) -> bool:
        return bool(self._samples)

    def add(self, sample: Sample) -> Drawing | None:
        t = sample.t
        if sample.tip is not None and sample.drawer is not None:
            if distance(sample.tip, self._anchor) > _MOVE * palm_length(sample.drawer):
                self._anchor, self._moved_at = sample.tip, t
            if sample.pointing:
                self._pointed_at = t
            if not self.busy and sample.pointing and t - self._moved_at < STILL_FOR:
                self._anchor, self._moved_at, self._samples = sample.tip, t, [sample]
                return None
        if not self.busy:
            return None
        self._samples.append(sample)
        gone = t - self._pointed_at > UNSEEN_FOR
        return self.finish() if gone or t - self._moved_at > STILL_FOR or t - self._samples[0].t > LONGEST else None

    def touching(self) -> bool:
        return self.busy and self._samples[-1].t == self._pointed_at

    def finish(self) -> Drawing | None:
        samples = [sample for sample in self._samples if sample.t <= self._pointed_at]
        self._samples = []
        return _drawing(samples) if samples else None


def _drawing(samples: list[Sample]) -> Drawing | None:
    seen = [sample for sample in samples if sample.drawer is not None and sample.tip is not None]
    pointing = [sample for sample in seen if sample.pointing]
    if len(pointing) < max(5, 0.75 * len(seen)) or samples[-1].t - samples[0].t < _QUICKEST:
        return None
    stamps, hands, tips = (np.array([getattr(sample, part) for sample in pointing]) for part in ("t", "drawer", "tip"))
    length = float(np.median([palm_length(hand) for hand in hands]))
    if _is_open(hands, length):
        return None
    times = even_times(stamps)
    tips = _with_whole_finger(stamps, hands[:, INDEX_KNUCKLE], tips) / length
    path = readings.smoothed(np.column_stack([np.interp(times, stamps, axis) for axis in tips.T]), 1.2)
    if np.ptp(path, axis=0).max() < _SMALLEST:
        return None
    options = []
    for start_odds, start in _starts(path):
        for end_odds, end in _starts(path[::-1]):
            kept = np.zeros(len(path), bool)
            kept[start : len(path) - end] = True
            options.append((start_odds * end_odds, readings.strokes_of(times, path * length, kept)))
    (best, strokes), *others = sorted(options, key=lambda reading: -reading[0])
    return Drawing(
        strokes=strokes,
        start=strokes[0][0][2],
        end=strokes[0][-1][2],
        alternatives=[(odds / best, other) for odds, other in others[:5]],
        trouble=usual_trouble(pointing),
        landmarks=Track(samples, "air").to_json(),
    )


def _is_open(hands: readings.Array, length: float) -> bool:
    """An open hand at a slant passes for a pointing one, but its ring finger stays out."""
    knuckle, tip = np.linalg.norm(hands[:, _RING_FINGER] - hands[:, [WRIST]], axis=2).T
    return bool(np.median(tip - knuckle) > _STRETCHED_OUT * length)


def _with_whole_finger(times: readings.Array, knuckles: readings.Array, tips: readings.Array) -> readings.Array:
    """Against a ground of its own colour the finger is sometimes read as cut short. There it is put back as it was."""
    fingers = tips - knuckles
    lengths = np.linalg.norm(fingers, axis=1)
    before, after = (
        np.array([lengths[(side * (times - t) >= 0) & (np.abs(times - t) < _BRIEFLY)].max() for t in times])
        for side in (-1, 1)
    )
    whole = lengths >= _CUT_SHORT * np.minimum(before, after)
    return np.asarray(knuckles + np.transpose([np.interp(times, times[whole], axis) for axis in fingers[whole].T]))


def _starts(path: readings.Array) -> list[tuple[float, int]]:
    """Where the symbol may begin, with the odds: at the path's start, or at one of the first halts on it."""
    steps = np.linalg.norm(np.diff(readings.smoothed(path, 2), axis=0), axis=1)
    covered = np.cumsum(steps) / max(steps.sum(), 1e-9)
    pace = float(np.average(steps, weights=steps + 1e-9))
    slow = steps < 0.3 * pace
    halts = [run for run in readings.runs(slow) if slow[run.start] and 0.03 < covered[run.start] < _LONGEST_TAIL]
    began_at_rest = bool(slow[covered < 0.03].sum() >= 0.1 * RATE)
    starts = [(1.0, 0)]
    for halt in halts[:2]:
        seconds = (halt.stop - halt.start) / RATE
        odds = min(0.3 + 2 * seconds, 1.5) * (0.4 if began_at_rest else 1) * (1 - 2 * covered[halt.start])
        starts.append((float(odds), (halt.start + halt.stop) // 2))
    return starts
