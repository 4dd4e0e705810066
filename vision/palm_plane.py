"""The palm's own frame, so that a moving, turned or slanted hand does not bend the drawing.

The origin is the palm's centre, y runs from the fingers to the wrist, and the unit is the palm's length.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ladon.vision.crops import Crop, Points, transform
from ladon.vision.hand import MIDDLE_KNUCKLE, WRIST, palm_length

# The wrist, the base of the thumb and the four knuckles of a left palm, as MediaPipe places them.
_JOINTS = [0, 1, 5, 9, 13, 17]
_FLAT_PALM = np.array([[0, 0.57], [-0.34, 0.35], [-0.25, -0.42], [0, -0.43], [0.21, -0.35], [0.4, -0.21]])
_FIT = np.linalg.pinv(np.column_stack([_FLAT_PALM, np.ones(len(_JOINTS))]))
_OUTLINE = np.array([0.6, 0.66])  # half axes, with room for a tip that hops at the edge
_MOST_STRETCH = 2.2  # undoing more foreshortening than this would mostly magnify noise


@dataclass(frozen=True)
class PalmPlane:
    to_palm: NDArray[np.float64]
    """The affine map from pixels."""
    slant: float
    """Degrees between the camera and straight above the palm."""

    @classmethod
    def of(cls, joints: Points) -> "PalmPlane":
        fitted = (_FIT @ joints[_JOINTS]).T
        axes, centre = fitted[:, :2], fitted[:, 2]
        if np.linalg.det(axes) < 0:  # a right palm: the drawing is still seen from above, never mirrored
            axes = axes * [-1, 1]
        u, (wide, narrow), v = np.linalg.svd(axes)
        wide = max(wide, 1e-3)
        inverse = v.T @ np.diag([1 / wide, 1 / max(narrow, wide / _MOST_STRETCH)]) @ u.T
        return cls(np.column_stack([inverse, -inverse @ centre]), float(np.degrees(np.arccos(narrow / wide))))

    def place(self, pixel: Points) -> Points:
        return transform(self.to_palm, pixel)


def over_palm(place: Points) -> bool:
    """Whether a place in the palm's frame is within its outline, a square with round corners."""
    return bool((np.abs(place / _OUTLINE) ** 3).sum() < 1)


def palm_crop(joints: Points, span: float) -> Crop:
    """A crop centred on the palm, fingers up, so many palm lengths wide."""
    up = joints[MIDDLE_KNUCKLE] - joints[WRIST]
    return Crop(joints[WRIST] + 0.57 * up, span * palm_length(joints), up)
