"""Filming a slap with the stage's hand, skin, tables and shaders."""

import importlib.util
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np

from ladon.datasets.errors import BadInput, NotFound
from ladon.referee.slap_bench.scenes import SlapScene, Vector
from ladon.vision.frame import Image

MESH_CELL = 0.006
"""Vertices this close are merged. A table's width away nobody can tell, and a clip renders several times faster."""
FOCAL = 1.8
SHADOW_REACH = 0.6


class SlapStage:
    def __init__(self, folder: Path) -> None:
        self._kit = _load_stage(folder)
        _coarsen(self._kit.RIG)
        self._stage = self._kit.Stage()

    def record(self, scene: SlapScene, video: Path) -> None:
        with av.open(str(video), "w", format="mp4") as container:
            stream = container.add_stream("libx264", scene.fps, {"preset": "veryfast", "crf": "25"})
            stream.width, stream.height, stream.pix_fmt = scene.width, scene.height, "yuv420p"
            for image in self._film(scene):
                container.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
            container.mux(stream.encode())

    def _film(self, scene: SlapScene) -> Iterator[Image]:
        rng = np.random.default_rng(scene.seed + 1)
        hands = [self._random_hand(rng) for _ in scene.hands]
        table = self._table()
        backdrop = self._backdrop(scene, rng)
        self._aim(scene, rng)
        target = self._stage.gl.simple_framebuffer((scene.width, scene.height))
        grain = rng.normal(0, scene.noise, (scene.height + 32, scene.width + 32, 3)).astype(np.float32)
        previous, wobble = None, np.zeros(2)
        for t in np.arange(0, scene.seconds, 1 / scene.fps):
            posed = [(mesh, self._placing(scene, seat, t) @ palm_down) for seat, (mesh, palm_down) in enumerate(hands)]
            layer = self._render(posed, table, target)
            clear = cv2.cvtColor(255 - layer[..., 3], cv2.COLOR_GRAY2RGB).astype(np.float32)
            sharp = cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB).astype(np.float32) + backdrop * clear
            wobble = 0.8 * wobble + rng.normal(0, scene.shake * scene.width / 2, 2)
            sharp = _shifted(sharp, wobble) if scene.shake else sharp
            blurred = cv2.addWeighted(
                sharp, 1 - scene.ghosting, sharp if previous is None else previous, scene.ghosting, 0
            )
            previous, (top, left) = sharp, rng.integers(0, 32, 2)
            noise = grain[top : top + scene.height, left : left + scene.width]
            exposed = cv2.scaleAdd(cv2.GaussianBlur(blurred, (3, 3), 0.7), scene.light, noise)
            yield np.clip(exposed, 0, 255).astype(np.uint8)

    def _random_hand(self, rng: np.random.Generator) -> tuple[Any, Vector]:
        """Its mesh, and the turn that lays it palm down at the origin, fingers along y."""
        kit, scale = self._kit, rng.uniform(0.75, 1.1)
        bends = np.array([[-10, -5, -3]] + [[0, -3, 0]] * 4) + rng.normal(0, 4, (5, 3))
        vertices, normals, _ = kit.pose(bends, rng.uniform(-25, -5), rng.uniform(18, 35), rng.random() < 0.8, scale)
        colours = kit.skin_colours(int(rng.integers(len(kit.SKINS))), rng)
        palm_down = kit.shift([0, 0, 0.02]) @ kit.turn([0, 1, 0], 180) @ kit.shift(-kit.PALM_CENTRE * scale)
        return self._stage._mesh(vertices, normals, colours, kit.RIG["faces"]), palm_down

    def _placing(self, scene: SlapScene, seat: int, t: float) -> Any:
        hand, kit = scene.hands[seat], self._kit
        progress = hand.progress(t)
        heading = 90 - hand.bearing + hand.turn * (1 - progress)
        fingers_up = 100 * hand.arc * np.sin(np.pi * progress)
        return kit.shift(hand.place(t)) @ kit.turn([0, 0, 1], heading) @ kit.turn([1, 0, 0], fingers_up)

    def _table(self) -> Any:
        corners = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * SHADOW_REACH * 0.7
        return self._stage._mesh(corners, np.tile([0, 0, 1], (4, 1)), np.ones((4, 3)), np.array([[0, 1, 2], [0, 2, 3]]))

    def _backdrop(self, scene: SlapScene, rng: np.random.Generator) -> Any:
        """The stage's table, with a few cards on it for the pile."""
        backdrop = self._kit.backdrop(scene, rng)
        per_metre = FOCAL * scene.width / 2 / scene.distance
        centre = np.array([scene.width, scene.height]) / 2 + scene.pile[:2] * [1, -1] * per_metre
        for _ in range(3):
            card = cv2.boxPoints((tuple(centre), (0.06 * per_metre, 0.09 * per_metre), rng.uniform(0, 180)))
            cv2.fillConvexPoly(backdrop, card.astype(np.int32), rng.uniform(0.3, 1, 3).tolist())
        return backdrop

    def _aim(self, scene: SlapScene, rng: np.random.Generator) -> None:
        """The camera leans any way, and keeps seat 0 at the bottom."""
        kit, paint = self._kit, self._stage.paint
        view = kit.look(scene.tilt, scene.tilt_bearing, -scene.tilt_bearing, scene.distance)
        aspect = scene.width / scene.height
        lens = np.array([[FOCAL, 0, 0, 0], [0, -FOCAL * aspect, 0, 0], [0, 0, -1.05, -0.1], [0, 0, -1, 0]])
        sun_view = kit.look(rng.uniform(10, 50), rng.uniform(0, 360), 0, 0)
        sun = np.diag([1 / SHADOW_REACH, 1 / SHADOW_REACH, -1 / SHADOW_REACH, 1]) @ sun_view
        _set_matrix(paint, "camera", lens @ view)
        paint["eye"], paint["to_sun"] = tuple(np.linalg.inv(view)[:3, 3]), tuple(sun_view[2, :3])
        for program in (paint, self._stage.cast):
            _set_matrix(program, "sun", sun)

    def _render(self, hands: list[tuple[Any, Vector]], table: Any, target: Any) -> Image:
        """The hands and their shadows, as RGBA."""
        stage = self._stage
        stage.shadows.use()
        stage.shadows.clear(depth=1)
        for (_, silhouette), model in hands:
            _set_matrix(stage.cast, "model", model)
            silhouette.render()
        target.use()
        target.clear(0, 0, 0, 0)
        stage.depth.use()
        for mesh, model in [*hands, (table, np.eye(4))]:
            _set_matrix(stage.paint, "model", model)
            stage.paint["table"] = mesh is table
            mesh[0].render()
        return np.frombuffer(target.read(components=4), np.uint8).reshape(target.height, target.width, 4)


