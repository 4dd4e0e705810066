"""Films the three-dimensional hand drawing on another's palm. Its skin does not dent."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from ladon.datasets.stage.clip_files import Filmed, truth_of
from ladon.datasets.stage.exposure import Exposure, laid_on
from ladon.datasets.stage.grips import HOOK, any_grip, open_palm
from ladon.datasets.stage.looks import PALM_CENTRE, SKINS, Shape, any_skin, backdrop, shaped, skin_colours
from ladon.datasets.stage.renderer import Light, Mesh, Renderer
from ladon.datasets.stage.rig import CRADLE, CUPPED, FIST, FLAT, Pose, Rig
from ladon.datasets.stage.scene import Scene
from ladon.datasets.stage.space import Array, X, Y, Z, apply, look, shift, turn


class Stage:
    def __init__(self, rig: Rig) -> None:
        self._rig, self._renderer = rig, Renderer()

    def film(self, path: Array, scene: Scene) -> Iterator[Filmed]:
        rng, rig, renderer = np.random.default_rng(scene.seed + 2), self._rig, self._renderer
        flat = FLAT + rng.normal(0, 3, (5, 3)) + scene.cup * CUPPED
        if scene.varied:
            open_hand, (grip, pitch, roll) = open_palm(rng), any_grip(rig, rng)
            rigs, colours = [rig.varied(rng) for _ in "ab"], [any_skin(rig, rng) for _ in "ab"]
        else:
            open_hand, grip, pitch, roll = Pose(flat, rng.uniform(-25, -5), 12), _usual_grip(scene, rng), scene.pitch, 0
            rigs, colours = [rig, rig], [skin_colours(rig, tone, rng) for tone in (scene.palm_skin, scene.drawer_skin)]
        renderer.set_light(Light.random(rng) if scene.varied else Light())
        palm = shaped(rigs[0], open_hand, not scene.left_palm, scene.palm_scale)
        poses = (
            grip,
            replace(grip, bends=grip.bends + HOOK),
            replace(grip, spread=(grip.spread[0], 15, *grip.spread[2:])),
        )
        drawer, *moves = (shaped(rigs[1], pose, not scene.left_drawer, scene.drawer_scale) for pose in poses)
        meshes = [self._mesh(palm, colours[0]), self._mesh(drawer, colours[1])]
        if scene.held:
            meshes.append(
                self._mesh(shaped(rig, Pose(CRADLE, 0, 5), scene.left_drawer, scene.drawer_scale), colours[1])
            )
        table = [(renderer.table(0.29, -0.06), np.eye(4))] * scene.table_shadow
        size = scene.width, scene.height
        ground, exposure = backdrop(size, rng), Exposure(size, scene.light, scene.noise, scene.smear, rng)
        view = shift([*rng.normal(0, 0.015, 2), 0]) @ look(scene.tilt, scene.bearing, scene.roll, scene.distance)
        renderer.aim(size, view, look(rng.uniform(10, 50), rng.uniform(0, 360)), 0.42, scene.zoom)
        ground = self._with_bystanders(ground, flat, scene, rng)

        centre = PALM_CENTRE * [1 if scene.left_palm else -1, 1, 1] * scene.palm_scale
        below = shift([0, 0, -0.05]) @ turn(Z, np.sign(scene.approach) * 70 + 180) @ shift([0, -0.085, 0])
        rates, phases = scene.haste * rng.uniform(0.08, 0.45, (2, 9)), rng.uniform(0, 7, (2, 9))
        lean, pivot, bent = rng.uniform(-25, 25), rng.uniform(0.2, 0.7), drawer
        for number, row in enumerate(path):
            drift = np.sin(2 * np.pi * rates * number / scene.fps + phases).mean(0) * 1.4
            sway = float(np.linalg.norm(drift[3:6])) * scene.sway * 400
            out = max(1 - min(number, len(path) - 1 - number) / scene.fps / scene.carried, 0) if scene.carried else 0
            held = shift(drift[:3] * scene.sway - [0, out**2 * scene.distance, 0]) @ turn(Y, 3 * lean * out**2)
            held = held @ turn(drift[3:6] + 1e-9, sway)
            arm, tremor = turn(Z, scene.approach + 180), drift[6:] * max(3, 200 * scene.sway * scene.varied)
            across = arm[:2, 0] @ row[:2]  # sideways strokes come partly from the wrist
            swing = turn(Z, -np.degrees(across / 0.16) * pivot + tremor[0])
            slope = turn(X, -pitch + tremor[1]) @ turn(Y, 180 + lean + roll + tremor[2])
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

    def _with_bystanders(self, ground: Any, flat: Array, scene: Scene, rng: Generator) -> Any:
        for number in range(scene.bystanders):
            shape = shaped(self._rig, Pose(flat + rng.uniform(0, 15), -15), number % 2 == 0, rng.uniform(0.85, 1.1))
            mesh = self._mesh(shape, skin_colours(self._rig, int(rng.integers(len(SKINS))), rng))
            seat = turn(Z, scene.approach + 235 + 250 * (number + 0.5) / scene.bystanders)
            lying = seat @ shift([0, -rng.uniform(0.36, 0.46), -0.05]) @ turn(Y, 180 * (number % 3 > 0))
            ground = laid_on(ground, self._renderer.render([(mesh, lying)], shadows=False)) / 255
        return ground


def _usual_grip(scene: Scene, rng: Generator) -> Pose:
    fist = FIST * scene.curl
    fist[1] = rng.uniform([3, -6, -4], [18, 6, 3]) + scene.flex * np.array([0, 30, 15])
    return Pose(fist, rng.uniform(10, 30), rng.uniform(10, 25))


def _bent(rest: Shape, moves: list[Shape], hand: Array, reach: Array) -> Shape:
    """The hand with its finger curled and swung, so that the tip goes as far towards ``reach`` as it can."""
    steps = hand[:2, :3] @ np.array([moved.joints[8] - rest.joints[8] for moved in moves]).T
    curl, swing = np.clip(np.linalg.lstsq(steps, reach, rcond=None)[0], -1.1, 1.1)
    return Shape(*(part + curl * (a - part) + swing * (b - part) for part, a, b in zip(rest, *moves, strict=True)))
