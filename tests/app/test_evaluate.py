import gzip
import json
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from ladon.bench.tracking.clip_accuracy import ClipReport, ClipResult
from ladon.bench.tracking.clip_truth import Touch
from ladon.bench.tracking.footage_accuracy import Drawn, FootageReport, NotDrawn, label_of, read_examples, seeded_cards
from ladon.datasets.cards.card import read_card_file
from ladon.datasets.demo_round import CARD, CLIPS, DRAWN
from ladon.vision.drawing import Observation
from tests.gestures import strokes_of

TESTS = Path(__file__).parents[1]


@pytest.fixture
def stroke_file(tmp_path):
    """The demo card's symbols, each by ten unsteady writers."""
    rng = np.random.default_rng(0)
    rows = [
        {
            "label": symbol.name,
            "writer": f"writer {writer}",
            "strokes": [(stroke + rng.normal(0, 0.5, np.shape(stroke))).tolist() for stroke in symbol.strokes],
        }
        for symbol in read_card_file(CARD).symbols
        for writer in range(10)
    ]
    path = tmp_path / "strokes.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_a_stroke_file(ladon, stroke_file):
    assert ladon.json("evaluate", stroke_file, "--count", 20)["accuracy"] == 1
    assert "100.0%" in ladon("evaluate", stroke_file, "--count", 5).stdout


def test_a_folder_of_bare_points_with_no_writers_is_measured_with_a_remark(ladon, stroke_file, tmp_path):
    for number, row in enumerate(map(json.loads, stroke_file.read_text().splitlines())):
        file = tmp_path / "drawn" / row["label"].removeprefix("ladon/") / f"{number}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("\n".join("".join(f"{x} {y}\n" for x, y in stroke) for stroke in row["strokes"]))
    result = ladon("evaluate", tmp_path / "drawn", "--count", 5, "--json")
    report = json.loads(result.stdout)
    assert report["accuracy"] == 1 and "each drawing counts as one" in report["remarks"][0]
    assert result.stderr.count("comes from the folder's name") == 1


def test_confirmed_examples_help_but_never_with_their_own_writers_drawings(ladon, tmp_path):
    """Each label is drawn in two unrelated ways, and Аня and Bob have one each. Only an example can join the two."""
    hers, his = ("star", "circle", "zigzag", "plus", "spiral"), ("key", "house", "wave", "heart", "flag")

    def saved(name, *writers):
        rows = [
            {"label": label, "writer": writer, "strokes": strokes_of(shape, (writer, take))}
            for writer, shapes in writers
            for label, shape in zip("abcde", shapes, strict=True)
            for take in range(3)
        ]
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / name

    def report(*path):
        return ladon.json("evaluate", *path, "--count", 16, "--data", tmp_path / "data")

    tested = saved("two.json", ("Аня", hers), ("Bob", his))
    assert "no gestures yet" in ladon.refusal("evaluate", "--data", tmp_path / "data")
    ladon("gestures", "import", tested, "--data", tmp_path / "data")
    of_the_store = report()
    assert of_the_store["accuracy"] < 0.7 and {row["writer"] for row in of_the_store["writers"]} == {"Аня", "Bob"}
    ladon("gestures", "import", saved("more.json", ("Вера", hers), ("Dan", his)), "--data", tmp_path / "data")
    helped = report(tested)
    assert helped["accuracy_without_examples"] < 0.7 and helped["accuracy"] > 0.85 and helped["examples"] > 30


def test_a_folder_of_clips_with_and_without_the_truth(ladon, tmp_path, no_hands):
    truth = json.loads(gzip.decompress((TESTS / "vision/link-1.truth.json.gz").read_bytes()))
    card = json.loads(CARD.read_text())
    for name, clip in {"2": CLIPS[0], "10": no_hands, "unlabelled": no_hands, "._2": no_hands}.items():
        shutil.copy(clip, tmp_path / f"{name}.mp4")
    (tmp_path / "2.json").write_text(json.dumps({"card": card, "answer": DRAWN[0], **truth}))
    (tmp_path / "10.json").write_text(json.dumps({"card": card, "answer": 5}), encoding="utf-16")
    result = ladon("evaluate", tmp_path, "--json")
    report = json.loads(result.stdout)
    assert "1 of 3" in result.stderr
    assert [(clip["file"], clip["symbol"]) for clip in report["results"]] == [("2.mp4", DRAWN[0]), ("10.mp4", None)]
    assert (report["clips"], report["accuracy"], report["no_drawing"]) == (2, 0.5, 1)
    assert report["confusions"] == [{"drawn": "ladon/heart", "read": "nothing", "count": 1}]
    assert report["tip_found"] > 0.8
    assert [(tone["hand"], tone["tone"]) for tone in report["skin_tones"]] == [
        ("palm", truth["scene"]["palm_skin"]),
        ("drawer", truth["scene"]["drawer_skin"]),
    ]


