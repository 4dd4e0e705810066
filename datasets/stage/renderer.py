"""Draws hands and their shadows with OpenGL, off screen."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.stage.opengl import SHADOW_SHADER, open_gl, shadow_map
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
_FRAGMENT = """#version 330
uniform sampler2D depth; uniform vec3 eye, to_sun; uniform float table;
in vec3 world, facing, tint; in vec4 lit; out vec4 pixel;
void main() {
    vec3 n = normalize(facing), v = normalize(eye - world), s = lit.xyz * 0.5 + 0.5;
    float open = 0;
    for (int i = -1; i <= 1; i++) for (int j = -1; j <= 1; j++)
        open += float(texture(depth, s.xy + vec2(i, j) * (0.003 + table * 0.004)).r > s.z - 0.006) / 9;
    float direct = max((dot(n, to_sun) + 0.25) / 1.25, 0) * open;
    float sky = 0.22 + 0.2 * n.z + 0.14 * max(dot(n, v), 0);
    float gloss = pow(max(dot(n, normalize(v + to_sun)), 0), 18) * 0.07 * open;
    vec3 skin = tint * (sky * vec3(1.06, 0.92, 0.88) + 0.5 * direct) + gloss;
    pixel = table > 0 ? vec4(0, 0, 0, 0.25 * (1 - open)) : vec4(skin, 1);
}"""


class Mesh(NamedTuple):
    painted: Any
    silhouette: Any
    is_table: bool = False
    """A table shows only the shadows on it."""


Placed = tuple[Mesh, Array]


class Renderer:
    def __init__(self) -> None:
        self._gl = open_gl()
        self._gl.enable(self._gl.CULL_FACE)
        self._paint = self._gl.program(_VERTEX, _FRAGMENT)
        self._cast = self._gl.program(*SHADOW_SHADER)
        self._depth, self._shadows = shadow_map(self._gl, 384)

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

    def aim(self, size: tuple[int, int], view: Array, sun_view: Array, shadow_reach: float) -> None:
        """Set the camera, and the sun, whose shadows fall so many metres round the origin."""
        lens = np.array([[FOCAL, 0, 0, 0], [0, -FOCAL * size[0] / size[1], 0, 0], [0, 0, -1.05, -0.1], [0, 0, -1, 0]])
        self._size, self._camera, self._target = size, lens @ view, self._gl.simple_framebuffer(size)
        set_matrix(self._paint["camera"], self._camera)
        self._paint["eye"], self._paint["to_sun"] = tuple(np.linalg.inv(view)[:3, 3]), tuple(sun_view[2, :3])
        for program in (self._paint, self._cast):
            set_matrix(program["sun"], np.diag([1 / shadow_reach, 1 / shadow_reach, -1 / shadow_reach, 1]) @ sun_view)

    def pixels(self, points: Array) -> Array:
        return np.asarray((project(self._camera, points) + 1) / 2 * self._size)

    def render(self, things: Sequence[Placed], shadows: bool = True) -> Picture:
        """RGBA, with the colours already multiplied by alpha."""
        self._shadows.use()
        self._shadows.clear(depth=1)
        self._gl.front_face = "ccw"
        for mesh, model in things:
            if shadows and not mesh.is_table:
                set_matrix(self._cast["model"], model)
                mesh.silhouette.render()
        self._target.use()
        self._target.clear(0, 0, 0, 0)
        self._gl.front_face = "cw"  # the camera flips y
        self._depth.use()
        for mesh, model in things:
            set_matrix(self._paint["model"], model)
            self._paint["table"] = mesh.is_table
            mesh.painted.render()
        return np.frombuffer(self._target.read(components=4), np.uint8).reshape(self._size[1], self._size[0], 4)
