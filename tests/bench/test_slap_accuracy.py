import json

import numpy as np
import pytest
from typer.testing import CliRunner

from ladon.bench.slap.slap_scenes import SlapScene
from ladon.cli import build_app
from tests.vision.slaps import cartoon_slap, write_video


@pytest.mark.parametrize("seed", range(10))
def test_each_hand_reaches_the_pile_when_its_scene_says_and_lies_on_those_before_it(seed):
    scene = SlapScene(seed)
    for hand in scene.hands:
        assert hand.place(hand.lands) == pytest.approx(hand.end, abs=0.004)
        assert np.linalg.norm(hand.place(0) - hand.end) > 0.05
    heights = [scene.hands[seat].end[2] for seat in scene.order]
    assert heights == sorted(heights)


def test_the_benchmark_counts_right_and_wrong_calls_against_each_seeds_truth(tmp_path):
    for seed, honest in [(1, True), (2, False)]:
        order = SlapScene(seed).order[:: 1 if honest else -1]
        landings = [0.7 if seat == order[-1] else 0.4 for seat in range(len(order))]
        write_video(cartoon_slap(landings), tmp_path / f"{seed}.mp4")
    result = CliRunner().invoke(build_app(), ["bench", "slap", str(tmp_path), "--seed", "1", "--count", "2", "--json"])
    report = json.loads(result.stdout)
    assert report["groups"]["all"] == {"slaps": 2, "right": 1, "abstained": 0, "wrong": 1}
    assert report["wrong_seeds"] == [2]


@pytest.mark.parametrize(
    ("options", "cause"), [([], "give --stage"), (["--stage", "nowhere"], "`ladon stage hand` builds")]
)
def test_a_missing_clip_needs_a_stage(tmp_path, options, cause):
    result = CliRunner().invoke(build_app(), ["bench", "slap", str(tmp_path), *options])
    assert result.exit_code == 2
    assert cause in result.stderr
