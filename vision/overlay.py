"""Painting what the watcher saw onto the frames. It runs no model, so a recorded track can be painted again."""

from collections import deque
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ladon.datasets.strokes import Strokes
from ladon.vision.drawing import Observation
from ladon.vision.frames.crops import Points
from ladon.vision.frames.frame import Image
from ladon.vision.hands.hand import BONES, INDEX_KNUCKLE, LITTLE_KNUCKLE, WRIST

Colour = tuple[int, int, int]
PALM: Colour = (233, 180, 86)
DRAWER: Colour = (0, 159, 230)
INK: Colour = (66, 228, 240)
WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)

_LONGEST_TRAIL = 2000
_FONT = cv2.FONT_HERSHEY_SIMPLEX


class Overlay:
    """Blue is the palm, orange the drawing hand, yellow the ink. The corner shows the last finished drawing."""

    def __init__(self) -> None:
        self._trail: deque[Points | None] = deque(maxlen=_LONGEST_TRAIL)
        self._finished: Strokes = []

    def paint(self, image: Image, observation: Observation) -> Image:
        """A painted copy of a frame. Give the frames in order."""
        canvas = image.copy()
        pen = max(1, round(max(image.shape[:2]) / 640))
        for joints, colour in ((observation.palm, PALM), (observation.drawer, DRAWER)):
            if joints is not None:
                for bone in BONES:
                    _line(canvas, joints[list(bone), :2], colour, pen)
        self._paint_trail(canvas, observation, pen)
        if observation.tip is not None:
            centre = (round(observation.tip[0]), round(observation.tip[1]))
            colour, thickness = (INK, cv2.FILLED) if observation.touching else (WHITE, pen)
            cv2.circle(canvas, centre, 5 * pen, colour, thickness, cv2.LINE_AA)
        if observation.finished:
            self._finished = observation.finished.strokes
        if self._finished:
            _paint_inset(canvas, self._finished, pen)
        state = "touching" if observation.touching else (observation.trouble or "").replace("_", " ")
        caption = f"{observation.t:.2f} s  {state}"
        for colour, thickness in ((BLACK, 3 * pen), (WHITE, pen)):
            cv2.putText(canvas, caption, (8 * pen, 20 * pen), _FONT, pen / 2, colour, thickness, cv2.LINE_AA)
        return canvas

    def _paint_trail(self, canvas: Image, observation: Observation, pen: int) -> None:
        """The ink is kept relative to the palm, so that it moves with the hand."""
        if not observation.busy and not observation.touching:
            self._trail.clear()
            return
        basis = np.eye(3)
        if observation.palm is not None:
            basis = np.column_stack([observation.palm[[WRIST, INDEX_KNUCKLE, LITTLE_KNUCKLE]], np.ones(3)])
        inked = observation.touching and observation.tip is not None
        self._trail.append(np.append(observation.tip or (0, 0), 1) @ np.linalg.pinv(basis) if inked else None)
        for start, end in pairwise(self._trail):
            if start is not None and end is not None:
                _line(canvas, np.array([start, end]) @ basis[:, :2], INK, 2 * pen)


def _paint_inset(canvas: Image, strokes: Strokes, pen: int) -> None:
    side = min(canvas.shape[:2]) // 4
    left = canvas.shape[1] - side
    canvas[:side, left:] = WHITE
    lines = [np.array(stroke)[:, :2] for stroke in strokes]
    low, high = np.vstack(lines).min(axis=0), np.vstack(lines).max(axis=0)
    scale = 0.8 * side / max(float((high - low).max()), 1e-9)
    for line in lines:
        placed = (line - (low + high) / 2) * scale + [left + side / 2, side / 2]
        _line(canvas, np.vstack([placed[:1], placed]), BLACK, 2 * pen)


def _line(canvas: Image, points: ArrayLike, colour: Colour, thickness: int) -> None:
    cv2.polylines(canvas, [np.round(np.asarray(points)).astype(np.int32)], False, colour, thickness, cv2.LINE_AA)
