"""A photograph of a pointing hand that faces the camera, moved over a plain ground."""

from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from ladon.vision.frames.frame import Frame


def pointing_hand(lefts, steps):
    """Frames, 15 a second, in which the photograph goes from each of these places to the next."""
    hand = cv2.imread(str(Path(__file__).parent / "vision/counting/1_01000_1.jpg"))
    ground, frames = np.full((300, 640, 3), hand.mean(axis=(0, 1)), np.uint8), []
    for left in np.concatenate([np.linspace(start, end, steps) for start, end in pairwise(lefts)]).astype(int):
        frames.append(Frame(ground.copy(), len(frames) / 15))
        frames[-1].image[30:270, left : left + 320] = hand
    return frames