def _load_stage(folder: Path) -> Any:
    spec = importlib.util.spec_from_file_location("stage", folder / "stage.py")
    if not (spec and spec.loader and (folder / "stage.py").is_file() and (folder / "hand.npz").is_file()):
        raise NotFound(f"{folder}: not a stage: it should hold stage.py and hand.npz")
    module = sys.modules["stage"] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except ImportError as error:
        raise BadInput(f"{folder}: the stage needs the {error.name} package") from error
    return module


def _coarsen(rig: dict[str, Any]) -> None:
    cells = np.floor(rig["vertices"] / MESH_CELL)
    _, kept, merged_into = np.unique(cells, axis=0, return_index=True, return_inverse=True)
    faces = merged_into.ravel()[rig["faces"]]
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    # A face that is left twice, back to back, or a vertex with no face, would have no normal.
    faces = faces[np.unique(np.sort(faces, axis=1), axis=0, return_index=True)[1]]
    used, faces = np.unique(faces, return_inverse=True)
    rig.update({name: rig[name][kept[used]] for name in ("vertices", "weights", "nail")}, faces=faces.reshape(-1, 3))


def _set_matrix(program: Any, name: str, matrix: Vector) -> None:
    program[name].write(matrix.T.astype("f4").copy())


def _shifted(image: Any, by: Vector) -> Any:
    size = image.shape[1], image.shape[0]
    return cv2.warpAffine(image, np.column_stack([np.eye(2), by]), size, borderMode=cv2.BORDER_REPLICATE)
