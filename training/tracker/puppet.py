"""A rigged hand that takes a new shape, pose and skin each time, so that a network cannot learn one hand."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ladon.datasets.stage.rig import CRADLE, CUPPED, FIST, FLAT, Pose, Rig, unit
from ladon.datasets.stage.space import Array

SKIN_SIZE = 192
SKIN_SPAN = 0.26
"""A skin is a picture of the resting hand from the front, beside one from the back, each this many metres wide."""
SKIN_CORNER = np.array([-0.13, -0.07])

_PALE, _DARK = np.array([0.96, 0.78, 0.7]), np.array([0.3, 0.19, 0.14])
_HOOK = np.array([-10, 30, 15])  # degrees at the index finger's three joints


@dataclass(frozen=True)
class Posed:
    vertices: Array
    normals: Array
    joints: Array
    faces: NDArray[np.int64]


class Puppet:
    def __init__(self, rig: Rig) -> None:
        self.rig = rig.coarse(0.0035)
        self.joints = rig.joints
        self.normals = unit(self.rig.normals(self.rig.vertices))
        self._pinches = self._fit_pinches(np.random.default_rng(0))

    def open_palm(self, rng: Generator) -> Posed:
        """Flat or cupped, with the fingers spread or together."""
        bends = FLAT + rng.normal(0, 4, (5, 3))
        bends += max(rng.uniform(-0.9, 1.1), 0) * CUPPED
        bends[0] += rng.uniform(0, 1) ** 4 * 30
        close = rng.choice([0, rng.uniform(-0.4, 1.1)])
        spread = close * np.array([-22, -8, 0, 8, 14]) + rng.normal(0, 1.5, 5)
        return self._shaped(Pose(bends, rng.uniform(-30, 0), rng.uniform(-5, 25), tuple(spread)), rng)

    def cradle(self, rng: Generator) -> Posed:
        return self._shaped(Pose(CRADLE + rng.normal(0, 6, (5, 3))), rng)

    def pointing(self, rng: Generator) -> Posed:
        """The index finger straight or hooked, before a tight or a loose fist."""
        curl = rng.uniform(0.28, 0.6) if rng.random() < 0.3 else rng.uniform(0.55, 1.05)
        bends = FIST * curl * rng.normal(1, 0.06, (5, 1))
        bends[0] *= rng.choice([1, 1, rng.uniform(-0.3, 1)])
        bends[1] = rng.uniform([0, -6, -6], [20, 8, 4])
        spread = rng.normal(0, 2.5, 5)
        if rng.random() < 0.5:  # the finger does the drawing, and not the arm
            hook = rng.uniform(-1.1, 1.1)
            bends[1] += rng.uniform(0.5, 1) * _HOOK * [0, 1, 1] + hook * _HOOK
            spread[1] = rng.uniform(-17, 17)
        return self._shaped(Pose(bends, rng.uniform(3, 32), rng.uniform(0, 30), tuple(spread)), rng)

    def hooking(self, rng: Generator) -> Posed:
        """The index finger anywhere between straight and so hooked that it hides its tip, and swung to a side."""
        bends = FIST * (rng.uniform(0.28, 0.6) if rng.random() < 0.33 else rng.uniform(0.7, 1.05))
        bends[1] = rng.uniform([2, -6, -6], [19, 8, 4]) + rng.uniform(0.5, 1) * _HOOK * [0, 1, 1]
        rest = Pose(bends * rng.normal(1, 0.04, (5, 1)), rng.uniform(6, 32), rng.uniform(5, 28))
        hooked = replace(rest, bends=rest.bends + np.outer([0, 1, 0, 0, 0], _HOOK))
        swung = replace(rest, spread=(0, 15, 0, 0, 0))
        # Poses are blended by their vertices, which also makes fingers of other lengths.
        hook, swing = np.clip(rng.uniform(-1.3, 1.5), -1.1, 1.1), np.clip(rng.normal(0, 0.8), -1.1, 1.1)
        return self._shaped(rest, rng, (hook, hooked), (swing, swung))

    def pinching(self, rng: Generator) -> Posed:
        """The thumb against the end of the index finger, as on a pen."""
        pose = self._pinches[rng.integers(len(self._pinches))]
        bends = np.vstack([pose.bends[:2], FIST[2:] * rng.uniform(0.45, 1.05)]) + rng.normal(0, 1.5, (5, 3))
        return self._shaped(replace(pose, bends=bends, wrist=rng.uniform(0, 30)), rng)

    def _fit_pinches(self, rng: Generator) -> list[Pose]:
        """For each of some bent index fingers, the nearest of many thumbs."""
        thumbs = [
            Pose(
                np.vstack([rng.uniform([-15, -5, -10], [30, 35, 35]), FIST[1:]]),
                rng.uniform(-10, 60),
                spread=(rng.uniform(-45, 10), 0, 0, 0, 0),
            )
            for _ in range(1500)
        ]
        ends = np.array([self.rig.finger(thumb, 0)[1][3] for thumb in thumbs])
        pinches = []
        for _ in range(60):
            bends = FIST.astype(float)
            bends[1] = rng.uniform([25, 20, 0], [55, 60, 30])
            *_, joint, tip = self.rig.finger(Pose(bends), 1)[1]
            gaps = np.linalg.norm(ends - (tip + rng.uniform(0.1, 0.9) * (joint - tip)), axis=1)
            thumb = thumbs[int(np.abs(gaps - 0.013).argmin())]
            pinches.append(replace(thumb, bends=np.vstack([thumb.bends[:1], bends[1:]])))
        return pinches

    def _shaped(self, pose: Pose, rng: Generator, *towards: tuple[float, Pose]) -> Posed:
        plump = self.rig.vertices + self.normals * rng.triangular(-0.001, 0, 0.0022)
        rest = np.vstack(self.rig.posed(pose, plump))
        blend = rest + sum(share * (np.vstack(self.rig.posed(other, plump)) - rest) for share, other in towards)
        vertices, joints = np.split(blend, [len(plump)])
        mirror = np.array([rng.choice([-1, 1]), 1, 1])
        stretch = rng.normal(1, 0.04, 3) * mirror
        faces = self.rig.faces if mirror[0] > 0 else self.rig.faces[:, ::-1]
        return Posed(vertices * stretch, unit(self.rig.normals(vertices)) * mirror, joints * stretch, faces)

    def skin(self, rng: Generator) -> Array:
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

    def _creases(self, rng: Generator) -> Array:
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


def blotches(rng: Generator, size: int, strength: float) -> Array:
    """Smooth noise at three scales, size x size x 3, mostly in brightness."""
    total = np.zeros((size, size, 3))
    for cells in (4, 14, 48):
        noise = rng.normal(0, 1, (cells, cells, 1)) + rng.normal(0, 0.3, (cells, cells, 3))
        total += cv2.resize(noise, (size, size), interpolation=cv2.INTER_LINEAR) * rng.uniform(0, strength)
    return total
