"""The palm held still: a small picture of it, fingers up, and a memory of how it looks with no finger on it."""

import math
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from ladon.models import fingertip
from ladon.models.fingertip import CANVAS, CLOSE_UP, MIDDLE, OVERVIEW, PIXELS_A_PALM, Fingertip
from ladon.vision.frames.crops import Points, transform
from ladon.vision.frames.frame import Image
from ladon.vision.hands.palm_plane import palm_crop

Affine = NDArray[np.float64]

_SIZE = (CANVAS, CANVAS)
_MARGIN = CANVAS // 2 - OVERVIEW.size  # canvas pixels on each side that the overview does not see
_COVERED = 0.25  # the share of a cell, under the hand or its shadow, from which it is not remembered
_FORGETS_IN = 0.3  # seconds
_COARSEST = 1.75  # pixels of the picture to one of a cut
_BARE = 0.06  # the share by which skin may differ from its memory
_SAME = np.eye(2, 3)
_BACKWARDS = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


class Canvas:
    """Places on it are complex numbers, in its pixels."""

    def __init__(self, image: Image, joints: Points) -> None:
        self.to_picture = framing(joints)
        self.to_skin: Affine = _SAME
        """To the canvas as it first was."""
        self.picture = self.cut(image)
        self._memory = self.picture.astype(np.float32)
        self.remembered = self.picture

    def cut(self, image: Image, view: Affine = _SAME, size: int = CANVAS) -> Image:
        """The canvas, or a view of its plane. A large palm is shrunk first, or it would shimmer."""
        to_picture = then(view, self.to_picture)
        while math.hypot(*to_picture[0, :2]) > _COARSEST and min(image.shape[:2]) >= 2:
            image, to_picture = _halved(image, to_picture, size)
        return warped(image, to_picture, size)

    def reframe(self, joints: Points) -> None:
        """Put the palm back in the middle."""
        wanted = framing(joints)
        motion = then(wanted, inverse(self.to_picture))
        self.picture, self.remembered = warped(self.picture, motion), warped(self.remembered, motion)
        self.to_picture, self.to_skin = wanted, then(motion, self.to_skin)
        self._memory = self.remembered.astype(np.float32)

    def remember(self, seconds: float, but: Image | None) -> None:
        """Let the picture, which has lasted so long, into the memory; but for a mask."""
        share = 1 - float(np.exp(-seconds / _FORGETS_IN))
        cv2.accumulateWeighted(self.picture, self._memory, share, None if but is None else ~but)
        self.remembered = np.asarray(cv2.convertScaleAbs(self._memory), np.uint8)

    def overview(self, expected: complex | None = None) -> Fingertip:
        def halved(picture: Image) -> Image:
            inner = picture[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
            return np.asarray(cv2.resize(inner, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)

        expected = None if expected is None else (expected - MIDDLE) / 2 + OVERVIEW.aim
        found = fingertip.find_fingertip(OVERVIEW, halved(self.picture), halved(self.remembered), expected)
        return replace(found, at=(found.at - OVERVIEW.aim) * 2 + MIDDLE, spread=2 * found.spread)

    def close_up(self, at: complex, direction: complex, mirrored: bool = False) -> Fingertip:
        """A close look for the tip of a hand that points this way. Its ``hand`` and ``shadow`` are the close-up's."""
        down = -direction * PIXELS_A_PALM / CLOSE_UP.pixels_a_palm
        right = down * (1j if mirrored else -1j)
        corner = at - right * CLOSE_UP.aim.real - down * CLOSE_UP.aim.imag
        view = np.array([[right.real, down.real, corner.real], [right.imag, down.imag, corner.imag]])
        pictures = (warped(picture, view, CLOSE_UP.size) for picture in (self.picture, self.remembered))
        found = fingertip.find_fingertip(CLOSE_UP, next(pictures), next(pictures), CLOSE_UP.aim)
        pointing = (right * found.direction.real + down * found.direction.imag) / abs(down)
        at = corner + right * found.at.real + down * found.at.imag
        return replace(found, at=at, direction=pointing, spread=found.spread * abs(down))

    def new_skin(self, overview: Fingertip) -> float:
        """The area, in square palm lengths, of what the overview takes for a hand and is warm in colour and new."""
        now, before = (picture[::4, ::4] + 10.0 for picture in (self.picture, self.remembered))
        warmth, middle = np.log(now[..., 2] / now[..., 1]), slice(len(now) // 2 - 3, len(now) // 2 + 3)
        warm = warmth > 0.5 * np.median(np.log(before[middle, middle, 2] / before[middle, middle, 1]))
        changed = np.abs(now / before - 1).max(axis=2) > 0.12
        return float(((spread_out(overview.hand)[::4, ::4] > 127) & warm & changed).sum()) * (4 / PIXELS_A_PALM) ** 2

    def is_bare(self, tip: Fingertip) -> bool:
        """Whether the palm looks as it is remembered where this finger should be."""
        behind, side = tip.at - 0.1 * PIXELS_A_PALM * tip.direction, PIXELS_A_PALM // 5
        now, before = (
            cv2.getRectSubPix(picture, (side, side), (behind.real, behind.imag))
            for picture in (self.picture, self.remembered)
        )
        return cv2.norm(now, before, cv2.NORM_L1) < _BARE * cv2.norm(before, cv2.NORM_L1)

    def pixel(self, at: complex) -> Points:
        """Where a place on the canvas is in the picture."""
        return transform(self.to_picture, np.array([at.real, at.imag], np.float32))

    def places(self, pixels: Points) -> Points:
        return transform(inverse(self.to_picture), pixels)


def spread_out(cells: NDArray[np.float32]) -> Image:
    """The overview's cells as a picture the size of the canvas."""
    padded = cv2.copyMakeBorder((cells * 255).astype(np.uint8), 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(padded, _SIZE), np.uint8)


def covered(overview: Fingertip) -> Image:
    """A generous mask of the drawing hand and its shadow."""
    cells = (np.maximum(overview.hand, overview.shadow) > _COVERED).astype(np.float32)
    return np.asarray(cv2.compare(spread_out(cells), 0, cv2.CMP_GT), np.uint8)  # type: ignore[call-overload]


def framing(joints: Points) -> Affine:
    """The map from a canvas that has this palm in its middle to the picture."""
    return palm_crop(joints, CANVAS / PIXELS_A_PALM).matrix(CANVAS)


def _halved(image: Image, to_image: Affine, size: int) -> tuple[Image, Affine]:
    """The part of a picture that a cut of this size takes in, at half its size; and the map into that."""
    spans, starts = [], []
    for (across, down, start), length in zip(to_image.tolist(), image.shape[1::-1], strict=True):
        middle, reach = start + (across + down) * size / 2, (abs(across) + abs(down)) * size / 2 + 4
        low = min(max(int(middle - reach) // 2, 0), length // 2 - 1)
        spans.append(slice(2 * low, 2 * min(max(int(middle + reach) // 2, low + 1), length // 2)))
        starts.append([0, 0, low + 0.25])
    part = cv2.resize(image[spans[1], spans[0]], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.asarray(part, np.uint8), to_image / 2 - starts


def warped(image: Image, to_image: Affine, size: int = CANVAS) -> Image:
    return np.asarray(cv2.warpAffine(image, to_image, (size, size), None, _BACKWARDS, cv2.BORDER_REPLICATE), np.uint8)


def then(first: Affine, second: Affine) -> Affine:
    both = second[:, :2] @ first
    both[:, 2] += second[:, 2]
    return both


def inverse(affine: Affine) -> Affine:
    return np.asarray(cv2.invertAffineTransform(affine), np.float64)
