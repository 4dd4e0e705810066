"""The model card's example, which uses the ONNX file with none of our code."""

import re
from pathlib import Path

import pytest

from ladon.models.matcher.matching import Matcher
from tests.models.sketches import SHAPES, turned

ROOT = Path(__file__).parents[2]


def test_the_example_prints_what_it_says_and_scores_as_the_matcher_does(monkeypatch, capsys):
    page = (ROOT / "docs/model-card.md").read_text("utf-8")
    ((code, printed),) = re.findall(r"^```python\n(.*?)^```\n```text\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    assert set(re.findall(r"^(?:import|from) (\w+)", code, re.MULTILINE)) == {"json", "numpy", "onnxruntime"}
    monkeypatch.chdir(ROOT)
    example = {}
    exec(code, example)
    assert capsys.readouterr().out == printed

    many_dots = [[[number % 20, number // 20]] for number in range(300)]
    drawings = [*(SHAPES[name] for name in ("f", "spiral", "exclamation", "dots")), turned(SHAPES["f"], 70), many_dots]
    embedded = [*map(example["embed"], drawings)]
    scores = [example["score"](drawing, symbol) for drawing in embedded for symbol in embedded]
    assert scores == pytest.approx(Matcher.load().similarities(drawings, drawings).ravel(), abs=1e-3)
