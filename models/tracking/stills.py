"""Renders small pictures of a finger over a palm, cropped as the tracker crops them, with the truth.

Needs moderngl and an EGL driver; Mesa's software one will do.
"""

from collections.abc import Iterator
from typing import Any

import cv2
import moderngl
import numpy as np
from numpy.typing import NDArray

from ladon.models.tracking.fingertip import SIZE, SPAN
from ladon.models.tracking.puppet import SKIN_CORNER, SKIN_SPAN, Array, Posed, Puppet, apply, blotches, shift, turn

MARGIN = 8
"""Spare pixels round each still, for training to shift the crop in."""
STILL_SIZE = SIZE + MARGIN

_VIEWS_OF_A_PAIR = 8
_SURFACE = 0.017  # from the plane of the palm's joints to its skin

_VERTEX = """#version 330
uniform mat4 model, camera, sun;
in vec3 position, normal; in vec4 skin;
out vec3 world, facing; out vec4 place, lit;
void main() {
    vec4 p = model * vec4(position, 1);
    world = p.xyz; facing = mat3(model) * normal; place = skin;
    lit = sun * (p + vec4(facing * 0.002, 0));
    gl_Position = camera * p;
}"""
_FRAGMENT = """#version 330
uniform sampler2D depth, colours; uniform vec3 eye, to_sun, ambient, direct, nail; uniform float soft, gloss, shade;
in vec3 world, facing; in vec4 place, lit; out vec4 pixel;
void main() {
    vec3 n = normalize(facing), v = normalize(eye - world), s = lit.xyz * 0.5 + 0.5;
    float open = 0;
    for (int i = 0; i < 5; i++)
        open += float(texture(depth, s.xy + soft * vec2(cos(i * 1.2566), sin(i * 1.2566))).r > s.z - 0.012) / 5;
    open = mix(1, open, shade);
    vec3 tint = mix(texture(colours, place.xy + vec2(0.5, 0)).rgb, texture(colours, place.xy).rgb, place.z);
    tint = mix(tint, nail, place.w * 0.6);
    float sky = ambient.x + ambient.y * n.z + ambient.z * max(dot(n, v), 0);
    vec3 light = sky * vec3(1.06, 0.92, 0.88) + direct * max((dot(n, to_sun) + 0.25) / 1.25, 0) * open;
    pixel = vec4(tint * light + pow(max(dot(n, normalize(v + to_sun)), 0), 18) * gloss * open, 1);
}"""
_SHADOW = """#version 330
uniform mat4 model, sun; in vec3 position;
void main() { gl_Position = sun * model * vec4(position, 1); }"""


