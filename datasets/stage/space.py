"""Places and turns in three dimensions, as 4 x 4 matrices. Lengths are metres and angles degrees."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def turn(axis: ArrayLike, degrees: float, about: Array | None = None) -> Array:
    """A rotation about an axis through a point."""
    matrix = np.eye(4)
    direction = np.asarray(axis, float)
    matrix[:3, :3] = cv2.Rodrigues(direction / np.linalg.norm(direction) * np.radians(degrees))[0]
    if about is not None:
        matrix[:3, 3] = about - matrix[:3, :3] @ about
    return matrix


def shift(offset: ArrayLike) -> Array:
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def apply(matrix: Array, points: Array) -> Array:
    return np.asarray(points @ matrix[:3, :3].T + matrix[:3, 3])


def look(tilt: float, bearing: float, roll: float = 0, distance: float = 0) -> Array:
    """The world as seen from a point aimed at the origin, ``tilt`` from straight above."""
    return np.asarray(turn(Z, roll) @ shift([0, 0, -distance]) @ turn(X, -tilt) @ turn(Z, bearing))


def project(camera: Array, points: Array) -> Array:
    """Where points fall in a camera's picture, from -1 to 1."""
    clip = np.column_stack([points, np.ones(len(points))]) @ camera.T
    return np.asarray(clip[:, :2] / clip[:, 3:])


def set_matrix(uniform: Any, matrix: Array) -> None:
    uniform.write(np.ascontiguousarray(matrix.T, "f4"))
