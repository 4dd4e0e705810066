"""``recognize``, ``referee`` and ``demo``, through the real pipeline."""

import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from ladon.cli.braille import sketch
from ladon.datasets.cards.card import read_card_file
from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.cards.printing import card_picture
from ladon.datasets.demo_round import CARD, CLIPS, DIE, DRAWN
from ladon.vision.drawing import Drawing
from ladon.vision.frames.frame import Frame
from ladon.vision.frames.live_feed import LiveFeed
from tests.cameras import Webcam, plug_in
from tests.videos import images_of, join_videos, write_video


def symbols(ruling):
    return [link["symbol"] for link in ruling["chain"]]


def test_the_demo_scores_four_clips_from_any_folder_and_keeps_quiet_on_standard_error(tmp_path):
    command = [sys.executable, "-m", "ladon", "demo", "--data", "none yet"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=600)
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (0, b"", [])
    lines = done.stdout.decode().splitlines()
    assert [line.split()[2:5] for line in lines if line.startswith("Link")] == [
        ["right" if symbol == DIE else "WRONG", "symbol", str(symbol)] for symbol in DRAWN
    ]
    assert "The chain broke at link 3." in lines
    assert "Stars: 1" in lines


def test_one_recording_of_the_whole_round_scores_the_same(ladon, tmp_path):
    joined = join_videos(tmp_path / "Игры" / "раунд 1.MP4", CLIPS)
    ruling = ladon.json("referee", joined, "--card", CARD, "--die", DIE)
    assert (symbols(ruling), ruling["stars"], ruling["broke_at"]) == (DRAWN, 1, 2)
    times = [link[edge] for link in ruling["chain"] for edge in ("start", "end")]
    assert times == sorted(times)


def test_a_clip_with_no_drawing_keeps_its_place_in_the_chain(ladon, no_hands):
    ruling = ladon.json("referee", no_hands, CLIPS[0], no_hands, "--card", CARD, "--die", DIE)
    assert (symbols(ruling), ruling["stars"], ruling["broke_at"]) == ([None, DIE, None], 1, None)


def test_a_recording_of_nothing_is_one_empty_link(ladon, no_hands):
    assert symbols(ladon.json("referee", no_hands, "--card", "blue-01", "--die", 1)) == [None]


def test_a_mirrored_clip_is_turned_back_and_a_card_may_have_a_byte_order_mark(ladon, tmp_path):
    (tmp_path / "card.json").write_text(CARD.read_text(), encoding="utf-8-sig")
    mirrored = write_video(tmp_path / "selfie.mp4", (image[:, ::-1] for image in images_of(CLIPS[0])))
    straight = ladon.json("recognize", CLIPS[0], "--card", tmp_path / "card.json")
    turned_back = ladon.json("recognize", mirrored, "--card", CARD, "--mirror")
    assert straight["symbol"] == turned_back["symbol"] == DRAWN[0]
    assert straight["drawings"] == 1

    def path(found):
        x, y, t = np.vstack(found["strokes"]).T
        return [np.interp(np.linspace(1.4, 3.0, 20), t, axis) for axis in (x, y)]

    np.testing.assert_allclose(path(turned_back), path(straight), atol=0.12)


def test_a_video_with_no_hands_gives_no_symbol_and_creates_no_data_folder(ladon, no_hands, data_dir):
    found = ladon.json("recognize", no_hands, "--card", "blue-01", "--data", data_dir)
    assert (found["symbol"], found["sure"], found["reason"]) == (None, False, "no_hands")
    assert "no hands were seen" in ladon("recognize", no_hands, "--card", "blue-01", "--surface", "air").stdout
    assert not data_dir.exists()


def test_a_card_saved_in_the_data_folder_is_found_by_its_id(ladon, no_hands, workspace):
    workspace.library.save(workspace.library.get("blue-01"), "наша")
    assert workspace.database
    assert ladon.json("recognize", no_hands, "--card", "наша", "--data", workspace.data_dir)["symbol"] is None
    assert "no card 'наша'" in ladon.refusal("recognize", no_hands, "--card", "наша")


class Lockstep(LiveFeed):
    """A camera that plays clips, waits for its reader, and then never ends."""

    def __init__(self, *clips, then=AssertionError):
        self._frames = (Frame(image, number / 30) for number, image in enumerate(images_of(*clips)))
        self._then = then

    def __next__(self):
        for frame in self._frames:
            return frame
        raise self._then

    def close(self):
        self._frames.close()


def test_from_a_camera_the_first_drawing_is_the_answer(ladon, monkeypatch):
    monkeypatch.setattr("ladon.vision.frames.sources.Camera", lambda number: Lockstep(CLIPS[2], CLIPS[0]))
    assert ladon.json("recognize", 0, "--card", CARD)["symbol"] == DRAWN[2]


@pytest.mark.parametrize("players", [[], ["--players", 2]])
def test_a_round_by_camera_ends_at_ctrl_c_or_after_every_player(ladon, monkeypatch, players):
    """Tracking is stood in for: the tests above run it, and this one is about when a live round ends."""
    strokes = [[[x, y, 0.0] for x, y in stroke] for stroke in json.loads(CARD.read_text())["symbols"][2]["strokes"]]

    def three_drawings(_):
        yield from [Drawing(strokes, 0, 1)] * 3
        raise KeyboardInterrupt

    monkeypatch.setattr("ladon.vision.frames.sources.Camera", lambda number: Lockstep())
    monkeypatch.setattr("ladon.referee.found_drawings.DrawingFinder.__iter__", three_drawings)
    result = ladon("referee", 0, "--card", CARD, "--die", 3, "--json", *players)
    assert symbols(json.loads(result.stdout)) == [3] * (2 if players else 3)
    assert "Link 2 seen." in result.stderr


