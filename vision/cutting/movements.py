"""Splits a fingertip's path into movements, each from one halt or sharp turn to the next. Lengths are in palms."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ladon.vision.cutting.readings import Array

RATE = 30
"""Points a second, on a path."""

_DIP = 0.45  # the share of its speed to which a hand slows between two movements
_MOVING = 0.6  # palms a second
_SHORTEST = 0.3
_LONGEST_RAMP, _BLUR, _FALTER = 0.25, 0.02, 0.07  # seconds; the second is what smoothing adds to a movement


@dataclass(frozen=True)
class Movement:
    begin: float
    end: float
    step: complex
    """From where it began to where it ended."""
    travelled: float
    top_speed: float

    @property
    def seconds(self) -> float:
        return self.end - self.begin

    @property
    def straightness(self) -> float:
        return abs(self.step) / self.travelled

    def along(self, way: complex) -> float:
        """The cosine between its step and a direction."""
        return (self.step * way.conjugate()).real / max(abs(self.step * way), 1e-9)

    def through(self, last: "Movement") -> "Movement":
        """This one and the next as one."""
        step, travelled = self.step + last.step, self.travelled + last.travelled
        return Movement(self.begin, last.end, step, travelled, max(self.top_speed, last.top_speed))


def movements(times: Array, path: Array) -> list[Movement]:
    """Those that are more than a tremor. One that only falters and goes on the same way stays whole."""
    places = path @ [1, 1j]
    speeds = np.abs(np.gradient(places)) * RATE
    found: list[Movement] = []
    for first, last in pairwise([0, *_dips(speeds.tolist()), len(speeds) - 1]):
        top = speeds[first : last + 1].max()
        (start, stop), (fast, slowing) = (
            first + np.flatnonzero(speeds[first : last + 1] >= share * top)[[0, -1]] for share in (0.25, 0.75)
        )
        # A movement's slow ends are lost in the noise. Each lasts about as long as the ramp beside it.
        before, after = (
            np.clip(0.85 * ramp / RATE - _BLUR, 0, _LONGEST_RAMP) for ramp in (fast - start, stop - slowing)
        )
        begin, end = times[start] - before, times[stop] + after
        own = places[first : last + 1][(times[first : last + 1] >= begin) & (times[first : last + 1] <= end)]
        if np.abs(own - own[0]).max() < _SHORTEST:
            continue
        new = Movement(float(begin), float(end), complex(own[-1] - own[0]), float(np.abs(np.diff(own)).sum()), top)
        goes_on = found and new.begin < found[-1].end + _FALTER and found[-1].through(new).straightness > 0.93
        found.append(found.pop().through(new) if goes_on else new)
    return found


def _dips(speeds: list[float]) -> list[int]:
    dips, top, slowest = [], 0.0, None
    for place, speed in enumerate(speeds):
        if slowest is None:
            top = max(top, speed)
            slowest = place if speed < _DIP * top else None
        elif speed < speeds[slowest]:
            slowest = place
        elif speed > max(speeds[slowest] / _DIP, _MOVING):
            dips.append(slowest)
            top, slowest = speed, None
    return dips
