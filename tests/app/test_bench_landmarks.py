import gzip
import json
from pathlib import Path

from ladon.datasets.demo_round import CARD, DRAWN

TRUTH = Path(__file__).parents[1] / "vision/link-1.truth.json.gz"


def test_true_joints_are_read_and_a_wrong_answer_counts_against_them(ladon, tmp_path):
    truth = json.loads(gzip.decompress(TRUTH.read_bytes())) | {"card": json.loads(CARD.read_bytes())}
    for answer in (DRAWN[0], DRAWN[0] % 5 + 1):
        (tmp_path / f"{answer}.json").write_text(json.dumps(truth | {"answer": answer}))
    report = ladon.json("bench", "landmarks", "--clips", tmp_path)
    assert report == {"clips": 2, "right": 0.5, "sure_and_wrong": 0.5, "missed": 0, "split": 0}


def test_a_folder_with_no_clips_is_refused(ladon, tmp_path):
    assert "no clips here" in ladon.refusal("bench", "landmarks", "--clips", tmp_path)
