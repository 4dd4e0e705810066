"""Which column of a table holds what: as the person says, as its header says, or as its numbers show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ladon.datasets.errors import BadInput, UnreadableFormat
from ladon.datasets.gestures.formats import headings
from ladon.datasets.gestures.formats.headings import FINGERTIP, HEADINGS, LANDMARKS, ROLE_OF, plain
from ladon.datasets.gestures.formats.read_options import Ambiguous, ReadContext
from ladon.datasets.gestures.formats.tables import Table, filled, is_number

Roles = list[str | None]
Axes = dict[str, int]
"""The places of one point's columns, by axis."""

_MORE = ("...", "…")
_NO_VALUE = ("", "nan", "none", "null", "na", "n/a")


class UnknownHeadings(Ambiguous, UnreadableFormat):
    """Perhaps no table of points at all."""


@dataclass(frozen=True)
class Layout:
    roles: Roles
    path: list[Axes] = field(default_factory=list)
    """For a table with a whole gesture in each row: its points."""
    repeats: Roles = field(default_factory=list)
    """Or the columns of one point, which repeat from the end of ``roles`` to the end of the row."""
    of_landmarks: bool = False

    def points(self, width: int) -> list[Axes]:
        starts = range(len(self.roles), width, len(self.repeats)) if self.repeats else ()
        return self.path or [{role: at + step for step, role in enumerate(self.repeats) if role} for at in starts]


def is_missing(cell: str) -> bool:
    return cell.casefold() in _NO_VALUE


def spelled(roles: Roles) -> str:
    """As ``--columns`` takes them."""
    return ",".join(role or "-" for role in roles)


def layout_of(table: Table, context: ReadContext) -> Layout:
    if context.options.columns:
        layout = _as_told(context.options.columns, table)
    elif table.header and headings.names_points(table.header):
        layout = _by_header(table, table.header, context)
    else:
        columns = _by_numbers(table)
        context.note("columns_assumed", columns=columns)
        layout = _as_told(columns, table)
    if layout.of_landmarks:
        context.note("fingertip_path")
    return layout


def _as_told(columns: str, table: Table) -> Layout:
    words = re.split(r"\s*[,;]\s*|\s+", columns)
    last = words.pop() if words[-1] in (*_MORE, "landmarks") else ""
    if unknown := [word for word in words if plain(word) not in (*ROLE_OF, "", "z")]:
        known = ", ".join(dict.fromkeys(ROLE_OF.values()))
        raise BadInput(f"--columns has {unknown[0][:40]!r}; a column is one of {known}, or - to skip it")
    roles: Roles = [ROLE_OF.get(plain(word)) for word in words]
    width = max((len(filled(row.cells)) for row in table.head), default=0)
    if last == "landmarks":
        each, odd = divmod(width - len(roles), LANDMARKS)
        if odd or each < 2:
            raise BadInput(f"--columns leaves {width - len(roles)} columns for landmarks, and a hand has 42 or 63")
        tip = len(roles) + FINGERTIP * each
        return _fingertip([*roles, *[None] * (LANDMARKS * each)], {"x": tip, "y": tip + 1})
    if roles.count("x") != 1 or roles.count("y") != 1:
        raise BadInput("--columns must name x and y once each, as in label,x,y,t or label,x,y,...")
    if last:
        first = min(roles.index("x"), roles.index("y"))
        return Layout(roles[:first], repeats=roles[first:])
    if width > len(roles):
        raise BadInput(f"--columns names {len(roles)} columns, and the table has {width}; write - for one to skip")
    return Layout(roles, of_landmarks="landmark" in roles)


def _by_header(table: Table, header: list[str], context: ReadContext) -> Layout:
    roles = _roles(header, table.header_line)
    if "x" in roles and "y" in roles:
        if "landmark" not in roles:
            roles = [None if role == "hand" else role for role in roles]
        _check_counters(table, header, roles)
        if unused := [
            cell for cell, role in zip(header, roles, strict=True) if cell and not role and plain(cell) != "z"
        ]:
            context.note("columns_ignored", columns=", ".join(unused))
        return Layout(roles, of_landmarks="landmark" in roles)

    hands = headings.points_by_hand(header)
    if not hands:
        raise UnknownHeadings.asking("unnamed_columns", "columns", _guesses(table), table.preview)
    points = next(iter(hands.values()))
    first = min(min(axes.values()) for axes in points.values())
    is_named = any(found.of_a_hand for found in map(headings.coordinate, header) if found)
    if is_named or len(points) == LANDMARKS:
        if not (is_named or {"frame", "t", "ms", "timestamp"} & set(roles) or "z" in next(iter(points.values()))):
            raise _pose_or_path(table, roles[:first], 2)
        _check_counters(table, header, roles)
        return _fingertip(roles, _drawing_tip(table, hands, context))
    path = [points[number] for number in sorted(number for number in points if number is not None)]
    if len(path) == 1:
        return Layout(_fingertip(roles, path[0]).roles)
    if filled(header)[-1] in _MORE:
        return Layout(roles[:first], repeats=[*sorted(path[0], key=path[0].__getitem__)])
    return Layout(roles, path=path)


def _roles(header: Sequence[str], line: int) -> Roles:
    names = [plain(heading) for heading in header]
    for meaning, known in HEADINGS.items():
        if sum(name in known for name in names) > 1:
            raise BadInput(f"line {line}: two columns both mean {meaning!r}; rename or remove one, or pass --columns")
    taken = {ROLE_OF[name] for name in names if name in HEADINGS.get(ROLE_OF.get(name, ""), ())}
    roles: Roles = []
    for name in names:
        role = ROLE_OF.get(name)
        if role and name not in HEADINGS.get(role, ()):
            role = None if role in taken or (role in ("ms", "timestamp") and taken & {"t", "ms"}) else role
            taken.add(role or "")
        roles.append(role)
    return roles


