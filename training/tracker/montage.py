"""Puts sprites together into what a fingertip network is shown: a picture, the memory of its palm, and the truth."""

import cmath
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from ladon.models.fingertip import OVERVIEW, SIZE, STRIDE, Lens, Picture
from ladon.training.tracker import sprites
from ladon.training.tracker.sprites import NO_JOINTS, Sprite, Still
from ladon.vision.frames.affine import Affine
from ladon.vision.hands.palm_plane import framing

T = TypeVar("T")
_PALE, _DARK = np.array([200, 205, 240]), np.array([30, 42, 70])
_CORRECTED_SHARE = 0.15
_GRAIN = (np.random.default_rng(0).normal(size=(256, 256, 4)) @ np.vstack([np.eye(3), [2, 2, 2]])).astype(np.float32)


class Example(NamedTuple):
    """What is absent or unknown is NaN."""

    pictures: Picture
    """Channels first: the picture's three, then the memory's."""
    joints: Any
    """The palm's and the drawing hand's, 2 x 2 x 21."""
    tip: Any
    height: float
    cover: Any
    """The hand's share of each cell, and the shadow's."""


class Montage:
    def __init__(self, lens: Lens, cutouts: Path, corrected: Sequence[Still] = ()) -> None:
        """``corrected`` are frames of real clips: the ``hand`` layer is the whole picture, and ``palm`` the memory."""
        rng, self._lens = np.random.default_rng(0), lens
        real = (sprites.cut_outs(cutouts / kind) for kind in ("palms", "pointers"))
        self._palms, self._pointers, self._grounds, self._wrinkles = (
            list(map(self._sized, pieces))
            for pieces in (*real, sprites.grounds(cutouts / "grounds", rng), sprites.wrinkles(rng))
        )
        self._corrected = self._of_its_size(corrected)

    def examples(self, stills: Sequence[Still], count: int, rng: Generator) -> list[Example]:
        rendered = self._of_its_size(stills)
        return [self._example(rendered, rng) for _ in range(count)]

    def _sized(self, sprite: Sprite) -> Sprite:
        return sprite.halved() if self._lens is OVERVIEW else sprite

    def _of_its_size(self, stills: Sequence[Still]) -> list[Still]:
        sized = self._sized
        return [
            Still(sized(at.palm), sized(at.hand), at.shade and sized(at.shade), at.height, at.draws) for at in stills
        ]

    def _example(self, rendered: list[Still], rng: Generator) -> Example:
        if self._corrected and rng.random() < _CORRECTED_SHARE:
            still = _any(self._corrected, rng)
            view = self._view(still, rng)
            pictures = _filmed(still.hand.seen(view, SIZE), still.palm.seen(view, SIZE), self._lens, rng)
            return _labelled(pictures, still, view, np.full((SIZE, SIZE, 2), np.nan))
        still, mixed = self._cast(rendered, rng)
        view = self._view(still, rng)
        bare, memory = self._empty_palm(still.palm, mixed or rng.random() < 0.3, rendered, view, rng)
        picture, cover = bare, np.zeros((SIZE, SIZE, 2), np.uint8)
        if rng.random() < 0.2:
            still = still._replace(hand=Sprite(still.hand.picture, Affine()))
        else:
            paint = self._painter(still, np.array(cv2.mean(bare[24:44:4, 22:42:4])[:3]), mixed, rng)
            picture, cover = paint(bare, view)
            if rng.random() < 0.5:  # a slow shutter leaves some of the frame before in this one
                before = paint(bare, view.of(Affine(1, _noise(_either(rng, 0.6, 0.025, 0.08), rng))))[0]
                picture = _mixed(picture, before, rng.uniform(0.1, 0.44))
            if rng.random() < 0.25:  # the hand has left its trace in the memory
                trace = paint(memory, view.of(Affine(1, _noise(_either(rng, 0.6, 0.05, 0.3), rng))))[0]
                memory = _mixed(memory, trace, min(rng.uniform(0.1, 2), 1))
        if rng.random() < 0.22:  # a still picture, a first frame, or a palm that has jumped
            memory = picture
        return _labelled(_filmed(picture, memory, self._lens, rng), still, view, cover)

    def _cast(self, rendered: list[Still], rng: Generator) -> tuple[Still, bool]:
        """A palm and a finger, rendered or real; and whether they come from two pictures."""
        still, kind = _any(rendered, rng), rng.random() if self._palms and self._pointers else 0
        if self._lens is OVERVIEW and rng.random() < 0.09:  # no palm: a drawing hand in its place, or nothing
            other = _any(self._pointers, rng) if kind > 0.6 else still.hand.moved(framing(still.hand.joints))
            other = other.moved(Affine(1, 9 * (not still.draws or rng.random() < 0.55)))
            nothing = Sprite(np.zeros((1, 1, 4), np.uint8), Affine())
            return Still(Sprite(other.picture, other.place), nothing, None, 0), True
        if 0.55 < kind < 0.94:
            slanted = _any(self._palms, rng).moved(Affine(1, 0, _noise(0.07, rng)))
            still = still._replace(palm=slanted.moved(framing(slanted.joints)))
        if kind > 0.8:
            hand = _any(self._pointers, rng)
            turned = cmath.rect(rng.uniform(0.65, 1.25), rng.uniform(0, 2 * np.pi))
            placed = Affine(turned, _noise(_either(rng, 0.65, 0.22, 0.6), rng), turned * _noise(0.06, rng))
            height = _either(rng, 0.45, 0, rng.uniform(0, _either(rng, 0.8, 0.28, 0.7)))
            still = Still(still.palm, hand.moved(placed.of(Affine(1, -hand.joints[8]))), None, height)
        return still._replace(shade=None) if kind > 0.55 and rng.random() < 0.5 else still, kind > 0.55

    def _view(self, still: Still, rng: Generator) -> Affine:
        """Framed about as badly as the frame before frames a palm, or as the overview frames a close-up."""
        (wrist, tip), lens = still.hand.joints[[0, 8]], self._lens
        if lens is OVERVIEW or not abs(tip) < 1.6:
            doubt = _either(rng, 0.75, 1, 2.6)
            centre, up = _noise(0.08 * doubt, rng), -1j * cmath.rect(1, rng.normal(0, 0.13 * doubt))
            scale = rng.lognormal(0, 0.07 * doubt)
        else:
            # A network that is always aimed well learns to trust its aim, and never finds a hidden tip for itself.
            centre, scale = tip + _noise(_either(rng, 0.6, 0.05, 0.17), rng), rng.lognormal(0, 0.1)
            up = cmath.rect(1, cmath.phase(tip - wrist) + rng.normal(0, 0.22))
        upright = Affine(scale * lens.pixels_a_palm * -1j / up).of(Affine(1, -centre))
        return (Affine(1, lens.aim) if rng.random() < 0.5 else Affine(0, lens.aim, -1)).of(upright)

    def _empty_palm(
        self, palm: Sprite, recolour: bool, rendered: list[Still], view: Affine, rng: Generator
    ) -> tuple[Picture, Picture]:
        """The palm as it is, and as it is remembered: a little out of place, and before a ground that has moved."""
        ground, wrinkles = _any(self._grounds, rng).moved(Affine(_any_way(rng))), _any(self._wrinkles, rng)
        # Other hands, arms and faces lie behind it.
        behind = _any(self._palms if self._palms and rng.random() < 0.4 else [_any(rendered, rng).palm], rng)
        size = 0.7 * 4 ** rng.random()
        behind = behind.moved(Affine(size * _any_way(rng), (0.9 + size * rng.uniform(0.3, 1)) * _any_way(rng)))
        crowded, wrinkled = rng.random() < 0.3, rng.random() < 0.65
        gloom = (*[rng.uniform(0, 0.25)] * 3, 1) if rng.random() < 0.15 else None  # dark clothes
        slip = _either(rng, 0.45, 0.006, _either(rng, 0.6, 0.018, 0.08))
        then = view.of(Affine(1 + _noise(slip, rng), _noise(slip, rng), _noise(slip / 2, rng)))
        gain = _gain(palm.picture, _skin(rng)) if recolour else None

        def seen(palm_view: Affine, ground_view: Affine) -> Any:
            skin, back = _times(palm.seen(palm_view, SIZE), gain), _times(ground.seen(ground_view, SIZE), gloom)
            skin = _times(skin, wrinkles.seen(palm_view, SIZE), 1 / 128) if wrinkled else skin
            return _over(_over(back, behind.seen(ground_view, SIZE)) if crowded else back, skin)

        return seen(view, view), seen(then, then.of(Affine(1, _noise(_either(rng, 0.5, 0.01, 0.15), rng))))

    def _painter(self, still: Still, under: Any, recolour: bool, rng: Generator) -> Any:
        """A function that lays this hand and its shadow on a palm, and says what they cover."""
        gain, (_, finger, shadow, height, _) = None, still
        if recolour or rng.random() < 0.4:  # hardest of all is a finger of the palm's own colour
            gain = _gain(finger.picture, under * rng.normal(0.97, 0.1) if rng.random() < 0.55 else _skin(rng))
        wrinkles = _any(self._wrinkles, rng) if rng.random() < 0.5 else None
        sun = Affine(1, _any_way(rng) * rng.uniform(0.3, 1.2) * (height + 0.04))
        darkness = min(rng.uniform(-0.2, 2.5), 1) * (1 if shadow else rng.uniform(0.2, 0.5))
        softness = self._lens.pixels_a_palm * (rng.uniform(0, 0.25) ** 2 if shadow else rng.uniform(0.01, 0.06))

        def paint(palm: Picture, view: Affine) -> tuple[Picture, Picture]:
            hand = _times(finger.seen(view, SIZE), gain)
            hand = _times(hand, wrinkles.seen(view, SIZE), 1 / 128) if wrinkles else hand
            cast = shadow.seen(view, SIZE) if shadow else finger.seen(view.of(sun), SIZE)[..., 3]
            shade: Any = cv2.convertScaleAbs(cv2.GaussianBlur(cast, (0, 0), softness + 0.2), alpha=max(darkness, 0))
            lit = _times(palm, cv2.cvtColor(~shade, cv2.COLOR_GRAY2BGRA), 1 / 255)
            return _over(lit, hand), np.asarray(cv2.merge([hand[..., 3], shade]), np.uint8)

        return paint


