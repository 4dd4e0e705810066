from dataclasses import replace

import pytest

from ladon.datasets.gestures.gesture import Verdict
from ladon.labelling.collecting import queue_played
from ladon.labelling.review import CheckResult, check_store
from ladon.store.gesture_store import Added, Entry, GestureStore
from tests.gestures import SHAPES, entry, strokes_of

NAMES = [f"ladon/{shape}" for shape in SHAPES]


@pytest.fixture
def store(workspace):
    return GestureStore(workspace.database)


def played(shape, answer):
    return {"strokes": strokes_of(shape, answer), "writer": "Аня", "suggested": answer, "candidates": NAMES}


def test_a_players_answer_is_suggested_and_one_that_the_model_disbelieves_comes_first(workspace, store):
    drawings = [played("star", "ladon/star"), played("star", "ladon/circle"), played("plus", None)]
    assert queue_played(workspace, drawings) == Added(3, 0)
    assert queue_played(workspace, drawings) == Added(0, 3)

    first, *rest = store.page("waiting", 10)
    assert (first.gesture.suggested, first.gesture.suggested_by) == ("ladon/circle", "person")
    assert first.certainty < 0.1 < min(found.certainty for found in rest)
    suggestions = {(found.gesture.suggested, found.gesture.suggested_by) for found in rest}
    assert suggestions == {("ladon/star", "person"), ("ladon/plus", "model")}
    assert store.total().confirmed == 0


def test_a_check_points_out_a_mislabel_and_a_copy_and_changes_no_label(workspace, store):
    store.add_new(entry(shape, label=shape, hand=hand) for shape in SHAPES for hand in range(3))
    wrong = store.add(entry("star", label="circle", hand="tired")).gesture
    original = store.add(entry("plus", label="plus", hand="once")).gesture
    moved = [[[300 * x + 7, 300 * y - 2] for x, y in stroke] for stroke in original.drawn]
    copy = store.add(Entry(replace(original, drawn=moved, writer="Боря", id=None))).gesture

    assert store.unchecked_revision() is not None
    assert check_store(workspace) == CheckResult(mislabels=1, duplicates=1)
    assert store.unchecked_revision() is None
    doubts = {found.gesture.id: found.doubt for found in store.page("doubted", 10)}
    assert doubts[copy.id] == {"duplicate_of": original.id}
    assert doubts[wrong.id]["looks_like"] in ("star", "ladon/star")
    assert store.get(wrong.id).gesture == wrong

    store.decide(wrong.id, Verdict("circle"))
    assert check_store(workspace) == CheckResult(mislabels=0, duplicates=1)


def test_a_check_suggests_labels_that_were_confirmed_since(workspace, store):
    knot = [[[0, 0], [9, 1], [2, 7], [8, 9], [5, -3], [-2, 5]], [[12, 0], [12, 9], [15, 4]]]
    waiting = store.add(Entry(replace(entry(label=None).gesture, drawn=knot))).gesture
    similar = [[[x + y / 12, y] for x, y in stroke] for stroke in knot]
    store.add(Entry(replace(entry(label="knot").gesture, drawn=similar)))
    check_store(workspace)
    renewed = store.get(waiting.id).gesture
    assert (renewed.label, renewed.suggested, renewed.candidates[0]) == (None, "knot", "knot")
