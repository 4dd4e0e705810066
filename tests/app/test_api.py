"""The Python API, and the examples of it in the docs."""

import doctest
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import typer.main

import ladon
from ladon.cli import build_app
from ladon.datasets.demo_round import CARD, CLIPS
from tests.landmarks import SIZE, triangle_frames

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def referee():
    return ladon.Referee()


def test_the_examples_in_the_docs(tmp_path, monkeypatch):
    for file in [CARD, *CLIPS]:
        shutil.copy(file, tmp_path)
    shutil.copy(next((ROOT / "tests/vision/counting").glob("2_01100_*.jpg")), tmp_path / "hand.jpg")
    (tmp_path / "track.json").write_text(json.dumps(triangle_frames(change=lambda hand: hand / SIZE)))
    monkeypatch.chdir(tmp_path)
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL))
    failed, tried = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(examples, {}, "docs", None, 0))
    assert (failed, tried > 10) == (0, True)


def test_every_public_name_resolves_and_is_in_the_docs():
    docs = (ROOT / "docs/python.md").read_text("utf-8")
    for name in ladon.__all__:
        assert getattr(ladon, name).__name__ == name
        assert f"`{name}" in docs
    assert set(ladon.__all__) <= set(dir(ladon))
    assert not hasattr(ladon, "Referree")


def test_the_rules_and_the_help_text_load_nothing_heavy():
    script = (
        "import sys, ladon.rules.match, ladon.cli; ladon.cli.build_app();"
        "print(*{'numpy', 'cv2', 'av', 'onnxruntime', 'sqlalchemy', 'fastapi', 'torch'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"


def test_every_command_is_in_the_docs():
    docs = (ROOT / "docs/cli.md").read_text("utf-8")
    assert [name for name in typer.main.get_command(build_app()).commands if f"`ladon {name}" not in docs] == []


def test_a_card_may_be_given_in_any_of_its_forms(referee):
    card = referee.card(CARD)
    assert referee.card(str(CARD)) == referee.card(card.to_json()) == referee.card(card) == card
    assert referee.card("blue-02") == referee.cards("blue")[1]


def test_strokes_may_be_arrays(referee):
    strokes = referee.card(CARD).symbols[3].strokes
    assert referee.recognize(CARD, [np.array(stroke, np.float32) for stroke in strokes]).symbol == 4


def test_a_data_folders_cards_are_used(workspace):
    workspace.library.save(workspace.library.get("blue-01"), "ours")
    with ladon.Referee(workspace.data_dir) as referee:
        assert referee.recognize("ours", referee.card("ours").symbols[1].strokes).symbol == 2


def test_frames_of_ones_own(referee):
    dark = [ladon.Frame(np.zeros((48, 64, 3), np.uint8), t=0)] * 3
    assert referee.recognize_video("blue-01", dark).reason == "too_dark"


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda referee: referee.recognize("blue-01", [[[0, float("nan")]]]), "NaN"),
        (lambda referee: referee.card(ladon.Card(())), "five"),
        (lambda referee: referee.card("x" * 5000), "no card"),
        (lambda referee: referee.recognize_video("blue-01", CLIPS[0], surface="Palm"), "surface"),
        (lambda referee: referee.recognize_video("blue-01", [np.zeros((8, 8, 3), np.uint8)]), "Frame"),
        (lambda referee: referee.score_round("blue-01", CLIPS, die=7), "1 to 5"),
        (lambda referee: referee.score_round("blue-01", [], die=1), "at least one"),
        (lambda referee: ladon.count_fingers(np.zeros((8, 8))), "BGR"),
        (lambda referee: ladon.count_fingers("gone.jpg"), "gone.jpg"),
        (lambda referee: ladon.count_fingers(b"hello"), "not a picture"),
    ],
)
def test_bad_arguments_raise_bad_input(referee, call, words):
    with pytest.raises(ladon.BadInput, match=words):
        call(referee)


def test_the_help_shows_every_command_once_under_a_heading(ladon):
    _, *groups = ladon("--help").stdout.partition("\nPlay:\n")
    shown = re.findall(r"^  (\S+)", "".join(groups), re.MULTILINE)
    assert sorted(shown) == sorted(typer.main.get_command(build_app()).commands)
