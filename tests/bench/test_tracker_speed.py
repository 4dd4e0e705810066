"""The benchmarks count what they say. How fast anything is, is never a test."""

import json
import sys

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from ladon.bench.tracking import tracker_speed
from ladon.cli import build_app
from ladon.datasets.demo_round import CLIPS
from ladon.vision.frames.sources import open_frames


def bench(*arguments):
    result = CliRunner().invoke(build_app(), ["bench", *map(str, arguments), "--json"])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_both_trackers_run_on_the_drawing_and_on_an_empty_room(monkeypatch):
    room = tracker_speed._empty_room
    monkeypatch.setattr(tracker_speed, "_empty_room", lambda count: room(min(count, 10)))
    report = bench("--video", CLIPS[0])
    assert 50 < report["drawing"]["frames"] < 120
    assert report["no_hands"]["frames"] == 10
    assert report["verdicts"] == 1
    assert 0.3 < report["longest_delay"] <= 1  # in stream time


def test_a_picture_without_two_hands_is_a_miss(tmp_path):
    with open_frames(CLIPS[0]) as frames:
        cv2.imwrite(str(tmp_path / "both.png"), [frame.image for frame in frames][60])
    cv2.imwrite(str(tmp_path / "none.png"), np.full((99, 99, 3), 128, np.uint8))
    report = bench("pictures", tmp_path / "both.png", tmp_path / "none.png")
    assert report["missed"]["ours"] == ["none.png"]
    assert "none.png" in report["missed"]["stock"]


@pytest.mark.skipif(sys.platform == "win32", reason="peak memory is measured on Linux and macOS only")
def test_the_memory_stream_holds_drawings(monkeypatch):
    monkeypatch.setattr(tracker_speed, "_BETWEEN_LINKS", 1)
    report = bench("memory", "--minutes", 0.1)
    assert report["drawings"] == 2
    assert report["short"]["minutes"] < report["long"]["minutes"]
    assert report["ratio"] == report["long"]["megabytes"] / report["short"]["megabytes"]