def _labelled(pictures: Picture, still: Still, view: Affine, cover: Any) -> Example:
    places = view(np.array([still.palm.joints, still.hand.joints if still.draws else NO_JOINTS]))
    joints = np.stack([places.real, places.imag], 1)
    cells = cv2.resize(cover, None, fx=1 / STRIDE, fy=1 / STRIDE, interpolation=cv2.INTER_AREA)
    return Example(pictures, joints, joints[1, :, 8], still.height, np.minimum(cells / [255, 60], 1).reshape(-1, 2).T)


def _filmed(picture: Picture, memory: Picture, lens: Lens, rng: Generator) -> Picture:
    """What cameras do to both: fade and shift colours, blur, light unevenly, burn out, and add noise."""
    same, both = memory is picture, cv2.cvtColor(np.vstack([picture, memory]), cv2.COLOR_BGRA2BGR)
    if rng.random() < 0.2:  # the hand moves, or the focus hunts
        blur = rng.uniform(0.01, 0.28, 2) ** 2 * lens.pixels_a_palm + 0.3
        both[:SIZE] = cv2.GaussianBlur(both[:SIZE], (0, 0), blur[0], sigmaY=blur[1])
    unsharp = _either(rng, 0.7, rng.uniform(-1.2, 0), rng.uniform(0, 0.9))
    both = _mixed(both, cv2.GaussianBlur(both, (0, 0), rng.uniform(0.7, 1.3)), unsharp).astype(np.float32)
    lamp = rng.normal(0, rng.uniform(0, 0.3), (2, 2)) + rng.normal(0, _either(rng, 0.8, 0.03, 0.2), (2, 2, 2))
    both *= np.vstack([cv2.resize(np.exp(own).astype(np.float32), (SIZE, SIZE)) for own in lamp])[..., None] / 255
    colour, gamma = _either(rng, 0.04, 0, rng.uniform(0.5, 1.35)), rng.lognormal(0, 0.22)
    exposure = _either(rng, 0.6, rng.uniform(0.7, 1.2), _either(rng, 0.5, rng.uniform(0.3, 0.7), rng.uniform(1.2, 1.7)))
    mix = (colour * np.eye(3) + (1 - colour) / 3) * rng.normal(255 * exposure, 17 * exposure, (3, 1))
    cells = SIZE // _any([1, 2, 2, 4], rng)  # compression makes blotches of the grain
    top, left = rng.integers(len(_GRAIN) // 2, size=2)
    grain = _GRAIN[top : top + 2 * cells, left : left + cells] * np.float32(rng.uniform(0.1, 0.95) ** 2)
    both = cv2.add(cv2.transform(cv2.pow(both, gamma), mix), cv2.resize(grain, (SIZE, 2 * SIZE)), dtype=cv2.CV_8U)
    pair = np.dstack([both[:SIZE], both[:SIZE] if same else both[SIZE:]])
    if rng.random() < 0.1:  # the picture ends here, and its edge is repeated
        side, edge = np.rot90(pair, rng.integers(4)), rng.integers(1, SIZE // 3)
        side[:edge] = side[edge]
    return pair.transpose(2, 0, 1)


def _any(choices: Sequence[T], rng: Generator) -> T:
    return choices[rng.integers(len(choices))]


def _either(rng: Generator, chance: float, this: float, that: float) -> float:
    return this if rng.random() < chance else that


def _noise(spread: float, rng: Generator) -> complex:
    return complex(*rng.normal(0, spread, 2))


def _any_way(rng: Generator) -> complex:
    return cmath.rect(1, rng.uniform(0, 2 * np.pi))


def _skin(rng: Generator) -> Any:
    return (_PALE + rng.uniform(0, 1) * (_DARK - _PALE)) * rng.normal(1, 0.06, 3)


def _gain(sprite: Picture, colour: Any) -> tuple[float, ...]:
    """What to multiply a sprite by for it to be of this colour on average."""
    *own, alpha = cv2.mean(sprite[::4, ::4])
    gain = (colour + 1) * (alpha + 0.1) / 255 / (np.array(own) + 0.1)
    return (*(gain * min(1, 2 / gain.mean())).tolist(), 1)  # more would light up a dark cut-out's rim


def _times(picture: Picture, factor: Any, scale: float = 1) -> Any:
    return picture if factor is None else cv2.multiply(picture, factor, scale=scale)


def _over(below: Picture, above: Picture) -> Any:
    return cv2.add(_times(below, cv2.cvtColor(~above[..., 3], cv2.COLOR_GRAY2BGRA), 1 / 255), above)


def _mixed(a: Any, b: Any, share_of_b: float) -> Any:
    return cv2.addWeighted(a, 1 - share_of_b, b, share_of_b, 0)
