"""What the commands share: the same options, spelled the same way, and plain output."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import platformdirs
import typer

from ladon.datasets.errors import BadInput

if TYPE_CHECKING:
    from ladon.referee.recogniser import Recogniser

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
SurfaceOption = Annotated[
    Literal["palm", "air"], typer.Option("--surface", help="Where the finger draws: on a palm, or in the air.")
]
MirrorOption = Annotated[bool, typer.Option("--mirror", help="The pictures are mirrored, as by a selfie camera.")]


def data_folder(option: Path | None) -> Path:
    """The folder that ``--data`` names, or the platform's own. It may not exist yet."""
    folder = option.expanduser() if option else platformdirs.user_data_path("ladon", appauthor=False)
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder}: the data folder is a file, not a folder")
    return folder


@contextmanager
def recogniser_of(data: Path | None) -> "Iterator[Recogniser]":
    """The data folder's active model and examples. A command that only reads creates no database for them."""
    from ladon.referee.recogniser import Recogniser
    from ladon.referee.workspace import Workspace

    folder = data_folder(data)
    if os.environ.get("LADON_DB") or any(folder.glob("*.db")):
        with Workspace(folder) as workspace:
            yield workspace.recogniser
    else:
        yield Recogniser()


def print_json(value: object) -> None:
    """One line of UTF-8 JSON on standard output, flushed so that a pipe sees it at once."""
    print(json.dumps(value, ensure_ascii=False, allow_nan=False), flush=True)


def tell(message: str) -> None:
    """A remark for the person at the keyboard. It goes to standard error, so ``--json`` stays clean."""
    print(message, file=sys.stderr, flush=True)


@contextmanager
def train_extra() -> Iterator[None]:
    """Turns a missing library of the ``train`` extra into the command that installs it."""
    from ladon.datasets.installing import install_command

    try:
        yield
    except ModuleNotFoundError as error:
        raise BadInput(f"this needs {error.name}: run `{install_command('train')}`") from error
