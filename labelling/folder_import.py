"""Importing the owner's own files and folders. A file is stored whole or not at all, and a bad one stops no other."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import BinaryIO

from sqlalchemy.exc import DBAPIError

from ladon.datasets.errors import BadInput, NotFound
from ladon.datasets.files import open_named
from ladon.datasets.gestures.formats.gesture_files import is_gesture_file
from ladon.datasets.gestures.formats.read_options import ReadContext, ReadOptions
from ladon.labelling.importing import NAMES_SHOWN, Choices, Imported, import_file
from ladon.labelling.maintenance import tidy_up
from ladon.labelling.video_cutting import ANY_LENGTH, VIDEO_SUFFIXES, VideoOptions, import_video
from ladon.referee.workspace import Workspace
from ladon.store.database import cause
from ladon.store.gesture_store import Added, Correction


@dataclass
class FolderImport:
    added: int = 0
    already: int = 0
    updated: int = 0
    corrections: list[Correction] = field(default_factory=list)
    read_as: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """By encoding, the first ``labels`` and ``writers``."""
    failed: list[dict[str, str]] = field(default_factory=list)
    notes: list[dict[str, object]] = field(default_factory=list)
    offers: dict[str, str] = field(default_factory=dict)

    def include(self, path: Path, found: Imported) -> None:
        self.updated += found.updated
        self.corrections += found.corrections
        self.notes += [{"file": str(path), **asdict(note)} for note in found.notes]
        self.offers |= found.offers
        names = self.read_as.setdefault(found.encoding, {"labels": [], "writers": []})
        for kind, more in (("labels", found.labels), ("writers", found.writers)):
            names[kind] = [*dict.fromkeys(names[kind] + more)][:NAMES_SHOWN]


def import_files(
    workspace: Workspace,
    files: Sequence[Path],
    video: VideoOptions,
    options: ReadOptions,
    choices: Choices,
    progress: Callable[[float, str], None],
) -> FolderImport:
    def report(share: float) -> None:
        progress((number + share) / len(files), path.name)

    done = FolderImport()
    tidy_up(workspace)
    for number, path in enumerate(files):  # noqa: B007 - `report` reads it
        try:
            with opened_to_import(path) as file:
                counts: Added | Imported
                if path.suffix.lower() in VIDEO_SUFFIXES:
                    named = [video.writer] if video.writer else []
                    writer = choices.namesakes(workspace, named, str(path)).get(str(video.writer), video.writer)
                    counts = import_video(workspace, file, str(path), replace(video, writer=writer), ANY_LENGTH, report)
                else:
                    counts = import_file(workspace, file, ReadContext(str(path), options), choices, report)
                    done.include(path, counts)
            done.added, done.already = done.added + counts.added, done.already + counts.already
        except (BadInput, DBAPIError) as error:
            fault = str(error) if isinstance(error, BadInput) else f"{path}: none of it was stored ({cause(error)})"
            done.failed.append({"file": str(path), "error": fault})
    return done


def find_files(path: Path) -> list[Path]:
    """A folder's gesture files and videos, at any depth. Hidden files, such as macOS's ``._`` twins, are left out."""
    if not path.is_dir():
        return [path]
    shown = (file for file in path.rglob("*") if file.is_file() and not file.name.startswith("."))
    found = sorted(file for file in shown if file.suffix.lower() in VIDEO_SUFFIXES or is_gesture_file(file))
    if not found:
        raise NotFound(f"{path}: there are no gesture files or videos in this folder")
    return found


def opened_to_import(path: Path) -> BinaryIO:
    if path.is_fifo() or path.is_char_device():
        raise BadInput(f"{path}: a pipe cannot be imported; save it as a file first")
    return open_named(path)
