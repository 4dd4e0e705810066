"""The true joints of the demo's first clip, in which a triangle is drawn, as another program would send them."""

import gzip
import json
from pathlib import Path

import numpy as np

SIZE = [640, 480]
SHAPES = ["ladon/circle", "ladon/triangle", "ladon/plus"]
_TRUTH = json.loads(gzip.decompress((Path(__file__).parent / "vision/link-1.truth.json.gz").read_bytes()))["frames"]


def triangle_frames(start=0.0, change=lambda hand: hand):
    """The hands change places from frame to frame, some frames are missing, and the times are uneven."""
    rng = np.random.default_rng(0)
    return [
        {
            "t": start + (number + rng.uniform(0, 0.3)) / 30,
            "hands": [change(hand).tolist() for hand in rng.permutation([frame["palm_px"], frame["drawer_px"]])],
        }
        for number, frame in enumerate(_TRUTH)
        if number % 9 != 4
    ]


def two_triangles(start=0.0):
    return triangle_frames(start) + triangle_frames(start + 20)
