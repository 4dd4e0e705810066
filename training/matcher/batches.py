"""Training batches: sets of look-alike symbols, each drawn a few times.

A thousand real characters are too few to learn "any symbol" from, so most sets are changed into new ones:
mirrored, bent, joined in pairs or given a mark. The writers' own differences survive all of these.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from ladon.models.matcher.noise import filmed, loosened, offsets, shuffled, warped, with_tails
from ladon.models.matcher.sketch import Sketch, centred, resample
from ladon.models.matcher.written_digits import written_digits
from ladon.training.matcher import shapes

T = TypeVar("T")
Symbol = list[Sketch]
"""Several drawings of one symbol."""
Alphabet = list[Symbol]

DRAWINGS = 3


@dataclass(frozen=True)
class Corpus:
    alphabets: list[Alphabet]
    doodles: list[Sketch]

    def batch(self, rng: Generator) -> list[Symbol]:
        first, second, third = some(self.alphabets, 3, rng)
        real = [
            *_characters(first, 16, rng),
            *_characters(second, 14, rng),
            *(_marked(third, rng) if rng.random() < 0.5 else _joined(third, rng)),
        ]
        doodles = [_redrawn(doodle, rng) for doodle in some(self.doodles, 4, rng)]
        return [[seen(sketch, rng) for sketch in symbol] for symbol in real + doodles] + made_up(rng, 3)


def some(items: Sequence[T], count: int, rng: Generator) -> list[T]:
    return [items[index] for index in rng.choice(len(items), min(count, len(items)), replace=False)]


def made_up(rng: Generator, families: int) -> list[Symbol]:
    """Families of four geometric shapes, and now and then digits. One drawing of each shape is often clean."""
    symbols = []
    for _ in range(families):
        if rng.random() < 0.12:
            digits = some(list(written_digits().values()), 4, rng)
            symbols += [_redrawn(some(ways, 1, rng)[0], rng) for ways in digits]
            continue
        for shape in shapes.family(rng, 4):
            first = shapes.drawn(shape, rng, 0 if rng.random() < 0.5 else 0.08)
            by_hand = [_unsteady(shapes.drawn(shape, rng, 0.08), rng) for _ in range(DRAWINGS - 1)]
            symbols.append([first, *by_hand])
    return [[symbol[0], *(seen(sketch, rng, air=0.12) for sketch in symbol[1:])] for symbol in symbols]


def seen(sketch: Sketch, rng: Generator, air: float = 0.03) -> Sketch:
    """One more drawing from a real one: a little warped and tilted, and often through a camera."""
    sketch = warped(loosened(sketch, rng, 0.04), rng, stretch=0.06, bend=0.035)
    kind = rng.random()
    if kind < air:
        sketch = filmed(with_tails(sketch, rng), rng, 0.7)
    elif kind < air + 0.22:
        sketch = filmed(shuffled(sketch, rng) if rng.random() < 0.2 else sketch, rng, rng.uniform(0.5, 1.5))
    tilt = np.exp(1j * rng.normal(0, 0.1))
    return [line * tilt for line in sketch]


def _unsteady(sketch: Sketch, rng: Generator) -> Sketch:
    """A clean shape as a hand draws it: ends that stop short or run on, and corners cut."""
    lines = []
    for line in sketch:
        points = resample(line, rng.uniform(0.08, 0.2))
        for _ in range(rng.integers(3)):
            points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
        if len(points) > 6:
            points = points[rng.integers(2) : len(points) - rng.integers(2)]
            points[[0, -1]] += (points[[0, -1]] - points[[1, -2]]) * rng.exponential(0.5, 2) + offsets(rng, 2, 0.03)
        lines.append(points)
    return warped(lines, rng, stretch=0.06, bend=0.03)


def _redrawn(sketch: Sketch, rng: Generator) -> Symbol:
    """Several drawings made from one."""
    return [warped(loosened(sketch, rng, 0.07), rng, stretch=0.07, bend=0.06) for _ in range(DRAWINGS)]


def _characters(alphabet: Alphabet, count: int, rng: Generator) -> list[Symbol]:
    return _restyled([some(symbol, DRAWINGS, rng) for symbol in some(alphabet, count, rng)], rng)


def _restyled(symbols: list[Symbol], rng: Generator) -> list[Symbol]:
    """A new alphabet. All of it is changed alike, so the change itself tells no two symbols apart."""
    lines = [line for symbol in symbols for sketch in symbol for line in sketch]
    if rng.random() < 0.6:
        lines = warped(lines, rng, stretch=0.12, bend=0.1)
    turn, mirror = np.exp(2j * np.pi * rng.random()), rng.random() < 0.5
    changed = ((line.conj() if mirror else line) * turn for line in lines)
    return [[[next(changed) for _ in sketch] for sketch in symbol] for symbol in symbols]


def _marked(alphabet: Alphabet, rng: Generator) -> list[Symbol]:
    """Characters, each also with a small mark added."""
    symbols = []
    for symbol in some(alphabet, 5, rng):
        mark = shapes.mark(rng)
        mark = shapes.Part(mark.knots + 0.4 * np.exp(1j * np.angle(mark.knots.mean())), mark.bulges)
        symbols.append(some(symbol, DRAWINGS, rng))
        symbols.append([centred([*sketch, mark.line(rng, 0.1)]) for sketch in some(symbol, DRAWINGS, rng)])
    return _restyled(symbols, rng)


def _joined(alphabet: Alphabet, rng: Generator) -> list[Symbol]:
    """Pairs of characters, side by side, so that each pair shares a half with several others."""
    parts = some(alphabet, 6, rng)
    size = rng.uniform(0.5, 1.0)
    shift = (1 + size) * rng.uniform(0.6, 1.0) * 1j ** rng.integers(4)
    symbols = [
        [
            centred([*first, *(line * size + shift for line in second)])
            for first, second in zip(some(left, DRAWINGS, rng), some(right, DRAWINGS, rng), strict=True)
        ]
        for left in parts[:3]
        for right in parts[3:]
    ]
    return _restyled(symbols, rng)
