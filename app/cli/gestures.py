"""``ladon gestures``."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from ladon.cli.file_options import Reading
from ladon.cli.options import DataOption, DbOption, JsonOption, MirrorOption, YesOption, confirm
from ladon.cli.output import print_json, print_result, progress_bar, tell
from ladon.cli.providing import MaybeEmpty, Stored, to_add_to
from ladon.cli.root import group
from ladon.datasets.data_folder import check_output
from ladon.datasets.errors import NotFound
from ladon.datasets.files import written_whole
from ladon.datasets.gestures.formats.records import parse_name, require_name

_MOST_NOTES = 3

gestures = group("gestures", "Import, export, count, check, relabel and delete labelled gestures.")


@gestures.command("import")
def import_gestures(
    reading: Reading,
    paths: Annotated[list[Path], typer.Argument(help="Gesture files, videos, or folders of either.")],
    writer: Annotated[str | None, typer.Option(metavar="NAME", help="Who drew, where the file does not say.")] = None,
    shows: Annotated[str | None, typer.Option("--label", metavar="NAME", help="Videos: the label to suggest.")] = None,
    keep_clips: Annotated[bool, typer.Option("--keep-clips", help="Videos: keep each drawing's piece.")] = False,
    surface: Annotated[Literal["palm", "air"], typer.Option(help="Videos: what is drawn on.")] = "palm",
    mirror: MirrorOption = None,
    labels: Annotated[
        Literal["deck", "keep"] | None,
        typer.Option(help="Whether circle becomes the deck's ladon/circle. [default: keep it, and say so]"),
    ] = None,
    writers: Annotated[
        Literal["known", "keep"] | None, typer.Option(help="Whether anna becomes the known Anna. [default: ask]")
    ] = None,
    update: Annotated[bool, typer.Option("--update", help="Make the changes that an edited export lists.")] = False,
    data: DataOption = None,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Import videos, JSON Lines, Quick Draw, Label Studio, InkML, $1/$N XML, or tables of points or landmarks.

    Each file is stored whole or not at all, and importing twice adds nothing. A bad file is reported, and the rest
    go on.
    """
    from ladon.labelling.folder_import import find_files, import_files
    from ladon.labelling.importing import Choices
    from ladon.labelling.video_cutting import VideoOptions

    video = VideoOptions(parse_name(writer, "--writer"), parse_name(shows, "--label"), keep_clips, surface, mirror)
    choices = Choices(video.writer, labels or "keep", writers or "ask", update)
    files = [file for path in paths for file in find_files(path)]
    with to_add_to(data, db) as workspace, progress_bar() as show:
        done = import_files(workspace, files, video, reading, choices, show)
    for failure in done.failed:
        tell(f"ladon: {failure['error']}")
    if as_json:
        print_json(done)
    elif len(done.failed) < len(files):
        print(f"Added {done.added:,} gestures; {done.already:,} were there already.")
        for name, read in done.read_as.items():
            print(f"Read as {name}.", *(f"{kind.title()}: {', '.join(read[kind])}." for kind in read if read[kind]))
        for change in done.corrections:
            print(f"  {change.id} by {change.writer}: {change.before} -> {change.after}")
        if update:
            print(f"Changed {done.updated:,} gestures.")
        elif done.corrections:
            print(f"These {len(done.corrections):,} changes were not made. To make them, import again with --update.")
        _tell_notes(done.notes)
        _tell_offers({} if labels else done.offers, data)
    if done.failed:
        raise typer.Exit(2)


@gestures.command("relabel")
def relabel(
    workspace: Stored,
    old: Annotated[str, typer.Argument(metavar="LABEL", help="The label that they have, such as circle.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The one to give them, such as ladon/circle.")],
    yes: YesOption = False,
) -> None:
    """Give every gesture of one label another. On a terminal, it asks first."""
    old, new = require_name(old, "LABEL"), require_name(new, "NEW")
    count = sum(tally.total for tally in workspace.gestures.tallies("label") if tally.name == old != new)
    if not count:
        raise NotFound(f"no gesture is labelled {old!r} but not {new!r}; `ladon gestures count` lists the labels")
    confirm(f"Relabel {count:,} gestures from {old} to {new}?", yes)
    print(f"Relabelled {workspace.gestures.relabel(old, new):,} gestures.")


