import gc
import json
import struct
from dataclasses import replace
from threading import Event
from weakref import ref

import cv2
import pytest

from ladon.datasets import demo_round
from ladon.service.palm.room import GameFeed
from ladon.vision.drawing import Drawing, Observation
from ladon.vision.frames.frame import Frame
from ladon.vision.watcher import Watcher
from tests.cameras import Rolling, plug_in
from tests.servers import wait_until
from tests.service.playing import TRIANGLE
from tests.service.table import footage

FILMING = {"source": "page", "watching": True}


@pytest.fixture(scope="module")
def link():
    return footage.link(0)[::2]


@pytest.fixture
def camera(game, connect):
    return lambda seat=None, **wishes: connect(game.client, f"{game.path}/camera", token=game.token(seat), **wishes)


def halves(page, link):
    """Show the link until its drawing is well under way, and give the rest."""
    for index, frame in enumerate(link):
        page.show([frame])
        if sum(report["busy"] for report in page.reports) >= 15:
            return link[index + 1 :]
    raise AssertionError("no drawing began")


def test_a_drawing_becomes_a_link_and_no_frame_is_stored(game, camera, link, data_dir):
    game.begin()
    with camera(**FILMING) as page:
        reports = page.show(link)
    assert any(report["hands"] for report in reports)
    assert game.view()["links"] == 1
    assert game.to_reveal()["chain"][0]["symbol"] == demo_round.DRAWN[0]
    others = {path.name for path in data_dir.rglob("*") if path.is_file() and ".db" not in path.name}
    assert others <= {".owner-key", ".key.lock"}


def test_the_reports_are_the_same_whatever_the_secret(client, new_game, connect, link):
    heard = []
    for symbol in (3, 5):
        game = new_game(client)
        game.begin(symbol)
        with connect(client, f"{game.path}/camera", token=game.token(), **FILMING) as page:
            heard.append(page.show(link))
        assert game.view()["links"] == 1
    assert heard[0] == heard[1]


def test_a_drawing_whose_link_was_skipped_is_not_taken_for_the_next(game, camera, link):
    game.begin()
    with camera(**FILMING) as page:
        rest = halves(page, link)
        game.move(type="skip")
        page.show(rest)
        assert game.view()["links"] == 1
        page.show(link, later=link[-1].t + 0.1)
    assert game.view()["links"] == 2


def test_undoing_a_false_link_keeps_the_true_drawing_that_is_under_way(game, camera, link):
    game.begin()
    game.move(type="draw", strokes=[[[0, 0], [1, 1]]])
    with camera(**FILMING) as page:
        rest = halves(page, link)
        game.move(type="undo")
        page.show(rest)
    assert game.view()["links"] == 1
    assert game.to_reveal()["chain"][0]["symbol"] == demo_round.DRAWN[0]


def test_two_cameras_on_one_drawing_make_one_link(game, camera, link):
    game.begin()
    with camera(**FILMING) as laptop, camera(**FILMING) as phone:
        for frame in link:
            laptop.show([frame])
            phone.show([frame])
    assert game.view()["links"] == 1


def test_a_stall_does_not_cut_one_drawing_into_two_links(game, camera, link):
    game.begin()
    with camera(**FILMING) as page:
        page.show(halves(page, link), later=5)
    assert game.view()["links"] <= 1


def test_a_players_camera_watches_only_that_players_link(game, camera, link):
    game.begin()
    first = game.view()["first"]
    with camera((first + 1) % 4, **FILMING) as second:
        assert not any(report["hands"] for report in second.show(link))
        game.move(type="skip")
        second.show(link, later=10)
    assert game.view()["links"] == 2


def test_the_table_hears_a_phones_camera_and_can_pause_it(game, camera, link):
    game.begin()
    with camera() as table, camera(game.view()["first"], **FILMING) as phone:
        phone.show(link[:5])
        assert table.until(lambda report: report["hands"])["watching"] == 1
        table.socket.send_json({"orders": {"paused": True}})
        phone.until(lambda report: report["paused"])
        phone.show(link, later=1)
        phone.socket.send_json({**FILMING, "hidden": True})
        assert table.until(lambda report: report["hidden"])["watching"] == 0
    assert game.view()["links"] == 0


def test_a_server_that_was_held_up_catches_up_on_the_last_three_seconds(game, camera, link, monkeypatch):
    looked, may_go_on = [], Event()
    monkeypatch.setattr(GameFeed, "look", lambda _, frame: (looked.append(frame.t), may_go_on.wait(180)))
    with camera(**FILMING) as page:
        for second in range(10):
            page.socket.send_bytes(footage.packed(replace(link[0], t=second)))
        page.socket.send_json({"type": "ping"})
        page.until(lambda message: message["type"] == "pong")
        may_go_on.set()
        page.until(lambda report: report["taken"] == 10)
    assert len(looked) <= 5
    assert looked[-4:] == [6, 7, 8, 9]


def test_a_skip_while_the_server_is_behind_does_not_hand_a_waiting_drawing_on(game, camera, link, monkeypatch):
    may_go_on = Event()

    def see(_, frame):
        may_go_on.wait(180)
        return Observation(frame.t, finished=Drawing(TRIANGLE, frame.t - 1, frame.t) if frame.t in (4, 6) else None)

    monkeypatch.setattr(Watcher, "see", see)
    game.begin()
    with camera(**FILMING) as page:
        may_go_on.set()
        page.show([replace(link[0], t=1)])
        may_go_on.clear()
        for second in (2, 3, 4):
            page.socket.send_bytes(footage.packed(replace(link[0], t=second)))
            page.sent += 1
        page.socket.send_json({"type": "ping"})
        page.until(lambda message: message["type"] == "pong")
        game.move(type="skip")
        may_go_on.set()
        page.until(lambda report: report["taken"] == page.sent)
        assert game.view()["links"] == 1
        page.show([replace(link[0], t=second) for second in (5, 6)])
    assert game.view()["links"] == 2


