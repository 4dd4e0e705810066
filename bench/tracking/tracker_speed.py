"""Our tracker beside stock MediaPipe, on the same frames in one run."""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, pairwise
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import psutil

from ladon.bench.tracking.stock import stock_hands
from ladon.vision.drawing import Observation
from ladon.vision.frames.frame import Frame
from ladon.vision.frames.sources import open_frames
from ladon.vision.hands.hand import KNUCKLES, WRIST, same_hand
from ladon.vision.watcher import Watcher

_FPS = 30
_BETWEEN_LINKS = 10  # seconds
_SHORT_STREAM = 0.1  # of the long one


@dataclass(frozen=True)
class _Timed:
    observation: Observation
    ours: float
    stock: float
    has_a_hand: bool
    drawing: bool = False


def bench_speed(videos: Sequence[Path]) -> dict[str, Any]:
    """CPU time for a frame, on every thread, while a finger draws and while no hand is in view; and the delay."""
    _side_by_side(_empty_room(3))  # loads the networks
    streams, own = [], []
    for video in videos:
        with open_frames(video) as frames:
            streams.append(_side_by_side(_lingering(frames, 1)))
        own.append(streams[-1][:-_FPS])
    empty = [stream for stream in streams if not any(timed.has_a_hand for timed in stream)]
    empty = empty or [_side_by_side(_empty_room(300))]
    delays = [delay for stream in streams for delay in _delays([timed.observation for timed in stream])]
    return {
        "videos": [_findings(*each) for each in zip(videos, streams, own, strict=True)],
        "all": _cost([timed for stream in own for timed in stream]),
        "drawing": _cost([timed for stream in streams for timed in stream if timed.drawing]),
        "no_hands": _cost([timed for stream in empty for timed in stream]),
        "verdicts": len(delays),
        "median_delay": round(float(np.median(delays)), 3) if delays else None,
        "longest_delay": round(max(delays), 3) if delays else None,
    }


def bench_pictures(pictures: Sequence[Path]) -> dict[str, Any]:
    """The pictures in which each method does not find two different hands, and those in which ours finds a tip."""
    missed: dict[str, list[str]] = {"ours": [], "stock": []}
    with_a_tip = []
    with stock_hands(still=True) as stock:
        for path in pictures:
            with open_frames(path) as frames:
                image = next(iter(frames)).image
            observation = Watcher().look(image)
            with_a_tip += [path.name] * (observation.tip is not None)
            ours = [hand for hand in (observation.palm, observation.drawer) if hand is not None]
            for method, hands in (("ours", ours), ("stock", stock(image))):
                if len(hands) < 2 or same_hand(*hands):
                    missed[method].append(path.name)
    return {"pictures": len(pictures), "missed": missed, "with_a_tip": with_a_tip}


def bench_memory(videos: Sequence[Path], minutes: float) -> dict[str, Any]:
    """Peak memory a tenth of the way into one long stream, and at its end: the videos over and over, with rests."""
    watcher, process, clock, drawings, peak = Watcher(), psutil.Process(), 0.0, 0, 0
    early: dict[str, float] = {}
    for video in cycle(videos):
        began = clock
        with open_frames(video) as frames:
            for frame in _lingering(frames, _BETWEEN_LINKS):
                clock = began + frame.t + 1 / _FPS
                drawings += watcher.see(Frame(frame.image, clock)).finished is not None
                peak = max(peak, process.memory_info().rss)
        so_far = {"minutes": round(clock / 60, 1), "megabytes": round(peak / 2**20)}
        if not early and clock >= _SHORT_STREAM * minutes * 60:
            early = so_far
        if clock >= minutes * 60:
            break
    return {"short": early, "long": so_far, "ratio": so_far["megabytes"] / early["megabytes"], "drawings": drawings}


def _side_by_side(frames: Iterable[Frame]) -> list[_Timed]:
    watcher, stream = Watcher(), []
    with stock_hands() as stock:
        for frame in frames:
            began = time.process_time()
            observation = watcher.see(frame)
            between = time.process_time()
            has_a_hand = bool(stock(frame.image)) or observation.palm is not None
            stream.append(_Timed(observation, between - began, time.process_time() - between, has_a_hand))
    spans = [(found.start, found.end) for timed in stream if (found := timed.observation.finished)]
    return [
        replace(timed, drawing=any(start <= timed.observation.t <= end for start, end in spans)) for timed in stream
    ]


def _findings(video: Path, stream: list[_Timed], own: list[_Timed]) -> dict[str, Any]:
    """What needs no truth: the drawings, the frames with a tip, and the longest step in the ink, in palm lengths."""
    drawings = [found for timed in stream if (found := timed.observation.finished)]
    steps = [math.dist(a[:2], b[:2]) for found in drawings for stroke in found.strokes for a, b in pairwise(stroke)]
    tips = sum(timed.observation.tip is not None for timed in own)
    counts = {"frames": len(own), "with_a_tip": tips, "drawings": len(drawings)}
    return {"file": video.name, **counts, "longest_step": round(max(steps, default=0), 3)}


def _cost(frames: list[_Timed]) -> dict[str, float] | None:
    if not frames:
        return None
    ours, stock = np.mean([(timed.ours, timed.stock) for timed in frames], axis=0).tolist()
    milliseconds = {"ours_ms": round(1000 * ours, 2), "stock_ms": round(1000 * stock, 2)}
    return {"frames": len(frames), **milliseconds, "ratio": round(ours / stock, 3)}


def _delays(observations: list[Observation]) -> Iterator[float]:
    """Stream time to each verdict from the tip's last frame within the outline of the wrist, thumb and knuckles."""
    left = None
    for observation in observations:
        if observation.palm is not None and observation.tip is not None:
            outline = cv2.convexHull(observation.palm[[WRIST, 1, 2, *KNUCKLES]])
            if cv2.pointPolygonTest(outline, observation.tip, measureDist=False) >= 0:
                left = observation.t
        if observation.finished and left is not None:
            yield observation.t - max(left, observation.finished.end)


def _lingering(frames: Iterable[Frame], seconds: float) -> Iterator[Frame]:
    """The frames, then the last one held, as a live camera would go on."""
    last = None
    for last in frames:
        yield last
    if last is not None:
        yield from (Frame(last.image, last.t + (step + 1) / _FPS) for step in range(round(seconds * _FPS)))


def _empty_room(count: int) -> Iterator[Frame]:
    """A pan over coloured blotches. All of it moves, so a motion gate saves nothing."""
    blotches = np.random.default_rng(0).integers(0, 256, (12, 40, 3), np.uint8)
    wall = cv2.resize(blotches, (640 + 3 * count, 480), interpolation=cv2.INTER_CUBIC)
    for step in range(count):
        yield Frame(np.ascontiguousarray(wall[:, 3 * step : 3 * step + 640], np.uint8), step / _FPS)
