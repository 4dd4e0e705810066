"""Arguments that several commands need, such as an open workspace. It works as FastAPI's ``Depends`` does."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from ladon.cli.options import DataOption, DbOption
from ladon.datasets.data_folder import make_data_folder
from ladon.referee.workspace import Workspace


@dataclass(frozen=True)
class From:
    """An argument ``Annotated[T, From(provide)]`` is made by ``provide``, whose options the command gains."""

    provide: Callable[..., Any]


def with_provided(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer should see it. What is provided as a context manager is closed when the command ends."""
    own = signature(command).parameters
    marks = {name: getattr(each.annotation, "__metadata__", [None])[0] for name, each in own.items()}
    providers = {name: mark.provide for name, mark in marks.items() if isinstance(mark, From)}

    @wraps(command)
    def run(**given: Any) -> None:
        with ExitStack() as stack:
            for name, provide in providers.items():
                made = provide(**{option: given.pop(option) for option in signature(provide).parameters})
                given[name] = stack.enter_context(made) if isinstance(made, AbstractContextManager) else made
            command(**given)

    options = [each for name, each in own.items() if name not in providers]
    options += [each for provide in providers.values() for each in signature(provide).parameters.values()]
    run.__signature__ = Signature([each.replace(kind=Parameter.KEYWORD_ONLY) for each in options])  # type: ignore[attr-defined]
    return run


def stored(data: DataOption = None, db: DbOption = None) -> Workspace:
    """Nothing in it is opened until it is needed, and a mistyped folder is not made."""
    return Workspace(data, db, "refuse")


def _maybe_empty(data: DataOption = None, db: DbOption = None) -> Workspace:
    return Workspace(data, db, "empty")


def _in_folder(data: DataOption = None) -> Workspace:
    return stored(data)


Stored = Annotated[Workspace, From(stored)]
MaybeEmpty = Annotated[Workspace, From(_maybe_empty)]
"""For a command that lists things, to which a missing database is an empty one."""
InFolder = Annotated[Workspace, From(_in_folder)]
"""For a command that takes no ``--db``."""


def to_add_to(data: Path | None, db: str | None) -> Workspace:
    """The folder is made, so a command checks its other arguments first."""
    workspace = Workspace(data, db)
    make_data_folder(workspace.data_dir)
    return workspace
