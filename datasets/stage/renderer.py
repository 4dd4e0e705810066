"""Draws hands and their shadows with OpenGL, off screen. Mesa's software driver will do, so no GPU is needed."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ladon.datasets.errors import BadInput
from ladon.datasets.stage.space import Array, project, set_matrix

Picture = NDArray[np.uint8]

FOCAL = 1.8
"""About 58 degrees across."""

_VERTEX = """#version 330
uniform mat4 model, camera, sun;
in vec3 position, normal, colour;
out vec3 world, facing, tint; out vec4 lit;
void main() {
    vec4 p = model * vec4(position, 1);
    world = p.xyz; facing = mat3(model) * normal; tint = colour;
    lit = sun * (p + vec4(normalize(facing) * 0.002, 0));
    gl_Position = camera * p;
}"""
# An `unshaded` thing is painted with no shadow on it, and its alpha says how much light the shadow would take.
_FRAGMENT = """#version 330
uniform sampler2D depth; uniform vec3 eye, to_sun, sky, direct, aside;
uniform float table, unshaded, gloss, softness;
in vec3 world, facing, tint; in vec4 lit; out vec4 pixel;
void main() {
    vec3 n = normalize(facing), v = normalize(eye - world), s = lit.xyz * 0.5 + 0.5;
    float open = 0;
    for (int i = -1; i <= 1; i++) for (int j = -1; j <= 1; j++)
        open += float(texture(depth, s.xy + vec2(i, j) * (softness + table * 0.004)).r > s.z - 0.006) / 9;
    vec3 sun = direct * max((dot(n, to_sun) + 0.25) / 1.25, 0);
    float ambient = max(sky.x + sky.y * n.z + sky.z * max(dot(n, v), 0) + dot(n, aside), 0.01);
    float shade = (1 - open) * sun.g / (sun.g + ambient);
    float shine = pow(max(dot(n, normalize(v + to_sun)), 0), 18) * gloss;
    vec3 skin = tint * ambient * vec3(1.06, 0.92, 0.88) + (tint * sun + shine) * max(open, unshaded);
    pixel = table > 0 ? vec4(0, 0, 0, 0.25 * (1 - open)) : vec4(skin, 1 - 0.99 * unshaded * shade);
}"""
_SHADOW = """#version 330
uniform mat4 model, sun; in vec3 position;
void main() { gl_Position = sun * model * vec4(position, 1); }"""


class Light(NamedTuple):
    sky: tuple[float, ...] = (0.22, 0.2, 0.14)
    """The light from all round, from above, and from the camera's side."""
    direct: tuple[float, ...] = (0.5, 0.5, 0.5)
    gloss: float = 0.07
    softness: float = 0.003
    aside: tuple[float, ...] = (0, 0, 0)
    """The way to a window or a bright wall, as long as its light is strong."""

    @classmethod
    def random(cls, rng: Generator) -> "Light":
        sky = rng.triangular([0.06, 0, 0], [0.22, 0.2, 0.14], [0.4, 0.3, 0.45])
        direct = rng.triangular(0.05, 0.5, 0.75) * rng.normal(1, 0.05, 3)
        gloss, softness = rng.uniform(0, 0.5) ** 2, 0.002 + rng.uniform(0, 0.1) ** 2
        return cls(tuple(sky), tuple(direct), gloss, softness, tuple(rng.normal(0, rng.choice([0, 0.17]), 3)))


class Mesh(NamedTuple):
    painted: Any
    silhouette: Any
    is_table: bool = False
    """A table shows only the shadows on it."""


Placed = tuple[Mesh, Array]


