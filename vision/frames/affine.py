"""Affine maps of places, which are complex numbers; and cutting a picture out through one."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from ladon.vision.frames.frame import Image

_COARSEST = 2.0  # pixels of the picture to one of a cut; beyond that it would shimmer


class Affine(NamedTuple):
    """It takes a place z to ``even * z + odd * conj(z) + offset``: ``even`` turns and scales, and ``odd`` squashes."""

    even: complex = 1
    offset: complex = 0
    odd: complex = 0

    def __call__(self, place: Any) -> Any:
        return self.linear(place) + self.offset

    def of_points(self, points: NDArray[Any]) -> NDArray[np.float32]:
        return pairs(self(places(points)))

    def linear(self, step: Any) -> Any:
        return self.even * step + self.odd * step.conjugate()

    def of(self, inner: "Affine") -> "Affine":
        """This map after another."""
        even = self.even * inner.even + self.odd * inner.odd.conjugate()
        return Affine(even, self(inner.offset), self.even * inner.odd + self.odd * inner.even.conjugate())

    @property
    def inverse(self) -> "Affine":
        area = abs(self.even) ** 2 - abs(self.odd) ** 2
        return Affine(self.even.conjugate() / area, 0, -self.odd / area).of(Affine(1, -self.offset))

    @property
    def matrix(self) -> NDArray[np.float64]:
        return pairs(np.array([self.linear(1), self.linear(1j), self.offset], complex), np.float64).T

    @classmethod
    def of_matrix(cls, matrix: NDArray[Any]) -> "Affine":
        x, y, offset = (complex(*column) for column in matrix.T.tolist())
        return cls((x - 1j * y) / 2, offset, (x + 1j * y) / 2)


def places(points: NDArray[Any]) -> Any:
    """From rows of x and y."""
    return points[..., 0] + 1j * points[..., 1].astype(float)


def pairs(places: Any, dtype: Any = np.float32) -> NDArray[Any]:
    return np.array(places, complex)[..., None].view(float).astype(dtype)


def cut(image: Image, to_image: Affine, size: int, border: int = cv2.BORDER_REPLICATE, smooth: bool = True) -> Image:
    """A square picture whose pixels this map takes to the image's. With ``smooth``, a large part is halved first."""
    image, to_part = reduced(image, to_image, size) if smooth else (image, Affine())
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpAffine(image, to_part.of(to_image).matrix, (size, size), None, flags, border), np.uint8)


def reduced(image: Image, to_image: Affine, size: int) -> tuple[Image, Affine]:
    """The part that such a cut needs, halved until it will not shimmer; and the map to it from the image's pixels."""
    to_part, square = Affine(), np.array([-1, -1 + 1j, 0, 1j]) * (size + 4) + size + 2 - 2j
    while abs(to_part.even * to_image.even) > _COARSEST and min(image.shape[:2]) >= 2:
        corners, cells = pairs(to_part.of(to_image)(square)) // 2, np.array(image.shape[1::-1]) // 2
        low = np.clip(corners.min(axis=0), 0, cells - 1).astype(int)
        (left, top), (right, bottom) = 2 * low, 2 * np.clip(corners.max(axis=0), low + 1, cells).astype(int)
        half = cv2.resize(image[top:bottom, left:right], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        image, to_part = np.asarray(half, np.uint8), Affine(0.5, -complex(*low + 0.25)).of(to_part)
    return image, to_part
