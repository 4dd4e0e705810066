"""Renders small pictures of a finger over a palm, cropped as the tracker crops them, in layers and with the truth.

Needs moderngl and an EGL driver; Mesa's software one will do.
"""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from ladon.datasets.stage.opengl import SHADOW_SHADER, open_gl, shadow_map
from ladon.datasets.stage.space import Array, X, Y, Z, apply, look, project, set_matrix, shift, turn
from ladon.models.fingertip import CANVAS, PIXELS_A_PALM
from ladon.training.tracker.layers import Layers
from ladon.training.tracker.puppet import SKIN_CORNER, SKIN_SPAN, Posed, Puppet

_VIEWS_OF_A_PAIR = 5
_RENDERED = CANVAS * 4 // 3  # pixels; shrinking it smooths the edges
_SURFACE = 0.017  # metres from the plane of the palm's joints to its skin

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
# A palm is painted with no shadow on it, and its alpha says how much light the shadow would take.
_FRAGMENT = """#version 330
uniform sampler2D depth, colours; uniform vec3 eye, to_sun, ambient, direct, nail; uniform float soft, gloss, below;
in vec3 world, facing; in vec4 place, lit; out vec4 pixel;
void main() {
    vec3 n = normalize(facing), v = normalize(eye - world), s = lit.xyz * 0.5 + 0.5;
    float open = 0;
    for (int i = 0; i < 5; i++)
        open += float(texture(depth, s.xy + soft * vec2(cos(i * 1.2566), sin(i * 1.2566))).r > s.z - 0.008) / 5;
    vec3 tint = mix(texture(colours, place.xy + vec2(0.5, 0)).rgb, texture(colours, place.xy).rgb, place.z);
    tint = mix(tint, nail, place.w * 0.6);
    float sky = ambient.x + ambient.y * n.z + ambient.z * max(dot(n, v), 0) + 0.01;
    vec3 sun = direct * max((dot(n, to_sun) + 0.25) / 1.25, 0);
    float shade = (1 - open) * sun.g / (sun.g + max(sky, 0.01));
    open = max(open, below);
    vec3 colour = tint * (sky * vec3(1.06, 0.92, 0.88) + sun * open);
    colour += pow(max(dot(n, normalize(v + to_sun)), 0), 18) * gloss * open;
    pixel = vec4(colour.bgr, 1 - 0.99 * below * shade);
}"""


