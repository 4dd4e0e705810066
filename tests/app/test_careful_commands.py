"""A command makes no data folder by a typo, writes over nothing of ours, and asks before it deletes."""

import json
from types import SimpleNamespace

import pytest
from sqlalchemy.exc import OperationalError

from ladon.cli import options
from ladon.datasets.cards.card import Symbol
from ladon.labelling.maintenance import remove_writer
from ladon.labelling.sittings.sitting_folders import Sittings
from ladon.store.gesture_store import GestureStore
from ladon.vision.frames.writing import VideoWriter
from tests.gestures import entry, strokes_of
from tests.sittings import begin, film


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.jsonl").write_text("precious")
    return tmp_path / "mine.jsonl"


def test_a_mistyped_data_folder_is_not_made_and_empties_no_file(ladon, tmp_path, mine, workspace):
    typo = ("--data", tmp_path / "typo")
    for command in (f"gestures export {mine}", "gestures relabel a b", "gestures delete --writer a", "keys revoke a"):
        assert "typo" in ladon.refusal(*command.split(), *typo)
    for command in (
        "train",
        "models rollback",
        "sittings delete 20260101-1200-abcdef",
        "deck remove a",
        "sittings retrack",
    ):
        ladon.refusal(*command.split(), *typo)
    for command in ("gestures count", "keys list", "models list", "sittings list", "deck list"):
        ladon(*command.split(), *typo)
    assert list(tmp_path.iterdir()) == [mine]
    workspace.gestures.add(entry(label=None))
    assert "no gestures to export" in ladon.refusal("gestures", "export", mine, "--data", workspace.data_dir)
    assert mine.read_text() == "precious"


def test_no_command_writes_over_the_database_or_its_own_input(ladon, workspace, data_dir, touching_picture):
    workspace.gestures.add(entry())
    sitting, database, picture = begin(workspace), data_dir / "ladon.db", touching_picture.read_bytes()
    for command in (["gestures", "export"], ["sittings", "export", sitting.id], ["deck", "print", "--out"]):
        assert "would overwrite" in ladon.refusal(*command, database, "--data", data_dir)
    assert "would overwrite" in ladon.refusal("track", touching_picture, "--overlay", data_dir / "sittings/a.png")
    (drawing := touching_picture.parent / "deck" / "a.svg").parent.mkdir()
    drawing.write_text(svg := '<svg viewBox="0 0 9 9"><path d="M1 1L8 8L1 8" stroke="#000" fill="none"/></svg>')
    assert "would overwrite" in ladon.refusal("deck", "add", drawing.parent, "--preview", drawing)
    for command in (["referee", "round.mp4", "--card", "blue-07", "--die", 1], ["evaluate"]):
        assert "would overwrite" in ladon.refusal(*command, "--picture", data_dir / "sittings/a.png")
    over_a_drawing = ("--symbols", touching_picture.parent, "--picture", touching_picture)
    assert "would overwrite" in ladon.refusal("evaluate", *over_a_drawing)
    assert (drawing.read_text(), touching_picture.read_bytes()) == (svg, picture)
    assert json.loads(ladon("gestures", "export", "--data", data_dir).stdout)["label"] == "ladon/star"


def test_an_overlay_that_fails_leaves_the_earlier_one(tmp_path, first_link):
    (video := tmp_path / "seen.mp4").write_text("earlier")
    with pytest.raises(KeyboardInterrupt), VideoWriter(video) as writer:
        writer.write(first_link[0], 0)
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), video.read_text()) == ([video], "earlier")


@pytest.mark.parametrize(
    ("command", "count"),
    [
        ("gestures delete --writer Вера", "2 gestures"),
        ("gestures relabel ladon/star star", "2 gestures"),
        ("sittings delete {sitting}", "0 takes"),
        ("deck remove ours", "1 symbols"),
    ],
)
def test_on_a_terminal_what_cannot_be_undone_is_counted_and_asked(ladon, workspace, monkeypatch, command, count):
    workspace.gestures.add_new([entry(writer="Вера", hand=hand) for hand in (1, 2)])
    workspace.library.add_symbol("ours", Symbol("star", strokes_of("star")))
    words = [*command.format(sitting=begin(workspace).id).split(), "--data", workspace.data_dir]
    monkeypatch.setattr(options, "sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
    assert count in ladon(*words, exit_code=1).stderr  # Nobody answers.
    ladon(*words, "--yes")
    ladon.refusal(*words, "--yes")


@pytest.mark.parametrize("by_person", [False, True])
def test_on_a_full_disk_a_sitting_is_not_half_deleted(workspace, monkeypatch, by_person):
    def no_room(*_):
        raise OperationalError(None, None, Exception("database or disk is full"))

    def remove():
        return remove_writer(workspace, sitting.palm) if by_person else sittings.remove(sitting.id)

    sitting, sittings = begin(workspace), Sittings(workspace)
    film(workspace, sitting, 1)
    with monkeypatch.context() as patch, pytest.raises(OperationalError):
        patch.setattr(GestureStore, "remove_any", no_room)
        remove()
    assert (len(sittings.summaries(sitting.id)), workspace.gestures.total().total) == (1, 1)
    remove()
    assert (list((workspace.data_dir / "sittings").iterdir()), workspace.gestures.total().total) == ([], 0)
