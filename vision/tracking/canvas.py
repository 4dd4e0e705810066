"""The palm held still: a small picture of it, fingers up, and a memory of how it looks with no finger on it.

Places on it are complex numbers, in palm lengths from its middle.
"""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np

from ladon.models import fingertip
from ladon.models.fingertip import CLOSE_UP, OVERVIEW, SIZE, STRIDE, Fingertip, Overview, Places
from ladon.vision.frames.affine import Affine, cut, pairs, reduced
from ladon.vision.frames.frame import Image
from ladon.vision.hands.hand import silhouette
from ladon.vision.tracking import alignment
from ladon.vision.tracking.alignment import Stiffness, Texture

SPAN = 3
"""Palm lengths from side to side."""
CANDIDATES = 2
LIKELY = 0.5
COVERED = 0.2
"""The share of a pixel, under the other hand or its shadow, from which it is no part of the palm."""
THICKNESS = 0.25
"""Of a finger, with its edges, in palm lengths."""

_SIZE = 2 * OVERVIEW.pixels_a_palm * SPAN
_FORGETS_IN, _A_HAND = (0.3, 1), 0.3  # seconds, and the share of a pixel from which the memory is left alone
_WORTH_A_LOOK = 0.1  # the overview's confidence
_SAME_TIP, _SAME_HAND = 0.12, 0.6  # palm lengths
_OF_A_PALM = alignment.LOOSE, alignment.FIRM
_HALVED, _MIRROR = Affine(2, 0.5 + 0.5j), Affine(0, 0, -1)


def grid(size: int) -> Affine:
    """From the pixels of a picture of the whole canvas, at this size, to places."""
    return Affine(SPAN / size, -SPAN * (size - 1) / size / 2 * (1 + 1j))


_OF_PIXELS, _OF_TEXTURE = grid(_SIZE), grid(alignment.SIZE)
_TO_TEXTURE = _OF_TEXTURE.inverse
_OF_OVERVIEW = Affine(OVERVIEW.pixels_a_palm, OVERVIEW.aim).inverse
_OF_CELLS = Affine(STRIDE, (STRIDE - 1) / 2 * (1 + 1j))
_CORNER = _OF_PIXELS.inverse.of(_OF_OVERVIEW).of(_HALVED.inverse).offset
_IN_OVERVIEW = tuple(slice(round(start), round(start) + 2 * SIZE) for start in (_CORNER.imag, _CORNER.real))


class PlacedOverview(NamedTuple):
    """What the overview network saw, laid on the canvas. Its masks are of a ``Texture``'s size."""

    seen: Overview
    to_places: Affine

    def moved(self, by: Affine) -> "PlacedOverview":
        return PlacedOverview(self.seen, by.of(self.to_places))

    @property
    def palm(self) -> Places:
        return np.asarray(self.to_places(self.seen.palm))

    @property
    def drawer(self) -> Places:
        return np.asarray(self.to_places(self.seen.drawer))

    @property
    def tips(self) -> list[Fingertip]:
        return [_moved(tip, self.to_places) for tip in self.seen.tips]

    def covered(self, shadow: bool = False) -> Any:
        """The share of each pixel that is under the drawing hand, or under its shadow too."""
        cells = np.maximum(self.seen.hand, self.seen.shadow) if shadow else self.seen.hand
        matrix = _TO_TEXTURE.of(self.to_places).of(_OF_CELLS).matrix
        return cv2.warpAffine(cells, matrix, (alignment.SIZE,) * 2, borderMode=cv2.BORDER_REPLICATE)


