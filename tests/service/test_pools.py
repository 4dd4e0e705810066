"""A costly request is answered by a worker process, and just as it would be by the service's own."""

import json

import psutil

from ladon.service.http.schemas import EXAMPLE_CARD
from ladon.store.keys import Keys
from tests.servers import wait_until
from tests.service.playing import TRIANGLE, Table, bearer, refusal


def workers(server):
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def large(value):
    return json.dumps(value).ljust(100_000)


def test_large_requests_leave_the_process(start_server, workspace):
    one, other = (bearer(Keys(workspace.database).create(name)) for name in ("one", "other"))
    server = start_server("--no-trust-loopback", env={"LADON_MAX_JSON_VALUES": "5000"})
    server.http.headers["X-API-Key"] = Keys(workspace.database).create("owner", owner=True)
    bodies = [
        {"card": "blue-07", "strokes": TRIANGLE},
        {"card": "no such card", "strokes": TRIANGLE},
        {"card": "blue-07", "strokes": [[[0, "x"]]]},
        {"card": "blue-07"},
        {"card": "blue-07", "strokes": [[[0, 0]] * 3000]},
    ]

    def replies(encode):
        sent = [server.http.post("/v1/recognize", content=encode(body)) for body in bodies]
        return [(reply.status_code, reply.headers["content-type"], reply.json()) for reply in sent]

    small = replies(json.dumps)
    assert ([status for status, *_ in small], workers(server)) == ([200, 404, 422, 422, 413], [])
    assert replies(large) == replies(large) == small
    [worker] = workers(server)
    assert 'method="POST",route="/v1/recognize",status="200"} 3.0' in server.http.get("/metrics").text

    worker.kill()
    wait_until(lambda: worker.status() == psutil.STATUS_ZOMBIE and worker.num_threads() == 1, "it is dead")
    Table(server.http).step()
    del server.http.headers["X-API-Key"]
    card = large(EXAMPLE_CARD)
    saved = server.http.put("/v1/cards/mine", content=card, headers=one).json()
    assert server.http.get("/v1/cards/mine", headers=other).json() == saved
    assert "the key that saved it" in refusal(server.http.put("/v1/cards/mine", content=card, headers=other), 403)
    refusal(server.http.put("/v1/cards/mine", content=card), 401)
    [worker] = workers(server)
    assert server.stop() == 0
    assert not worker.is_running()


def test_a_small_request_that_is_costly_goes_to_a_worker_too(client, monkeypatch):
    pool, jobs = client.app.state.services.pools.workers, []
    run = pool.run
    monkeypatch.setattr(pool, "run", lambda *given: jobs.append(given) or run(*given))
    many = [{"strokes": [[[0, 0], [9, 9], [number, 20]]]} for number in range(70)]
    assert client.post("/v1/recognize", json={"symbols": many[:5], "strokes": TRIANGLE}).status_code == 200
    assert not jobs
    assert client.post("/v1/recognize", json={"symbols": many, "strokes": TRIANGLE}).status_code == 200
    assert client.post("/v1/recognize", json={"symbols": [{"image": ""}] * 2, "strokes": TRIANGLE}).is_client_error
    assert client.post("/v1/count", files={"image": b"not a picture"}).status_code == 415
    assert len(jobs) == 3


def test_a_worker_knows_at_once_what_the_service_has_learned(client):
    asking = large({"symbols": ["ladon/circle", "wedge"], "strokes": TRIANGLE})
    assert "wedge" in refusal(client.post("/v1/recognize", content=asking), 404)
    gesture = json.dumps({"label": "wedge", "writer": "Ann", "strokes": TRIANGLE})
    assert client.post("/v1/gestures/import", files={"file": ("one.jsonl", gesture)}).is_success
    assert client.post("/v1/recognize", content=asking).json()["symbol"] == 2