@gestures.command("export")
def export_gestures(
    workspace: Stored,
    out: Annotated[Path | None, typer.Argument(help="The file to write. [default: standard output]")] = None,
    format_name: Annotated[
        Literal["jsonl", "ndjson", "xml", "csv"] | None,
        typer.Option("--format", help="ndjson is Quick Draw's. [default: the file's suffix, or jsonl]"),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Also those that wait for review, or are marked.")] = False,
    label: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this label; may be repeated.")] = None,
    writer: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this writer; likewise.")] = None,
    sitting: Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this sitting; likewise.")] = None,
    split: Annotated[
        Literal["train", "test", "both"] | None, typer.Option(help="Split them by writer, and give this part.")
    ] = None,
    test_share: Annotated[float, typer.Option(min=0, max=1, help="The share of the writers in the test part.")] = 0.2,
) -> None:
    """Export the confirmed gestures."""
    from ladon.datasets.gestures.formats.gesture_files import FORMATS
    from ladon.labelling.exporting import export
    from ladon.store.gesture_store import Selection

    which = Selection.of(label, writer, sitting, everything=everything)
    by_suffix = next((name for name in FORMATS if out and out.suffix.lower() == f".{name}"), None)
    pieces = export(workspace.gestures, format_name or by_suffix or "jsonl", which, split, test_share)
    if out is None or str(out) == "-":
        sys.stdout.buffer.writelines(pieces)
    else:
        if check_output(out).is_file() and out.stat().st_size and not workspace.gestures.writers(which):
            raise NotFound(f"{workspace.data_dir} has no gestures to export, so {out} is left as it is")
        with written_whole(out) as draft, draft.open("wb") as file:
            file.writelines(pieces)


@gestures.command("count")
def count_gestures(workspace: MaybeEmpty, as_json: JsonOption = False) -> None:
    """Count gestures by symbol and by writer."""
    from ladon.labelling.maintenance import people

    total, labels, writers = workspace.gestures.total(), workspace.gestures.tallies("label"), people(workspace)
    if as_json:
        print_json({"all": total.counts, "labels": labels, "writers": writers})
        return
    for heading, tallies in (("symbol", labels), ("writer", writers), ("in all", [total])):
        print(f"confirmed  waiting   marked  {heading}")
        for tally in tallies:
            print(f"{tally.confirmed:>9,}{tally.waiting:>9,}{tally.marked:>9,}  {tally.name}".rstrip())


@gestures.command("check")
def check_gestures(workspace: MaybeEmpty, as_json: JsonOption = False) -> None:
    """Look for likely mislabels and duplicates. The labelling page then shows them."""
    from ladon.labelling.review import check_store

    with progress_bar() as show:
        found = check_store(workspace, lambda share: show(share, "checking"))
    text = f"Likely mislabels: {found.mislabels:,}. Duplicates: {found.duplicates:,}. `ladon label` shows them."
    print_result(as_json, found, text)


@gestures.command("delete")
def delete_writer(
    workspace: Stored,
    writer: Annotated[str, typer.Option(metavar="NAME", help="Whose gestures to delete.")],
    yes: YesOption = False,
) -> None:
    """Delete all that one writer drew, with its landmarks and clips, and every sitting that they were in.

    On a terminal, it asks first.
    """
    from ladon.labelling.maintenance import removal_of, remove_writer

    going = removal_of(workspace, writer)
    for other, count in going.others.items():
        tell(f"Gestures that {other} drew on this palm go too, with their sittings: {count:,}.")
    if going.removed or going.sittings:
        confirm(f"Delete {going.removed:,} gestures and {going.sittings} sittings of {writer} for good?", yes)
    gone = remove_writer(workspace, writer)
    sittings = f" Sittings: {gone.sittings}, with {sum(gone.others.values()):,} gestures of others."
    print(f"Deleted {gone.removed:,} gestures.{sittings if gone.sittings else ''}")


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
        tell("These labels are known by other names, and games use only a symbol's full name. To change them:")
    for label, full in offers.items():
        tell(f"  {shlex.join(['ladon', 'gestures', 'relabel', label, full, *(['--data', str(data)] if data else [])])}")
