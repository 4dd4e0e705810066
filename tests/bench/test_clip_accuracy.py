import gzip
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from ladon.bench.tracking.clip_accuracy import evaluate_clips
from ladon.bench.tracking.faithfulness import is_faithful
from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.demo_round import CARD, CLIPS
from ladon.referee.recogniser import Recogniser

FRAMES = json.loads(gzip.decompress((Path(__file__).parents[1] / "vision/link-1.truth.json.gz").read_bytes()))["frames"]
FACE = [[[3, 2]], [[7, 2]], [[1, 6], [5, 9], [9, 6]]]


@pytest.mark.parametrize(
    ("found", "faithful"),
    [
        ([(np.array(stroke) * 3 + 40).tolist() for stroke in FACE[::-1]], True),
        ([[[3, 2], [7, 2]], FACE[2]], False),
        (FACE[2:], False),
        ([[[x, -y] for x, y in stroke] for stroke in FACE], False),
    ],
    ids=["moved and in another order", "the eyes joined", "the eyes lost", "upside down"],
)
def test_a_replay_is_faithful_only_with_the_same_ink(found, faithful):
    assert is_faithful(found, FACE) == faithful


def test_a_sittings_marks_are_read_and_a_drawing_in_a_take_of_none_counts_as_made_up(tmp_path):
    marked = [{"touching": f["touching"], "palm_px": f["palm_px"], "tip_px": f["drawer_px"][8]} for f in FRAMES]
    marked[len(marked) // 2]["palm_px"] = None
    for name, answer, frames in [("marked", 3, marked), ("idle", None, None)]:
        shutil.copy(CLIPS[0], tmp_path / f"{name}.mp4")
        truth = {"card": json.loads(CARD.read_bytes()), "answer": answer, "frames": frames}
        (tmp_path / f"{name}.json").write_text(json.dumps(truth))
    report = evaluate_clips(sorted(tmp_path.glob("*.mp4")), Recogniser(), CardLibrary())
    figures = report.to_json()
    assert [figures[key] for key in ("clips", "accuracy", "idle_clips", "made_up", "faithful")] == [1, 1, 1, 1, None]
    assert figures["tip_found"] > 0.9
    assert "made up in 1 clips" in report.to_text()
