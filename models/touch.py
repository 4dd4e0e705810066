"""Tells from a fingertip's path over a palm when it was touching, and takes the tracker's tremor out of the path.

A camera sees no touch. But aiming, hops and retreats move otherwise than strokes do, a lifted hand grows in the
picture, and a lifted finger leaves its shadow. One sequence network weighs all three.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ladon.models.runtime import WEIGHTS, open_session

Array = NDArray[np.float64]
Places = NDArray[np.complex128]

RATE = 30
"""Paths are resampled to this many points a second, whatever the camera gave."""
VECTORS, FEATURES = 4, 22
"""The features begin with so many pairs of x and y. The last pair is the way from the steadied path to the seen one."""
STRAY_GAIN = 20
BLOCK = 8
"""The network takes a multiple of this many points."""

_USUAL_SPREAD, _USUAL_LIFT = 0.02, 0.36
_STEADY_OVER, _HELD_OVER = 0.13 * RATE, 0.2 * RATE
_FLOWED = 0.82  # the share of frames that must have a flow, for it to be held to
_FOLLOWS = 0.82  # the share of the tip's movement that the hand must have made
_RIGID = 0.4  # the share of the tip's movement that the hand's may leave unexplained


@dataclass(frozen=True)
class Sightings:
    """The frames in which the tip was seen, with the cues of a Track. Lengths are palm lengths, and NaN is unknown."""

    times: Array
    places: Places
    steps: Places
    lift: Array
    spread: Array
    nearness: Array


@dataclass(frozen=True)
class Reading:
    times: Array
    path: Array
    chances: Array
    """That the finger touched."""


def read_touch(seen: Sightings, live: bool = False) -> Reading:
    """``live`` says that the path goes on after its last point."""
    times, steadied, features = describe(levelled(seen), live)
    padded = np.pad(features, ((0, 0), (0, -len(times) % BLOCK)))
    ((answers,),) = _session().run(None, {"path": padded[None]})
    logits, x, y = answers[:, : len(times)].astype(float)
    path, chances = steadied + x + 1j * y, (1 + np.tanh(logits / 2)) / 2
    if not live and np.isfinite(seen.steps).mean() > _FLOWED:
        path = _held_to_the_flow(path, np.interp(times, seen.times, _carried(seen.steps, seen.places)), chances)
    return Reading(times, np.column_stack([path.real, path.imag]), chances)


def _held_to_the_flow(path: Places, carried: Any, chances: Array) -> Any:
    """If the whole hand drew, as one piece, its flow also overrules slow errors of the tip, such as shadows cause."""
    own, flow = (_changes(_blurred(places, 2)) * (chances > 0.5) for places in (path, carried))
    follows = np.vdot(own, flow).real / (np.vdot(own, own).real + 1e-9)
    if follows < _FOLLOWS or np.linalg.norm(flow / follows - own) > _RIGID * np.linalg.norm(own):
        return path
    weights = (chances + 0.02) * (np.abs(own) + 0.1 * np.abs(own).max())  # by ink, so that a pause counts for little
    rigid = _blurred(carried, 1.2) / follows
    return rigid + _blurred((path - rigid) * weights, _HELD_OVER) / _blurred(weights, _HELD_OVER)


def _carried(steps: Places, places: Places) -> Any:
    """The path by the flow alone, but where there is none."""
    return np.cumsum(np.where(np.isfinite(steps), steps, _changes(places)))


def levelled(seen: Sightings) -> Sightings:
    """Each hand and lamp has its own look of a touch, so only the changes of that are kept."""
    if not np.isfinite(seen.lift).any():
        return seen
    return replace(seen, lift=_USUAL_LIFT + seen.lift - np.nanmedian(seen.lift))


def even_times(times: Array) -> Array:
    """``RATE`` a second, from the first of these to the last."""
    return np.asarray(times[0] + np.arange(round((times[-1] - times[0]) * RATE) + 1) / RATE)


def describe(seen: Sightings, live: bool = False) -> tuple[Array, Places, NDArray[np.float32]]:
    """Even times, a first steadying of the path at those times, and the network's input. Gaps become straight lines."""
    times = even_times(seen.times)

    def even(values: Any) -> Any:
        return np.interp(times, seen.times, values)

    places = _without_spikes(seen.places)
    flowed, judged, sized = np.isfinite(seen.steps), np.isfinite(seen.lift), np.isfinite(np.diff(seen.nearness))
    spread = even(np.clip(np.nan_to_num(seen.spread, nan=_USUAL_SPREAD), 0.005, 0.2))
    raw, carried = even(places), even(_carried(seen.steps, places))
    # Quick movement is taken from the flow, which is steady, and slow movement from the tip, which does not drift.
    steadied = carried + _blurred((raw - carried) / spread**2, _STEADY_OVER) / _blurred(spread**-2.0, _STEADY_OVER)
    velocity, flow = _changes(_blurred(raw, 0.8)) * RATE, _changes(carried) * RATE
    rise = _changes(even(np.append(0, np.cumsum(np.where(sized, np.diff(seen.nearness), 0))))) * RATE
    own_rise = _less_what_goes_with(rise, velocity, np.abs(raw) < 0.6)
    height = np.cumsum(np.clip(own_rise, -0.5, 0.5)) / RATE
    lift = even(np.nan_to_num(seen.lift, nan=float(np.median(seen.lift[judged])) if judged.any() else 0.4))
    unseen = np.abs(times - seen.times[even(np.arange(len(places))).round().astype(int)])
    vectors = [2 * raw, _tamed(velocity), _tamed(flow), STRAY_GAIN * (raw - steadied)]
    columns = [
        *(part for vector in vectors for part in (vector.real, vector.imag)),
        *(np.log(np.abs(pace) + 0.08) for pace in (velocity, flow)),
        2 * np.abs(raw),
        *(np.arcsinh(20 * pace) for pace in (rise, own_rise)),
        np.arcsinh(60 * (height - _blurred(height, 0.7 * RATE))),
        8 * (lift - np.median(lift)),
        4 * (lift - 0.4),
        2 * np.log(spread / _USUAL_SPREAD),
        even(judged),
        even(flowed) + even(np.append(False, sized)),
        np.minimum(unseen * 10, 2),
        np.full(len(times), live),
        np.ones(len(times)),  # tells the path from its padding
    ]
    return times, steadied, np.clip(columns, -8, 8).astype(np.float32)


