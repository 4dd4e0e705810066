"""Which marks are the numbers 1 to 5: digits or dice pips, bare, in a ring or box, or light on a dark plate.

One mark alone proves little, since a symbol may look like a digit. So the five are sought together: of one size, and
turned the same way.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from ladon.datasets.skeleton import Grid
from ladon.vision.card_photo.digits import ANGLES, digit_scores
from ladon.vision.card_photo.marks import Mark, clusters, gap, marks_in, together

LEAST_SCORE = 0.6
LEAST_MEAN_SCORE = 0.74
SMALLEST_DIGIT = 9
MOST_GUESSES = 6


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


def find_numberings(marks: Sequence[Mark]) -> list[Numbering]:
    """The likeliest ways to read five numbers among the marks, best first."""
    plates = [face for mark in marks if mark.is_plate for face in _plate_faces(mark, marks)]
    on_plates = {mark for face in plates for mark in face.marks[1:]}
    bare = [mark for mark in marks if mark not in on_plates]
    digits = [*plates, *(_bare_face(mark, bare) for mark in bare if not mark.is_dot)]
    dots = clusters([mark for mark in bare if mark.is_dot], _are_pips_of_one_die)
    dice = [*plates, *(_Face(tuple(cluster), together(cluster)) for cluster in dots)]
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
    return (
        max(sizes) < 1.5 * min(sizes)
        and len(set(used)) == len(used)
        and sum(number.score for number in five) > LEAST_MEAN_SCORE * len(five)
    )


def _bare_face(mark: Mark, marks: Sequence[Mark]) -> _Face:
    """A digit takes its full stop or bracket with it."""

    def is_punctuation(other: Mark) -> bool:
        is_stop = other.is_dot and other.size < 0.35 * mark.size
        is_bracket = other.slimness < 0.35 and 0.9 * mark.size < other.size < 1.6 * mark.size
        return other is not mark and (is_stop or is_bracket) and gap(mark, other) < 0.35 * mark.size

    return _Face((mark, *filter(is_punctuation, marks)), mark)


def _plate_faces(plate: Mark, marks: Sequence[Mark]) -> Iterator[_Face]:
    """What a ring or a plate shows, unless it is as large as the symbols and so is one of them."""
    if plate.size > 0.8 * marks[0].size:
        return
    held = [mark for mark in marks if plate.holds(mark)]
    whole = together([plate, *held])
    rim = max(round(0.13 * plate.size), 1)
    inner = cv2.erode(plate.filled, np.ones((3, 3), np.uint8), iterations=rim // 2 + 1, borderValue=(0,))
    if plate.area > 0.55 * cv2.countNonZero(plate.filled):
        figure = inner & (1 - whole.mask)
    elif held:
        figure = whole.mask - plate.mask
    else:  # The digit touches its ring.
        figure = plate.mask & (cv2.distanceTransform(np.pad(plate.filled, 1), cv2.DIST_L2, 3)[1:-1, 1:-1] > rim)
    if parts := marks_in(figure):
        yield _Face((plate, *held), together(parts))


def _digit_choices(faces: Sequence[_Face]) -> Iterator[list[list[Number]]]:
    """For each likely angle, the best candidates for each digit. Last, each at its own angle, as round a ring."""
    faces = [face for face in faces if face.figure.size >= SMALLEST_DIGIT]
    if len(faces) < 5:
        return
    scores = np.array([digit_scores(face.figure.mask) for face in faces])
    sizes = [2 * cv2.minEnclosingCircle(face.figure.hull)[1] for face in faces]

    def candidates(digit: int, score: Grid, angles: Grid) -> list[Number]:
        best = [face for face in np.argsort(-score)[: 6 if digit == 0 else 3] if score[face] > LEAST_SCORE]
        return [Number(faces[face].marks, sizes[face], float(score[face]), float(angles[face])) for face in best]

    for turn in np.argsort(-scores.max(axis=0).sum(axis=0))[:4]:
        yield [candidates(digit, scores[:, digit, turn], np.full(len(faces), ANGLES[turn])) for digit in range(5)]
    # With any angle to choose from, anything looks more like a digit, so this reading must be clearly better.
    yield [candidates(d, scores[:, d].max(axis=1) - 0.08, ANGLES[scores[:, d].argmax(axis=1)]) for d in range(5)]


def _are_pips_of_one_die(one: Mark, other: Mark) -> bool:
    small, large = sorted((one.size, other.size))
    return large < 1.3 * small + 1 and gap(one, other) < 3.5 * small


def _pip_choices(faces: Sequence[_Face]) -> list[list[Number]]:
    """For each count, the faces that show so many dots."""
    by_count: list[list[Number]] = [[] for _ in range(5)]
    for face in faces:
        pips = marks_in(face.figure.mask)
        if len(pips) <= 5 and all(pip.is_dot for pip in pips):
            by_count[len(pips) - 1].append(Number(face.marks, float(np.mean([pip.area for pip in pips]) ** 0.5)))
    if not by_count[-1]:
        return by_count
    usual = by_count[-1][0].size
    return [sorted(numbers, key=lambda number: abs(number.size - usual))[:4] for numbers in by_count]
