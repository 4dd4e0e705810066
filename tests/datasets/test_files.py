import os
import sys

import pytest

from ladon.datasets.files import write_whole, written_whole

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes, links or devices")


def test_a_write_that_fails_leaves_the_earlier_file_and_no_draft(tmp_path):
    write_whole(file := tmp_path / "мои.jsonl", b"old")
    with pytest.raises(ZeroDivisionError), written_whole(file) as draft:
        draft.write_bytes(b"half")
        raise ZeroDivisionError
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {file.name: b"old"}


def test_a_missing_folder_is_reported_by_the_name_that_was_given(tmp_path):
    with pytest.raises(FileNotFoundError) as refused:
        write_whole(tmp_path / "typo" / "out.csv", b"")
    assert refused.value.filename == str(tmp_path / "typo" / "out.csv")


@posix
def test_a_replaced_file_keeps_its_mode_and_the_link_to_it(tmp_path):
    write_whole(file := tmp_path / "key", b"old", private=True)
    (link := tmp_path / "link").symlink_to(file)
    write_whole(link, b"new")
    assert (link.is_symlink(), file.read_bytes(), file.stat().st_mode & 0o777) == (True, b"new", 0o600)


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(pipe, b"rows")
        assert (reader.read(), pipe.is_fifo()) == (b"rows", True)
