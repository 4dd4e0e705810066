"""MediaPipe's two hand networks, run on crops of our choosing. Nothing else knows their tensors.

The files are read from the installed mediapipe package and run by LiteRT. MediaPipe's own graph is
not used: it drops a hand that overlaps another, which is the one case that matters here.
"""

import importlib.util
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

from ladon.vision.frames.crops import Crop
from ladon.vision.frames.frame import Image
from ladon.vision.hands.hand import Hand

DETECTOR, DETECTOR_SIZE = "palm_detection/palm_detection_full.tflite", 192
LANDMARKS, LANDMARKS_SIZE = "hand_landmark/hand_landmark_full.tflite", 224

# The centre of each of the detector's boxes: two for each cell of a fine grid, six for each of a coarse one.
_ANCHORS = np.array(
    [
        [(x + 0.5) * stride, (y + 0.5) * stride]
        for stride, boxes in ((8, 2), (16, 6))
        for y in range(DETECTOR_SIZE // stride)
        for x in range(DETECTOR_SIZE // stride)
        for _ in range(boxes)
    ],
    np.float32,
)

_per_thread = threading.local()
_loading = threading.Lock()


def detect_palms(image: Image, region: Crop, threshold: float = 0.4) -> list[Crop]:
    """A crop round each hand that the palm detector sees in a region, surest first."""
    boxes, logits = _run(DETECTOR, region.cut(image, DETECTOR_SIZE))
    likely = np.flatnonzero(logits[:, 0] > np.log(threshold / (1 - threshold)))
    likely = likely[np.argsort(-logits[likely, 0])]
    centres, sides = boxes[likely, :2] + _ANCHORS[likely], boxes[likely, 2:4].max(axis=1)
    ups = boxes[likely, 8:10] - boxes[likely, 4:6]  # wrist to middle knuckle
    crops = []
    left = np.ones(len(likely), bool)
    while left.any():
        best = int(left.argmax())
        same = left & (np.linalg.norm(centres - centres[best], axis=1) <= 0.4 * abs(sides[best]))
        left &= ~same
        centre, side, up = centres[same].mean(axis=0), float(sides[same].mean()), ups[same].mean(axis=0)
        middle = centre + up / max(float(np.hypot(*up)), 1e-6) * side / 2
        start, end = region.to_picture(np.array([middle, middle + up]), DETECTOR_SIZE)
        crops.append(Crop(start, 2.6 * side * region.side / DETECTOR_SIZE, end - start))
    return crops


def read_hand(image: Image, crop: Crop) -> Hand:
    """The joints of the hand that fills a crop, fingers up. With no hand there, its presence is low."""
    joints, presence, _, world = _run(LANDMARKS, crop.cut(image, LANDMARKS_SIZE))
    joints, world = joints.reshape(21, 3), world.reshape(21, 3)
    scale = crop.side / LANDMARKS_SIZE
    points = np.column_stack([crop.to_picture(joints[:, :2] - 0.5, LANDMARKS_SIZE), joints[:, 2] * scale])
    world[:, :2] = world[:, :2] @ crop.affine(LANDMARKS_SIZE).matrix[:, :2].T / scale
    return Hand(points.astype(np.float32), world, float(presence[0]))


def _run(name: str, cut: Image) -> list[NDArray[np.float32]]:
    network = _network(name)
    tensor = cv2.cvtColor(cut, cv2.COLOR_BGR2RGB).astype(np.float32)
    tensor *= _gain(cut) / 255
    network.set_tensor(network.get_input_details()[0]["index"], np.minimum(tensor, 1, out=tensor)[None])
    network.invoke()
    return [network.get_tensor(output["index"])[0] for output in network.get_output_details()]


def _gain(cut: Image) -> float:
    """How much to brighten a crop. The networks lose hands in dim rooms, dark hands first."""
    quarter = len(cut) // 4
    bright = float(np.percentile(cut[quarter:-quarter:8, quarter:-quarter:8].max(axis=2), 90))
    return min(max(200 / max(bright, 1), 1), 4)


def _network(name: str) -> Any:
    """This thread's interpreter for a model: one cannot be shared between threads."""
    networks = _per_thread.__dict__
    if name not in networks:
        package = importlib.util.find_spec("mediapipe")  # importing it would take a second and need libGL
        if package is None or package.origin is None:
            raise ModuleNotFoundError("mediapipe 0.10.21 is not installed", name="mediapipe")
        content = (Path(package.origin).parent / "modules" / name).read_bytes()
        with _loading, _silenced():
            network = Interpreter(model_content=content, num_threads=1)
            network.allocate_tensors()
        networks[name] = network
    return networks[name]


@contextmanager
def _silenced() -> Iterator[None]:
    """LiteRT announces its CPU delegate on standard error, from C++, with no setting to stop it."""
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
