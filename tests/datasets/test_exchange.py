import gzip
import io
import json

import pytest

from ladon.datasets.errors import BadInput, TooLarge, UnreadableFormat
from ladon.datasets.gestures.formats.gesture_files import read_gestures, write_gestures
from ladon.datasets.gestures.formats.read_options import ReadContext
from ladon.datasets.gestures.gesture import Gesture, Verdict

JSONL = """{"label": "звезда", "writer": "Аня", "strokes": [[[0.5, 10, 0.1], [2, -3.25, 0.125]], [[4, 5, 0.5]]]}
{"label": "big house", "writer": "Bob", "strokes": [[[7, 8]]]}
"""
QUICK_DRAW = """{"word": "звезда", "key_id": "Аня", "drawing": [[[0.5, 2], [10, -3.25], [100, 125]], [[4], [5], [500]]]}
{"word": "big house", "countrycode": "GB", "recognized": true, "key_id": "Bob", "drawing": [[[7], [8]]]}
"""
XML = """<?xml version="1.0" encoding="utf-8"?>
<Gestures>
<Gesture Name="звезда~01" Subject="Аня" InputType="stylus">
  <Stroke index="1"><Point X="0.5" Y="10" T="100" /><Point X="2" Y="-3.25" T="125" /></Stroke>
  <Stroke index="2"><Point X="4" Y="5" T="500" /></Stroke>
</Gesture>
<Gesture Name="big house03" Number="3" Subject="Bob"><Point X="7" Y="8" /></Gesture>
</Gestures>
"""
CSV = """gesture,label,writer,stroke,x,y,t
1,звезда,Аня,1,0.5,10,0.1
1,звезда,Аня,1,2,-3.25,0.125
1,звезда,Аня,2,4,5,0.5
2,big house,Bob,1,7,8,
"""
EXPECTED = [
    ("звезда", "Аня", [[[0.5, 10, 0.1], [2, -3.25, 0.125]], [[4, 5, 0.5]]]),
    ("big house", "Bob", [[[7, 8]]]),
]
SAVED_AS = {
    "plain": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "russian windows": lambda text: text.encode("cp1251"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank rows": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "a title": lambda text: f"Жесты, 3 марта (draft)\n\n{text}".encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return list(read_gestures(io.BytesIO(data), ReadContext("жесты.txt", **options)))


def essence(gestures):
    return [(gesture.label, gesture.writer, gesture.strokes) for gesture in gestures]


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("text", [JSONL, QUICK_DRAW, XML, CSV], ids=["jsonl", "quick draw", "xml", "csv"])
def test_every_format_reads_the_same_however_it_was_saved(text, saved_as):
    assert essence(read(SAVED_AS[saved_as](text))) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        CSV.replace(",", ";").replace(".", ","),
        "sep=;\n" + CSV.replace(",", ";").replace("\n", ";\n;;;;;;\n"),
        CSV.replace(",", "\t"),
        CSV.replace(",", ", ").replace("-", "−"),
        CSV.replace("gesture,label,writer,stroke,x,y,t", "Жест,Symbol,Subject,Stroke ID,X (px),Y (px),Time (s)"),
        CSV.replace("1,звезда,Аня,1,2", ",,,,2").replace("1,звезда,Аня,2", ",,,2"),
        "".join(line.partition(",")[2] for line in CSV.splitlines(keepends=True)),
        CSV + "Total,,,,13.5,19.75,\n",
        XML.replace("0.5", "0,5").replace("3.25", "3,25"),
        json.dumps([json.loads(line) for line in JSONL.splitlines()], indent=2),
        JSONL.replace('"label"', '"Label"').replace('"Bob"', '" Bob "'),
    ],
)
def test_spreadsheets_and_editors_change_nothing(text):
    assert essence(read(text)) == EXPECTED


def test_western_windows_is_not_taken_for_russian():
    assert read("label,x,y\ncafé,1,2\n".encode("cp1252"))[0].label == "café"


