"""Shares and tables, as the evaluation reports print them."""

from collections import Counter
from collections.abc import Iterable, Sequence

COMMONEST = 8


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


def commonest(confusions: Counter[tuple[str, str]]) -> list[dict[str, object]]:
    return [
        {"drawn": drawn, "read": read, "count": count} for (drawn, read), count in confusions.most_common(COMMONEST)
    ]


def confusion_lines(confusions: Counter[tuple[str, str]]) -> str:
    if not confusions:
        return "No confusions."
    rows = [(f"{drawn} read as {read}", count) for (drawn, read), count in confusions.most_common(COMMONEST)]
    return table(["Commonest confusions", "times"], rows)
