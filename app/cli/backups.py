"""``ladon backup`` and ``ladon restore``."""

from pathlib import Path
from typing import Annotated

import typer

from ladon.cli.options import DataOption, DbOption, JsonOption, data_folder
from ladon.cli.output import print_result
from ladon.cli.root import app

Archive = Annotated[Path, typer.Argument(metavar="FILE", help="The archive, such as ladon.zip.")]


@app.command()
def backup(
    file: Archive,
    replace: Annotated[bool, typer.Option("--replace", help="Even if FILE is the backup of another store.")] = False,
    data: DataOption = None,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Put the data folder and its database into one archive. The service may go on running."""
    from ladon.store.backup import back_up

    contents = back_up(file.expanduser().absolute(), data_folder(data).absolute(), db, replace=replace)
    print_result(as_json, contents, f"Backed up to {file}. {contents}")


@app.command()
def restore(file: Archive, data: DataOption = None, db: DbOption = None, as_json: JsonOption = False) -> None:
    """Put an archive into an empty or missing data folder, and with --db into an empty database."""
    from ladon.store.backup import restore as restore_archive

    folder = data_folder(data).absolute()
    contents = restore_archive(file.expanduser(), folder, db)
    print_result(as_json, contents, f"Restored the backup of {contents.created} to {folder}. {contents}")
