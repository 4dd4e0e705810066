"""Tells from a fingertip's path over a palm when it was touching.

A camera sees no touch. But approaches, hops and retreats move differently from strokes, and a lifted
finger leaves its shadow; a small sequence network weighs the two.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ladon.models.runtime import WEIGHTS, open_session

Array = NDArray[np.float64]

RATE = 30
"""Paths are resampled to this many points a second, whatever the camera gave."""
FEATURES = 9
_CARRIED_ON = 12  # points


def resample(times: Array, places: Array, contact: Array) -> tuple[Array, Array, Array]:
    """Even times, the places at those times, and the network's input for them.

    ``places`` are in palm lengths from the palm's centre. ``contact`` is the chance of a touch by each
    frame's look alone, or NaN where that is unknown. Gaps are bridged by straight lines.
    """
    even = times[0] + np.arange(round((times[-1] - times[0]) * RATE) + 1) / RATE
    path = np.column_stack([np.interp(even, times, axis) for axis in _without_spikes(places).T])
    velocity = np.diff(path, axis=0, prepend=path[:1]) * RATE
    speed = np.linalg.norm(velocity, axis=1, keepdims=True)
    known = np.isfinite(contact)
    odds = np.where(known, np.arctanh(1.96 * np.nan_to_num(contact) - 0.98), 0)
    unseen = np.abs(even - times[np.interp(even, times, np.arange(len(times))).round().astype(int)])
    columns = [
        2 * path,
        velocity / np.sqrt(1 + speed),
        np.log(speed + 0.1),
        2 * np.linalg.norm(path, axis=1),
        np.interp(even, times, odds),
        np.interp(even, times, known),
        np.minimum(unseen * 10, 2),
    ]
    return even, path, np.column_stack(columns).T


def touch_chances(features: Array) -> Array:
    """For each resampled point, the chance that the finger touched."""
    (logits,) = _session().run(None, {"path": features[None].astype(np.float32)})
    return np.asarray(1 + np.tanh(logits[0] / 2), np.float64) / 2


def newest_chance(features: Array) -> float:
    """The same for the last point of an unfinished path. It is carried on as it is, or its end would seem a retreat."""
    return float(touch_chances(np.pad(features, ((0, 0), (0, _CARRIED_ON)), "edge"))[-1 - _CARRIED_ON])


def _without_spikes(places: Array) -> Array:
    """Put back the single points that a tracker threw far from both their neighbours."""
    if len(places) < 3:
        return places
    middle = (places[:-2] + places[2:]) / 2
    thrown = np.linalg.norm(places[1:-1] - middle, axis=1) > 0.1 + np.linalg.norm(places[2:] - places[:-2], axis=1)
    mended = places.copy()
    mended[1:-1][thrown] = middle[thrown]
    return mended


@cache
def _session() -> Any:
    return open_session(WEIGHTS / "touch.onnx")
