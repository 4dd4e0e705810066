"""The digits, in the ways that people commonly write them: to spot a code, and to train on."""

from functools import cache

import numpy as np

from ladon.models.matcher.sketch import Line, Sketch, centred

# A point is two figures, x then y, on a 10 x 10 grid with y down. Points run into a smooth curve,
# a comma makes a corner, and a bar lifts the finger.
_WRITTEN = {
    0: ["40 22 15 28 49 68 75 62 40", "50 22 16 39 67 73 50 31"],
    1: ["40 49", "50 39", "23 50, 59", "14 60, 59", "32 50, 59", "22 40, 49 | 19 79", "13 40, 49, 19, 79"],
    2: [
        "12 30 60 72 55 19, 89",
        "12 40 62 46 19, 79",
        "11 40 62 57 29 18 27 48 79",
        "21 40 61 54 28 29 59 88",
        "23 21 40 61 63 19, 48 89",
        "10 50 62 09, 99",
    ],
    3: [
        "11 40 61 63 34, 65 77 59 18",
        "20 50 62 34, 65 67 49 19",
        "10 70, 34, 65 77 59 18",
        "12 30 60 62 44 24, 54 76 68 39 17",
        "21 40 61 44, 66 58 29",
    ],
    4: [
        "50 06, 86 | 50 59",
        "10 15, 75 | 60 69",
        "20 05, 85 | 61 59",
        "40 16, 86 | 53 59",
        "10 14 35 64, 60, 69",
        "59 50, 06, 86",
        "30 05, 85, 51, 59",
    ],
    5: [
        "70 20, 14, 43 75 77 49 18",
        "80 20, 24, 54 76 68 49 19",
        "70 30 21 23 55 67 49 18",
        "20 14, 44 66 58 29 08 | 21 80",
        "70 10, 14, 54 76 58 19",
        "80 30, 24, 53 75 68 39 17",
    ],
    6: ["60 32 16 28 49 77 55 26", "50 23 17 39 68 66 45 17", "71 50 22 16 39 68 75 44 16"],
    7: ["10 80, 39", "10 70, 39 | 25 75", "12 10, 70, 54 49"],
    8: ["61 40 21 33 66 68 49 28 26 53 61", "70 30 22 45 67 49 27 45 71"],
    9: ["71 40 12 24 54 71, 69", "71 40 12 24 54 71, 76 59 28", "61 30 12 34 62, 49"],
}


@cache
def written_digits() -> dict[int, list[Sketch]]:
    return {digit: [_sketch(text) for text in ways] for digit, ways in _WRITTEN.items()}


def curve_through(knots: Line) -> Line:
    """A smooth curve through the knots, by the four-point subdivision scheme."""
    if len(knots) < 3:
        return knots
    for _ in range(2):
        padded = np.concatenate([[2 * knots[0] - knots[1]], knots, [2 * knots[-1] - knots[-2]]])
        finer = np.empty(2 * len(knots) - 1, np.complex128)
        finer[::2] = knots
        finer[1::2] = (9 * (padded[1:-2] + padded[2:-1]) - padded[:-3] - padded[3:]) / 16
        knots = finer
    return knots


def _sketch(text: str) -> Sketch:
    return centred([_line(stroke) for stroke in text.split("|")])


def _line(text: str) -> Line:
    line = np.zeros(0, np.complex128)
    for run in text.split(","):
        knots = np.array([*line[-1:], *(complex(int(x), int(y)) for x, y in map(tuple, run.split()))])
        line = np.concatenate([line[:-1], curve_through(knots)])
    return line
