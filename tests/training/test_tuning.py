import io
import re

import pytest
from PIL import Image

from ladon.datasets.cards.deck import our_symbols
from ladon.datasets.errors import Conflict
from ladon.datasets.installing import install_command
from ladon.store.gesture_store import GestureStore
from ladon.store.model_store import ModelStore
from ladon.training.tuning import trials, tuning_run
from ladon.training.tuning.split import labelled_gestures, split
from ladon.training.tuning.summary import summary
from tests.gestures import SHAPES, entry


def drawn_by(*people, hands=1):
    """Every shape by each (writer, sitting)."""
    made = [
        entry(shape, writer, hand=(sitting, hand), sitting=sitting).gesture
        for writer, sitting in people
        for shape in SHAPES
        for hand in range(hands)
    ]
    return [gesture.stored_as(str(number)) for number, gesture in enumerate(made)]


@pytest.fixture
def quick(monkeypatch):
    pytest.importorskip("torch", reason="the train extra is not installed")
    monkeypatch.setattr(trials, "HELD_BACK_TRIALS", 30)
    monkeypatch.setattr(trials, "GENERAL_TRIALS", 20)


@pytest.fixture
def store(workspace):
    store = GestureStore(workspace.database)
    store.add_new(entry(shape, writer) for shape in SHAPES for writer in "ABC")
    return store


def test_no_writer_is_on_both_sides_and_the_same_are_held_back_when_more_is_drawn():
    people = [(writer, "today") for writer in "ABCDE"]
    sides = split(drawn_by(*people))
    held_back = {gesture.writer for gesture in sides.held_back}
    assert (sides.by, len(held_back), len(sides.learned)) == ("writer", 1, 20)
    assert held_back.isdisjoint(gesture.writer for gesture in sides.learned)
    assert {gesture.writer for gesture in split(drawn_by(*people, hands=2)).held_back} == held_back


@pytest.mark.parametrize(
    ("people", "by", "held_back"),
    [([("A", "mon"), ("A", "tue"), ("B", "mon")], "sitting", 10), ([("A", "mon")], "gesture", 2)],
)
def test_with_fewer_than_three_writers_it_splits_otherwise(people, by, held_back):
    sides = split(drawn_by(*people, hands=2))
    assert (sides.by, len(sides.held_back)) == (by, held_back)


def test_what_was_tracked_wrongly_is_tested_but_never_learned_and_the_rest_is_left_out(store):
    for writer in "ABC":
        store.add_new(entry(writer=writer, hand=mark, mark=mark) for mark in ("tracked_wrongly", "garbled"))
        store.add(entry(writer=writer, hand="new", label=None, suggested="ladon/star", suggested_by="person"))
    sides = split(labelled_gestures(store))
    assert [gesture.state for gesture in sides.learned] == ["confirmed"] * 10
    assert [gesture.verdict.mark for gesture in sides.held_back] == [None] * 5 + ["tracked_wrongly"]


def test_a_trial_has_five_symbols_and_never_pictures_one_by_a_held_back_gesture():
    made = [entry(shape, writer, label=shape).gesture for shape in SHAPES[:2] for writer in "ABC"]
    sides = split(made)
    asked = trials.held_back_trials(sides, list(our_symbols().values()), seed=1)
    assert len(asked) == 40
    for trial in asked:
        assert len({symbol.name for symbol in trial.card.symbols} | set(SHAPES[:2])) == 5
        assert not any(symbol.strokes == held.strokes for symbol in trial.card.symbols for held in sides.held_back)


def test_general_symbols_are_those_that_were_not_learned(monkeypatch):
    monkeypatch.setattr(trials, "GENERAL_TRIALS", 30)
    *learned, left = sorted({trial.label for trial in trials.general_trials([], seed=1)})
    learned += set(our_symbols()) - {left}
    assert {trial.label for trial in trials.general_trials(learned, seed=1)} == {left}


@pytest.mark.parametrize(
    ("held_back", "general", "expected"),
    [
        ((9, 8), {"mended": 0, "broken": 0}, "better"),
        ((9, 8), {"mended": 3, "broken": 4}, "better"),
        ((9, 9), {"mended": 4, "broken": 0}, "not_better"),
        ((9, 1), {"mended": 0, "broken": 3}, "worse_on_general"),
    ],
)
def test_a_model_must_be_better_on_held_back_writers_and_no_worse_in_general(held_back, general, expected):
    before, after = held_back
    assert tuning_run.verdict({"before": {"errors": before}, "after": {"errors": after}}, general) == expected


def test_too_few_gestures_and_a_missing_pytorch_are_told_apart(workspace, store, monkeypatch):
    monkeypatch.setattr(tuning_run, "has_pytorch", lambda: False)
    with pytest.raises(Conflict, match=re.escape(install_command("train"))):
        tuning_run.train(workspace)
    store.remove_writer("A")
    store.remove_writer("B")
    with pytest.raises(Conflict, match="there are 5 of 5"):
        tuning_run.train(workspace)


def test_a_run_resumes_reports_and_promotes_only_a_better_model(workspace, store, quick, monkeypatch):
    for writer in "ABC":
        store.add(entry("circle", writer, hand="lost", label="ladon/star", mark="tracked_wrongly"))
    models, shipped = ModelStore(workspace.data_dir, workspace.database), workspace.recogniser.matcher.version

    def interrupt(share, stage):
        if stage == "testing":
            with pytest.raises(Conflict, match="already under way"):
                tuning_run.train(workspace, steps=2)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tuning_run.train(workspace, steps=2, progress=interrupt)
    assert models.versions() == []

    stages = set()
    report = tuning_run.train(workspace, steps=2, progress=lambda share, stage: stages.add(stage))
    assert report["resumed"]
    assert "learning" not in stages
    assert report["held_back"]["after"] == report["held_back"]["before"] == {"errors": 5, "tracker_errors": 5}
    assert report["export_difference"] < 1e-3
    assert (report["verdict"], workspace.recogniser.matcher.version) == ("not_better", shipped)
    assert f"so {shipped} goes on serving" in summary(report)
    assert Image.open(io.BytesIO(models.picture("tuned-1").read_bytes())).format == "PNG"

    monkeypatch.setattr(tuning_run, "verdict", lambda *tests: "better")
    again = tuning_run.train(workspace, steps=2)
    assert (again["resumed"], again["promoted"], workspace.recogniser.matcher.version) == (False, True, "tuned-2")
    assert again["export_difference"] == report["export_difference"]


def test_the_confusion_matrix_has_a_row_for_what_was_drawn(quick):
    from ladon.training.tuning.confusion import confusion_matrix

    assert confusion_matrix(["a", "b"], "aaabz", "abzbz").tolist() == [[1, 1, 1], [0, 1, 0]]
