"""Imports and deletions under a kill and a full disk. A child process dies by kill -9 at a chosen call."""

import errno
import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sqlalchemy import event, func, select
from sqlalchemy.exc import OperationalError

from ladon.datasets.gestures.formats.read_options import ReadContext
from ladon.labelling import video_cutting
from ladon.labelling.importing import Choices, import_file
from ladon.labelling.maintenance import change_writer, remove_writer, tidy_up
from ladon.labelling.sittings.sitting_folders import Sittings
from ladon.referee.workspace import Workspace
from ladon.store.deleted_writers import WriterDeleted
from ladon.store.gesture_store import EVERYTHING, Added, GestureStore
from ladon.store.schema import gestures
from ladon.vision.drawing import Drawing
from ladon.vision.frames.writing import VideoWriter
from tests.sittings import begin, film, small_archive

ROWS = 1200
FILE = "".join(f"{json.dumps({'label': 'a', 'writer': 'Аня', 'strokes': [[[0, 0], [n, 1]]]})}\n" for n in range(ROWS))

needs_kill = pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="this system has no kill -9")

_DYING = """
import os, pkgutil, signal, sys
owner, name, calls = pkgutil.resolve_name(sys.argv[1]), sys.argv[2], int(sys.argv[3])
real = getattr(owner, name)
def dying(*args, **more):
    global calls
    if not (calls := calls - 1):
        os.kill(os.getpid(), signal.SIGKILL)
    return real(*args, **more)
setattr(owner, name, dying)
exec(sys.argv[4])
del sys.argv[1:5]
from ladon.cli import main
main()
"""
_SEEING_TWO = "import runpy, ladon.labelling.video_cutting as c; "
_SEEING_TWO += f"c.DrawingFinder = runpy.run_path({__file__!r})['TwoDrawings']"


class TwoDrawings:
    """In place of the tracker."""

    def __init__(self, frames, *_):
        self._frames = frames

    def __iter__(self):
        list(self._frames)
        for t in (0, 1):
            yield Drawing([[[0, 0, t], [1, t, t + 0.2]]], t, t + 0.2, landmarks=[{"t": t}, {"t": t + 0.2}])


def killed_at(owner, name, call, workspace, *words, first=""):
    temporary = workspace.data_dir.parent / "temporary"
    temporary.mkdir(exist_ok=True)
    options = ["--data", workspace.data_dir, *(["--db", workspace.db_url] if workspace.db_url else [])]
    command = [sys.executable, "-c", _DYING, owner, name, call, first, *words, *options]
    environment, root = os.environ | {"TMPDIR": str(temporary)}, Path(__file__).parents[2]
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, env=environment, cwd=root)
    assert done.returncode == -signal.SIGKILL, done.stderr
    assert list(temporary.iterdir()) == []


def shown(workspace):
    store = GestureStore(workspace.database)
    counts = {store.total().total, len(list(store.entries())), b"".join(store.export("jsonl", EVERYTHING)).count(b"\n")}
    assert len(counts) == 1
    return counts.pop()


def rows_on_disk(workspace):
    with workspace.database.engine.connect() as connection:
        return connection.scalar(select(func.count()).select_from(gestures))


def kept_files(workspace):
    return sorted(path.name for path in workspace.data_dir.glob("*/**/*") if path.is_file())


def import_rows(workspace, **options):
    imported = import_file(workspace, io.BytesIO(FILE.encode()), ReadContext("a.jsonl"), Choices(), **options)
    return Added(imported.added, imported.already)


@pytest.fixture
def video(tmp_path, monkeypatch):
    monkeypatch.setattr(video_cutting, "DrawingFinder", TwoDrawings)
    with VideoWriter(tmp_path / "two.mp4") as writer:
        for frame in range(15):
            writer.write(np.full((48, 64, 3), frame, np.uint8), frame / 10)
    return tmp_path / "two.mp4"


def cut(workspace, video, **more):
    with video.open("rb") as file:
        options = video_cutting.VideoOptions("Аня", keep_clips=True)
        return video_cutting.import_video(workspace, file, video.name, options, video_cutting.ANY_LENGTH, **more)


@needs_kill
def test_a_killed_import_shows_nothing_and_the_second_try_adds_all(data_dir, db_url, tmp_path):
    (tmp_path / "a.jsonl").write_text(FILE)
    with Workspace(data_dir, db_url) as workspace:
        killed_at("ladon.store.open_imports", "finish", 1, workspace, "gestures", "import", tmp_path / "a.jsonl")
        assert (shown(workspace), rows_on_disk(workspace)) == (0, 1000)
        assert GestureStore(workspace.database).examples("a", 5) == []
        assert import_rows(workspace) == Added(ROWS, 0)
        assert shown(workspace) == rows_on_disk(workspace) == ROWS


