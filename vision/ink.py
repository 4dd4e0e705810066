"""From a fingertip's path and its chances of touching to strokes, and to the other ways of reading them."""

from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from ladon.datasets.strokes import Strokes

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]

_MOST_ALTERNATIVES = 5
_LEAST_LIKELIHOOD = 0.02
_SHORTEST_RUN = 3  # points


def smoothed(path: Array, over: float) -> Array:
    """A Gaussian blur along the path, over so many points."""
    return np.asarray(cv2.GaussianBlur(path, (1, 0), sigmaX=0, sigmaY=over, borderType=cv2.BORDER_REPLICATE))


def runs(mask: Mask) -> list[slice]:
    """The stretches in which a mask does not change."""
    edges = [0, *(np.flatnonzero(np.diff(mask)) + 1).tolist(), len(mask)]
    return [slice(start, end) for start, end in pairwise(edges)]


def strokes_of(times: Array, path: Array, touching: Mask) -> Strokes:
    points = np.column_stack([path, times]).round(4)
    return [points[run].tolist() for run in runs(touching) if touching[run.start]]


def ink_length(path: Array, touching: Mask) -> float:
    return float(np.linalg.norm(np.diff(path, axis=0), axis=1)[touching[1:] & touching[:-1]].sum())


def likeliest_touch(chances: Array, threshold: float = 0.5) -> Mask:
    """Where the finger touched, with no stroke or lift too short for a hand to make."""
    touching = chances > threshold
    for state in (False, True):
        for run in runs(touching):
            inside = run.start > 0 and run.stop < len(touching)
            if touching[run.start] == state and run.stop - run.start < _SHORTEST_RUN and (state or inside):
                touching[run] = not state
    return touching


def other_touches(chances: Array) -> list[tuple[float, Mask]]:
    """Readings that differ from the likeliest in one stroke or lift, or in where all of them end; with their odds."""
    best = likeliest_touch(chances)
    others = [likeliest_touch(chances, threshold) for threshold in (0.15, 0.85)]
    for run in runs(best):
        flipped = best.copy()
        flipped[run] = ~best[run]
        others.append(flipped)
    readings: list[tuple[float, Mask]] = []
    for other in others:
        distinct = all((other != known).sum() >= _SHORTEST_RUN for known in (best, *(mask for _, mask in readings)))
        if other.any() and distinct:
            # Neighbouring points are wrong together, so a changed stretch counts once, by its mean.
            against = float(np.where(best, 1 - chances, chances)[other != best].mean())
            readings.append((min(against / max(1 - against, 1e-6), 1), other))
    readings.sort(key=lambda reading: -reading[0])
    return [reading for reading in readings[:_MOST_ALTERNATIVES] if reading[0] >= _LEAST_LIKELIHOOD]