class Studio:
    def __init__(self, puppet: Puppet) -> None:
        self._puppet = puppet
        self._gl: Any = moderngl.create_standalone_context(backend="egl")  # type: ignore[arg-type]
        self._gl.gc_mode = "auto"
        self._gl.enable(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._paint = self._gl.program(_VERTEX, _FRAGMENT)
        self._paint["colours"] = 1
        self._cast = self._gl.program(_SHADOW, "#version 330\nvoid main() {}")
        self._depth = self._gl.depth_texture((192, 192))
        self._depth.compare_func = ""
        self._depth.repeat_x = self._depth.repeat_y = False
        self._shadows = self._gl.framebuffer(depth_attachment=self._depth)
        self._target = self._gl.simple_framebuffer((2 * STILL_SIZE, 2 * STILL_SIZE))

    def stills(self, rng: np.random.Generator) -> Iterator[tuple[NDArray[np.uint8], list[float]]]:
        """Endless BGR pictures, each with the tip's x and y, the hand's direction and the tip's height.

        Positions are pixels and the height is in palm lengths. With no drawing hand they are NaN.
        """
        while True:
            palm, drawer = self._puppet.open_palm(rng), self._puppet.pointing(rng)
            meshes = [self._upload(hand, rng) for hand in (palm, drawer)]
            for _ in range(_VIEWS_OF_A_PAIR):
                yield self._still(palm, drawer, meshes, rng)

    def _still(
        self, palm: Posed, drawer: Posed, meshes: list[Any], rng: np.random.Generator
    ) -> tuple[NDArray[np.uint8], list[float]]:
        centre = (palm.joints[0] * 0.43 + palm.joints[9] * 0.57) + [0, 0, _SURFACE]
        height = rng.choice([0, rng.uniform(0, 0.025), rng.uniform(0, 0.07)], p=[0.45, 0.4, 0.15])
        tip = np.array([*rng.normal(0, rng.choice([0.018, 0.05], p=[0.75, 0.25]), 2), height + 0.003])
        approach = rng.choice([-1, 1]) * rng.choice([rng.uniform(30, 130), rng.uniform(0, 180)])
        reach = turn([0, 0, 1], approach + 180) @ turn([1, 0, 0], -rng.triangular(5, 22, 62))
        size = np.diag([*[rng.uniform(0.75, 1.3)] * 3, 1])
        hand = shift(tip) @ reach @ turn([0, 1, 0], 180 + rng.normal(0, 22)) @ size @ shift(-drawer.joints[8])
        models = [shift(-centre), hand] if rng.random() < 0.93 else [shift(-centre)]

        bearing = -approach + rng.uniform(-1, 1) * rng.choice([115, 180], p=[0.8, 0.2])
        view = shift([0, 0, -rng.uniform(0.3, 0.9)]) @ _look(rng.triangular(0, 20, 70), bearing)
        camera = _crop_camera(view, apply(models[0], palm.joints), rng)
        self._light(view, rng)
        layer = self._render(meshes, models, camera)
        picture = layer[..., 2::-1] + _backdrop(rng) * (1 - layer[..., 3:] / 255)
        truth = [np.nan] * 5
        if len(models) == 2:
            wrist, end = (_project(camera, apply(hand, drawer.joints[[0, 8]])) + 1) / 2 * STILL_SIZE - 0.5
            truth = [*end, *(end - wrist) / np.linalg.norm(end - wrist), height / palm.joints[9, 1]]
        return np.clip(picture, 0, 255).astype(np.uint8), truth

    def _upload(self, hand: Posed, rng: np.random.Generator) -> tuple[Any, Any, Any]:
        puppet = self._puppet
        place = np.clip((puppet.rest[:, :2] - SKIN_CORNER) / SKIN_SPAN, 0.01, 0.99) * [0.5, 1]
        front = np.clip(puppet.normals[:, 2] * 2 + 0.3, 0, 1)
        columns = [hand.vertices, hand.normals, place, front, puppet.nail * rng.uniform(0, 1.4)]
        data = self._gl.buffer(np.column_stack(columns).astype("f4"))
        faces = self._gl.buffer(np.ascontiguousarray(hand.faces, "i4"))
        skin = (puppet.skin(rng) * 255).astype(np.uint8)
        return (
            self._gl.vertex_array(self._paint, [(data, "3f 3f 4f", "position", "normal", "skin")], faces),
            self._gl.vertex_array(self._cast, [(data, "3f 28x", "position")], faces),
            self._gl.texture(skin.shape[1::-1], 3, skin.tobytes()),
        )

    def _light(self, view: Array, rng: np.random.Generator) -> None:
        sun = _look(rng.triangular(0, 30, 80), rng.uniform(0, 360))
        for program in (self._paint, self._cast):
            _write(program["sun"], np.diag([1 / 0.16, 1 / 0.16, -1 / 0.3, 1]) @ sun)
        self._paint["eye"], self._paint["to_sun"] = tuple(np.linalg.inv(view)[:3, 3]), tuple(sun[2, :3])
        self._paint["ambient"] = tuple(rng.uniform([0.05, 0, 0], [0.4, 0.3, 0.35]))
        self._paint["direct"] = tuple(rng.uniform(0.15, 0.7) * rng.normal(1, 0.06, 3))
        self._paint["nail"] = tuple(rng.uniform(0, 1, 3)) if rng.random() < 0.12 else (0.95, 0.76, 0.74)
        self._paint["soft"], self._paint["gloss"] = rng.uniform(0.003, 0.025), rng.uniform(0, 0.5) ** 2
        self._paint["shade"] = min(rng.uniform(0, 3), 1)

    def _render(self, meshes: list[Any], models: list[Array], camera: Array) -> Array:
        self._shadows.use()
        self._shadows.clear(depth=1)
        self._gl.front_face = "ccw"
        for (_, shape, _), model in zip(meshes[1:], models[1:], strict=False):
            _write(self._cast["model"], model)
            shape.render()
        self._target.use()
        self._target.clear(0, 0, 0, 0)
        self._gl.front_face = "cw"  # the camera flips y
        self._depth.use(0)
        _write(self._paint["camera"], camera)
        for (shape, _, skin), model in zip(meshes, models, strict=False):
            skin.use(1)
            _write(self._paint["model"], model)
            shape.render()
        layer = np.frombuffer(self._target.read(components=4), np.uint8).reshape(2 * STILL_SIZE, -1, 4)
        return cv2.resize(layer, (STILL_SIZE, STILL_SIZE), interpolation=cv2.INTER_AREA).astype(np.float64)


def _write(uniform: Any, matrix: Array) -> None:
    uniform.write(np.ascontiguousarray(matrix.T, "f4"))


def _look(tilt: float, bearing: float) -> Array:
    return np.asarray(turn([1, 0, 0], -tilt) @ turn([0, 0, 1], bearing))


def _project(camera: Array, points: Array) -> Array:
    clip = np.column_stack([points, np.ones(len(points))]) @ camera.T
    return np.asarray(clip[:, :2] / clip[:, 3:])


def _crop_camera(view: Array, palm: Array, rng: np.random.Generator) -> Array:
    """A camera that frames the palm fingers up, about as badly as landmarks do."""
    lens = np.array([[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1.05, -0.1], [0, 0, -1, 0]]) @ view
    wrist, index, middle, little = _project(lens, palm[[0, 5, 9, 17]])
    length = max(np.linalg.norm(middle - wrist), 1.4 * np.linalg.norm(index - little))
    zoom = 2 / (SPAN * length * STILL_SIZE / SIZE * rng.normal(0.92, 0.09))
    up = middle - wrist
    upright = turn([0, 0, 1], -np.degrees(np.arctan2(up[0], -up[1])) + rng.normal(0, 9))
    centre = wrist + 0.57 * up + rng.normal(0, 0.05 * length, 2)
    return np.asarray(np.diag([zoom, zoom, 1, 1]) @ upright @ shift([*-centre, 0]) @ lens)


def _backdrop(rng: np.random.Generator) -> Array:
    """A plain or busy ground, often the colour of skin or wood, as tables and faces are."""

    def colour() -> Array:
        tint = np.array([0.5, 0.7, 1]) if rng.random() < 0.4 else np.ones(3)
        return np.asarray(np.clip(tint * rng.uniform(0.03, 0.95) + rng.normal(0, 0.07, 3), 0, 1) * 255)

    ground = np.tile(colour(), (STILL_SIZE, STILL_SIZE, 1))
    for _ in range(rng.choice([0, 1, 3, 9])):
        box = (rng.uniform(0, STILL_SIZE, 2).tolist(), rng.uniform(1, 50, 2).tolist(), rng.uniform(0, 180))
        cv2.fillConvexPoly(ground, cv2.boxPoints(box).astype(np.int32), colour().tolist())
    return cv2.GaussianBlur(ground, (0, 0), rng.uniform(0.4, 2)) * (1 + blotches(rng, STILL_SIZE, rng.uniform(0, 0.2)))
