"""The ``ladon`` command itself, to which each module here adds its own: its help, and how it reports errors."""

from collections.abc import Callable
from importlib import metadata
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from ladon.cli.output import tell
from ladon.cli.providing import with_provided
from ladon.datasets.errors import BadInput
from ladon.doctor.installation import missing_library

COMMAND_GROUPS = {
    "Play": ("serve", "demo", "referee", "deck", "games", "doctor"),
    "Teach it your drawings": ("label", "gestures", "sittings", "train", "models", "evaluate"),
    "Call it from an app": ("recognize", "track"),
    "Run it for others": ("keys", "backup", "restore"),
    "Develop": ("bench", "stage", "train-matcher", "train-tracker"),
}
"""The headings of ``ladon --help``."""

BAD_INPUT = 2


class Root(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, names in COMMAND_GROUPS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), self.commands[name].get_short_help_str(200)) for name in names])

    def invoke(self, ctx: Any) -> Any:
        """Ends a command that cannot go on with one line that names the cause, and no traceback."""
        try:
            return super().invoke(ctx)
        except BadInput as error:
            message, code = str(error), BAD_INPUT
        except BrokenPipeError:
            raise  # `ladon track ... | head`: Typer ends quietly.
        except OSError as error:
            cause = error.strerror or str(error)
            message, code = (f"{error.filename}: {cause}", BAD_INPUT) if error.filename else (cause, 1)
        except ImportError as error:
            if not (message := missing_library(error)):
                raise
            code = 1
        except Exception as error:
            if not type(error).__module__.startswith(("sqlalchemy.", "sqlite3")):  # Most commands never load these.
                raise
            from ladon.store import database

            if not database.is_trouble(error):
                raise
            message, code = f"the database failed: {database.cause(error)}", 1
        tell(f"ladon: {message}")
        raise typer.Exit(code)


class Commands(typer.Typer):
    def command(self, *args: Any, **kwargs: Any) -> Callable[[Any], Any]:
        register = super().command(*args, **kwargs)

        def add(command: Callable[..., None]) -> Callable[..., None]:
            register(with_provided(command))
            return command

        return add


app = Commands(
    name="ladon",
    cls=Root,
    help="A camera referee for the party game «Всё на ладони».",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def group(name: str, summary: str, *, runs_alone: bool = False) -> typer.Typer:
    """A command that holds others."""
    commands = Commands(help=summary, no_args_is_help=not runs_alone)
    app.add_typer(commands, name=name)
    return commands


bench = group("bench", "Measure speed beside a baseline. Alone, it measures hand tracking.", runs_alone=True)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"ladon {metadata.version('ladon-referee')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """The options that come before a command."""
