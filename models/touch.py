"""Reads a fingertip's path over a palm: where the tip really was, when it left ink, and whether it drew at all.

A camera sees no touch. But aiming, hops and retreats move otherwise than strokes do, a lifted hand grows in the
picture, a lifted finger leaves its shadow, and a tip that only seems to move has no flow behind it. One sequence
network weighs all that. It sees neither the pictures nor the card.
"""

import cmath
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladon.models.fingertip import Places, chance
from ladon.models.runtime import tracker_session

Array = NDArray[np.float64]

RATE = 30
"""Paths are resampled to this many points a second, whatever the camera gave."""
BLOCK = 8
"""The network takes a multiple of this many points."""
ROWS = 23
MIRROR = np.where(np.isin(np.arange(ROWS), [1, 3, 5, 7]), -1, 1).astype(np.float32)[:, None]
"""Times the network's rows, it gives those of the path's mirror image."""


@dataclass(frozen=True)
class TipPath:
    """A column for each cue, and a row for each frame. Lengths are palm lengths, and NaN is unknown."""

    times: Array
    places: Places
    confidence: Array
    spread: Array
    lift: Array
    steps: Places
    finger_steps: Places
    growth: Array
    sway: Array
    """How far the palm has moved since the frame before."""
    squash: complex
    """The palm's foreshortening: its size says how much, and its angle is twice that of the shortened axis."""
    heading: complex
    """Where the hand points, or 0."""


class Touch(NamedTuple):
    times: Array
    path: Array
    chances: Array
    """That the finger left ink."""
    drawn: float
    """The chance that this is a drawing, and not a finger that passed, poked or rested."""


def read_touch(seen: TipPath, live: bool = False) -> Touch:
    """``live`` says that the path goes on after its last point."""
    times, turn, rows = describe(seen, live)
    padded = np.pad(rows, ((0, 0), (0, -len(times) % BLOCK)))
    path, ink, drawn = _run(padded)
    if not live:  # the mirror image is a second opinion, with errors of its own
        other = _run(padded * MIRROR)
        path, ink, drawn = (path + other[0] * MIRROR[:2]) / 2, (ink + other[1]) / 2, (drawn + other[2]) / 2
    steadied = (path[0] + 1j * path[1].astype(float))[: len(times)] * turn
    return Touch(times, steadied[:, None].view(float), chance(ink[: len(times)].astype(float)), float(chance(drawn)))


def _run(rows: NDArray[np.float32]) -> list[Any]:
    return [output[0] for output in tracker_session("touch").run(None, {"path": rows[None]})]


def describe(seen: TipPath, live: bool = False) -> tuple[Array, complex, NDArray[np.float32]]:
    """Even times; the turn that was taken off, so that the hand points along x; and the network's rows.

    The rows are the place, the hand's step and the finger's, as x and y; the squash; then plain numbers.
    """
    shots = seen.times[np.isfinite(seen.places)]  # the pictures that show the tip
    times = shots[0] + np.arange(round((shots[-1] - shots[0]) * RATE) + 1) / RATE
    turn = cmath.rect(1, cmath.phase(seen.heading))

    def even(values: Any, otherwise: float = 0) -> Any:
        known = np.isfinite(values)
        return np.interp(times, seen.times[known], values[known]) if known.any() else np.full(len(times), otherwise)

    def stepped(steps: Any) -> Any:
        sums = even(np.nancumsum(steps))
        return np.diff(sums, prepend=sums[0])

    places, lift, squash = even(seen.places), even(seen.lift), np.full(len(times), 3 * seen.squash / turn**2)
    vectors = places / turn, stepped(seen.steps) / turn, stepped(seen.finger_steps) / turn, squash
    gaps = np.diff(seen.times, prepend=seen.times[0])
    nearest = shots[np.searchsorted((shots[1:] + shots[:-1]) / 2, times)]
    rows = [
        *(part for vector in vectors for part in (vector.real, vector.imag)),
        *(stepped(gaps * np.isfinite(cue)) * RATE for cue in (seen.steps, seen.finger_steps, seen.growth)),
        np.arcsinh(20 * RATE * stepped(seen.growth)),
        np.log1p(5 * RATE * stepped(seen.sway)),
        2 * even(seen.confidence),
        np.log(even(seen.spread, 0.02).clip(0.003, 0.3) / 0.02),
        8 * (lift - np.median(lift)),
        even(np.isfinite(seen.lift) * 1.0),
        even(gaps * 10).clip(0, 3),
        2 * np.abs(places),
        np.full(len(times), seen.heading != 0),
        np.full(len(times), live),
        np.sqrt(RATE * np.abs(times - nearest)),
        np.ones(len(times)),  # tells the path from its padding
    ]
    return times, turn, np.clip(rows, -8, 8).astype(np.float32)
