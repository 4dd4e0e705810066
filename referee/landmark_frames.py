"""Hands that another program has found, frame by frame: checking them, and cutting them into drawings."""

import math
import statistics
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, pairwise
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.errors import BadInput, TooLarge
from ladon.vision.frames.frame import RisingClock

JOINTS = 21
MOST_HANDS = 8
MOST_FRAMES = 9000
"""Of one request: five minutes at 30 a second. A stream has no end."""
LARGEST_SIDE = 100_000
"""In pixels. No point lies ten times as far."""

_LATEST_SECONDS = 1e11
_SLOWEST_SECONDS = 4.0
"""Frames that are usually further apart than this were timed in another unit."""
_FRACTIONS_BELOW = 2.0

Hand = NDArray[np.float32]


@dataclass(frozen=True)
class LandmarkFrame:
    t: float
    """On the caller's clock, but always later than the frame before."""
    hands: list[Hand]
    """In pixels."""
    pen: bool | None = None
    """Whether the pen is down, if the app says."""


class LandmarkReader:
    """Checks one stream's frames. With ``size``, their points are fractions of a picture of that size."""

    def __init__(self, size: object = None) -> None:
        self._scale = _scale_of(size)
        self._clock = RisingClock()
        self._first: float | None = None
        self._unit_is_known = False

    def read(self, value: Any, where: str = "the frame") -> LandmarkFrame:
        if not isinstance(value, Mapping):
            raise BadInput(f'{where} must be an object: {{"t": seconds, "hands": [hand, ...]}}')
        t: Any = value.get("t")
        hands: Any = [] if value.get("hands") is None else value["hands"]
        if not _is_number(type(t)) or not -_LATEST_SECONDS < t < _LATEST_SECONDS:
            raise BadInput(f"{where}: t must be a finite number of seconds")
        if not isinstance(pen := value.get("pen"), bool | np.bool_ | None):
            raise BadInput(f"{where}: pen must be true or false")
        if not _is_list(hands):
            raise BadInput(f"{where}: hands must be a list, each hand a list of {JOINTS} points")
        if len(hands) > MOST_HANDS:
            raise TooLarge(f"{where}: hands must be a list of at most {MOST_HANDS}, each a list of {JOINTS} points")
        scale = self._scale if value.get("size") is None else _scale_of(value["size"])
        found = [self._in_pixels(hand, scale, f"{where}: hands[{place}]") for place, hand in enumerate(hands)]
        if self._first is None:
            self._first = float(t)
        return LandmarkFrame(self._first + self._clock.tick(float(t)), found, None if pen is None else bool(pen))

    def _in_pixels(self, hand: object, scale: NDArray[np.float64] | None, where: str) -> Hand:
        points = _points(hand, where)
        if not self._unit_is_known and np.ptp(points[:, :2], axis=0).any():
            farthest = np.abs(points[:, :2]).max()
            if scale is None and farthest < _FRACTIONS_BELOW:
                raise BadInput(f'{where} is in fractions of the picture, so give its "size": [width, height]')
            if scale is not None and farthest > 5 * _FRACTIONS_BELOW:
                raise BadInput(f'{where} is in pixels, so leave "size" out: with it, points are fractions')
            self._unit_is_known = True
        pixels = points if scale is None else points * scale[: points.shape[1]]
        if scale is not None and np.abs(pixels).max() > 10 * LARGEST_SIDE:
            raise BadInput(f"{where} has a point far outside any picture")
        return pixels.astype(np.float32)


def read_track(frames: object, size: object = None) -> list[LandmarkFrame]:
    """One request's frames."""
    if isinstance(frames, list) and len(frames) > MOST_FRAMES:
        raise TooLarge(f"there are more than the limit of {MOST_FRAMES:,} frames; the live socket takes any number")
    track = list(read_stream(frames, size))
    gaps = [later.t - earlier.t for earlier, later in pairwise(track)]
    if len(gaps) >= 10 and (usual := statistics.median(gaps)) > _SLOWEST_SECONDS:
        raise BadInput(f"t must be in seconds, and these frames are {usual:,.0f} apart")
    return track


def read_stream(frames: object, size: object = None) -> Iterator[LandmarkFrame]:
    if not isinstance(frames, Iterable) or isinstance(frames, str | Mapping):
        raise BadInput('frames must be a list, each {"t": seconds, "hands": [hand, ...]}')
    reader = LandmarkReader(size)
    return (reader.read(frame, f"frames[{place}]") for place, frame in enumerate(frames))


def _scale_of(size: Any) -> NDArray[np.float64] | None:
    """MediaPipe's depth is on the scale of its x."""
    if size is None:
        return None
    if not (_is_list(size) and len(size) == 2 and all(_is_number(type(n)) and 1 <= n <= LARGEST_SIDE for n in size)):
        raise BadInput(f"size must be [width, height] in pixels, each from 1 to {LARGEST_SIDE:,}")
    return np.array([size[0], size[1], size[0]], np.float64)


def _points(hand: Any, where: str) -> NDArray[np.float64]:
    hand = getattr(hand, "landmark", hand)  # As mediapipe.solutions gives it.
    try:
        if len(hand) != JOINTS:
            raise BadInput(f"{where} must be a list of MediaPipe's {JOINTS} points, and has {len(hand):,}")
        rows = [point if type(point) is list else _coordinates(point) for point in hand]
        if {*map(len, rows)} not in ({2}, {3}) or not all(map(_is_number, {*map(type, chain(*rows))})):
            raise TypeError
        points = np.array(rows, np.float64)
    except (TypeError, KeyError):
        raise BadInput(f"{where} must be a list of {JOINTS} points, all [x, y] or all [x, y, z]") from None
    except OverflowError:
        points = np.array([math.inf])
    if not np.abs(points).max() <= 10 * LARGEST_SIDE:
        raise BadInput(f"{where} has a coordinate that is not a finite number, or is far outside any picture")
    return points


def _coordinates(point: Any) -> Any:
    """MediaPipe's own points are objects, in JavaScript and in Python."""
    if isinstance(point, Mapping):
        return [point["x"], point["y"], point.get("z") or 0]
    return [point.x, point.y, getattr(point, "z", None) or 0] if hasattr(point, "x") and hasattr(point, "y") else point


def _is_number(kind: type) -> bool:
    return kind is float or (kind is not bool and issubclass(kind, Real))


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)
