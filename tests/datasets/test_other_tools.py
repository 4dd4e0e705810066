"""Gesture files from other tools, and tables that could be read in more than one way."""

import io
import json
import shlex

import pytest

from ladon.datasets.errors import BadInput, TooLarge
from ladon.datasets.gestures.formats.gesture_files import is_gesture_file, read_gestures
from ladon.datasets.gestures.formats.read_options import Ambiguous, ReadContext, ReadOptions
from tests.datasets.test_exchange import SAVED_AS

TICK = [[0.5, 15], [3, 19.25], [9, 10]]
ARC = [[10, 20], [30, 5], [50, 20]]
BOTH = [("галка", [TICK]), ("arc", [ARC])]


def read(content, name="file.csv", context=None, **options):
    data = content.encode() if isinstance(content, str) else content
    gestures = read_gestures(io.BytesIO(data), context or ReadContext(name, ReadOptions(**options)))
    return [(gesture.label, gesture.strokes) for gesture in gestures]


def noted(content, name="file.csv", **options):
    read(content, context=(context := ReadContext(name, ReadOptions(**options))))
    return {note.code: note.params for note in context.notes()}


def table(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def hand(tip, axes=3):
    """Every other landmark stands still, so only the fingertip can give the path."""
    return [value for number in range(21) for value in (*(tip if number == 8 else (100 + number, 70)), 0)[:axes]]


def landmarks(heading):
    header = [heading.format(n=number, axis=axis) for number in range(21) for axis in "xyz"]
    rows = [[label, frame, *hand(tip)] for label, [path] in BOTH for frame, tip in enumerate(path)]
    return table(["label", "frame", *header], *rows)


def task(*results, **more):
    size = {"original_width": 200, "original_height": 50}
    return {"id": 1, "data": {"image": "a.png"}, "annotations": [{"result": [size | r for r in results]}], **more}


def percent(points):
    return [[x / 2, y * 2] for x, y in points]


INKML = """<ink xmlns="http://www.w3.org/2003/InkML">
<annotation type="writer">Аня</annotation>
<trace id="0">0.5 15, 3 19.25,
  9 10</trace>
<trace xml:id="b">10 20, 30 5, 50 20</trace>
<traceGroup><annotation type="truth">Segmentation</annotation>
  <traceGroup><annotation type="truth">галка</annotation><traceView traceDataRef="0"/></traceGroup>
  <traceGroup><annotation type="truth">arc</annotation><traceView traceDataRef="#b"/></traceGroup>
</traceGroup>
</ink>
"""
LABEL_STUDIO = [
    task({"value": {"vertices": [{"x": x, "y": y} for x, y in percent(TICK)], "vectorlabels": ["галка"]}}),
    task(*({"value": {"x": x, "y": y, "width": 0.3, "keypointlabels": ["arc"]}} for x, y in percent(ARC))),
]
TABLES = {
    "a gesture a row": table(*([label, *(v for point in path for v in point)] for label, [path] in BOTH)),
    "with a header": table(
        ["label", "x1", "x2", "x3", "y1", "y2", "y3"],
        *([label, *(x for x, _ in path), *(y for _, y in path)] for label, [path] in BOTH),
    ),
    "label x y": table(*([label, *point] for label, [path] in BOTH for point in path)),
    "landmarks by number": landmarks("{axis}{n}"),
    "landmarks by name": landmarks("landmark_{n}_{axis}"),
    "a landmark a row": table(
        ["label", "frame", "landmark", "x", "y"],
        *(
            [label, frame, number, *hand(tip, 2)[2 * number : 2 * number + 2]]
            for label, [path] in BOTH
            for frame, tip in enumerate(path)
            for number in range(21)
        ),
    ),
}
FILES = {"inkml": INKML, "label studio": json.dumps(LABEL_STUDIO, indent=1, ensure_ascii=False) + "\n", **TABLES}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("kind", FILES)
def test_every_format_reads_the_same_however_it_was_saved(kind, saved_as):
    assert read(SAVED_AS[saved_as](FILES[kind])) == BOTH


@pytest.mark.parametrize("delimiter", [";", "\t"])
@pytest.mark.parametrize("kind", TABLES)
def test_a_table_may_have_decimal_commas_under_a_title(kind, delimiter):
    assert read(f"Session 1{delimiter}\n" + TABLES[kind].replace(",", delimiter).replace(".", ",")) == BOTH


@pytest.mark.parametrize("kind", ["a gesture a row", "with a header"])
def test_a_last_row_of_totals_is_no_gesture(kind):
    assert read(TABLES[kind] + "Total,1,2,3,4,5,6\n") == BOTH


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("between", [" ", "   ", "\t", ",", ", ", ";"])
def test_bare_points_read_the_same_however_they_were_saved(between, saved_as):
    text = "".join(f"{x}{between}{y}\n" for x, y in TICK)
    text = text if "," in between else text.replace(".", ",")
    assert read(SAVED_AS[saved_as](text), "галка_01.txt") == BOTH[:1]


@pytest.mark.parametrize(
    ("name", "options", "label"),
    [
        ("data/circle07.txt", {}, "circle"),
        ("big house (2).TXT.gz", {}, "big house"),
        ("C:\\data\\circle\\007.txt", {}, "circle"),
        ("circle/sample_3.dat", {}, "circle"),
        ("circle/anna_3.txt", {"label_from": "folder"}, "circle"),
        ("digits/7_03.txt", {"label_from": "file"}, "7"),
        ("circle.txt", {"label_from": "none"}, None),
    ],
)
def test_bare_points_take_their_label_from_a_name_and_say_so(name, options, label):
    assert read("1 2\n3 4\n", name, **options) == [(label, [[[1, 2], [3, 4]]])]
    assert options or noted("1 2\n3 4\n", name)["label_from_name"]["label"] == label


def test_a_blank_line_among_bare_points_is_a_lift_unless_told_otherwise():
    text = "# a plus\n0 5\n9 5\n\n5 0\n5 9\n"
    level, upright = [[0, 5], [9, 5]], [[5, 0], [5, 9]]
    assert read(text, "plus.txt") == [("plus", [level, upright])]
    assert noted(text, "plus.txt")["blank_lines_lift"] == {"count": 1}
    assert read(text, "line.txt", blank_lines="gesture") == [("line", [level]), ("line", [upright])]


@pytest.mark.parametrize(
    ("text", "why", "answer", "expected"),
    [
        ("id,label,x,y\n1,a,0,5\n2,a,3,9\n", "id_counts_rows", "-,label,x,y", [("a", [[[0, 5], [3, 9]]])]),
        ("1 2 30\n3 4 60\n", "unnamed_columns", "x,y,timestamp", [("a", [[[1, 2, 0.03], [3, 4, 0.06]]])]),
        ("east,north\n1,2\n3,4\n", "unnamed_columns", "x,y", [(None, [[[1, 2], [3, 4]]])]),
        ("a,0,0,1,5,5,2,9,0,3,9,9,4\n", "unnamed_columns", "label,x,y,...", None),
        (table(*(["v", *hand(tip, 2)] for tip in ARC)), "pose_or_path", "label,landmarks", [("v", [ARC])]),
        ("x,y,timestamp\n1,2,7\n3,4,8\n", "time_unit", "none", [(None, [[[1, 2], [3, 4]]])]),
        ("left_8_x,left_8_y,right_8_x,right_8_y\n1,2,3,4\n", "two_hands", "right", [(None, [[[3, 4]]])]),
        ("hand,tip_x,tip_y\nLeft,1,2\nRight,3,4\nLeft,5,6\n", "two_hands", "left", [(None, [[[1, 2], [5, 6]]])]),
        (
            "gesture,x,y,t\nv,0,0,0\nv,1,1,1\nv,2,2,0\n",
            "time_runs_back",
            "label,x,y,t",
            [("v", [[[0, 0, 0], [1, 1, 1]]]), ("v", [[[2, 2, 0]]])],
        ),
    ],
)
def test_a_file_that_could_be_read_two_ways_asks_and_takes_the_answer(text, why, answer, expected):
    with pytest.raises(Ambiguous) as raised:
        read(text, "a.txt")
    asked = raised.value.params
    assert (raised.value.code, asked["why"]) == ("ambiguous_file", why)
    assert answer in asked["choices"] and asked["preview"][0][0] == text.replace(",", " ").split()[0]
    assert f"--{asked['option'].replace('_', '-')}={shlex.quote(answer)}" in str(raised.value)
    found = read(text, "a.txt", **{asked["option"]: answer})
    assert found == expected if expected else len(found[0][1][0]) == 6


def test_a_name_that_says_nothing_is_not_taken_for_a_label():
    with pytest.raises(Ambiguous, match="--label-from=none"):
        read("1 2\n3 4\n", "001.txt")


@pytest.mark.parametrize(
    ("times", "seconds"),
    [
        ((1000, 1033), (1, 1.033)),
        ((1.5, 1.533), (1.5, 1.533)),
        ((1000000, 1033000), (1, 1.033)),
        (("0:00:01", "0:00:01.033"), (1, 1.033)),
        (("1970-01-01T00:00:01Z", "1970-01-01 00:00:01.500"), (1, 1.5)),
    ],
)
def test_timestamps_are_kept_as_seconds(times, seconds):
    [(_, [stroke])] = read(table(["x", "y", "timestamp"], [0, 0, times[0]], [5, 9, times[1]]))
    assert tuple(point[2] for point in stroke) == seconds


@pytest.mark.parametrize("column", ["t", "frame"])
def test_a_clock_that_starts_again_begins_a_gesture_and_one_that_stumbles_does_not(column):
    text = table(["stroke", "x", "y", column], *([1, x, 0, moment] for x, moment in enumerate([0, 5, 9, 8, 0, 5])))
    assert [len(stroke) for _, [stroke] in read(text)] == [4, 2]
    assert noted(text)["split_at_time_restart"] == {"count": 1}


def test_each_trial_is_a_gesture_and_an_unused_column_is_named():
    text = "label,trial,x,y,tilt\na,1,0,0,9\na,1,1,1,9\na,2,2,2,9\n"
    assert read(text) == [("a", [[[0, 0], [1, 1]]]), ("a", [[[2, 2]]])]
    assert noted(text) == {"columns_ignored": {"columns": "tilt"}}


@pytest.mark.parametrize("gap", [",", "NaN,NaN", "0,0"])
def test_a_frame_with_no_hand_is_skipped_and_that_is_said(gap):
    text = f"frame,INDEX_FINGER_TIP.x,INDEX_FINGER_TIP.y\n0,0.25,0.5\n1,{gap}\n2,0.5,1\n"
    assert noted(text) == {"fingertip_path": {}, "rows_skipped": {"count": 1}, "fractions_read_as_square": {}}
    assert read(text, size="1280x720") == [(None, [[[320, 360], [640, 720]]])]


def test_rows_of_different_lengths_may_be_padded_and_labelled_by_number():
    assert read("0,0,0,1,1,2,0,,\n3,5,5,6,6,7,7,8,8\n") == [
        ("0", [[[0, 0], [1, 1], [2, 0]]]),
        ("3", [[[5, 5], [6, 6], [7, 7], [8, 8]]]),
    ]


def test_inkml_has_channels_in_any_order_differences_and_hovering():
    text = """<i:ink xmlns:i="http://www.w3.org/2003/InkML"><i:annotation type="label">hook</i:annotation>
    <i:definitions><i:context xml:id="pen"><i:inkSource><i:traceFormat>
      <i:channel name="T" units="ms"/><i:channel name="X"/><i:channel name="Y" orientation="-ve"/><i:channel name="F"/>
    </i:traceFormat></i:inkSource></i:context></i:definitions>
    <i:trace contextRef="#pen">0 10 20 7,'10'2'-3'0,"0"1"0"0,0 0-1 0</i:trace>
    <i:trace type="penUp" contextRef="#pen">50 0 0 0</i:trace></i:ink>"""
    assert read(text) == [("hook", [[[10, -20, 0], [12, -17, 0.01], [15, -14, 0.02], [18, -10, 0.03]]])]


def test_inkml_keeps_its_writer_and_the_traces_that_no_group_claims():
    text = INKML.replace("</ink>", "<trace>1 2, 3 4</trace></ink>")
    assert read(text) == [*BOTH, (None, [[[1, 2], [3, 4]]])]
    assert {gesture.writer for gesture in read_gestures(io.BytesIO(text.encode()), ReadContext("a"))} == {"Аня"}


def test_label_studio_closes_polygons_skips_cancelled_work_and_only_suggests_predictions():
    polygon = {"value": {"points": percent(ARC), "polygonlabels": ["roof"]}}
    cancelled = task(polygon)
    cancelled["annotations"][0]["was_cancelled"] = True
    predicted = task(predictions=task(polygon)["annotations"])
    flat = {"annotation_id": 4, "label": [{**polygon["value"], "original_width": 200, "original_height": 50}]}
    chosen = task({"value": {"choices": ["tick"]}}, data={"strokes": [TICK]})
    text = json.dumps([task(polygon), cancelled, predicted, flat, chosen])
    roof = [[*ARC, ARC[0]]]
    assert read(text) == [("roof", roof), (None, roof), ("roof", roof), ("tick", [TICK])]
    assert noted(text) == {"tasks_skipped": {"count": 1}}


@pytest.mark.parametrize(
    ("text", "options", "complaint"),
    [
        (INKML.replace("0.5", "0,5"), {}, "line 3: .*decimal point"),
        (INKML.replace("30 5", "30 five"), {}, "line 5: a trace has 'five'"),
        (INKML.replace("#b", "#c"), {}, "line 8: .*'#c', which is not in the file"),
        ('<ink><traceView xml:id="a" traceDataRef="a"/></ink>', {}, "refers to itself"),
        (json.dumps([task({"value": {"rle": [1, 2], "brushlabels": ["a"]}})]), {}, "we read polygons"),
        ("a,0,0,1,1,2,2\nb,0,0,1,1,2\n", {}, "line 2: y is empty"),
        ("1 oops\n3 4\n5 6\n", {}, "line 1: y must be a number"),
        ("1 2 3\n", {"columns": "x,y"}, "names 2 columns, and the table has 3"),
        ("1 2 3\n", {"columns": "x,y,when"}, "--columns has 'when'"),
        ("1 2\n", {"time_unit": "hours"}, "--time-unit must be one of"),
    ],
)
def test_a_refusal_names_its_cause(text, options, complaint):
    with pytest.raises(BadInput, match=complaint):
        read(text, "circle.txt", **options)


def test_inkml_cannot_swell_by_referring_to_itself(monkeypatch):
    monkeypatch.setattr("ladon.datasets.gestures.formats.inkml.MOST_POINTS", 5000)
    groups = "".join(
        f'<traceGroup xml:id="g{n + 1}">{f"<traceView traceDataRef={chr(39)}g{n}{chr(39)}/>" * 10}</traceGroup>'
        for n in range(9)
    )
    with pytest.raises(TooLarge, match="5,000 points"):
        read(f'<ink><trace xml:id="g0">1 2</trace>{groups}</ink>')


def test_in_a_folder_a_text_file_counts_only_if_it_holds_points(tmp_path):
    files = {"README.txt": "Drawn in March 2024, by 12 people.\n", "v.txt": "1 2\n3 4\n", "a.inkml": "", "a.png": ""}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert [name for name in files if is_gesture_file(tmp_path / name)] == ["v.txt", "a.inkml"]
