"""Turned squares of a picture, which is what every network here looks at."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ladon.vision.frames.affine import Affine, cut
from ladon.vision.frames.frame import Image

Points = NDArray[np.float32]


@dataclass(frozen=True)
class Crop:
    centre: Points
    side: float
    up: Points
    """The direction in the picture that becomes the crop's top. Any length."""

    def matrix(self, size: int) -> NDArray[np.float64]:
        """The affine map from the pixels of a ``size`` x ``size`` cut to those of the picture."""
        x, y = self.up / max(float(np.hypot(*self.up)), 1e-9)
        turn = np.array([[-y, -x], [x, -y]], np.float64) * self.side / size
        return np.column_stack([turn, self.centre - turn @ np.full(2, (size - 1) / 2)])

    def cut(self, image: Image, size: int) -> Image:
        """The crop as a picture. MediaPipe's, which are the large ones, are cut as roughly as its own graph cuts."""
        return cut(image, Affine.of_matrix(self.matrix(size)), size, cv2.BORDER_CONSTANT, smooth=size < 160)

    def to_picture(self, points: Points, size: int) -> Points:
        return transform(self.matrix(size), points)

    def from_picture(self, points: Points, size: int) -> Points:
        return transform(np.asarray(cv2.invertAffineTransform(self.matrix(size))), points)


def transform(matrix: NDArray[np.float64], points: Points) -> Points:
    """Apply a 2 x 3 affine map."""
    return np.asarray(points @ matrix[:, :2].T + matrix[:, 2], np.float32)


def distance(a: Points, b: Points) -> float:
    return math.dist(a.tolist(), b.tolist())
