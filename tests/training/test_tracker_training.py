"""The training code, run for a few steps on stand-ins for the hand's mesh and for the photographs."""

import gzip
import json
import shutil
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from ladon.cli import build_app
from ladon.datasets.demo_round import CLIPS
from ladon.datasets.stage.rig import Rig
from ladon.models import fingertip, touch
from ladon.models.runtime import open_session
from ladon.training.tracker import sprites
from ladon.training.tracker.corrected_stills import corrected_stills
from ladon.training.tracker.cutouts import cut_out_hands
from ladon.training.tracker.montage import Montage
from ladon.training.tracker.puppet import Puppet
from ladon.training.tracker.rehearsal import Rehearsal
from ladon.training.tracker.stills import Studio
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
    return list(islice(Studio(Puppet(Rig.load(mesh))).stills(np.random.default_rng(0)), 24))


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
    in_view = [still for still in stills if abs(still.tip - fingertip.MIDDLE) < 65]
    assert len(in_view) > 12
    assert all(still.hand[round(still.tip.imag), round(still.tip.real), 3] for still in in_view)


@pytest.mark.parametrize("lens", [fingertip.OVERVIEW, fingertip.CLOSE_UP], ids=["overview", "close-up"])
def test_a_montage_keeps_the_tip_on_the_hand_however_it_is_turned_or_mirrored(stills, tmp_path, lens):
    montage, rng = Montage(lens, stills, painted_cutouts(tmp_path)), np.random.default_rng(0)
    examples = [montage.example(rng) for _ in range(80)]
    in_view = [(*example.truth[:2], example.cover) for example in examples]
    covers = [cover[int(y) // 4, int(x) // 4, 0] for x, y, cover in in_view if 0 < x < lens.size and 0 < y < lens.size]
    assert 50 < len(covers) < 80
    assert np.mean(np.array(covers) > 0.15) > 0.9


def test_corrected_frames_are_shown_with_their_tips_where_the_shipped_network_sees_them(stills, clips, tmp_path):
    touching = [still for still in corrected_stills(clips) if not still.height]
    assert len(touching) > 5
    montage, rng = Montage(fingertip.CLOSE_UP, stills, tmp_path, touching), np.random.default_rng(0)
    real = [example for example in (montage.example(rng) for _ in range(80)) if np.isnan(example.cover).all()]
    found = [fingertip.find_fingertip(fingertip.CLOSE_UP, *np.dsplit(e.pictures.transpose(1, 2, 0), 2)) for e in real]
    assert len(real) > 4
    assert np.median([abs(tip.at - complex(*e.truth[:2])) for tip, e in zip(found, real, strict=True)]) < 3


def test_a_photographed_hand_is_cut_out_with_its_joints_and_a_fist_is_no_palm(tmp_path):
    (tmp_path / "palms").mkdir()
    for name in ("5_11111_9.jpg", "0_00000_0.jpg"):
        shutil.copy(VISION / "counting" / name, tmp_path / "palms")
    cut_out_hands(tmp_path, tmp_path / "out", lambda *_: None)
    (palm,) = sprites.real_palms(tmp_path / "out")
    assert palm.picture[round(palm.origin.imag), round(palm.origin.real), 3] == 255
    assert 0.05 < np.mean(palm.picture[..., 3] > 127) < 0.25


def test_a_rehearsals_variations_keep_its_flow_and_its_truth_with_its_path():
    times = np.arange(40) / 15
    path = 0.3 * np.exp(2j * times)
    seen = touch.Sightings(times, path, np.append(np.nan, np.diff(path)), *np.full((3, 40), 0.02))
    rng = np.random.default_rng(0)
    varied = [Rehearsal(seen, times, path, (times < 1).astype(float)).varied(rng) for _ in range(20)]
    assert {one.touching[0] for one in varied} == {0, 1}, "some are backwards"
    for one in varied:
        assert (np.diff(one.times) > 0).all()
        assert one.seen.places == pytest.approx(np.interp(one.seen.times, one.times, one.path))
        assert one.seen.steps[1:] == pytest.approx(np.diff(one.path), rel=0.1)


def test_the_command_writes_the_networks_and_a_second_run_redoes_nothing(mesh, clips, tmp_path):
    pytest.importorskip("torch", reason="needs the train extra")
    strokes = tmp_path / "strokes.jsonl"
    row = {"label": "L", "writer": "a", "group": "g", "split": "train", "strokes": [[[0, 0], [0, 9], [5, 9]]]}
    strokes.write_text(json.dumps(row))
    command = ["train-tracker", strokes, "--mesh", mesh, "--clips", clips, "--out", tmp_path, "--scale", "0.0003"]

    def run():
        result = CliRunner().invoke(build_app(), list(map(str, command)))
        assert result.exit_code == 0, result.output
        return {path.name: path.stat().st_mtime_ns for path in tmp_path.glob("*.pt")}

    first = run()
    assert len(first) == 6
    assert run() == first
    for lens in (fingertip.OVERVIEW, fingertip.CLOSE_UP):
        pictures = np.zeros((1, 6, lens.size, lens.size), np.float32)
        (answers,) = open_session(tmp_path / f"{lens.name}.onnx").run(None, {"pictures": pictures})
        assert answers.shape == (1, fingertip.ANSWERS, len(lens.cells))
    path = np.zeros((1, touch.FEATURES, 16), np.float32)
    assert open_session(tmp_path / "touch.onnx").run(None, {"path": path})[0].shape == (1, 3, 16)
