"""What a data folder holds, and keeping that from other users and from a command's mistyped output."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ladon.datasets.errors import BadInput

DATABASE = "ladon.db"
OWNER_KEY = ".owner-key"
BACKUP_MANIFEST = "backup.json"

_OURS = re.compile(
    r"ladon\.db(-\w+)?|\.owner-key|\.\w+\.lock|\.restoring"
    r"|cards|decks|models|training|sittings|gesture-clips|camera-checks|https|before-upgrade",
    re.IGNORECASE,
)


def make_data_folder(folder: Path) -> None:
    """Make it, or leave what it holds to this user alone. One with other things too, such as /tmp, itself stays."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    entries = [entry for entry in folder.iterdir() if entry.name != "deck-preview.png"]
    ours = [entry for entry in entries if _OURS.fullmatch(entry.name)]
    for path in [*ours, folder] if ours == entries else ours:
        with suppress(OSError):  # A share or a FAT stick has no modes.
            if (mode := path.stat().st_mode) & 0o077:
                path.chmod(mode & 0o7700)


def check_output(out: Path, *inputs: Path | str) -> Path:
    """Every command that writes a file asks this first. It refuses any data folder's own files, and the ``inputs``."""
    if _is_among(out, inputs):
        raise BadInput(f"{out}: this would overwrite a file that it is made from; choose another name")
    for path in (out.absolute(), out.resolve()):
        for part in (path, *path.parents):
            marks = (part.parent / name for name in (DATABASE, OWNER_KEY, ".cards.lock"))
            if _OURS.fullmatch(part.name) and any(mark.exists() for mark in marks):
                raise BadInput(f"{out}: this would overwrite Ladon's own data in {part.parent}; choose another name")
    if _is_database(out) or is_backup(out):
        raise BadInput(f"{out}: this would overwrite a database or its backup; choose another name")
    return out


def _is_among(out: Path, inputs: Iterable[Path | str]) -> bool:
    """An input may be a folder of files, or no path at all, such as a card's id or a camera's number."""
    given = [source for source in inputs if os.path.exists(source)]  # noqa: PTH110 - Path raises for too long a name
    return out.exists() and any(path.samefile(source) for source in given for path in (out, out.parent))


def is_backup(path: Path) -> bool:
    with suppress(BadZipFile, OSError, ValueError, NotImplementedError):
        if path.is_file():
            with ZipFile(path) as packed:
                return {BACKUP_MANIFEST, DATABASE} <= set(packed.namelist())
    return False


def _is_database(path: Path) -> bool:
    if not path.is_file():  # Reading a pipe would wait for ever.
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"
