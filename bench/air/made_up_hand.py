"""A made-up hand in the air, as another program's landmarks. Its shape, timing and noise are our guesses."""

from typing import Any, Literal, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from ladon.datasets.stage.space import X, Z, apply, turn

Pose = Literal["point", "open", "grasp", "pinch", "parted"]

# Each pose's bend at every joint, in radians, from the index finger to the little one; and where the thumb ends.
_BENDS = {"point": [0.1, 1.2, 1.2, 1.2], "open": [0.1] * 4, "grasp": [0.5] * 4, "pinch": [0.6, 0.3, 0.3, 0.3]}
_KNUCKLES = np.array([[-0.28, -0.98, 0], [-0.03, -1, 0], [0.2, -0.93, 0], [0.4, -0.8, 0]])
_THUMB_TIPS = {"point": [-0.05, -0.8, 0.45], "open": [-0.85, -0.8, 0.1], "grasp": [-0.6, -0.6, 0.6]}
_STEP = 0.005  # seconds


class MadeUpHand:
    """Told where to move, in palm lengths as its owner sees them: ``x + iy``, with y down."""

    def __init__(self, rng: Generator, at: complex = 0, pose: Pose = "point") -> None:
        self.rng, self.at, self.pose = rng, at, pose
        self.pen: bool | None = None
        self._moments: list[tuple[complex, Pose, bool | None]] = []

    @property
    def now(self) -> float:
        return len(self._moments) * _STEP

    def hold(self, least: float, most: float | None = None) -> Self:
        return self.go(0, least, most)

    def go(self, by: complex, least: float, most: float | None = None) -> Self:
        """In a slight arc, for a random number of seconds between the two."""
        along = np.linspace(0, 1, 20)
        return self.trace(by * (along + 1j * self.rng.normal(0, 0.035) * np.sin(np.pi * along)), least, most)

    def trace(self, points: ArrayLike, least: float, most: float | None = None) -> Self:
        """Through points that begin at 0, speeding up and slowing down with the least jerk, as arms do."""
        line, time = np.asarray(points), np.linspace(0, 1, 1 + int(self.rng.uniform(least, most or least) / _STEP))
        places = self.at + np.interp(time**3 * (10 - 15 * time + 6 * time**2), np.linspace(0, 1, len(line)), line)
        self._moments += [(place, self.pose, self.pen) for place in places]
        self.at = places[-1]
        return self

    def frames(self, *, faces_camera: bool = True) -> list[dict[str, Any]]:
        """At 15 or 30 a second with a few lost, in pixels with depth, and then a second with no hand."""
        rng = self.rng
        length, noise, fps = rng.uniform(55, 110), rng.uniform(0.01, 0.03), rng.choice([15, 30])
        held = turn(Z, np.degrees(rng.uniform(-0.4, 0.4))) @ turn(X, -np.degrees(rng.uniform(0, 0.9)))
        view = length * np.array([-1, 1, -1] if faces_camera else [1, 1, 1])
        poses = {pose: apply(held, _joints(pose)) for pose in {pose for _, pose, _ in self._moments}}
        frames, phases = [], rng.uniform(0, 7, 2)
        for t in np.arange(0, self.now + 1, 1 / fps):
            place, pose, pen = self._moments[min(int(t / _STEP), len(self._moments) - 1)]
            sway = 0.04 * np.sin(np.array([2.1, 2.9]) * t + phases)
            shift = [place.real + sway[0], place.imag + sway[1], 0]
            joints = rng.normal(poses[pose] + shift, [noise, noise, 2 * noise])
            hands = [(joints * view + [640, 450, 0]).tolist()] if t < self.now and rng.random() > 0.03 else []
            frames.append({"t": float(t), "hands": hands} | ({} if pen is None else {"pen": pen}))
        return frames


def _joints(pose: Pose) -> NDArray[np.float64]:
    """Upright, with the palm away from its owner, towards z."""
    angles = np.outer(_BENDS["pinch" if pose == "parted" else pose], [1, 2, 2.6])
    bones = np.stack([0 * angles, -np.cos(angles), np.sin(angles)], axis=2) * [[0.42], [0.26], [0.22]]
    fingers = np.concatenate([np.zeros((4, 1, 3)), bones.cumsum(axis=1)], axis=1) + _KNUCKLES[:, None]
    thumb_tip = _THUMB_TIPS.get(pose, fingers[0, 3] + [0, 0.7 if pose == "parted" else 0.1, 0])
    return np.vstack([[0, 0, 0], np.linspace([-0.25, -0.2, 0.1], thumb_tip, 4), *fingers])
