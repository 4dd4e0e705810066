"""The $P point-cloud recogniser (Vatavu, Anthony and Wobbrock, 2012) in NumPy: the baseline that we measure against."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.strokes import Strokes

POINTS = 32

Cloud = NDArray[np.float64]


def cloud(strokes: Strokes) -> Cloud:
    """Points evenly spaced along the ink, centred, in a unit box."""
    points = np.array([point[:2] for stroke in strokes for point in stroke], float)
    steps = np.linalg.norm(np.diff(points, axis=0), axis=1) + 1e-9
    steps[np.cumsum([len(stroke) for stroke in strokes])[:-1] - 1] = 1e-12
    along = np.append(0, np.cumsum(steps))
    even = np.stack([np.interp(np.linspace(0, along[-1], POINTS), along, axis) for axis in points.T], 1)
    scaled: Cloud = (even - even.mean(0)) / max(np.ptp(even, axis=0).max(), 1e-9)
    return scaled


def dollar_p(symbols: Sequence[Cloud], strokes: Strokes) -> int:
    """The number of the nearest symbol, from 1, by greedy weighted matching both ways from several starts."""
    drawing = cloud(strokes)
    gaps = np.stack([np.linalg.norm(drawing[:, None] - symbol, axis=2) for symbol in symbols])
    gaps = np.concatenate([gaps, gaps.transpose(0, 2, 1)])
    starts = np.arange(0, POINTS, int(POINTS**0.5))
    taken = np.zeros((len(gaps), len(starts), POINTS))
    total = np.zeros((len(gaps), len(starts)))
    for step in range(POINTS):
        free = gaps[:, (starts + step) % POINTS] + taken
        total += (1 - step / POINTS) * free.min(2)
        np.put_along_axis(taken, free.argmin(2)[..., None], np.inf, 2)
    return int(total.reshape(2, len(symbols), -1).min((0, 2)).argmin()) + 1