def test_the_servers_live_camera_goes_on_arriving_while_a_frame_is_looked_at(
    make_client, new_game, connect, link, monkeypatch
):
    behind = Event()

    def look(feed, frame):
        wait_until(lambda: feed.newest > frame.t, "a later frame has come")
        behind.set()
        feed.look = lambda _: None

    plug_in(monkeypatch, {0: Rolling(link[0].image)})
    monkeypatch.setattr(GameFeed, "look", look)
    game = new_game(make_client(camera="0"))
    with connect(game.client, f"{game.path}/camera", token=game.token(), source="server", watching=True):
        assert behind.wait(60)


@pytest.mark.parametrize(
    ("side", "bearings", "seat"), [("bottom", None, 0), ("left", None, 1), ("right", [180, 270, 0, 90], 2)]
)
def test_fingers_are_counted_for_the_seat_that_the_arm_comes_from(game, camera, side, bearings, seat):
    game.begin()
    game.to_answers()
    picture = footage.open_hand(side)
    with camera(**FILMING, orders={"count": {"id": "a", "bearings": bearings}}) as page:
        report = page.show([Frame(picture, t) for t in range(3)])[-1]
    assert report["counted"]["shown"] == [5 if each == seat else None for each in range(4)]
    assert not report["counting"]


@pytest.mark.parametrize("message", [b"short", bytes(8) + b"not a picture", struct.pack("<d", float("nan")) + b"x"])
def test_a_bad_frame_is_named_and_the_feed_goes_on(game, camera, link, message):
    game.begin()
    with camera(**FILMING) as page:
        assert "frame" in page.send(message)["error"]
        assert page.show(link[:1])[0]["error"] is None


@pytest.mark.parametrize(
    ("seat", "wishes", "status"),
    [
        (None, {"token": "nobody's"}, 401),
        (None, {"token": 5}, 401),
        (None, {"source": "telescope"}, 422),
        (None, {"source": "server"}, 409),
        (0, {"source": "server"}, 403),
        (0, {"orders": {"paused": True}}, 403),
    ],
)
def test_a_socket_is_refused_with_its_reason(game, connect, seat, wishes, status):
    with connect(game.client, f"{game.path}/camera", **{"token": game.token(seat), **wishes}) as page:
        assert page.socket.receive_json()["status"] == status


def test_frames_can_be_posted_from_a_phone(game, remote, link):
    def post(frame, wishes=None):
        form, files = {"feed": "mine", "wishes": wishes or json.dumps(FILMING)}, {"frame": footage.packed(frame)}
        return remote.post(f"{game.path}/camera/frames", data=form, files=files, headers=game.headers())

    game.begin()
    reports = [post(frame).json() for frame in link]
    assert any(report["busy"] for report in reports)
    assert game.view()["links"] == 1
    assert post(link[0], "{").status_code == post(link[0], "[]").status_code == 422


def test_the_servers_own_camera_feeds_the_same_pipeline(make_client, new_game, connect):
    game = new_game(make_client(camera=str(demo_round.CLIPS[2])))
    game.begin()
    with connect(game.client, f"{game.path}/camera", token=game.token(), source="server", watching=True) as page:
        page.until(lambda _: game.view()["links"] > 0)
    assert game.to_reveal()["chain"][0]["symbol"] == demo_round.DRAWN[2]


def test_a_missing_server_camera_is_reported_by_name(make_client, new_game, connect, tmp_path):
    game = new_game(make_client(camera=str(tmp_path / "gone.mp4")))
    with connect(game.client, f"{game.path}/camera", token=game.token(), source="server") as page:
        assert "gone.mp4" in page.until(lambda report: report["error"])["error"]


def test_a_round_joins_the_labelling_queue_with_each_players_answer(game, camera, link, remote, workspace):
    def queue(client=game.client):
        return client.post(f"{game.path}/gestures", headers=game.headers())

    game.begin(symbol=3)
    with camera(**FILMING) as page:
        page.show(link)
        game.move(type="draw", strokes=footage.CARD["symbols"][1]["strokes"])
        assert queue().status_code == 409
        view = game.to_reveal(answer=2)
        assert queue(remote).status_code in (401, 403)
        assert queue().json() == {"added": 2, "already": 0}
    assert queue().json() == {"added": 0, "already": 2}

    rows = [json.loads(line) for line in game.client.get("/v1/gestures/export?all=true").text.splitlines()]
    by_writer = {row["writer"]: row for row in rows}
    first, second = (by_writer[view["players"][(view["first"] + index) % 4]] for index in range(2))
    names = [symbol["name"] for symbol in footage.CARD["symbols"]]
    assert (first["suggested"], second["suggested"]) == (names[2], names[1])
    assert first["landmarks"]
    assert not any(row["confirmed"] for row in rows)


def test_a_camera_that_changes_its_frame_size_in_mid_drawing_still_makes_the_link(game, camera, link):
    game.begin()
    with camera(**FILMING) as page:
        page.show([Frame(cv2.resize(frame.image, (960, 720)), frame.t) for frame in halves(page, link)])
    assert game.view()["links"] == 1


def test_a_closed_socket_lets_go_of_its_tracker_with_no_collection(game, camera, link, monkeypatch):
    watchers, see = [], Watcher.see
    monkeypatch.setattr(Watcher, "see", lambda watcher, frame: watchers.append(ref(watcher)) or see(watcher, frame))
    game.begin()
    gc.disable()
    try:
        with camera(**FILMING) as page:
            page.show(link[:2])
        assert [watcher() for watcher in watchers] == [None, None]
    finally:
        gc.enable()
