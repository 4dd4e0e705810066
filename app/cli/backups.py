"""``ladon backup`` and ``ladon restore``."""

from pathlib import Path
from typing import Annotated

import typer

from ladon.cli.options import JsonOption
from ladon.cli.output import print_result
from ladon.cli.providing import Stored
from ladon.cli.root import app

Archive = Annotated[Path, typer.Argument(metavar="FILE", help="The archive, such as ladon.zip.")]


@app.command()
def backup(
    workspace: Stored,
    file: Archive,
    replace: Annotated[bool, typer.Option("--replace", help="Even if FILE is the backup of another store.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Put the data folder and its database into one archive. The service may go on running."""
    from ladon.store.backup import back_up

    contents = back_up(file.expanduser().absolute(), workspace.data_dir, workspace.db_url, replace=replace)
    print_result(as_json, contents, f"Backed up to {file}. {contents}")


@app.command()
def restore(workspace: Stored, file: Archive, as_json: JsonOption = False) -> None:
    """Put an archive into an empty or missing data folder, and with --db into an empty database."""
    from ladon.store import backup

    contents = backup.restore(file.expanduser(), workspace.data_dir, workspace.db_url)
    print_result(as_json, contents, f"Restored the backup of {contents.created} to {workspace.data_dir}. {contents}")
