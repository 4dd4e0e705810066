"""Cameras and network streams: the backlog, and life after a broken connection."""

import functools
import http.server
import socket
import threading
import time
import weakref
from contextlib import contextmanager, suppress

import numpy as np
import pytest

from ladon.datasets.errors import NotFound, UnreadableFormat
from ladon.vision.frames import network_video
from ladon.vision.frames.backlog import Backlog
from ladon.vision.frames.camera import Camera
from ladon.vision.frames.live_feed import LiveFeed
from ladon.vision.frames.sources import is_picture, open_frames
from tests.cameras import Rolling, Webcam, plug_in, wait_until
from tests.videos import assert_quarters, picture_bytes, quarters, read, write_video


def numbered(number):
    return np.full((8, 8, 3), number, np.uint8)


@pytest.fixture(autouse=True)
def _retry_at_once(monkeypatch):
    monkeypatch.setattr(LiveFeed, "RETRY_SECONDS", 0.01)


@pytest.fixture
def webcam(monkeypatch):
    webcam = Webcam()
    plug_in(monkeypatch, {0: webcam})
    return webcam


@pytest.fixture
def camera(webcam):
    with Camera(0) as camera:
        yield camera
        webcam.plugged_in = False


def test_a_slow_reader_ends_on_the_newest_frame_and_most_are_let_go(webcam, camera):
    pictures = [numbered(number) for number in range(100)]
    alive = [weakref.ref(picture) for picture in pictures]
    while pictures:
        webcam.pictures.put(pictures.pop(0))
    wait_until(lambda: camera.received == 100)
    kept = sum(picture() is not None for picture in alive)
    waiting = list(iter(lambda: camera.take(timeout=0), None))
    assert kept == len(waiting) < 50
    assert waiting[-1].image[0, 0, 0] == 99


def read_through_a_backlog(cost):
    """The times of the frames that a reader gets from ten seconds of a camera, and how late it gets each."""
    backlog, free_at, taken = Backlog(), 0, []
    for t in np.arange(300) / 30:
        backlog.add(t, t)
        if t >= free_at:
            taken.append((frame := backlog.take(), t - frame))
            free_at = t + cost(t)
    return np.array(taken).T


def test_a_reader_that_was_held_up_catches_up_and_leaves_no_hole():
    times, late = read_through_a_backlog(lambda t: 0.5 if 2 < t < 4 else 0.04)
    assert np.diff(times).max() <= 0.14
    assert late.max() > 1
    assert late[-1] < 0.1


def test_a_reader_that_stays_too_slow_is_never_far_behind():
    times, late = read_through_a_backlog(lambda t: 0.5)
    assert late.max() <= 3
    assert np.diff(times)[-1] >= 0.4


def test_an_unplugged_camera_is_picked_up_again_and_the_gap_counts_as_time(webcam, camera, caplog):
    webcam.pictures.put(numbered(1))
    before = camera.take(timeout=60)
    webcam.plugged_in, pulled = False, time.monotonic()
    wait_until(lambda: not camera.connected)
    assert webcam.holders == 0
    assert "camera 0 stopped" in caplog.text
    gap = time.monotonic() - pulled
    webcam.pictures.put(numbered(2))
    webcam.plugged_in = True
    after = camera.take(timeout=60)
    assert after.image[0, 0, 0] == 2
    assert after.t - before.t >= gap
    assert camera.connected


def test_closing_from_another_thread_ends_the_stream_and_frees_the_camera(monkeypatch):
    webcam = Rolling(quarters())
    plug_in(monkeypatch, {1: webcam})
    with open_frames("1") as frames:
        assert_quarters(next(frames).image)
        threading.Thread(target=frames.close).start()
        times = [frame.t for frame in frames]
    assert times == sorted(set(times))
    wait_until(lambda: webcam.holders == 0)


@pytest.mark.parametrize(("system", "advice"), [("darwin", "System Settings"), ("win32", "desktop apps")])
def test_where_there_is_no_device_file_a_failure_names_its_possible_causes(monkeypatch, system, advice):
    monkeypatch.setattr("ladon.vision.frames.camera.SYSTEM", system)
    monkeypatch.setattr("ladon.vision.frames.camera.PERMISSION_SECONDS", 0)
    plug_in(monkeypatch, {})
    with pytest.raises(NotFound, match=f"camera 0 cannot be opened.*another program.*{advice}"):
        Camera(0)


def test_on_macos_the_first_opening_waits_for_permission(monkeypatch, caplog):
    webcams = {}
    plug_in(monkeypatch, webcams)
    monkeypatch.setattr("ladon.vision.frames.camera.SYSTEM", "darwin")
    monkeypatch.setattr("ladon.vision.frames.camera.log.warning", lambda _: webcams.update({0: Rolling(quarters())}))
    with Camera(0) as camera:
        assert camera.take(timeout=60) is not None


