"""The digits, in the ways that people commonly write them: to spot a code, to train on, and as built-in symbols."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from ladon.models.matcher.sketch import Line, Sketch, centred


@cache
def written_digits(ways: Literal["common", "further"] = "common") -> dict[int, list[Sketch]]:
    written = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))[ways]
    return {int(digit): [*map(_sketch, texts)] for digit, texts in written.items()}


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
