"""Look through a camera for a few seconds, and say what to change."""

import statistics
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ladon.datasets.errors import NotFound
from ladon.doctor import Finding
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
    picture = f"{name}, {survey.size[0]} x {survey.size[1]}"
    picture += "" if survey.rate is None else f", {survey.rate:.0f} frames a second"
    yield _pace("picture", picture, survey.rate or SLOWEST, "add light, since cameras slow down without it")
    yield _view("light", "too_dark" if statistics.median(survey.brightness) < DIM else None, "bright enough")
    if survey.rate is not None:
        seconds = statistics.median(survey.seconds_a_frame)
        cost = f"tracking takes {seconds * 1000:.0f} ms a frame"
        yield _pace("speed", cost, 1 / seconds, "close other programs, or plug the laptop in")
    # Judged by the frames with a hand in them, since it takes a moment to raise one.
    trouble = next((view for view, _ in survey.views.most_common() if view != "no_hands"), "no_hands")
    yield _view("hands", trouble, "an open palm is in view, at a good distance and angle")


def _pace(check: str, measured: str, frames_a_second: float, remedy: str) -> Finding:
    if frames_a_second < SLOWEST:
        return Finding(check, "change", f"{measured}; that is too slow: {remedy}")
    return Finding(check, "ok", measured)


def _view(check: str, trouble: str | None, if_fine: str) -> Finding:
    return Finding(check, "change", advice(trouble)) if trouble else Finding(check, "ok", if_fine)
