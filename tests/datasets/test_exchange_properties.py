"""Seeded properties of the four parsers: what we write reads back, and nothing else makes them crash."""

import io
import json
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.cells import Numbers
from ladon.datasets.gestures.formats.gesture_files import FORMATS, read_gestures, write_gestures
from ladon.datasets.gestures.formats.read_options import ReadContext
from ladon.datasets.gestures.formats.records import MARKS, name_from, parse_gesture
from ladon.datasets.gestures.formats.text import dump_json
from ladon.datasets.gestures.gesture import Gesture, Verdict, identify

seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))

AWKWARD = [
    "=1+1",
    "'=1",
    "'a",
    "-",
    "#1",
    "a,b;c",
    '"q"',
    "<&>",
    "x",
    "a~01",
    "b07",
    "Total",
    "ёж 👍",
    "a\u2028b",
    "007",
]
names = (st.sampled_from(AWKWARD) | st.text(max_size=8)).map(name_from).filter(bool)
numbers = st.integers(-(10**6), 10**6) | st.floats(allow_nan=False, allow_infinity=False)
strokes = st.lists(st.lists(st.lists(numbers, min_size=2, max_size=3), min_size=1, max_size=3), min_size=1, max_size=3)
json_values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3) | st.sampled_from(["model", "added"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["t", "at", "trim", "label"]), inner),
    max_leaves=6,
)

SAMPLE = Gesture(
    [[[0.5, 1, 0.1], [2, 3, 0.2]], [[4, 5]]],
    "Аня",
    suggested="b",
    suggested_by="model",
    candidates=("a", "b"),
    landmarks=[{"t": 0.1, "palm": [[1, 2]], "tip": None}],
    created=1,
).stored_as("1")
SAMPLE = replace(SAMPLE, verdict=Verdict("a", "garbled", (1, 3))).stored_as("1")


@st.composite
def gestures(draw):
    suggested = draw(st.none() | names)
    gesture = Gesture(
        draw(strokes),
        draw(names),
        sitting=draw(st.none() | names),
        group=draw(names),
        suggested=suggested,
        suggested_by=suggested and draw(st.sampled_from(["person", "model", "prompt"])),
        landmarks=draw(st.sampled_from([[], SAMPLE.landmarks])),
    )
    gesture = gesture.stored_as(identify(gesture))
    points = sum(map(len, gesture.drawn))
    trims = st.none() | st.tuples(st.integers(0, points - 1), st.just(points))
    for verdict in draw(
        st.lists(st.builds(Verdict, st.none() | names, st.sampled_from([None, *MARKS]), trims), max_size=2)
    ):
        gesture = gesture.decided(verdict)
    return gesture


def written(some, format_name):
    return b"".join(write_gestures(some, format_name))


def read(content):
    return list(read_gestures(io.BytesIO(content), ReadContext("file")))


def check_fit_to_store(gesture):
    stored = gesture.stored_as(identify(gesture))
    assert parse_gesture(json.loads(dump_json(stored.to_json()).encode())) == stored


@pytest.mark.parametrize("format_name", FORMATS)
@settings(seeded, max_examples=50)
@given(some=st.lists(gestures(), min_size=1, max_size=2, unique_by=lambda gesture: gesture.id))
def test_an_export_imports_back_unchanged(format_name, some):
    expected = [replace(gesture, landmarks=[]) for gesture in some] if format_name == "csv" else some
    assert read(written(some, format_name)) == expected


@pytest.mark.parametrize("format_name", FORMATS)
@settings(seeded, max_examples=120)
@given(data=st.data())
def test_a_damaged_file_is_refused_by_name_or_gives_gestures_fit_to_store(format_name, data):
    content = bytearray(written([SAMPLE], format_name))
    junk = st.binary(max_size=3) | st.sampled_from(
        [b'"', b"\n", b",", b"[", b"}", b"<", b"1e999", b"-", b"null", b"9" * 400]
    )
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(content)))
        content[at : at + data.draw(st.integers(0, 4))] = data.draw(junk)
    try:
        found = read(bytes(content))
    except BadInput as error:
        assert str(error).startswith("file: ")
    else:
        for gesture in found:
            check_fit_to_store(gesture)


@settings(seeded, max_examples=200)
@given(key=st.sampled_from([*SAMPLE.to_json(), "drawing"]), value=json_values)
def test_any_value_in_any_field_is_refused_by_line_or_fit_to_store(key, value):
    try:
        [gesture] = read(json.dumps(SAMPLE.to_json() | {key: value}).encode())
    except BadInput as error:
        assert str(error).startswith("file: line 1: ")
    else:
        check_fit_to_store(gesture)


@settings(seeded, max_examples=100)
@given(numbers)
def test_a_number_reads_the_same_with_a_decimal_comma(number):
    assert Numbers().read(repr(number).replace(".", ","), "x") == Numbers().read(f" {number!r} ", "x") == number
