"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from ladon.cli.options import tell

T = TypeVar("T")
Show = Callable[[float, str], None]

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def progress_bar() -> Iterator[Show]:
    """Gives a function that takes the share that is done, and what is being done."""
    if not sys.stderr.isatty():
        yield _lines()
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, what: bar.update(task, completed=share, description=what)


def shown(items: Iterable[T], count: int, what: str, show: Show) -> Iterator[T]:
    """The items, with progress shown as each is made."""
    for done, item in enumerate(items, 1):
        show(done / count, what)
        yield item


def _lines() -> Show:
    last = time.monotonic()

    def show(share: float, what: str) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            tell(f"{share:4.0%}  {what}")

    return show
