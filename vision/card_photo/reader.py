"""A photo of a printed card as a Card."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import cv2
import numpy as np

from ladon.datasets.cards.card import SYMBOLS_ON_A_CARD, Card, Symbol
from ladon.datasets.errors import BadInput
from ladon.datasets.tracing.grid import fitted
from ladon.datasets.tracing.skeleton import Grid
from ladon.datasets.tracing.tracer import trace_ink
from ladon.vision.card_photo.card_outlines import Outlines, View, is_a_sheet
from ladon.vision.card_photo.grouping import Group, Grouping, groupings, reading_order, with_small_parts, without_labels
from ladon.vision.card_photo.lighting import ink_of
from ladon.vision.card_photo.marks import Mark, find_marks, together
from ladon.vision.card_photo.numbers import Numbering, find_numberings, merit, print_of
from ladon.vision.frames.frame import Image

CLEAR_WITH_NUMBERS = 1.25
CLEAR_WITHOUT_NUMBERS = 1.55
"""The least clarity of a grouping that we accept. Five numbers are evidence too, so they need less."""
MOST_PARTS = 12
CONVINCING = 0.87
"""Numbers with this merit end the search for a better view."""
SMALLEST_SYMBOL = 0.05
"""As a share of the view's long side."""
ADVICE = "Photograph one whole card from above, close up and in focus, on a plain surface"
_SEVERAL_CARDS = f"the photo shows several cards. {ADVICE}"


@dataclass(frozen=True)
class _Candidate:
    symbols: list[Group]
    """In the card's order."""
    angles: Sequence[float] = (0.0,) * SYMBOLS_ON_A_CARD
    """How far clockwise each symbol is turned in the view."""
    merit: float = 0.0


def read_card(photo: Image) -> Card:
    """The five symbols, upright and in the order of their numbers. Raises BadInput unless there is one card of five."""
    best: tuple[_Candidate, Grid, View] | None = None
    seen = 0
    outlines = Outlines(photo)
    for view in outlines.views():
        ink = ink_of(view)
        marks = find_marks(ink, view)
        candidate = _by_numbers(marks, ink, view)
        if best is None and (candidate is None or candidate.merit <= CONVINCING) and is_a_sheet(ink):
            raise BadInput(_SEVERAL_CARDS, code="photo_many_cards")
        # Once a card has shown another number of symbols, neither a part of it nor the table round it may make five.
        if candidate is None and best is None and seen < (SYMBOLS_ON_A_CARD if view.squared else 3):
            candidate = _by_places(marks, view)
            seen = seen or _count(marks)
        if candidate and (best is None or candidate.merit > best[0].merit):
            best = candidate, ink, view
            if candidate.merit > CONVINCING:
                break
    if best and any(map(_is_a_card, outlines.beside(best[2]))):
        raise BadInput(_SEVERAL_CARDS, code="photo_many_cards")
    if best is None and seen not in (0, SYMBOLS_ON_A_CARD):
        message = f"could not find five symbols in the photo: it seems to show {seen}. {ADVICE}"
        raise BadInput(message, code="photo_symbol_count", seen=seen)
    if best is None:
        raise BadInput(f"could not find five symbols in the photo. {ADVICE}", code="photo_no_card")
    return _traced(*best[:2])


def _is_a_card(view: View) -> bool:
    ink = ink_of(view)
    marks = find_marks(ink, view)
    return bool(_by_numbers(marks, ink, view) or _by_places(marks, view))


def _by_numbers(marks: Sequence[Mark], ink: Grid, view: View) -> _Candidate | None:
    readings = [_paired(numbering, marks, view) for numbering in find_numberings(marks, ink)]
    return max(filter(None, readings), key=lambda candidate: candidate.merit, default=None)


