"""Files that are easily misread without a word, each with the others of its kind."""

import io
from pathlib import Path

import pytest

from ladon.datasets.errors import BadInput, UnreadableFormat
from ladon.datasets.gestures.formats.gesture_files import is_gesture_file, read_gestures
from ladon.datasets.gestures.formats.read_options import Ambiguous, ReadContext, ReadOptions
from tests.datasets.test_other_tools import noted, read, table

FILES = Path(__file__).with_name("misread")
LEVEL, UPRIGHT = [[0, 5], [5, 5], [10, 5]], [[5, 0], [5, 5], [5, 10]]
PLUS = [("plus", [LEVEL, UPRIGHT])]


def content(name):
    return (FILES / name).read_bytes()


def names_in(data, **options):
    context = ReadContext("a.csv", ReadOptions(**options))
    names = [(gesture.label, gesture.writer) for gesture in read_gestures(io.BytesIO(data), context)]
    return context.encoding, names


def test_code_pages_are_told_apart_and_named():
    polish = [("kółko", "Małgorzata"), ("trójkąt", "Błażej"), ("krzyż", "Małgorzata")]
    assert names_in(content("polish-cp1250.csv")) == ("cp1250", polish)
    russian = [("галочка", "Аня"), ("треугольник", "Борис"), ("крестик", "Аня")]
    assert names_in(content("russian-cp866.csv")) == ("cp866", russian)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
def test_names_are_read_rightly_after_half_a_megabyte_of_ascii(encoding):
    text = "label,writer,x,y,note\n" + f"a,b,1,2,{'-' * 5000}\n" * 100 + "треугольник,Борис,1,2\n" * 3
    assert names_in(text.encode(encoding)) == (encoding, [("a", "b"), ("треугольник", "Борис")])


def test_an_encoding_can_be_set_and_a_wrong_one_is_refused():
    data = "label,writer,x,y\nκύκλος,Ελένη,1,2\n".encode("cp1253")
    assert names_in(data, encoding="CP1253") == ("cp1253", [("κύκλος", "Ελένη")])
    with pytest.raises(UnreadableFormat, match="not all of the text is utf-8"):
        names_in(data, encoding="utf-8")
    for encoding in ("klingon", "zlib", "a\0"):
        with pytest.raises(BadInput, match="--encoding must name"):
            names_in(data, encoding=encoding)


@pytest.mark.parametrize(
    ("data", "place"),
    [
        (content("thousands.csv"), "line 3: y is '1.100'"),
        (content("thousands.csv").replace(b".", b","), "line 3: y is '1,100'"),
        ("x\ty\n" + "800\t950\n" * 300 + "1.100\t900\n", "line 302: x is '1.100'"),
        ("label;x;y;ms\na;1;2;990\nb;3;4;1.023\n", "line 3: the time is '1.023'"),
    ],
    ids=["points", "commas", "far down", "times"],
)
def test_a_number_that_may_be_thousands_is_refused_by_its_cell(data, place):
    with pytest.raises(BadInput, match=f"{place}, which could be a fraction or thousands"):
        read(data)


@pytest.mark.parametrize(
    "rows",
    [
        [[1.125, 900], [0.5, 950]],
        [[1.125, 2.375], [640.125, 480.375]],
        [[0, 0], [100, 0], [50, 86.603]],
        [[640, 480, 1.125], [650, 470, 1.375]],
    ],
)
def test_three_decimals_are_a_fraction_where_nothing_speaks_for_thousands(rows):
    assert read(table(["x", "y", "t"], *rows)) == [(None, [rows])]


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (content("sum-row.csv"), 5),
        ("label,x,y\ntick,0,5\ntick,3,9\ntick,9,0\n,4,4.67\n", 5),
        ("label,x,y\ntick,0,5\n,3,9\n,9,0\n,12,14\nv,1,1\n", 5),
        ("x,y\n0,5\n3,9\n9,0\n12,14\n", 5),
        ("label,x,y\na,1,1\nb,0,5\nb,3,9\n\n,4,15\n", 6),
    ],
    ids=["sum", "mean", "subtotal", "no names", "grand total"],
)
def test_a_row_that_may_be_totals_is_refused_by_its_line(data, line):
    with pytest.raises(BadInput, match=f"line {line}: this row could be a point or totals"):
        read(data)


def test_a_point_that_happens_to_be_the_sum_of_the_others_is_a_point():
    assert read("x,y\n0,0\n1,1\n2,2\n3,3\n") == [(None, [[[0, 0], [1, 1], [2, 2], [3, 3]]])]


