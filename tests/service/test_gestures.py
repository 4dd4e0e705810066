import json

import av
import pytest

from ladon.datasets.demo_round import CLIPS
from ladon.labelling.kept_clips import clip_path
from ladon.store.gesture_store import GestureStore
from ladon.store.keys import Keys
from ladon.training.tuning.split import labelled_gestures
from tests.gestures import SHAPES, add_model, card_json, corrupt, rows, strokes_of
from tests.servers import wait_until

STAR = {"label": "ladon/star", "writer": "Аня", "strokes": [[[0, 0, 0.5], [4.25, 9, 1]], [[2, 2]]]}


def finished(client, reply):
    assert reply.status_code == 202, reply.text
    path = f"/v1/jobs/{reply.json()['id']}"
    return wait_until(lambda: (job := client.get(path).json())["state"] != "running" and job, "the job ends")


def export(client, **params):
    return rows(client.get("/v1/gestures/export", params=params).content)


def test_a_posted_gesture_is_confirmed_and_exported_as_a_row_of_a_stroke_file(client):
    reply = client.post("/v1/gestures", json=STAR)
    assert reply.status_code == 201
    assert client.get(reply.headers["Location"]).json() == reply.json()
    [row] = export(client)
    assert row.items() >= (STAR | {"id": reply.json()["id"], "group": "ladon", "split": "train"}).items()
    assert (row["confirmed"], row["labelled_by"], row["source"]) == (True, "person", "api")


def test_posted_gestures_change_the_very_next_recognition(client):
    client.put("/v1/cards/ours", json=card_json()).raise_for_status()
    question = {"card": card_json(), "strokes": strokes_of("house", "a guest")}
    chances = client.post("/v1/recognize", json=question).json()["probabilities"]
    unlikeliest = chances.index(min(chances))
    for writer in "VWXYZ":
        example = {"label": "abcde"[unlikeliest], "writer": writer, "strokes": strokes_of("house", writer)}
        client.post("/v1/gestures", json=example)
    assert client.post("/v1/recognize", json=question).json()["symbol"] == unlikeliest + 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"label": " "}, "label"),
        ({"label": "x" * 201}, "label"),
        ({"writer": None}, "writer"),
        ({"writer": "a\nb"}, "writer"),
        ({"strokes": [[]]}, "no points"),
        ({"strokes": [[[float("nan"), 0]]]}, "finite"),
        ({"landmarks": [{"t": 0, "tip": [float("inf"), 0]}]}, "landmarks"),
    ],
)
def test_a_bad_gesture_is_refused_with_its_cause(client, change, cause):
    reply = client.post("/v1/gestures", content=json.dumps(STAR | change))
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]
    assert export(client, all=True) == []


def test_every_route_is_the_owners_alone(client, remote, workspace):
    key = {"X-API-Key": Keys(workspace.database).create("café", False)}
    sitting = "20260101-1200-abcdef"
    routes = [
        (method, path.format(gesture_id="0" * 28, job_id="1", version="1", sitting_id=sitting, number=1))
        for path, operations in client.get("/openapi.json").json()["paths"].items()
        for method in operations
        if path.startswith(("/v1/gestures", "/v1/training", "/v1/models", "/v1/jobs", "/v1/sittings"))
    ]
    assert len(routes) > 15
    for method, path in [*routes, ("post", "/v1/symbols"), ("delete", "/v1/symbols")]:
        assert remote.request(method, path).status_code == 401, path
        assert remote.request(method, path, headers=key).status_code == 403, path


def test_review_by_rest(client):
    played = {"writer": "Аня", "strokes": STAR["strokes"], "suggested": "a"}
    assert client.post("/v1/gestures/queue", json={"gestures": [played | {"label": "smuggled"}]}).status_code == 422
    queued = client.post("/v1/gestures/queue", json={"gestures": [played]}).json()
    assert queued == {"added": 1, "already": 0}
    assert export(client) == []
    [waiting] = client.get("/v1/gestures").json()["gestures"]
    path = f"/v1/gestures/{waiting['id']}"
    assert client.post(f"{path}/undo").status_code == 409
    assert client.post(f"{path}/verdict", json={"label": "b", "trim": [0, 4]}).status_code == 422

    client.post(f"{path}/verdict", json={"label": "b", "trim": [1, 3]})
    assert [(row["label"], row["strokes"]) for row in export(client)] == [("b", [[[4.25, 9, 1]], [[2, 2]]])]
    assert client.get("/v1/gestures/counts").json()["labels"][0]["name"] == "b"
    assert client.post(f"{path}/undo").json()["strokes"] == STAR["strokes"]
    assert export(client) == []
    assert (client.delete(path).status_code, client.delete(path).status_code) == (204, 404)


