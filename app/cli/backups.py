"""``ladon backup`` and ``ladon restore``."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ladon.cli.options import DataOption, JsonOption, data_folder, print_json
from ladon.cli.serve import DbOption

if TYPE_CHECKING:
    from ladon.store.backup import Contents

Archive = Annotated[Path, typer.Argument(metavar="FILE", help="The archive, such as ladon.zip.")]


def register(app: typer.Typer) -> None:
    app.command()(backup)
    app.command()(restore)


def backup(file: Archive, data: DataOption = None, db: DbOption = None, as_json: JsonOption = False) -> None:
    """Put the data folder and its database into one archive. The service may go on running."""
    from ladon.store.backup import back_up

    contents = back_up(file.expanduser().absolute(), data_folder(data).absolute(), db)
    _report(contents, f"Backed up to {file}", as_json)


def restore(file: Archive, data: DataOption = None, db: DbOption = None, as_json: JsonOption = False) -> None:
    """Put an archive into an empty or missing data folder, and with --db into an empty database."""
    from ladon.store.backup import restore as restore_archive

    folder = data_folder(data).absolute()
    contents = restore_archive(file.expanduser(), folder, db)
    _report(contents, f"Restored the backup of {contents.created} to {folder}", as_json)


def _report(contents: "Contents", done: str, as_json: bool) -> None:
    if as_json:
        print_json(asdict(contents))
    else:
        print(f"{done}. Games: {contents.games:,}; gestures: {contents.gestures:,}; other files: {contents.files:,}.")
