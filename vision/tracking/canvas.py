"""The palm held still: a small picture of it, fingers up, and a memory of how it looks with no finger on it.

Places on it are complex numbers, in palm lengths from its middle.
"""

import math
from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from ladon.models import fingertip
from ladon.models.fingertip import CLOSE_UP, OVERVIEW, SIZE, STRIDE, Fingertip, Overview
from ladon.vision.frames.affine import Affine, cut
from ladon.vision.frames.frame import Image

SPAN = 3
"""Palm lengths from side to side."""
CANDIDATES = 2

_SIZE = 2 * OVERVIEW.pixels_a_palm * SPAN
_FORGETS_IN = 0.3  # seconds
WORTH_A_LOOK = 0.1  # the overview's confidence
_SAME_TIP, _SAME_HAND = 0.12, 0.6  # palm lengths
_HALVED = Affine(2, 0.5 + 0.5j)


def grid(size: int) -> Affine:
    """From the pixels of a picture of the whole canvas, at this size, to places."""
    return Affine(SPAN / size, -SPAN * (size - 1) / size / 2 * (1 + 1j))


_OF_OVERVIEW = Affine(OVERVIEW.pixels_a_palm, OVERVIEW.aim).inverse
_CORNER = grid(_SIZE).inverse.of(_OF_OVERVIEW).of(_HALVED.inverse).offset
_IN_OVERVIEW = tuple(slice(round(start), round(start) + 2 * SIZE) for start in (_CORNER.imag, _CORNER.real))


class Canvas:
    def __init__(self, image: Image, to_picture: Affine) -> None:
        self.show(image, to_picture)
        self._mirrored = True
        """Every other frame is looked at in a mirror. Its errors are other ones, which average out along the path."""
        self.forget()

    def forget(self) -> None:
        """Take the picture as it is for the memory."""
        self.memory, self._exact_memory = self.picture, self.picture.astype(np.float32)

    def show(self, image: Image, to_picture: Affine) -> None:
        self.to_picture = to_picture
        self.picture = cut(image, to_picture.of(grid(_SIZE)), _SIZE)

    def move_memory(self, to_old: Affine) -> None:
        self.memory = cut(self.memory, grid(_SIZE).inverse.of(to_old).of(grid(_SIZE)), _SIZE)
        self._exact_memory = self.memory.astype(np.float32)

    def remember(self, seconds: float, but: Any) -> None:
        """Let the picture, which has lasted so long, into the memory; but for a mask."""
        where = cv2.resize((~but).view(np.uint8), (_SIZE, _SIZE), interpolation=cv2.INTER_NEAREST)
        cv2.accumulateWeighted(self.picture, self._exact_memory, 1 - math.exp(-seconds / _FORGETS_IN), where)
        self.memory = np.asarray(cv2.convertScaleAbs(self._exact_memory), np.uint8)

    def overview(self) -> Overview:
        small: Any = (
            cv2.resize(picture[_IN_OVERVIEW], (SIZE, SIZE), interpolation=cv2.INTER_AREA)
            for picture in (self.picture, self.memory)
        )
        return moved(fingertip.overview(next(small), next(small), CANDIDATES), _OF_OVERVIEW)

    def tips(self, seen: Overview, expected: Fingertip | None = None) -> list[Fingertip]:
        """What may be the tip, the likeliest first: by close looks where one is expected, and where one is seen.

        A hidden tip is placed near where it is looked for, so the expected one keeps to the same finger.
        """
        hints = [tip for tip in seen.tips if tip.confidence > WORTH_A_LOOK]
        if expected:
            backing = sum(tip.confidence for tip in seen.tips if abs(tip.at - expected.at) < _SAME_HAND)
            hints.insert(0, expected._replace(confidence=max(backing, WORTH_A_LOOK)))
        tips: list[Fingertip] = []
        self._mirrored = not self._mirrored
        for hint in hints:
            if all(abs(hint.at - other.at) > 2 * _SAME_TIP for other in tips):
                look = self._close_up(hint)
                if all(abs(look.at - other.at) > _SAME_TIP for other in tips):
                    tips.append(look._replace(confidence=math.sqrt(look.confidence * hint.confidence)))
        return sorted(tips, key=lambda tip: -tip.confidence)

    def _close_up(self, aim: Fingertip) -> Fingertip:
        upright = Affine(0, 0, -1) if self._mirrored else Affine()
        view = Affine(1j * aim.direction / CLOSE_UP.pixels_a_palm, aim.at).of(upright).of(Affine(1, -CLOSE_UP.aim))
        picture, memory = (cut(each, grid(_SIZE).inverse.of(view), SIZE) for each in (self.picture, self.memory))
        return _moved_tip(fingertip.close_up(picture, memory), view)


def moved(seen: Overview, by: Affine) -> Overview:
    """But for its cells."""
    return replace(seen, palm=by(seen.palm), drawer=by(seen.drawer), tips=[_moved_tip(tip, by) for tip in seen.tips])


def spread_out(cells: Any, size: int, moved_by: Affine) -> Any:
    """The overview's cells as a picture of the whole canvas."""
    of_cells = moved_by.of(_OF_OVERVIEW).of(Affine(STRIDE, (STRIDE - 1) / 2 * (1 + 1j)))
    return cv2.warpAffine(cells, grid(size).inverse.of(of_cells).matrix, (size, size), borderMode=cv2.BORDER_REPLICATE)


def _moved_tip(tip: Fingertip, by: Affine) -> Fingertip:
    way = by.linear(tip.direction)
    return tip._replace(at=by(tip.at), direction=way / abs(way), spread=tip.spread * abs(way))
