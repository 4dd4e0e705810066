"""Puts sprites together into what a fingertip network is shown: a picture, the memory of its palm, and the truth."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from ladon.models.fingertip import CLOSE_UP, MIDDLE, OVERVIEW, PIXELS_A_PALM, STRIDE, Lens, Picture
from ladon.training.tracker import sprites
from ladon.training.tracker.layers import Layers
from ladon.training.tracker.sprites import Sprite, View

T = TypeVar("T")
NOWHERE = complex(np.nan, np.nan)
_PALE, _DARK = np.array([185, 200, 240]), np.array([30, 42, 70])
_AS_IT_IS = (1.0, 1.0, 1.0, 1.0)
_CORRECTED_SHARE = 0.15
_GRAIN = (np.random.default_rng(0).normal(size=(256, 256, 4)) @ np.vstack([np.eye(3), [2, 2, 2]])).astype(np.float32)


class Example(NamedTuple):
    pictures: Picture
    """Channels first: the picture's three, then the memory's."""
    truth: list[float]
    """The tip's x and y, the hand's direction, and the height. What is absent or unknown is NaN."""
    cover: Any
    """For each cell, the hand's share and the shadow's."""


@dataclass(frozen=True)
class _Finger:
    sprite: Sprite
    shade: Sprite | None
    """Without one, the shadow is the hand's own outline, moved by its height."""
    tip: complex
    direction: complex
    height: float