def test_a_file_with_a_bad_row_is_named_and_none_of_it_is_imported(client):
    good = "".join(f"a;{number};{number},5;2\na;{number};0;7\n" for number in range(300))

    def send(text):
        return client.post("/v1/gestures/import", files={"file": ("точки.csv", text)}, data={"writer": "Боря"})

    refused = send(f"label;id;x;y\n{good}a;300;?;2\n")
    assert (refused.status_code, refused.json()["detail"][:20]) == (422, "точки.csv: line 602:")
    assert export(client) == []
    assert send("nothing that we read").status_code == 415
    read_as = {"encoding": "utf-8", "labels": ["a"], "writers": ["Боря"]}
    assert send(f"label;id;x;y\n{good}").json() == {"added": 300, "already": 0, **read_as}
    assert send(f"label;id;x;y\n{good}").json() == {"added": 0, "already": 300, **read_as}
    assert {(row["writer"], row["source"]) for row in export(client)} == {("Боря", "file:точки.csv")}


def test_a_video_is_cut_into_a_waiting_drawing_whose_clip_goes_with_its_writer(client, data_dir):
    def send(content):
        fields = {"writer": "Аня", "keep_clips": "true"}
        return client.post("/v1/gestures/videos", files={"video": ("раунд 1.MP4", content)}, data=fields)

    assert send(b"not a video").status_code == 415
    assert finished(client, send(CLIPS[0].read_bytes()))["result"] == {"added": 1, "already": 0}
    [gesture] = export(client, all=True)
    assert (gesture["label"], gesture["labelled_by"], gesture["source"]) == (None, "model", "video:раунд 1.MP4")
    assert len(gesture["landmarks"][0]["palm"]) == 21

    clip = clip_path(data_dir, gesture["id"])
    assert client.get(f"/v1/gestures/{gesture['id']}/clip").content == clip.read_bytes()
    with av.open(str(clip)) as container:
        seconds = max(frame.time for frame in container.decode(video=0))
    start = client.get(f"/v1/gestures/{gesture['id']}").json()["clip"]["start"]
    assert start <= gesture["strokes"][0][0][2] < gesture["strokes"][-1][-1][2] <= start + seconds

    assert client.delete("/v1/gestures", params={"writer": "Аня"}).json() == {"removed": 1}
    assert not clip.exists()


def test_a_point_stays_in_doubt_through_a_check_and_is_not_trained_on(client, workspace):
    posted = client.post("/v1/gestures", json={"label": "Circle", "writer": "w", "strokes": [[[1, 1]]]})
    assert (posted.status_code, posted.json()["offered"]) == (201, "ladon/circle")
    finished(client, client.post("/v1/gestures/check"))
    assert [row["doubt"] for row in client.get("/v1/gestures?show=doubted").json()["gestures"]] == [{"dot": True}]
    assert labelled_gestures(GestureStore(workspace.database)) == []


def test_a_new_symbol_joins_a_deck(client):
    made = client.post("/v1/symbols", json={"deck": "наша", "name": "ёлка", "strokes": strokes_of("zigzag")})
    assert (made.status_code, made.json()["name"]) == (201, "наша/ёлка")
    assert made.json() in client.get("/v1/symbols").json()


def test_models_are_switched_and_rolled_back_and_a_corrupt_one_is_refused(client, workspace):
    assert client.post("/v1/models/rollback").status_code == 409
    add_model(workspace, "tuned-1")
    corrupt(add_model(workspace, "tuned-2"), "tuned-2")
    assert client.put("/v1/models/active", json={"version": "tuned-1"}).json()["serving"] == "tuned-1"
    assert client.put("/v1/models/active", json={"version": "tuned-2"}).status_code == 422
    assert client.put("/v1/models/active", json={"version": "tuned-3"}).status_code == 404
    assert (
        client.post("/v1/recognize", json={"card": "blue-01", "strokes": STAR["strokes"]}).json()["model"] == "tuned-1"
    )
    assert client.post("/v1/models/rollback", json={"active": "tuned-2"}).json()["code"] == "model_changed"
    assert client.post("/v1/models/rollback").json()["active"] == "shipped"


def test_training_needs_gestures_runs_one_at_a_time_and_can_be_stopped(client):
    pytest.importorskip("torch", reason="the train extra is not installed")
    assert "at least 10" in client.post("/v1/training").json()["detail"]
    for shape in SHAPES:
        for writer in "AB":
            client.post("/v1/gestures", json={"label": shape, "writer": writer, "strokes": strokes_of(shape, writer)})
    started = client.post("/v1/training", json={"steps": 100_000})
    assert client.post("/v1/training").status_code == 409
    client.post(f"/v1/jobs/{started.json()['id']}/stop")
    assert finished(client, started)["state"] == "stopped"
    assert client.get("/v1/models").json()["versions"] == []


@pytest.mark.slow
def test_training_in_its_worker_ends_with_a_report_and_a_version(client):
    pytest.importorskip("torch", reason="the train extra is not installed")
    for shape in SHAPES:
        for writer in "AB":
            client.post("/v1/gestures", json={"label": shape, "writer": writer, "strokes": strokes_of(shape, writer)})
    job = finished(client, client.post("/v1/training", json={"steps": 1}))
    assert job["state"] == "done", job
    assert [model["version"] for model in client.get("/v1/models").json()["versions"]] == [job["result"]["version"]]
