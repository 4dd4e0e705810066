"""What moved between two frames, and which way."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from ladon.vision.frames.frame import Image

Floats = NDArray[np.float32]

WORKING_PIXELS = 192 * 144
"""Fingers still show at this size, and it averages a sensor's noise away."""
NOISE = 5
"""A pixel that changes by less, out of 255, has not moved."""
CLEAR_CHANGE = 20
SLOWEST = 0.3
"""In pixels a frame. Below it, flow is noise and fidgeting."""
FEWEST_CHANGED = 12


@dataclass(frozen=True)
class Step:
    """The pixels that moved on the way to ``image``."""

    image: Image
    start: float
    end: float
    places: Floats
    """n x 2, as x and y."""
    flows: Floats
    """n x 2: how far each came."""
    weights: Floats
    """From 0 to 1: how clearly each changed."""

    @cached_property
    def stir(self) -> float:
        """All the motion, whichever way."""
        return float(self.weights @ np.linalg.norm(self.flows, axis=1))

    @cached_property
    def inflow(self) -> float:
        """The part of it that goes towards the middle of the picture: negative as hands leave."""
        inwards = np.array(self.image.shape[1::-1]) / 2 - self.places
        inwards /= np.linalg.norm(inwards, axis=1, keepdims=True) + 1
        return float(self.weights @ (inwards * self.flows).sum(axis=1))


def working_size(image: Image) -> tuple[int, int]:
    height, width = image.shape[:2]
    scale = (WORKING_PIXELS / (width * height)) ** 0.5
    return int(np.clip(round(width * scale), 64, 432)), int(np.clip(round(height * scale), 64, 432))


class MotionMeter:
    """For one stream, as it keeps OpenCV's buffers."""

    def __init__(self) -> None:
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
        self._flow.setFinestScale(0)
        self._flow.setVariationalRefinementIterations(0)

    def step(self, before: Image, after: Image, start: float, end: float) -> Step:
        before = _in_the_light_of(after, before)
        if np.count_nonzero(_change(before, after) > 2 * NOISE) < FEWEST_CHANGED:
            nowhere = np.zeros((0, 2), np.float32)
            return Step(after, start, end, nowhere, nowhere, nowhere[:, 0])
        flow = -self._flow.calc(_grey(after), _grey(before), None)  # type: ignore[call-overload]
        shake = np.median(flow[::4, ::4].reshape(-1, 2), axis=0)
        flow -= shake
        change = _change(shifted(before, shake), after)
        rows, columns = np.nonzero((change > NOISE) & (cv2.magnitude(*cv2.split(flow)) > SLOWEST))
        weights = np.minimum((change[rows, columns].astype(np.float32) - NOISE) / CLEAR_CHANGE, 1)
        places = np.column_stack([columns, rows]).astype(np.float32)
        return Step(after, start, end, places, flow[rows, columns], weights)


def _in_the_light_of(model: Image, image: Image) -> Image:
    """Undo a flickering lamp, or the camera's exposure answering the hands."""
    gain = np.median((model[::4, ::4] + 1.0) / (image[::4, ::4] + 1.0))
    return np.asarray(cv2.convertScaleAbs(image, alpha=float(gain)))


def _change(before: Image, after: Image) -> Image:
    blue, green, red = cv2.split(cv2.absdiff(before, after))
    return np.asarray(cv2.max(cv2.max(blue, green), red))


def _grey(image: Image) -> Image:
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY))


def shifted(image: Image, by: Floats) -> Image:
    size = image.shape[1], image.shape[0]
    return np.asarray(cv2.warpAffine(image, np.column_stack([np.eye(2), by]), size, borderMode=cv2.BORDER_REPLICATE))
