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

    def affine(self, size: int) -> Affine:
        """From the pixels of a ``size`` x ``size`` cut to those of the picture."""
        turn = complex(*self.up / max(float(np.hypot(*self.up)), 1e-9)) * 1j * self.side / size
        return Affine(turn, complex(*self.centre) - turn * (size - 1) / 2 * (1 + 1j))

    def cut(self, image: Image, size: int) -> Image:
        """The crop as a picture. MediaPipe's, which are the large ones, are cut as roughly as its own graph cuts."""
        return cut(image, self.affine(size), size, cv2.BORDER_CONSTANT, smooth=size < 160)

    def to_picture(self, points: Points, size: int) -> Points:
        return self.affine(size).of_points(points)

    def from_picture(self, points: Points, size: int) -> Points:
        return self.affine(size).inverse.of_points(points)


def distance(a: Points, b: Points) -> float:
    return math.dist(a.tolist(), b.tolist())
