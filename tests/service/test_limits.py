"""Past a limit there is a quick refusal that names it. Up to it, all works."""

import io
import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext

import PIL.Image
import pytest
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.testclient import WebSocketDenialResponse

from ladon.referee.found_drawings import FoundDrawings
from ladon.service.http.access import RateLimit
from ladon.service.http.bodies import check_json
from ladon.service.http.problems import Problem
from ladon.service.settings import Limits
from tests.servers import PATIENCE, wait_until
from tests.service.playing import TRIANGLE, Table, bearer, refusal

JSON = {"Content-Type": "application/json"}


def test_a_body_is_refused_by_its_declared_length_or_as_it_streams(make_client):
    client = make_client(limits=Limits(json_bytes=1000, upload_bytes=5000))
    body = json.dumps({"card": "blue-07", "strokes": TRIANGLE}).encode()
    assert client.post("/v1/recognize", content=body.ljust(1000), headers=JSON).status_code == 200
    for content in (body.ljust(1001), iter([body, b" " * 1000])):
        assert "limit of 1,000 bytes" in refusal(client.post("/v1/recognize", content=content, headers=JSON), 413)
    assert "limit of 5,000 bytes" in refusal(client.post("/v1/count", files={"image": bytes(5000)}), 413)


def test_a_stranger_cannot_spool_a_large_upload(client, remote):
    headers = {"Content-Type": "multipart/form-data; boundary=x", "Content-Length": "900000000"}
    assert "40 MB" in refusal(remote.post(f"{Table(client).path}/camera/frames", headers=headers), 413)


def test_points_nesting_and_pixels_have_limits(client):
    many = {"card": "blue-07", "strokes": [[[0, 0]] * 100_001]}
    assert "100,000 points" in refusal(client.post("/v1/recognize", json=many), 413)
    for deep in (b"[" * 100_000, b'{"a":' * 33 + b"1" + b"}" * 33):
        assert "32 levels" in refusal(client.post("/v1/games", content=deep, headers=JSON), 413)
    picture = io.BytesIO()
    PIL.Image.new("1", (8000, 8000)).save(picture, "PNG")
    assert "pixels" in refusal(client.post("/v1/count", files={"image": picture.getvalue()}), 413)


def test_the_rate_limit_counts_each_address_and_never_loopback(make_client):
    client = make_client(limits=Limits(requests_per_second=0))
    reply = TestClient(client.app, client=("192.168.1.23", 1)).get("/")
    assert "0 requests a second" in refusal(reply, 429)
    assert int(reply.headers["retry-after"]) > 0
    assert client.get("/").status_code == 200


def test_the_rate_limit_allows_a_burst_and_then_refills(monkeypatch):
    now = 0.0
    monkeypatch.setattr("ladon.service.http.access.monotonic", lambda: now)
    rates = RateLimit(per_second=10)

    def allowed(address):
        for count in range(1000):
            try:
                rates.count(address)
            except Problem:
                return count
        return None

    assert (allowed("a"), allowed("a"), allowed("b")) == (40, 0, 40)
    now = 0.5
    assert allowed("a") == 5
    now = 1000.0
    assert allowed("a") == 40


def test_open_sockets_are_limited_and_their_places_come_back(make_client):
    client = make_client(limits=Limits(sockets=2))
    path = f"{Table(client).path}/live"
    for _ in range(2):
        with ExitStack() as stack:
            for _ in range(2):
                stack.enter_context(client.websocket_connect(path))
            with pytest.raises(WebSocketDenialResponse) as denial:
                stack.enter_context(client.websocket_connect(path))
            assert "limit of 2 open sockets" in refusal(denial.value, 503)


def test_a_full_lane_answers_503_while_games_go_on(make_client, monkeypatch):
    release = threading.Event()
    client = make_client(limits=Limits(waiting_videos=1))
    pools = client.app.state.services.pools
    monkeypatch.setattr(pools.workers, "run", lambda *_, **__: release.wait(PATIENCE) and FoundDrawings([], "no_hands"))
    lane = pools.videos

    def upload():
        return client.post("/v1/recognize/video", files={"video": b"..."}, data={"card": "blue-07"})

    with ThreadPoolExecutor(lane.capacity) as callers:
        try:
            uploads = [callers.submit(upload) for _ in range(lane.capacity)]
            wait_until(lambda: len(lane.jobs) == lane.capacity, "the pool is full")
            refused = upload()
            assert Table(client, players=["a", "b"]).play_until("reveal")["stars"] == [1]
            assert f'ladon_vision_jobs{{lane="videos"}} {lane.capacity}' in client.get("/metrics").text
        finally:
            release.set()
    assert f"limit of {lane.capacity} videos" in refusal(refused, 503)
    assert int(refused.headers["retry-after"]) > 0
    assert {one.result().status_code for one in uploads} == {upload().status_code} == {200}


