"""Naming a table's columns: as the person says, as its header says, or as one of three plain layouts. Else we ask."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ladon.datasets.errors import BadInput, UnreadableFormat
from ladon.datasets.gestures.formats.cells import level
from ladon.datasets.gestures.formats.read_options import Ambiguous, ReadContext
from ladon.datasets.gestures.formats.tables import MOST_CELLS, REMARKS, ROWS_LOOKED_AT, Table, is_number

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
    "pen_up": ("penup", "up", "hover", "hovering", "inair"),
    "eos": ("endofstroke", "strokeend", "endstroke", "lift", "penlift"),
    "pressure": ("force", "нажим", "давление"),
    "likelihood": ("confidence", "conf", "score", "probability", "visibility", "presence"),
}
"""By a column's name, the other headings that mean it."""
NAMING = ("gesture", "label", "writer", "sitting", "group", "split", "take")
CLOCKS = ("t", "ms", "timestamp")
LEVELS = ("pen", "pen_up", "eos", "pressure", "likelihood")
"""The columns that say whether a point is ink."""

_NAME_OF = {word: name for name in (*HEADINGS, *NAMING, "details") for word in (name, *HEADINGS.get(name, ()))}
_MAY_REPEAT = ("-", "timestamp", "frame", "take", "landmark", "hand", *LEVELS)
"""Of two columns with one of these names, the first has it. Of two with another name, we ask."""
_OFFERS = (
    *("x,y", "x,y,timestamp", "timestamp,x,y", "x,y,pen", "x,y,-", "stroke,x,y", "x,y,stroke"),
    *("stroke,x,y,timestamp", "x,y,timestamp,pen", "timestamp,x,y,-", "x,y,-,-"),
    *("gesture,stroke,x,y,timestamp", "x,y,timestamp,-,-", "timestamp,x,y,-,-"),
)
_MORE = ("...", "…")
_LANDMARKS, _FINGERTIP, _BY_NAME = 21, 8, -1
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
    points: dict[str, Sequence[int]] = field(default_factory=dict)
    """Where a row holds several points: the places of all their x, of all their y, and so on."""
    hands: Sequence[str] = ()
    """The points are the fingertips of these hands. With none, they are a whole gesture."""
    goes_on: bool = False
    """A row may be longer than ``names``."""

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
    if not context.options.columns and is_header(table.header):
        return _by_header(table, context)
    if not (columns := context.options.columns):
        context.note("columns_assumed", columns=(columns := _plain_layout(table)))
    return _as_told(columns, width=max(len(row.cells) for row in table.head))


def _as_told(columns: str, width: int) -> Columns:
    words = re.split(r"\s*[,;]\s*|\s+", columns)
    last = words.pop() if words[-1] in (*_MORE, "landmarks") else ""
    if unknown := [word for word in words if _plain(word) not in (*_NAME_OF, "", "z")]:
        known = ", ".join(dict.fromkeys(_NAME_OF.values()))
        raise BadInput(f"--columns has {unknown[0][:40]!r}; a column is one of {known}, or - to skip it")
    names = [*map(name_of, words)]
    if last == "landmarks":
        each, odd = divmod(width - len(names), _LANDMARKS)
        if odd or each < 2:
            raise BadInput(f"--columns leaves {width - len(names)} columns for landmarks, and a hand has 42 or 63")
        tip = len(names) + _FINGERTIP * each
        return Columns([*names, *"-" * (_LANDMARKS * each)], {"x": [tip], "y": [tip + 1]}, hands=[""])
    if names.count("x") != 1 or names.count("y") != 1:
        raise BadInput("--columns must name x and y once each, as in label,x,y,t or label,x,y,...")
    if last:
        first = min(names.index("x"), names.index("y"))
        places = [range(start, MOST_CELLS, len(names) - first) for start in range(first, len(names))]
        return Columns(names[:first], dict(zip(names[first:], places, strict=True)), goes_on=True)
    if width > len(names):
        raise BadInput(f"--columns names {len(names)} columns, and the table has {width}; write - for one to skip")
    return Columns(names)


def _by_header(table: Table, context: ReadContext) -> Columns:
    given = [_believed(name_of(heading), table.column(place)) for place, heading in enumerate(table.header)]
    if twice := [name for name in dict.fromkeys(given) if name not in _MAY_REPEAT and given.count(name) > 1]:
        choices = [",".join(_nth_of_each(given, n)) for n in range(min(given.count(twice[0]), _LANDMARKS))]
        raise table.asking("two_columns", "columns", choices, twice[0])
    names = _nth_of_each(given, 0)
    counts_rows = "gesture" in names and "details" not in names and _counts_rows(table.column(names.index("gesture")))
    if not {"x", "y"} <= set(names):
        return _with_many_points(names, table, counts_rows)
    columns = Columns([name if name != "hand" or "landmark" in names else "-" for name in names])
    if counts_rows:
        choices = [columns.spelled({"gesture": name}) for name in ("-", "landmark", "gesture")]
        raise table.asking("id_counts_rows", "columns", choices, table.header[names.index("gesture")])
    unused = (heading for heading, name in zip(table.header, columns.names, strict=True) if name == "-")
    if listed := ", ".join(heading for heading in unused if _plain(heading) not in ("", "z")):
        context.note("columns_ignored", columns=listed)
    return columns


