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
from ladon.training.tracker.motions import any_way
from ladon.training.tracker.sprites import NO_JOINTS, Sprite, Still
from ladon.vision.frames.affine import Affine
from ladon.vision.hands.palm_plane import framing

T = TypeVar("T")
_PALE, _DARK = np.array([200, 205, 240]), np.array([30, 42, 70])


class Example(NamedTuple):
    """What is absent or unknown is NaN."""

    pictures: Picture
    """Channels first: the picture's three, then the memory's."""
    joints: Any
    """The palm's and the drawing hand's, 2 x 2 x 21."""
    height: float
    cover: Any
    """The hand's share of each cell, and the shadow's."""


class Montage:
    def __init__(self, lens: Lens, cutouts: Path) -> None:
        rng, self.lens = np.random.default_rng(0), lens
        real = (sprites.cut_outs(cutouts / kind) for kind in ("palms", "pointers"))
        grounds = sprites.grounds(cutouts / "grounds", rng)
        others = sprites.faces(cutouts / "faces"), grounds, sprites.wrinkles(rng), sprites.trinkets(grounds, rng)
        self._palms, self._pointers, self._faces, self._grounds, self._wrinkles, self._trinkets = (
            list(map(self._sized, pieces)) for pieces in (*real, *others)
        )

    def examples(self, stills: Sequence[Still], count: int, rng: Generator) -> list[Example]:
        sized = self._sized
        rendered = [
            Still(sized(at.palm), sized(at.hand), at.shade and sized(at.shade), at.height, at.draws) for at in stills
        ]
        return [self._example(rendered, rng) for _ in range(count)]

    def of_a_frame(self, still: Still, rng: Generator) -> Example:
        """From ``clip_stills``, which a camera has blurred already."""
        view = self._view(still, rng)
        pictures = np.dstack([self._sized(sprite).seen(view, SIZE)[..., :3] for sprite in (still.hand, still.palm)])
        return _labelled(pictures.transpose(2, 0, 1), still, view, np.full((SIZE, SIZE, 2), np.nan))

    def _sized(self, sprite: Sprite) -> Sprite:
        return sprite.halved() if self.lens == OVERVIEW else sprite

    def _example(self, rendered: list[Still], rng: Generator) -> Example:
        still, mixed = self._cast(rendered, rng)
        view = self._view(still, rng)
        bare, memory = self._empty_palm(still.palm, mixed or rng.random() < 0.3, rendered, view, rng)
        paint = self._painter(still, np.array(cv2.mean(bare[24:44:4, 22:42:4])[:3]), mixed, rng)
        if rng.random() < (0.27 if self.lens == OVERVIEW else 0.13):  # no finger, but perhaps somebody's shadow
            still = still._replace(hand=Sprite(still.hand.picture, Affine()))
            picture, cover = paint(bare, view, False) if rng.random() < 0.3 else (bare, np.zeros((SIZE, SIZE, 2)))
        else:
            picture, cover = paint(bare, view)
            if rng.random() < 0.4:  # a slow shutter leaves some of the frame before in this one
                before = paint(bare, view.of(Affine(1, _noise(_either(rng, 0.6, 0.025, 0.08), rng))))[0]
                picture = _mixed(picture, before, rng.uniform(0.1, 0.44))
        if rng.random() < 0.4:  # the hand has left its trace in the memory, or lay anywhere in the first picture
            trace = paint(memory, view.of(Affine(1, _noise(_either(rng, 0.35, 0.05, rng.uniform(0.2, 0.9)), rng))))[0]
            memory = _mixed(memory, trace, min(rng.uniform(0.1, 3), 1))
        if rng.random() < 0.22:  # a still picture, a first frame, or a palm that has jumped
            memory = picture
        return _labelled(_blurred(picture, memory, self.lens, rng), still, view, cover)

    def _cast(self, rendered: list[Still], rng: Generator) -> tuple[Still, bool]:
        """A palm and a finger, rendered or real; and whether they come from two pictures."""
        still, kind = _any(rendered, rng), rng.random() if self._palms and self._pointers else 0
        if self.lens == OVERVIEW and rng.random() < 0.09:  # no palm: a drawing hand in its place, or nothing
            other = _any(self._pointers, rng) if kind > 0.6 else still.hand.moved(framing(still.hand.joints))
            other = other.moved(Affine(1, 9 * (not still.draws or rng.random() < 0.55)))
            nothing = Sprite(np.zeros((1, 1, 4), np.uint8), Affine())
            return Still(Sprite(other.picture, other.place), nothing, None, 0), True
        if 0.55 < kind < 0.94:
            slanted = _any(self._palms, rng).moved(Affine(1, 0, _noise(_either(rng, 0.75, 0.025, 0.14), rng)))
            still = still._replace(palm=slanted.moved(framing(slanted.joints)))
        if kind > 0.8:
            hand = _any(self._pointers, rng)
            way, tip = any_way(rng), _noise(_either(rng, 0.7, 0.22, 0.6), rng)
            if rng.random() < 0.3:  # across the palm, to one of its fingers
                tip = still.palm.joints[rng.integers(3, 21)] + _noise(0.08, rng)
                way = cmath.rect(1, cmath.phase(tip / hand.joints[8]) + rng.normal(0, 0.6))
            turned = rng.uniform(0.65, 1.25) * way
            placed = Affine(turned, tip, turned * _noise(0.06, rng))
            height = _either(rng, 0.45, 0, rng.uniform(0, _either(rng, 0.8, 0.28, 0.7)))
            still = Still(still.palm, hand.moved(placed.of(Affine(1, -hand.joints[8]))), None, height)
        return still._replace(shade=None) if kind > 0.55 and rng.random() < 0.5 else still, kind > 0.55

    def _view(self, still: Still, rng: Generator) -> Affine:
        """Framed about as badly as the frame before frames a palm, or as the overview frames a close-up."""
        (wrist, tip), lens = still.hand.joints[[0, 8]], self.lens
        if lens == OVERVIEW or not abs(tip) < 1.6:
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
        ground, wrinkles = _any(self._grounds, rng).moved(Affine(any_way(rng))), _any(self._wrinkles, rng)
        # Other hands, arms and faces lie behind it.
        behind = _any(self._palms if self._palms and rng.random() < 0.4 else [_any(rendered, rng).palm], rng)
        size = 0.7 * 4 ** rng.random()
        place, tint = Affine(size * any_way(rng), (0.9 + size * rng.uniform(0.3, 1)) * any_way(rng)), None
        if self._faces and rng.random() < 0.5:
            behind, turned = _any(self._faces, rng), size**0.6 * cmath.rect(0.9, rng.normal(0, 0.8))
            place = Affine(turned, rng.uniform(0.6, 1.7) * any_way(rng), turned * _noise(0.1, rng))
            tint = _gain(behind.picture, _skin(rng) * rng.uniform(0.6, 1))
        behind, crowded, wrinkled = behind.moved(place), rng.random() < 0.45, rng.random() < 0.65
        trinket = _any(self._trinkets, rng) if rng.random() < 0.3 else None
        gloom = (*[rng.uniform(0, 0.25)] * 3, 1) if rng.random() < 0.15 else None  # dark clothes
        slip = _either(rng, 0.45, 0.006, _either(rng, 0.6, 0.018, 0.09))
        then = view.of(Affine(1 + _noise(slip, rng), _noise(slip, rng), _noise(slip / 2, rng)))
        gain = _gain(palm.picture, _skin(rng)) if recolour else None

        def seen(palm_view: Affine, ground_view: Affine) -> Any:
            skin, back = _times(palm.seen(palm_view, SIZE), gain), _times(ground.seen(ground_view, SIZE), gloom)
            skin = _times(skin, wrinkles.seen(palm_view, SIZE), 1 / 128) if wrinkled else skin
            skin = _worn(skin, trinket.seen(palm_view, SIZE)) if trinket else skin
            return _over(_over(back, _times(behind.seen(ground_view, SIZE), tint)) if crowded else back, skin)

        moved = _noise(_either(rng, 0.45, 0.01, rng.uniform(0.05, 0.4)), rng)
        return seen(view, view), seen(then, then.of(Affine(1, moved)))

    def _painter(self, still: Still, under: Any, recolour: bool, rng: Generator) -> Any:
        """A function that lays this hand and its shadow on a palm, and says what they cover."""
        gain, (_, finger, shadow, height, _) = None, still
        if recolour or rng.random() < 0.4:  # hardest of all is a finger of the palm's own colour
            lit = _either(rng, 0.5, rng.normal(0.97, 0.1), rng.uniform(0.45, 1.5))  # or of its shadow's, or brighter
            gain = _gain(finger.picture, under * lit if rng.random() < 0.65 else _skin(rng))
        wrinkles = _any(self._wrinkles, rng) if rng.random() < 0.5 else None
        sun = Affine(1, any_way(rng) * rng.uniform(0.3, 1.2) * (height + 0.04))
        darkness = min(rng.uniform(-0.2, 4), 1) * (1 if shadow else rng.uniform(0.2, 0.5))
        softness = self.lens.pixels_a_palm * (rng.uniform(0, 0.25) ** 2 if shadow else rng.uniform(0.01, 0.06))

        streak = _streak(self.lens.pixels_a_palm * rng.uniform(0.2, 0.6) ** 2, rng) if rng.random() < 0.16 else None

        def paint(palm: Picture, view: Affine, there: bool = True) -> tuple[Picture, Picture]:
            hand = _times(finger.seen(view, SIZE), gain if there else (0, 0, 0, 0))
            hand = _times(hand, wrinkles.seen(view, SIZE), 1 / 128) if wrinkles else hand
            hand = hand if streak is None else cv2.filter2D(hand, -1, streak)
            cast = shadow.seen(view, SIZE) if shadow else finger.seen(view.of(sun), SIZE)[..., 3]
            shade: Any = cv2.convertScaleAbs(cv2.GaussianBlur(cast, (0, 0), softness + 0.2), alpha=max(darkness, 0))
            lit = _times(palm, cv2.cvtColor(~shade, cv2.COLOR_GRAY2BGRA), 1 / 255)
            return _over(lit, hand), np.asarray(cv2.merge([hand[..., 3], shade]), np.uint8)

        return paint


