"""Cameras plugged into this computer, through OpenCV."""

import logging
import os
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import cv2

from ladon.datasets.errors import NotFound
from ladon.vision.frames.frame import Frame, Image
from ladon.vision.frames.live_feed import Connection, LiveFeed

WANTED_SIZE = (1280, 720)
_PROBED = 8
"""Only Linux can list its cameras; elsewhere we try this many numbers."""
_PATIENCE = 10
"""Failed reads in a row before a camera counts as unplugged. Some give a few while they wake."""
SYSTEM: str = sys.platform
PERMISSION_SECONDS = 20.0
"""How long somebody has to answer macOS's question about the camera."""
_MOST = 100
"""OpenCV reads the hundreds of a camera's number as the name of a driver."""
_SETTINGS = {
    "darwin": "this terminal may not be allowed to use it (System Settings > Privacy & Security > Camera)",
    "win32": "desktop apps may not be allowed to use it (Settings > Privacy & security > Camera)",
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CameraInfo:
    number: int
    name: str | None = None

    def __str__(self) -> str:
        return f"{self.number} ({self.name})" if self.name else str(self.number)


class Camera(LiveFeed):
    """The frames of a camera. Unplugged, it gives nothing until it is plugged in again."""

    def __init__(self, number: int) -> None:
        unread = [_open_or_explain(number)]
        super().__init__(f"camera {number}", lambda: _read(_set_up(unread.pop() if unread else _open(number))))


def check_camera(number: int) -> None:
    """Raise what ``Camera`` would, without setting the camera up, which is the slow part."""
    _open_or_explain(number).release()


def list_cameras(working: int | None = None) -> list[CameraInfo]:
    """The cameras that can be opened now. One that another program holds is not among them.

    ``working`` is one that has just been used, and need not be opened again.
    """
    devices = {int(path.name[5:]) for path in Path("/dev").glob("video*") if path.name[5:].isdecimal()}
    found = []
    for number in sorted(devices.union(range(_PROBED))):
        with suppress(ConnectionError):
            if number != working:
                _open(number).release()
            found.append(CameraInfo(number, _device_name(number)))
    return found


def first_camera() -> int | None:
    """The one to use when none is named. Windows and macOS count from 0 with no gaps, and are slow to ask."""
    return 0 if SYSTEM in _SETTINGS else next((camera.number for camera in list_cameras()), None)


def _device_name(number: int) -> str | None:
    try:
        return Path(f"/sys/class/video4linux/video{number}/name").read_text(errors="replace").strip()
    except OSError:
        return None


def _open_or_explain(number: int) -> cv2.VideoCapture:
    with suppress(ConnectionError):
        return _open(number)
    others = list_cameras()
    if SYSTEM == "darwin" and not others and 0 <= number < _MOST:
        # The first attempt is what makes macOS ask, and every camera fails until somebody answers.
        log.warning("if macOS asks whether this terminal may use the camera, allow it")
        deadline = time.monotonic() + PERMISSION_SECONDS
        while time.monotonic() < deadline:
            time.sleep(0.25)
            with suppress(ConnectionError):
                return _open(number)
    known = f"the cameras here are: {', '.join(map(str, others))}" if others else "no camera is available here"
    raise NotFound(f"camera {number} {_why_not(number, bool(others))}; {known}")


def _why_not(number: int, others_open: bool) -> str:
    if not 0 <= number < _MOST:
        return "was not found"
    if SYSTEM in _SETTINGS:  # There is no device file to ask, and OpenCV gives no reason.
        causes = "cannot be opened: it may be unplugged, or another program may be using it"
        return causes if others_open else f"{causes}, or {_SETTINGS[SYSTEM]}"
    device = Path(f"/dev/video{number}")
    if not device.exists():
        return "was not found"
    if not os.access(device, os.R_OK | os.W_OK):
        return "may not be used by this account (add it to the group 'video')"
    return "cannot be opened (another program may be using it)"


def _open(number: int) -> cv2.VideoCapture:
    """OpenCV fills standard error with warnings about a missing camera, which we report better ourselves."""
    if not 0 <= number < _MOST:
        raise ConnectionError
    logs: Any = getattr(cv2.utils, "logging", cv2)  # The switch moved between releases.
    logs.setLogLevel(0)
    capture = cv2.VideoCapture(number)
    if not capture.isOpened():
        capture.release()
        raise ConnectionError
    return capture


def _set_up(capture: cv2.VideoCapture) -> cv2.VideoCapture:
    """On Windows each ``set`` restarts the camera, which can take seconds, so we make as few as will do."""
    size = {cv2.CAP_PROP_FRAME_WIDTH: WANTED_SIZE[0], cv2.CAP_PROP_FRAME_HEIGHT: WANTED_SIZE[1]}
    if SYSTEM == "win32":  # It chooses the format by itself, and starts at 30 frames a second.
        wanted = size if any(capture.get(side) != pixels for side, pixels in size.items()) else {}
    else:  # Uncompressed, most USB cameras manage only ten frames a second at this size.
        wanted = {cv2.CAP_PROP_FOURCC: int.from_bytes(b"MJPG", "little"), **size, cv2.CAP_PROP_FPS: 30}
    for setting, value in wanted.items():
        capture.set(setting, value)
    return capture


def _read(capture: cv2.VideoCapture) -> Connection:
    failures = 0
    try:
        while failures < _PATIENCE:
            try:
                got, image = capture.read()
            except cv2.error:  # A torn JPEG, as the cable comes out.
                got = False
            if got:
                failures = 0
                yield Frame(cast(Image, image), time.perf_counter())
            else:
                failures += 1
                time.sleep(0.02)
    finally:
        capture.release()
    raise ConnectionError
