"""The renderer, with a stand-in for the hand's mesh and for the photographs."""

import json
from dataclasses import replace
from itertools import groupby, islice

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from ladon.cli import build_app
from ladon.datasets.errors import BadInput
from ladon.datasets.stage.anny_hand import _subdivided, build_hand
from ladon.datasets.stage.finger_path import fingertip_path
from ladon.datasets.stage.mesh_film import Stage
from ladon.datasets.stage.people import HABITS, scene_of
from ladon.datasets.stage.rig import Rig
from ladon.vision.frames.sources import open_frames
from tests.beads import bead_hand, painted_cutouts

PLUS = [[[0, 50], [100, 50]], [[50, 0], [50, 100]]]


def touches(path):
    return [np.array(list(run)) for down, run in groupby(path, lambda row: row[3]) if down]


@pytest.mark.parametrize("habit", ["plain", "hesitant", "low_lifts", "slow", "large"])
def test_the_finger_draws_each_stroke_on_the_skin_at_the_scenes_size(habit):
    scene = scene_of(habit, 3)
    path = fingertip_path(PLUS, scene)
    across, down = touches(path)
    assert across[[0, -1], :3] == pytest.approx(np.array([[-1, 0, 0], [1, 0, 0]]) * scene.size / 2)
    assert down[[0, -1], :3] == pytest.approx(np.array([[0, 1, 0], [0, -1, 0]]) * scene.size / 2)
    assert path[[0, -1], 2].min() > 0.05


def test_strokes_with_times_keep_them():
    first, second = touches(fingertip_path([[[0, 0, 5], [9, 0, 7]], [[0, 9, 7.2], [9, 9, 7.6]]], scene_of("plain", 1)))
    assert (len(first) / 15, len(second) / 15) == pytest.approx((2, 0.4), abs=0.15)


def test_a_seed_is_one_scene_under_every_habit():
    assert len({(scene_of(habit, 7).approach, scene_of(habit, 7).palm_skin) for habit in [*HABITS, "life"]}) == 1


@pytest.mark.parametrize("habit", ["finger_moves", "held_palm", "whole_table"])
def test_the_rendered_fingertip_is_where_the_truth_says(tmp_path, habit):
    scene = replace(scene_of(habit, 2), width=320, height=240, noise=0, smear=0, sway=0, distance=0.4)
    filmed = list(islice(Stage(Rig.load(bead_hand(tmp_path))).film(fingertip_path(PLUS, scene), scene), 30))
    image, truth = next(frame for frame in filmed if frame[1]["touching"])
    x, y = map(round, truth["drawer_px"][8])
    assert np.abs(image[y, x].astype(int) - filmed[0][0][y, x]).max() > 8


def test_the_command_films_a_collage_with_its_truth_and_keeps_what_is_there(tmp_path):
    command = [
        "stage",
        "film",
        tmp_path,
        "plain",
        "--collage",
        painted_cutouts(tmp_path),
        "--count",
        1,
        "--set",
        "fps=4",
    ]
    assert CliRunner().invoke(build_app(), list(map(str, command))).exit_code == 0
    truth, written = json.loads((tmp_path / "plain/0.json").read_bytes()), (tmp_path / "plain/0.mp4").stat().st_mtime_ns
    with open_frames(tmp_path / "plain/0.mp4") as frames:
        pairs = list(zip(frames, truth["frames"], strict=True))
    frame, known = next(pair for pair in pairs if pair[1]["touching"])
    blue, _, red = cv2.getRectSubPix(frame.image, (1, 1), known["drawer_px"][8])[0, 0]
    assert blue > red, "the pointer is painted blue, and the palm red"
    assert CliRunner().invoke(build_app(), list(map(str, command))).exit_code == 0
    assert (tmp_path / "plain/0.mp4").stat().st_mtime_ns == written


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["tired"], "no scene 'tired'"),
        (["life", "--set", "fsp=3"], "fps"),
        (["life", "--mesh", __file__], "not a hand"),
    ],
)
def test_the_command_names_what_is_wrong(tmp_path, options, cause):
    result = CliRunner().invoke(build_app(), ["stage", "film", str(tmp_path), *options])
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_building_the_hand_needs_annys_data(tmp_path):
    with pytest.raises(BadInput, match="folder named anny"):
        build_hand(tmp_path / "hand.npz", tmp_path)


def test_subdividing_rounds_a_cube():
    corners = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
    sides = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
    points, quads = _subdivided(corners, sides)
    assert (len(points), len(quads)) == (26, 24)
    assert points[:8] == pytest.approx(corners * 5 / 9)
