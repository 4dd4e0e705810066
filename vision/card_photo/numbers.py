"""Which marks are the numbers 1 to 5: digits or dice pips, bare, in a ring or box, or light on a dark plate.

One mark alone proves little, since a symbol may look like a digit. So the five are sought together: of one size, and
turned the same way.
"""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import cv2
import numpy as np

from ladon.datasets.tracing.masks import depth_within
from ladon.datasets.tracing.skeleton import Grid
from ladon.vision.card_photo.marks import FAINTEST_PRINT, Mark, clusters, gap, marks_in, together
from ladon.vision.card_photo.printed_digits import ANGLES, digit_scores

LEAST_SCORE = 0.6
LEAST_MEAN_SCORE = 0.78
SMALLEST_DIGIT = 9
MOST_GUESSES = 8
PIP_GAPS = (1.2, 2.2, 3.5)
"""In pips' widths. Several are tried, since a symbol's own dot may be near."""


@dataclass(frozen=True)
class Number:
    marks: tuple[Mark, ...]
    """All of its print, with any ring or plate."""
    size: float
    """Of the digit, or of one pip."""
    score: float = 1.0
    angle: float | None = None
    """How far clockwise the digit is turned. Pips do not say."""


Numbering = tuple[Number, ...]
"""The numbers 1 to 5, in order."""


@dataclass(frozen=True)
class _Face:
    """What may be a number: the marks that make it, and the figure that they show."""

    marks: tuple[Mark, ...]
    figure: Mark
    shades: Grid
    """How strong the figure is at each pixel of a box round it."""


def find_numberings(marks: Sequence[Mark], ink: Grid) -> list[Numbering]:
    """The likeliest ways to read five numbers among the marks, best first."""
    plates = [face for mark in marks if mark.is_plate for face in _plate_faces(mark, marks, ink)]
    on_plates = {mark for face in plates for mark in face.marks[1:]}
    bare = [mark for mark in marks if mark not in on_plates]
    digits = [*plates, *(_bare_face(pieces, ink) for pieces in _glyphs(bare))]
    dice = [*plates, *(_bare_face(dots, ink) for dots in _sets_of_dots(bare))]
    choices = [*_digit_choices(digits), _pip_choices(dice)]

    found: dict[tuple[tuple[Mark, ...], ...], Numbering] = {}
    plausible = (five for choice in choices for five in product(*choice) if _is_plausible(five))
    for five in sorted(plausible, key=merit, reverse=True):
        found.setdefault(tuple(number.marks for number in five), five)
    return list(found.values())[:MOST_GUESSES]


def merit(five: Numbering) -> float:
    sizes = [number.size for number in five]
    return sum(number.score for number in five) / len(five) - 0.3 * (max(sizes) / min(sizes) - 1)


def _is_plausible(five: Numbering) -> bool:
    sizes = [number.size for number in five]
    used = [mark for number in five for mark in number.marks]
    scores_well = sum(number.score for number in five) > LEAST_MEAN_SCORE * len(five)
    return scores_well and max(sizes) < 1.5 * min(sizes) and len(set(used)) == len(used)


def _glyphs(marks: Sequence[Mark]) -> list[list[Mark]]:
    """Each mark that is not round, and each heap of small ones: blur breaks a digit at its hairlines."""
    small = [mark for mark in marks if mark.size < 0.5 * marks[0].size]
    heaps = clusters(small, lambda one, other: gap(one, other) <= 0.28 * max(one.size, other.size) + 1)
    heaps = [heap for heap in heaps if len(heap) > 1 and together(heap).size < 0.5 * marks[0].size]
    splinters = {mark for heap in heaps for mark in heap if mark.size < 0.7 * together(heap).size}
    wholes = [[mark] for mark in marks if not mark.is_round and mark not in splinters]
    less_a_stop = [
        [mark for mark in heap if mark is not stop] for heap in heaps if len(heap) > 2 for stop in heap if stop.is_dot
    ]
    return wholes + heaps + less_a_stop


def _bare_face(marks: Sequence[Mark], ink: Grid) -> _Face:
    figure = together(marks)
    return _Face(tuple(marks), figure, _above_blur(figure.crop(ink)))


