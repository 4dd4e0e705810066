"""Each test runs on SQLite and on PostgreSQL."""

import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from ladon.datasets.errors import BadInput, Conflict, NotFound
from ladon.datasets.gestures.formats.gesture_files import FORMATS, read_gestures
from ladon.datasets.gestures.formats.read_options import ReadContext
from ladon.datasets.gestures.gesture import Gesture, Verdict
from ladon.store.gesture_store import EVERYTHING, Added, Entry, GestureStore, Selection
from ladon.store.tallies import Tally
from tests.gestures import entry, rows


@pytest.fixture
def store(database):
    return GestureStore(database)


def ids(entries):
    return [found.gesture.id for found in entries]


def test_a_gesture_comes_back_whole(store):
    added = store.add(
        entry(writer="'; DROP TABLE gestures; --", sitting="вечер", landmarks=[{"t": 0.5, "tip": [1, 2]}])
    )
    assert store.get(added.gesture.id) == added
    store.remove(added.gesture.id)
    with pytest.raises(NotFound):
        store.get(added.gesture.id)


def test_an_export_in_any_format_adds_nothing_to_its_own_store(store):
    first, twin = store.add(entry()), store.add(entry())
    assert first.gesture.id != twin.gesture.id
    store.decide(twin.gesture.id, Verdict("other", trim=(1, 4)))
    store.add(entry("circle", label=None))
    for format_name in FORMATS:
        file = io.BytesIO(b"".join(store.export(format_name, EVERYTHING)))
        assert store.add_new(map(Entry, read_gestures(file, ReadContext("export")))) == Added(0, 3)


def test_an_import_longer_than_a_batch_is_stored_once_and_exported_in_order(store):
    many = [Entry(Gesture([[[number, 0]]], "Аня", Verdict("dot"))) for number in range(600)]
    assert store.add_new([*many, many[0]]) == Added(600, 1)
    assert store.add_new(many) == Added(0, 600)
    assert [row["strokes"][0][0][0] for row in rows(b"".join(store.export("jsonl", Selection())))] == list(range(600))


def test_only_confirmed_gestures_are_examples_or_exported_unasked(store):
    good = store.add(entry())
    store.add(entry(hand=1, label=None, suggested="ladon/star", suggested_by="person"))
    store.add(entry(hand=2, mark="tracked_wrongly"))
    assert store.examples("ladon/star", 10) == [good.gesture]
    assert [row["id"] for row in rows(b"".join(store.export("jsonl", Selection())))] == [good.gesture.id]


def test_examples_come_from_each_writer_in_turn(store):
    store.add_new([entry(writer="Боря"), *(entry(hand=hand) for hand in range(6))])
    assert [gesture.writer for gesture in store.examples("ladon/star", 3)] == ["Боря", "Аня", "Аня"]


def test_the_queue_is_least_certain_first(store):
    middle, low, high = (store.add(entry(hand=p, label=None, certainty=p)) for p in (0.5, 0.1, 0.9))
    store.add(entry())
    assert ids(store.page("waiting", 10)) == ids([low, middle, high])
    assert ids(store.page("waiting", 1, skip=1)) == ids([middle])


def test_counts_follow_every_change(store):
    waiting = store.add(entry(label=None)).gesture.id
    store.add(entry("circle", "Боря"))
    store.decide(waiting, Verdict("ladon/circle", "tracked_wrongly"))
    assert store.tallies("label") == [Tally("ladon/circle", total=2, confirmed=1, marked=1)]
    store.undo(waiting)
    with pytest.raises(Conflict):
        store.undo(waiting)
    assert store.tallies("writer") == [Tally("Аня", total=1, waiting=1), Tally("Боря", total=1, confirmed=1)]
    assert len(store.remove_writer("Боря")) == 1
    assert (store.tallies("label"), store.total()) == ([], Tally("", total=1, waiting=1))


def test_racing_writers_lose_no_verdict_and_no_count(store):
    gesture_id = store.add(entry(label=None)).gesture.id

    def work(number):
        store.decide(gesture_id, Verdict(f"label {number}"))
        store.add_new([entry("circle")])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(8)))
    assert len(store.get(gesture_id).gesture.history) == 9
    assert store.total() == Tally("", total=2, confirmed=2)
    assert len(store.tallies("label")) == 2


def test_a_models_notes_never_overwrite_a_persons_verdict(store):
    read = store.add(entry(label=None))
    decided = store.decide(read.gesture.id, Verdict("mine"))
    store.annotate([(read, replace(read, certainty=0.7))])
    assert store.get(read.gesture.id) == decided


def test_a_deleted_writer_leaves_no_trace_in_the_sqlite_files(workspace):
    store = GestureStore(workspace.database)
    store.add_new([entry(writer="Forget Me", hand=hand) for hand in range(5)] + [entry()])
    store.remove_writer("Forget Me")
    assert not [file for file in workspace.data_dir.glob("ladon.db*") if b"Forget Me" in file.read_bytes()]
    assert store.total().total == 1


def lines(count, writer="Аня"):
    return (Entry(Gesture([[[0, 0], [number, 1]]], writer, Verdict("line"))) for number in range(count))


def test_a_large_import_shows_nothing_until_it_is_whole_and_other_writes_go_on(store):
    def watched():
        yield from lines(900)
        assert store.total() == Tally("")
        assert (store.page("confirmed", 5), store.examples("line", 5), list(store.entries())) == ([], [], [])
        store.add(entry())
        yield from lines(10, "Боря")

    assert store.add_new(watched()) == Added(910, 0)
    assert [(tally.name, tally.confirmed) for tally in store.tallies("writer")] == [("Аня", 901), ("Боря", 10)]


def test_of_two_imports_of_the_same_gestures_the_later_one_is_stored_whole(store):
    def overtaken():
        yield from lines(900)
        assert store.add_new(lines(300)) == Added(300, 0)

    with pytest.raises(BadInput, match="overtook"):
        store.add_new(overtaken())
    assert len(list(store.entries())) == store.total().total == 300


@pytest.mark.parametrize("strokes", [[[[1, 1]]], [[[5, 5, 0]] * 50], [[[0, 0]], [[1e-16, 0]]]])
def test_a_dot_is_stored_in_doubt_and_is_never_an_example(store, strokes):
    line = store.add(next(lines(1)))
    dot = store.add(Entry(Gesture(strokes, "Аня", Verdict("line"))))
    assert (dot.doubt, ids(store.page("doubted", 5))) == ({"dot": True}, ids([dot]))
    assert store.examples("line", 1) == [line.gesture]
    assert store.decide(line.gesture.id, Verdict("other", trim=(0, 1))).doubt == {"dot": True}
    assert store.examples("other", 1) == []


def test_an_undo_sent_twice_counts_once_and_none_undoes_a_change_made_elsewhere(store):
    gesture_id = store.add(entry(label=None)).gesture.id
    for label in "ab":
        store.decide(gesture_id, Verdict(label))
    assert [store.undo(gesture_id, changes=3).gesture.label for _ in range(2)] == ["a", "a"]
    store.decide(gesture_id, Verdict("elsewhere"))
    with pytest.raises(Conflict):
        store.undo(gesture_id, changes=4)


def test_relabelling_reaches_past_one_batch(store):
    store.add_new(lines(300))
    assert store.relabel("line", "ladon/line") == 300
    assert store.tallies("label") == [Tally("ladon/line", total=300, confirmed=300)]