@cache
def _context() -> Any:
    """One for the process. With two, an object that is collected in one would delete its namesake in the other."""
    import moderngl

    try:
        context = moderngl.create_standalone_context(backend="egl")  # type: ignore[arg-type]
    except Exception as error:  # moderngl raises nothing narrower
        raise BadInput(
            f"rendering needs EGL ({error}): on Debian, install libegl1, libgl1 and libgl1-mesa-dri"
        ) from error
    context.gc_mode = "auto"
    context.enable(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
    return context


class Renderer:
    def __init__(self) -> None:
        self._gl = _context()
        self._paint = self._gl.program(_VERTEX, _FRAGMENT)
        self._cast = self._gl.program(_SHADOW, "#version 330\nvoid main() {}")
        self._depth = self._gl.depth_texture((384, 384))
        self._depth.compare_func, self._depth.repeat_x, self._depth.repeat_y = "", False, False
        self._shadows = self._gl.framebuffer(depth_attachment=self._depth)
        self.set_light(Light())

    def set_light(self, light: Light) -> None:
        for name, value in light._asdict().items():
            self._paint[name] = value

    def mesh(self, vertices: Array, normals: Array, colours: Array, faces: NDArray[np.int64]) -> Mesh:
        data = self._gl.buffer(np.hstack([vertices, normals, colours]).astype("f4"))
        a, b, c = vertices[faces[::16].T]
        is_mirrored = np.vdot(np.cross(b - a, c - a), normals[faces[::16, 0]]) < 0
        index = self._gl.buffer(np.ascontiguousarray(faces[:, ::-1] if is_mirrored else faces, "i4"))
        return Mesh(
            self._gl.vertex_array(self._paint, [(data, "3f 3f 3f", "position", "normal", "colour")], index),
            self._gl.vertex_array(self._cast, [(data, "3f 24x", "position")], index),
        )

    def table(self, reach: float, height: float) -> Mesh:
        corners = np.array([[x * reach, y * reach, height] for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))])
        flat = self.mesh(corners, np.tile([0, 0, 1], (4, 1)), np.ones((4, 3)), np.array([[0, 1, 2], [0, 2, 3]]))
        return flat._replace(is_table=True)

    def aim(self, size: tuple[int, int], view: Array, sun_view: Array, shadow_reach: float, zoom: float = 1) -> None:
        """Set the camera, and the sun, whose shadows fall so many metres round the origin."""
        focal = FOCAL * zoom
        lens = np.array([[focal, 0, 0, 0], [0, -focal * size[0] / size[1], 0, 0], [0, 0, -1.05, -0.1], [0, 0, -1, 0]])
        self._size, self._camera, self._target = size, lens @ view, self._gl.simple_framebuffer(size)
        set_matrix(self._paint["camera"], self._camera)
        self._paint["eye"], self._paint["to_sun"] = tuple(np.linalg.inv(view)[:3, 3]), tuple(sun_view[2, :3])
        for program in (self._paint, self._cast):
            set_matrix(program["sun"], np.diag([1 / shadow_reach, 1 / shadow_reach, -1 / shadow_reach, 1]) @ sun_view)

    def pixels(self, points: Array) -> Array:
        return np.asarray((project(self._camera, points) + 1) / 2 * self._size)

    def render(self, things: Sequence[Placed], shadows: bool = True) -> Picture:
        """RGBA, with the colours already multiplied by alpha."""
        self._cast_shadows([thing for thing in things if shadows and not thing[0].is_table])
        return self._painted(things)

    def layers(self, below: Sequence[Placed], above: Placed) -> tuple[Picture, Picture]:
        """What lies below, with the shadow from above in its alpha; and what that does not hide of the thing above."""
        self._cast_shadows([above])
        return self._painted(below, unshaded=True), self._painted([above], keep_depth=True)

    def _cast_shadows(self, things: Sequence[Placed]) -> None:
        self._shadows.use()
        self._shadows.clear(depth=1)
        self._gl.front_face = "ccw"
        for mesh, model in things:
            set_matrix(self._cast["model"], model)
            mesh.silhouette.render()

    def _painted(self, things: Sequence[Placed], unshaded: bool = False, keep_depth: bool = False) -> Picture:
        self._target.use()
        self._target.depth_mask = not keep_depth
        self._target.clear(0, 0, 0, 0)
        self._target.depth_mask = True
        self._gl.front_face = "cw"  # the camera flips y
        self._depth.use()
        self._paint["unshaded"] = unshaded
        for mesh, model in things:
            set_matrix(self._paint["model"], model)
            self._paint["table"] = mesh.is_table
            mesh.painted.render()
        return np.frombuffer(self._target.read(components=4), np.uint8).reshape(self._size[1], self._size[0], 4)
