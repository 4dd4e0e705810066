"""``ladon label`` and ``ladon gestures``."""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, Literal

import typer

from ladon.cli.file_options import (
    BlankLinesOption,
    ColumnsOption,
    HandOption,
    LabelFromOption,
    SizeOption,
    TimeUnitOption,
)
from ladon.cli.options import DataOption, JsonOption, data_folder, print_json, tell
from ladon.cli.progress import progress_bar
from ladon.cli.serve import DbOption
from ladon.datasets.errors import BadInput, NotFound
from ladon.datasets.files import written_whole

if TYPE_CHECKING:
    from ladon.referee.workspace import Workspace

_MOST_NOTES = 3
_VIDEO_SUFFIXES = {
    ".mp4",
    ".m4v",
    ".mov",
    ".webm",
    ".mkv",
    ".avi",
    ".mpg",
    ".mpeg",
    ".mts",
    ".ts",
    ".3gp",
    ".wmv",
    ".ogv",
}


def register(app: typer.Typer) -> None:
    app.command()(label)
    gestures = typer.Typer(
        help="Import, export, count, check, relabel and delete labelled gestures.", no_args_is_help=True
    )
    gestures.command("import")(import_gestures)
    gestures.command("export")(export_gestures)
    gestures.command("count")(count_gestures)
    gestures.command("check")(check_gestures)
    gestures.command("relabel")(relabel)
    gestures.command("delete")(delete_writer)
    app.add_typer(gestures, name="gestures")


def label(
    port: Annotated[int, typer.Option(min=0, max=65535, envvar="LADON_PORT", help="0 takes any free port.")] = 8000,
    data: DataOption = None,
    db: DbOption = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")] = False,
) -> None:
    """Open the page where gestures are recorded, reviewed and trained on."""
    from ladon.service import server
    from ladon.service.settings import Limits, Settings

    settings = Settings(data_dir=data_folder(data), db_url=db, port=port, limits=Limits.from_environment())
    server.serve(settings, open_path=None if no_browser else "/label")


