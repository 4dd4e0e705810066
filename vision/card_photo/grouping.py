"""Which marks make one symbol, and in what order unnumbered symbols are read."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ladon.datasets.tracing.skeleton import Grid
from ladon.vision.card_photo.marks import Mark, gap, together

SMALLEST_SYMBOL = 0.38
"""As a share of the largest."""

Group = list[Mark]


@dataclass(frozen=True)
class Grouping:
    groups: list[Group]
    """The groups of a symbol's size."""
    rest: list[Mark]
    clarity: float
    """How many times larger than a symbol the next two groups would be, if they were joined."""


def groupings(marks: Sequence[Mark]) -> Iterator[Grouping]:
    """Join marks, the most compact pair first, and give each step on the way.

    The gap alone would not do: the bars of = may be further apart than two neighbouring symbols.
    """
    groups = [[mark] for mark in marks]
    boxes = np.array([mark.box for mark in marks])
    while len(groups) > 1:
        costs = _joining_costs(boxes)
        sizes = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
        # Two symbols that were wrongly joined must not make the others look small.
        large = sizes >= SMALLEST_SYMBOL * min(sizes.max(), 1.3 * max(mark.size for mark in marks))
        if large.sum() > 1:
            scale = np.maximum(np.maximum.outer(sizes[large], sizes[large]), np.median(sizes[large]))
            evenness = min(1.0, 1.4 * np.median(sizes[large]) / sizes.max())
            yield Grouping(
                [group for group, is_large in zip(groups, large, strict=True) if is_large],
                [mark for group, is_large in zip(groups, large, strict=True) if not is_large for mark in group],
                float((costs[np.ix_(large, large)] / scale).min() * evenness),
            )
        kept, gone = sorted(map(int, np.unravel_index(costs.argmin(), costs.shape)))
        groups[kept] = groups[kept] + groups.pop(gone)
        boxes[kept] = [*boxes[[kept, gone], :2].min(axis=0), *boxes[[kept, gone], 2:].max(axis=0)]
        boxes = np.delete(boxes, gone, axis=0)


def with_small_parts(grouping: Grouping) -> list[Group]:
    """Give each dot or dash to the nearest symbol that has room for it. What is left over is dirt or decoration."""
    grown = [list(group) for group in grouping.groups]
    wholes = [together(group) for group in grouping.groups]
    room = 1.2 * max(whole.size for whole in wholes)
    for mark in grouping.rest:
        distance, nearest = min((gap(mark, whole), index) for index, whole in enumerate(wholes))
        if distance < 0.42 * room and together([*grown[nearest], mark]).size < room:
            grown[nearest].append(mark)
    return grown


def without_labels(grouping: Grouping) -> Grouping:
    """Leave out labels that we cannot read, such as letters: a small mark in the same place beside every symbol."""
    mains = [max(group, key=lambda mark: mark.size) for group in grouping.groups]
    size = float(np.median([main.size for main in mains]))
    others = [mark for group in (*grouping.groups, grouping.rest) for mark in group if mark not in mains]
    small = [mark for mark in others if mark.size < 0.6 * size and not any(main.holds(mark) for main in mains)]
    if len(small) < len(mains):
        return grouping
    places = np.array([mark.centre for mark in small]) / size
    offsets = places - np.array([main.centre for main in mains])[:, None] / size
    # For each offset of a small mark from a symbol: how far every small mark is from that place beside each symbol.
    misses = np.linalg.norm(offsets - offsets.reshape(-1, 1, 1, 2), axis=3)
    worst = np.where(np.linalg.norm(offsets, axis=2).ravel() > 0.55, misses.min(axis=2).max(axis=1), np.inf)
    if worst.min() > 0.35:
        return grouping
    found = places[misses[worst.argmin()].argmin(axis=1)]
    labels = {
        mark for mark, place in zip(small, places, strict=True) if np.linalg.norm(found - place, axis=1).min() < 0.3
    }
    groups = [[mark for mark in group if mark not in labels] for group in grouping.groups]
    return replace(grouping, groups=groups, rest=[mark for mark in grouping.rest if mark not in labels])


def reading_order(places: Grid) -> list[int]:
    """Along a row or down a column, clockwise from the top of a ring, and otherwise row by row."""
    offsets = places - places.mean(axis=0)
    directions, spreads, _ = np.linalg.svd(offsets, full_matrices=False)
    if spreads[0] > 2.5 * spreads[1]:
        return [int(index) for index in np.argsort(offsets[:, np.ptp(offsets, axis=0).argmax()])]
    radii = np.linalg.norm(directions, axis=1)  # As if the layout were stretched to be as wide as it is high.
    if radii.min() > 0.8 * radii.max():
        bearings = np.arctan2(offsets[:, 0], -offsets[:, 1])
        return [int(index) for index in np.argsort((bearings + math.radians(45)) % math.tau)]
    downward = np.argsort(offsets[:, 1])
    row_breaks = np.flatnonzero(np.diff(offsets[downward, 1]) > 0.2 * np.ptp(offsets[:, 1])) + 1
    return [int(index) for row in np.split(downward, row_breaks) for index in row[np.argsort(offsets[row, 0])]]


def _joining_costs(boxes: Grid) -> Grid:
    """For each pair of boxes, the long side of the box round both, plus the gap between them."""
    low, high = boxes[:, None, :2], boxes[:, None, 2:]
    other_low, other_high = boxes[None, :, :2], boxes[None, :, 2:]
    span = (np.maximum(high, other_high) - np.minimum(low, other_low)).max(axis=2)
    apart = np.maximum(np.maximum(low - other_high, other_low - high), 0)
    costs: Grid = span + np.linalg.norm(apart, axis=2)
    np.fill_diagonal(costs, np.inf)
    return costs
