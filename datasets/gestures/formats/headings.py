"""What the headings of a table mean."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

HEADINGS = {
    "gesture": ("gesture", "gestureid", "id", "sample", "sampleid", "drawing", "drawingid", "keyid", "жест"),
    "label": ("label", "symbol", "word", "class", "name", "метка", "символ"),
    "writer": ("writer", "subject", "user", "author", "participant", "автор"),
    "stroke": ("stroke", "strokeid", "strokeindex", "strokeno", "штрих"),
    "x": ("x", "xpx", "xmm", "х"),
    "y": ("y", "ypx", "ymm", "у"),
    "t": ("t", "ts", "time", "times", "seconds", "время"),
    "ms": ("ms", "tms", "timems", "milliseconds"),
    "sitting": ("sitting", "session"),
    "group": ("group",),
    "split": ("split",),
    "details": ("details",),
}
SPARE_HEADINGS = {
    "ms": ("timestampms", "elapsedms"),
    "timestamp": ("timestamp", "timestamps", "timestampus", "timestampns", "timesec", "unixtime", "elapsed"),
    "frame": ("frame", "frameid", "frameidx", "frameindex", "frameno", "framenum", "framenumber", "кадр"),
    "take": ("take", "trial", "repetition", "recording", "clip", "video", "videoid", "file", "filename", "sequenceid"),
    "landmark": ("landmark", "landmarkid", "landmarkidx", "landmarkindex", "landmarkname", "lm", "lmid", "joint"),
    "hand": ("hand", "handedness", "handid", "handidx", "handindex", "handlabel", "рука"),
}
"""Where two columns could have one of these meanings, the first has it."""

ROLE_OF = {heading: role for known in (HEADINGS, SPARE_HEADINGS) for role in known for heading in known[role]}
LANDMARKS = 21
FINGERTIP = 8
"""The index finger's, in MediaPipe's numbering."""

_FINGERTIP_NAMES = ("indexfingertip", "indextip", "fingertip")
_OF_A_HAND = {"lm", "landmark", "landmarks", "hand", "joint", "kp", "keypoint", "left", "right"}
_NOT_A_HAND = {"pose", "face", "world"}


@dataclass(frozen=True)
class Coordinate:
    """A heading such as ``x3``, ``left_hand_8_y`` or ``INDEX_FINGER_TIP.x``."""

    axis: str
    number: int | None
    """None for the fingertip by name."""
    hand: str
    of_a_hand: bool


def plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def is_fingertip(cell: str) -> bool:
    return cell in (str(FINGERTIP), f"{FINGERTIP}.0") or plain(cell).endswith(_FINGERTIP_NAMES)


def names_points(header: Sequence[str], all_known: bool = False) -> bool:
    roles = [ROLE_OF.get(plain(heading)) for heading in header]
    coordinates = [coordinate(heading) for heading in header]
    if all_known and any(len(cell) > 1 and not (a or b) for cell, a, b in zip(header, roles, coordinates, strict=True)):
        return False
    return {"x", "y"} <= set(roles) or {"x", "y"} <= {found.axis for found in coordinates if found}


def coordinate(heading: str) -> Coordinate | None:
    words = re.findall(r"[^\W\d_]+|[0-9]{1,6}", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:80]).casefold())
    axes = [word for word in words if word in ("x", "y", "z", "t")]
    numbers = [int(word) for word in words if word.isascii() and word.isdigit()]
    names = [word for word in words if word.isalpha() and word not in axes]
    if len(axes) != 1 or _NOT_A_HAND & set(names):
        return None
    hand = next((side for side in ("left", "right") if side in names), "")
    if "".join(names).endswith(_FINGERTIP_NAMES[:2]) or "".join(names) in ("fingertip", "tip"):
        return Coordinate(axes[0], None, hand or (str(numbers[0]) if numbers else ""), of_a_hand=True)
    if not numbers or len(numbers) > 2 or not set(names) <= {*_OF_A_HAND, "p", "pt", "point", "h"}:
        return None
    hand = hand or (str(numbers[0]) if len(numbers) == 2 else "")
    return Coordinate(axes[0], numbers[-1], hand, of_a_hand=bool(hand or _OF_A_HAND & set(names)))


def points_by_hand(header: Sequence[str]) -> dict[str, dict[int | None, dict[str, int]]]:
    """The place of each coordinate's column: by hand, then by point, then by axis."""
    hands: dict[str, dict[int | None, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    for place, heading in enumerate(header):
        if found := coordinate(heading):
            hands[found.hand][found.number].setdefault(found.axis, place)
    whole = {
        hand: {n: axes for n, axes in points.items() if {"x", "y"} <= axes.keys()} for hand, points in hands.items()
    }
    return {hand: points for hand, points in whole.items() if points}
