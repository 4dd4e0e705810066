import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from ladon.datasets.cards.card import parse_card
from ladon.datasets.errors import BadInput, Conflict, NotFound
from ladon.datasets.gestures.gesture import Verdict
from ladon.models.matcher import negatives
from ladon.referee import active_model
from ladon.referee.recogniser import Recogniser
from ladon.referee.workspace import Workspace
from ladon.store.gesture_store import GestureStore
from ladon.training.tuning import versions
from ladon.vision.drawing import Drawing
from tests.gestures import add_model, card_json, corrupt, entry, strokes_of
from tests.servers import wait_until

CARD = parse_card(card_json())
HOUSE = strokes_of("house", "a guest")
"""It is not on the card, so only examples can make it one of its symbols."""


@pytest.fixture
def workspace(data_dir, db_url):
    with Workspace(data_dir, db_url) as opened:
        opened.library.save(CARD, "ours")
        yield opened


@pytest.fixture
def clock(monkeypatch):
    """Stands still, so that only a change in this process makes the recogniser look."""
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(active_model, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


def unlikeliest(recognition):
    return "abcde"[recognition.probabilities.index(min(recognition.probabilities))]


def answer(workspace):
    return "abcde"[workspace.recogniser.recognize(CARD, HOUSE).symbol - 1]


def test_examples_count_from_the_next_recognition_and_only_while_confirmed(workspace, clock):
    store, before = GestureStore(workspace.database), workspace.recogniser.recognize(CARD, HOUSE)
    label = unlikeliest(before)
    waiting = [store.add(entry("house", hand=n, label=None, suggested=label, suggested_by="person")) for n in range(5)]
    assert workspace.recogniser.recognize(CARD, HOUSE) == before

    for found in waiting:
        store.decide(found.gesture.id, Verdict(label))
    assert answer(workspace) == label

    store.remove_writer("Аня")
    assert workspace.recogniser.recognize(CARD, HOUSE) == before


def test_a_recognition_makes_no_query(workspace, clock):
    GestureStore(workspace.database).add(entry("house", label="a"))
    answer(workspace)
    queries = []
    event.listen(workspace.database.engine, "before_cursor_execute", lambda *call: queries.append(call[2]))
    for _ in range(10):
        answer(workspace)
    assert queries == []
    clock.now += 1
    answer(workspace)
    assert len(queries) == 1


def test_another_process_is_followed_with_no_restart(workspace):
    assert workspace.recogniser.matcher.version != "tuned-1"
    add_model(workspace, "tuned-1")
    database = ["--db", workspace.db_url] if workspace.db_url else []
    command = [sys.executable, "-m", "ladon", "models", "use", "tuned-1", "--data", workspace.data_dir, *database]
    subprocess.run(command, check=True, capture_output=True)
    assert wait_until(lambda: workspace.recogniser.recognize(CARD, HOUSE).model == "tuned-1", "the model switches")


def test_rollback_goes_back_one_promotion_at_a_time(workspace):
    shipped = workspace.recogniser.matcher.version
    for version in ("tuned-1", "tuned-2"):
        add_model(workspace, version)
        versions.use(workspace, version)
        assert workspace.recogniser.matcher.version == version
    assert versions.roll_back(workspace) == workspace.recogniser.matcher.version == "tuned-1"
    assert (versions.roll_back(workspace), workspace.recogniser.matcher.version) == ("shipped", shipped)
    with pytest.raises(Conflict):
        versions.roll_back(workspace)
    with pytest.raises(NotFound, match="tuned-2, tuned-1, shipped"):
        versions.use(workspace, "../tuned-1")


def test_a_corrupt_model_is_refused_and_the_old_one_goes_on_serving(workspace, caplog):
    add_model(workspace, "tuned-1").promote("tuned-1")
    assert workspace.recogniser.matcher.version == "tuned-1"
    models = add_model(workspace, "tuned-2")
    corrupt(models, "tuned-2")
    with pytest.raises(BadInput, match=r"tuned-2\.onnx: the model file is corrupt"):
        versions.use(workspace, "tuned-2")
    assert models.active() == "tuned-1"

    models.promote("tuned-2")  # As if it had been damaged after its promotion.
    assert workspace.recogniser.recognize(CARD, HOUSE).model == "tuned-1"
    assert Recogniser(workspace.data_dir, workspace.database).matcher.version == "tuned-1"
    assert "tuned-2 is refused" in caplog.text


def test_recognition_goes_on_while_the_database_is_away(workspace, clock, monkeypatch):
    GestureStore(workspace.database).add(entry("house", label="a"))
    before = workspace.recogniser.recognize(CARD, HOUSE)

    def refuse():
        raise OperationalError("SELECT", None, OSError("connection refused"))

    monkeypatch.setattr(workspace.database.engine, "connect", refuse)
    clock.now += 1
    assert workspace.recogniser.recognize(CARD, HOUSE) == before


def test_a_drawing_seen_badly_is_never_sure():
    recogniser, star = Recogniser(), strokes_of("star")
    seen_well = recogniser.recognize_drawing(CARD, Drawing(star, 1.0, 2.5))
    assert (seen_well.symbol, seen_well.sure, seen_well.start, seen_well.end) == (1, True, 1.0, 2.5)
    in_the_dark = recogniser.recognize_drawing(CARD, Drawing(star, 1.0, 2.5, trouble="too_dark"))
    assert (in_the_dark.symbol, in_the_dark.sure, in_the_dark.reason) == (1, False, "too_dark")


def test_a_drawing_seen_badly_is_no_foul():
    again = negatives.restart(strokes_of("star"), strokes_of("star", "a guest"), np.random.default_rng(0))
    seen = [Drawing(again, 1.0, 2.5, **how) for how in ({}, {"noisy": True}, {"trouble": "too_far"})]
    assert [Recogniser().recognize_drawing(CARD, drawing).fouls for drawing in seen] == [["restart"], [], []]


def test_examples_join_a_decks_symbol_or_a_copy_of_it_and_no_namesake(workspace):
    def card_with(name, shape):
        return parse_card({"symbols": [{"name": name, "strokes": strokes_of(shape)}, *card_json()["symbols"][1:]]})

    workspace.library.save(card_with("go", "star"), "another app's", by="key:other")
    cards = [card_with("go", "star"), card_with("ladon/star", "triangle"), card_with("ladon/star", "star")]
    before = [workspace.recogniser.recognize(card, HOUSE) for card in cards]
    labels = ("go", "ladon/star")
    GestureStore(workspace.database).add_new([entry("house", hand=label, label=label) for label in labels])
    after = [workspace.recogniser.recognize(card, HOUSE) for card in cards]
    assert [now == then for now, then in zip(after, before, strict=True)] == [True, True, False]
