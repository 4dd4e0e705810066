"""A rigged hand that takes a new shape, pose and skin each time, so that a network cannot learn one hand.

Lengths are metres. At rest the wrist is at the origin, y runs to the fingers and z out of the palm.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

SKIN_SIZE = 192
SKIN_SPAN = 0.26
"""A skin is a picture of the resting hand from the front, beside one from the back, each this wide."""
SKIN_CORNER = np.array([-0.13, -0.07])

_PALE, _DARK = np.array([0.96, 0.78, 0.7]), np.array([0.3, 0.19, 0.14])


def turn(axis: ArrayLike, degrees: float, about: Array | None = None) -> Array:
    """A 4 x 4 rotation about an axis through a point."""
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


@dataclass(frozen=True)
class Posed:
    vertices: Array
    normals: Array
    joints: Array
    faces: NDArray[np.int64]


class Puppet:
    def __init__(self, mesh: Path, cell: float = 0.004) -> None:
        """Load a rig, merging the vertices in each ``cell``: the pictures are tiny, and triangles cost time."""
        rig = np.load(mesh)
        _, cluster = np.unique(np.floor(rig["vertices"] / cell), axis=0, return_inverse=True)

        def merged(values: Array) -> Array:
            total = np.zeros((cluster.max() + 1, values.shape[1]))
            np.add.at(total, cluster, values)
            return total / np.bincount(cluster)[:, None]

        self.rest, weights = merged(rig["vertices"]), merged(rig["weights"])
        self.weights = weights / weights.sum(axis=1, keepdims=True)
        self.nail = merged(rig["nail"][:, None])[:, 0]
        self.joints = rig["joints"].astype(float)
        faces = cluster[rig["faces"]]
        self.faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
        self.normals = self._normals(self.rest)

    def open_palm(self, rng: np.random.Generator) -> Posed:
        """Flat or cupped, with the fingers spread or together."""
        cup = rng.uniform(0, 1) ** 3 * 30
        bends = np.array([[-12, -8, -5]] + [[cup - 3, cup - 7, cup / 2 - 4]] * 4) + rng.normal(0, 4, (5, 3))
        bends[0] += rng.uniform(0, 1) ** 3 * 30
        close = rng.choice([0, rng.uniform(-0.4, 1.1)])
        spread = close * np.array([-22, -8, 0, 8, 14]) + rng.normal(0, 1.5, 5)
        return self._pose(bends, spread, rng.uniform(-30, 0), rng.uniform(-5, 25), rng)

    def pointing(self, rng: np.random.Generator) -> Posed:
        """The index finger straight or hooked, before a tight or a loose fist."""
        curl = rng.uniform(0.45, 1.05, (5, 1)) * 0.3 + rng.uniform(0.45, 1.05) * 0.7
        bends = np.array([[22, 30, 35], [0, 0, 0]] + [[72, 88, 48]] * 3) * curl
        bends[0] *= rng.choice([1, rng.uniform(-0.3, 1)])
        bends[1] = rng.uniform([0, -6, -6], [20, 8, 4]) + (rng.random() < 0.35) * rng.uniform(0, [25, 30, 15])
        return self._pose(bends, rng.normal(0, 3, 5), rng.uniform(0, 32), rng.uniform(0, 30), rng)

    def _pose(self, bends: Array, spread: Array, thumb: float, wrist: float, rng: np.random.Generator) -> Posed:
        bones, joints = [np.eye(4)], [self.joints[0]]
        for finger in range(5):
            own = self.joints[1 + 4 * finger : 5 + 4 * finger]
            chain = turn([0, 0, 1], spread[finger], own[0])
            if finger == 0:
                chain = chain @ turn([0.3, 1, 0], thumb, own[0])
            axis = np.cross(own[3] - own[0], [1, 0, 0.25] if finger == 0 else [0, 0, 1])
            for joint, bend in zip(own, bends[finger], strict=False):
                joints.append(apply(chain, joint))
                chain = chain @ turn(axis, bend, joint)
                bones.append(chain)
            joints.append(apply(chain, own[3]))
        bones.append(turn([1, 0, 0], wrist))
        plump = self.rest + self.normals * rng.uniform(-0.001, 0.0022)
        blend = (self.weights @ np.reshape(bones, (-1, 16))).reshape(-1, 4, 4)
        vertices = np.einsum("nij,nj->ni", blend[:, :3, :3], plump) + blend[:, :3, 3]
        mirror = np.array([rng.choice([-1, 1]), 1, 1])
        stretch = rng.uniform(0.88, 1.12, 3) * mirror
        faces = self.faces if mirror[0] > 0 else self.faces[:, ::-1]
        return Posed(vertices * stretch, self._normals(vertices) * mirror, np.array(joints) * stretch, faces)

    def _normals(self, vertices: Array) -> Array:
        a, b, c = (vertices[corner] for corner in self.faces.T)
        of_faces = np.repeat(np.cross(b - a, c - a), 3, axis=0)
        normals = np.stack([np.bincount(self.faces.ravel(), axis, len(vertices)) for axis in of_faces.T], axis=1)
        return np.asarray(normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-12))

    def skin(self, rng: np.random.Generator) -> Array:
        """An RGB skin of any tone, with blotches, creases, perhaps a ring, and a sleeve."""
        back = (_PALE + rng.uniform(0, 1) * (_DARK - _PALE)) * rng.normal(1, 0.04, 3)
        front = back + rng.uniform(0.1, 0.7) * (np.array([0.92, 0.68, 0.6]) - back)
        sleeve, cuff = rng.uniform(0, 0.9, 3), self._pixel(np.array([0, -rng.uniform(0, 0.15)]))[1]
        sides = []
        for colour in (front, back):
            side = colour * (1 + blotches(rng, SKIN_SIZE, rng.uniform(0.005, 0.05)))
            side *= 1 - self._creases(rng)[..., None] * rng.uniform(0.05, 0.4) * np.array([0.7, 1, 1])
            if rng.random() < 0.15:
                knuckle = rng.choice([5, 9, 13, 13, 17])
                ring = self._pixel(self.joints[knuckle : knuckle + 2, :2].mean(axis=0))
                cv2.line(side, (ring[0] - 7, ring[1]), (ring[0] + 7, ring[1]), rng.uniform(0, 1, 3).tolist(), 3)
            side[: max(cuff, 0)] = sleeve
            sides.append(side)
        return np.clip(np.hstack(sides), 0, 1)

    def _creases(self, rng: np.random.Generator) -> Array:
        lines = np.zeros((SKIN_SIZE, SKIN_SIZE))
        along = np.linspace(0, 1, 10)[:, None]
        for _ in range(rng.integers(2, 7)):
            a, b, c = rng.uniform([-0.04, 0.01], [0.045, 0.1], (3, 2))
            curve = (1 - along) ** 2 * a + 2 * along * (1 - along) * b + along**2 * c
            cv2.polylines(lines, [self._pixel(curve)], False, [rng.uniform(0.4, 1)], int(rng.integers(1, 3)))
        for joint in (3, 6, 7, 10, 11, 14, 15, 18, 19):
            ends = self._pixel(self.joints[joint, :2] + np.array([[-0.008, 0], [0.008, 0]]))
            cv2.polylines(lines, [ends], False, [rng.uniform(0.3, 1)], 2)
        return np.asarray(cv2.GaussianBlur(lines, (0, 0), 0.8))

    @staticmethod
    def _pixel(points: Array) -> NDArray[np.int32]:
        return np.asarray((points - SKIN_CORNER) / SKIN_SPAN * SKIN_SIZE, np.int32)


def blotches(rng: np.random.Generator, size: int, strength: float) -> Array:
    """Smooth noise at three scales, size x size x 3, mostly in brightness."""
    total = np.zeros((size, size, 3))
    for cells in (4, 14, 48):
        noise = rng.normal(0, 1, (cells, cells, 1)) + rng.normal(0, 0.3, (cells, cells, 3))
        total += cv2.resize(noise, (size, size), interpolation=cv2.INTER_LINEAR) * rng.uniform(0, strength)
    return total
