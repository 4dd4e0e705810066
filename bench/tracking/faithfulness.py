"""Whether a replay shows what was drawn."""

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.strokes import Strokes

_WITHIN = 0.25  # of the ink's root mean square radius: about a tenth of its width


def is_faithful(found: Strokes, true: Strokes) -> bool:
    """95% of each one's ink lies near the other's, at the best of a few small turns."""
    a, b = _even_ink(found), _even_ink(true)
    gaps = (np.abs(a[:, None] * np.exp(1j * angle) - b) for angle in np.radians(range(-20, 21, 5)))
    return any(max(np.percentile(gap.min(axis), 95) for axis in (0, 1)) < _WITHIN for gap in gaps)


def _even_ink(strokes: Strokes) -> NDArray[np.complex128]:
    """Evenly spaced points, centred, with a mean square radius of 1. A dot counts as a short line."""
    lines = [np.asarray(stroke, float)[:, :2] @ [1, 1j] for stroke in strokes]
    marks = [np.append(0, np.cumsum(np.abs(np.diff(line)))) for line in lines]
    step = sum(along[-1] for along in marks) / 150 + 1e-9
    spaced = [
        np.interp(np.linspace(0, along[-1], 8 + int(along[-1] / step)), along, line)
        for along, line in zip(marks, lines, strict=True)
    ]
    points = np.concatenate(spaced)
    return np.asarray((points - points.mean()) / (points.std() + 1e-9))
