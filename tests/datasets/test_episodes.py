import gzip

import pytest

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.episodes import episodes, read_rows
from tests.models.sketches import PLAIN, stroke_lines

LINES = stroke_lines([*PLAIN, "v"])


def rows_of(tmp_path, content, split=None):
    (tmp_path / "strokes.jsonl").write_bytes(content if isinstance(content, bytes) else "\n".join(content).encode())
    return read_rows(tmp_path / "strokes.jsonl", split)


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress("\n".join(LINES).encode()),
        "\r\n".join(LINES).encode("utf-8-sig"),
        "\r".join(LINES).encode(),
        "\n \n".join(["", *LINES, ""]).encode("utf-16"),
    ],
    ids=["gzip", "bom-crlf", "cr", "utf16-blank-rows"],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert rows_of(tmp_path, saved) == rows_of(tmp_path, LINES)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([LINES[0], "{"], "line 2: not valid JSON"),
        (["[]"], "line 1: a drawing must be an object"),
        (['{"label": "a", "writer": "b", "strokes": [[[NaN, 0]]]}'], "line 1: strokes.*not a finite number"),
        (gzip.compress("\n".join(LINES).encode())[:200], "damaged or cut short"),
        (b"\x89PNG\r\n", "line 1: not valid JSON"),
    ],
)
def test_a_bad_file_is_named_with_its_line(tmp_path, content, message):
    with pytest.raises(BadInput, match=f"strokes.jsonl.*{message}"):
        rows_of(tmp_path, content)


def test_an_episode_is_five_of_one_group_and_a_drawing_by_another_writer(tmp_path):
    rare, learned = stroke_lines(["spiral"], writers=9), stroke_lines(["square"], split="train")
    rows = rows_of(tmp_path, LINES + rare + learned + stroke_lines(PLAIN, group="five"), "test")
    found = list(episodes(rows, 200, seed=1))
    assert found == list(episodes(rows, 200, seed=1))
    for episode in found:
        labels = [row.label for row in episode.symbols]
        assert len(set(labels) - {"spiral", "square"}) == 5
        assert labels[episode.answer - 1] == episode.drawing.label
        assert all(row.group == episode.drawing.group for row in episode.symbols)
        assert all(row.writer != episode.drawing.writer for row in episode.symbols)
        assert episode.stranger is None if episode.drawing.group == "five" else episode.stranger.label not in labels


def test_too_few_labels_make_no_episode(tmp_path):
    with pytest.raises(BadInput, match="five labels"):
        next(episodes(rows_of(tmp_path, stroke_lines(PLAIN[:4])), 1, seed=1))
