"""The latest decision by a person stands, whatever else is done to a gesture."""

import csv
import io
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.gesture_files import FORMATS
from ladon.datasets.gestures.formats.read_options import ReadContext
from ladon.datasets.gestures.gesture import Verdict
from ladon.labelling import collecting
from ladon.labelling.importing import Choices, import_file
from ladon.labelling.maintenance import remove_gesture
from ladon.labelling.sittings.correcting import corrected
from ladon.labelling.sittings.sitting_archive import import_archive
from ladon.labelling.sittings.sitting_folders import Sittings
from ladon.labelling.sittings.takes import Corrections
from ladon.referee.workspace import Workspace
from ladon.store.gesture_store import EVERYTHING
from tests.gestures import entry, rows, strokes_of
from tests.sittings import FRAMES, archive_of, begin, film, members_of, zipped

WHOLE, HALF, NOTHING = [(0, FRAMES - 1)], [(0, FRAMES // 2)], []
STAR = Verdict("ladon/star")


def stored(workspace):
    return [each.gesture for each in workspace.gestures.entries()]


def decide(workspace, verdict):
    workspace.gestures.decide(stored(workspace)[0].id, verdict)


def edit(workspace, sitting_id, touches):
    fixes = None if touches is None else Corrections(pins=[], touches=touches)
    Sittings(workspace).change(sitting_id, 1, lambda take: corrected(take, fixes, workspace.recogniser.matcher))


def exported(workspace, format_name="jsonl"):
    return b"".join(workspace.gestures.export(format_name, EVERYTHING))


def take_in(workspace, content, **options):
    return import_file(workspace, io.BytesIO(content), ReadContext("export"), Choices(**options))


def with_rows(content, change):
    return "".join(f"{json.dumps(row | change(row))}\n" for row in rows(content)).encode()


@pytest.fixture
def sitting(workspace):
    sitting = begin(workspace)
    film(workspace, sitting, 1)
    return sitting


def test_a_take_is_labelled_by_its_prompt_until_a_person_decides(workspace, sitting):
    assert (stored(workspace)[0].label, rows(exported(workspace))[0]["labelled_by"]) == ("ladon/circle", "prompt")
    decide(workspace, Verdict("ladon/circle"))
    assert rows(exported(workspace))[0]["labelled_by"] == "person"


@pytest.mark.parametrize("verdict", [STAR, Verdict("ladon/circle", "garbled"), Verdict()])
def test_a_decision_outlives_edits_of_its_take_and_can_still_be_undone(workspace, sitting, verdict):
    decide(workspace, verdict)
    for touches, points in [(HALF, [16]), (NOTHING, []), (None, [FRAMES])]:
        edit(workspace, sitting.id, touches)
        assert [(g.verdict, len(g.drawn[0])) for g in stored(workspace)] == [(verdict, count) for count in points]
    assert workspace.gestures.undo(stored(workspace)[0].id).gesture.label == "ladon/circle"


def test_an_old_export_does_not_bring_back_a_take_whose_path_was_rubbed_out(workspace, sitting):
    old = exported(workspace)
    decide(workspace, STAR)
    edit(workspace, sitting.id, NOTHING)
    assert take_in(workspace, old).added == 0
    edit(workspace, sitting.id, HALF)
    assert [gesture.verdict for gesture in stored(workspace)] == [STAR]


def test_a_trim_keeps_its_span_of_time_when_the_take_is_edited(workspace, sitting):
    decide(workspace, Verdict("ladon/circle", trim=(10, 20)))
    edit(workspace, sitting.id, [(4, FRAMES - 1)])
    assert stored(workspace)[0].verdict.trim == (6, 16)


def test_a_deleted_take_stays_deleted_through_an_edit_and_an_archive(workspace, sitting):
    remove_gesture(workspace, stored(workspace)[0].id)
    edit(workspace, sitting.id, HALF)
    archive = archive_of(workspace, sitting)
    Sittings(workspace).remove(sitting.id)
    import_archive(workspace, io.BytesIO(archive), "a.zip")
    assert stored(workspace) == []


def test_an_archive_carries_its_decisions_and_an_older_one_overturns_none(workspace, sitting, tmp_path):
    older = archive_of(workspace, sitting)
    decide(workspace, STAR)
    edit(workspace, sitting.id, HALF)
    with Workspace(tmp_path / "theirs") as theirs:
        import_archive(theirs, io.BytesIO(archive_of(workspace, sitting)), "a.zip")
        assert [(g.verdict, g.labelled_by) for g in stored(theirs)] == [(STAR, "person")]
    with Workspace(tmp_path / "others") as others:
        take_in(others, exported(workspace))
        import_archive(others, io.BytesIO(older), "a.zip")
        assert [g.verdict for g in stored(others)] == [STAR]


def test_an_archive_of_the_first_release_has_no_decisions_and_opens_whole(workspace, sitting):
    members = members_of(archive_of(workspace, sitting))
    take = {
        key: value for key, value in json.loads(members["take-01.json"]).items() if key not in ("decided", "deleted")
    }
    Sittings(workspace).remove(sitting.id)
    import_archive(workspace, io.BytesIO(zipped(members | {"take-01.json": json.dumps(take)})), "a.zip")
    assert [gesture.label for gesture in stored(workspace)] == ["ladon/circle"]


def test_a_take_filmed_again_is_a_new_drawing_with_no_decision(workspace, sitting):
    decide(workspace, STAR)
    film(workspace, sitting, 1)
    assert [(g.label, g.labelled_by) for g in stored(workspace)] == [("ladon/circle", "prompt")]


@pytest.mark.parametrize(
    ("shape", "expected"), [("star", ("ladon/star", "prompt", "confirmed")), ("zigzag", (None, "prompt", "waiting"))]
)
def test_a_prompted_drawing_is_confirmed_only_if_the_model_agrees(workspace, shape, expected):
    given = {"label": "ladon/star", "writer": "Аня", "strokes": strokes_of(shape, 1)}
    gesture = collecting.record(workspace, given, prompted=True).gesture
    assert (gesture.label, gesture.labelled_by, gesture.state, gesture.suggested) == (*expected, "ladon/star")


@pytest.mark.parametrize("format_name", FORMATS)
def test_labels_corrected_in_an_export_are_shown_and_then_applied_when_told(data_dir, db_url, format_name):
    with Workspace(data_dir, db_url) as workspace:
        workspace.gestures.add_new([entry("star"), entry("plus")])
        fields = {"jsonl": '{{"label":"{}"', "ndjson": '"word":"{}"', "xml": 'Name="{}~', "csv": ",{},"}[format_name]
        text = exported(workspace, format_name).decode().split("\n")
        old, new = fields.format("ladon/star"), fields.format("ladon/spiral")
        edited = "\n".join(line.replace(old, new, 1) for line in text).encode()
        shown = take_in(workspace, edited)
        assert [(c.before.label, c.after.label) for c in shown.corrections] == [("ladon/star", "ladon/spiral")]
        assert (shown.added, shown.already, shown.updated, stored(workspace)[0].label) == (0, 2, 0, "ladon/star")
        assert take_in(workspace, edited, update=True).updated == 1
        assert [change.verdict.label for change in stored(workspace)[0].history] == ["ladon/star", "ladon/spiral"]
        assert take_in(workspace, edited).corrections == []


def test_an_export_that_a_spreadsheet_rounded_still_corrects_its_own_gestures(workspace):
    store = workspace.gestures
    store.decide(store.add(entry("star")).gesture.id, Verdict("ladon/star", trim=(2, 9)))
    header, *points = csv.reader(io.StringIO(exported(workspace, "csv").decode("utf-8-sig")))
    saved = io.StringIO()
    rounded = [[row[0], "tent", *row[2:4], *(f"{float(v):.6g}".replace(".", ",") for v in row[4:6])] for row in points]
    csv.writer(saved, delimiter=";").writerows([header[:6], *rounded])
    assert take_in(workspace, saved.getvalue().encode("cp1251"), update=True).added == 0
    assert [gesture.verdict for gesture in stored(workspace)] == [Verdict("tent", trim=(2, 9))]


@pytest.mark.parametrize("mark", [None, "garbled"])
def test_a_label_typed_into_a_row_that_had_none_is_a_correction(workspace, mark):
    workspace.gestures.add(entry(label=None, mark=mark, suggested="ladon/star", suggested_by="model"))
    assert take_in(workspace, exported(workspace)).corrections == []
    take_in(workspace, with_rows(exported(workspace), lambda row: {"label": "ladon/star"}), update=True)
    assert [(g.label, g.labelled_by) for g in stored(workspace)] == [("ladon/star", "person")]


def test_an_old_export_overturns_nothing_and_a_later_decision_from_elsewhere_is_offered(workspace, tmp_path):
    workspace.gestures.add(entry("plus"))
    old = exported(workspace)
    with Workspace(tmp_path / "theirs") as theirs:
        take_in(theirs, old)
        decide(theirs, STAR)
        again = take_in(theirs, old, update=True)
        assert (again.corrections, [note.code for note in again.notes]) == ([], ["decided_since"])
        assert [c.after for c in take_in(workspace, exported(theirs)).corrections] == [STAR]


def test_a_writer_in_other_capitals_is_asked_about_but_an_export_moves_whole(workspace, tmp_path):
    workspace.gestures.add(entry(writer="Anna"))
    file = b"label,writer,x,y\nv,anna,0,0\nv,anna,1,1\n"
    with pytest.raises(BadInput, match=r"knows 'anna' as 'Anna'\. Pass --writers=known or --writers=keep"):
        take_in(workspace, file)
    for choice in ("known", "keep"):
        take_in(workspace, file, writers=choice)
    assert [gesture.writer for gesture in stored(workspace)] == ["Anna", "Anna", "anna"]
    with Workspace(tmp_path / "theirs") as theirs:
        assert take_in(theirs, exported(workspace)).added == 3


verdicts = st.builds(Verdict, st.sampled_from([None, "a", "ladon/circle"]), st.sampled_from([None, None, "garbled"]))
picks = st.integers(0, 5)


class Labelling(RuleBasedStateMachine):
    """The model is what a person remembers: for each drawing, the decisions that they made and did not undo."""

    archive = None

    @initialize()
    def open_with_a_sitting(self):
        self.folder = tempfile.TemporaryDirectory()
        self.workspace = Workspace(Path(self.folder.name))
        self.store = self.workspace.gestures
        if Labelling.archive is None:
            film(self.workspace, sitting := begin(self.workspace), 1)
            Labelling.archive = archive_of(self.workspace, sitting)
        self.sitting = Sittings(self.workspace).get(import_archive(self.workspace, io.BytesIO(self.archive), "a").id)
        self.decided, self.has_path, self.exports = {"sitting:1": []}, True, []

    def teardown(self):
        if hasattr(self, "folder"):
            self.workspace.close()
            self.folder.cleanup()

    def pick(self, number):
        gestures = stored(self.workspace)
        return gestures[number % len(gestures)] if gestures else None

    @rule(shape=st.sampled_from(["star", "zigzag"]), prompted=st.booleans())
    def record(self, shape, prompted):
        source = f"pad {len(self.decided)}"
        given = {"label": "ladon/star", "writer": "Аня", "strokes": strokes_of(shape, source), "source": source}
        collecting.record(self.workspace, given, prompted=prompted)
        self.decided[source] = []

    @rule(number=picks, verdict=verdicts)
    def review(self, number, verdict):
        if gesture := self.pick(number):
            self.store.decide(gesture.id, verdict)
            self.decided[gesture.source].append(verdict)

    @rule(number=picks)
    def undo(self, number):
        if (gesture := self.pick(number)) and self.decided[gesture.source]:
            self.store.undo(gesture.id)
            self.decided[gesture.source].pop()

    @rule(number=picks)
    def delete_and_undo_that(self, number):
        if gesture := self.pick(number):
            revision = self.store.revision()
            remove_gesture(self.workspace, gesture.id)
            collecting.restore(self.workspace, gesture.to_json(), revision)

    @rule(touches=st.sampled_from([WHOLE, HALF, NOTHING, None]))
    def edit_the_timeline(self, touches):
        edit(self.workspace, self.sitting.id, touches)
        self.has_path = touches != NOTHING

    @rule(format_name=st.sampled_from(list(FORMATS)))
    def export(self, format_name):
        if stored(self.workspace):
            self.exports.append(exported(self.workspace, format_name))

    @precondition(lambda self: self.exports)
    @rule(number=picks, update=st.booleans())
    def import_an_earlier_export(self, number, update):
        assert take_in(self.workspace, self.exports[number % len(self.exports)], update=update).added == 0

    @rule(number=picks, update=st.booleans())
    def correct_an_export(self, number, update):
        if gesture := self.pick(number):
            label = f"not {gesture.label}"
            edited = with_rows(
                exported(self.workspace), lambda row: {"label": label} if row["id"] == gesture.id else {}
            )
            assert len(take_in(self.workspace, edited, update=update).corrections) == 1
            if update:
                self.decided[gesture.source].append(Verdict(label, gesture.verdict.mark))

    @rule(moved=st.booleans())
    def import_the_archive(self, moved):
        archive = archive_of(self.workspace, self.sitting) if moved else self.archive
        if moved:
            Sittings(self.workspace).remove(self.sitting.id)
        import_archive(self.workspace, io.BytesIO(archive), "a.zip")

    @invariant()
    def every_decision_stands(self):
        gestures = stored(self.workspace)
        assert sorted(g.source for g in gestures) == sorted(
            s for s in self.decided if self.has_path or s != "sitting:1"
        )
        for gesture in gestures:
            if decisions := self.decided[gesture.source]:
                assert gesture.verdict == decisions[-1]
                assert gesture.label is None or gesture.labelled_by == "person"
            elif gesture.source == "sitting:1":
                assert gesture.labelled_by == "prompt"


TestLabelling = Labelling.TestCase
TestLabelling.settings = settings(
    max_examples=10,
    stateful_step_count=20,
    derandomize=True,
    phases=[Phase.generate],  # Shrinking a failure would take minutes.
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