def test_the_figures_of_a_clip_report():
    def clip(symbol, sure, baseline, errors, skins):
        return ClipResult("", tuple("abcde"), 1, symbol, sure, None, baseline, int(bool(symbol)), 4, errors, skins)

    report = ClipReport(
        "model",
        [
            clip(1, True, 1, [0.1, 0.1, 0.1, 0.1], (0, 4)),
            clip(1, False, 2, [0.1, 0.2], (0, 4)),
            clip(2, True, 2, [0.3], (4, 4)),
            clip(None, False, None, [], (4, 4)),
        ],
    )
    figures = report.to_json()
    assert [figures[key] for key in ("accuracy", "dollar_p", "sure", "accuracy_when_sure")] == [0.5, 0.25, 0.5, 0.5]
    assert (figures["tip_found"], figures["tip_error"]) == (5 / 16, 0.1)
    assert [(tone["clips"], tone["accuracy"]) for tone in figures["skin_tones"]] == [(2, 1), (2, 0), (4, 0.5)]
    assert ["palm", "0", "2", "100.0%", "62.5%"] in [line.split() for line in report.to_text().splitlines()]


def test_a_tip_counts_only_with_the_right_palm():
    palm = np.zeros((21, 2), np.float32)
    palm[9] = (0, 100)
    touch = Touch(palm, np.array([0, 50], np.float32))
    assert touch.error(Observation(0, palm / 2, tip=(5, 25)), scale=0.5) == pytest.approx(0.1)
    assert touch.error(Observation(0, palm + 80, tip=(0, 50)), scale=1) is None
    assert touch.error(Observation(0, palm), scale=1) is None


def test_videos_named_after_their_symbols(ladon, tmp_path, stroke_file, no_hands):
    shutil.copy(CLIPS[2], tmp_path / "Circle_anna.mp4")
    shutil.copy(no_hands, tmp_path / "heart 2.mp4")
    shutil.copy(no_hands, tmp_path / "waving.mp4")
    assert "--symbols" in ladon.refusal("evaluate", tmp_path)
    report = ladon.json("evaluate", tmp_path, "--symbols", stroke_file, "--count", 4)
    assert [(video["label"], video["right"]) for video in report["drawn"]] == [("ladon/circle", 4), ("ladon/heart", 0)]
    assert (report["videos_right"], report["accuracy"], report["falsely_sure"]) == (1, 0.5, 0)
    assert [video["surface"] for video in report["not_drawn"]] == ["palm", "air"]


def test_a_made_up_drawing_that_is_sure_on_one_card_counts_against_its_video():
    made_up = [NotDrawn("a.mp4", "palm", 1, 1), NotDrawn("a.mp4", "air", 2, 7), NotDrawn("b.mp4", "air", 1, 0)]
    text = FootageReport("model", 100, [Drawn("x.mp4", "x", 1, 50, 20, 10, 5)], made_up, Counter()).to_text()
    assert "Sure of a made-up drawing: 1 of 2 videos" in text
    assert "Right on most cards: 0 of 1" in text


@pytest.mark.parametrize(
    ("name", "label"),
    [("v_1.mp4", "v"), ("video.mp4", None), ("tick-2.mov", "check"), ("left_curly_3.mp4", "left_curly")],
)
def test_a_label_is_the_longest_whole_word_that_starts_the_name(name, label):
    assert label_of(Path(name), ["v", "check", "left", "left_curly"]) == label


def test_seeded_cards_repeat_and_always_hold_the_label(stroke_file):
    examples = dict(read_examples(stroke_file))
    examples |= {f"other {number}": examples["ladon/plus"] for number in range(10)}
    cards = list(seeded_cards(examples, "ladon/heart", 50, seed=1))
    assert cards == list(seeded_cards(examples, "ladon/heart", 50, seed=1))
    names = [[symbol.name for symbol in card.symbols] for card in cards]
    assert {len(set(five)) for five in names} == {5}
    assert {five.index("ladon/heart") for five in names} == {0, 1, 2, 3, 4}


