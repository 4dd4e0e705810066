"""Symbols of one's own, strokes and landmarks, in Python and on the command line."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

from ladon import BadInput, Referee, Symbol
from tests.landmarks import SHAPES, SIZE, triangle_frames, two_triangles
from tests.symbols import encoded, picture_of, strokes_of

SWIPES = [{"name": "right", "strokes": [[[0, 0], [9, 0]]]}, {"name": "left", "strokes": [[[9, 0], [0, 0]]]}]
LEFT = [[[200, 50], [150, 52], [20, 49]]]


@pytest.fixture(scope="module")
def referee():
    return Referee()


@pytest.fixture
def saved(tmp_path):
    def saved(name, value):
        (tmp_path / name).write_text(json.dumps(value), encoding="utf-8-sig")
        return tmp_path / name

    return saved


def test_symbols_stand_in_the_cards_place_in_any_form(referee):
    symbols = (Symbol("mine", [np.array([[9.0, 0], [0, 0]])]), SWIPES[0], "ladon/circle")
    for _ in range(2):
        assert referee.recognize(symbols, LEFT, directed=True).name == "mine"
        assert referee.recognize(symbols=symbols, strokes=np.array(LEFT), directed=True).name == "mine"


def test_symbols_that_were_changed_in_place_are_read_again(referee):
    symbols = [{"strokes": [[[0, 0], [9, 0]]]} for _ in range(20)]
    assert not referee.recognize(symbols, LEFT, directed=True).sure
    symbols[1]["strokes"][0].reverse()
    assert referee.recognize(symbols, LEFT, directed=True).symbol == 2


def test_a_track_may_hold_arrays_or_mediapipes_objects_and_is_watched_as_it_comes(referee):
    frames = iter({"t": np.float32(frame["t"]), "hands": np.float32(frame["hands"])} for frame in two_triangles())
    assert next(referee.watch_track(SHAPES, frames)).name == "ladon/triangle"
    assert next(frames)["t"] < 21

    def as_mediapipe(hand):
        return SimpleNamespace(landmark=[SimpleNamespace(x=x, y=y, z=0.0) for x, y in hand])

    fractions = triangle_frames(change=lambda hand: hand / SIZE)
    objects = [{"t": frame["t"], "hands": [*map(as_mediapipe, frame["hands"])]} for frame in fractions]
    assert [found.symbol for found in referee.recognize_track(symbols=SHAPES, frames=objects, size=SIZE)] == [2]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda referee: referee.recognize(strokes=LEFT), '"card" or "symbols"'),
        (lambda referee: referee.recognize(LEFT, symbols=SWIPES), "name the other arguments"),
        (lambda referee: referee.recognize(SWIPES), "strokes"),
        (lambda referee: referee.recognize([*SWIPES, lambda: 0], LEFT), "plain lists"),
        (lambda referee: referee.recognize_video(SWIPES), "give a video"),
        (lambda referee: referee.recognize_track(SWIPES), "frames"),
    ],
)
def test_bad_arguments_raise_bad_input(referee, call, words):
    with pytest.raises(BadInput, match=words):
        call(referee)


def test_the_command_reads_a_request_and_its_options_come_first(ladon, saved):
    slip = saved("slip.json", {"symbols": SWIPES, "strokes": LEFT, "directd": True})
    assert "directd: there is no such field" in ladon.refusal("recognize", slip)
    slip = saved("slip.json", {"symbols": [{**SWIPES[0], "rejct": True}, *SWIPES[1:]], "strokes": LEFT})
    assert "symbols[0].rejct" in ladon.refusal("recognize", slip)
    request = saved("swipe.json", {"symbols": SWIPES, "strokes": LEFT, "directed": False})
    assert "not sure" in ladon("recognize", request).stdout
    assert ladon("recognize", request, "--directed").stdout == "symbol 2 (left), 100%, sure\n"
    assert len(ladon.json("recognize", request, "--card", "blue-07")["probabilities"]) == 5


def test_the_command_takes_symbols_as_names_files_and_folders(ladon, saved, tmp_path):
    (tmp_path / "мои").mkdir()
    (tmp_path / "мои/плюс.png").write_bytes(encoded(picture_of(strokes_of("plus"))))
    given = ["ladon/circle, ladon/heart", saved("swipes.json", SWIPES), tmp_path / "мои"]
    found = ladon.json("recognize", saved("a.json", strokes_of("plus")), *(f"--symbols={part}" for part in given))
    assert (found["symbol"], found["name"]) == (5, "плюс")


def test_the_command_prints_every_drawing_of_a_track(ladon, saved):
    track = saved("track.json", {"symbols": SHAPES, "frames": two_triangles()})
    assert [line.split(",")[0] for line in ladon("recognize", track).stdout.splitlines()] == ["symbol 2 (triangle)"] * 2
    assert len(ladon.json("recognize", track)["drawings"]) == 2
    assert "--card or --symbols" in ladon.refusal("recognize", saved("bare.json", triangle_frames()))
    assert '"strokes" or "frames"' in ladon.refusal("recognize", saved("empty.json", {}), "--card", "blue-07")