def test_an_import_that_fills_the_disk_stores_nothing(workspace):
    """SQLite's own limit on its size raises the error of a full disk."""
    engine = workspace.database.engine

    def limit(connection, *_):
        connection.execute("PRAGMA max_page_count = 150")

    event.listen(engine, "checkout", limit)
    reached = []
    with pytest.raises(OperationalError, match="disk is full"):
        import_rows(workspace, progress=reached.append)
    assert 500 < len(reached) < ROWS + 1
    assert shown(workspace) == rows_on_disk(workspace) == 0
    event.remove(engine, "checkout", limit)
    engine.dispose()
    assert import_rows(workspace) == Added(ROWS, 0)


def test_a_writer_deleted_during_their_import_stays_deleted_but_may_come_back_later(workspace):
    import_file(workspace, io.BytesIO(FILE.splitlines()[0].encode()), ReadContext("first.jsonl"), Choices())

    def delete_half_way(share):
        if share == 0.5:
            assert (shown(workspace), remove_writer(workspace, "Аня").removed) == (1, 1)

    with pytest.raises(WriterDeleted):
        import_rows(workspace, progress=delete_half_way)
    assert rows_on_disk(workspace) == 0
    assert import_rows(workspace) == Added(ROWS, 0)


def test_a_video_still_being_cut_does_not_bring_a_deleted_writer_back(workspace, video):
    assert cut(workspace, video) == Added(2, 0)
    assert (cut(workspace, video), len(kept_files(workspace))) == (Added(0, 2), 2)
    with pytest.raises(WriterDeleted):
        cut(workspace, video, progress=lambda _: shown(workspace) and remove_writer(workspace, "Аня"))
    assert (shown(workspace), kept_files(workspace)) == (0, [])


def test_a_clip_follows_its_gesture_to_another_writer(workspace, video):
    cut(workspace, video)
    moved = change_writer(workspace, GestureStore(workspace.database).with_clips()[0], "Боря")
    remove_writer(workspace, "Аня")
    assert (moved.gesture.writer, kept_files(workspace)) == ("Боря", [f"{moved.gesture.id}.webm"])


def test_a_disk_that_fills_at_the_second_clip_stores_no_gesture_and_no_clip(workspace, video, monkeypatch):
    write = Path.write_bytes

    def filling(path, content):
        is_second = any(path.parent.glob("*.webm"))
        write(path, content[:10] if is_second else content)
        if is_second:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", filling)
    with pytest.raises(OSError, match="No space"):
        cut(workspace, video)
    assert (shown(workspace), kept_files(workspace)) == (0, [])


def test_a_full_disk_keeps_the_take_that_was_being_filmed_again(workspace, monkeypatch):
    sitting = begin(workspace)
    film(workspace, sitting, 1)
    before = kept_files(workspace)

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        film(workspace, sitting, 1, trouble="too_far")
    assert (kept_files(workspace), shown(workspace)) == (before, 1)
    assert Sittings(workspace).take(sitting.id, 1).reading.trouble is None


@needs_kill
@pytest.mark.parametrize(
    ("owner", "name", "call", "left"),
    [("ladon.labelling.video_cutting", "write_clip", 2, 0), ("ladon.store.open_imports", "claim", 1, 3)],
)
def test_a_kill_while_clips_are_cut_or_kept_leaves_no_file(workspace, video, owner, name, call, left):
    killed_at(owner, name, call, workspace, "gestures", "import", video, "--keep-clips", first=_SEEING_TWO)
    assert len(kept_files(workspace)) == left
    tidy_up(workspace)
    assert (shown(workspace), kept_files(workspace)) == (0, [])


@needs_kill
def test_a_kill_in_the_middle_of_deleting_a_writer_leaves_none_of_their_video(workspace, video):
    cut(workspace, video)
    film(workspace, begin(workspace), 1)
    killed_at("ladon.labelling.kept_clips", "settle_clips", 2, workspace, "gestures", "delete", "--writer", "Аня")
    assert sum(name.endswith(".webm") for name in kept_files(workspace)) == 3
    tidy_up(workspace)
    assert (shown(workspace), kept_files(workspace)) == (0, [])


@needs_kill
def test_a_kill_just_before_an_imported_sitting_shows_takes_its_gestures_back(workspace, tmp_path):
    (tmp_path / "a.zip").write_bytes(small_archive(workspace))
    killed_at("pathlib.Path", "rename", 1, workspace, "sittings", "import", tmp_path / "a.zip")
    assert (Sittings(workspace).all(), shown(workspace)) == ([], 1)
    tidy_up(workspace)
    assert (shown(workspace), kept_files(workspace)) == (0, [])
