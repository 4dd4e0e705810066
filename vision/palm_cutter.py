"""Cuts the track of a finger over one palm into drawings.

A drawing starts when the tip comes within the palm's outline and ends when it has left. Only then,
with the whole path known, is it settled where the finger touched.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from ladon.models.tracking import touch
from ladon.vision import ink
from ladon.vision.crops import Points, distance
from ladon.vision.drawing import Drawing
from ladon.vision.palm_plane import PalmPlane, over_palm
from ladon.vision.sample import Sample, usual_trouble

LEFT_FOR = 0.45
"""Seconds outside the outline that end a drawing."""
UNSEEN_FOR, UNSEEN_FRAMES = 0.55, 7
"""A finger that vanishes over the palm has gone when both of these have passed."""
STILL_FOR = 3.5
"""Seconds that a finger may rest or hover in one place before its drawing counts as finished."""
LONGEST = 45.0

_LEAD_IN = 0.5  # seconds of the approach that the touch network gets to see
_STEADY_OVER = 0.27  # seconds; longer would iron out what a bending finger draws
_STRAY = 0.08  # palm lengths
_MEDIAPIPE_TRUST = 0.04  # its tip's weight beside our network's
_LIVE_WINDOW = 60  # samples
_LIVE_EVERY = 0.05  # seconds
_LIVE_THRESHOLD = 0.1  # low, because the network counts on hindsight to tell a stroke from an approach
_MOVE = 0.12  # palm lengths that count as more than a tremor
_SMALLEST, _SHORTEST_INK = 0.15, 0.2  # palm lengths; less is a poke or a resting finger


class _Step(NamedTuple):
    """A sample, with its tip and its jump in the palm's frame."""

    sample: Sample
    place: Points
    jump: ink.Array


class PalmCutter:
    def __init__(self) -> None:
        self._path: deque[_Step] = deque()
        self._started: float | None = None
        self._over_at = self._moved_at = -np.inf
        self._anchor = np.full(2, np.inf, np.float32)
        self._unseen = 0
        self._touching, self._judged_at = False, -np.inf

    @property
    def busy(self) -> bool:
        return self._started is not None

    @property
    def in_earnest(self) -> bool:
        """Busy with a hand that has mostly pointed. One frame in which it does not seem to changes nothing."""
        return self.busy and _mostly_pointing([step.sample for step in self._path])

    def add(self, sample: Sample) -> Drawing | None:
        """Take the next frame's sample, and give the drawing that it ends."""
        t = sample.t
        self._unseen += 1
        if sample.palm is not None and sample.tip is not None:
            plane = PalmPlane.of(sample.palm)
            jump = np.zeros(2) if sample.jump is None else plane.to_palm[:, :2] @ sample.jump
            self._note(_Step(sample, plane.place(sample.tip), jump))
        if self._started is None:
            while self._path and self._path[0].sample.t < t - _LEAD_IN:
                self._path.popleft()
            return None
        if self._path[-1].sample.t > self._over_at:
            gone = t - self._over_at > LEFT_FOR
        else:
            gone = t - self._over_at > UNSEEN_FOR and self._unseen >= UNSEEN_FRAMES
        return self.finish() if gone or t - self._moved_at > STILL_FOR or t - self._started > LONGEST else None

    def touching(self) -> bool:
        """Whether the finger touches in the newest frame. Less sure than the drawing, which has hindsight."""
        if not self.busy or self._unseen or self._over_at < self._path[-1].sample.t:
            return False
        if self._over_at - self._judged_at > _LIVE_EVERY:
            _, _, features = _resampled(list(self._path)[-_LIVE_WINDOW:])
            self._touching, self._judged_at = touch.newest_chance(features) > _LIVE_THRESHOLD, self._over_at
        return self._touching

    def finish(self) -> Drawing | None:
        path, was_busy = list(self._path), self.busy
        self._path.clear()
        self._started = None
        return drawing_on_palm(path) if was_busy else None

    def _note(self, step: _Step) -> None:
        self._path.append(step)
        sample, place, _ = step
        self._unseen = 0
        if distance(place, self._anchor) > _MOVE:
            self._anchor, self._moved_at = place, sample.t
        if over_palm(place):
            self._over_at = sample.t
            if self._started is None and sample.t - self._moved_at < STILL_FOR:
                self._started = sample.t


def drawing_on_palm(path: list[_Step]) -> Drawing | None:
    """The drawing in a finished path, unless the finger only passed, rested or did not point."""
    over = [step.sample for step in path if over_palm(step.place)]
    if len(over) < 4 or not _mostly_pointing(over):
        return None
    times, places, features = _resampled(path)
    chances = touch.touch_chances(features)
    touching = ink.likeliest_touch(chances)
    by_mediapipe = float(np.mean([sample.contact is None for sample in over]))
    places = ink.smoothed(places, 0.9 + 0.8 * by_mediapipe)
    if ink.ink_length(places, touching) < _SHORTEST_INK or np.ptp(places[touching], axis=0).max() < _SMALLEST:
        return None
    return Drawing(
        strokes=ink.strokes_of(times, places, touching),
        start=float(times[touching][0]),
        end=float(times[touching][-1]),
        alternatives=[(odds, ink.strokes_of(times, places, other)) for odds, other in ink.other_touches(chances)],
        trouble=usual_trouble(over),
        landmarks=[step.sample.to_json() for step in path],
    )


def _mostly_pointing(samples: list[Sample]) -> bool:
    """Lenient, because a pointing hand seen from the front often passes for a fist."""
    return sum(sample.pointing for sample in samples) >= 0.3 * len(samples)


def _steadied(path: list[_Step], times: ink.Array) -> ink.Array:
    """Take the quick movement from optical flow, which is steady, and the slow from the tip, which does not drift."""
    strayed = np.cumsum([step.jump for step in path], axis=0)
    near = np.exp(-(((times[:, None] - times) / _STEADY_OVER) ** 2) / 2)
    trust = weights = np.array([_MEDIAPIPE_TRUST if step.sample.contact is None else 1 for step in path])
    for _ in range(4):  # each round listens less to the tips that strayed furthest
        noise = strayed - (near * weights) @ strayed / (near @ weights)[:, None]
        weights = trust / (1 + (np.linalg.norm(noise, axis=1) / _STRAY) ** 2)
    return np.asarray(np.array([step.place for step in path]) - noise)


def _resampled(path: list[_Step]) -> tuple[ink.Array, ink.Array, ink.Array]:
    times = np.array([step.sample.t for step in path])
    contact = np.array([step.sample.contact for step in path], float)
    return touch.resample(times, _steadied(path, times), contact)
