"""Naming a table's columns: as the person says, as its header says, or as its numbers show. Failing those, we ask."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from ladon.datasets.errors import BadInput, UnreadableFormat
from ladon.datasets.gestures.formats.cells import level
from ladon.datasets.gestures.formats.read_options import Ambiguous, ReadContext
from ladon.datasets.gestures.formats.tables import REMARKS, ROWS_LOOKED_AT, Table, is_number

HEADINGS = {
    "gesture": ("gestureid", "id", "sample", "sampleid", "drawing", "drawingid", "keyid", "жест"),
    "label": ("symbol", "word", "class", "name", "метка", "символ"),
    "writer": ("subject", "user", "author", "participant", "автор"),
    "stroke": ("strokeid", "strokeindex", "strokeno", "штрих"),
    "x": ("xpx", "xmm", "х"),
    "y": ("ypx", "ymm", "у"),
    "t": ("ts", "time", "times", "seconds", "время"),
    "ms": ("tms", "timems", "milliseconds"),
    "sitting": ("session",),
    "timestamp": ("timestamps", "timesec", "unixtime", "elapsed", "elapsedms", *(f"timestamp{u}s" for u in "mun")),
    "frame": ("frameid", "frameidx", "frameindex", "frameno", "framenum", "framenumber", "кадр", "coords"),
    "take": ("trial", "repetition", "recording", "clip", "video", "videoid", "file", "filename", "sequenceid"),
    "landmark": ("landmarkid", "landmarkidx", "landmarkindex", "landmarkname", "lm", "lmid", "joint"),
    "hand": ("handedness", "handid", "handidx", "handindex", "handlabel", "рука"),
    "pen": ("pendown", "penstate", "penstatus", "down", "isdown", "touch", "touching", "contact", "event", "касание"),
    "pen_up": ("up", "hover", "hovering", "inair"),
    "eos": ("endofstroke", "strokeend", "endstroke", "lift", "penlift"),
    "pressure": ("force", "нажим", "давление"),
    "likelihood": ("confidence", "conf", "score", "probability", "visibility", "presence"),
}
"""By a column's name, the other headings that mean it."""
NAMING = ("gesture", "label", "writer", "sitting", "group", "split", "take")
CLOCKS = ("t", "ms", "timestamp")
LEVELS = ("pen", "pen_up", "eos", "pressure", "likelihood")
"""The columns that say whether a point is ink."""

_NAME_OF = {
    heading.replace("_", ""): name
    for name in (*HEADINGS, *NAMING, "details")
    for heading in (name, *HEADINGS.get(name, ()))
}
_FIRST_COUNTS = ("timestamp", "frame", "take", "landmark", "hand", *LEVELS)
"""Of two columns with one of these names, the first has it. Of two with another name, we ask."""
_MORE = ("...", "…")
_LANDMARKS, _FINGERTIP = 21, 8
_BY_NAME = -1
_FINGERTIP_NAME = re.compile(r"(index(finger)?|^finger|^)tip$")
_OF_A_HAND = {"lm", "landmark", "landmarks", "hand", "joint", "kp", "keypoint", "left", "right"}

Axes = dict[str, int]
"""The places of one point's columns, by their names."""


class UnknownHeadings(Ambiguous, UnreadableFormat):
    """Perhaps no table of points at all."""


@dataclass(frozen=True)
class Columns:
    names: list[str]
    """As ``--columns`` spells them: ``-`` is a column that is not used."""
    tips: dict[str, Axes] = field(default_factory=dict)
    """Where a row holds the landmarks of whole hands: each hand's fingertip."""
    path: list[Axes] = field(default_factory=list)
    """Where a row holds a whole gesture: its points."""
    repeats: list[str] = field(default_factory=list)
    """Or the columns of one point, which repeat from the end of ``names`` to the end of the row."""

    @property
    def is_wide(self) -> bool:
        return bool(self.path or self.repeats)

    @property
    def of_landmarks(self) -> bool:
        return bool(self.tips) or "landmark" in self.names

    @cached_property
    def clock(self) -> str:
        """The name of the column that gives a point its time, if any does."""
        names = self.path[0] if self.path else self.repeats or self.names
        return next((name for name in CLOCKS if name in names), "")

    def points(self, width: int) -> list[Axes]:
        starts = range(len(self.names), width, len(self.repeats)) if self.repeats else ()
        return self.path or [{name: at + step for step, name in enumerate(self.repeats)} for at in starts]

    def spelled(self, renamed: dict[str, str]) -> str:
        return ",".join(renamed.get(name, name) for name in self.names)


def name_of(heading: str) -> str:
    return _NAME_OF.get(_plain(heading), "-")


def is_fingertip(cell: str) -> bool:
    return cell in (str(_FINGERTIP), f"{_FINGERTIP}.0") or _FINGERTIP_NAME.search(_plain(cell)) is not None


