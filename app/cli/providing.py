"""Arguments that several commands need, such as an open workspace. It works as FastAPI's ``Depends`` does."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any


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
