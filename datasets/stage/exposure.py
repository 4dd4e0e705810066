"""What a cheap camera makes of a rendered layer: a slow shutter, a soft lens, the light that there is, and grain."""

from collections.abc import Iterable, Iterator
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from ladon.datasets.stage.renderer import Picture
from ladon.datasets.stage.scene import Scene


class Exposure:
    def __init__(self, size: tuple[int, int], light: float, noise: float, smear: float, rng: Generator) -> None:
        self._light, self._smear, self._rng = light, smear, rng
        self._grain = rng.normal(0, noise, (size[1] + 32, size[0] + 32, 3)).astype(np.float32)
        self._before: Any = None

    def of(self, sharp: Any) -> Picture:
        """The next frame in BGR, from one in RGB."""
        before, self._before = sharp if self._before is None else self._before, sharp
        blurred = cv2.GaussianBlur(cv2.addWeighted(sharp, 1 - self._smear, before, self._smear, 0), (0, 0), 0.7)
        top, left = self._rng.integers(0, 32, 2)
        grain = self._grain[top : top + sharp.shape[0], left : left + sharp.shape[1]]
        exposed = cv2.addWeighted(blurred, self._light, grain, 1, -0.5, dtype=cv2.CV_8U)
        return np.asarray(cv2.cvtColor(exposed, cv2.COLOR_RGB2BGR), np.uint8)


def spoiled(images: Iterable[Any], count: int, scene: Scene) -> Iterator[Picture]:
    """So many frames with the scene's flicker, hunting focus and repeats."""
    bands, crawl, middle = np.random.default_rng(scene.seed + 3).uniform([2.5, 0.5, 0.4], [4, 3, 0.6])
    rows, shown = np.linspace(0, 2 * np.pi * bands, scene.height)[:, None, None], (-1, np.empty(0, np.uint8))
    for number, image in enumerate(images):
        if scene.flicker:
            image = cv2.convertScaleAbs(image * (1 + scene.flicker * np.sin(rows + crawl * number)))
        if scene.refocus and (hunting := 1 - abs(number - middle * count) / scene.fps / 0.6) > 0:
            breath = cv2.getRotationMatrix2D((scene.width / 2, scene.height / 2), 0, 1 + 0.04 * hunting)
            image = cv2.GaussianBlur(cv2.warpAffine(image, breath, image.shape[1::-1]), (0, 0), scene.refocus * hunting)
        if (exposure := int(number * (scene.fresh / scene.fps or 1))) > shown[0]:
            shown = exposure, image
        yield shown[1]


def laid_on(ground: Any, layer: Picture) -> Any:
    """A rendered layer over a backdrop, in RGB from 0 to 255."""
    clear = cv2.multiply(ground, cv2.cvtColor(~layer[..., 3], cv2.COLOR_GRAY2RGB), dtype=cv2.CV_32F)
    return cv2.add(clear, cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB), dtype=cv2.CV_32F)