def _paired(numbering: Numbering, marks: Sequence[Mark], view: View) -> _Candidate | None:
    """Each number with its symbol, if the other marks make five that are larger than the numbers and beside them."""
    taken = print_of(numbering, marks)
    others = [mark for mark in marks if mark not in taken]
    grouping = _clearest(others, range(SYMBOLS_ON_A_CARD, 8))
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
    is_convincing = merit(numbering) > CONVINCING
    if reaches.max() > 2.2 or size < 1.1 * max(number.size for number in numbering):
        return None
    if not is_convincing and reaches.max() > 1.8 * reaches.min():
        return None
    offset = (numbers - places[order]).mean(axis=0)
    spares = [whole for index, whole in enumerate(wholes) if index not in order]
    if any(_is_a_symbol(spare, size, spare.centre + offset, others) for spare in spares):
        if is_convincing:
            message = f"could not find just five symbols in the photo: it seems to show more. {ADVICE}"
            raise BadInput(message, code="photo_symbol_count", seen=len(wholes))
        return None
    symbols = with_small_parts(replace(grouping, groups=[grouping.groups[index] for index in order]))
    if not _look_like_symbols(symbols, others, view):
        return None
    angles = [_upright_angle(number.angle, view) for number in numbering]
    return _Candidate(symbols, angles, merit(numbering) - 0.3 * float(reaches.std()))


def _is_a_symbol(spare: Mark, size: float, number_place: Grid, marks: Sequence[Mark]) -> bool:
    """A caption or a small logo is not: a symbol is as bulky as the others, or has a number where they have theirs."""
    is_numbered = any(np.linalg.norm(mark.centre - number_place) < 0.2 * size for mark in marks)
    return spare.size > 0.7 * size and (spare.slimness > 0.3 or is_numbered)


def _upright_angle(digit_angle: float | None, view: View) -> float:
    """On a squared card, a digit that seems a little off upright is in italics, or was measured roughly."""
    if digit_angle is None:
        return 0.0
    square = 90.0 * round(digit_angle / 90)
    return square if abs(digit_angle - square) <= (20 if view.squared else 0) else digit_angle


def _by_places(marks: Sequence[Mark], view: View) -> _Candidate | None:
    """With no numbers to vouch for them, the five must stand clearly apart."""
    grouping = _clearest(marks, [SYMBOLS_ON_A_CARD])
    if grouping is None or grouping.clarity < CLEAR_WITHOUT_NUMBERS or _count(marks) != SYMBOLS_ON_A_CARD:
        return None
    symbols = with_small_parts(without_labels(grouping))
    if not _look_like_symbols(symbols, marks, view):
        return None
    places = np.array([together(symbol).centre for symbol in symbols])
    return _Candidate([symbols[index] for index in reading_order(places)])


def _look_like_symbols(symbols: Sequence[Group], marks: Sequence[Mark], view: View) -> bool:
    """The pattern of a cloth can fall into five heaps too, but those are of many bits, with many more left over."""
    wholes = [together(symbol) for symbol in symbols]
    return (
        max(map(len, symbols)) <= MOST_PARTS
        and sum(whole.area for whole in wholes) > 0.5 * sum(mark.area for mark in marks)
        and float(np.median([whole.size for whole in wholes])) > SMALLEST_SYMBOL * max(view.inside.shape)
    )


def _clearest(marks: Sequence[Mark], counts: Sequence[int]) -> Grouping | None:
    fitting = (grouping for grouping in groupings(marks) if len(grouping.groups) in counts)
    return max(fitting, key=lambda grouping: grouping.clarity, default=None)


def _count(marks: Sequence[Mark]) -> int:
    """How many symbols the marks seem to make: the most that stand about as clearly apart as any number do."""
    steps = list(groupings(marks))
    enough = max(0.9 * max((step.clarity for step in steps), default=0), CLEAR_WITHOUT_NUMBERS)
    return max((len(step.groups) for step in steps if step.clarity >= enough), default=0)


def _traced(candidate: _Candidate, ink: Grid) -> Card:
    symbols = []
    for group, angle in zip(candidate.symbols, candidate.angles, strict=True):
        whole = together(group)
        strokes = trace_ink(whole.crop(ink) * cv2.dilate(whole.mask, np.ones((3, 3), np.uint8)))
        symbols.append(Symbol(None, fitted(strokes, turn=-angle)))
    return Card(tuple(symbols))
