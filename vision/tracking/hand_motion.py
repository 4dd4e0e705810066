"""How the drawing hand moves over the palm from one frame to the next, by laying one picture of it over the other.

That is far finer than any network's guess at the tip, though it drifts. It also shows the hand grow by a few
hundredths as it is lifted towards the camera. Skin has few corners, so the fit is to all its strongest edges at once.
"""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from ladon.models.fingertip import PIXELS_A_PALM, Fingertip
from ladon.vision.frames.frame import Image
from ladon.vision.tracking.canvas import Affine, Canvas, inverse, spread_out, then

_SIZE, _PALM = 80, 35  # pixels: of the picture of the hand, and of a palm's length in it
_STEP = PIXELS_A_PALM / _PALM
_AHEAD = 0.85  # palm lengths from that picture's middle to the tip
_EDGES, _FEWEST_PIXELS = 400, 200
_STIFFNESS = np.diag([0.001, 0.001, 0.15, 0.05]).astype(np.float32)  # against any shift, growth or turn not shown
_TOLERANCES = (0.5, 0.5, 0.3, 0.15, 0.15)  # pixels by which an edge may disagree, in each round of the fit
_WORST_FIT = 0.25
_PIXELS = (np.arange(_SIZE) + 1j * np.arange(_SIZE)[:, None]).ravel().astype(np.complex64)


@dataclass(frozen=True)
class Motion:
    step: complex
    """The tip's on the canvas, if the hand were rigid."""
    growth: float
    """The logarithm of the hand's size over its size a frame ago."""


@dataclass(frozen=True)
class _Look:
    grey: Any
    mask: Image
    to_skin: Affine
    tip: complex


class HandMotion:
    def __init__(self) -> None:
        self._before: _Look | None = None
        self._step = 0j

    def forget(self) -> None:
        self._before = None

    def advance(self, image: Image, canvas: Canvas, tip: Fingertip, overview: Fingertip) -> Motion | None:
        corner = tip.at - tip.direction * _AHEAD * PIXELS_A_PALM - (_SIZE - 1) / 2 * (1 + 1j) * _STEP
        view, at = np.array([[_STEP, 0, corner.real], [0, _STEP, corner.imag]]), (tip.at - corner) / _STEP
        grey = cv2.cvtColor(canvas.cut(image, view, _SIZE), cv2.COLOR_BGR2GRAY).astype(np.float32)
        mask = _body(at, tip.direction, view, overview)
        now = _Look(cv2.GaussianBlur(grey, (0, 0), 0.8), mask, then(view, canvas.to_skin), at)
        before, self._before = self._before, now
        fitted = before and _fit(before, now, self._step)
        self._step = fitted[0] if fitted else 0
        return Motion(fitted[0] * _STEP, fitted[1]) if fitted else None


def _body(tip: complex, direction: complex, view: Affine, overview: Fingertip) -> Image:
    """The hand but for the end of its finger: as the overview saw it, and beyond the canvas, where it should be."""
    mask = np.zeros((_SIZE, _SIZE), np.uint8)
    places = (tip - direction * _PALM * behind for behind in (0, 0.9, 1.8))
    end, knuckles, wrist = ((round(place.real), round(place.imag)) for place in places)
    cv2.line(mask, knuckles, wrist, [255], round(0.85 * _PALM))
    flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    cv2.warpAffine(spread_out(overview.hand), view, (_SIZE, _SIZE), mask, flags, cv2.BORDER_TRANSPARENT)
    cv2.circle(mask, end, round(0.3 * _PALM), [0], cv2.FILLED)
    mask[:4] = mask[-4:] = mask[:, :4] = mask[:, -4:] = 0
    return np.asarray(mask > 80, np.uint8)


def _fit(before: _Look, now: _Look, last_step: complex) -> tuple[complex, float] | None:
    """The tip's step and the hand's growth, by Gauss and Newton's method, listening less to edges that disagree."""
    if cv2.countNonZero(before.mask) < _FEWEST_PIXELS:
        return None
    right, down = (cv2.Sobel(before.grey, -1, axis, 1 - axis, scale=1 / 8).ravel() for axis in (1, 0))
    inside = np.flatnonzero(before.mask.ravel() > 0)
    steepness = cv2.magnitude(right[inside], down[inside]).ravel()
    strongest = inside[np.argpartition(steepness, -min(_EDGES, len(inside)))[-_EDGES:]]
    slope, shade, edges = right[strongest] + 1j * down[strongest], before.grey.ravel()[strongest], _PIXELS[strongest]
    arms = (edges - before.tip) / _PALM
    outwards, strength = slope * arms.conj(), np.abs(slope)
    strength += _median(strength) + 0.01
    jacobian = np.array([slope.real, slope.imag, outwards.real, outwards.imag]) / strength
    turn, _, origin = (complex(*column) for column in then(before.to_skin, inverse(now.to_skin)).T.tolist())
    edges, arms = origin + turn * edges, turn * arms

    def misfit(places: Any) -> Any:
        """How far each edge is from its place, roughly in pixels. Each row of places is one try."""
        at = places.view(np.float32).reshape(-1, len(edges), 2)
        return (cv2.remap(now.grey, at, np.empty(0), cv2.INTER_CUBIC) - shade) / strength

    guess = (now.tip - origin) / turn - before.tip
    tries = np.array([guess, last_step, guess / 2, 0], np.complex64)
    misfits = misfit(edges + turn * tries[:, None])
    best = np.minimum(np.abs(misfits), 1).sum(axis=1).argmin()
    step, change, errors = complex(tries[best]), 0j, misfits[best]
    for number, tolerance in enumerate(_TOLERANCES):
        errors = misfit(edges + turn * step + change * arms)[0] if number else errors
        weighted = jacobian / np.square(1 + np.square(errors / tolerance))
        solved = cv2.solve(weighted @ jacobian.T + _STIFFNESS, weighted @ errors)[1].ravel().tolist()
        step, change = step - complex(*solved[:2]), change - complex(*solved[2:])
    if _median(np.abs(errors)) > _WORST_FIT or abs(change) > 0.15 * _PALM:
        return None
    return step, change.real / _PALM


def _median(values: Any) -> float:
    """The upper one, without the overhead of NumPy's."""
    return float(np.partition(values, len(values) // 2)[len(values) // 2])
