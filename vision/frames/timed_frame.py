"""One picture of a stream."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
"""Height x width x 3, in OpenCV's BGR order, upright."""


@dataclass(frozen=True)
class Frame:
    image: Image
    t: float
    """When it was captured, in seconds. Times rise through a stream."""