def test_pictures_named_after_their_fingers(ladon, tmp_path):
    five = next((TESTS / "vision/counting").glob("5_*.jpg"))
    shutil.copy(five, tmp_path / "5_anna.jpg")
    shutil.copy(five, tmp_path / "2 boris.JPG")
    report = ladon.json("evaluate", tmp_path)
    assert (report["accuracy"], report["wrong"]) == (0.5, [{"file": "2 boris.JPG", "shown": 2, "counted": 5}])
    assert "2 read as 5" in ladon("evaluate", tmp_path, "--count", 1).stdout
    shutil.copy(five, tmp_path / "10.jpg")
    assert "10.jpg: a picture's name must start with" in ladon.refusal("evaluate", tmp_path)


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ([], '"card" and "answer"'),
        ({"card": "blue-01", "answer": 6}, "1 to 5"),
        ({"card": "pink-01", "answer": 1}, "no card"),
        ({"card": "blue-01", "answer": 1, "mirror": "yes"}, '"mirror"'),
        ({"card": "blue-01", "answer": 1, "surface": "sand"}, '"surface"'),
        ({"card": "blue-01", "answer": 1, "frames": [{"touching": True, "tip_px": "here"}]}, '"frames"'),
    ],
)
def test_a_bad_label_is_refused_by_name(ladon, tmp_path, no_hands, label, words):
    shutil.copy(no_hands, tmp_path / "1.mp4")
    (tmp_path / "1.json").write_text(json.dumps(label))
    refusal = ladon.refusal("evaluate", tmp_path)
    assert "1.json" in refusal
    assert words in refusal


def test_nothing_to_evaluate(ladon, tmp_path):
    assert "no videos or pictures" in ladon.refusal("evaluate", tmp_path)
    assert "no such file" in ladon.refusal("evaluate", tmp_path / "gone.jsonl")


def test_a_set_of_symbols_alone_shows_which_are_too_alike(ladon, tmp_path):
    symbols = ["swipe/left", "swipe/down", "digit/1", {"name": "$ель$", "strokes": [[[0, 9], [5, 0], [9, 9], [0, 9]]]}]
    (tmp_path / "set.json").write_text(json.dumps(symbols))
    report = ladon.json("evaluate", "--symbols", tmp_path / "set.json", "--count", 8, "--picture", tmp_path / "m.png")
    assert report["made_up"] and report["matrix"][0] == [8, 0, 0, 0]
    assert {frozenset([pair["drawn"], pair["rival"]]) for pair in report["too_alike"]} == {frozenset(symbols[1:3])}
    assert (tmp_path / "m.png").read_bytes().startswith(b"\x89PNG")
    assert "swipe/down is like digit/1" in ladon("evaluate", tmp_path / "set.json", "--count", 8).stdout
    assert "end in .png" in ladon.refusal("evaluate", tmp_path / "set.json", "--picture", tmp_path / "set.json")


def test_a_set_is_judged_on_drawings_with_its_directions(ladon, tmp_path):
    ends = {"left": [-9, 0], "right": [9, 0], "slip": [-9, 1]}
    rows = [{"label": name, "strokes": [[[0, n / 9], end]]} for name, end in ends.items() for n in range(3)]
    (tmp_path / "drawn.jsonl").write_text("\n".join(map(json.dumps, rows)))
    report = ladon.json("evaluate", tmp_path / "drawn.jsonl", "--symbols", "swipe/left,swipe/right", "--count", 9)
    assert (report["matrix"], report["too_alike"], report["stranger_sure"]) == ([[3, 0], [0, 3]], [], 1)
    (tmp_path / "drawn.jsonl").write_text("\n".join(map(json.dumps, rows[:6])))
    assert ladon.json("evaluate", tmp_path / "drawn.jsonl", "--count", 9)["sure"] == 1
    assert ladon.json("evaluate", tmp_path / "drawn.jsonl", "--count", 9, "--no-directed")["sure"] == 0
    assert "no drawing is labelled" in ladon.refusal(
        "evaluate", tmp_path / "drawn.jsonl", "--symbols", "digit/1,digit/2"
    )