def import_gestures(
    paths: Annotated[list[Path], typer.Argument(help="Gesture files, videos, or folders of either.")],
    writer: Annotated[str | None, typer.Option(metavar="NAME", help="Who drew, where the file does not say.")] = None,
    shows: Annotated[str | None, typer.Option("--label", metavar="NAME", help="Videos: the label to suggest.")] = None,
    keep_clips: Annotated[bool, typer.Option("--keep-clips", help="Videos: keep each drawing's piece.")] = False,
    surface: Annotated[Literal["palm", "air"], typer.Option(help="Videos: what is drawn on.")] = "palm",
    mirror: Annotated[bool, typer.Option("--mirror", help="Videos: the pictures are mirrored.")] = False,
    labels: Annotated[
        Literal["deck", "keep"] | None,
        typer.Option(help="Whether circle becomes the deck's ladon/circle. [default: keep it, and say so]"),
    ] = None,
    columns: ColumnsOption = None,
    time_unit: TimeUnitOption = None,
    label_from: LabelFromOption = None,
    hand: HandOption = None,
    size: SizeOption = None,
    blank_lines: BlankLinesOption = None,
    data: DataOption = None,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Import videos, JSON Lines, Quick Draw, Label Studio, InkML, $1/$N XML, or tables of points or landmarks.

    Each file is stored whole or not at all, and importing twice adds nothing. A bad file is reported, and the rest
    go on.
    """
    from sqlalchemy.exc import DBAPIError

    from ladon.datasets.gestures.formats.read_options import ReadOptions
    from ladon.datasets.gestures.formats.records import parse_name
    from ladon.labelling.collecting import import_file
    from ladon.labelling.maintenance import tidy_up
    from ladon.labelling.video_cutting import ANY_LENGTH, VideoOptions, import_video
    from ladon.store.database import cause
    from ladon.store.gesture_store import Added

    video = VideoOptions(parse_name(writer, "--writer"), parse_name(shows, "--label"), keep_clips, surface, mirror)
    reading = ReadOptions(columns, time_unit, label_from, hand, size, blank_lines)
    files = [file for path in paths for file in _files(path)]
    total, failures = Added(), []
    notes: list[dict[str, object]] = []
    offers: dict[str, str] = {}

    def take(path: Path, report: Callable[[float], None]) -> Added:
        with opened_to_import(path) as file:
            if path.suffix.lower() in _VIDEO_SUFFIXES:
                return import_video(workspace, file, str(path), video, ANY_LENGTH, report)
            found = import_file(
                workspace,
                file,
                str(path),
                writer=video.writer,
                options=reading,
                labels=labels or "keep",
                progress=report,
            )
        notes.extend({"file": str(path), **note.to_json()} for note in found.notes)
        offers.update({} if labels else found.offers)
        return found.counts

    with workspace_of(data, db) as workspace, progress_bar() as show:
        tidy_up(workspace)
        for number, path in enumerate(files):

            def report(share: float, number: int = number) -> None:
                show((number + share) / len(files), files[number].name)

            try:
                total += take(path, report)
            except (BadInput, DBAPIError) as error:
                fault = str(error) if isinstance(error, BadInput) else f"{path}: none of it was stored ({cause(error)})"
                failures.append({"file": str(path), "error": fault})
                tell(f"ladon: {fault}")
    if as_json:
        print_json(asdict(total) | {"failed": failures, "notes": notes, "offers": offers})
    elif len(failures) < len(files):
        print(f"Added {total.added:,} gestures; {total.already:,} were there already.")
        _tell_notes(notes)
        _tell_offers(offers, data)
    if failures:
        raise typer.Exit(2)


def relabel(
    old: Annotated[str, typer.Argument(metavar="LABEL", help="The label that they have, such as circle.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The one to give them, such as ladon/circle.")],
    data: DataOption = None,
    db: DbOption = None,
) -> None:
    """Give every gesture of one label another."""
    from ladon.datasets.gestures.formats.records import require_name
    from ladon.store.gesture_store import GestureStore

    with workspace_of(data, db) as workspace:
        count = GestureStore(workspace.database).relabel(require_name(old, "LABEL"), require_name(new, "NEW"))
    if not count:
        raise NotFound(f"no gesture is labelled {old!r} but not {new!r}; `ladon gestures count` lists the labels")
    print(f"Relabelled {count:,} gestures.")


def export_gestures(
    out: Annotated[Path | None, typer.Argument(help="The file to write. [default: standard output]")] = None,
    format_name: Annotated[
        Literal["jsonl", "ndjson", "xml", "csv"] | None,
        typer.Option("--format", help="ndjson is Quick Draw's. [default: the file's suffix, or jsonl]"),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Also those that wait for review, or are marked.")] = False,
    data: DataOption = None,
    db: DbOption = None,
) -> None:
    """Export the confirmed gestures."""
    from ladon.datasets.gestures.formats.gesture_files import FORMATS
    from ladon.store.gesture_store import GestureStore

    by_suffix = next((name for name in FORMATS if out and out.suffix.lower() == f".{name}"), None)
    with workspace_of(data, db) as workspace:
        pieces = GestureStore(workspace.database).export(format_name or by_suffix or "jsonl", everything)
        if out is None or str(out) == "-":
            sys.stdout.buffer.writelines(pieces)
        else:
            with written_whole(out) as draft, draft.open("wb") as file:
                file.writelines(pieces)


def count_gestures(data: DataOption = None, db: DbOption = None, as_json: JsonOption = False) -> None:
    """Count gestures by symbol and by writer."""
    from ladon.store.gesture_store import GestureStore

    with workspace_of(data, db) as workspace:
        store = GestureStore(workspace.database)
        total, labels, writers = store.total(), store.tallies("label"), store.tallies("writer")
    if as_json:
        in_all = {key: value for key, value in asdict(total).items() if key != "name"}
        print_json({"all": in_all, "labels": [*map(asdict, labels)], "writers": [*map(asdict, writers)]})
        return
    for heading, tallies in (("symbol", labels), ("writer", writers), ("in all", [total])):
        print(f"confirmed  waiting   marked  {heading}")
        for tally in tallies:
            print(f"{tally.confirmed:>9,}{tally.waiting:>9,}{tally.marked:>9,}  {tally.name}".rstrip())


def check_gestures(data: DataOption = None, db: DbOption = None, as_json: JsonOption = False) -> None:
    """Look for likely mislabels and duplicates. The labelling page then shows them."""
    from ladon.labelling.review import check_store

    with workspace_of(data, db) as workspace, progress_bar() as show:
        found = check_store(workspace, lambda share: show(share, "checking"))
    if as_json:
        print_json(asdict(found))
    else:
        print(f"Likely mislabels: {found.mislabels:,}. Duplicates: {found.duplicates:,}. `ladon label` shows them.")


def delete_writer(
    writer: Annotated[str, typer.Option(metavar="NAME", help="Whose gestures to delete.")],
    data: DataOption = None,
    db: DbOption = None,
) -> None:
    """Delete all that one writer drew, with its landmarks and clips, and every sitting that they were in."""
    from ladon.labelling.maintenance import remove_writer

    with workspace_of(data, db) as workspace:
        removed = remove_writer(workspace, writer)
    print(f"Deleted {removed.gestures:,} gestures." + (f" Sittings: {removed.sittings}." if removed.sittings else ""))


def workspace_of(data: Path | None, db: str | None) -> "Workspace":
    from ladon.referee.workspace import Workspace

    return Workspace(data_folder(data), db)


@contextmanager
def opened_to_import(path: Path) -> Iterator[BinaryIO]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from error
    with file:
        if not file.seekable():
            raise BadInput(f"{path}: a pipe cannot be imported; save it as a file first")
        yield file


def _files(path: Path) -> list[Path]:
    """A folder's gesture files and videos, at any depth. Hidden files, such as macOS's ``._`` twins, are left out."""
    from ladon.datasets.gestures.formats.gesture_files import is_gesture_file

    if not path.is_dir():
        return [path]
    shown = (file for file in path.rglob("*") if file.is_file() and not file.name.startswith("."))
    found = sorted(file for file in shown if file.suffix.lower() in _VIDEO_SUFFIXES or is_gesture_file(file))
    if not found:
        raise NotFound(f"{path}: there are no gesture files or videos in this folder")
    return found


def _tell_notes(notes: list[dict[str, object]]) -> None:
    """A folder of a thousand files has the same to say of each, so every kind of note is told a few times only."""
    for code in dict.fromkeys(note["code"] for note in notes):
        alike = [note for note in notes if note["code"] == code]
        for note in alike[:_MOST_NOTES]:
            tell(f"{note['file']}: {note['text']}")
        if len(alike) > _MOST_NOTES:
            tell(f"... and the like for {len(alike) - _MOST_NOTES:,} more files; --json lists them all")


def _tell_offers(offers: dict[str, str], data: Path | None) -> None:
    if offers:
        tell("Games ask for a deck's symbols by their full names, so they will not use these labels. To change them:")
    for label, full in offers.items():
        tell(f"  {shlex.join(['ladon', 'gestures', 'relabel', label, full, *(['--data', str(data)] if data else [])])}")
