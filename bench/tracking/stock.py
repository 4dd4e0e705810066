"""Stock MediaPipe, two hands and the full model: the baseline that benchmarks run beside our tracker."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import cv2
import numpy as np

from ladon.vision.frames.crops import Points
from ladon.vision.frames.frame import Image


@contextmanager
def stock_hands(still: bool = False) -> Iterator[Callable[[Image], list[Points]]]:
    """A function from each frame of one stream, or from any still picture, to the joints of its hands."""
    import mediapipe

    with mediapipe.solutions.hands.Hands(static_image_mode=still, max_num_hands=2, model_complexity=1) as hands:

        def find(image: Image) -> list[Points]:
            found = hands.process(cv2.cvtColor(image, cv2.COLOR_BGR2RGB)).multi_hand_landmarks or []
            height, width = image.shape[:2]
            return [np.array([[at.x * width, at.y * height] for at in hand.landmark], np.float32) for hand in found]

        yield find
