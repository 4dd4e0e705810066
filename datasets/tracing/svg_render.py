"""An SVG as a browser would show it, by resvg. It runs apart: patterns, markers and filters can cost without limit."""

import io
import subprocess
import sys
from importlib import import_module

from PIL import Image

from ladon.datasets.errors import BadInput, TooLarge
from ladon.datasets.tracing.ink_map import SMALL_SIDE
from ladon.datasets.tracing.svg_document import Box, Document

MOST_SECONDS = 30

_PROGRAM = """
import sys, resvg_py
if sys.platform == "linux":
    import resource
    for limit, most in ((resource.RLIMIT_AS, 500 << 20), (resource.RLIMIT_CPU, 3), (resource.RLIMIT_CORE, 0)):
        if resource.getrlimit(limit)[1] == resource.RLIM_INFINITY:
            resource.setrlimit(limit, (most, most))
text, width, height = sys.stdin.buffer.read().decode(), int(sys.argv[1]), int(sys.argv[2])
sys.stdout.buffer.write(resvg_py.svg_to_bytes(text, width=width, height=height, dpi=96.0, skip_system_fonts=True))
"""


def render(document: Document, window: Box) -> Image.Image:
    """The window's contents in RGBA, ``SMALL_SIDE`` pixels along its longer side."""
    import_module("resvg_py")  # If it is missing, say that, and do not blame the drawing.
    size = [str(max(1, round(SMALL_SIDE * side / max(window[2:])))) for side in window[2:]]
    command = [sys.executable, "-P", "-c", _PROGRAM, *size]
    try:
        done = subprocess.run(command, input=document.text(window).encode(), capture_output=True, timeout=MOST_SECONDS)
    except subprocess.TimeoutExpired:
        done = None
    if done is None or done.returncode < 0:
        raise TooLarge("the SVG takes too long or too much memory to draw; remove its patterns, markers or filters")
    if done.returncode:
        raise BadInput("the SVG has a shape or a value that cannot be read")
    return Image.open(io.BytesIO(done.stdout), formats=["PNG"]).convert("RGBA")
