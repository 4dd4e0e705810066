"""Made-up geometric symbols, in families of look-alikes. The real drawings have few so plain."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from ladon.models.matcher.noise import offsets
from ladon.models.matcher.sketch import Line, Sketch, centred, resample
from ladon.models.matcher.written_digits import curve_through

_LATTICE = np.array([complex(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
_BULGES = (0.0, 0.0, 0.0, 0.0, 0.0, 0.45, -0.45, 1.0, -1.0)
_ALONG = np.linspace(0, 1, 9)[1:]


@dataclass(frozen=True)
class Part:
    """One stroke: knots joined by lines and arcs, or by one smooth curve."""

    knots: Line
    bulges: tuple[float, ...] = ()
    """For each joint, 0 for a line and 1 or -1 for a half circle. None at all makes it smooth."""

    def line(self, rng: Generator, slip: float) -> Line:
        """Each knot slips by about ``slip`` times the usual distance between knots."""
        spacing = np.abs(np.diff(self.knots)).mean() if len(self.knots) > 1 else 1.0
        knots = self.knots + offsets(rng, len(self.knots), slip * min(spacing, 1.5))
        if not self.bulges:
            return curve_through(knots)
        joints = zip(knots[:-1], knots[1:], self.bulges, strict=True)
        return np.concatenate([knots[:1], *(_arc(*joint) for joint in joints)])


Shape = list[Part]


def drawn(shape: Shape, rng: Generator, slip: float) -> Sketch:
    return centred([part.line(rng, slip) for part in shape])


def family(rng: Generator, size: int) -> list[Shape]:
    """Shapes that each differ from an earlier one by a single change."""
    shapes = [[_part(rng), *(_extra(rng) for _ in range(rng.choice([0, 0, 0, 0, 1, 1, 2])))]]
    while len(shapes) < size:
        shape = _changed(shapes[rng.integers(len(shapes))], rng)
        if not any(_same_ink(shape, other, rng) for other in shapes):
            shapes.append(shape)
    return shapes


def mark(rng: Generator) -> Part:
    """A dot, dash or small ring."""
    place = rng.choice(_LATTICE) * rng.choice([0.5, 1.0, 1.3])
    kind = rng.random()
    if kind < 0.25:
        return Part(np.array([place]))
    arm = 0.35 * 1j ** (rng.integers(8) / 2)
    if kind < 0.75:
        return Part(np.array([place - arm, place + arm]), (0.0,))
    return Part(np.array([place - arm, place + arm, place - arm]), (1.0, 1.0))


def _arc(start: complex, end: complex, bulge: float) -> Line:
    if not bulge:
        return np.array([end])
    sweep = 4 * np.arctan(bulge)
    arc: Line = start + (end - start) * (np.exp(1j * sweep * _ALONG) - 1) / (np.exp(1j * sweep) - 1)
    return arc


def _same_ink(first: Shape, second: Shape, rng: Generator) -> bool:
    """Whether no point of either is far from the other."""
    a, b = (np.concatenate([resample(line, 0.2) for line in drawn(shape, rng, 0)]) for shape in (first, second))
    gaps = np.abs(a[:, None] - b)
    return bool(max(gaps.min(0).max(), gaps.min(1).max()) < 0.3)


def _part(rng: Generator) -> Part:
    makers = (_walk, _walk, _walk, _walk, _polygon, _polygon, _ring, _coil, _wave)
    return makers[rng.integers(len(makers))](rng)


def _extra(rng: Generator) -> Part:
    kind = rng.random()
    if kind < 0.5:
        return Part(rng.choice(_LATTICE, 2, replace=False), (rng.choice(_BULGES),))
    if kind < 0.75:
        return mark(rng)
    part = _part(rng)
    return replace(part, knots=part.knots * rng.choice([0.5, 1.0]) + rng.choice(_LATTICE) * rng.choice([0, 0.5, 1]))


def _walk(rng: Generator) -> Part:
    knots = rng.choice(_LATTICE, rng.integers(2, 7), replace=False)
    if len(knots) > 2 and rng.random() < 0.25:
        knots = np.append(knots, knots[0])
    kind = rng.random()
    if kind < 0.25:
        return Part(knots)
    return Part(knots, (0.0,) * (len(knots) - 1) if kind < 0.65 else tuple(rng.choice(_BULGES, len(knots) - 1)))


def _polygon(rng: Generator) -> Part:
    """Regular, a star, or left open."""
    corners = rng.choice([3, 3, 4, 4, 4, 5, 5, 6])
    stride = 2 if corners == 5 and rng.random() < 0.6 else 1
    sides = corners - (rng.random() < 0.25)
    knots = -1.2j * np.exp(2j * np.pi * (stride * np.arange(sides + 1) + rng.choice([0, 0.5])) / corners)
    return Part(knots, (0.0,) * sides)


def _ring(rng: Generator) -> Part:
    """A circle, an arc or a spiral."""
    eighths = rng.choice([4, 6, 8, 8, 8, 12, 16, 20])
    steps = np.arange(eighths + 1)
    radius = 1 - 0.85 * steps / eighths if eighths > 8 else 1
    return Part(radius * np.exp(2j * np.pi * (steps + rng.integers(8)) / 8))


def _coil(rng: Generator) -> Part:
    """Loops or arches in a row."""
    loops = rng.integers(1, 4)
    along = np.linspace(-1, 1, 6 * loops + 1)
    swing = rng.uniform(0.5, 1.1) / loops**0.6
    return Part(along + 1j * swing * np.exp(1j * np.pi * loops * (along + 1)))


def _wave(rng: Generator) -> Part:
    """A zigzag, a wave or a row of scallops."""
    count = rng.integers(3, 8)
    along = np.linspace(-1, 1, count)
    kind = rng.random()
    if kind < 0.25:
        return Part(along + 0j, (rng.choice([1.0, 0.6]),) * (count - 1))
    knots = along + 1j * rng.uniform(0.25, 0.9) * (-1) ** np.arange(count)
    return Part(knots, (0.0,) * (count - 1) if kind < 0.7 else ())


def _changed(shape: Shape, rng: Generator) -> Shape:
    index = rng.integers(len(shape))
    part, others = shape[index], shape[:index] + shape[index + 1 :]
    kind = rng.random()
    if kind < 0.2:
        return [*shape[:3], _extra(rng)]
    if kind < 0.3:
        return others if any(len(other.knots) > 1 for other in others) else [_part(rng)]
    if kind < 0.4:
        return [replace(p, knots=-p.knots.conj(), bulges=tuple(-bulge for bulge in p.bulges)) for p in shape]
    if kind < 0.5 or len(part.knots) < 2:
        return [*others, _part(rng)]
    return [*others, _edited(part, rng)]


def _edited(part: Part, rng: Generator) -> Part:
    knots, bulges = part.knots.copy(), list(part.bulges or (0.0,) * (len(part.knots) - 1))
    step = 1j ** (rng.integers(8) / 2)
    kind = rng.random()
    if kind < 0.2:
        return Part(knots, () if part.bulges else tuple(bulges))
    if kind < 0.45:
        bulges[rng.integers(len(bulges))] = rng.choice(_BULGES[4:])
        return Part(knots, tuple(bulges))
    if kind < 0.7:
        knots[rng.integers(len(knots))] += 1.1 * step
        return Part(knots, part.bulges)
    if kind < 0.85 and len(knots) > 2:
        return Part(knots[:-1], part.bulges[:-1])
    return Part(np.append(knots, knots[-1] + step), (*bulges, 0.0) if part.bulges else ())
