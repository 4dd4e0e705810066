"""Is this installation able to referee? Each check imports what it needs, since a failed import is a finding."""

import importlib
import os
import platform
import re
from collections.abc import Iterator
from pathlib import Path

from ladon.datasets.installing import repair_command
from ladon.doctor import Finding

LIBRARIES = {
    "numpy": "numpy",
    "cv2": "opencv-python-headless",
    "av": "av",
    "PIL.Image": "pillow",
    "ai_edge_litert.interpreter": "ai-edge-litert",
    "ladon.models.runtime": "onnxruntime",
}
"""What to import, and the package that it needs."""

_SYSTEM_PACKAGES = {
    "libGL": ("libgl1", "mesa-libGL"),
    "libEGL": ("libegl1", "mesa-libEGL"),
    "libglib-2.0": ("libglib2.0-0", "glib2"),
    "libgthread-2.0": ("libglib2.0-0", "glib2"),
    "libxcb": ("libxcb1", "libxcb"),
    "libgomp": ("libgomp1", "libgomp"),
    "libstdc++": ("libstdc++6", "libstdc++"),
}


def examine(data_dir: Path, source: str | None) -> Iterator[Finding]:
    """Findings as they are made. With no ``source``, it looks through the first camera."""
    yield check_data_folder(data_dir)
    broken = [finding for module, package in LIBRARIES.items() if (finding := check_library(module, package))]
    if broken:
        yield from broken
        return
    yield Finding("libraries", "ok", f"all load, on Python {platform.python_version()}")
    working = [check_video(), check_models()]
    yield from working
    if all(finding.verdict == "ok" for finding in working):
        from ladon.doctor.camera_view import examine_camera

        yield from examine_camera(source)


def check_data_folder(folder: Path) -> Finding:
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK):
        return Finding("data", "ok", str(folder))
    return Finding("data", "broken", f"{folder} cannot be written to: choose another folder with --data")


def check_library(module: str, package: str) -> Finding | None:
    try:
        importlib.import_module(module)
    except (ImportError, OSError) as error:
        otherwise = f"{package} does not load ({error}): run `{repair_command(package)}`"
        return Finding("libraries", "broken", missing_library(error) or otherwise)
    return None


def missing_library(error: Exception) -> str:
    """What to install, if an import failed for want of a system library."""
    if missing := re.search(r"(([^\s/]+)\.so[.\d]*): cannot open shared object", str(error)):
        lacking = f"the system library {missing[1]} is missing"
        if missing[2] not in _SYSTEM_PACKAGES:
            return f"{lacking}: install the system package that provides it"
        debian, fedora = _SYSTEM_PACKAGES[missing[2]]
        return f"{lacking}: run `sudo apt install {debian}` (Debian, Ubuntu) or `sudo dnf install {fedora}` (Fedora)"
    return f"{error}: install the Microsoft Visual C++ Redistributable" if "DLL load failed" in str(error) else ""


def check_video() -> Finding:
    """A library that imports may still read nothing, so a frame of a bundled clip is decoded."""
    from ladon.datasets.demo_round import CLIPS
    from ladon.vision.frames.sources import open_frames

    try:
        with open_frames(CLIPS[0]) as frames:
            height, width = next(frames).image.shape[:2]
    except Exception as error:  # A release that we never saw may fail in any way.
        return Finding("video", "broken", f"a bundled clip does not decode ({error}): run `{repair_command('av')}`")
    return Finding("video", "ok", f"a {width} x {height} frame of H.264 decodes")


def check_models() -> Finding:
    """Run each network once."""
    try:
        import numpy as np

        from ladon.datasets.cards.library import CardLibrary
        from ladon.models.matcher.matching import Matcher
        from ladon.vision.hands.finding import whole
        from ladon.vision.hands.mediapipe_nets import detect_palms, read_hand

        blank = np.zeros((64, 64, 3), np.uint8)
        detect_palms(blank, whole(blank))
        read_hand(blank, whole(blank))
        matcher, card = Matcher.load(), CardLibrary().cards()[0]
        matcher.match(card, card.symbols[0].strokes)
    except (ImportError, OSError, ValueError, RuntimeError) as error:
        return Finding("models", "broken", f"a model does not load ({error}): install Ladon again")
    return Finding("models", "ok", f"the hand networks and the matcher ({matcher.version}) run")
