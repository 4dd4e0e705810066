"""``ladon label`` and ``ladon gestures``."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ladon.cli.options import DataOption, JsonOption, data_folder, print_json, tell
from ladon.cli.progress import progress_bar
from ladon.cli.serve import DbOption
from ladon.datasets.errors import BadInput, NotFound

if TYPE_CHECKING:
    from ladon.referee.labelling.videos import VideoOptions
    from ladon.referee.workspace import Workspace
    from ladon.store.gestures import Added

_GESTURE_SUFFIXES = {".jsonl", ".ndjson", ".json", ".xml", ".csv", ".tsv", ".gz"}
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
    gestures = typer.Typer(help="Import, export, count, check and delete labelled gestures.", no_args_is_help=True)
    gestures.command("import")(import_gestures)
    gestures.command("export")(export_gestures)
    gestures.command("count")(count_gestures)
    gestures.command("check")(check_gestures)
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
    data: DataOption = None,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Import JSON Lines, Quick Draw ndjson, $1/$N XML, CSV of points, or videos.

    Importing twice adds nothing. A bad file is reported, and the rest go on.
    """
    from ladon.datasets.exchange.records import parse_name
    from ladon.referee.labelling.videos import VideoOptions
    from ladon.store.gestures import Added

    options = VideoOptions(parse_name(writer, "--writer"), parse_name(shows, "--label"), keep_clips, surface, mirror)
    files = [file for path in paths for file in _files(path)]
    total, failures = Added(), []
    with _workspace(data, db) as workspace, progress_bar() as show:
        for number, file in enumerate(files):

            def report(share: float, number: int = number) -> None:
                show((number + share) / len(files), files[number].name)

            try:
                total += _import(workspace, file, options, report)
            except BadInput as error:
                failures.append({"file": str(file), "error": str(error)})
                tell(f"ladon: {error}")
    if as_json:
        print_json(asdict(total) | {"failed": failures})
    elif len(failures) < len(files):
        print(f"Added {total.added:,} gestures; {total.already:,} were there already.")
    if failures:
        raise typer.Exit(2)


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
    from ladon.datasets.exchange.formats import FORMATS
    from ladon.store.gestures import GestureStore

    by_suffix = next((name for name in FORMATS if out and out.suffix.lower() == f".{name}"), None)
    with _workspace(data, db) as workspace:
        pieces = GestureStore(workspace.database).export(format_name or by_suffix or "jsonl", everything)
        if out is None or str(out) == "-":
            sys.stdout.buffer.writelines(pieces)
        else:
            _write_whole(out, pieces)


def count_gestures(data: DataOption = None, db: DbOption = None, as_json: JsonOption = False) -> None:
    """Count gestures by symbol and by writer."""
    from ladon.store.gestures import GestureStore

    with _workspace(data, db) as workspace:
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
    from ladon.referee.labelling.review import check_store

    with _workspace(data, db) as workspace, progress_bar() as show:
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
    """Delete all that one writer drew, with its landmarks and clips."""
    from ladon.referee.labelling.collecting import remove_writer

    with _workspace(data, db) as workspace:
        print(f"Deleted {remove_writer(workspace, writer):,} gestures.")


def _workspace(data: Path | None, db: str | None) -> "Workspace":
    from ladon.referee.workspace import Workspace

    return Workspace(data_folder(data), db)


def _files(path: Path) -> list[Path]:
    """A folder's gesture files and videos, at any depth. Hidden files, such as macOS's ``._`` twins, are left out."""
    if not path.is_dir():
        return [path]
    known = (file for file in path.rglob("*") if file.suffix.lower() in _GESTURE_SUFFIXES | _VIDEO_SUFFIXES)
    found = sorted(file for file in known if file.is_file() and not file.name.startswith("."))
    if not found:
        raise NotFound(f"{path}: there are no gesture files or videos in this folder")
    return found


def _import(workspace: "Workspace", path: Path, options: "VideoOptions", report: Callable[[float], None]) -> "Added":
    from ladon.referee.labelling.collecting import import_file
    from ladon.referee.labelling.videos import ANY_LENGTH, import_video

    try:
        file = path.open("rb")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from error
    with file:
        if not file.seekable():
            raise BadInput(f"{path}: a pipe cannot be imported; save it as a file first")
        if path.suffix.lower() in _VIDEO_SUFFIXES:
            return import_video(workspace, file, str(path), options, ANY_LENGTH, report)
        return import_file(workspace, file, str(path), writer=options.writer, progress=report)


def _write_whole(out: Path, pieces: Iterator[bytes]) -> None:
    """An export that fails half way must not replace a good one."""
    if out.exists() and not out.is_file():
        with out.open("wb") as device:
            return device.writelines(pieces)
    if not out.parent.is_dir():
        raise NotFound(f"{out}: there is no folder {out.parent}")
    partial = out.with_name(f"{out.name}.partial")
    try:
        with partial.open("wb") as file:
            file.writelines(pieces)
        partial.replace(out)
    finally:
        partial.unlink(missing_ok=True)