def _changes(values: Any) -> Any:
    return np.append(0, values[1:] - values[:-1])


def _tamed(velocity: Places) -> Any:
    return velocity / np.sqrt(0.3 + np.abs(velocity))


def _blurred(values: Any, over: float) -> Any:
    column = values.view(float).reshape(len(values), -1)
    return cv2.GaussianBlur(column, (1, 0), 0, sigmaY=over, borderType=cv2.BORDER_REPLICATE).view(values.dtype)[:, 0]


def _less_what_goes_with(rise: Array, velocity: Places, over_palm: NDArray[np.bool_]) -> Array:
    """A slanted camera sees a hand grow as it slides one way, too. That part is fitted, and taken off."""
    slides, left = np.column_stack([velocity.real, velocity.imag]), rise
    for _ in range(3):
        weighted = slides.T * (over_palm / (np.abs(left) + 0.03))
        left = rise - slides @ np.linalg.solve(weighted @ slides + 20 * np.eye(2), weighted @ rise)
    return left


def _without_spikes(places: Places) -> Places:
    """Put back the single points that a tracker threw far from both their neighbours."""
    middle = (places[:-2] + places[2:]) / 2
    thrown = np.abs(places[1:-1] - middle) > 0.1 + np.abs(places[2:] - places[:-2])
    mended = places.copy()
    mended[1:-1][thrown] = middle[thrown]
    return mended


@cache
def _session() -> Any:
    return open_session(WEIGHTS / "touch.onnx")