def _with_many_points(names: list[str], table: Table, counts_rows: bool) -> Columns:
    """Under headings such as ``x1`` or ``lm_8_x``, a row is a whole gesture, or else the hands of one frame."""
    hands = _points_by_hand(table.header)
    if hands.keys() == {""}:
        path = [axes for _, axes in sorted(hands[""].items())]
        before = names[: min(path[0].values())]
        if len(path) == 1:
            return Columns([{at: name for name, at in path[0].items()}.get(at, name) for at, name in enumerate(names)])
        if table.header[-1] in _MORE:
            return _as_told(",".join([*before, *path[0], "..."]), len(names))
        if len(path) != _LANDMARKS:
            return Columns(names, _side_by_side(path))
        if not {"frame", *CLOCKS} & set(names) and "z" not in path[0]:
            raise _pose_or_path(table, before, 2)
    tips = {hand: tip for hand, points in hands.items() if (tip := _fingertip(points))}
    if not tips:
        raise BadInput(f"the header has no columns for the index fingertip, landmark {_FINGERTIP}")
    names = ["-" if name == "landmark" or (name == "gesture" and counts_rows) else name for name in names]
    return Columns(names, _side_by_side([*tips.values()]), [*tips] if len(hands) > 1 else [""])


def _fingertip(points: dict[int, Axes]) -> Axes | None:
    from_one = _LANDMARKS in points and 0 not in points
    return points.get(_BY_NAME) or points.get(_FINGERTIP + from_one)


def _side_by_side(points: list[Axes]) -> dict[str, Sequence[int]]:
    return {name: [axes[name] for axes in points] for name in points[0] if all(name in axes for axes in points)}


def _believed(name: str, cells: list[str]) -> str:
    """A heading gives its column a name only if the cells bear that out. A ``pen`` may as well be "blue"."""
    if name not in LEVELS:
        return "-" if name == "take" and _counts_rows(cells) else name
    levels, goes_on = [*map(level, cells)], len(cells) == ROWS_LOOKED_AT
    if not any(levels):
        return name if goes_on and 0 in levels else "-"
    # Some tools set `pen_up` on each stroke's last point, and write no hovering.
    ends_strokes = name == "pen_up" and (levels[-1] or goes_on) and not any(a and b for a, b in pairwise(levels))
    return "eos" if ends_strokes else name


def _counts_rows(cells: list[str]) -> bool:
    return len(cells) > 1 and all(a and b and a != b for a, b in pairwise(cells))


def _nth_of_each(names: list[str], n: int) -> list[str]:
    """Of the columns that share a name, only the nth keeps it."""
    kept = {[place for place, other in enumerate(names) if other == name][: n + 1][-1] for name in set(names)}
    return [name if place in kept else "-" for place, name in enumerate(names)]


def _points_by_hand(header: Sequence[str]) -> dict[str, dict[int, Axes]]:
    """By hand, then by number. Points that are not said to be a hand's are under the empty name."""
    points: dict[tuple[str, int], Axes] = defaultdict(dict)
    hands: dict[str, dict[int, Axes]] = defaultdict(dict)
    for place, heading in enumerate(header):
        if found := _coordinate(heading):
            hand, number, name = found
            points[hand, number].setdefault(name, place)
            if {"x", "y"} <= points[hand, number].keys():
                hands[hand][number] = points[hand, number]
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


def _plain_layout(table: Table) -> str:
    """With no header, only bare points, labelled points and a labelled gesture in each row explain themselves."""
    rows = [row.cells for row in table.head if not row.cells[0].startswith(REMARKS)] or [table.head[0].cells]
    first, widths = rows[0], {len(cells) for cells in rows}
    words = max((place + 1 for place, cell in enumerate(first[:4]) if not is_number(cell)), default=0)
    if not table.header:
        if widths in ({2 * _LANDMARKS + 1}, {3 * _LANDMARKS + 1}):
            raise _pose_or_path(table, ["label"], len(first) // _LANDMARKS)
        if len(first) == 2 and is_number(first[0]):
            return "x,y"
        if words == 1 and widths == {3}:
            return "label,x,y"
        is_labelled = words < 2 and all(not is_number(cells[0]) or cells[0].isdigit() for cells in rows)
        if is_labelled and max(widths) > 5 and len(first) % 2 and not all(map(_has_times, rows)):
            return "label,x,y,..."
    offers = [offer for offer in _OFFERS if words + offer.count(",") + 1 == len(first)]
    offers += ["x,y,...", "x,y,t,..."] * (len(first) - words > 3) + ["label,x,y,..."] * (len(first) > 4 and not words)
    choices = [",".join([*["label", "writer", "-", "-"][:words], offer]) for offer in offers or ["x,y,..."]]
    question = table.asking("unnamed_columns", "columns", choices)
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