def _labelled(pictures: Picture, still: Still, view: Affine, cover: Any) -> Example:
    places = view(np.array([still.palm.joints, still.hand.joints if still.draws else NO_JOINTS]))
    joints = np.stack([places.real, places.imag], 1)
    cells = cv2.resize(cover, None, fx=1 / STRIDE, fy=1 / STRIDE, interpolation=cv2.INTER_AREA)
    return Example(pictures, joints, still.height, np.minimum(cells / [255, 60], 1).reshape(-1, 2).T)


def _streak(length: float, rng: Generator) -> Any:
    """The blur of a hand that moves so many pixels while the shutter is open."""
    reach, way = int(length / 2) + 1, any_way(rng)
    line = np.arange(-reach, reach + 1)
    along = (line + 1j * line[:, None]) * way
    kernel = (1 - np.abs(along.imag)).clip(0, 1) * (length / 2 + 0.5 - np.abs(along.real)).clip(0, 1)
    return kernel / kernel.sum()


def _blurred(picture: Picture, memory: Picture, lens: Lens, rng: Generator) -> Picture:
    """What lenses and compression do to both. The light and the grain come later, anew at each use."""
    same, both = memory is picture, cv2.cvtColor(np.vstack([picture, memory]), cv2.COLOR_BGRA2BGR)
    if rng.random() < 0.1:  # the palm moves, or the focus hunts
        blur = rng.uniform(0.01, 0.25, 2) ** 2 * lens.pixels_a_palm + 0.3
        both[:SIZE] = cv2.GaussianBlur(both[:SIZE], (0, 0), blur[0], sigmaY=blur[1])
    unsharp = _either(rng, 0.7, rng.uniform(-1.2, 0), rng.uniform(0, 0.9))
    both = _mixed(both, cv2.GaussianBlur(both, (0, 0), rng.uniform(0.7, 1.3)), unsharp)
    if rng.random() < 0.25:
        quality = cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 96))
        both = np.asarray(cv2.imdecode(cv2.imencode(".jpg", both, quality)[1], cv2.IMREAD_COLOR))
    pair = np.dstack([both[:SIZE], both[:SIZE] if same else both[SIZE:]])
    if rng.random() < 0.05:  # the picture ends here, and its edge is repeated
        side, edge = np.rot90(pair, rng.integers(4)), rng.integers(1, SIZE // 3)
        side[:edge] = side[edge]
    return pair.transpose(2, 0, 1)


def _any(choices: Sequence[T], rng: Generator) -> T:
    return choices[rng.integers(len(choices))]


def _either(rng: Generator, chance: float, this: float, that: float) -> float:
    return this if rng.random() < chance else that


def _noise(spread: float, rng: Generator) -> complex:
    return complex(*rng.normal(0, spread, 2))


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


def _worn(skin: Picture, trinket: Picture) -> Any:
    return _over(skin, _times(trinket, cv2.merge([skin[..., 3]] * 4), 1 / 255))


def _mixed(a: Any, b: Any, share_of_b: float) -> Any:
    return cv2.addWeighted(a, 1 - share_of_b, b, share_of_b, 0)