def is_header(cells: Sequence[str], may_be_prose: bool = False) -> bool:
    """A sentence may have an x and a y in it too, so there every word must be a heading."""
    if may_be_prose and any(len(cell) > 1 and name_of(cell) == "-" and not _coordinate(cell) for cell in cells):
        return False
    return {"x", "y"} <= set(map(name_of, cells)) or bool(_points_by_hand(cells))


def name_columns(table: Table, context: ReadContext) -> Columns:
    if context.options.columns:
        return _as_told(context.options.columns, table)
    if is_header(table.header):
        return _by_header(table, context)
    columns = _by_numbers(table)
    context.note("columns_assumed", columns=columns)
    return _as_told(columns, table)


def _as_told(columns: str, table: Table) -> Columns:
    words = re.split(r"\s*[,;]\s*|\s+", columns)
    last = words.pop() if words[-1] in (*_MORE, "landmarks") else ""
    if unknown := [word for word in words if _plain(word) not in (*_NAME_OF, "", "z")]:
        known = ", ".join(dict.fromkeys(_NAME_OF.values()))
        raise BadInput(f"--columns has {unknown[0][:40]!r}; a column is one of {known}, or - to skip it")
    names, width = [*map(name_of, words)], max(len(row.cells) for row in table.head)
    if last == "landmarks":
        each, odd = divmod(width - len(names), _LANDMARKS)
        if odd or each < 2:
            raise BadInput(f"--columns leaves {width - len(names)} columns for landmarks, and a hand has 42 or 63")
        tip = len(names) + _FINGERTIP * each
        return Columns([*names, *"-" * (_LANDMARKS * each)], tips={"": {"x": tip, "y": tip + 1}})
    if names.count("x") != 1 or names.count("y") != 1:
        raise BadInput("--columns must name x and y once each, as in label,x,y,t or label,x,y,...")
    if last:
        first = min(names.index("x"), names.index("y"))
        return Columns(names[:first], repeats=names[first:])
    if width > len(names):
        raise BadInput(f"--columns names {len(names)} columns, and the table has {width}; write - for one to skip")
    return Columns(names)


def _by_header(table: Table, context: ReadContext) -> Columns:
    given = [_believed(name_of(heading), table, place) for place, heading in enumerate(table.header)]
    names = _nth_of_each(given, 0)
    if twice := [name for name in dict.fromkeys(given) if given.count(name) > 1 and name not in ("-", *_FIRST_COUNTS)]:
        choices = [",".join(_nth_of_each(given, n)) for n in range(min(given.count(twice[0]), _LANDMARKS))]
        raise table.asking("two_columns", "columns", choices, twice[0])
    counts_rows = "gesture" in names and "details" not in names and _counts_rows(table.column(names.index("gesture")))
    if "x" in names and "y" in names:
        columns = Columns([name if name != "hand" or "landmark" in names else "-" for name in names])
        if counts_rows:
            choices = [columns.spelled({"gesture": name}) for name in ("-", "landmark", "gesture")]
            raise table.asking("id_counts_rows", "columns", choices, table.header[names.index("gesture")])
        unused = [cell for cell, name in zip(table.header, columns.names, strict=True) if name == "-"]
        if unused := [cell for cell in unused if _plain(cell) not in ("", "z")]:
            context.note("columns_ignored", columns=", ".join(unused))
        return columns

    hands = _points_by_hand(table.header)
    path = [axes for _, axes in sorted(hands.get("", {}).items())]
    if hands.keys() == {""}:
        first = min(min(axes.values()) for axes in path)
        if len(path) == 1:
            return Columns([{at: name for name, at in path[0].items()}.get(at, name) for at, name in enumerate(names)])
        if table.header[-1] in _MORE:
            return Columns(names[:first], repeats=sorted(path[0], key=path[0].__getitem__))
        if len(path) != _LANDMARKS:
            return Columns(names, path=path)
        if not {"frame", *CLOCKS} & set(names) and "z" not in path[0]:
            raise _pose_or_path(table, names[:first], 2)
    tips = {}
    for hand, points in hands.items():
        from_one = _LANDMARKS in points and 0 not in points
        if tip := points.get(_BY_NAME) or points.get(_FINGERTIP + from_one):
            tips[hand if len(hands) > 1 else ""] = {name: place for name, place in tip.items() if name != "t"}
    if not tips:
        raise BadInput(f"the header has no columns for the index fingertip, landmark {_FINGERTIP}")
    unused = ["landmark", *["gesture"] * counts_rows]  # A row of landmarks is one frame, and never a gesture.
    return Columns(["-" if name in unused else name for name in names], tips=tips)


def _believed(name: str, table: Table, place: int) -> str:
    """A heading gives its column a name only if the cells bear that out. A ``pen`` may as well be "blue"."""
    if name not in LEVELS:
        return "-" if name == "take" and _counts_rows(table.column(place)) else name
    levels, goes_on = [*map(level, table.column(place))], len(table.head) == ROWS_LOOKED_AT
    if not any(levels):
        return name if goes_on and 0 in levels else "-"
    # Some tools set `pen_up` on each stroke's last point, and write no hovering.
    ends_strokes = name == "pen_up" and (levels[-1] or goes_on) and not any(a and b for a, b in pairwise(levels))
    return "eos" if ends_strokes else name


