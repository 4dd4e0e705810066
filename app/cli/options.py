"""What the commands share: the same options, spelled the same way, and what they open."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import platformdirs
import typer

from ladon.datasets.data_folder import make_data_folder
from ladon.datasets.errors import BadInput
from ladon.datasets.installing import install_command
from ladon.referee.workspace import IfMissing, Workspace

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
DbOption = Annotated[
    str | None,
    typer.Option(
        "--db", envvar="LADON_DB", metavar="URL", help="A postgresql:// URL. [default: SQLite in the data folder]"
    ),
]
PortOption = Annotated[int, typer.Option(min=0, max=65535, envvar="LADON_PORT", help="0 takes any free port.")]
NoBrowserOption = Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
SurfaceOption = Annotated[
    Literal["palm", "air"], typer.Option("--surface", help="Where the finger draws: on a palm, or in the air.")
]
MirrorOption = Annotated[
    bool | None,
    typer.Option(
        "--mirror/--no-mirror",
        help="Left and right are swapped. [default: no; in the air, if the hand's depth says that the camera faces it]",
    ),
]
SymbolsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--symbols",
        metavar="SYMBOLS",
        help="In place of a card: names with commas between, a JSON file or a folder of drawings. Repeatable.",
    ),
]
DirectedOption = Annotated[
    bool | None,
    typer.Option(
        "--directed/--no-directed",
        help="The direction of travel and the angle count. [default: where nothing else tells symbols apart]",
    ),
]


def data_folder(option: Path | None) -> Path:
    """The folder that ``--data`` names, or the platform's own. It may not exist yet."""
    folder = option.expanduser() if option else platformdirs.user_data_path("ladon", appauthor=False)
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder}: the data folder is a file, not a folder")
    return folder


def workspace_of(data: Path | None, db: str | None = None, if_missing: IfMissing = "refuse") -> Workspace:
    """Nothing in it is opened until it is needed, and a mistyped folder is not made."""
    if if_missing == "make":
        make_data_folder(data_folder(data))
    return Workspace(data_folder(data), db, if_missing)


def confirm(question: str, yes: bool) -> None:
    """Before what cannot be undone. With no terminal there is nobody to ask."""
    if not yes and sys.stdin.isatty():
        typer.confirm(question, abort=True, err=True)


@contextmanager
def recogniser_of(data: Path | None) -> "Iterator[Recogniser]":
    """The data folder's active model and examples. A command that only reads creates no database for them."""
    from ladon.referee.recogniser import Recogniser

    with workspace_of(data) as workspace:
        yield workspace.recogniser if workspace.has_database else Recogniser()


@contextmanager
def train_extra() -> Iterator[None]:
    """Turns a missing library of the ``train`` extra into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise BadInput(f"this needs {error.name}: run `{install_command('train')}`") from error
