"""An off-screen OpenGL context. Mesa's software driver will do, so no GPU is needed."""

from typing import Any

from ladon.datasets.errors import BadInput

SHADOW_SHADER = (
    """#version 330
    uniform mat4 model, sun; in vec3 position;
    void main() { gl_Position = sun * model * vec4(position, 1); }""",
    "#version 330\nvoid main() {}",
)


def open_gl() -> Any:
    import moderngl

    try:
        gl = moderngl.create_standalone_context(backend="egl")  # type: ignore[arg-type]
    except Exception as error:  # moderngl raises nothing narrower
        raise BadInput(
            f"rendering needs EGL ({error}): on Debian, install libegl1, libgl1 and libgl1-mesa-dri"
        ) from error
    gl.gc_mode = "auto"
    gl.enable(moderngl.DEPTH_TEST)
    return gl


def shadow_map(gl: Any, size: int) -> tuple[Any, Any]:
    """A texture of depths as the sun sees them, and the framebuffer that fills it."""
    depth = gl.depth_texture((size, size))
    depth.compare_func = ""
    depth.repeat_x = depth.repeat_y = False
    return depth, gl.framebuffer(depth_attachment=depth)
