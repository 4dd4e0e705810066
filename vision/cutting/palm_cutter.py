"""Cuts the Track of a finger over a palm into drawings.

A drawing starts when the tip comes within the palm's outline and ends when it has left. Only then, with the whole path
known, is it settled where the finger touched. What is decided depends on the drawing's own samples alone, so they
replay to the same drawing.
"""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ladon.models.touch import Reading, Sightings, read_touch
from ladon.vision.cutting import readings
from ladon.vision.drawing import Drawing
from ladon.vision.hands.palm_plane import PalmPlane, remoteness
from ladon.vision.track import Sample, Track, usual_trouble

LEFT_FOR = 0.35
"""Seconds well away from the palm that end a drawing. At its very edge, five times as many do."""
UNSEEN_FOR = 0.58
"""Seconds for which a finger may vanish over the palm."""
STILL_FOR = 3.5
"""Seconds that a finger may rest, or linger without touching, before its drawing counts as finished."""
LONGEST = 45.0
LEAD_IN = 0.5
"""Seconds of the approach that the touch network gets to see."""

_LIVE_WINDOW, _LIVE_EVERY = 3.0, 0.19  # seconds
_LIVE_THRESHOLD = 0.05  # low, because with no hindsight a stroke that has just begun looks like aiming
_FEWEST_TIPS = 4
_HINDSIGHT = 2.5  # seconds for which a doubted tip may yet turn out to be real
_BREAK, _SLIP, _BRISK = 0.3, 0.15, 2.0  # seconds between two tips of one path; palm lengths, and so many a second
_LEAP = 0.4  # palm lengths that no two tips of one path lie apart
_MOVE = 0.12  # palm lengths that count as more than a tremor
_HOLE = 0.4  # seconds between two frames, in which a whole stroke may have been missed
_SMALLEST = 0.15  # palm lengths; less is a poke or a resting finger
_NOISY = 0.04  # palm lengths by which the tip is likely to be off, on average


class _Tip(NamedTuple):
    """A sample that has a fingertip, in the palm's frame."""

    sample: Sample
    place: complex
    step: complex
    remoteness: float


class PalmCutter:
    def __init__(self) -> None:
        self._samples: deque[Sample] = deque()
        self._tips: deque[_Tip] = deque()
        self._doubted: deque[_Tip] = deque()
        self._started: float | None = None
        self._anchor, self._resting = 0j, False
        self._moved_at = self._checked_at = self._judged_at = -np.inf
        self._gone = 0.0
        """How far the finger is towards having left, from 0 to 1."""
        self._touching = False

    @property
    def busy(self) -> bool:
        return self._started is not None

    def add(self, sample: Sample) -> Drawing | None:
        t, tip = sample.t, _tip_of(sample)
        passed = t - self._samples[-1].t if self._samples else 0
        if tip and sample.doubted:
            self._doubted.append(tip)
            tip = None
        if self._resting and tip and tip.remoteness < 1 and abs(tip.place - self._anchor) < _MOVE:
            return None
        self._samples.append(sample)
        tip = tip if self.busy or sample.pointing else None
        if tip:
            self._tips += _leading_to(tip, self._doubted)
            self._doubted.clear()
            self._resting = False
            if not self.busy and tip.remoteness < 1:
                self._started = self._moved_at = self._checked_at = t
                self._anchor = tip.place
                self._forget_before(next(own.sample.t for own in self._tips if own.remoteness < 1) - LEAD_IN)
            if abs(tip.place - self._anchor) > _MOVE:
                self._anchor, self._moved_at = tip.place, t
        if self._started is None:
            self._forget_before(t - _HINDSIGHT)
            return None
        last = self._tips[-1].remoteness
        passed /= 2 if sample.doubted and last < 1 else 1
        self._gone = 0 if tip and last < 1 else self._gone + passed * _pace_of_leaving(last, seen=bool(tip))
        self._resting = t - self._moved_at > STILL_FOR
        ended = self._gone > 1 or self._resting or t - self._started > LONGEST or self._lingers(t)
        return self.finish() if ended else None

    def touching(self) -> bool:
        if not self.busy or self._gone or len(self._tips) < _FEWEST_TIPS:
            return False
        now = self._tips[-1].sample.t
        if now - self._judged_at >= _LIVE_EVERY:
            recent = _sightings(tip for tip in self._tips if tip.sample.t > now - _LIVE_WINDOW)
            self._touching, self._judged_at = bool(read_touch(recent, live=True).chances[-1] > _LIVE_THRESHOLD), now
        return self._touching

    def finish(self) -> Drawing | None:
        samples, tips, was_busy = list(self._samples), list(self._tips), self.busy
        self._samples.clear()
        self._tips.clear()
        self._doubted.clear()
        self._started = None
        return _drawing(tips, Track(samples)) if was_busy else None

    def _forget_before(self, t: float) -> None:
        while self._samples[0].t < t:
            self._samples.popleft()
        for tips in (self._tips, self._doubted):
            while tips and tips[0].sample.t < t:
                tips.popleft()

    def _lingers(self, t: float) -> bool:
        """Whether the finger drew, and has only wandered over the palm since. It is asked once a second."""
        if t - self._checked_at < 1 or t - self._samples[0].t < STILL_FOR + 1:
            return False
        self._checked_at, reading = t, read_touch(_sightings(self._tips), live=True)
        return _is_drawn(reading, reading.chances > 0.5) and t - reading.times[reading.chances > 0.5][-1] > STILL_FOR


