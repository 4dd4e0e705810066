"""Films the three-dimensional hand drawing on another's palm. It has one shape, and its skin does not dent."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from ladon.datasets.stage.clip_files import Filmed, truth_of
from ladon.datasets.stage.exposure import Exposure, laid_on
from ladon.datasets.stage.finger_path import fingertip_path
from ladon.datasets.stage.looks import PALM_CENTRE, SKINS, Shape, backdrop, shaped, skin_colours
from ladon.datasets.stage.renderer import Mesh, Renderer
from ladon.datasets.stage.rig import CRADLE, CUPPED, FIST, FLAT, Pose, Rig
from ladon.datasets.stage.scene import Scene
from ladon.datasets.stage.space import Array, X, Y, Z, apply, look, shift, turn
from ladon.datasets.strokes import Strokes


class Stage:
    def __init__(self, rig: Rig) -> None:
        self._rig, self._renderer = rig, Renderer()

    def film(self, strokes: Strokes, scene: Scene) -> Iterator[Filmed]:
        rng, rig, renderer = np.random.default_rng(scene.seed + 2), self._rig, self._renderer
        flat = FLAT + rng.normal(0, 3, (5, 3)) + scene.cup * CUPPED
        palm = shaped(rig, Pose(flat, rng.uniform(-25, -5), 12), not scene.left_palm, scene.palm_scale)
        drawer, *moves = self._drawing_hand(scene, rng)
        colours = [skin_colours(rig, tone, rng) for tone in (scene.palm_skin, scene.drawer_skin)]
        meshes = [self._mesh(palm, colours[0]), self._mesh(drawer, colours[1])]
        if scene.held:
            meshes.append(
                self._mesh(shaped(rig, Pose(CRADLE, 0, 5), scene.left_drawer, scene.drawer_scale), colours[1])
            )
        table = [(renderer.table(0.29, -0.06), np.eye(4))] * scene.table_shadow
        size = scene.width, scene.height
        ground, exposure = backdrop(size, rng), Exposure(size, scene.light, scene.noise, scene.smear, rng)
        view = shift([*rng.normal(0, 0.015, 2), 0]) @ look(scene.tilt, scene.bearing, scene.roll, scene.distance)
        renderer.aim(size, view, look(rng.uniform(10, 50), rng.uniform(0, 360)), 0.42)
        ground = self._with_bystanders(ground, flat, scene, rng)

        centre = PALM_CENTRE * [1 if scene.left_palm else -1, 1, 1] * scene.palm_scale
        below = shift([0, 0, -0.05]) @ turn(Z, np.sign(scene.approach) * 70 + 180) @ shift([0, -0.085, 0])
        rates, phases = rng.uniform(0.08, 0.45, (2, 9)), rng.uniform(0, 7, (2, 9))
        lean, pivot, bent = rng.uniform(-25, 25), rng.uniform(0.2, 0.7), drawer
        for number, row in enumerate(fingertip_path(strokes, scene)):
            drift = np.sin(2 * np.pi * rates * number / scene.fps + phases).mean(0) * 1.4
            sway = float(np.linalg.norm(drift[3:6])) * scene.sway * 400
            held = shift(drift[:3] * scene.sway) @ turn(drift[3:6] + 1e-9, sway)
            arm = turn(Z, scene.approach + 180)
            across = arm[:2, 0] @ row[:2]  # sideways strokes come partly from the wrist
            swing = turn(Z, -np.degrees(across / 0.16) * pivot + 3 * drift[6])
            slope = turn(X, -scene.pitch + 3 * drift[7]) @ turn(Y, 180 + lean + 3 * drift[8])
            hand = shift([row[0], row[1], row[2] + 0.003]) @ arm @ swing @ slope
            if scene.flex:
                bent = _bent(drawer, moves, hand, scene.flex * row[:2])
                meshes[1] = self._mesh(bent, colours[1])
            models = [held @ shift(-centre), held @ hand @ shift(-bent.joints[8]), held @ below]
            layer = renderer.render([*zip(meshes, models, strict=False), *table])
            joints = [renderer.pixels(apply(models[n], shape.joints)) for n, shape in enumerate((palm, bent))]
            yield exposure.of(laid_on(ground, layer)), truth_of(row, *joints)

    def _mesh(self, shape: Shape, colours: Array) -> Mesh:
        return self._renderer.mesh(shape.vertices, shape.normals, colours, self._rig.faces)

    def _drawing_hand(self, scene: Scene, rng: Generator) -> list[Shape]:
        """At rest, with its finger curled, and with it swung sideways."""
        fist = FIST * scene.curl
        fist[1] = rng.uniform([3, -6, -4], [18, 6, 3]) + scene.flex * np.array([0, 30, 15])
        rest = Pose(fist, rng.uniform(10, 30), rng.uniform(10, 25))
        curled = replace(rest, bends=fist + np.outer([0, 1, 0, 0, 0], [-10, 30, 15]))
        poses = rest, curled, replace(rest, spread=(0, 15, 0, 0, 0))
        return [shaped(self._rig, pose, not scene.left_drawer, scene.drawer_scale) for pose in poses]

    def _with_bystanders(self, ground: Any, flat: Array, scene: Scene, rng: Generator) -> Any:
        for number in range(scene.bystanders):
            shape = shaped(self._rig, Pose(flat + rng.uniform(0, 15), -15), number % 2 == 0, rng.uniform(0.85, 1.1))
            mesh = self._mesh(shape, skin_colours(self._rig, int(rng.integers(len(SKINS))), rng))
            seat = turn(Z, scene.approach + 235 + 250 * (number + 0.5) / scene.bystanders)
            lying = seat @ shift([0, -rng.uniform(0.36, 0.46), -0.05]) @ turn(Y, 180 * (number % 3 > 0))
            ground = laid_on(ground, self._renderer.render([(mesh, lying)], shadows=False)) / 255
        return ground


def _bent(rest: Shape, moves: list[Shape], hand: Array, reach: Array) -> Shape:
    """The hand with its finger curled and swung, so that the tip goes as far towards ``reach`` as it can."""
    steps = hand[:2, :3] @ np.array([moved.joints[8] - rest.joints[8] for moved in moves]).T
    curl, swing = np.clip(np.linalg.lstsq(steps, reach, rcond=None)[0], -1.1, 1.1)
    return Shape(*(part + curl * (a - part) + swing * (b - part) for part, a, b in zip(rest, *moves, strict=True)))
