"""Films a photograph of a real pointing hand moving over a photograph of a real palm.

The skin and the creases are real, which the stage's are not. The motion is the stage's, the hands are flat and rigid,
and the shadow is painted, so habits of pose have no effect here. Places are complex numbers.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ladon.datasets.errors import NotFound
from ladon.datasets.stage.clip_files import Filmed, truth_of
from ladon.datasets.stage.scene import Scene
from ladon.datasets.stage.space import Array

PALM_LENGTH = 0.1
"""Metres from the wrist to the middle knuckle."""


class Collage:
    def __init__(self, cutouts: Path) -> None:
        """The folder has ``palms/`` and ``pointers/``, each picture with its 21 joints in a JSON file beside it.

        A pointer is cut out, and so may a palm be: it is then laid on one of ``grounds/``.
        """
        self._palms, self._pointers, self._grounds = (
            sorted(path for path in (cutouts / folder).glob("*") if path.suffix in (".jpg", ".png"))
            for folder in ("palms", "pointers", "grounds")
        )
        if not (self._palms and self._pointers):
            raise NotFound(f"{cutouts}: no pictures in palms/ or in pointers/; `ladon stage cutouts` makes them")

    def film(self, path: Array, scene: Scene) -> Iterator[Filmed]:
        rng = np.random.default_rng(scene.seed + 2)
        size, metre = (scene.width, scene.height), 0.9 * scene.zoom * scene.width / scene.distance
        length = PALM_LENGTH * metre
        palm, palm_joints = _scaled(
            self._palms[rng.integers(len(self._palms))], scene.left_palm, length * scene.palm_scale
        )
        pointer = self._pointers[rng.integers(len(self._pointers))]
        hand, joints = _scaled(pointer, scene.left_drawer, 0.9 * length * scene.drawer_scale)
        palm = self._grounded(palm, scene.seed)
        centre = 0.42 * palm_joints[0] + 0.58 * palm_joints[[5, 9, 13, 17]].mean()
        up, pointing = (way / abs(way) for way in (palm_joints[9] - palm_joints[0], joints[8] - joints[0]))
        home = complex(*(np.array(size) * rng.uniform(0.42, 0.58, 2)))
        arm = np.exp(-1j * np.radians(scene.approach))  # from the palm's fingers to where the arm lies
        sun, sleeve = 0.8 * np.exp(1j * rng.uniform(0, 7)), rng.uniform(20, 200, 3)
        rates, phases = scene.haste * rng.uniform(0.08, 0.45, (2, 4)), rng.uniform(0, 7, (2, 4))
        grain = rng.normal(0, scene.noise, (size[1] + 32, size[0] + 32, 3)).astype(np.int16)
        roll, before = np.exp(1j * rng.uniform(-0.5, 0.5)), None
        for number, row in enumerate(path):
            drift = np.sin(2 * np.pi * rates * number / scene.fps + phases).mean(0) * 1.4
            at, turned = home + complex(*drift[:2]) * scene.sway * metre, roll * np.exp(4j * drift[2] * scene.sway)
            image = cv2.warpAffine(palm, _placing(centre, at, turned), size, borderMode=cv2.BORDER_REPLICATE)
            offset, height = complex(row[1], row[0]), row[2]
            tip = at + offset * up * turned * metre
            swing = np.exp(1j * (0.05 * drift[3] - 2.5 * (offset / arm).imag))  # sideways strokes come from the wrist
            factor = -arm * up * turned * swing / pointing * scene.distance / (scene.distance - height)
            moved = (joints - joints[8]) * factor + tip
            layer = _sleeved(cv2.warpAffine(hand, _placing(joints[8], tip, factor), size), moved, sleeve)
            image = _shaded_and_covered(image, layer, sun * (height + 0.004) * metre)
            image, before = (
                cv2.addWeighted(image, 1 - scene.smear, image if before is None else before, scene.smear, 0),
                image,
            )
            top, left = rng.integers(0, 32, 2)
            noise = grain[top : top + size[1], left : left + size[0]]
            exposed = np.asarray(cv2.addWeighted(image, scene.light, noise, 1, 0, dtype=cv2.CV_8U), np.uint8)
            yield exposed, truth_of(row, _pairs((palm_joints - centre) * turned + at), _pairs(moved))

    def _grounded(self, palm: Any, seed: int) -> Any:
        if palm.shape[2] == 3:
            return palm
        ground = (
            read_image(self._grounds[seed % len(self._grounds)]) if self._grounds else np.full((1, 1, 3), 128, np.uint8)
        )
        alpha = palm[..., 3:] / 255
        return (palm[..., :3] * alpha + cv2.resize(ground, palm.shape[1::-1]) * (1 - alpha)).astype(np.uint8)


def read_image(path: Path) -> Any:
    return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)


def _scaled(path: Path, mirrored: bool, length: float) -> tuple[Any, Any]:
    """A picture at this palm length in pixels, and its joints."""
    image, joints = read_image(path), np.array(json.loads(path.with_suffix(".json").read_bytes())) @ [1, 1j]
    if mirrored:
        image, joints = cv2.flip(image, 1), image.shape[1] - 1 - joints.conj()
    scale = length / abs(joints[9] - joints[0])
    method = cv2.INTER_AREA if scale < 2 else cv2.INTER_CUBIC
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=method), joints * scale


def _placing(start: complex, end: complex, factor: complex) -> Array:
    """The affine map that turns and scales by ``factor``, and takes ``start`` to ``end``."""
    offset = end - factor * start
    return np.array([[factor.real, -factor.imag, offset.real], [factor.imag, factor.real, offset.imag]])


def _sleeved(layer: Any, joints: Any, colour: Array) -> Any:
    forearm = joints[0] - joints[9]
    cuff, beyond = _pairs(joints[0] + np.array([0.75, 9]) * forearm).round().astype(int).tolist()
    return cv2.line(layer, cuff, beyond, [*colour, 255], round(0.85 * abs(forearm)), cv2.LINE_AA)


def _shaded_and_covered(image: Any, layer: Any, shadow: complex) -> Any:
    alpha = cv2.merge([layer[..., 3]] * 3)
    cast = cv2.blur(cv2.warpAffine(alpha, _placing(0, shadow, 1), image.shape[1::-1]), (9, 9))
    image = cv2.subtract(image, cv2.multiply(image, cast, scale=0.35 / 255))
    hand = cv2.multiply(layer[..., :3].copy(), alpha, scale=1 / 255)
    return cv2.add(cv2.multiply(image, ~alpha, scale=1 / 255), hand)


def _pairs(places: Any) -> Array:
    return np.column_stack([places.real, places.imag])