def _check_counters(table: Table, header: Sequence[str], roles: Roles) -> None:
    """A column that differs on every row numbers the rows, whatever it is called. Our own exports are believed."""
    for role in ("take", "gesture"):
        if role not in roles or "details" in roles:
            continue
        place = roles.index(role)
        cells = [row.cells[place] if place < len(row.cells) else "" for row in table.head]
        if len(cells) < 2 or not all(a and b and a != b for a, b in pairwise(cells)):
            continue
        if role == "take":
            roles[place] = None
            continue
        meanings = [*(["landmark"] if cells[LANDMARKS - 1 : LANDMARKS + 1] == ["20", "0"] else []), None, "gesture"]
        if "x" not in roles:  # A row of landmarks is one frame, and never a gesture.
            roles[place] = None
            continue
        choices = [spelled([*roles[:place], meaning, *roles[place + 1 :]]) for meaning in meanings]
        raise Ambiguous.asking("id_counts_rows", "columns", choices, table.preview, header[place])


def _drawing_tip(table: Table, hands: dict[str, dict[int | None, Axes]], context: ReadContext) -> Axes:
    tips = {}
    for hand, points in hands.items():
        from_one = LANDMARKS in points and 0 not in points
        if tip := points.get(None) or points.get(FINGERTIP + from_one):
            tips[hand] = tip
    if not tips:
        raise BadInput(f"line {table.header_line}: there are no columns for the index fingertip, landmark {FINGERTIP}")
    if len(tips) == 1:
        return next(iter(tips.values()))
    if context.options.hand in tips:
        return tips[str(context.options.hand)]

    def is_seen(tip: Axes) -> bool:
        cells = ("".join(row.cells[tip["x"] : tip["x"] + 1]) for row in table.head)
        return any(not is_missing(cell) and cell.strip("0.,") for cell in cells)

    seen = [tip for tip in tips.values() if is_seen(tip)]
    if len(seen) != 1 or context.options.hand:
        raise Ambiguous.asking("two_hands", "hand", list(tips), table.preview)
    return seen[0]


def _fingertip(roles: Roles, tip: Axes) -> Layout:
    placed = {tip["x"]: "x", tip["y"]: "y"}
    others = (None if role in ("x", "y", "landmark") else role for role in roles)
    return Layout([placed.get(place, role) for place, role in enumerate(others)], of_landmarks=True)


def _by_numbers(table: Table) -> str:
    """The columns of a table with no header, where there is only one likely answer."""
    rows = [filled(row.cells) for row in table.head if not row.cells[0].startswith(("#", "%", "//"))] or [["", ""]]
    if table.header:
        raise UnknownHeadings.asking("unnamed_columns", "columns", _guesses(table), table.preview)
    widths = {len(cells) for cells in rows}
    width, is_named = len(rows[0]), not is_number(rows[0][0])
    if width == 2 and not is_named:
        return "x,y"
    if is_named and all(map(is_number, rows[0][1:])) and widths == {3}:
        return "label,x,y"
    if len(widths) == 1 and width - 1 in (2 * LANDMARKS, 3 * LANDMARKS):
        raise _pose_or_path(table, ["label"], (width - 1) // LANDMARKS)
    is_labelled = all(not is_number(cells[0]) or cells[0].isdigit() for cells in rows)
    is_path = max(widths) > 5 and width % 2 == 1 and is_number(rows[0][1])
    if is_labelled and is_path and not all(_has_times(cells[1:]) for cells in rows):
        return "label,x,y,..."
    raise Ambiguous.asking("unnamed_columns", "columns", _guesses(table), table.preview)


def _has_times(cells: Sequence[str]) -> bool:
    """Every third of them rises, as in x, y, t, x, y, t."""
    if len(cells) % 3 or len(cells) < 12 or not all(map(is_number, cells)):
        return False
    thirds = (float(cell.replace(",", ".").replace("−", "-")) for cell in cells[2::3])
    return all(a < b for a, b in pairwise(thirds))


def _pose_or_path(table: Table, before: Roles, each: int) -> Ambiguous:
    start = "".join(f"{role or '-'}," for role in before)
    choices = [f"{start}landmarks", f"{start}x,y,..." if each == 2 else f"{start}x,y,t,..."]
    return Ambiguous.asking("pose_or_path", "columns", choices, table.preview)


def _guesses(table: Table) -> list[str]:
    cells = filled(table.head[0].cells) if table.head else []
    names = max((place + 1 for place, cell in enumerate(cells[:4]) if not is_number(cell)), default=0)
    start = "".join(["label,", "writer,", "-,", "-,"][:names])
    guesses = {
        2: ["x,y"],
        3: ["x,y,timestamp", "timestamp,x,y", "x,y,-", "stroke,x,y", "x,y,stroke", "-,x,y"],
        4: ["stroke,x,y,timestamp", "x,y,timestamp,-", "timestamp,x,y,-", "x,y,-,-", "x,y,..."],
        5: ["gesture,stroke,x,y,timestamp", "x,y,timestamp,-,-", "timestamp,x,y,-,-", "x,y,-,-,-"],
    }.get(len(cells) - names, ["x,y,...", "x,y,t,..."])
    unnamed = [] if names or len(cells) < 3 else ["label,x,y" if len(cells) == 3 else "label,x,y,..."]
    return [*(start + guess for guess in guesses), *unnamed]
