"""A photo of a printed card as a Card."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import cv2
import numpy as np

from ladon.datasets.cards import SYMBOLS_ON_A_CARD, Card, Symbol
from ladon.datasets.errors import BadInput
from ladon.datasets.fitting import fitted
from ladon.datasets.skeleton import Grid
from ladon.datasets.tracing import trace_ink
from ladon.vision.card_photo.grouping import Group, Grouping, groupings, reading_order, with_small_parts
from ladon.vision.card_photo.lighting import ink_of
from ladon.vision.card_photo.marks import Mark, find_marks, together
from ladon.vision.card_photo.numbers import Numbering, find_numberings, merit
from ladon.vision.card_photo.views import View, card_views
from ladon.vision.frame import Image

CLEAR_WITH_NUMBERS = 1.25
CLEAR_WITHOUT_NUMBERS = 1.55
"""The least clarity of a grouping that we accept. Five numbers are evidence too, so they need less."""
SMALLEST_SYMBOL = 0.05
"""As a share of the view's long side."""
ADVICE = "Photograph one whole card from above, close up and in focus, on a plain surface"


@dataclass(frozen=True)
class _Reading:
    symbols: list[Group]
    """In the card's order."""
    angles: Sequence[float] = (0.0,) * SYMBOLS_ON_A_CARD
    """How far clockwise each symbol is turned in the view."""
    merit: float = 0.0


def read_card(photo: Image) -> Card:
    """The five symbols, upright and in the order of their numbers. Raises BadInput where there are not five."""
    unnumbered: Card | None = None
    seen = 0
    for view in card_views(photo):
        ink = ink_of(view)
        marks = find_marks(ink, view)
        if reading := _by_numbers(marks, view):
            return _traced(reading, ink)
        # Once a card has shown too few symbols, a look at the table round it must not make up the number.
        if unnumbered is None and (view.squared or seen < 3):
            if reading := _by_places(marks, view):
                unnumbered = _traced(reading, ink)
            seen = seen or _count(marks)
    if unnumbered is None:
        found = f": it seems to show {seen}" if seen not in (0, SYMBOLS_ON_A_CARD) else ""
        raise BadInput(f"could not find five symbols in the photo{found}. {ADVICE}")
    return unnumbered


def _by_numbers(marks: Sequence[Mark], view: View) -> _Reading | None:
    readings = [_paired(numbering, marks, view) for numbering in find_numberings(marks)]
    return max(filter(None, readings), key=lambda reading: reading.merit, default=None)


def _paired(numbering: Numbering, marks: Sequence[Mark], view: View) -> _Reading | None:
    """Each number with its symbol, if the other marks make five that are larger than the numbers and beside them."""
    taken = {mark for number in numbering for mark in number.marks}
    grouping = _clearest([mark for mark in marks if mark not in taken], range(SYMBOLS_ON_A_CARD, 8))
    if grouping is None or grouping.clarity < CLEAR_WITH_NUMBERS:
        return None
    wholes = [together(group) for group in grouping.groups]
    size = float(np.median([whole.size for whole in wholes]))
    numbers = np.array([together(number.marks).centre for number in numbering])
    places = np.array([whole.centre for whole in wholes])

    # The least sum of squares does not change when every number is moved the same way, however far.
    orders = np.array(list(permutations(range(len(wholes)), SYMBOLS_ON_A_CARD)))
    order = orders[((places[orders] - numbers) ** 2).sum(axis=(1, 2)).argmin()]
    reaches = np.linalg.norm(places[order] - numbers, axis=1) / size
    has_a_sixth = any(
        whole.size > 0.7 * size and whole.slimness > 0.3 for index, whole in enumerate(wholes) if index not in order
    )
    if has_a_sixth or reaches.max() > 2.2 or size < 1.1 * max(number.size for number in numbering):
        return None
    symbols = with_small_parts([grouping.groups[index] for index in order], grouping.rest)
    angles = [_upright_angle(number.angle, view) for number in numbering]
    return _Reading(symbols, angles, merit(numbering) - 0.3 * float(reaches.std()))


def _upright_angle(digit_angle: float | None, view: View) -> float:
    """On a squared card, a digit that seems a little off upright is in italics, or was measured roughly."""
    if digit_angle is None:
        return 0.0
    square = 90.0 * round(digit_angle / 90)
    return square if abs(digit_angle - square) <= (20 if view.squared else 0) else digit_angle


def _by_places(marks: Sequence[Mark], view: View) -> _Reading | None:
    """With no numbers to vouch for them, the five must stand clearly apart and be most of the print."""
    grouping = _clearest(marks, [SYMBOLS_ON_A_CARD])
    if grouping is None or grouping.clarity < CLEAR_WITHOUT_NUMBERS or _count(marks) != SYMBOLS_ON_A_CARD:
        return None
    symbols = with_small_parts(*_without_labels(grouping))
    wholes = [together(symbol) for symbol in symbols]
    is_most_of_the_print = sum(whole.area for whole in wholes) > 0.6 * sum(mark.area for mark in marks)
    is_large_enough = np.median([whole.size for whole in wholes]) > SMALLEST_SYMBOL * max(view.inside.shape)
    if not (is_most_of_the_print and is_large_enough) or max(map(len, symbols)) > 12:
        return None
    return _Reading([symbols[index] for index in reading_order(np.array([whole.centre for whole in wholes]))])


def _without_labels(grouping: Grouping) -> tuple[list[Group], list[Mark]]:
    """Leave out labels that we cannot read, such as letters: a small mark in the same place beside every symbol."""
    mains = [max(group, key=lambda mark: mark.size) for group in grouping.groups]
    size = float(np.median([main.size for main in mains]))
    others = [mark for group in (*grouping.groups, grouping.rest) for mark in group if mark not in mains]
    small = [mark for mark in others if mark.size < 0.6 * size and not any(main.holds(mark) for main in mains)]
    labels: list[Mark] = []
    for anchor, sample in ((main, mark) for main in mains for mark in small):
        offset = sample.centre - anchor.centre
        beside = [[m for m in small if np.linalg.norm(m.centre - main.centre - offset) < 0.25 * size] for main in mains]
        if all(beside):
            labels = [mark for marks in beside for mark in marks]
            break
    groups = [[mark for mark in group if mark not in labels] for group in grouping.groups]
    return groups, [mark for mark in grouping.rest if mark not in labels]


def _clearest(marks: Sequence[Mark], counts: Sequence[int]) -> Grouping | None:
    fitting = (grouping for grouping in groupings(marks) if len(grouping.groups) in counts)
    return max(fitting, key=lambda grouping: grouping.clarity, default=None)


def _count(marks: Sequence[Mark]) -> int:
    """How many symbols the marks seem to make: the most that stand about as clearly apart as any number do."""
    steps = list(groupings(marks))
    enough = max(0.9 * max((step.clarity for step in steps), default=0), CLEAR_WITHOUT_NUMBERS)
    return max((len(step.groups) for step in steps if step.clarity >= enough), default=0)


def _traced(reading: _Reading, ink: Grid) -> Card:
    symbols = []
    for group, angle in zip(reading.symbols, reading.angles, strict=True):
        whole = together(group)
        left, top, right, bottom = whole.box.astype(int)
        own = cv2.dilate(np.pad(whole.mask, 2), np.ones((3, 3), np.uint8))
        # No mark touches the edge of its view, so there is always room for this margin.
        strokes = trace_ink(ink[top - 2 : bottom + 2, left - 2 : right + 2] * own)
        symbols.append(Symbol(None, fitted(strokes, turn=-angle)))
    return Card(tuple(symbols))
