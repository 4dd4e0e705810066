"""The command line. Commands parse, call and print; their heavy imports wait until they run."""

import importlib
import io
import os
import pkgutil
import sys

import typer

from ladon.cli.root import app


def build_app() -> typer.Typer:
    """Every command under one root. Importing a module here adds its commands."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return app


def main() -> None:
    """The ``ladon`` program."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A Windows pipe would use the ANSI code page, which cannot hold every name.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # With these on, Windows takes many seconds to open some cameras. OpenCV reads it as it loads.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    build_app()(prog_name="ladon")