def plus_with(heading, *cells, hover=([8, 2],)):
    points = [*LEVEL, *hover, *UPRIGHT]
    return table(["label", "x", "y", heading], *(["plus", *xy, cell] for xy, cell in zip(points, cells, strict=True)))


@pytest.mark.parametrize(
    "data",
    [
        content("pen-flag.csv"),
        plus_with("pen_up", 0, 0, 0, 1, 0, 0, 0),
        plus_with("Pressure", 0.2, 0.9, 0.1, 0, 0.3, 0.8, 0.2),
        plus_with("touching", *["ИСТИНА"] * 3, "ЛОЖЬ", *["TRUE"] * 3),
        plus_with("pen", "down", "", "", "up", "down", "", ""),
        plus_with("event", "mousedown", "mousemove", "mouseup", "mousemove", "mousedown", "mousemove", "mouseup"),
    ],
    ids=["pen_down", "pen_up", "pressure", "a spreadsheet's words", "as above", "events"],
)
def test_hovering_is_no_ink_and_that_is_said(data):
    assert (read(data), noted(data)) == (PLUS, {"hovering_skipped": {"count": 1}})


@pytest.mark.parametrize("heading", ["eos", "pen_up"])
def test_a_flag_on_each_strokes_last_point_loses_no_point(heading):
    assert read(plus_with(heading, 0, 0, 1, 0, 0, 1, hover=())) == PLUS


def test_a_pen_can_be_named_in_a_table_with_no_header():
    assert read(content("pen-flag.csv").partition(b"\n")[2], columns="label,x,y,pen") == PLUS


@pytest.mark.parametrize(("heading", "cell"), [("pressure", 0), ("visibility", 0), ("score", 0.3), ("pen", "blue")])
def test_a_column_that_is_the_same_throughout_takes_no_point_away(heading, cell):
    assert read(plus_with(heading, *[cell] * 6, hover=())) == [("plus", [LEVEL + UPRIGHT])]


def test_a_flag_that_cannot_be_read_is_refused_by_its_line():
    with pytest.raises(BadInput, match="line 5: pen must be a number, true or false, and is '#REF!'"):
        read(plus_with("pen", 1, 1, 1, "#REF!", 1, 1, 1))


TRACKED = [(None, [[[100, 150], [115, 170], [130, 190], [160, 150], [190, 100]]])]


@pytest.mark.parametrize("header", [None, b"frame,tip_x,tip_y,tip_confidence", b"frame,lm_8_x,lm_8_y,lm_8_visibility"])
def test_an_unlikely_point_is_left_out_and_that_is_said(header):
    data = content("tracked-points.csv")
    data = header + data.partition(b"likelihood")[2] if header else data
    assert (read(data), noted(data)["unlikely_skipped"]) == (TRACKED, {"count": 1})


def test_of_several_tracked_parts_the_person_chooses_one():
    rows = [line.split(",") for line in content("tracked-points.csv").decode().splitlines()]
    wrist = [["net"] * 3, ["wrist"] * 3, rows[2][1:], *[[1, 2, 0.9]] * 6]
    text = table(*([row[0], *other, *row[1:]] for row, other in zip(rows, wrist, strict=True)))
    with pytest.raises(Ambiguous) as raised:
        read(text)
    assert raised.value.params["preview"][0][1::3] == ["wrist", "tip"]
    assert read(text, columns=raised.value.params["choices"][1]) == TRACKED


def test_inkml_is_put_in_proportion_by_its_resolutions_and_units():
    square = [("square", [[[0, 0], [2000, 0], [2000, 2000], [0, 2000], [0, 0]]])]
    data = content("unequal-resolution.inkml")
    assert read(data) == read(data.replace(b'"1800" units="1/cm"', b'"180" units="1/mm"')) == square
    with pytest.raises(BadInput, match="resolution must be a number above 0"):
        read(data.replace(b"1800", b"0"))


def test_unipen_is_refused_by_name_in_a_folder_too():
    with pytest.raises(BadInput, match="UNIPEN"):
        read(content("unipen.dat"))
    assert is_gesture_file(FILES / "unipen.dat")


def test_a_clock_that_starts_again_after_a_row_with_no_point_still_begins_a_gesture():
    text = "t,x,y,score\n0,0,0,1\n0.5,1,1,1\n1,,,1\n0,2,2,1\n0.5,3,3,1\n"
    assert [len(stroke) for _, [stroke] in read(text)] == [2, 2]
