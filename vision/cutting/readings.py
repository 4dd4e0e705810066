"""From a fingertip's path and its chances of touching to strokes, and to the other ways of reading them."""

import math
from itertools import combinations, pairwise
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ladon.datasets.strokes import Strokes

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]

_MOST_ALTERNATIVES, _MOST_DOUBTS = 8, 6
_SHORTEST_LINE = 0.06  # palm lengths
_LEAST_LIKELIHOOD = 0.02
_HALT = 0.6  # of the usual pace
_A_DOT = 0.004  # palm lengths that a point weighs even if it does not move


def smoothed(path: Array, over: float) -> Array:
    """A Gaussian blur along the path, over so many points."""
    return np.asarray(cv2.GaussianBlur(path, (1, 0), sigmaX=0, sigmaY=over, borderType=cv2.BORDER_REPLICATE))


def runs(mask: NDArray[Any]) -> list[slice]:
    """The stretches in which a mask does not change."""
    edges = [0, *(np.flatnonzero(mask[1:] != mask[:-1]) + 1).tolist(), len(mask)]
    return [slice(start, end) for start, end in pairwise(edges)]


def strokes_of(times: Array, path: Array, touching: Mask) -> Strokes:
    points = np.column_stack([path, times]).round(4)
    return [points[run].tolist() for run in runs(touching) if touching[run.start]]


def other_touches(chances: Array, path: Array) -> list[tuple[float, Mask]]:
    """Readings that differ from the likeliest in a move or two, with their odds."""
    best = chances > 0.5
    steps = np.append(0, np.linalg.norm(np.diff(path, axis=0), axis=1))
    doubts = np.clip(np.where(best, 1 - chances, chances), 1e-4, 0.5)

    def odds(stretch: slice) -> float:
        # Neighbouring points are wrong together, so a stretch counts once, by its mean.
        weights = steps[stretch] + _A_DOT
        against = float(doubts[stretch] @ weights / weights.sum())
        return against / (1 - against)

    stretches = sorted({*_moves(best, steps), *((run.start, run.stop) for run in runs(best))})
    doubtful = sorted((slice(*ends) for ends in stretches), key=odds, reverse=True)[:_MOST_DOUBTS]
    weighed = []
    for flips in (*combinations(doubtful, 1), *combinations(doubtful, 2)):
        other = best.copy()
        for stretch in flips:
            other[stretch] = ~best[stretch]
        change = other.astype(int) - best
        weighed.append((math.prod(odds(run) for run in runs(change) if change[run.start]), other))
    kept = [(1.0, best)]
    for likelihood, other in sorted(weighed, key=lambda reading: -reading[0]):
        if likelihood < _LEAST_LIKELIHOOD or len(kept) > _MOST_ALTERNATIVES:
            break
        if other.any() and all(_differ(other, known, steps) for _, known in kept):
            kept.append((likelihood, other))
    return kept[1:]


def _moves(touching: Mask, steps: Array) -> list[tuple[int, int]]:
    """The stretches between one halt, landing or lift and the next."""
    pace = smoothed(steps[:, None], 1)[:, 0]
    inner = pace[1:-1]
    halts = (inner < pace[:-2]) & (inner <= pace[2:]) & (inner < _HALT * np.average(pace, weights=touching + 1e-9))
    edges = {0, *(np.flatnonzero(halts) + 1).tolist(), *(run.stop for run in runs(touching))}
    return list(pairwise(sorted(edges)))


def _differ(a: Mask, b: Mask, steps: Array) -> bool:
    """By a line that can be seen, or by a whole dot."""
    return float(steps[a != b].sum()) > _SHORTEST_LINE or any(
        mine[run.start] and not theirs[run].any() for mine, theirs in ((a, b), (b, a)) for run in runs(mine)
    )
