import gzip
import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from ladon.datasets.demo_round import CLIPS
from ladon.vision.overlay import INK, PALM
from tests.videos import picture_bytes, read, write_video

TRUTH = json.loads(gzip.decompress((Path(__file__).parents[1] / "vision/link-1.truth.json.gz").read_bytes()))["frames"]


def pixels_of(colour, image):
    return int((np.abs(image.astype(int) - colour).max(axis=2) < 40).sum())


def test_a_line_a_frame_and_an_overlay_with_the_same_times(ladon, tmp_path):
    overlay = tmp_path / "Игры" / "раунд 1.MP4"
    lines = ladon.json_lines("track", CLIPS[0], "--overlay", overlay)
    assert [line["t"] for line in lines] == pytest.approx(np.arange(len(TRUTH)) / 30, abs=1e-3)
    line, truth = lines[60], TRUTH[60]
    assert line["file"] == str(CLIPS[0])
    assert np.mean([seen["touching"] == true["touching"] for seen, true in zip(lines, TRUTH, strict=True)]) > 0.7
    assert np.shape(line["palm"]) == (21, 2)
    assert line["tip"] == pytest.approx(truth["drawer_px"][8], abs=15)

    painted = read(overlay)
    assert [frame.t for frame in painted] == pytest.approx([line["t"] for line in lines], abs=1e-3)
    assert max(pixels_of(INK, frame.image) for frame in painted[70:100:10]) > 50 + pixels_of(INK, painted[0].image)
    assert painted[-1].image[:120, -120:].mean() > 200, "the finished drawing is shown in the corner"


def test_positions_in_a_large_picture_are_in_its_own_pixels(ladon, tmp_path, first_link):
    (tmp_path / "large.jpg").write_bytes(picture_bytes(cv2.resize(first_link[60], None, fx=5, fy=5), "JPEG"))
    (line,) = ladon.json_lines("track", tmp_path / "large.jpg")
    assert np.divide(line["palm"][0], 5) == pytest.approx(TRUTH[60]["palm_px"][0], abs=20)
    assert np.divide(line["tip"], 5) == pytest.approx(TRUTH[60]["drawer_px"][8], abs=15)


def test_a_pictures_overlay_is_a_picture(ladon, tmp_path, touching_picture, first_link):
    summary = ladon("track", touching_picture, "--overlay", tmp_path / "вид.png").stdout
    assert "frames 1, with a palm 1, with a fingertip 1" in summary
    (painted,) = read(tmp_path / "вид.png")
    assert pixels_of(PALM, painted.image) > 100 + pixels_of(PALM, first_link[60])


def test_no_hands_is_nulls(ladon, no_hands):
    lines = ladon.json_lines("track", no_hands)
    assert [(line["palm"], line["tip"], line["touching"]) for line in lines] == [(None, None, False)] * 10


@pytest.mark.parametrize("name", ["all.mp4", "all.webm"])
def test_several_sources_go_into_one_video_in_turn(ladon, tmp_path, no_hands, name):
    (tmp_path / "odd.png").write_bytes(picture_bytes(np.zeros((33, 51, 3), np.uint8), "PNG"))
    ladon("track", tmp_path / "odd.png", no_hands, "--overlay", tmp_path / name)
    frames = read(tmp_path / name)
    assert {frame.image.shape for frame in frames} == {(34, 52, 3)}
    assert frames[-1].t == pytest.approx(1 + 10 / 30, abs=0.01)


def test_a_folder_gets_a_file_for_each_source_even_of_one_name(ladon, tmp_path, no_hands):
    twin = write_video(tmp_path / no_hands.name, [np.zeros((64, 64, 3), np.uint8)] * 3)
    ladon("track", no_hands, twin, "--overlay", tmp_path / "out")
    assert sorted(len(read(path)) for path in (tmp_path / "out").iterdir()) == [3, 10]


def test_an_overlay_never_destroys_a_file_by_mistake(ladon, tmp_path, no_hands):
    before = no_hands.read_bytes()
    assert "would overwrite" in ladon.refusal("track", no_hands, "--overlay", no_hands)
    assert "gone.mp4" in ladon.refusal("track", "gone.mp4", "--overlay", no_hands)
    assert no_hands.read_bytes() == before
    assert "only one frame" in ladon.refusal("track", no_hands, "--overlay", tmp_path / "a.png")
    assert "ends in .mp4" in ladon.refusal("track", no_hands, "--overlay", tmp_path / "a.doc")
    assert str(no_hands) in ladon.refusal("track", CLIPS[0], "--overlay", no_hands / "inside.mp4")
