"""From what the live pass noted to one path of the fingertip over a steady palm, with hindsight."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ladon.models.touch import TipPath
from ladon.vision.frames.affine import Affine, pairs, places
from ladon.vision.hands.hand import INDEX_TIP, WRIST
from ladon.vision.hands.palm_plane import PalmPlane
from ladon.vision.track import Sample

_STEADY_OVER = 2.0  # seconds
_JITTER, _BRISK = 0.04, 5  # palm lengths that a tip may be off its flow, and may move in a second without one
_HIDDEN = 0.12  # the confidence at which a lone candidate is about as likely as none
_TO_HIDE = 1.5  # what it costs to vanish or to appear, as a logarithm of odds
_UNKNOWN = complex(np.nan, np.nan)


def tip_path(samples: Sequence[Sample]) -> TipPath | None:
    """None if no tip was seen over a palm."""
    samples = [sample for sample in samples if sample.palm is not None and not sample.repeated]
    if not samples:
        return None
    times = np.array([sample.t for sample in samples])
    palms = _steady_palms(times, samples)
    maps = [PalmPlane.of(pairs(palm)).to_palm for palm in palms]
    to_palm = Affine(*np.array(maps).T)
    pointings = [None if at.drawer is None else at.drawer[INDEX_TIP] - at.drawer[WRIST] for at in samples]
    steps, finger_steps, drawer = (
        to_palm.linear(np.array([_UNKNOWN if vector is None else complex(*vector) for vector in vectors]))
        for vectors in ([at.step for at in samples], [at.finger_step for at in samples], pointings)
    )
    candidates = [_candidates(sample, each) for sample, each in zip(samples, maps, strict=True)]
    chosen = _likeliest(times, candidates, np.where(np.isfinite(finger_steps), finger_steps, steps))
    if not np.isfinite(chosen[:, 0]).any():
        return None
    growth = np.array([sample.log_size for sample in samples], float)
    sizes = growth[np.isfinite(growth)]
    growth[np.isfinite(growth)] = np.diff(sizes, prepend=sizes[:1])
    sway = np.abs(to_palm.linear(np.diff(palms.mean(axis=1), prepend=palms[0].mean())))
    squash, heading = complex(np.mean(to_palm.odd / to_palm.even.conjugate())), complex(np.nansum(drawer))
    confidence, spread, lift = chosen[:, 1:].real.T
    return TipPath(times, chosen[:, 0], confidence, spread, lift, steps, finger_steps, growth, sway, squash, heading)


def _steady_palms(times: Any, samples: Sequence[Sample]) -> Any:
    """The joints' quick changes come from the palm's flow, which is steady, and slow ones are as they were seen."""
    seen = places(np.array([sample.palm for sample in samples]))
    carried = seen.copy()
    for now, sample in enumerate(samples[1:], 1):
        flowed = seen[now] if sample.palm_flow is None else Affine.of_matrix(sample.palm_flow)(seen[now - 1])
        carried[now] = carried[now - 1] + flowed - seen[now - 1]
    weights = np.exp(-0.5 * ((times[:, None] - times) / _STEADY_OVER) ** 2)
    # A matrix product would wake BLAS's other threads, which then spin and cost half as much as the whole tracker.
    return carried + np.einsum("ab,bj->aj", weights, seen - carried) / weights.sum(axis=1, keepdims=True)


def _candidates(sample: Sample, to_palm: Affine) -> list[tuple[complex, float, float, float]]:
    """Each with its confidence, spread and lift. Another program's landmarks give just a tip."""
    if sample.candidates is not None:
        return [(to_palm(complex(x, y)), *cues) for x, y, *cues in sample.candidates.tolist()]
    return [] if sample.tip is None else [(to_palm(complex(*sample.tip)), 1, np.nan, np.nan)]


def _likeliest(times: Any, candidates: list[list[Any]], flow: Any) -> Any:
    """A candidate or none for each frame, by Viterbi's method. A step is likely if it agrees with the flow.

    A way through the frames is its cost, where its tip is or was carried to, how far off that may be, and its choices.
    """
    hidden = (_UNKNOWN, 0, np.nan, np.nan)
    ways: list[tuple[float, complex, float, Any]] = [(0, 0, np.inf, (hidden, None))]
    for passed, step, own in zip(np.diff(times, prepend=times[0]).tolist(), flow.tolist(), candidates, strict=True):
        step, doubt = (step, abs(step) / 2) if step == step else (0, _BRISK * passed)
        ways = [(cost, at + step, off + doubt, choices) for cost, at, off, choices in ways]
        after, of_none = [], _HIDDEN * (1 + _HIDDEN - max((choice[1] for choice in own), default=0))
        for choice in (*own, hidden):
            costs = [
                cost
                + _TO_HIDE * ((choice is hidden) != (choices[0] is hidden))
                + (0 if choice is hidden else 2 * math.log1p((abs(choice[0] - at) / off) ** 2))
                for cost, at, off, choices in ways
            ]
            _, at, off, choices = ways[costs.index(min(costs))]
            at, off, odds = (
                (at, off + _BRISK * passed, of_none) if choice is hidden else (choice[0], _JITTER, choice[1])
            )
            after.append((min(costs) - math.log(max(odds, 1e-9)), at, off, (choice, choices)))
        ways = after
    chosen, choices = [], min(ways, key=lambda way: way[0])[3]
    for _ in times:
        choice, choices = choices
        chosen.append(choice)
    return np.array(chosen[::-1], complex)
