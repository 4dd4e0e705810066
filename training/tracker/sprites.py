"""The pieces that training pictures are put together from: rendered layers, real cut-outs and grounds.

Places are complex numbers, y down. A place on the palm is in palm lengths from its centre, fingers up.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from ladon.datasets.stage.collage import read_image
from ladon.models.fingertip import Picture, Places
from ladon.vision.frames.affine import Affine, places
from ladon.vision.hands.palm_plane import FLAT_PALM, RIGID, framing

SPRITE, PIXELS_A_PALM = 176, 48
OF_PIXELS = Affine(1 / PIXELS_A_PALM, -SPRITE / 2 / PIXELS_A_PALM * (1 + 1j))
"""To places, from a sprite of that size with the palm in its middle."""
NO_JOINTS = np.full(21, complex(np.nan, np.nan))
_GROUNDS, _HEAD = 2000, 120


@dataclass(frozen=True)
class Sprite:
    picture: Picture
    """A hand's is BGRA, with the colours already multiplied by alpha."""
    place: Affine
    """From its pixels."""
    joints: Places = field(default_factory=NO_JOINTS.copy)

    def seen(self, view: Affine, size: int) -> Any:
        matrix = view.of(self.place).matrix
        return cv2.warpAffine(self.picture, matrix, (size, size), borderMode=cv2.BORDER_REPLICATE)

    def moved(self, by: Affine) -> "Sprite":
        return Sprite(self.picture, by.of(self.place), by(self.joints))

    def halved(self) -> "Sprite":
        small = cv2.resize(self.picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return Sprite(np.asarray(small, np.uint8), self.place.of(Affine(2, 0.5 + 0.5j)), self.joints)


class Still(NamedTuple):
    """A finger over a palm, in layers, so that any finger can be laid over any palm."""

    palm: Sprite
    hand: Sprite
    shade: Sprite | None
    """The share of the palm's light that the hand's shadow takes. Without it, the hand's outline is its shadow."""
    height: float
    """Of the tip over the skin, in palm lengths."""
    draws: bool = True
    """False for an open hand, which has no drawing finger."""


def flat_palm(joints: Places) -> Places:
    """For a palm seen from straight above: the standard palm's rigid joints, laid over its own.

    The networks are taught these points on the skin. A hand's true joints would bend the plane by its build.
    """
    fits = [np.column_stack([own, np.ones(len(RIGID))]) for own in (places(FLAT_PALM), places(FLAT_PALM).conj())]
    fits = [terms @ np.linalg.lstsq(terms, joints[RIGID], rcond=None)[0] for terms in fits]
    return np.asarray(min(fits, key=lambda fit: float(np.abs(fit - joints[RIGID]).sum())))


def cut_outs(folder: Path) -> list[Sprite]:
    """Real hands, each framed as a palm."""
    hands = []
    for path in sorted(folder.glob("*.png")):
        picture, joints = read_image(path), np.array(json.loads(path.with_suffix(".json").read_bytes())) @ [1, 1j]
        picture[..., :3] = picture[..., :3] * (picture[..., 3:] / 255)
        if folder.name == "palms":
            joints[RIGID] = flat_palm(joints)
        hands.append(Sprite(picture, Affine(), joints).moved(framing(joints)))
    return hands


def faces(folder: Path) -> list[Sprite]:
    """Heads cut out as ovals, about two palms long. A camera at the table nearly always has one behind the hands."""
    photos = (read_image(path)[..., :3] for path in sorted(folder.glob("*.jpg")))
    heads = (cv2.resize(photo, (_HEAD, _HEAD), interpolation=cv2.INTER_AREA) for photo in photos)
    oval = np.abs(np.add.outer(*np.outer([1j, 1.2], np.linspace(-1, 1, _HEAD)))) < 0.95
    place = OF_PIXELS.of(Affine(1, (SPRITE - _HEAD) / 2 * (1 + 1j)))
    return [Sprite(np.asarray(cv2.cvtColor(head, cv2.COLOR_BGR2BGRA)) * oval[..., None], place) for head in heads]


def trinkets(grounds: list[Sprite], rng: Generator) -> list[Sprite]:
    """Bracelets, watches and cuffs at the wrist, and rings, plasters and marks anywhere."""
    sprites = []
    for ground in grounds[: _GROUNDS // 4]:
        mask = np.zeros((SPRITE, SPRITE), np.uint8)
        for kind in rng.choice(3, rng.integers(1, 4)):
            middle, thickness = SPRITE / 2 + PIXELS_A_PALM * rng.uniform(0.6, 1.1), int(rng.integers(1, 12))
            at, sides = rng.normal(SPRITE / 2, 25, 2).tolist(), rng.uniform(2, 14, 2).tolist()
            ends = cv2.ellipse2Poly((SPRITE // 2, int(middle) - 30), (45, 30), int(rng.normal(0, 15)), 30, 150, 8)
            if kind == 0:
                cv2.polylines(mask, [np.array(ends)], False, [255], thickness, cv2.LINE_AA)
            elif kind == 1:
                for bead in ends:
                    cv2.circle(mask, [int(x) for x in bead], thickness // 3 + 1, [255], -1, cv2.LINE_AA)
            else:
                cv2.ellipse(mask, (at, sides, rng.uniform(0, 180)), [255], -1, cv2.LINE_AA)
        sprites.append(Sprite((ground.picture * (mask[..., None] / 255)).astype(np.uint8), OF_PIXELS))
    return sprites


def grounds(folder: Path, rng: Generator) -> list[Sprite]:
    """Half are pieces of photographs, and half are made up."""
    photos = [read_image(path) for path in sorted(folder.glob("*.jpg"))]
    pictures = [_piece_of(photos, rng) if photos and number % 2 else _made_up(rng) for number in range(_GROUNDS)]
    return [Sprite(np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA)), OF_PIXELS) for picture in pictures]


def wrinkles(rng: Generator) -> list[Sprite]:
    """Creases, veins and patches of shade, to multiply skin by. 128 leaves it as it is."""
    sprites = []
    along = np.linspace(0, 1, 12)[:, None]
    for _ in range(_GROUNDS // 5):
        lines = np.zeros((SPRITE, SPRITE))
        for _ in range(rng.integers(0, 50)):
            a, b, c = rng.uniform(20, SPRITE - 20, 2) + rng.normal(0, rng.choice([4, 15]), (3, 2))
            curve = ((1 - along) ** 2 * a + 2 * along * (1 - along) * b + along**2 * c).astype(np.int32)
            cv2.polylines(lines, [curve], False, [rng.uniform(-0.1, 0.55) * rng.random()], int(rng.choice([1, 1, 3])))
        lines = cv2.GaussianBlur(lines, (0, 0), rng.uniform(0.5, 1.2))[..., None] * np.array([1, 1, 0.75])
        gain = np.clip(128 * (1 - lines + _blotches(rng, rng.uniform(0, 0.13))), 0, 255).astype(np.uint8)
        sprites.append(Sprite(np.dstack([gain, np.full((SPRITE, SPRITE), 128, np.uint8)]), OF_PIXELS))
    return sprites


def _piece_of(photos: list[Picture], rng: Generator) -> Picture:
    areas = np.array([photo.size for photo in photos]) ** 0.9
    photo = photos[rng.choice(len(photos), p=areas / areas.sum())]
    side = max(int(min(*photo.shape[:2], 500) * rng.uniform(0.3, 1)), 1)
    top, left = (rng.integers(length - side + 1) for length in photo.shape[:2])
    piece = cv2.resize(photo[top : top + side, left : left + side, :3], (SPRITE, SPRITE), interpolation=cv2.INTER_AREA)
    return np.ascontiguousarray(piece, np.uint8)


def _made_up(rng: Generator) -> Picture:
    """A plain or busy ground, often the colour of skin or wood, as tables and faces are; with folds and lettering."""

    def colour() -> list[float]:
        tint = np.array([0.55, 0.7, 1]) if rng.random() < 0.4 else np.ones(3)
        return list(np.clip(tint * rng.uniform(0.03, 1.1) + rng.normal(0, rng.choice([0.03, 0.15]), 3), 0, 1) * 255)

    ground = np.tile(colour(), (SPRITE, SPRITE, 1)).astype(np.uint8)
    for kind in rng.integers(4, size=rng.choice([0, 0, 1, 3, 9, 30])):
        at, sides = rng.integers(SPRITE, size=2).tolist(), (2 * 55 ** rng.random(2)).tolist()
        if kind == 0:
            cv2.putText(
                ground, f"{rng.integers(2**16):X}", at, 0, sides[0] / 40 + 0.3, colour(), int(sides[1] / 20) + 1
            )
        elif kind == 1:
            cv2.ellipse(ground, (at, sides, rng.uniform(0, 180)), colour(), int(rng.choice([-1, -1, 2])))
        else:
            cv2.fillConvexPoly(ground, cv2.boxPoints((at, sides, rng.uniform(0, 180))).astype(np.int32), colour())
    blurred = cv2.GaussianBlur(ground, (0, 0), rng.uniform(0.5, 2.5))
    return np.asarray(np.clip(blurred * (1 + _blotches(rng, rng.uniform(0, 0.5) ** 2)), 0, 255), np.uint8)


def _blotches(rng: Generator, strength: float) -> Any:
    """Smooth noise at three scales, mostly in brightness."""
    noises = (rng.normal(0, 1, (cells, cells, 1)) + rng.normal(0, 0.3, (cells, cells, 3)) for cells in (5, 16, 56))
    return sum(cv2.resize(noise, (SPRITE, SPRITE)) * rng.uniform(0, strength) for noise in noises)
