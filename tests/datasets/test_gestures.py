from dataclasses import replace

import pytest

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.gesture import Gesture, Verdict, identify

TWO_STROKES = [[[0, 0], [1, 1], [2, 2]], [[5, 0], [6, 1]]]
WAITING = Gesture(TWO_STROKES, "Аня", suggested="a", suggested_by="model").stored_as("1")


def test_a_trim_counts_through_the_strokes_and_keeps_the_drawing():
    assert WAITING.decided(Verdict("a", trim=(2, 4))).strokes == [[[2, 2]], [[5, 0]]]
    assert WAITING.decided(Verdict("a", trim=(3, 5))).strokes == [[[5, 0], [6, 1]]]
    assert WAITING.decided(Verdict("a", trim=(3, 5))).drawn == TWO_STROKES


@pytest.mark.parametrize("trim", [(2, 2), (3, 1), (-1, 2), (0, 6)])
def test_a_trim_must_keep_a_point_that_exists(trim):
    with pytest.raises(BadInput, match="5 points"):
        WAITING.decided(Verdict("a", trim=trim))


def test_undo_walks_back_one_verdict_at_a_time_and_the_history_keeps_all():
    gesture = WAITING.decided(Verdict("a")).decided(Verdict("b")).undone().decided(Verdict(mark="garbled"))
    assert gesture.undone().verdict == Verdict("a")
    first = gesture.undone().undone()
    assert first.state == "waiting"
    assert first.undone() is None
    assert [change.verdict.label for change in first.history] == [None, "a", "b", "a", None, "a", None]


def test_a_suggestion_is_not_a_label():
    row = WAITING.to_json()
    assert (row["label"], row["suggested"], row["confirmed"], row["labelled_by"]) == (None, "a", False, "model")
    assert WAITING.decided(Verdict("a")).to_json()["labelled_by"] == "person"


def test_keeping_a_label_on_a_second_look_vouches_for_it():
    once = WAITING.decided(Verdict("a"))
    assert not once.vouched_for
    assert once.decided(Verdict("a")).vouched_for
    assert not once.decided(Verdict("a")).undone().vouched_for


def test_an_id_is_believed_only_on_the_drawing_that_it_was_made_for():
    original = Gesture(TWO_STROKES, "Аня", Verdict("a"))
    exported = replace(original, id=identify(original))
    assert identify(replace(exported, verdict=Verdict("b"))) == exported.id
    assert identify(replace(exported, drawn=[[[9, 9]]])) != exported.id
    assert identify(replace(original, id=exported.id[:20] + "/../../x")) == exported.id


def test_an_id_ignores_how_numbers_are_spelled_and_what_a_model_guessed():
    assert identify(Gesture([[[1, 0]]])) == identify(Gesture([[[1.0, -0.0]]], suggested="a", suggested_by="model"))