def _leading_to(believed: _Tip, doubted: deque[_Tip]) -> list[_Tip]:
    """The doubted tips that run on into this one without a break, and then itself."""
    path = [believed]
    for tip in reversed(doubted):
        passed = path[-1].sample.t - tip.sample.t
        if passed < _BREAK and abs(path[-1].place - tip.place) < min(_SLIP + _BRISK * passed, _LEAP):
            path.append(tip)
    return path[::-1]


def _pace_of_leaving(remoteness: float, seen: bool) -> float:
    """A tip that is lost beyond the outline has gone out of the tracker's sight."""
    if not seen:
        return 1 / (UNSEEN_FOR if remoteness < 1 else LEFT_FOR)
    return min(max(2 * (remoteness - 1.15), 0.2), 1) / LEFT_FOR


def sightings_of(samples: Iterable[Sample]) -> Sightings:
    return _sightings(filter(None, map(_tip_of, samples)))


def _tip_of(sample: Sample) -> _Tip | None:
    if sample.palm is None or sample.tip is None:
        return None
    plane = PalmPlane.of(sample.palm)
    place = plane.place(sample.tip)
    step = (np.nan, np.nan) if sample.step is None else plane.to_palm[:, :2] @ sample.step
    return _Tip(sample, complex(*place), complex(*step), remoteness(place))


def _sightings(tips: Iterable[_Tip]) -> Sightings:
    samples, places, steps, _ = zip(*tips, strict=True)
    times, *cues = np.array([(at.t, at.lift, at.spread, at.nearness) for at in samples], float).T
    return Sightings(times, np.array(places), np.array(steps), *cues)


def _is_drawn(reading: Reading, touching: readings.Mask) -> bool:
    return bool(touching.any() and np.ptp(reading.path[touching], axis=0).max() >= _SMALLEST)


def _drawing(tips: list[_Tip], track: Track) -> Drawing | None:
    """The drawing in a finished path, unless the finger only passed, rested or did not point."""
    over = [tip.sample for tip in tips if tip.remoteness < 1]
    if len(over) < _FEWEST_TIPS or np.mean([sample.pointing for sample in over]) < 0.3:
        return None
    reading = read_touch(_sightings(tips))
    times, path, touching = reading.times, reading.path, readings.likeliest_touch(reading.chances)
    if not _is_drawn(reading, touching):
        return None
    others = readings.other_touches(reading.chances, path)
    gaps = np.diff([at.t for at in track.samples if over[0].t <= at.t <= over[-1].t])
    return Drawing(
        strokes=readings.strokes_of(times, path, touching),
        start=float(times[touching][0]),
        end=float(times[touching][-1]),
        alternatives=[
            (odds, readings.strokes_of(times, path, mask)) for odds, mask in others if _is_drawn(reading, mask)
        ],
        trouble="too_slow" if gaps.max() > _HOLE else usual_trouble(over),
        landmarks=track.to_json(),
        noisy=sum(sample.spread or 0 for sample in over) > _NOISY * len(over),
    )
