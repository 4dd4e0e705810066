"""The training code, run for a few steps on stand-ins for the hand's mesh and for the photographs."""

import gzip
import json
import shutil
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from ladon.cli import build_app
from ladon.datasets.demo_round import CLIPS
from ladon.datasets.stage.rig import Rig
from ladon.models import fingertip, touch
from ladon.models.runtime import networks_in
from ladon.training.tracker import sprites
from ladon.training.tracker.clip_stills import clip_stills, corrected_clips
from ladon.training.tracker.cutouts import cut_out_hands
from ladon.training.tracker.montage import Montage
from ladon.training.tracker.stills import Studio
from ladon.training.tracker.tracker_noise import Tracked, as_tracked
from ladon.vision.frames.affine import Affine
from tests.beads import bead_hand, painted_cutouts

VISION = Path(__file__).parents[1] / "vision"


@pytest.fixture(autouse=True)
def _few_grounds(monkeypatch):
    monkeypatch.setattr(sprites, "_GROUNDS", 12)


@pytest.fixture(scope="module")
def mesh(tmp_path_factory):
    return bead_hand(tmp_path_factory.mktemp("mesh"))


@pytest.fixture(scope="module")
def stills(mesh):
    return list(islice(Studio(Rig.load(mesh)).stills(np.random.default_rng(0)), 24))


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """A sitting of one corrected take."""
    folder = tmp_path_factory.mktemp("sittings")
    (folder / "one").mkdir()
    frames = json.loads(gzip.decompress((VISION / "link-1.truth.json.gz").read_bytes()))["frames"]
    marked = [{"touching": f["touching"], "palm_px": f["palm_px"], "tip_px": f["drawer_px"][8]} for f in frames[:85]]
    shutil.copy(CLIPS[0], folder / "one/take.mp4")
    (folder / "one/take.json").write_text(json.dumps({"frames": marked}))
    return folder


def test_a_still_has_the_finger_where_its_truth_says(stills):
    tips = [(still.hand, still.hand.place.inverse(still.hand.joints[8])) for still in stills]
    alphas = [hand.picture[round(tip.imag), round(tip.real), 3] for hand, tip in tips if abs(tip - 88 - 88j) < 80]
    assert len(alphas) > 12
    assert np.mean(np.array(alphas) > 0) > 0.9, "but for a few that the palm hides"