def _plate_faces(plate: Mark, marks: Sequence[Mark], ink: Grid) -> Iterator[_Face]:
    """What a ring or a plate shows, unless it is as large as the symbols and so is one of them."""
    if not 2 * SMALLEST_DIGIT < plate.size < 0.8 * marks[0].size:
        return
    held = [mark for mark in marks if plate.holds(mark)]
    inner = depth_within(plate.filled) > 0.14 * plate.size
    shades = plate.crop(ink).astype(np.float32)
    if plate.area > 0.6 * cv2.countNonZero(plate.filled):
        shades = (np.percentile(shades[plate.mask > 0], 75) - shades) * inner
    else:  # A digit may touch its ring, and then it is no mark of its own.
        shades *= together([plate, *held]).mask - plate.mask if held else inner
    if shades.max() > FAINTEST_PRINT and (parts := marks_in((shades > 0.4 * shades.max()).astype(np.uint8))):
        yield _Face((plate, *held), together(parts), _above_blur(shades))


def _above_blur(shades: Grid) -> Grid:
    return np.asarray(np.maximum(shades - 0.2 * float(shades.max()), 0), np.float32)


def _digit_choices(faces: Sequence[_Face]) -> Iterator[list[list[Number]]]:
    """For each likely angle, the best candidates for each digit. Last, each at its own angle, as round a ring."""
    faces = [face for face in faces if face.figure.size >= SMALLEST_DIGIT]
    if len(faces) < 5:
        return
    scores = np.array([digit_scores(face.shades) for face in faces])
    sizes = [_span(face) for face in faces]

    def candidates(digit: int, score: Grid, angles: Grid) -> list[Number]:
        best = [face for face in np.argsort(-score)[: 6 if digit == 0 else 3] if score[face] > LEAST_SCORE]
        return [Number(faces[face].marks, sizes[face], float(score[face]), float(angles[face])) for face in best]

    for turn in np.argsort(-scores.max(axis=0).sum(axis=0))[:4]:
        yield [candidates(digit, scores[:, digit, turn], np.full(len(faces), ANGLES[turn])) for digit in range(5)]
    # With any angle to choose from, anything looks more like a digit, so this reading must be clearly better.
    yield [candidates(d, scores[:, d].max(axis=1) - 0.08, ANGLES[scores[:, d].argmax(axis=1)]) for d in range(5)]


def _sets_of_dots(marks: Sequence[Mark]) -> list[list[Mark]]:
    def are_near(widths: float, one: Mark, other: Mark) -> bool:
        small, large = sorted((one.size, other.size))
        return large < 1.3 * small + 1 and gap(one, other) < widths * small

    dots = [mark for mark in marks if mark.is_dot]
    found = {frozenset(near): near for widths in PIP_GAPS for near in clusters(dots, partial(are_near, widths))}
    return list(found.values())


def _pip_choices(faces: Sequence[_Face]) -> list[list[Number]]:
    """For each count, the faces that show so many dots. From two up, a die's pips span the same diagonal."""
    counted = [(face, marks_in(face.figure.mask)) for face in faces]
    dice = [(face, pips) for face, pips in counted if len(pips) <= 5 and all(pip.is_dot for pip in pips)]
    spans = [_span(face) for face, pips in dice if len(pips) == 5]
    by_count: list[list[Number]] = [[] for _ in range(5)]
    for face, pips in dice if spans else ():
        misfit = min(abs(_span(face) / span - 1) for span in spans) if len(pips) > 1 else 0
        size = float(np.mean([pip.area for pip in pips]) ** 0.5)
        by_count[len(pips) - 1].append(Number(face.marks, size, 1 - misfit))
    best_first = [sorted(numbers, key=lambda number: -number.score) for numbers in by_count]
    return [best_first[0][:20], *(numbers[:3] for numbers in best_first[1:])]


def _span(face: _Face) -> float:
    return 2 * cv2.minEnclosingCircle(face.figure.hull)[1]


def print_of(numbering: Numbering, marks: Sequence[Mark]) -> set[Mark]:
    """The numbers' marks, with the full stops and brackets after them and the broken rings round them."""
    wholes = [together(number.marks) for number in numbering]
    reach = 0.65 * max(whole.size for whole in wholes)

    def belongs(mark: Mark, number: Number, whole: Mark) -> bool:
        if np.abs(mark.box - np.tile(whole.centre, 2)).max() < reach:
            return True
        if mark.holds(whole):
            return mark.size < 0.6 * marks[0].size
        if number.angle is None or mark.size > 1.5 * number.size:
            return False
        offset = complex(*(mark.centre - whole.centre)) / cmath.rect(number.size, math.radians(number.angle))
        return 0.2 < offset.real < 1.05 and abs(offset.imag) < 0.6

    beside = {mark for mark in marks if any(map(partial(belongs, mark), numbering, wholes))}
    return beside.union(*(number.marks for number in numbering))
