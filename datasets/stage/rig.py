"""A hand's mesh and its bones. At rest the wrist is at the origin, y runs to the fingers and z out of the palm."""

import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ladon.datasets.errors import NotFound, UnreadableFormat
from ladon.datasets.stage.space import Array, X, Z, apply, turn

FLAT = np.array([[-12, -8, -5]] + [[-3, -7, -4]] * 4)
CUPPED = np.array([[18, 20, 15], [22, 32, 18], [26, 38, 20], [30, 42, 22], [34, 44, 24]])
"""Added to ``FLAT``, a hand at rest."""
FIST = np.array([[22, 30, 35], [0, 0, 0]] + [[72, 88, 48]] * 3)
"""With the index finger out."""
CRADLE = np.array([[0, 5, 5]] + [[5, 45, 30]] * 4)
"""A hand that holds another from below."""

_REAL_ARRAYS = ("vertices", "weights", "nail", "joints")


@dataclass(frozen=True)
class Pose:
    bends: Array
    """5 x 3: each finger's joints, the thumb first, in degrees."""
    thumb: float = 0
    """How far the thumb is rolled across the palm."""
    wrist: float = 0
    spread: tuple[float, ...] = (0, 0, 0, 0, 0)
    """Each finger's swing sideways."""
    forearm: float = 0
    """The forearm's swing sideways."""


@dataclass(frozen=True)
class Rig:
    vertices: Array
    faces: NDArray[np.int64]
    weights: Array
    """For each vertex: the palm, three bones for each finger, and the forearm."""
    nail: Array
    joints: Array
    """21 x 3, in MediaPipe's order."""
    elbow: Array
    """Where the elbow is."""

    @classmethod
    def load(cls, path: Path) -> "Rig":
        """From an .npz file, or from a folder that holds hand.npz."""
        path = path / "hand.npz" if path.is_dir() else path
        if not path.exists():
            raise NotFound(f"{path}: no such file; `ladon stage hand` builds the mesh")
        try:
            with np.load(path) as file:
                vertices, weights, nail, joints = (file[key].astype(float) for key in _REAL_ARRAYS)
                faces, elbow = file["faces"].astype(np.int64), file.get("elbow", np.array([0, -1, 0])).astype(float)
        except (KeyError, TypeError, ValueError, EOFError, zipfile.BadZipFile) as error:
            raise UnreadableFormat(f"{path} is not a hand's mesh; `ladon stage hand` builds one") from error
        return cls(vertices, faces, weights / weights.sum(1, keepdims=True), nail, joints, elbow)

    def coarse(self, cell: float = 0.0035) -> "Rig":
        """With the vertices in each ``cell``, in metres, merged: a small picture hides it, and triangles cost time."""
        cluster = np.unique(np.floor(self.vertices / cell), axis=0, return_inverse=True)[1].ravel()

        def merged(values: Array) -> Array:
            return np.stack([np.bincount(cluster, column) for column in values.T], 1) / np.bincount(cluster)[:, None]

        faces = cluster[self.faces]
        faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
        nail = merged(self.nail[:, None])[:, 0]
        return Rig(merged(self.vertices), faces, merged(self.weights), nail, self.joints, self.elbow)

    def varied(self, rng: Generator) -> "Rig":
        """Somebody else's hand: wider or narrower, plumper or leaner, and with fingers of other lengths."""
        vertices = self.vertices + unit(self.normals(self.vertices)) * rng.triangular(-0.0012, 0, 0.0024)
        joints, stretch = self.joints.copy(), rng.normal(1, [0.05, 0.03, 0.06])
        for finger, longer in enumerate(rng.normal(0.02, 0.06) + rng.normal(0, 0.025, 5)):
            own, share = joints[1 + 4 * finger : 5 + 4 * finger], self.weights[:, 1 + 3 * finger : 4 + 3 * finger]
            along = longer * np.outer(*[unit(own[3] - own[0])] * 2)
            vertices += share.sum(1, keepdims=True) * (vertices - own[0]) @ along
            own += (own - own[0]) @ along
        return replace(self, vertices=vertices * stretch, joints=joints * stretch)

    def finger(self, pose: Pose, finger: int) -> tuple[list[Array], Array]:
        """The motions of one finger's three bones, and its four joints."""
        own = self.joints[1 + 4 * finger : 5 + 4 * finger]
        chain = turn(Z, pose.spread[finger], own[0])
        if finger == 0:
            chain = chain @ turn([0.3, 1, 0], pose.thumb, own[0])
        axis = np.cross(own[3] - own[0], [1, 0, 0.25] if finger == 0 else Z)
        bones, joints = [], []
        for joint, bend in zip(own, pose.bends[finger], strict=False):
            joints.append(apply(chain, joint))
            chain = chain @ turn(axis, bend, joint)
            bones.append(chain)
        return bones, np.array([*joints, apply(chain, own[3])])

    def posed(self, pose: Pose, skin: Array) -> tuple[Array, Array]:
        """``skin``, which is the resting vertices or a variation of them, in a pose; and the joints."""
        fingers = [self.finger(pose, finger) for finger in range(5)]
        bones = [np.eye(4), *(bone for own, _ in fingers for bone in own), turn(Z, pose.forearm) @ turn(X, pose.wrist)]
        blend = (self.weights @ np.reshape(bones, (-1, 16))).reshape(-1, 4, 4)
        vertices = np.einsum("nij,nj->ni", blend[:, :3, :3], skin) + blend[:, :3, 3]
        return vertices, np.vstack([self.joints[:1], *(joints for _, joints in fingers)])

    def normals(self, vertices: Array) -> Array:
        """Each as long as the area round its vertex."""
        a, b, c = (vertices[corner] for corner in self.faces.T)
        of_faces = np.repeat(np.cross(b - a, c - a), 3, axis=0)
        return np.stack([np.bincount(self.faces.ravel(), axis, len(vertices)) for axis in of_faces.T], axis=1)


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))
