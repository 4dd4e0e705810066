"""Cameras plugged into this computer, through OpenCV."""

import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import cv2

from ladon.datasets.errors import NotFound
from ladon.vision.frame import Image
from ladon.vision.live import Connection, LiveFeed
from ladon.vision.shots import Shot

WANTED_SIZE = (1280, 720)
_PROBED = 8
"""Only Linux can list its cameras; elsewhere we try this many numbers."""
_PATIENCE = 10
"""Failed reads in a row before a camera counts as unplugged. Some give a few while they wake."""
_MOST = 100
"""OpenCV reads the hundreds of a camera's number as the name of a driver."""


@dataclass(frozen=True)
class CameraInfo:
    number: int
    name: str | None = None

    def __str__(self) -> str:
        return f"{self.number} ({self.name})" if self.name else str(self.number)


class Camera(LiveFeed):
    """The newest frame of a camera. Unplugged, it gives nothing until it is plugged in again."""

    def __init__(self, number: int) -> None:
        try:
            super().__init__(f"camera {number}", lambda: _read(_open(number)))
        except ConnectionError:
            raise NotFound(_why_not(number)) from None


def list_cameras() -> list[CameraInfo]:
    """The cameras that can be opened now. One that another program holds is not among them."""
    devices = {int(path.name[5:]) for path in Path("/dev").glob("video*") if path.name[5:].isdecimal()}
    cameras = []
    for number in sorted(devices.union(range(_PROBED))):
        capture = _capture(number)
        if capture.isOpened():
            cameras.append(CameraInfo(number, _device_name(number)))
        capture.release()
    return cameras


def _capture(number: int) -> cv2.VideoCapture:
    """OpenCV fills standard error with warnings about a missing camera, which we report better ourselves."""
    logs: Any = getattr(cv2.utils, "logging", cv2)  # The switch moved between releases.
    logs.setLogLevel(0)
    return cv2.VideoCapture(number)


def _device_name(number: int) -> str | None:
    try:
        return Path(f"/sys/class/video4linux/video{number}/name").read_text(errors="replace").strip()
    except OSError:
        return None


def _why_not(number: int) -> str:
    device = Path(f"/dev/video{number}")
    if number >= _MOST or not device.exists():
        cause = f"camera {number} was not found"
    elif not os.access(device, os.R_OK | os.W_OK):
        cause = f"camera {number} may not be used by this account (add it to the group 'video')"
    else:
        cause = f"camera {number} cannot be opened (another program may be using it)"
    cameras = ", ".join(map(str, list_cameras()))
    return f"{cause}; the cameras here are: {cameras}" if cameras else f"{cause}; no camera is available here"


def _open(number: int) -> cv2.VideoCapture:
    if not 0 <= number < _MOST:
        raise ConnectionError
    capture = _capture(number)
    if not capture.isOpened():
        capture.release()
        raise ConnectionError
    # Uncompressed, most USB cameras manage only ten frames a second at this size.
    capture.set(cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE[1])
    capture.set(cv2.CAP_PROP_FPS, 30)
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
                yield Shot(cast(Image, image), time.perf_counter())
            else:
                failures += 1
                time.sleep(0.02)
    finally:
        capture.release()
    raise ConnectionError
