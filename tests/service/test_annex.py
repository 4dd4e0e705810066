"""Beside a game, a costly request is answered by another process, and just as it would be by this one."""

import cv2
import numpy as np
import psutil
import pytest

from ladon.service.http.schemas import EXAMPLE_CARD
from ladon.service.pace import Pace
from ladon.service.settings import Limits
from ladon.store.keys import Keys
from tests.service.playing import TRIANGLE, Table, bearer, refusal

PADDING = {"padding": [0] * 40_000}


def workers(server):
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def test_large_requests_leave_the_process_once_a_game_is_played(start_server, workspace):
    one, other = (bearer(Keys(workspace.database).create(name)) for name in ("one", "other"))
    limits = {"LADON_MAX_JSON_VALUES": "50000", "LADON_MAX_JSON_VALUES_PER_SECOND": "1"}
    server = start_server("--no-trust-loopback", env=limits)
    server.http.headers["X-API-Key"] = Keys(workspace.database).create("owner", owner=True)
    bodies = [
        {"card": "blue-07", "strokes": TRIANGLE},
        {"card": "no such card", "strokes": TRIANGLE},
        {"card": "blue-07", "strokes": [[[0, "x"]]]},
        {"card": "blue-07", "strokes": TRIANGLE, "more": [0] * 20_000},
    ]

    def replies():
        sent = [server.http.post("/v1/recognize", json=body | PADDING) for body in bodies]
        return [(reply.status_code, reply.headers["content-type"], reply.json()) for reply in sent]

    alone = replies()
    assert ([status for status, *_ in alone], workers(server)) == ([200, 404, 422, 413], [])
    table = Table(server.http)
    table.step()
    assert replies() == replies() == alone, "nor are they paced"
    [worker] = workers(server)
    assert 'method="POST",route="/v1/recognize",status="200"} 3.0' in server.http.get("/metrics").text

    worker.kill()
    table.step()
    del server.http.headers["X-API-Key"]
    saved = server.http.put("/v1/cards/mine", json=EXAMPLE_CARD | PADDING, headers=one).json()
    assert server.http.get("/v1/cards/mine", headers=other).json() | {"ignored": ["padding"]} == saved
    assert "someone else" in refusal(server.http.put("/v1/cards/mine", json=EXAMPLE_CARD | PADDING, headers=other), 403)
    refusal(server.http.put("/v1/cards/mine", json=EXAMPLE_CARD | PADDING), 401)
    [worker] = workers(server)
    assert server.stop() == 0
    assert not worker.is_running()


def test_a_caller_whose_small_requests_take_long_is_sent_there_too(start_server):
    server = start_server()
    table, photo = Table(server.http), cv2.imencode(".jpg", np.zeros((1500, 2000, 3), np.uint8))[1].tobytes()
    table.step()
    for _ in range(500):
        assert server.http.post("/v1/count", files={"image": photo}).json() == {"hands": []}
        if workers(server):
            return
    pytest.fail("no request was handed over")


def test_a_caller_keeps_us_busy_only_beyond_its_share_and_is_soon_forgiven(monkeypatch):
    now = 0.0
    monkeypatch.setattr("ladon.service.pace.monotonic", lambda: now)
    pace = Pace(Limits())
    for now in range(100):  # noqa: B007 - the clock reads it
        pace.note_work("brisk", 0.09)
        pace.note_work("costly", 0.9)
    assert (pace.keeps_us_busy("brisk"), pace.keeps_us_busy("costly")) == (False, True)
    now += 101
    assert not pace.keeps_us_busy("costly")
