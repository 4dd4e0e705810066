"""The test's side of the fake camera that every page is given."""

import base64
from contextlib import suppress

import cv2
from playwright.sync_api import TimeoutError as TimedOut

from ladon.vision.frames.frame import Frame
from tests.servers import wait_until


def show(page, frames, *, loop=False):
    """Put frames (each with .image and .t) in front of a page's camera. The page takes them at its own pace."""
    encoded, previous = [], None
    for frame in frames:
        jpeg = cv2.imencode(".jpg", frame.image, [cv2.IMWRITE_JPEG_QUALITY, 95])[1]
        step = 1 / 30 if previous is None else frame.t - previous
        encoded.append({"jpeg": base64.b64encode(jpeg).decode(), "step": step})
        previous = frame.t
    page.evaluate("([frames, loop]) => fakeCamera.show(frames, loop)", [encoded, loop])


def draw(page, frames, turn):
    """Show a link until the locator ``turn`` is gone. A real camera films on, and an unseen player draws again.

    Which frames a page sends varies from run to run. How well they are read is for the tracker's own tests.
    """
    still = [Frame(frames[-1].image, step / 5) for step in range(20)]
    for clip in (frames, still) * 2:
        show(page, clip)
        wait_until(lambda: not (page.evaluate("fakeCamera.left()") and turn.count()), "the link has been shown")
        with suppress(TimedOut):
            return turn.wait_for(state="detached", timeout=15_000)
    raise AssertionError("the link was drawn twice, and never seen")


def wait_until_shown(page):
    page.wait_for_function("() => fakeCamera.left() === 0", polling=200)


def refuse(page, error="NotAllowedError"):
    page.evaluate("(error) => { fakeCamera.refusal = error }", error)