TRICKY_TEXT = st.text('[]{}"\\u0d8,:я😀')
JSON_VALUES = st.recursive(
    st.none() | st.integers() | TRICKY_TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TRICKY_TEXT, inner, max_size=3),
)


def depth_of(value):
    if not isinstance(value, list | dict):
        return 0
    return 1 + max(map(depth_of, value.values() if isinstance(value, dict) else value), default=0)


@settings(derandomize=True, deadline=None, database=None)
@given(JSON_VALUES, st.booleans())
def test_nesting_is_measured_exactly_whatever_the_strings_hold(value, ascii_only):
    text, depth = json.dumps(value, ensure_ascii=ascii_only).encode(), depth_of(value)
    check_json(text, depth)
    if depth:
        with pytest.raises(Problem, match="nests deeper"):
            check_json(text, depth - 1)


def lists_in(value):
    if not isinstance(value, list | dict):
        return 0
    return 1 + sum(map(lists_in, value.values() if isinstance(value, dict) else value))


@settings(derandomize=True, deadline=None, database=None)
@given(JSON_VALUES, st.integers(63_980, 64_000))
def test_lists_are_counted_exactly_whatever_the_strings_hold(value, padding):
    text, lists = json.dumps(["," * padding, value]).encode(), 1 + lists_in(value)
    check_json(text, 32, Limits(json_lists=lists, json_values=1000))
    with pytest.raises(Problem, match="lists and objects"):
        check_json(text, 32, Limits(json_lists=lists - 1))


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([r"\ud83d", r"\uDE00", r"\u0000", r"\u0041", "\\\\", "ud83d", "u0000"]), max_size=4))
def test_an_escape_is_refused_exactly_when_it_is_not_text(pieces):
    text = f'"{"".join(pieces)}"'
    is_broken = re.search("[\0\ud800-\udfff]", json.loads(text))
    with pytest.raises(Problem, match="not text") if is_broken else nullcontext():
        check_json(text.encode(), 32)


@pytest.mark.parametrize(
    ("item", "limit"),
    [(b"[[[[]]]],", "limit of"), (b"[" * 8 + b"]" * 8, "400,000 lists"), (b"0,", "1,300,000 values"), (b'"', "values")],
)
def test_a_swarm_of_small_values_is_refused_unparsed(client, monkeypatch, item, limit):
    swarm = b"[" + item * (15_000_000 // len(item))
    monkeypatch.setattr("starlette.requests.Request.json", None)
    for headers in (JSON, {"Content-Type": ""}):
        assert limit in refusal(client.post("/v1/games/1/moves", content=swarm, headers=headers), 413)


def test_a_stranger_shows_a_token_before_a_large_body_is_read(client, remote):
    table = Table(client)
    table.step()
    move = json.dumps({"type": "skip"}).encode().ljust(100_000)
    for content in (move, iter([move[:50_000], move[50_000:]])):
        assert "64,000 bytes" in refusal(remote.post(f"{table.path}/moves", content=content, headers=bearer("x")), 401)
    assert "64,000 bytes" in refusal(remote.post(f"{table.path}/camera/frames", files={"image": move}), 401)
    with remote.websocket_connect(f"{table.path}/live") as socket:
        socket.send_text(move.decode())
        assert socket.receive_json()["status"] == 413
    assert remote.post(f"{table.path}/moves", content=move, headers=bearer(table.tokens[None])).status_code == 200


def test_large_json_that_this_process_parses_counts_as_many_requests(make_client, monkeypatch):
    now = 0.0
    monkeypatch.setattr("ladon.service.http.access.monotonic", lambda: now)
    client = make_client(limits=Limits(requests_per_second=20))
    table, (phone, other) = Table(client), (TestClient(client.app, client=(f"192.168.1.{n}", 1)) for n in (1, 2))
    host = bearer(table.tokens[None])

    def is_limited(caller):
        move = {"type": "guess", "symbol": [0] * 50_000}
        return caller.post(f"{table.path}/moves", json=move, headers=host).status_code == 429

    assert [is_limited(phone) for _ in range(3)] == [False, False, True]
    assert not any(is_limited(caller) for caller in [other, *[client] * 3])
    now = 2.0
    assert not is_limited(phone)


@pytest.mark.parametrize(
    "text", [rb'["\ud800"]', rb'{"\u0000": 1}', rb'"\udc00\ud800"', b'"\xff"', '"a"'.encode("utf-16")]
)
def test_json_whose_strings_are_not_text_is_refused(text):
    with pytest.raises(Problem, match="text"):
        check_json(text, 32)
