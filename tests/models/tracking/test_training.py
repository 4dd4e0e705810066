"""The training code, run for a few steps on a stand-in for the hand's mesh."""

import json
from itertools import islice

import numpy as np
import pytest
from typer.testing import CliRunner

from ladon.cli import build_app
from ladon.models.runtime import open_session
from ladon.models.tracking import fingertip, touch
from ladon.models.tracking.puppet import Puppet

pytest.importorskip("torch", reason="needs the train extra")
moderngl = pytest.importorskip("moderngl", reason="needs the train extra")


@pytest.fixture(scope="module")
def mesh(tmp_path_factory):
    """A hand of beads: an octahedron at each joint."""
    try:
        moderngl.create_standalone_context(backend="egl").release()
    except Exception as error:
        pytest.skip(f"needs an EGL driver: {error}")
    joints = np.array([[0, 0, 0]] + [[0.02 * f - 0.04, 0.095 + 0.025 * k, 0] for f in range(5) for k in range(4)])
    corners = np.vstack([np.eye(3), -np.eye(3)]) * 0.01
    sides = np.array([[0, 1, 2], [1, 3, 2], [3, 4, 2], [4, 0, 2], [1, 0, 5], [3, 1, 5], [4, 3, 5], [0, 4, 5]])
    bones = [0] + [1 + 3 * finger + min(k, 2) for finger in range(5) for k in range(4)]
    path = tmp_path_factory.mktemp("mesh") / "hand.npz"
    np.savez(
        path,
        joints=joints,
        vertices=(joints[:, None] + corners).reshape(-1, 3),
        faces=np.vstack([sides + 6 * bead for bead in range(21)]),
        weights=np.eye(17)[np.repeat(bones, 6)],
        nail=np.zeros(126),
    )
    return path


def test_a_still_has_the_finger_where_its_truth_says(mesh, monkeypatch):
    from ladon.models.tracking import stills

    monkeypatch.setattr(stills, "_backdrop", lambda rng: np.zeros((stills.STILL_SIZE, stills.STILL_SIZE, 3)))
    rendered = islice(stills.Studio(Puppet(mesh)).stills(np.random.default_rng(0)), 24)
    in_view = [(picture, x, y) for picture, (x, y, *_) in rendered if 0 < x < 70 and 0 < y < 70]
    assert len(in_view) > 12
    assert all(picture[round(y), round(x)].any() for picture, x, y in in_view)


def test_the_command_writes_both_networks_and_a_second_run_redoes_nothing(mesh, tmp_path):
    strokes = tmp_path / "strokes.jsonl"
    row = {"label": "L", "writer": "a", "group": "g", "split": "train", "strokes": [[[0, 0], [0, 9], [5, 9]]]}
    strokes.write_text(json.dumps(row))
    command = ["train-tracker", str(strokes), "--mesh", str(mesh), "--out", str(tmp_path), "--scale", "0.0003"]
    first, second = (CliRunner().invoke(build_app(), command) for _ in range(2))
    assert (first.exit_code, second.exit_code) == (0, 0), first.output
    assert "step" in first.stderr
    assert "step" not in second.stderr
    picture = np.zeros((1, 3, fingertip.SIZE, fingertip.SIZE), np.float32)
    assert open_session(tmp_path / "fingertip.onnx").run(None, {"picture": picture})[0].shape == (1, 6, 256)
    path = np.zeros((1, touch.FEATURES, 7), np.float32)
    assert open_session(tmp_path / "touch.onnx").run(None, {"path": path})[0].shape == (1, 7)
