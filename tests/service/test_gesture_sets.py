"""Building a set over HTTP: names, corrections, choosing and splitting an export, and deleting a person."""

import csv
import io

import pytest

from ladon.referee.workspace import Workspace
from ladon.store.gesture_store import Selection
from tests.gestures import entry, rows, strokes_of
from tests.sittings import begin, film

WRITERS = ["Anna", "anna", "Боря", "Вера", "Гоша", "Даша"]
TENT = {"deck": "Family", "name": "Tent", "strokes": strokes_of("triangle")}


def export(client, **params):
    return rows(client.get("/v1/gestures/export", params=params).content)


def upload(client, content, **fields):
    return client.post("/v1/gestures/import", files={"file": ("a.csv", content)}, data=fields).json()


def test_a_selection_takes_only_its_own_labels_writers_and_sittings(data_dir, db_url):
    sittings = ["a.c", "abc", "A.C", 'вечер "1" (2)\\', "a.c 2"]
    with Workspace(data_dir, db_url) as workspace:
        store = workspace.gestures
        store.add_new(entry(s, w, hand=n, sitting=n) for s in ("star", "plus") for w in "AB" for n in sittings)
        chosen = [each.gesture for each in store.entries(Selection(["ladon/plus"], ["B"], sittings[::3]))]
        assert [(g.label, g.writer, g.sitting) for g in chosen] == [("ladon/plus", "B", s) for s in sittings[::3]]
        assert sorted(store.writers(Selection(sittings=["abc"]))) == ["A", "B"]


def test_an_export_is_chosen_and_split_by_writer(client, workspace):
    workspace.gestures.add_new(entry(shape, writer) for shape in ("star", "plus") for writer in WRITERS)
    chosen = export(client, label="ladon/plus", writer=["Боря", "Вера"])
    assert [(row["label"], row["writer"]) for row in chosen] == [("ladon/plus", "Боря"), ("ladon/plus", "Вера")]

    train, test = (export(client, split=part, test_share=0.4) for part in ("train", "test"))
    people = [{row["writer"].casefold() for row in part} for part in (train, test)]
    assert ([*map(len, people)], people[0] & people[1], len(train + test)) == ([3, 2], set(), 12)
    both = client.get("/v1/gestures/export?format=csv&split=both&test_share=0.4").content.decode("utf-8-sig")
    parts = {row["gesture"]: row["split"] for row in csv.DictReader(io.StringIO(both))}
    assert parts == {row["id"]: "train" for row in train} | {row["id"]: "test" for row in test}


@pytest.mark.parametrize(("query", "code"), [("label=moon", "nothing_chosen"), ("split=test", "too_few_writers")])
def test_an_export_that_would_be_empty_says_why(client, workspace, query, code):
    workspace.gestures.add(entry())
    assert client.get(f"/v1/gestures/export?{query}").json()["code"] == code


def test_an_import_says_how_it_read_the_file_and_lists_its_corrections(client):
    first = upload(client, "label;writer;x;y\nκύκλος;Ελένη;0;0\nκύκλος;Ελένη;1;1\n".encode("cp1253"), encoding="cp1253")
    assert first == {"added": 1, "already": 0, "encoding": "cp1253", "labels": ["κύκλος"], "writers": ["Ελένη"]}
    edited = client.get("/v1/gestures/export?format=csv").text.replace(",κύκλος,", ",line,").encode()
    [correction] = upload(client, edited)["corrections"]
    assert (correction["before"], correction["after"]) == ({"label": "κύκλος"}, {"label": "line"})
    assert export(client)[0]["label"] == "κύκλος"
    assert (upload(client, edited, update=True)["updated"], export(client)[0]["label"]) == (1, "line")


def test_a_known_writer_and_label_are_offered_for_their_namesakes(client):
    def post(label, writer):
        reply = client.post("/v1/gestures", json={"label": label, "writer": writer, "strokes": strokes_of("plus")})
        return reply.json().get("offered"), reply.json().get("offered_writer")

    assert [post("Galka", "Anna"), post("galka", "anna")] == [(None, None), ("Galka", "Anna")]
    assert [post("a", "Anna"), post("A", "Anna")] == [(None, None)] * 2


def test_no_second_deck_or_symbol_is_made_in_other_capitals_nor_one_of_a_point(client):
    def post(**changes):
        return client.post("/v1/symbols", json=TENT | changes).json()

    post()
    assert post(deck="family", name="roof")["params"] == post(deck="FAMILY")["params"] == {"name": "Family"}
    assert post(name="tent", replace=False)["params"] == {"name": "Family/Tent"}
    assert post(name="tent", replace=True, strokes=strokes_of("plus"))["name"] == "Family/Tent"
    assert post(name="dot", strokes=[[[5, 5], [5, 5]]])["code"] == "symbol_is_a_point"
    own = [symbol for symbol in client.get("/v1/symbols").json() if symbol["name"].lower().startswith("family/")]
    assert own == [{"name": "Family/Tent", "strokes": strokes_of("plus")}]


def test_someone_who_only_lent_a_palm_is_listed_and_deleting_them_counts_the_others_gestures(client, workspace):
    film(workspace, begin(workspace), 1)
    listed = client.get("/v1/gestures/counts").json()["writers"]
    assert [(tally["name"], tally["total"]) for tally in listed] == [("Аня", 1), ("Боря", 0)]
    removal = {"removed": 0, "sittings": 1, "others": {"Аня": 1}}
    assert (client.get("/v1/gestures/removal?writer=Боря").json(), len(export(client))) == (removal, 1)
    assert (client.delete("/v1/gestures?writer=Боря").json(), export(client)) == (removal, [])
