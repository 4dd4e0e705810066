"""Look through a camera for a few seconds, and say what to change."""

import statistics
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ladon.datasets.errors import NotFound
from ladon.doctor.findings import Finding
from ladon.referee.advice import advice
from ladon.vision.frames.camera import first_camera, list_cameras
from ladon.vision.frames.frame import Frame
from ladon.vision.frames.live_feed import LiveFeed
from ladon.vision.frames.sources import camera_number, is_picture, open_frames, source_name
from ladon.vision.hands.view_range import DARKEST
from ladon.vision.watcher import Watcher

SECONDS = 4.0
PATIENCE = 10.0
"""How long to wait for a frame. Some cameras take seconds to wake."""
SLOWEST = 14.0
"""Frames a second. A camera set to 15 passes; below that a quick stroke leaves too few points."""
DIM = 2 * DARKEST
"""Well before it is too dark to see a hand, a camera slows its shutter and the fingertip smears."""


@dataclass
class CameraSurvey:
    """What a few seconds of a source showed."""

    size: tuple[int, int] = (0, 0)
    rate: float | None = None
    """Frames a second that the source gave."""
    brightness: list[float] = field(default_factory=list)
    seconds_a_frame: list[float] = field(default_factory=list)
    views: Counter[str | None] = field(default_factory=Counter)
    """Frames by what was wrong with the view; ``None`` for a good one."""


def examine_camera(source: str | None) -> Iterator[Finding]:
    """A source that was named and cannot be opened is bad input. With none named, that is a finding."""
    chosen = source or first_camera()
    try:
        if chosen is None:
            raise NotFound("no camera was found: plug one in, and close programs that use it")
        survey = look_through(str(chosen))
    except NotFound as error:
        if source:
            raise
        yield Finding("cameras", "change", f"{error}. A phone's will do too, with `ladon serve --lan`")
        return
    if cameras := list_cameras(working=camera_number(chosen)):
        yield Finding("cameras", "ok", ", ".join(map(str, cameras)))
    yield from judge(survey, source_name(chosen))


def look_through(source: str) -> CameraSurvey:
    survey, watcher, still = CameraSurvey(), Watcher(), is_picture(source)
    last = 0.0
    with open_frames(source) as frames:
        for frame in _first_seconds(frames):
            began = time.perf_counter()
            observation = watcher.look(frame.image) if still else watcher.see(frame)
            survey.seconds_a_frame.append(time.perf_counter() - began)
            survey.views[observation.trouble] += 1
            survey.brightness.append(float(np.percentile(frame.image[::8, ::8].mean(axis=2), 90)))
            survey.size = (round(frame.image.shape[1] / frame.scale), round(frame.image.shape[0] / frame.scale))
            last = frame.t
        # A live feed drops the frames that we were too slow for, which is no fault of the camera's.
        received = frames.received if isinstance(frames, LiveFeed) else len(survey.brightness)
    if last > 0:
        survey.rate = (received - 1) / last
    return survey


def _first_seconds(frames: Iterator[Frame]) -> Iterator[Frame]:
    """A camera that opens but sends nothing must not hang the doctor."""
    if isinstance(frames, LiveFeed):
        feed = frames
        frames = iter(lambda: feed.take(timeout=PATIENCE), None)
    for frame in frames:
        yield frame
        if frame.t >= SECONDS:
            return


def judge(survey: CameraSurvey, name: str) -> Iterator[Finding]:
    if not survey.brightness:
        yield Finding("picture", "change", f"{name} sends no pictures: close programs that use it, or plug it in again")
        return
    yield _picture(survey, name)
    yield _light(statistics.median(survey.brightness))
    if survey.rate is not None:
        yield _speed(statistics.median(survey.seconds_a_frame))
    yield _hands(survey.views)


def _picture(survey: CameraSurvey, name: str) -> Finding:
    seen = f"{name}, {survey.size[0]} x {survey.size[1]}"
    if survey.rate is None:
        return Finding("picture", "ok", seen)
    seen += f", {survey.rate:.0f} frames a second"
    if survey.rate < SLOWEST:
        return Finding("picture", "change", f"{seen}; that is too slow: add light, since cameras slow down without it")
    return Finding("picture", "ok", seen)


def _light(brightness: float) -> Finding:
    if brightness < DIM:
        return Finding("light", "change", advice("too_dark"))
    return Finding("light", "ok", "bright enough")


def _speed(seconds: float) -> Finding:
    cost = f"tracking takes {seconds * 1000:.0f} ms a frame"
    if seconds > 1 / SLOWEST:
        return Finding("speed", "change", f"{cost}; that is too slow: close other programs, or plug the laptop in")
    return Finding("speed", "ok", cost)


def _hands(views: Counter[str | None]) -> Finding:
    """Judged by the frames with a hand in them, since it takes a moment to raise one."""
    with_hands = Counter({view: frames for view, frames in views.items() if view != "no_hands"})
    trouble = with_hands.most_common(1)[0][0] if with_hands else "no_hands"
    if trouble is None:
        return Finding("hands", "ok", "an open palm is in view, at a good distance and angle")
    return Finding("hands", "change", advice(trouble))
