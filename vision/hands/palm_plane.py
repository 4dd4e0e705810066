"""The palm's own frame, so that a moving, turned or slanted hand does not bend the drawing.

The origin is the palm's centre, y runs from the fingers to the wrist, and the unit is the palm's length.
"""

import cmath
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ladon.vision.frames.crops import Crop, Points, transform
from ladon.vision.hands.hand import MIDDLE_KNUCKLE, WRIST, palm_length

# The wrist, the base of the thumb and the four knuckles of a left palm, as MediaPipe places them.
_JOINTS = np.array([0, 1, 5, 9, 13, 17])
_FLAT_PALM = np.array([[0, 0.57], [-0.34, 0.35], [-0.25, -0.42], [0, -0.43], [0.21, -0.35], [0.4, -0.21]])
_FIT = np.linalg.pinv(np.column_stack([_FLAT_PALM, np.ones(len(_JOINTS))]))
_OUTLINE = (0.6, 0.66)  # half axes, with room for a tip that hops at the edge
_MOST_STRETCH = 2.2  # undoing more foreshortening than this would mostly magnify noise


@dataclass(frozen=True)
class PalmPlane:
    to_palm: NDArray[np.float64]
    """The affine map from pixels."""
    slant: float
    """Degrees between the camera and straight above the palm."""

    @classmethod
    def of(cls, joints: Points) -> "PalmPlane":
        across, down, centre = (complex(*row) for row in (_FIT @ joints[_JOINTS]).tolist())
        # A place z is seen at even * z + odd * conj(z) + centre. The view shortens one axis by twice abs(odd).
        even, odd = (across - 1j * down) / 2, (across + 1j * down) / 2
        if abs(odd) > abs(even):  # a right palm: the drawing is still seen from above, never mirrored
            even, odd = -odd, -even
        wide, narrow = max(abs(even) + abs(odd), 1e-3), abs(even) - abs(odd)
        kept = max(narrow, wide / _MOST_STRETCH)
        even, odd = cmath.rect((wide + kept) / 2, cmath.phase(even)), cmath.rect((wide - kept) / 2, cmath.phase(odd))
        x, y, origin = ((even.conjugate() * at - odd * at.conjugate()) / (wide * kept) for at in (1, 1j, -centre))
        to_palm = np.array([[x.real, y.real, origin.real], [x.imag, y.imag, origin.imag]])
        return cls(to_palm, math.degrees(math.acos(narrow / wide)))

    def place(self, pixel: Points) -> Points:
        return transform(self.to_palm, pixel)


def remoteness(place: Points) -> float:
    """0 at the palm's centre and 1 on its outline, a square with round corners."""
    return math.cbrt(sum(abs(at / half) ** 3 for at, half in zip(place.tolist(), _OUTLINE, strict=True)))


def over_palm(place: Points) -> bool:
    return remoteness(place) < 1


def palm_crop(joints: Points, span: float) -> Crop:
    """A crop centred on the palm, fingers up, so many palm lengths wide."""
    up = joints[MIDDLE_KNUCKLE] - joints[WRIST]
    return Crop(joints[WRIST] + 0.57 * up, span * palm_length(joints), up)
