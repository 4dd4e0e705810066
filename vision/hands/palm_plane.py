"""The palm's own frame, so that a moving, turned or slanted hand does not bend the drawing.

The origin is the palm's centre, y runs from the fingers to the wrist, and the unit is the palm's length.
"""

import cmath
import math
from typing import Any, NamedTuple

import numpy as np

from ladon.vision.frames.affine import Affine, pairs
from ladon.vision.frames.crops import Crop, Points
from ladon.vision.hands.hand import MIDDLE_KNUCKLE, WRIST, palm_length

RIGID = [0, 1, 5, 9, 13, 17]
"""The wrist, the base of the thumb and the four knuckles."""

# Those joints of a left palm, as MediaPipe places them.
FLAT_PALM = np.array([[0, 0.57], [-0.34, 0.35], [-0.25, -0.42], [0, -0.43], [0.21, -0.35], [0.4, -0.21]])
FIT = np.linalg.pinv(np.column_stack([FLAT_PALM, np.ones(len(RIGID))]))
"""Times a palm's rigid joints, it gives the affine map that lays the flat palm on them."""
_OUTLINE = (0.6, 0.66)  # half axes, with room for a tip that hops at the edge
_MOST_STRETCH = 3.0  # undoing more foreshortening than this would mostly magnify noise


class PalmPlane(NamedTuple):
    to_palm: Affine
    """From pixels."""
    slant: float
    """Degrees between the camera and straight above the palm."""

    @classmethod
    def of(cls, joints: Points) -> "PalmPlane":
        even, centre, odd = Affine.of_matrix((FIT @ joints[RIGID]).T)
        if abs(odd) > abs(even):  # a right palm: the drawing is still seen from above, never mirrored
            even, odd = -odd, -even
        wide, narrow = max(abs(even) + abs(odd), 1e-3), abs(even) - abs(odd)
        kept = max(narrow, wide / _MOST_STRETCH)
        even, odd = cmath.rect((wide + kept) / 2, cmath.phase(even)), cmath.rect((wide - kept) / 2, cmath.phase(odd))
        return cls(Affine(even, centre, odd).inverse, math.degrees(math.acos(narrow / wide)))


def remoteness(place: Any) -> Any:
    """Of complex places: 0 at the palm's centre and 1 on its outline, a square with round corners."""
    return (abs(place.real / _OUTLINE[0]) ** 3 + abs(place.imag / _OUTLINE[1]) ** 3) ** (1 / 3)


def palm_crop(joints: Points, span: float) -> Crop:
    """A crop centred on the palm, fingers up, so many palm lengths wide."""
    up = joints[MIDDLE_KNUCKLE] - joints[WRIST]
    return Crop(joints[WRIST] + 0.57 * up, span * palm_length(joints), up)


def framing(joints: Any) -> Affine:
    """From complex places to those of ``palm_crop``, in palm lengths. It leaves the slant as it is."""
    crop = palm_crop(pairs(joints), 1)
    return Affine(cmath.rect(crop.side, cmath.phase(complex(*crop.up))) * 1j, complex(*crop.centre)).inverse