def test_a_stroke_number_that_starts_again_begins_a_gesture_where_none_are_numbered():
    gestures = read("label,stroke,x,y,t_ms\na,1,0,0,0\na,2,1,1,250\na,1,2,2,0\n")
    assert [gesture.strokes for gesture in gestures] == [[[[0, 0, 0]], [[1, 1, 0.25]]], [[[2, 2, 0]]]]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (JSONL + "\n{oops\n", "line 4: not valid JSON"),
        (JSONL[1:], "line 1: not valid JSON"),
        (JSONL.replace("[7, 8]", "[NaN, 8]"), r"line 2: strokes\[0\]\[0\] .* not a finite"),
        (JSONL.replace("[[[7, 8]]]", "[[]]"), "line 2: strokes has no points"),
        (JSONL.replace("Bob", r"B\u0000b"), "line 2: writer has a control character"),
        (JSONL + '{"strokes": ' + "[" * 100_000, "line 3: .*nested too deeply"),
        ('[\n{"strokes": [[[1, 2]]]},\n{"strokes": 5}\n]', "line 3: strokes must be a list"),
        ('[\n{"strokes": [[[1, 2]]]},\n', "line 2: the JSON array is cut short"),
        (QUICK_DRAW.replace("[[7], [8]]", "[[7, 9], [8]]"), "line 2: .*different lengths"),
        (XML.replace('X="7"', 'X="seven"'), "line 7: the Point's X must be a number"),
        (XML.removesuffix("</Gestures>\n"), "line 7: not valid XML"),
        ('<!DOCTYPE g [\n<!ENTITY a "aaaa">]><Gesture/>', "line 2: XML entities are not read"),
        ("Title\n\n" + CSV.replace("7,8", "7,n/a"), "line 7: y must be a number, and is 'n/a'"),
        (CSV.replace("7,8", "1e999,8"), "line 5: x is not a finite number"),
        ("x,y\n1,5,2,5\n", "line 2: 4 cells under 2 headings"),
        ('x,y\n"1,400",2\n', "line 2: .*fraction or thousands"),
        ("x;y\n1,5;2\n1.400;2\n", "line 3: .*decimal mark"),
        (CSV + "1,звезда,Аня,3,0,0,\n", "line 6: .*must be together"),
        ("id,label,x,y\n0123456789ab,a,0,0\n0123456789ab,b,1,1\n", "line 3: the label differs from that on line 2"),
        ("x,y\n", "there are no gestures in it"),
        ("", "there are no gestures in it"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_row_is_named_by_its_file_and_line(text, complaint):
    with pytest.raises(BadInput, match=f"^жесты.txt: {complaint}"):
        read(text)


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n\0\0", b"a,b\n1,2\n", gzip.compress(JSONL.encode())[:-12]])
def test_other_files_are_not_a_format_that_we_read(content):
    with pytest.raises(UnreadableFormat):
        read(content)


def test_the_size_limit_counts_what_a_gzip_file_unpacks_to():
    with pytest.raises(TooLarge, match="10,000 bytes"):
        read(gzip.compress(b"\n" * 20_000), most_bytes=10_000)


@pytest.mark.parametrize("says", ['"labelled_by": "model"', '"confirmed": false'])
def test_a_label_that_no_person_confirmed_is_only_suggested(says):
    [gesture] = read(f'{{"label": "a", {says}, "strokes": [[[1, 2]]]}}')
    assert (gesture.label, gesture.suggested, gesture.state) == (None, "a", "waiting")


def test_a_spreadsheet_is_given_no_formula_to_run():
    gesture = Gesture([[[1, -2]]], "@home", Verdict("=1+1"))
    text = b"".join(write_gestures([gesture], "csv")).decode()
    assert text.splitlines()[1].startswith("1,'=1+1,'@home,1,1,-2,")
    assert essence(read(text)) == [("=1+1", "@home", [[[1, -2]]])]