def _counts_rows(cells: list[str]) -> bool:
    return len(cells) > 1 and all(a and b and a != b for a, b in pairwise(cells))


def _nth_of_each(names: list[str], n: int) -> list[str]:
    """Of the columns that share a name, only the nth keeps it."""
    places = defaultdict(list)
    for place, name in enumerate(names):
        places[name].append(place)
    return [name if place == places[name][: n + 1][-1] else "-" for place, name in enumerate(names)]


def _points_by_hand(header: Sequence[str]) -> dict[str, dict[int, Axes]]:
    """By hand, then by number. Points that are not said to be a hand's are under the empty name."""
    points: dict[tuple[str, int], Axes] = defaultdict(dict)
    for place, heading in enumerate(header):
        if found := _coordinate(heading):
            points[found[:2]].setdefault(found[2], place)
    hands: dict[str, dict[int, Axes]] = defaultdict(dict)
    for (hand, number), axes in points.items():
        if {"x", "y"} <= axes.keys():
            hands[hand][number] = axes
    return hands


def _coordinate(heading: str) -> tuple[str, int, str] | None:
    """The hand, the point and the name in a heading such as ``x3``, ``left_hand_8_y`` or ``INDEX_FINGER_TIP.x``."""
    words = re.findall(r"[^\W\d_]+|[0-9]{1,6}", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:80]).casefold())
    axes = [word for word in words if word in ("x", "y", "z", "t") or name_of(word) in LEVELS[2:]]
    numbers = [word for word in words if word.isascii() and word.isdigit()]
    rest = [word for word in words if word.isalpha() and word not in axes]
    if len(axes) != 1 or {"pose", "face", "world"} & set(rest):
        return None
    side, name = next((side for side in ("left", "right") if side in rest), ""), _NAME_OF.get(axes[0], "z")
    if _FINGERTIP_NAME.search("".join(rest)):
        return side or [*numbers, "hand"][0], _BY_NAME, name
    if len(numbers) not in (1, 2) or not set(rest) <= {*_OF_A_HAND, "p", "pt", "point", "h"}:
        return None
    return side or "".join(numbers[:-1]) or ("hand" if _OF_A_HAND & set(rest) else ""), int(numbers[-1]), name


def _by_numbers(table: Table) -> str:
    """The columns of a table with no header, where there is only one likely answer."""
    rows = [row.cells for row in table.head if not row.cells[0].startswith(REMARKS)] or [table.head[0].cells]
    first, widths = rows[0], {len(cells) for cells in rows}
    named = max((place + 1 for place, cell in enumerate(first[:4]) if not is_number(cell)), default=0)
    if not table.header:
        if len(first) == 2 and is_number(first[0]):
            return "x,y"
        if named == 1 and widths == {3}:
            return "label,x,y"
        if widths in ({2 * _LANDMARKS + 1}, {3 * _LANDMARKS + 1}):
            raise _pose_or_path(table, ["label"], len(first) // _LANDMARKS)
        is_labelled = all(not is_number(cells[0]) or cells[0].isdigit() for cells in rows)
        if is_labelled and named < 2 and max(widths) > 5 and len(first) % 2 and not all(map(_has_times, rows)):
            return "label,x,y,..."
    guesses = {
        2: ["x,y"],
        3: ["x,y,timestamp", "timestamp,x,y", "x,y,pen", "x,y,-", "stroke,x,y", "x,y,stroke", "label,x,y"],
        4: ["stroke,x,y,timestamp", "x,y,timestamp,pen", "timestamp,x,y,-", "x,y,-,-", "x,y,..."],
        5: ["gesture,stroke,x,y,timestamp", "x,y,timestamp,-,-", "timestamp,x,y,-,-", "label,x,y,..."],
    }.get(len(first) - named, ["x,y,...", "x,y,t,...", "label,x,y,..."])
    choices = [",".join([*["label", "writer", "-", "-"][:named], guess]) for guess in guesses]
    question = table.asking("unnamed_columns", "columns", [each for each in choices if each.count("label") < 2])
    raise UnknownHeadings(question, code=question.code, **question.params) if table.header else question


def _has_times(cells: Sequence[str]) -> bool:
    """After the label, every third cell rises, as in x, y, t, x, y, t."""
    thirds = [level(cell) or 0 for cell in cells[3::3]]
    return len(cells) % 3 == 1 and len(thirds) > 3 and all(a < b for a, b in pairwise(thirds))


def _pose_or_path(table: Table, before: list[str], each: int) -> Ambiguous:
    endings = ("landmarks", "x,y,..." if each == 2 else "x,y,t,...")
    return table.asking("pose_or_path", "columns", [",".join([*before, ending]) for ending in endings])


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())
