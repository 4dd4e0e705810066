"""Shares, tables and progress, as the evaluation reports give them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, Protocol, TypeVar

COMMONEST = 8

T = TypeVar("T")
Show = Callable[[float, str], None]
"""Takes the share that is done, and what is being done."""
Figures = dict[str, Any]


class Report(Protocol):
    def to_json(self) -> dict[str, Any]: ...
    def to_text(self) -> str: ...


def share(part: int, whole: int) -> float | None:
    """``None`` where there was nothing to count, so that no figure is made up."""
    return round(part / whole, 4) if whole else None


def percent(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """The first column is set left, and the figures right."""
    cells = [[str(cell) for cell in row] for row in [head, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in cells
    )


def tables(title: str, figures: Figures) -> str:
    """Figures under the names that their JSON has. Groups with the same names stand side by side, as columns."""
    groups = {name: group for name, group in figures.items() if isinstance(group, dict)}
    singles = [(name, _rounded(figure)) for name, figure in figures.items() if name not in groups]
    parts = [table([title, ""], singles)] if singles else []
    for names, run in groupby(groups, lambda name: list(groups[name])):
        alike = {name: groups[name] for name in run}
        if len(alike) > 1 and not any(isinstance(groups[one][name], dict) for one in alike for name in names):
            rows = [(name, *(_rounded(group[name]) for group in alike.values())) for name in names]
            parts.append(table([title, *alike], rows))
        else:
            parts += [tables(name, group) for name, group in alike.items()]
    return "\n\n".join(parts).replace("_", " ")


def _rounded(figure: object) -> str:
    if isinstance(figure, float):
        return f"{figure:.3g}" if figure < 100 else f"{figure:,.0f}"
    return "-" if figure is None else str(figure)


def commonest(confusions: Counter[tuple[str, str]]) -> list[dict[str, object]]:
    return [
        {"drawn": drawn, "read": read, "count": count} for (drawn, read), count in confusions.most_common(COMMONEST)
    ]


def confusion_lines(confusions: Counter[tuple[str, str]]) -> str:
    if not confusions:
        return "No confusions."
    rows = [(f"{drawn} read as {read}", count) for (drawn, read), count in confusions.most_common(COMMONEST)]
    return table(["Commonest confusions", "times"], rows)


def rate(flags: Iterable[bool]) -> float | None:
    """The share that is true."""
    counted = list(flags)
    return share(sum(counted), len(counted))


def sureness(answers: Sequence[tuple[bool, bool]]) -> dict[str, float | None]:
    """Of answers, each given as whether it was right and whether it was sure."""
    when_sure = [right for right, sure in answers if sure]
    accuracy = rate(right for right, _ in answers)
    return {"accuracy": accuracy, "sure": share(len(when_sure), len(answers)), "right_when_sure": rate(when_sure)}


def shown(items: Iterable[T], count: int, what: str, show: Show) -> Iterator[T]:
    """The items, with progress shown as each is made."""
    for done, item in enumerate(items, 1):
        show(done / count, what)
        yield item
