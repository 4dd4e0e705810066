"""Recognition with no game: strokes, videos, pictures and the frame socket."""

import json
import math
import multiprocessing
import os
import signal
import struct

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.sync.client import connect

from ladon.datasets.demo_round import CARD, CLIPS, DRAWN
from ladon.datasets.errors import BadInput
from ladon.service.cameras.stream import unpack_frame
from ladon.service.http.schemas import EXAMPLE_CARD
from ladon.service.settings import Limits
from ladon.vision.frames.sources import open_frames
from tests.servers import PATIENCE, wait_until
from tests.service.playing import TRIANGLE, refusal
from tests.videos import images_of, write_video

JSON = {"Content-Type": "application/json"}
GREY = cv2.imencode(".png", np.full((48, 64, 3), 128, np.uint8))[1].tobytes()


def upload(http, video, card=None, **fields):
    data = {"card": card or CARD.read_text(encoding="utf-8"), **fields}
    return http.post("/v1/recognize/video", files={"video": ("Игры/раунд 1.MP4", video)}, data=data)


def packed(frame):
    return struct.pack("<d", frame.t) + cv2.imencode(".jpg", frame.image)[1].tobytes()


def test_strokes_are_matched_against_a_whole_card_or_the_decks(server):
    found = server.http.post("/v1/recognize", json={"card": EXAMPLE_CARD, "strokes": TRIANGLE}).json()
    assert (found["symbol"], found["sure"], found["strokes"], found["fouls"]) == (3, True, TRIANGLE, [])
    assert sum(found["probabilities"]) == pytest.approx(1, abs=1e-3)
    fourth = server.http.get("/v1/cards/blue-07").json()["symbols"][3]["strokes"]
    assert server.http.post("/v1/recognize", json={"card": "blue-07", "strokes": fourth}).json()["symbol"] == 4
    assert server.http.post("/v1/recognize", json={"card": "blue-07", "strokes": []}).json()["symbol"] is None


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        *(
            (f'{{"card": "blue-07", "strokes": [[[0, {bad}]]]}}', 422, "finite")
            for bad in ("NaN", "-Infinity", "1e999")
        ),
        (f'{{"card": "blue-07", "strokes": [[[0, {"9" * 5000}]]]}}', 422, "digits"),
        (json.dumps({"card": {"symbols": EXAMPLE_CARD["symbols"][:4]}, "strokes": TRIANGLE}), 422, "five"),
        ('{"card": "blue-99", "strokes": []}', 404, "blue-99"),
        ('{"card": "blue-07"}', 422, "strokes"),
        ('{"card": "blue-07", ', 422, "not JSON"),
        ("", 422, "the body"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_bad_strokes_and_cards_are_refused_with_the_cause(server, body, status, cause):
    assert cause in refusal(server.http.post("/v1/recognize", content=body, headers=JSON), status)


def test_json_may_have_a_byte_order_mark_or_no_type_but_not_another_type(server):
    body = json.dumps({"card": EXAMPLE_CARD, "strokes": TRIANGLE})
    assert server.http.post("/v1/recognize", content=body.encode("utf-8-sig")).json()["symbol"] == 3
    for path in ("/v1/recognize", "/v1/games"):
        reply = server.http.post(path, content=body, headers={"Content-Type": "application/x-www-form-urlencoded"})
        assert "application/json" in refusal(reply, 415)


def test_a_video_gives_every_drawing_against_symbols(server, tmp_path):
    video = write_video(tmp_path / "two.mp4", [*images_of(CLIPS[2]), *images_of(CLIPS[0])])
    symbols = json.dumps(json.loads(CARD.read_bytes())["symbols"][1:3])
    files = {"video": video.read_bytes(), "symbols": ("symbols.json", symbols.encode("utf-16"))}
    found = server.http.post("/v1/recognize/video", files=files).json()
    first, second = found["all"]
    assert (first["name"], second["name"], found["drawings"]) == ("ladon/circle", "ladon/triangle", 2)
    assert 0 < first["start"] < first["end"] < second["start"] < second["end"]
    assert max(found["all"], key=lambda one: one["end"] - one["start"]).items() <= found.items()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_no_hands_is_no_symbol_and_the_card_may_be_a_file(server, encoding):
    files = {"video": GREY, "card": ("card.json", CARD.read_text(encoding="utf-8").encode(encoding))}
    found = server.http.post("/v1/recognize/video", files=files, data={"surface": "air", "mirror": "true"}).json()
    assert (found["symbol"], found["sure"], found["drawings"], found["all"]) == (None, False, 0, [])
    assert found["reason"]


def test_an_upload_is_never_read_as_a_playlist_a_path_or_a_url(server):
    own_page = f"{server.url}/healthz"
    asked_before = server.http.get("/metrics").text.count('route="/healthz"')
    for content in (
        "just text",
        str(CLIPS[0]),
        own_page,
        f"ffconcat version 1.0\nfile '{CLIPS[0]}'\n",
        f"#EXTM3U\n#EXT-X-TARGETDURATION:5\n#EXTINF:5,\n{own_page}\n#EXT-X-ENDLIST\n",
        "",
    ):
        assert "the video" in refusal(upload(server.http, content.encode()), 415)
    assert server.http.get("/metrics").text.count('route="/healthz"') == asked_before


def test_bad_fields_beside_a_video_are_named(server):
    assert "surface" in refusal(upload(server.http, GREY, surface="table"), 422)
    assert "the card is not JSON" in refusal(upload(server.http, GREY, card="{oops"), 422)
    assert "blue-99" in refusal(upload(server.http, GREY, card="blue-99"), 404)
    assert "video" in refusal(server.http.post("/v1/recognize/video", data={"card": "blue-07"}), 422)


def test_a_long_video_is_refused_and_a_dead_worker_is_replaced(make_client):
    client = make_client(limits=Limits(video_seconds=1))
    assert "limit of 1 seconds" in refusal(upload(client, CLIPS[0].read_bytes()), 413)
    worker = client.app.state.services.pools.workers.run(os.getpid)
    os.kill(worker, signal.SIGTERM)
    wait_until(lambda: worker not in [child.pid for child in multiprocessing.active_children()], "it is dead")
    assert upload(client, GREY).json()["drawings"] == 0


def test_fingers_are_counted(server):
    with open_frames(CLIPS[0]) as frames:
        open_palm = next(frames).image
    largest, enlarged = (
        server.http.post("/v1/count", files={"image": cv2.imencode(".jpg", image)[1].tobytes()}).json()["hands"][0]
        for image in (open_palm, cv2.resize(open_palm, None, fx=6, fy=6))
    )
    assert np.divide(enlarged["box"], 6) == pytest.approx(largest["box"], abs=15)
    left, top, right, bottom = largest["box"]
    assert largest["fingers"] == 5
    assert 0 <= left < right <= 640 and 0 <= top < bottom <= 480
    assert server.http.post("/v1/count", files={"image": GREY}).json() == {"hands": []}
    assert "not a picture" in refusal(server.http.post("/v1/count", files={"image": b"text"}), 415)


def test_the_frame_socket_answers_every_frame_and_recognises_against_the_latest_card(server):
    with open_frames(CLIPS[2]) as frames:
        messages = [packed(frame) for frame in frames]
    with connect(f"{server.ws_url}/v1/recognize/live", max_queue=None) as socket:
        socket.send(json.dumps({"card": "blue-07"}))
        socket.send(json.dumps({"type": "card", "card": json.loads(CARD.read_bytes())}))
        for message in (*messages, json.dumps({"type": "end"})):
            socket.send(message)
        replies = [json.loads(socket.recv(PATIENCE))]
        while replies[-1]["type"] != "end":
            replies.append(json.loads(socket.recv(PATIENCE)))
    seen = [reply for reply in replies if reply["type"] == "frame"]
    assert [reply["type"] for reply in replies[:2]] == ["ready", "ready"]
    assert [reply["t"] for reply in seen] == [struct.unpack_from("<d", message)[0] for message in messages]
    assert any(reply["drawing"] and reply["tip"] and len(reply["palm"]) == 21 for reply in seen)
    assert [reply["symbol"] for reply in replies if reply["type"] == "recognition"] == [DRAWN[2]]
    assert replies[-1]["drawings"] == 1


@pytest.mark.parametrize(
    ("messages", "status", "cause"),
    [
        (['{"surface": "air"}'], 422, "card"),
        (['{"card": "blue-07", "surface": ["air"]}'], 422, "surface"),
        ([GREY], 422, "first message"),
        (['{"card": "blue-07"}', GREY], 422, "8 bytes of time"),
        (['{"card": "blue-07"}', struct.pack("<d", math.nan) + GREY], 422, "finite"),
        (['{"card": "blue-07"}', bytes(100)], 415, "not a picture"),
        (['{"card": "blue-07"}', bytes(8_000_001)], 413, "8 MB"),
        (['{"card": "blue-07"}', '{"type": "dance"}'], 422, "type"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_frame_socket_says_why_it_refuses(server, messages, status, cause):
    with connect(f"{server.ws_url}/v1/recognize/live") as socket:
        for message in messages:
            socket.send(message)
        *_, problem = (json.loads(socket.recv(PATIENCE)) for _ in messages)
    assert problem["status"] == status
    assert cause in problem["detail"]


@settings(derandomize=True, deadline=None, database=None)
@given(st.floats(allow_nan=False, allow_infinity=False), st.binary(max_size=12), st.integers(0, len(GREY)))
def test_a_frame_unpacks_exactly_or_is_refused(t, damage, place):
    whole = struct.pack("<d", t) + GREY
    assert (unpack_frame(whole).t, unpack_frame(whole).image.shape) == (t, (48, 64, 3))
    for broken in (whole[:place], whole[:place] + damage + whole[place + 4 :]):
        try:
            assert math.isfinite(unpack_frame(broken).t)
        except BadInput as error:
            assert "frame" in str(error)
