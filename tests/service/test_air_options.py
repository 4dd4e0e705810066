"""The pen, the trigger and the pause, over REST and the live socket."""

import struct

import cv2
import numpy as np
import pytest

from ladon.bench.air.air_accuracy import CONTROLS
from tests.air_films import pointing_hand
from tests.service.playing import refusal
from tests.vision.test_air import X, an_x

AIR = {"symbols": [X, *CONTROLS], "surface": "air"}


def live(client, opening, messages):
    with client.websocket_connect("/v1/recognize/live") as socket:
        for message in (opening, *messages, {"type": "end"}):
            (socket.send_bytes if isinstance(message, bytes) else socket.send_json)(message)
        replies = iter(socket.receive_json, None)
        found = []
        while (reply := next(replies))["type"] != "end":
            found += [(reply["name"], reply["sure"])] if reply["type"] == "recognition" else []
    return found


@pytest.mark.parametrize(("trigger", "how"), [("pinch", {"trigger": "pinch"}), ("pen", {})])
def test_an_x_by_pinch_or_pen(client, trigger, how):
    frames = an_x(np.random.default_rng(0), trigger).frames()
    for pause, count in ({}, 1), ({"pause": 0.2}, 2):
        drawings = client.post("/v1/recognize/track", json={**AIR, **how, **pause, "frames": frames}).json()["drawings"]
        assert len(drawings) == count
        assert live(client, {**AIR, **how, **pause}, frames) == [(one["name"], one["sure"]) for one in drawings]


def test_the_app_says_when_the_pen_is_down_in_pictures(client):
    """The hand goes to the camera's right and back. It faces the camera, so the way back is to its own right."""
    frames = pointing_hand([20, 300, 20], steps=7)
    messages = [struct.pack("<d", frame.t) + cv2.imencode(".jpg", frame.image)[1].tobytes() for frame in frames]
    messages[7:7], messages[:0] = [{"type": "pen", "pen": True}], [{"type": "pen", "pen": False}]
    assert live(client, AIR, messages) == [("swipe/right", True)]


def test_the_video_route_takes_the_trigger_and_the_pause(client):
    form, files = {"symbols": '["swipe/left", "swipe/right"]', "surface": "air"}, {"video": ("a.mp4", b"")}
    for name, value in ("trigger", "fist"), ("pause", "-1"):
        assert name in refusal(client.post("/v1/recognize/video", data={**form, name: value}, files=files), 422)


def test_the_client_and_its_types_are_served(client):
    script, types = client.get("/ladon.js"), client.get("/ladon.d.ts")
    assert script.headers["content-type"].startswith("text/javascript")
    assert "export class Gestures" in script.text and "export class Gestures" in types.text