@pytest.fixture
def found(monkeypatch):
    """Tracking is stood in for: it finds a stray line, and then the demo card's symbols 3, 3 and 2."""
    symbols = [symbol["strokes"] for symbol in json.loads(CARD.read_text())["symbols"]]
    inks = [[[[0, 0], [9, 1]]], symbols[2], symbols[2], symbols[1]]
    drawings = [Drawing(ink, start, start + 1) for start, ink in enumerate(inks)]
    monkeypatch.setattr("ladon.referee.clips.DrawingFinder.__iter__", lambda _: iter(drawings))


@pytest.mark.usefixtures("found")
def test_with_no_card_there_are_drawings_and_their_likeness_and_no_stars(ladon, tmp_path):
    ruling = ladon.json("referee", CLIPS[0], "--leave-out", 1, "--picture", tmp_path / "раунд.GIF")
    assert (ruling["stars"], ruling["verdict"], symbols(ruling)) == (None, None, [None] * 3)
    assert (ruling["likeness"][0], ruling["likeness"][1] > 0.9, ruling["likeness"][2] < 0.5) == (None, True, True)
    assert Image.open(tmp_path / "раунд.GIF").n_frames > 20
    assert "Stars" not in ladon("referee", CLIPS[0]).stdout


@pytest.mark.usefixtures("found")
@pytest.mark.parametrize(("players", "more"), [(5, []), (3, []), (4, ["--leave-out", 1])])
def test_with_another_number_of_drawings_than_players_it_says_so_and_names_nobody(ladon, players, more):
    result = ladon("referee", CLIPS[0], "--card", CARD, "--die", 3, "--players", players, *more, "--json")
    ruling = json.loads(result.stdout)
    assert (ruling["verdict"], ruling["broke_at"], ruling["between"], ruling["stars"]) == ("unclear", None, None, None)
    assert f"Drawings found: {4 - len(more) // 2}, for {players} players" in result.stderr


@pytest.mark.usefixtures("found")
def test_the_players_are_named_in_the_verdict(ladon, tmp_path):
    options = ["--name", "Аня", "--name", "Боря", "--name", "Вера", "--picture", tmp_path / "round.png"]
    said = ladon("referee", CLIPS[0], "--card", CARD, "--die", 3, "--leave-out", 1, *options).stdout
    assert "The chain broke at link 3 (Вера)." in said
    assert Image.open(tmp_path / "round.png").format == "PNG"
    said = ladon("referee", CLIPS[0], "--card", "blue-04", "--die", 3, "--leave-out", 1, "--leave-out", 4).stdout
    assert "like each other, and like nothing on this card" in said


@pytest.mark.usefixtures("found")
@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--die", 3], "without the card"),
        (["--picture", "round.jpg"], ".png or a .gif"),
        (["--picture", "nowhere/round.png"], "a folder that exists"),
        (["--leave-out", 5], "no drawing 5"),
        (["--players", 3, "--name", "Аня"], "3 players need 3 names"),
    ],
)
def test_options_that_do_not_fit_are_refused(ladon, options, words):
    assert words in ladon.refusal("referee", CLIPS[0], *options)


@pytest.mark.usefixtures("found")
def test_the_card_may_be_a_picture_of_it(ladon, tmp_path):
    Image.fromarray(card_picture(read_card_file(CARD), pixels_per_mm=12)).save(tmp_path / "card.jpg")
    ruling = ladon.json("referee", CLIPS[0], "--card", tmp_path / "card.jpg", "--die", 3, "--leave-out", 1)
    assert symbols(ruling) == [3, 3, 2]


@pytest.fixture
def bad_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    card = CardLibrary().get("blue-01").to_json()
    (tmp_path / "notes.mp4").write_text("not a video")
    (tmp_path / "four.json").write_text(json.dumps({"symbols": card["symbols"][:4]}))
    (tmp_path / "nan.json").write_text(json.dumps({"symbols": [{"strokes": [[[0, float("nan")]]]}] * 5}))
    plug_in(monkeypatch, {1: Webcam()})


@pytest.mark.usefixtures("bad_files")
@pytest.mark.parametrize("command", [["recognize"], ["referee", "--die", "1"]])
@pytest.mark.parametrize(
    ("video", "card", "words"),
    [
        ("gone.mp4", "blue-01", "gone.mp4: no such file"),
        ("notes.mp4", "blue-01", "notes.mp4: not a video"),
        ("9", "blue-01", "the cameras here are: 1"),
        (CLIPS[0], "four.json", "four.json: a card must have exactly five"),
        (CLIPS[0], "nan.json", "NaN"),
        (CLIPS[0], "gone.json", "gone.json: no such file"),
        (CLIPS[0], "pink-99", "no card 'pink-99'"),
    ],
)
def test_bad_input_gets_one_plain_line(ladon, command, video, card, words):
    assert words in ladon.refusal(*command, video, "--card", card, "--json")


@pytest.mark.parametrize("die", [0, 6, "?"])
def test_the_die_is_one_to_five(ladon, die):
    assert "1 to 5" in ladon.refusal("referee", CLIPS[0], "--card", CARD, "--die", die)


def test_a_mistyped_last_clip_is_refused_before_the_first_is_watched(ladon, monkeypatch):
    monkeypatch.setattr("ladon.referee.found_drawings.DrawingFinder", None)
    assert "gone.mp4" in ladon.refusal("referee", CLIPS[0], "gone.mp4", "--card", CARD, "--die", 1)


def test_a_sketch_keeps_an_l_an_l():
    rows = [row.strip() for row in sketch([[[[0, 0], [0, 9], [9, 9]]]]).splitlines()]
    assert rows[0] == "⡇" + "⠀" * 13
    assert rows[-1] == "⣇" + "⣀" * 13
