"""The pieces that training pictures are put together from: rendered layers, real cut-outs and grounds.

Places are complex numbers, y down. A place on the palm is in palm lengths from its centre, fingers up.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ladon.models.fingertip import CANVAS, MIDDLE, PIXELS_A_PALM, Picture
from ladon.training.tracker.puppet import blotches

_GROUNDS = 1500


@dataclass(frozen=True)
class View:
    """Takes a place to a pixel: mirrored or not, then turned and scaled, then shifted."""

    factor: complex
    offset: complex
    mirrored: bool = False

    def __call__(self, place: complex) -> complex:
        return self.factor * self.flipped(place) + self.offset

    def flipped(self, place: complex) -> complex:
        return -place.conjugate() if self.mirrored else place

    def moved(self, by: complex, turned: complex = 1) -> "View":
        """The same view of a thing that was turned about the origin, and then moved."""
        return View(self.factor * (turned.conjugate() if self.mirrored else turned), self(by), self.mirrored)


@dataclass(frozen=True)
class Sprite:
    picture: Picture
    origin: complex = MIDDLE
    unit: complex = PIXELS_A_PALM
    """A place is at the pixel ``origin + unit * place``."""

    def seen(self, view: View, size: int) -> Picture:
        zero, x, y = (view((pixel - self.origin) / self.unit) for pixel in (0, 1, 1j))
        x, y = x - zero, y - zero
        matrix = np.array([[x.real, y.real, zero.real], [x.imag, y.imag, zero.imag]])
        return cv2.warpAffine(self.picture, matrix, (size, size), borderMode=cv2.BORDER_REPLICATE)  # type: ignore[return-value]

    def halved(self) -> "Sprite":
        small = cv2.resize(self.picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return Sprite(np.asarray(small, np.uint8), (self.origin - 0.5 - 0.5j) / 2, self.unit / 2)


def real_palms(cutouts: Path) -> list[Sprite]:
    hands = _cut_outs(cutouts / "palms")
    return [Sprite(picture, at[0] + 0.57 * (at[9] - at[0]), 1j * (at[9] - at[0])) for picture, at in hands]


def real_pointers(cutouts: Path) -> list[Sprite]:
    """Each has its tip at the origin and points along x."""
    hands = _cut_outs(cutouts / "pointers")
    return [Sprite(picture, at[8], (at[8] - at[0]) * abs((at[9] - at[0]) / (at[8] - at[0]))) for picture, at in hands]


def grounds(cutouts: Path, rng: Generator) -> list[Sprite]:
    """Half are pieces of photographs, and half are made up."""
    photos = [_read(path) for path in sorted((cutouts / "grounds").glob("*.jpg"))]
    pictures = [_piece_of(photos, rng) if photos and number % 2 else _made_up(rng) for number in range(_GROUNDS)]
    return [Sprite(np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA), np.uint8)) for picture in pictures]


def wrinkles(rng: Generator) -> list[Sprite]:
    """Creases, veins and patches of shade, to multiply skin by. 128 leaves it as it is."""
    sprites = []
    along = np.linspace(0, 1, 12)[:, None]
    for _ in range(_GROUNDS // 3):
        lines = np.zeros((CANVAS, CANVAS))
        for _ in range(rng.integers(0, 22)):
            a, b, c = rng.uniform(20, CANVAS - 20, 2) + rng.normal(0, rng.choice([5, 18]), (3, 2))
            curve = ((1 - along) ** 2 * a + 2 * along * (1 - along) * b + along**2 * c).astype(np.int32)
            cv2.polylines(
                lines, [curve], False, [rng.uniform(-0.1, 0.55) * rng.random()], int(rng.choice([1, 1, 2, 4]))
            )
        lines = cv2.GaussianBlur(lines, (0, 0), rng.uniform(0.5, 1.3))[..., None] * np.array([1, 1, 0.75])
        gain = np.clip(128 * (1 - lines + blotches(rng, CANVAS, rng.uniform(0, 0.1))), 0, 255).astype(np.uint8)
        sprites.append(Sprite(np.dstack([gain, np.full((CANVAS, CANVAS), 128, np.uint8)])))
    return sprites


def _cut_outs(folder: Path) -> list[tuple[Picture, list[complex]]]:
    hands = []
    for path in sorted(folder.glob("*.png")):
        picture = _read(path).copy()
        picture[..., :3] = picture[..., :3] * (picture[..., 3:] / 255)
        hands.append((picture, [complex(*joint) for joint in json.loads(path.with_suffix(".json").read_bytes())]))
    return hands


def _read(path: Path) -> Picture:
    return np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED), np.uint8)


def _piece_of(photos: list[Picture], rng: Generator) -> Picture:
    areas = np.array([photo.size for photo in photos]) ** 0.75
    photo = photos[rng.choice(len(photos), p=areas / areas.sum())]
    side = max(int(min(*photo.shape[:2], 400) * rng.uniform(0.3, 1)), 1)
    top, left = (rng.integers(length - side + 1) for length in photo.shape[:2])
    piece = cv2.resize(photo[top : top + side, left : left + side, :3], (CANVAS, CANVAS), interpolation=cv2.INTER_AREA)
    return np.ascontiguousarray(np.rot90(piece, rng.integers(4)), np.uint8)


def _made_up(rng: Generator) -> Picture:
    """A plain or busy ground, often the colour of skin or wood, as tables and faces are."""

    def colour() -> list[float]:
        tint = np.array([0.5, 0.7, 1]) if rng.random() < 0.4 else np.ones(3)
        return list(np.clip(tint * rng.uniform(0.03, 1.1) + rng.normal(0, 0.06, 3), 0, 1) * 255)

    ground = np.tile(colour(), (CANVAS, CANVAS, 1))
    for _ in range(rng.choice([0, 0, 1, 3, 9])):
        box = (rng.uniform(0, CANVAS, 2).tolist(), rng.uniform(2, 90, 2).tolist(), rng.uniform(0, 180))
        cv2.fillConvexPoly(ground, cv2.boxPoints(box).astype(np.int32), colour())
    blurred = cv2.GaussianBlur(ground, (0, 0), rng.uniform(0.5, 3))
    return np.clip(blurred * (1 + blotches(rng, CANVAS, rng.uniform(0, 0.4) ** 2)), 0, 255).astype(np.uint8)
