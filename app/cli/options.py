"""What the commands share: the same options, spelled the same way."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer

from ladon.datasets.errors import BadInput
from ladon.datasets.installing import install_command

DataOption = Annotated[
    Path | None,
    typer.Option(
        envvar="LADON_DATA", metavar="DIR", help="The folder with all state. [default: your user data folder]"
    ),
]
DbOption = Annotated[
    str | None,
    typer.Option(envvar="LADON_DB", metavar="URL", help="A postgresql:// URL. [default: SQLite in the data folder]"),
]
PortOption = Annotated[int, typer.Option(min=0, max=65535, envvar="LADON_PORT", help="0 takes any free port.")]
NoBrowserOption = Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
SeedOption = Annotated[
    int, typer.Option(metavar="N", min=0, max=2**31 - 1, help="The same seed gives the same result.")
]
StepsOption = Annotated[int | None, typer.Option(min=1, help="How long to train. [default: a few minutes' worth]")]
SurfaceOption = Annotated[Literal["palm", "air"], typer.Option(help="Where the finger draws.")]
SurfaceIfGiven = Annotated[Literal["palm", "air"] | None, typer.Option(help="Where the finger draws. [default: palm]")]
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


def confirm(question: str, yes: bool) -> None:
    """Before what cannot be undone. With no terminal there is nobody to ask."""
    if not yes and sys.stdin.isatty():
        typer.confirm(question, abort=True, err=True)


@contextmanager
def train_extra() -> Iterator[None]:
    """Turns a missing library of the ``train`` extra into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise BadInput(f"this needs {error.name}: run `{install_command('train')}`") from error
