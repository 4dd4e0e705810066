"""Renders small pictures of a finger over a palm, in layers and with the truth: any hands, grip and view."""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from ladon.datasets.stage.grips import Grip, any_grip, open_palm
from ladon.datasets.stage.looks import PALM_CENTRE, Shape, any_skin, shaped
from ladon.datasets.stage.renderer import FOCAL, Light, Mesh, Renderer
from ladon.datasets.stage.rig import CRADLE, Pose, Rig
from ladon.datasets.stage.space import Array, X, Y, Z, apply, look, shift, turn
from ladon.training.tracker.sprites import PIXELS_A_PALM, SPRITE, Sprite, Still, flat_palm
from ladon.vision.frames.affine import Affine
from ladon.vision.hands.palm_plane import RIGID, framing

_VIEWS_OF_A_PAIR = 4
_RENDERED = SPRITE * 5 // 4  # pixels; shrinking it smooths the edges
_PALM = 0.093  # metres


class Studio:
    def __init__(self, rig: Rig) -> None:
        self._rig, self._renderer, rng = rig.coarse(), Renderer(), np.random.default_rng(0)
        self._skins = [any_skin(self._rig, rng) for _ in range(200)]

    def stills(self, rng: Generator) -> Iterator[Still]:
        """Endless."""
        while True:
            draws = rng.random() > 0.05
            waving = Grip(open_palm(rng), rng.uniform(-20, 30), rng.uniform(0, 360))
            grip = any_grip(self._rig, rng) if draws else waving
            poses = [open_palm(rng), grip.pose] + [Pose(CRADLE + rng.normal(0, 6, (5, 3)))] * (rng.random() < 0.2)
            shapes = [shaped(self._build(rng), pose, rng.random() < 0.5) for pose in poses]
            meshes = [self._mesh(shape, rng) for shape in shapes]
            for _ in range(_VIEWS_OF_A_PAIR):
                yield self._still(shapes[0], shapes[1], grip, draws, meshes, rng)

    def _build(self, rng: Generator) -> Rig:
        return self._rig if rng.random() < 0.35 else self._rig.varied(rng)

    def _mesh(self, shape: Shape, rng: Generator) -> Mesh:
        skin = self._skins[rng.integers(len(self._skins))]
        return self._renderer.mesh(shape.vertices, shape.normals, skin, self._rig.faces)

    def _still(self, palm: Shape, drawer: Shape, grip: Grip, draws: bool, meshes: list[Mesh], rng: Generator) -> Still:
        centre = PALM_CENTRE * [np.sign(palm.joints[17, 0]), 1, 1]
        height = rng.choice([0, rng.uniform(0, 0.028), rng.uniform(0, 0.07)], p=[0.5, 0.38, 0.12]) if draws else 0.04
        on_a_finger = palm.joints[rng.integers(1, 21)] - centre + rng.normal([0, 0, 0.01], [0.008, 0.008, 0])
        tips = [*rng.normal(0, 0.021, 2), 0.003], [*rng.normal(0, 0.06, 2), 0.003], on_a_finger
        tip = np.add(tips[rng.choice(3, p=[0.62, 0.11, 0.27])], [0, 0, height])
        # A finger that reaches far up from the wrist's side puts its knuckles where a tip is expected.
        side = rng.choice(3, p=[0.2, 0.2, 0.6] if tip[1] > 0.06 else [0.58, 0.26, 0.16])
        approach = rng.choice([-1, 1]) * rng.uniform(*[(35, 125), (0, 180), (110, 180)][side])
        reach = _reach(drawer, grip, approach, rng) @ np.diag([*[rng.triangular(0.78, 1, 1.28)] * 3, 1])
        models = [
            shift(-centre),
            shift(tip) @ reach @ shift(-drawer.joints[8]),
            shift([0, 0, -0.05]) @ turn(Z, np.sign(approach) * rng.uniform(50, 100) + 180) @ shift([0, -0.085, 0]),
        ]
        tilt, bearing = _camera(approach, rng)
        # A lamp behind the hand throws a shadow that goes on where the finger ends.
        behind = rng.normal(180 - approach, 30) if rng.random() < 0.3 else rng.uniform(0, 360)
        distance, sun = rng.uniform(0.3, 0.9), look(rng.triangular(3, 30, 80), behind)
        zoom = 2 * distance * PIXELS_A_PALM / (SPRITE * _PALM * FOCAL)
        self._renderer.aim((_RENDERED, _RENDERED), look(tilt, bearing, 0, distance), sun, 0.42, zoom)
        self._renderer.set_light(Light.random(rng) if rng.random() < 0.5 else Light())
        placed = list(zip(meshes, models, strict=False))
        below, above = self._renderer.layers(placed[::2], placed[1])
        there = np.where(below[..., 3] > 0, np.uint8(255), np.uint8(0))
        on_skin, flat = palm.joints.copy(), flat_palm(palm.joints[:, :2] @ [1, 1j])
        on_skin[RIGID] = np.column_stack([flat.real, flat.imag, np.full(len(RIGID), centre[2])])
        joints = [
            (self._renderer.pixels(apply(model, points)) * SPRITE / _RENDERED - 0.5) @ [1, 1j]
            for points, model in zip((on_skin, drawer.joints), models, strict=False)
        ]

        def sprite(picture: Any, joints: Any, frame: Affine = framing(joints[0])) -> Sprite:  # noqa: B008
            small: Any = cv2.resize(picture, (SPRITE, SPRITE), interpolation=cv2.INTER_AREA)
            return Sprite(small[..., [2, 1, 0, 3]].copy() if small.ndim == 3 else small, Affine(), joints).moved(frame)

        layers = (np.dstack([below[..., :3], there]), joints[0]), (above, joints[1]), (there - below[..., 3], joints[1])
        bare, hand, shade = (sprite(*layer) for layer in layers)
        return Still(bare, hand, shade, height / _PALM, draws)


def _camera(approach: float, rng: Generator) -> tuple[float, float]:
    """Its tilt and bearing: from above, aslant, from behind the drawer's shoulder, from a laptop, or edge-on."""
    places = [
        (rng.uniform(0, 27), rng.uniform(0, 360)),
        (rng.uniform(20, 55), rng.uniform(0, 360)),
        (rng.uniform(22, 48), 180 - approach + rng.uniform(-50, 50)),
        (rng.uniform(52, 73), -approach + rng.uniform(-120, 120)),
        (rng.uniform(68, 88), rng.normal(rng.choice([-90, 90]), 25)),
    ]
    return places[rng.choice(len(places), p=[0.4, 0.18, 0.11, 0.24, 0.07])]


def _reach(drawer: Shape, grip: Grip, approach: float, rng: Generator) -> Array:
    """How the drawing hand is turned: steeply enough that its other fingers do not sink into the palm."""
    roll, pitch = turn(Y, 180 + grip.lean + rng.normal(0, 8)), grip.pitch + rng.normal(0, 4)
    while pitch < 60 and apply(turn(X, -pitch) @ roll, drawer.joints - drawer.joints[8])[:, 2].min() < -0.018:
        pitch += 5
    return np.asarray(turn(Z, approach + 180) @ turn(X, -pitch) @ roll)
