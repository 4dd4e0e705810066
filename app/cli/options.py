"""What the commands share: the same options, spelled the same way, and plain output."""

import json
import sys
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from ladon.datasets.errors import BadInput

DataOption = Annotated[
    Path | None,
    typer.Option(
        "--data",
        envvar="LADON_DATA",
        metavar="DIR",
        help="The folder that holds all state. [default: your user data folder]",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]


def data_folder(option: Path | None) -> Path:
    """The folder that ``--data`` names, or the platform's own. It may not exist yet."""
    folder = option.expanduser() if option else platformdirs.user_data_path("ladon", appauthor=False)
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder}: the data folder is a file, not a folder")
    return folder


def print_json(value: object) -> None:
    """One line of UTF-8 JSON on standard output, flushed so that a pipe sees it at once."""
    print(json.dumps(value, ensure_ascii=False, allow_nan=False), flush=True)


def tell(message: str) -> None:
    """A remark for the person at the keyboard. It goes to standard error, so ``--json`` stays clean."""
    print(message, file=sys.stderr, flush=True)