@pytest.mark.parametrize("lens", [fingertip.OVERVIEW, fingertip.CLOSE_UP], ids=["overview", "close-up"])
def test_a_montage_keeps_the_tip_on_the_hand_however_it_is_turned_or_mirrored(stills, tmp_path, lens):
    examples = Montage(lens, painted_cutouts(tmp_path)).examples(stills, 80, np.random.default_rng(0))
    in_view = [(*example.joints[1, :, 8], example.cover[0].reshape(16, 16)) for example in examples]
    covers = [cover[int(y + 0.5) // 4, int(x + 0.5) // 4] for x, y, cover in in_view if 0 < x < 63 and 0 < y < 63]
    assert 30 < len(covers) < 80
    assert np.mean(np.array(covers) > 0.15) > 0.9


@pytest.mark.parametrize("rendered", [False, True], ids=["corrected", "rendered"])
def test_a_clips_frames_are_shown_with_their_tips_where_the_shipped_network_sees_them(clips, tmp_path, rendered):
    (clip,) = corrected_clips(clips)
    if rendered:
        clip = Path(shutil.copy(clip, tmp_path))
        clip.with_suffix(".json").write_bytes(gzip.decompress((VISION / "link-1.truth.json.gz").read_bytes()))
    montage, rng = Montage(fingertip.CLOSE_UP, tmp_path), np.random.default_rng(0)
    real = [montage.of_a_frame(still, rng) for still in clip_stills(clip) if not still.height]
    found = [fingertip.close_up(*np.dsplit(e.pictures.transpose(1, 2, 0), 2)) for e in real]
    assert len(real) > 5
    assert np.isnan([example.cover for example in real]).all()
    assert np.median([abs(tip.at - complex(*e.joints[1, :, 8])) for tip, e in zip(found, real, strict=True)]) < 3


def test_a_photographed_hand_is_cut_out_with_its_joints_and_a_fist_is_no_palm(tmp_path):
    (tmp_path / "palms").mkdir()
    for name in ("5_11111_9.jpg", "0_00000_0.jpg"):
        shutil.copy(VISION / "counting" / name, tmp_path / "palms")
    cut_out_hands(tmp_path, tmp_path / "out", lambda *_: None)
    (palm,) = sprites.cut_outs(tmp_path / "out/palms")
    centre = palm.place.inverse(0j)
    assert palm.picture[round(centre.imag), round(centre.real), 3] == 255
    assert 0.05 < np.mean(palm.picture[..., 3] > 127) < 0.25


def test_a_photographed_face_lies_behind_some_palms_and_is_no_hand(stills, tmp_path):
    (tmp_path / "faces").mkdir()
    cv2.imwrite(str(tmp_path / "faces/head.png"), np.full((90, 70, 3), 128, np.uint8))
    cut_out_hands(tmp_path, tmp_path / "out", lambda *_: None)
    (face,) = sprites.faces(tmp_path / "out/faces")
    assert face.seen(Affine(1, 0), 1).ravel().tolist() == [128, 128, 128, 255]
    assert not face.picture[0, 0].any()

    def examples():
        return Montage(fingertip.OVERVIEW, tmp_path / "out").examples(stills, 30, np.random.default_rng(0))

    plain = examples()
    cv2.imwrite(str(tmp_path / "out/faces/faces-head.jpg"), np.eye(90, dtype=np.uint8)[..., None].repeat(3, 2) * 255)
    pairs = list(zip(plain, examples(), strict=True))
    assert 0 < sum(not np.array_equal(one.pictures, other.pictures) for one, other in pairs) < 15
    assert all(np.array_equal(one.cover, other.cover) for one, other in pairs)


def test_a_filmed_paths_variations_keep_its_flow_and_its_truth_with_it():
    pytest.importorskip("torch", reason="needs the train extra")
    from ladon.training.tracker.train_touch import _varied

    times, cue, rng = np.arange(40) / 15, np.full(40, 0.02), np.random.default_rng(0)
    path = 0.3 * np.exp(2j * times)
    steps = np.append(np.nan, np.diff(path))
    seen = touch.TipPath(times, path, cue, cue, cue, steps, steps, cue, cue, 0, 1)
    varied = [_varied(Tracked(seen, times, path, (times < 1).astype(float), 0 * times, True), rng) for _ in range(20)]
    assert {one.ink[0] for one in varied} == {0, 1}, "some are backwards"
    for one in varied:
        assert (np.diff(one.times) > 0).all()
        assert one.seen.places == pytest.approx(np.interp(one.seen.times, one.times, one.path))
        assert one.seen.steps[1:] == pytest.approx(np.diff(one.path), rel=0.15)


@pytest.mark.slow
def test_the_command_writes_the_networks_and_a_second_run_redoes_nothing(mesh, clips, tmp_path):
    pytest.importorskip("torch", reason="needs the train extra")
    strokes = tmp_path / "strokes.jsonl"
    row = {"label": "L", "writer": "a", "group": "g", "split": "train", "strokes": [[[0, 0], [0, 9], [5, 9]]]}
    strokes.write_text(json.dumps(row))
    command = ["train-tracker", strokes, "--mesh", mesh, "--clips", clips, "--out", tmp_path, "--scale", "0.0001"]

    def run():
        result = CliRunner().invoke(build_app(), list(map(str, command)))
        assert result.exit_code == 0, result.output
        return {path.name: path.stat().st_mtime_ns for path in tmp_path.glob("*.pt")}

    first = run()
    assert len(first) == 3
    assert run() == first
    picture = np.zeros((fingertip.SIZE, fingertip.SIZE, 3), np.uint8)
    with networks_in(tmp_path):
        assert fingertip.overview(picture, picture, 1).palm.shape == (21,)
        assert np.isfinite(fingertip.close_up(picture, picture).at)
        assert 0 <= touch.read_touch(as_tracked(np.zeros((9, 4)), 15, False, np.random.default_rng(0)).seen).drawn <= 1
