"""Filming a slap with the stage's hand, skin, tables and shaders."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ladon.bench.slap.slap_scenes import SlapScene, Vector
from ladon.datasets.stage.clip_files import encode
from ladon.datasets.stage.exposure import Exposure, laid_on
from ladon.datasets.stage.looks import PALM_CENTRE, SKINS, backdrop, shaped, skin_colours
from ladon.datasets.stage.renderer import FOCAL, Mesh, Renderer
from ladon.datasets.stage.rig import Pose, Rig
from ladon.datasets.stage.space import X, Y, Z, look, shift, turn
from ladon.vision.frames.frame import Image
from ladon.vision.slap.motion import shifted

MESH_CELL = 0.006
"""Vertices this close are merged. A table's width away nobody can tell, and a clip renders several times faster."""
SHADOW_REACH = 0.6


class SlapStage:
    def __init__(self, mesh: Path) -> None:
        self._rig, self._renderer = Rig.load(mesh).coarse(MESH_CELL), Renderer()

    def record(self, scene: SlapScene, video: Path) -> None:
        encode(self._film(scene), (scene.width, scene.height), scene.fps, video)

    def _film(self, scene: SlapScene) -> Iterator[Image]:
        rng, size = np.random.default_rng(scene.seed + 1), (scene.width, scene.height)
        hands = [self._random_hand(rng) for _ in scene.hands]
        table, ground = self._renderer.table(SHADOW_REACH * 0.7, 0), _with_the_pile(backdrop(size, rng), scene, rng)
        view = look(scene.tilt, scene.tilt_bearing, -scene.tilt_bearing, scene.distance)  # seat 0 stays at the bottom
        self._renderer.aim(size, view, look(rng.uniform(10, 50), rng.uniform(0, 360)), SHADOW_REACH)
        exposure, wobble = Exposure(size, scene.light, scene.noise, scene.ghosting, rng), np.zeros(2)
        for t in np.arange(0, scene.seconds, 1 / scene.fps).tolist():
            posed = [(mesh, _placing(scene, seat, t) @ palm_down) for seat, (mesh, palm_down) in enumerate(hands)]
            sharp = laid_on(ground, self._renderer.render([*posed, (table, np.eye(4))]))
            wobble = 0.8 * wobble + rng.normal(0, scene.shake * scene.width / 2, 2)
            yield exposure.of(shifted(sharp, wobble.astype(np.float32)) if scene.shake else sharp)

    def _random_hand(self, rng: np.random.Generator) -> tuple[Mesh, Vector]:
        """Its mesh, and the turn that lays it palm down at the origin, fingers along y."""
        scale = rng.uniform(0.75, 1.1)
        bends = np.array([[-10, -5, -3]] + [[0, -3, 0]] * 4) + rng.normal(0, 4, (5, 3))
        hand = shaped(self._rig, Pose(bends, rng.uniform(-25, -5), rng.uniform(18, 35)), rng.random() < 0.8, scale)
        colours = skin_colours(self._rig, int(rng.integers(len(SKINS))), rng)
        palm_down = shift([0, 0, 0.02]) @ turn(Y, 180) @ shift(-PALM_CENTRE * scale)
        return self._renderer.mesh(hand.vertices, hand.normals, colours, self._rig.faces), palm_down


def _placing(scene: SlapScene, seat: int, t: float) -> Any:
    hand = scene.hands[seat]
    progress = hand.progress(t)
    heading = 90 - hand.bearing + hand.turn * (1 - progress)
    fingers_up = 100 * hand.arc * np.sin(np.pi * progress)
    return shift(hand.place(t)) @ turn(Z, heading) @ turn(X, fingers_up)


def _with_the_pile(table: Any, scene: SlapScene, rng: np.random.Generator) -> Any:
    per_metre = FOCAL * scene.width / 2 / scene.distance
    centre = np.array([scene.width, scene.height]) / 2 + scene.pile[:2] * [1, -1] * per_metre
    for _ in range(3):
        card = cv2.boxPoints((tuple(centre), (0.06 * per_metre, 0.09 * per_metre), rng.uniform(0, 180)))
        cv2.fillConvexPoly(table, card.astype(np.int32), rng.uniform(0.3, 1, 3).tolist())
    return table