class Montage:
    def __init__(self, lens: Lens, stills: Sequence[Layers], cutouts: Path, corrected: Sequence[Layers] = ()) -> None:
        """``corrected`` are frames of real clips: the ``hand`` layer is the whole picture, and ``palm`` the memory."""
        rng = np.random.default_rng(0)
        self._lens = lens

        def sized(sprite: Sprite) -> Sprite:
            return sprite.halved() if lens is OVERVIEW else sprite

        def pair(still: Layers) -> tuple[Sprite, _Finger]:
            palm, hand, shade = (sized(Sprite(layer)) for layer in (still.palm, still.hand, still.shade))
            tip, direction = (still.tip - MIDDLE) / PIXELS_A_PALM, still.direction / abs(still.direction)
            return palm, _Finger(hand, shade, tip, direction, still.height)

        self._rendered, self._corrected = [pair(still) for still in stills], [pair(still) for still in corrected]
        if lens is not OVERVIEW:  # a tip far from the palm draws nothing, so need not be placed well
            self._rendered = [pair for pair in self._rendered if abs(pair[1].tip) < 0.75] or self._rendered
        self._palms = [sized(sprite) for sprite in sprites.real_palms(cutouts)]
        self._pointers = [sized(sprite) for sprite in sprites.real_pointers(cutouts)]
        self._grounds = [sized(sprite) for sprite in sprites.grounds(cutouts, rng)]
        self._wrinkles = [sized(sprite) for sprite in sprites.wrinkles(rng)]

    def example(self, rng: Generator) -> Example:
        if self._corrected and rng.random() < _CORRECTED_SHARE:
            return self._from_a_clip(rng)
        palm, finger = _any(self._rendered, rng)
        kind = rng.random() if self._palms and self._pointers else 0
        if kind > 0.55:
            palm = _any(self._palms, rng) if kind < 0.95 else palm
        if kind > 0.75:
            finger = self._real_finger(rng)
        if kind > 0.55 and rng.random() < 0.5:
            finger = replace(finger, shade=None)
        present = rng.random() > 0.11
        view = self._view(finger, present, rng)
        bare, memory = self._empty_palm(palm, kind > 0.55 or rng.random() < 0.2, view, rng)
        paint = self._painter(finger, _colour(bare[self._lens.size // 4 :: 4, ::4]), kind > 0.55, rng)
        picture, cover = bare, np.zeros((self._lens.size, self._lens.size, 2), np.uint8)
        if present:
            picture, cover = paint(bare, view)
            if rng.random() < 0.55:  # a slow shutter leaves some of the frame before in this one
                before = paint(bare, view.moved(_noise(_either(rng, 0.5, 0.025, 0.07), rng)))[0]
                picture = _mixed(picture, before, rng.uniform(0.1, 0.44))
        doubt = rng.random()
        if doubt < 0.13:  # a still picture, or the first frame
            memory = picture
        elif doubt < 0.35:  # the hand has left its trace in the memory
            trace = paint(memory, view.moved(_noise(_either(rng, 0.5, 0.07, 0.3), rng)))[0]
            memory = _mixed(memory, trace, min(rng.uniform(0.1, 1.4), 1))
        truth = self._truth(finger if present else replace(finger, tip=NOWHERE), view)
        small = cv2.resize(cover, None, fx=1 / STRIDE, fy=1 / STRIDE, interpolation=cv2.INTER_AREA)
        return Example(_filmed(picture, memory, rng), truth, np.minimum(small / np.array([255, 60], np.float32), 1))

    def _from_a_clip(self, rng: Generator) -> Example:
        memory, finger = _any(self._corrected, rng)
        view, size = self._view(finger, not cmath.isnan(finger.tip), rng), self._lens.size
        pictures = _filmed(finger.sprite.seen(view, size), memory.seen(view, size), rng)
        return Example(pictures, self._truth(finger, view), np.full((size // STRIDE, size // STRIDE, 2), np.nan))

    def _truth(self, finger: _Finger, view: View) -> list[float]:
        tip, direction = view(finger.tip), view.factor * view.flipped(finger.direction) / abs(view.factor)
        return [tip.real, tip.imag, direction.real, direction.imag, finger.height]

    def _real_finger(self, rng: Generator) -> _Finger:
        sprite, tip = _any(self._pointers, rng), _noise(_either(rng, 0.8, 0.22, 0.5), rng)
        direction = cmath.rect(1, rng.uniform(0, 2 * np.pi))
        unit = sprite.unit / (direction * rng.uniform(0.65, 1.25))
        height = _either(rng, 0.45, 0, rng.uniform(0, _either(rng, 0.8, 0.28, 0.7)))
        return _Finger(Sprite(sprite.picture, sprite.origin - unit * tip, unit), None, tip, direction, height)

    def _view(self, finger: _Finger, present: bool, rng: Generator) -> View:
        """Framed about as badly as landmarks frame a palm, or as the overview frames a close-up."""
        lens, mirrored = self._lens, bool(rng.random() < 0.5)
        scale = lens.pixels_a_palm * rng.normal(1.04, 0.09)
        if lens is OVERVIEW:
            centre, up = _noise(0.06, rng), -1j * cmath.rect(1, rng.normal(0, 0.15))
        else:
            # A network that is always aimed well learns to trust its aim, and never finds a hidden tip for itself.
            aims = (0.35, 0.06, 0.18) if lens is CLOSE_UP else (0.7, 0.04, 0.13)
            centre = finger.tip + _noise(_either(rng, *aims), rng)
            centre = centre if present and abs(centre) < 1.1 else _noise(0.45, rng)
            up = finger.direction * cmath.rect(1, rng.normal(0, 0.22))
        upright = View(1, 0, mirrored)
        factor = scale * -1j / upright(up)
        return View(factor, lens.aim - factor * upright(centre), mirrored)

    def _empty_palm(self, palm: Sprite, recolour: bool, view: View, rng: Generator) -> tuple[Picture, Picture]:
        """The palm as it is, and as it is remembered: a little out of place, and before a ground that has moved."""
        size, ground, wrinkles = self._lens.size, _any(self._grounds, rng), _any(self._wrinkles, rng)
        slip = _either(rng, 0.5, 0.006, _either(rng, 0.67, 0.018, 0.07))
        then = view.moved(_noise(slip, rng), cmath.rect(1, rng.normal(0, slip)))
        gain = _gain(palm.picture[::4, ::4], _skin(rng)) if recolour else _AS_IT_IS
        wrinkled = rng.random() < 0.6

        def seen(sprite: Sprite, palm_view: View, ground_view: View) -> Any:
            skin = _times(sprite.seen(palm_view, size), gain)
            skin = _times(skin, wrinkles.seen(palm_view, size), 1 / 128) if wrinkled else skin
            return _over(ground.seen(ground_view, size), skin)

        remembered = palm if rng.random() > 0.03 else _any(self._rendered, rng)[0]
        return seen(palm, view, view), seen(remembered, then, then.moved(_noise(_either(rng, 0.5, 0.01, 0.12), rng)))

    def _painter(self, finger: _Finger, under: Any, recolour: bool, rng: Generator) -> Any:
        """A function that lays this hand and its shadow on a palm, and says what they cover."""
        size, gain = self._lens.size, _AS_IT_IS
        if recolour or rng.random() < 0.2:  # hardest of all is a finger of the palm's own colour
            colour = under * rng.normal(0.97, 0.08) if rng.random() < 0.35 else _skin(rng)
            gain = _gain(finger.sprite.picture[::4, ::4], colour)
        wrinkles = _any(self._wrinkles, rng) if rng.random() < 0.35 else None
        sun = cmath.rect(rng.uniform(0.3, 1.2), rng.uniform(0, 2 * np.pi)) * (finger.height + 0.04)
        darkness = min(rng.uniform(-0.1, 3), 1) * (1 if finger.shade else rng.uniform(0.2, 0.5))
        softness = self._lens.pixels_a_palm * (rng.uniform(0, 0.2) ** 2 if finger.shade else rng.uniform(0.01, 0.05))

        def paint(palm: Picture, view: View) -> tuple[Picture, Picture]:
            hand = _times(finger.sprite.seen(view, size), gain)
            hand = _times(hand, wrinkles.seen(view, size), 1 / 128) if wrinkles else hand
            cast = finger.shade.seen(view, size) if finger.shade else finger.sprite.seen(view.moved(sun), size)[..., 3]
            shade: Any = cv2.convertScaleAbs(cv2.GaussianBlur(cast, (0, 0), softness + 0.2), alpha=max(darkness, 0))
            lit = _times(palm, cv2.cvtColor(~shade, cv2.COLOR_GRAY2BGRA), 1 / 255)
            return _over(lit, hand), np.asarray(cv2.merge([hand[..., 3], shade]), np.uint8)

        return paint


def _filmed(picture: Picture, memory: Picture, rng: Generator) -> Picture:
    """What cameras do to both: fade and shift colours, blur, expose well or badly, and add noise."""
    same, size = memory is picture, len(picture)
    colour = 0 if rng.random() < 0.04 else rng.uniform(0.65, 1.25)
    exposure = _either(
        rng, 0.7, rng.uniform(0.65, 1.2), _either(rng, 0.8, rng.uniform(0.3, 0.65), rng.uniform(1.2, 1.6))
    )
    mix = (colour * np.eye(3) + (1 - colour) / 3) * rng.normal(exposure, 0.05 * exposure, (3, 1))
    then = memory if same else cv2.convertScaleAbs(memory, alpha=rng.normal(1, 0.04))
    both = cv2.transform(cv2.cvtColor(np.vstack([picture, then]), cv2.COLOR_BGRA2BGR), mix)
    blur = _either(rng, 0.75, rng.uniform(-1.2, 0), rng.uniform(0, 0.9))  # below 0 it sharpens
    both = _mixed(both, cv2.GaussianBlur(both, (0, 0), rng.uniform(0.7, 1.3)), blur)
    cells = size // _any([1, 2, 2, 4], rng)  # compression makes blotches of the grain
    top, left = rng.integers(len(_GRAIN) // 2, size=2)
    grain = _GRAIN[top : top + 2 * cells, left : left + cells]
    grain = cv2.resize(grain * np.float32(rng.uniform(0.1, 0.95) ** 2), (size, 2 * size))
    both = cv2.add(both, grain, dtype=cv2.CV_8U)
    halves = both[:size], both[:size] if same else both[size:]
    return np.asarray(np.vstack([half.transpose(2, 0, 1) for half in halves]), np.uint8)


def _any(choices: Sequence[T], rng: Generator) -> T:
    return choices[rng.integers(len(choices))]


def _either(rng: Generator, chance: float, this: float, that: float) -> float:
    return this if rng.random() < chance else that


def _noise(spread: float, rng: Generator) -> complex:
    return complex(*rng.normal(0, spread, 2))


def _skin(rng: Generator) -> Any:
    return (_PALE + rng.uniform(0, 1) * (_DARK - _PALE)) * rng.normal(1, 0.06, 3)


def _colour(picture: Picture) -> Any:
    return np.array(cv2.mean(picture)[:3])


def _gain(sprite: Picture, colour: Any) -> tuple[float, float, float, float]:
    """What to multiply a sprite by for it to be of this colour on average."""
    *own, alpha = cv2.mean(sprite)
    gain = colour * (alpha + 0.1) / 255 / (np.array(own) + 0.1)
    blue, green, red = (gain * min(1, 2 / gain.mean())).tolist()  # more would light up a dark cut-out's rim
    return blue, green, red, 1


def _times(picture: Picture, factor: Any, scale: float = 1) -> Any:
    return picture if factor is _AS_IT_IS else cv2.multiply(picture, factor, scale=scale)


def _over(below: Picture, above: Picture) -> Any:
    return cv2.add(_times(below, cv2.cvtColor(~above[..., 3], cv2.COLOR_GRAY2BGRA), 1 / 255), above)


def _mixed(a: Any, b: Any, share_of_b: float) -> Any:
    return cv2.addWeighted(a, 1 - share_of_b, b, share_of_b, 0)
