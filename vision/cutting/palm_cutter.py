"""Cuts the Track of a finger over a palm into drawings.

While the finger is there, a small state machine only gathers samples. Once it has left, they are read as a whole. What
is decided depends on the drawing's own samples alone, so they replay to the same drawing.
"""

import math
from collections import deque
from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from ladon.models.touch import RATE, Touch, read_touch
from ladon.vision.cutting import readings
from ladon.vision.cutting.best_path import tip_path
from ladon.vision.drawing import Drawing
from ladon.vision.frames.affine import Affine, places
from ladon.vision.hands.hand import same_hand
from ladon.vision.hands.palm_plane import remoteness
from ladon.vision.track import Sample, Track, usual_trouble

LEFT_FOR, UNSEEN_FOR, AT_THE_EDGE_FOR = 0.4, 0.8, 1.7
"""Seconds that end a drawing: with the tip well away, lost over the palm, or just outside its outline."""
STILL_FOR = 3.5
"""Seconds that a finger may rest or linger before its drawing counts as finished."""
LONGEST = 45.0
LEAD_IN = 1.0
"""Seconds before the tip is over the palm that are read too."""

_WELL_AWAY = 1.6  # times the palm's outline
_MOVE = 0.12  # palm lengths that count as more than a tremor
_LIVE_WINDOW, _LIVE_EVERY = 1.5, 0.24  # seconds
_LIVE_THRESHOLD = 0.2  # low, because with no hindsight a stroke that has just begun looks like aiming
_HOLE = 0.4  # seconds between two frames, in which a whole stroke may have been missed
_COARSE = 0.11  # seconds between new pictures, on average, from which corners are rounded off
_NOISY = 0.04  # palm lengths by which the tip is likely to be off, on average


class State(Enum):
    NO_PALM = auto()
    WAITING = auto()
    """For a finger to come over the palm, or for one that lies there to move."""
    DRAWING = auto()
    LEAVING = auto()


class PalmCutter:
    def __init__(self) -> None:
        self.state = State.NO_PALM
        self._samples: deque[Sample] = deque()
        self._place: complex | None = None
        """Where the tip was last seen."""
        self._resting_at: complex | None = None
        self._gone = 0.0
        """How far the finger is towards having left, from 0 to 1."""
        self._touching, self._judged_at = False, -math.inf

    @property
    def busy(self) -> bool:
        return self.state in (State.DRAWING, State.LEAVING)

    def add(self, sample: Sample) -> Drawing | None:
        ended = None
        if self._is_of_another_palm(sample):
            ended, self._resting_at = self.finish(), None
            self._samples.clear()
        return self._follow(sample) or ended

    def _is_of_another_palm(self, sample: Sample) -> bool:
        """As after a cut in a recording. Where no flow is measured, a palm that leaps may only have been hidden."""
        last = next((each.palm for each in reversed(self._samples) if each.palm is not None), None)
        if last is None or sample.palm is None or sample.repeated:
            return False
        flowed = last if sample.palm_flow is None else Affine.of_matrix(sample.palm_flow).of_points(last)
        return not same_hand(flowed, sample.palm) and any(at.palm_flow is not None for at in (sample, *self._samples))

    def _follow(self, sample: Sample) -> Drawing | None:
        before, place = self._samples[-1].t if self._samples else sample.t, sample.place
        self._samples.append(sample)
        self._place = self._place if place is None else place
        over = place is not None and remoteness(place) < 1
        if not self.busy:
            self._wait(sample, place if over and sample.pointing else None)
            return None
        self.state = State.DRAWING if over else State.LEAVING
        self._gone = 0 if over else self._gone + (sample.t - before) / self._patience(seen=place is not None)
        if self._gone >= 1 or sample.t - self._samples[0].t > LONGEST:
            return self.finish()
        if int(sample.t) > int(before) and self._lingers(sample.t):
            self._resting_at = self._place
            return self.finish()
        return None

    def touching(self) -> bool:
        if self.state is not State.DRAWING:
            return False
        now = self._samples[-1].t
        if now - self._judged_at >= _LIVE_EVERY:
            touch = _read([sample for sample in self._samples if sample.t > now - _LIVE_WINDOW], live=True)
            self._touching, self._judged_at = bool(touch and touch.chances[-1] > _LIVE_THRESHOLD), now
        return self._touching

    def finish(self) -> Drawing | None:
        drawing, self.state = _drawing(list(self._samples)) if self.busy else None, State.WAITING
        if drawing:
            self._samples.clear()
        return drawing

    def _wait(self, sample: Sample, over_at: complex | None) -> None:
        while self._samples[0].t < sample.t - LEAD_IN:
            self._samples.popleft()
        self.state = State.NO_PALM if sample.palm is None else State.WAITING
        if over_at is not None and (self._resting_at is None or abs(over_at - self._resting_at) > _MOVE):
            self.state, self._gone, self._resting_at = State.DRAWING, 0, None
        elif all(each.tip is None for each in self._samples):
            self._resting_at = None

    def _patience(self, seen: bool) -> float:
        far = remoteness(self._place)
        return LEFT_FOR if far > (_WELL_AWAY if seen else 1) else AT_THE_EDGE_FOR if seen else UNSEEN_FOR

    def _lingers(self, t: float) -> bool:
        """Whether the finger has only lain or wandered over the palm of late, with no new ink."""
        if t - self._samples[0].t < STILL_FOR or not (touch := _read(self._samples, live=True)):
            return False
        inked = (touch.chances > 0.5)[-round(STILL_FOR * RATE) :]
        ink = touch.path[-len(inked) :][inked]
        return not len(ink) or bool(np.ptp(ink, axis=0).max() < _MOVE and not np.any(inked[1:] > inked[:-1]))


def _read(samples: Sequence[Sample], live: bool = False) -> Touch | None:
    seen = tip_path(samples)
    return read_touch(seen, live) if seen else None


def _drawing(samples: list[Sample]) -> Drawing | None:
    """The drawing in a finished path, unless the finger only passed, rested or did not point."""
    touch = _read(samples)
    if touch is None or touch.drawn < 0.5:
        return None
    times, path = touch.times, touch.path
    chances = touch.chances * (remoteness(places(path)) < _WELL_AWAY)  # a tip that has left leaves no ink
    if not (touching := chances > 0.5).any():
        return None
    start, end = times[touching][[0, -1]].tolist()
    during = [sample for sample in samples if start - 1 / RATE <= sample.t <= end + 1 / RATE] or samples
    spreads = [sample.candidates[0, 3] for sample in during if sample.candidates is not None]
    gaps = np.diff([sample.t for sample in during if not sample.repeated])
    others = readings.other_touches(chances, path)
    return Drawing(
        strokes=readings.strokes_of(times, path, touching),
        start=start,
        end=end,
        alternatives=[(odds, readings.strokes_of(times, path, mask)) for odds, mask in others],
        trouble="too_slow" if np.diff([at.t for at in during]).max(initial=0) > _HOLE else usual_trouble(during),
        landmarks=Track(samples).to_json(),
        noisy=bool(sum(spreads) > _NOISY * len(during) or gaps.sum() > _COARSE * len(gaps)),
    )