@pytest.mark.parametrize("number", [9, 200])
def test_a_missing_camera_lists_those_that_exist(monkeypatch, number):
    plug_in(monkeypatch, {0: Webcam(), 2: Webcam()})
    with pytest.raises(NotFound, match=rf"camera {number} .*: 0 \(Webcam 0\), 2 \(Webcam 2\)$"):
        Camera(number)


@contextmanager
def serving(handler):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture
def site(tmp_path):
    """A server as plain as ``python -m http.server``: it cannot send part of a file."""
    with serving(functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)) as url:
        yield url


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_recording_on_a_web_server_is_read_frame_by_frame(tmp_path, site, name):
    write_video(tmp_path / name, np.random.default_rng(0).integers(0, 256, (20, 240, 320, 3), np.uint8))
    assert [frame.t for frame in read(f"{site}/{name}")] == pytest.approx([n / 30 for n in range(20)], abs=0.001)


def test_a_bad_url_names_the_cause_and_not_the_password(tmp_path, site):
    (tmp_path / "index.html").write_text("<p>No camera here</p>")
    with pytest.raises(NotFound, match="404") as refusal:
        read(site.replace("//", "//anna:secret@") + "/gone.mp4")
    assert "secret" not in str(refusal.value)
    with pytest.raises(UnreadableFormat, match="not a video stream"):
        read(f"{site}/index.html")
    with pytest.raises(UnreadableFormat, match="must start with"):
        read(f"file://{tmp_path}/index.html")


def test_a_server_that_says_nothing_is_given_up_on(monkeypatch):
    monkeypatch.setattr(network_video, "OPENING_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(NotFound, match="no answer"):
        read(f"http://127.0.0.1:{silent.getsockname()[1]}/")


def test_a_phones_mjpeg_stream_is_live_and_outlasts_a_stall(monkeypatch):
    monkeypatch.setattr(network_video, "SILENT_SECONDS", 1)
    visits, stall, finish = [], threading.Event(), threading.Event()

    class Phone(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            visits.append(self.path)
            first = len(visits) == 1
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace;boundary=frame")
            self.end_headers()
            jpeg = picture_bytes(quarters() if first else quarters(128, 64), "JPEG")
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n".encode()
            while not (stall if first else finish).wait(0.01):
                self.wfile.write(head + jpeg + b"\r\n")
            finish.wait(60)

    with serving(Phone) as url, open_frames(f"{url}/video") as frames:
        before = frames.take(timeout=60)
        assert_quarters(before.image)
        stall.set()
        after = next(frame for frame in frames if frame.image.shape[1] == 128)
        assert after.t - before.t >= 1
        finish.set()
        wait_until(lambda: frames.over)


def part(jpeg):
    return f"Content-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n".encode() + jpeg


WRAPPINGS = {
    "bare": lambda jpeg: jpeg,
    "padded": lambda jpeg: jpeg + bytes(7),
    "boundary first": lambda jpeg: b"--frame\r\n" + part(jpeg) + b"\r\n",
    "boundary last, as from an ESP32": lambda jpeg: part(jpeg) + b"\r\n--frame\r\n",
}


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_a_saved_row_of_jpegs_is_a_video(tmp_path, wrapping):
    (saved := tmp_path / "camera.jpg").write_bytes(WRAPPINGS[wrapping](picture_bytes(quarters(), "JPEG")) * 6)
    frames = read(saved)
    assert [frame.t for frame in frames] == pytest.approx(np.arange(6) / 15)
    assert_quarters(frames[-1].image)
    assert not is_picture(saved)


def test_a_photo_with_a_depth_map_after_it_is_still_a_picture(tmp_path):
    (photo := tmp_path / "photo.jpg").write_bytes(picture_bytes(quarters(), "JPEG") * 2)
    assert is_picture(photo)
    assert len(read(photo)) == 1


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_a_small_cameras_stream_opens_however_it_wraps_its_pictures(wrapping):
    class SmallCamera(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            kind = "multipart/x-mixed-replace;boundary=frame" if "boundary" in wrapping else "video/x-motion-jpeg"
            self.send_header("Content-Type", kind)
            self.end_headers()
            with suppress(OSError):
                while True:
                    self.wfile.write(WRAPPINGS[wrapping](picture_bytes(quarters(), "JPEG")))
                    time.sleep(0.003)

    with serving(SmallCamera) as url, open_frames(f"{url}/stream") as frames:
        assert_quarters(frames.take(timeout=20).image)
