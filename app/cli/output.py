"""What commands print: results on standard output, and remarks and progress on standard error."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime

from ladon.bench.figures import Figures, Report, Show, tables

_SECONDS_BETWEEN_LINES = 10


def print_json(value: object) -> None:
    """One line of UTF-8 JSON on standard output, flushed so that a pipe sees it at once. It takes dataclasses."""
    print(json.dumps(value, ensure_ascii=False, allow_nan=False, default=asdict), flush=True)


def print_result(as_json: bool, value: object, text: str) -> None:
    """``value`` with ``--json``, and else ``text``."""
    return print_json(value) if as_json else print(text)


def print_report(as_json: bool, report: Report) -> None:
    print_result(as_json, report.to_json(), report.to_text())


def print_figures(as_json: bool, title: str, figures: Figures) -> None:
    print_result(as_json, figures, tables(title, figures))


def when(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment):%Y-%m-%d %H:%M}"


def tell(message: str) -> None:
    """A remark for the person at the keyboard. It goes to standard error, so ``--json`` stays clean."""
    print(message, file=sys.stderr, flush=True)


@contextmanager
def progress_bar() -> Iterator[Show]:
    """A bar on a terminal, and a line now and then in a log."""
    if not sys.stderr.isatty():
        yield _lines()
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, what: bar.update(task, completed=share, description=what)


def _lines() -> Show:
    last = time.monotonic()

    def show(share: float, what: str) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            tell(f"{share:4.0%}  {what}")

    return show
