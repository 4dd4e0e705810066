"""Gestures that are one drawing stored twice: moved, rescaled or rounded, perhaps, but not drawn again."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.gestures.gesture import Gesture
from ladon.models.matcher.sketch import centred, is_point, spaced_evenly, to_sketch

_POINTS = 24
_SAME = 0.015
"""The largest gap between two copies, where a drawing spans -1 to 1. A hand cannot repeat itself so closely."""
_NEIGHBOURS = 48


def find_duplicates(gestures: Iterable[Gesture]) -> dict[str, str]:
    """From the id of each later copy to that of an earlier one.

    Sorting by one number brings copies together, so each gesture is compared with a few neighbours and not with all.
    """
    shapes = {str(gesture.id): shape for gesture in gestures if (shape := _shape(gesture)) is not None}
    if not shapes:
        return {}
    ids, stacked = [*shapes], np.stack([*shapes.values()])
    order = np.argsort(stacked[:, : _POINTS // 4].real.sum(axis=1), kind="stable")
    stacked = stacked[order]
    earliest = np.arange(len(ids))
    for gap in range(1, min(_NEIGHBOURS, len(ids))):
        same = np.abs(stacked[gap:] - stacked[:-gap]).max(axis=1) < _SAME
        first, second = order[:-gap][same], order[gap:][same]
        np.minimum.at(earliest, np.maximum(first, second), np.minimum(first, second))
    return {ids[index]: ids[original] for index, original in enumerate(earliest) if original != index}


def _shape(gesture: Gesture) -> NDArray[np.complex64] | None:
    """Evenly spaced points in the order drawn. A dot has none: all dots are alike."""
    if is_point(sketch := to_sketch(gesture.strokes)):
        return None
    return spaced_evenly(np.concatenate(centred(sketch)), _POINTS).astype(np.complex64)
