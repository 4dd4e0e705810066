"""The test's side of the fake camera that every page is given."""

import base64

import cv2


def show(page, frames, *, loop=False):
    """Put frames (each with .image and .t) in front of a page's camera. The page takes them at its own pace."""
    encoded, previous = [], None
    for frame in frames:
        jpeg = cv2.imencode(".jpg", frame.image, [cv2.IMWRITE_JPEG_QUALITY, 95])[1]
        step = 1 / 30 if previous is None else frame.t - previous
        encoded.append({"jpeg": base64.b64encode(jpeg).decode(), "step": step})
        previous = frame.t
    page.evaluate("([frames, loop]) => fakeCamera.show(frames, loop)", [encoded, loop])


def wait_until_shown(page):
    page.wait_for_function("() => fakeCamera.left() === 0", polling=200)


def refuse(page, error="NotAllowedError"):
    page.evaluate("(error) => { fakeCamera.refusal = error }", error)