class Studio:
    def __init__(self, puppet: Puppet) -> None:
        self._puppet = puppet
        self._gl = open_gl()
        self._gl.enable(self._gl.CULL_FACE)
        self._paint = self._gl.program(_VERTEX, _FRAGMENT)
        self._paint["colours"] = 1
        self._cast = self._gl.program(*SHADOW_SHADER)
        self._depth, self._shadows = shadow_map(self._gl, 160)
        self._target = self._gl.simple_framebuffer((_RENDERED, _RENDERED))

    def stills(self, rng: Generator, hooked: float = 0) -> Iterator[Layers]:
        """Endless. ``hooked`` is the share that is given over to fingers that bend as they draw."""
        puppet = self._puppet
        skins = [self._skin(rng) for _ in range(60)]
        while True:
            hooks = hooked > 0 and rng.random() < hooked
            pinches = not hooks and rng.random() < 0.17
            grip = puppet.hooking if hooks else puppet.pinching if pinches else puppet.pointing
            hands = [puppet.open_palm(rng), grip(rng)]
            hands += [puppet.cradle(rng)] if rng.random() < 0.2 else []
            shapes = [self._upload(hand, rng) for hand in hands]
            for _ in range(_VIEWS_OF_A_PAIR):
                meshes = [(*shape, skins[rng.integers(len(skins))]) for shape in shapes]
                yield self._still(hands[0], hands[1], pinches, 0.88 if hooks else 0.6, meshes, rng)

    def _still(
        self, palm: Posed, drawer: Posed, pinches: bool, overhead: float, meshes: list[Any], rng: Generator
    ) -> Layers:
        """``overhead`` is the chance of a view from above, from which a hooked finger hides its tip."""
        centre = (palm.joints[0] * 0.43 + palm.joints[9] * 0.57) + [0, 0, _SURFACE]
        height = rng.choice([0, rng.uniform(0, 0.028), rng.uniform(0, 0.07)], p=[0.45, 0.43, 0.12])
        tip = np.array([*rng.normal(0, rng.choice([0.02, 0.05], p=[0.8, 0.2]), 2), height + 0.003])
        approach = rng.choice([-1, 1]) * rng.choice([rng.uniform(35, 125), rng.uniform(0, 180)], p=[0.7, 0.3])
        pitch, lean = (rng.uniform(-15, 35), rng.normal(0, 40)) if pinches else (rng.triangular(4, 24, 60), 0)
        reach = turn(Z, approach + 180) @ turn(X, -pitch) @ turn(Y, 180 + lean + rng.normal(0, 19))
        size = np.diag([*[rng.triangular(0.72, 1, 1.35)] * 3, 1])
        models = [
            shift(-centre),
            shift(tip) @ reach @ size @ shift(-drawer.joints[8]),
            shift([0, 0, -0.05]) @ turn(Z, np.sign(approach) * rng.uniform(50, 100) + 180) @ shift([0, -0.085, 0]),
        ]
        bearing = -approach + rng.uniform(-1, 1) * rng.choice([115, 180], p=[0.85, 0.15])
        view = look(rng.choice([rng.uniform(0, 27), rng.uniform(15, 62)], p=[overhead, 1 - overhead]), bearing)
        view = shift([0, 0, -rng.uniform(0.3, 0.9)]) @ view
        camera = _crop_camera(view, apply(models[0], palm.joints))
        self._light(view, rng)
        below, hand = self._render(meshes, models, camera)
        there = np.where(below[..., 3] > 0, np.uint8(255), np.uint8(0))
        shade, bare = _shrunk(there - below[..., 3]), _shrunk(np.dstack([below[..., :3], there]))
        wrist, end = (project(camera, apply(models[1], drawer.joints[[0, 8]])) + 1) / 2 * CANVAS - 0.5
        return Layers(bare, _shrunk(hand), shade, complex(*end), complex(*(end - wrist)), height / palm.joints[9, 1])

    def _skin(self, rng: Generator) -> Any:
        skin = (self._puppet.skin(rng) * 255).astype(np.uint8)
        return self._gl.texture(skin.shape[1::-1], 3, skin.tobytes())

    def _upload(self, hand: Posed, rng: Generator) -> tuple[Any, Any]:
        rig = self._puppet.rig
        place = np.clip((rig.vertices[:, :2] - SKIN_CORNER) / SKIN_SPAN, 0.01, 0.99) * [0.5, 1]
        front = np.clip(self._puppet.normals[:, 2] * 2 + 0.3, 0, 1)
        columns = [hand.vertices, hand.normals, place, front, rig.nail * rng.uniform(0.1, 1.4)]
        data = self._gl.buffer(np.column_stack(columns).astype("f4"))
        faces = self._gl.buffer(np.ascontiguousarray(hand.faces, "i4"))
        return (
            self._gl.vertex_array(self._paint, [(data, "3f 3f 4f", "position", "normal", "skin")], faces),
            self._gl.vertex_array(self._cast, [(data, "3f 28x", "position")], faces),
        )

    def _light(self, view: Array, rng: Generator) -> None:
        sun = look(rng.triangular(3, 30, 72), rng.uniform(0, 360))
        for program in (self._paint, self._cast):
            set_matrix(program["sun"], np.diag([1 / 0.15, 1 / 0.15, -1 / 0.3, 1]) @ sun)
        self._paint["eye"], self._paint["to_sun"] = tuple(np.linalg.inv(view)[:3, 3]), tuple(sun[2, :3])
        self._paint["ambient"] = tuple(rng.triangular([0.08, 0, 0], [0.22, 0.2, 0.14], [0.4, 0.3, 0.35]))
        self._paint["direct"] = tuple(rng.triangular(0.15, 0.5, 0.7) * rng.normal(1, 0.04, 3))
        self._paint["nail"] = tuple(rng.uniform(0, 1, 3)) if rng.random() < 0.1 else (0.95, 0.76, 0.74)
        self._paint["soft"], self._paint["gloss"] = rng.uniform(0.003, 0.018), rng.uniform(0, 0.5) ** 2

    def _render(self, meshes: list[Any], models: list[Array], camera: Array) -> tuple[Any, Any]:
        """The palm with whatever holds it, and then what the palm does not hide of the drawing hand."""
        self._shadows.use()
        self._shadows.clear(depth=1)
        self._gl.front_face = "ccw"
        set_matrix(self._cast["model"], models[1])
        meshes[1][1].render()
        self._target.use()
        self._gl.front_face = "cw"  # the camera flips y
        self._depth.use(0)
        set_matrix(self._paint["camera"], camera)
        placed, pictures = list(zip(meshes, models, strict=False)), []
        for below, hands in ((True, placed[::2]), (False, placed[1:2])):
            self._target.depth_mask = below  # so the second clearing keeps the palm's depth
            self._target.clear(0, 0, 0, 0)
            self._target.depth_mask = True
            self._paint["below"] = below
            for (shape, _, skin), model in hands:
                skin.use(1)
                set_matrix(self._paint["model"], model)
                shape.render()
            pictures.append(np.frombuffer(self._target.read(components=4), np.uint8).reshape(_RENDERED, -1, 4))
        return pictures[0], pictures[1]


def _shrunk(picture: Any) -> Any:
    return cv2.resize(picture, (CANVAS, CANVAS), interpolation=cv2.INTER_AREA)


def _crop_camera(view: Array, palm: Array) -> Array:
    """A camera that frames the palm, fingers up."""
    lens = np.array([[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1.05, -0.1], [0, 0, -1, 0]]) @ view
    wrist, index, middle, little = project(lens, palm[[0, 5, 9, 17]])
    length = max(np.linalg.norm(middle - wrist), 1.4 * np.linalg.norm(index - little))
    zoom, up = 2 * PIXELS_A_PALM / (CANVAS * length), middle - wrist
    upright = turn(Z, -np.degrees(np.arctan2(up[0], -up[1])))
    return np.asarray(np.diag([zoom, zoom, 1, 1]) @ upright @ shift([*-(wrist + 0.57 * up), 0]) @ lens)
