"""The stage's hand in a pose and a skin, and the table under it."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ladon.datasets.stage.rig import Pose, Rig, unit
from ladon.datasets.stage.space import Array

SKINS = [(0.93, 0.74, 0.65), (0.86, 0.65, 0.53), (0.76, 0.55, 0.41), (0.58, 0.39, 0.28), (0.40, 0.26, 0.19)]
PALM_CENTRE = np.array([0.004, 0.055, 0.017])

_CREASES = [
    [(-0.032, 0.078), (0.0, 0.06), (-0.003, 0.012)],
    [(-0.032, 0.08), (0.0, 0.068), (0.03, 0.045)],
    [(-0.014, 0.098), (0.005, 0.074), (0.044, 0.07)],
]


class Shape(NamedTuple):
    vertices: Array
    normals: Array
    joints: Array


def shaped(rig: Rig, pose: Pose, mirrored: bool = False, scale: float = 1) -> Shape:
    """A left hand, or ``mirrored`` a right one, on an arm long enough to leave the picture."""
    vertices, joints = rig.posed(pose, rig.vertices + np.clip(-0.12 - rig.vertices[:, 1:2], 0, 1) * rig.elbow * 16)
    flip = np.array([-1 if mirrored else 1, 1, 1])
    return Shape(vertices * flip * scale, rig.normals(vertices) * flip, joints * flip * scale)


def skin_colours(rig: Rig, tone: int, rng: Generator) -> Array:
    """A colour for each vertex: a paler palm, creases, nails, mottling and a sleeve."""
    rest = rig.vertices
    inner = np.clip(unit(rig.normals(rest))[:, 2:] * 2 + 0.3, 0, 1)
    back = np.array(SKINS[tone])
    colour = back + inner * np.clip(rest[:, 1:2] / 0.02, 0, 1) * 0.55 * (np.array([0.92, 0.68, 0.6]) - back)
    crease = np.zeros(len(rest))
    t = np.linspace(0, 1, 40)[:, None]
    for a, b, c in np.array(_CREASES):
        curve = (1 - t) ** 2 * a + 2 * t * (1 - t) * b + t**2 * c + rng.normal(0, 0.002, 2)
        gap = np.abs((rest[:, :2] @ [1, 1j])[:, None] - curve @ [1, 1j]).min(1)
        crease = np.maximum(crease, np.exp(-((gap / 0.002) ** 2)) * inner[:, 0])
    for joint in (3, 6, 7, 10, 11, 14, 15, 18, 19):
        offset = rest - rig.joints[joint]
        across = offset @ unit(rig.joints[joint + 1] - rig.joints[joint])
        near = np.linalg.norm(offset, axis=1) < 0.012
        crease = np.maximum(crease, 0.7 * np.exp(-((across / 0.0015) ** 2)) * near)
    colour = colour * (1 - crease[:, None] * [0.16, 0.24, 0.25]) * rng.normal(1, 0.018, (len(rest), 1))
    colour += rig.nail[:, None] * 0.6 * (np.array([0.95, 0.76, 0.74]) - colour)
    return np.where(rest[:, 1:2] < -rng.uniform(0.04, 0.2), rng.uniform(0.05, 0.8, 3), colour)


def any_skin(rig: Rig, rng: Generator) -> Array:
    """Colours as ``skin_colours`` gives them, with blotches and flushed knuckles, and perhaps a ring or nail polish."""
    rest, colour = rig.vertices, skin_colours(rig, int(rng.integers(len(SKINS))), rng) * rng.normal(1, 0.05, 3)
    waves = np.sin(rest @ (rng.normal(0, 1, (3, 12)) * np.geomspace(30, 500, 12)) + rng.uniform(0, 7, 12))
    colour *= 1 + waves @ (rng.normal(0, 1, (12, 1)) + rng.normal(0, 0.3, (12, 3))) * rng.uniform(0, 0.035)
    gaps = np.linalg.norm(rest[:, None] - rig.joints[2:], axis=2)
    colour *= 1 - np.exp(-((gaps.min(1, keepdims=True) / 0.011) ** 2)) * rng.uniform(0, 0.4) * [0.5, 1, 1]
    if rng.random() < 0.15:
        knuckle = rng.choice([5, 9, 13, 13, 17])
        apart = np.abs(rest - rig.joints[knuckle : knuckle + 2].mean(axis=0))
        colour[(apart[:, 0] < 0.011) & (apart[:, 1] < 0.003)] = rng.uniform(0, 1, 3)
    if rng.random() < 0.12:
        colour += rig.nail[:, None] * (rng.uniform(0, 1, 3) - colour)
    if rng.random() < 0.35:  # a sleeve down to the wrist, mostly a dark one
        colour[rest[:, 1] < rng.uniform(-0.03, 0.01)] = rng.uniform(0.5, 1, 3) * rng.random() ** 3
    return np.clip(colour, 0, 1)


def backdrop(size: tuple[int, int], rng: Generator) -> NDArray[np.float32]:
    """A wooden or cloth table with a few things lying on it, in RGB from 0 to 1."""
    blots, streaks = (
        cv2.resize(rng.normal(0, strength, cells), size, interpolation=cv2.INTER_CUBIC)
        for strength, cells in [(0.06, (4, 4)), (0.04, (90, 5))]
    )
    if rng.random() < 0.5:
        base = np.array([0.62, 0.45, 0.3]) * rng.uniform(0.6, 1.3)
    else:
        base = rng.uniform(0.15, 0.85) + rng.normal(0, 0.07, 3)
    table = np.ascontiguousarray(base * (1 + blots + streaks)[..., None], np.float32)
    for _ in range(rng.integers(0, 6)):
        box = (tuple(rng.uniform(0, 1, 2) * size), tuple(rng.uniform(30, 110, 2)), rng.uniform(0, 180))
        cv2.fillConvexPoly(table, cv2.boxPoints(box).astype(np.int32), rng.uniform(0, 1, 3).tolist())
    return np.asarray(cv2.GaussianBlur(table, (0, 0), 1.2), np.float32)
