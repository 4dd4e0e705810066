import json

import pytest
from typer.testing import CliRunner

from ladon.bench.own_gestures import evaluate_gestures
from ladon.cli import build_app
from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.episodes import read_rows
from ladon.models.matcher.matching import Matcher
from tests.models.sketches import PLAIN, stroke_lines


@pytest.fixture
def file(tmp_path):
    """The test split is easy. In the train split, every label is the same star."""
    stars = [
        line.replace('"star"', f'"{label}"') for label in "abcde" for line in stroke_lines(["star"], split="train")
    ]
    path = tmp_path / "strokes.jsonl"
    path.write_text("\n".join(stroke_lines([*PLAIN, "level"]) + stars))
    return path


def evaluate_strokes(file, matcher, **options):
    return evaluate_gestures(file.name, read_rows(file), matcher, **options).alone


def test_the_report_has_each_variant_beside_dollar_p(file):
    report = evaluate_strokes(file, Matcher.load(), count=20)
    found = report.to_json()
    assert (found["split"], found["episodes"], found["accuracy"], found["confusions"]) == ("test", 20, 1, [])
    assert list(found["variants"]) == ["as_drawn", "shuffled", "turned", "pictures", "camera_noise"]
    assert all(variant["accuracy"] >= 0.9 for variant in found["variants"].values())
    assert found["variants"]["turned"]["dollar_p"] < 0.9 <= found["variants"]["as_drawn"]["dollar_p"]
    assert found["off_card_sure"] <= 0.1 < 0.7 <= found["restart_flagged"]
    assert "Turned by any angle" in report.to_text()


def test_labels_that_cannot_be_told_apart_show_as_confusions(file):
    found = evaluate_strokes(file, Matcher.load(), count=10, split="train").to_json()
    assert found["accuracy"] < 0.7
    assert found["off_card_sure"] is None
    assert sum(confusion["count"] for confusion in found["confusions"]) >= 3


def test_a_split_that_is_not_there_is_named(file):
    with pytest.raises(BadInput, match=r"strokes\.jsonl has no labelled drawings in a split named dev"):
        evaluate_strokes(file, Matcher.load(), split="dev")


def test_the_benchmark_runs_with_no_data():
    result = CliRunner().invoke(build_app(), ["bench", "matcher", "--count", "20", "--json"])
    assert json.loads(result.stdout).keys() == {"drawings", "ladon_ms", "dollar_p_ms", "ratio"}