class Canvas:
    overview: PlacedOverview
    """The latest, once there has been a ``look``."""

    def __init__(self, image: Image, to_picture: Affine) -> None:
        self.show(image, to_picture)
        self.forget()

    def show(self, image: Image, to_picture: Affine) -> None:
        self._part, self._to_part = reduced(image, to_picture.of(_OF_PIXELS), _SIZE)
        self._lay(to_picture)

    def _lay(self, to_picture: Affine) -> None:
        self.to_picture = to_picture
        self.picture = cut(self._part, self._to_part.of(to_picture).of(_OF_PIXELS), _SIZE, smooth=False)
        self.texture = Texture(self.picture)

    def hold(self, joints: Places, guesses: list[Affine]) -> tuple[Affine | None, float]:
        """Lay the palm on its memory. It gives the shift, if the flow holds, and the share of the palm that is bare."""
        hand = silhouette(pairs(_TO_TEXTURE(joints)), (alignment.SIZE,) * 2, THICKNESS) > 0
        skin = hand & (self.overview.covered(shadow=True) < COVERED)
        if shift := self.found_in(self.remembered, skin, 0j, guesses, _OF_A_PALM):
            self._lay(self.to_picture.of(shift.inverse))
        return shift, np.count_nonzero(skin) / (np.count_nonzero(hand) + 1)

    def found_in(
        self, other: Texture, mask: Any, pivot: complex, guesses: list[Affine], stiffness: Stiffness
    ) -> Affine | None:
        """The picture's ``Texture.found_in``, in places."""
        guesses = [_TO_TEXTURE.of(guess).of(_OF_TEXTURE) for guess in guesses]
        found = self.texture.found_in(other, mask, _TO_TEXTURE(pivot), guesses, stiffness)
        return found and _OF_TEXTURE.of(found).of(_TO_TEXTURE)

    def forget(self) -> None:
        """Take the picture as it is for the memory."""
        self._keep(self.picture.astype(np.float32))

    def move_memory(self, by: Affine) -> None:
        self._keep(cut(self.memory, _OF_PIXELS.inverse.of(by.inverse).of(_OF_PIXELS), _SIZE).astype(np.float32))

    def remember(self, seconds: float) -> None:
        """Let the picture, which has lasted so long, into the memory: what is bare soon, and what is in doubt slowly.

        Beside a memory with a hand in it, a bare palm seems shaded. If shade never entered, that hand would stay.
        """
        bare = self.overview.covered(shadow=True) < COVERED / 2
        doubtful = (self.overview.covered() < _A_HAND) & ~bare
        for part, lasts in zip((bare, doubtful), _FORGETS_IN, strict=True):
            where = cv2.resize(part.view(np.uint8), (_SIZE, _SIZE), interpolation=cv2.INTER_NEAREST)
            cv2.accumulateWeighted(self.picture, self._exact, 1 - math.exp(-seconds / lasts), where)
        self._keep(self._exact)

    def _keep(self, memory: Any) -> None:
        self._exact, self.memory = memory, np.asarray(cv2.convertScaleAbs(memory), np.uint8)
        self.remembered = Texture(self.memory)

    def look(self, mirrored: bool = False) -> PlacedOverview:
        """In a mirror a network makes other errors, so those of looks that take turns average out."""
        picture, memory = (
            np.asarray(cv2.resize(each[_IN_OVERVIEW], (SIZE, SIZE), interpolation=cv2.INTER_AREA), np.uint8)
            for each in (self.picture, self.memory)
        )
        if mirrored:
            picture, memory = picture[:, ::-1], memory[:, ::-1]
        seen = fingertip.overview(picture, memory, CANDIDATES)
        self.overview = PlacedOverview(seen, _OF_OVERVIEW).moved(_MIRROR if mirrored else Affine())
        return self.overview

    def tips(self, expected: Fingertip | None, mirrored: bool) -> list[Fingertip]:
        """What may be the tip, the likeliest first: by close looks where one is expected, and where one is seen.

        A hidden tip is placed near where it is looked for, so the expected one keeps to the same finger.
        """
        seen = self.overview.tips
        hints = [tip for tip in seen if tip.confidence > _WORTH_A_LOOK]
        if expected:
            backing = sum(tip.confidence for tip in seen if abs(tip.at - expected.at) < _SAME_HAND)
            hints.insert(0, expected._replace(confidence=max(backing, _WORTH_A_LOOK)))
        tips: list[Fingertip] = []
        for hint in hints:
            if all(abs(hint.at - other.at) > 2 * _SAME_TIP for other in tips):
                look = self._close_up(hint, mirrored)
                if all(abs(look.at - other.at) > _SAME_TIP for other in tips):
                    tips.append(look._replace(confidence=math.sqrt(look.confidence * hint.confidence)))
        return sorted(tips, key=lambda tip: -tip.confidence)

    def _close_up(self, aim: Fingertip, mirrored: bool = False) -> Fingertip:
        upright = _MIRROR if mirrored else Affine()
        view = Affine(1j * aim.direction / CLOSE_UP.pixels_a_palm, aim.at).of(upright).of(Affine(1, -CLOSE_UP.aim))
        to_pixels = _OF_PIXELS.inverse.of(view)
        picture, memory = (cut(each, to_pixels, SIZE, smooth=False) for each in (self.picture, self.memory))
        return _moved(fingertip.close_up(picture, memory), view)


def _moved(tip: Fingertip, by: Affine) -> Fingertip:
    way = by.linear(tip.direction)
    return tip._replace(at=by(tip.at), direction=way / abs(way), spread=tip.spread * abs(way))
