"""From frames to a verdict."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from ladon.vision.frames.frame import Frame
from ladon.vision.slap.arms import Arm, find_arms
from ladon.vision.slap.landing import landing_times
from ladon.vision.slap.motion import MotionMeter, Step, working_size

SHORTEST_STEP = 0.026
"""Faster cameras are read at about 30 frames a second, where a hand moves enough between two to be measured."""
LONGEST_SLAP = 4.0
CALM = 0.05
"""The table is at rest below this share of its liveliest motion."""
SETTLING = 0.25
LEAST_REACH = 0.05
"""Beside how far hands drew back. Less is only the stir of hands that lift off the pile."""
TOO_CLOSE = 0.06
TOO_CLOSE_IN_STEPS = 1.3
CLOSE = 0.1
PLAINLY_BURIED = 1.35

Reason = Literal["no_slap", "missing_hands", "too_close"]


@dataclass(frozen=True)
class Slap:
    times: list[float | None]
    """When each seat's hand landed, in the frames' own seconds. None for a hand that was not seen."""
    reason: Reason | None
    """Why nobody is named."""

    @property
    def order(self) -> list[int]:
        """The seats that were seen, the quickest first."""
        return [seat for _, seat in sorted((t, seat) for seat, t in enumerate(self.times) if t is not None)]

    @property
    def slowest(self) -> int | None:
        return None if self.reason else self.order[-1]


def judge_slap(frames: Iterable[Frame], bearings: Sequence[float]) -> Slap:
    """Judge the fullest slap in the frames. ``bearings`` say where each seat is, as a `Seating` does."""
    steps, nothing = _slap_among(_steps(frames)), Slap([None] * len(bearings), "no_slap")
    arms = find_arms(steps[-1].image, [step.image for step in steps[::4]], bearings) if steps else []
    if not arms:
        return nothing
    times = landing_times(steps, arms)
    landings = sorted((t, seat) for seat, t in enumerate(times) if t is not None)
    if len(landings) < len(times):
        return Slap(times, "missing_hands") if landings else nothing
    return Slap(times, "too_close" if _in_doubt(steps, arms, *landings[-2:]) else None)


def _in_doubt(steps: list[Step], arms: list[Arm], before: tuple[float, int], last: tuple[float, int]) -> bool:
    (rival_time, rival), (last_time, seat) = before, last
    # Where frames are few or were dropped, a landing's time is known less well.
    coarsest = max(step.end - step.start for step in steps if step.end >= rival_time and step.start <= last_time)
    if last_time - rival_time < max(TOO_CLOSE, TOO_CLOSE_IN_STEPS * coarsest):
        return True
    # A hand that sinks straight away from the lens seems to stop early. The last hand should also be the one on top.
    settled = steps[-1].image
    buried = arms[seat].covering(settled) > PLAINLY_BURIED * arms[rival].covering(settled)
    return buried and last_time - rival_time < CLOSE


def _steps(frames: Iterable[Frame]) -> Iterator[Step]:
    meter, before, repeated = MotionMeter(), None, False
    for frame in frames:
        if before and frame.t - before.t < SHORTEST_STEP:
            continue
        size = before.image.shape[1::-1] if before else working_size(frame.image)
        after = Frame(np.asarray(cv2.resize(frame.image, size, interpolation=cv2.INTER_AREA)), frame.t)
        if before:
            step = meter.step(before.image, after.image, before.t, after.t)
            # In dim light a camera sends each picture twice. One still frame is not yet a stop.
            repeated = not step.stir and not repeated
            if repeated:
                continue
            yield step
        before = after


def _slap_among(steps: Iterable[Step]) -> list[Step]:
    """The few seconds that end with the most hands on the pile and at rest. Any length takes the same memory."""
    recent: deque[Step] = deque()
    slap: list[Step] = []
    reach = furthest = retreat = longest_retreat = inflow_since_slap = liveliest = 0.0
    stirred_at = -math.inf
    for step in steps:
        recent.append(step)
        while recent[0].end < step.end - LONGEST_SLAP:
            recent.popleft()
        # How far in the hands are. It leaks, so that the errors of a long video do not add up.
        kept = math.exp((step.start - step.end) / LONGEST_SLAP)
        reach, retreat = max(0.0, reach * kept + step.inflow), max(0.0, retreat * kept - step.inflow)
        longest_retreat = max(longest_retreat, retreat)
        inflow_since_slap += step.inflow
        liveliest = max(liveliest, step.stir)
        if step.stir > CALM * liveliest:
            stirred_at = step.end
        settling = stirred_at < step.end <= stirred_at + SETTLING
        still_piled = reach > 0.6 * furthest and inflow_since_slap > -0.1 * furthest
        if reach > furthest or (settling and still_piled):
            slap, furthest, inflow_since_slap = list(recent), max(furthest, reach), 0.0
    return slap if furthest > LEAST_REACH * longest_retreat else []
