"""Where a hand may be, by what moves against its ground. It needs no skin colour, and the camera may move too."""

from dataclasses import dataclass

import cv2
import numpy as np

from ladon.vision.frames.crops import Crop, Points
from ladon.vision.frames.frame import Image

_SIZE = 160  # pixels on the longer side
_SLOWEST = 0.5  # pixels between the two pictures
_SMALLEST = 0.008  # of the picture


@dataclass(frozen=True)
class Mover:
    crop: Crop
    """Round the end of the arm, as if there were a hand."""
    colour: Points


def find_mover(before: Image, now: Image) -> Mover | None:
    """The largest thing that has moved between two frames."""
    scale = _SIZE / max(now.shape[:2])
    if min(now.shape[:2]) * scale < _SIZE / 4:
        return None
    old, small = (cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) for image in (before, now))
    greys = [cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) for image in (small, old)]
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM).calc(greys[0], greys[1], None)  # type: ignore[call-overload]
    speed = np.linalg.norm(flow - np.median(flow, axis=(0, 1)), axis=2)
    moving = (speed > max(_SLOWEST, 0.4 * float(np.percentile(speed, 98)))).astype(np.uint8)
    count, parts, stats, _ = cv2.connectedComponentsWithStats(moving)
    if count < 2 or stats[1:, cv2.CC_STAT_AREA].max() < _SMALLEST * moving.size:
        return None
    blob = parts == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()
    depth = cv2.distanceTransform(np.pad(blob, 1).astype(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    pixels, size = np.argwhere(blob)[:, ::-1], np.array(blob.shape[::-1])
    # An arm comes in from the picture's edge, mostly the lower one.
    at_edge = pixels[(np.minimum(pixels, size - 1 - pixels).min(axis=1) < 2) & (pixels[:, 1] > size[1] / 3)]
    elbow = at_edge.mean(axis=0) if len(at_edge) else np.array([pixels[:, 0].mean(), 2 * size[1]])
    reach, width = np.linalg.norm(pixels - elbow, axis=1), 2 * float(depth.max())
    hand = pixels[reach > reach.max() - 1.5 * width]
    centre = hand.mean(axis=0)
    x, y = hand[depth[hand[:, 1], hand[:, 0]] >= np.median(depth[hand[:, 1], hand[:, 0]])].T
    up = (centre - elbow) / (np.linalg.norm(centre - elbow) + 1e-6) + [0, -0.7]
    crop = Crop((centre / scale).astype(np.float32), 2.6 * width / scale, up.astype(np.float32))
    return Mover(crop, np.median(small[y, x], axis=0).astype(np.float32))
