"""Landmarks in, over REST and the live socket."""

import json
import math
import subprocess
import sys

import numpy as np
import pytest

from ladon.referee.landmark_frames import MOST_FRAMES
from tests.landmarks import SHAPES, SIZE, triangle_frames, two_triangles
from tests.service.playing import refusal

HAND = triangle_frames()[0]["hands"][0]


def track(client, frames, **more):
    return client.post("/v1/recognize/track", content=json.dumps({"symbols": SHAPES, "frames": frames, **more}))


def names(reply):
    return [found["name"] for found in reply.raise_for_status().json()["drawings"]]


@pytest.mark.parametrize("start", [0, -5, 1.8e9])
def test_every_drawing_comes_with_its_times_on_the_callers_clock(client, start):
    first, second = track(client, two_triangles(start)).json()["drawings"]
    assert first["name"] == second["name"] == "ladon/triangle"
    assert start < first["start"] < first["end"] < start + 10
    assert second["start"] - first["start"] == pytest.approx(20, abs=0.01)


def test_fractions_mirrors_and_mediapipes_own_points_give_the_same_drawing(client):
    def strokes(reply):
        (found,) = reply.json()["drawings"]
        return np.concatenate(found["strokes"])

    plain, fractions = strokes(track(client, triangle_frames())), triangle_frames(change=lambda hand: hand / SIZE)
    as_objects = [
        {**frame, "hands": [[{"x": x, "y": y, "z": 0, "visibility": 0} for x, y in hand] for hand in frame["hands"]]}
        for frame in fractions
    ]
    mirrored = triangle_frames(change=lambda hand: hand * [-1, 1] + [SIZE[0], 0])
    for reply in (
        track(client, fractions, size=SIZE),
        track(client, as_objects, size=SIZE),
        track(client, mirrored, mirror=True),
    ):
        assert strokes(reply) == pytest.approx(plain, abs=0.01)


def test_times_that_repeat_or_step_back_lose_no_drawing(client):
    frames = triangle_frames()
    frames[50]["t"], frames[60]["t"] = frames[49]["t"], frames[57]["t"]
    assert names(track(client, frames)) == ["ladon/triangle"]


def test_a_long_track_is_cut_in_a_worker(client):
    empty = [{"t": number / 30, "hands": []} for number in range(600)]
    assert names(track(client, empty + triangle_frames(start=600 / 30))) == ["ladon/triangle"]


@pytest.mark.parametrize("surface", ["palm", "air"])
def test_no_drawing_says_why_and_odd_hands_make_none(client, surface):
    assert track(client, [{"t": 0}], surface=surface).json() == {"drawings": [], "reason": "no_hands"}
    for hand in ([[0, 0]] * 21, [[7, 7, 7]] * 21, [[n * 10, 5] for n in range(21)], [[1e6, -1e6]] * 21):
        frames = [{"t": number / 30, "hands": [hand, HAND, hand]} for number in range(8)]
        assert names(track(client, frames, surface=surface)) == []


def test_bad_frames_are_refused_with_the_place_and_the_cause(client):
    def with_hand(hand):
        return [{"t": 0, "hands": []}, {"t": 1, "hands": [HAND, hand]}]

    for frames, more, cause in [
        ({"t": 0}, {}, "frames must be a list"),
        ([[0, []]], {}, "frames[0] must be an object"),
        *(([{"t": t, "hands": []}], {}, "frames[0]: t must") for t in (None, "0", True, math.nan, 10**400)),
        (with_hand(HAND[:20]), {}, "frames[1]: hands[1] must be a list of MediaPipe's 21 points, and has 20"),
        *((with_hand([point, *HAND[1:]]), {}, "all [x, y]") for point in ([1], [1, 2, 3], ["1", 2], [True, 2], 5, {})),
        *((with_hand([[far, 0], *HAND[1:]]), {}, "finite") for far in (math.nan, math.inf, 10**400, 1e30)),
        (with_hand(None), {}, "hands[1]"),
        (triangle_frames(change=lambda hand: hand / SIZE), {}, 'give its "size"'),
        (triangle_frames(), {"size": SIZE}, 'leave "size" out'),
        *(([], {"size": size}, "size must") for size in ([640], [0, 480], "big", [math.nan, 1])),
        ([{"t": 33 * number} for number in range(30)], {}, "in seconds"),
        ([], {"surface": "table"}, "surface"),
    ]:
        assert cause in refusal(track(client, frames, **more), 422)
    assert "at most 8" in refusal(track(client, [{"t": 0, "hands": [HAND] * 9}]), 413)
    assert "9,000 frames" in refusal(track(client, [0] * (MOST_FRAMES + 1)), 413)


def test_the_socket_answers_each_frame_and_finds_what_the_route_does(client):
    frames = triangle_frames(start=100, change=lambda hand: hand / SIZE)
    with client.websocket_connect("/v1/recognize/live") as socket:
        for message in ({"symbols": SHAPES, "size": SIZE}, *frames, {"type": "end"}):
            socket.send_json(message)
        replies = [socket.receive_json() for _ in range(len(frames) + 3)]
        socket.send_json({"t": 1, "hands": [[]]})
        assert "21 points" in socket.receive_json()["detail"]
    seen = [reply for reply in replies if reply["type"] == "frame"]
    assert [reply["t"] for reply in seen] == [frame["t"] for frame in frames]
    assert any(reply["drawing"] and reply["tip"] and len(reply["palm"]) == 21 for reply in seen)
    (found,) = track(client, frames, size=SIZE).json()["drawings"]
    assert [reply for reply in replies if reply["type"] == "recognition"] == [{"type": "recognition", **found}]
    assert replies[-1] == {"type": "end", "drawings": 1}


def test_landmarks_need_no_hand_network():
    program = (
        "import sys, ai_edge_litert.interpreter as runtime; runtime.Interpreter = None\n"
        "import json, ladon; print(ladon.Referee().recognize_track(*json.load(sys.stdin))[0].name)"
    )
    given = json.dumps([SHAPES, triangle_frames()])
    done = subprocess.run([sys.executable, "-c", program], input=given, capture_output=True, text=True, check=False)
    assert done.stdout == "ladon/triangle\n", done.stderr
