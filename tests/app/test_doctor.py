import importlib
from collections import Counter

import cv2
import numpy as np
import pytest

from ladon.doctor import camera_view
from ladon.doctor.camera_view import CameraSurvey, judge
from tests.cameras import Rolling, Webcam, plug_in
from tests.videos import empty_table, write_video


@pytest.fixture(autouse=True)
def _no_real_camera(monkeypatch):
    plug_in(monkeypatch, {})


def findings(ladon, *arguments):
    return {one["check"]: (one["verdict"], one["message"]) for one in ladon.json("doctor", *arguments)["findings"]}


def test_with_no_camera_the_software_is_still_checked(ladon):
    found = findings(ladon)
    assert [found[check][0] for check in ("data", "libraries", "models", "cameras")] == ["ok", "ok", "ok", "change"]
    assert "no camera was found" in ladon("doctor").stdout


def test_a_video_library_that_imports_but_reads_nothing_is_broken(ladon, monkeypatch):
    assert findings(ladon)["video"] == ("ok", "a 640 x 480 frame of H.264 decodes")
    monkeypatch.setattr("av.open", lambda *_, **__: int("1", no_such_option=True))
    (line,) = [line for line in ladon("doctor", exit_code=1).stdout.splitlines() if line.startswith("BROKEN")]
    assert "does not decode" in line
    assert "--force-reinstall av" in line


def test_a_good_view_needs_no_change(ladon, tmp_path, first_link):
    found = findings(ladon, "--camera", write_video(tmp_path / "good.mp4", first_link[:10]))
    assert [found[check][0] for check in ("picture", "light", "hands")] == ["ok"] * 3
    assert "640 x 480, 30 frames a second" in found["picture"][1]


def test_too_dark(ladon, tmp_path):
    assert "too dark" in findings(ladon, "--camera", empty_table(tmp_path / "a.mp4", grey=20))["light"][1]


def test_too_far(ladon, tmp_path, first_link):
    small = cv2.resize(first_link[0], None, fx=0.3, fy=0.3, interpolation=cv2.INTER_AREA)
    assert "too far" in findings(ladon, "--camera", write_video(tmp_path / "a.mp4", [small] * 10))["hands"][1]


def test_a_slow_camera(ladon, tmp_path):
    slow = write_video(tmp_path / "a.mp4", [np.full((64, 64, 3), 150, np.uint8)] * 4, rate=6)
    assert "6 frames a second; that is too slow" in findings(ladon, "--camera", slow)["picture"][1]


@pytest.mark.parametrize(("seconds", "verdict"), [(0.02, "ok"), (0.2, "change")])
def test_a_slow_computer(seconds, verdict):
    look = CameraSurvey((640, 480), 30, [150], [seconds], Counter([None]))
    assert {finding.check: finding.verdict for finding in judge(look, "camera 0")}["speed"] == verdict


def test_cameras_are_listed_and_the_first_is_looked_through(ladon, monkeypatch):
    plug_in(monkeypatch, {1: Rolling(np.full((48, 64, 3), 150, np.uint8)), 3: Webcam()})
    monkeypatch.setattr(camera_view, "SECONDS", 0.2)
    found = findings(ladon)
    assert found["cameras"] == ("ok", "1 (Webcam 1), 3 (Webcam 3)")
    assert found["picture"][1].startswith("camera 1, 64 x 48")
    assert "no hands" in found["hands"][1]


def test_on_windows_it_opens_the_camera_once_and_sets_only_its_size(ladon, monkeypatch):
    webcam = Rolling(np.full((48, 64, 3), 150, np.uint8))
    plug_in(monkeypatch, {0: webcam})
    monkeypatch.setattr("ladon.vision.frames.camera.SYSTEM", "win32")
    monkeypatch.setattr(camera_view, "SECONDS", 0.2)
    assert findings(ladon)["cameras"] == ("ok", "0 (Webcam 0)")
    assert webcam.openings == 1
    assert webcam.settings == [(cv2.CAP_PROP_FRAME_WIDTH, 1280), (cv2.CAP_PROP_FRAME_HEIGHT, 720)]


def test_a_camera_that_sends_nothing_does_not_hang_it(ladon, monkeypatch):
    plug_in(monkeypatch, {0: Rolling(None)})
    monkeypatch.setattr(camera_view, "PATIENCE", 0.1)
    assert "sends no pictures" in findings(ladon)["picture"][1]


def test_a_missing_system_library_is_named_with_its_package(ladon, monkeypatch):
    real = importlib.import_module

    def without_libgl(name):
        if name == "cv2":
            raise ImportError("libGL.so.1: cannot open shared object file: No such file or directory")
        return real(name)

    monkeypatch.setattr(importlib, "import_module", without_libgl)
    assert "libGL.so.1 is missing: run `sudo apt install libgl1`" in ladon("doctor", exit_code=1).stdout

    monkeypatch.setattr("ladon.vision.frames.sources.check_readable", lambda _: without_libgl("cv2"))
    assert "libGL.so.1 is missing" in ladon("track", "a.mp4", exit_code=1).stderr
