"""Render hands that show 0 to 5 fingers, thumb first and index first, palm up and down.

    python scripts/render_counting.py STAGE OUT [--count 10] [--seed 0]

STAGE is the folder of the hand renderer (stage.py and hand.npz). Each file's name starts with its number of
fingers, so `ladon evaluate OUT` reads them. The defaults make the pictures in tests/vision/counting.
"""

import argparse
import importlib
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

# Thumb to little finger.
SIGNS = ("00000", "01000", "10000", "01100", "11000", "01110", "11100", "01111", "11110", "11111")
SIZE = (320, 240)


def posed(stage, sign, scene, rng):
    """The hand's vertices and normals."""
    straight = np.array([[-12, -8, -5]] + [[0, 0, 0]] * 4) + rng.normal(0, 4, (5, 3))
    curled = np.array([[28, 38, 42]] + [[72, 88, 48]] * 4) * rng.uniform(0.85, 1.05, (5, 1))
    bends = np.where([[finger == "1"] for finger in sign], straight, curled)
    thumb = rng.uniform(-25, -5) if sign[0] == "1" else rng.uniform(15, 35)
    return stage.pose(bends, thumb, 10, not scene.left_palm, scene.palm_scale)[:2]


def photograph(stage, studio, sign, seed):
    rng = np.random.default_rng(seed)
    scene = replace(stage.Scene.random(seed), width=SIZE[0], height=SIZE[1])
    mesh, _ = studio._mesh(
        *posed(stage, sign, scene, rng), stage.skin_colours(scene.palm_skin, rng), stage.RIG["faces"]
    )
    view = stage.look(scene.tilt, scene.bearing, scene.roll, scene.distance)
    lens = np.array([[1.8, 0, 0, 0], [0, -2.4, 0, 0], [0, 0, -1.05, -0.1], [0, 0, -1, 0]])
    model = stage.turn([0, 1, 0], 180 * (seed % 3 == 0)) @ stage.shift([0, -0.07, 0])
    for name, matrix in {"camera": lens @ view, "model": model, "sun": np.eye(4)}.items():
        studio.paint[name].write(matrix.T.astype("f4").copy())
    studio.paint["eye"], studio.paint["to_sun"] = tuple(np.linalg.inv(view)[:3, 3]), (0.4, 0.3, 0.87)
    studio.shadows.clear(depth=1)
    studio.depth.use()
    target = studio.gl.simple_framebuffer(SIZE)
    target.use()
    target.clear(0, 0, 0, 0)
    mesh.render()
    layer = np.frombuffer(target.read(components=4), np.uint8).reshape(SIZE[1], SIZE[0], 4)
    picture = layer[..., :3] + stage.backdrop(scene, rng) * (255 - layer[..., 3:])
    return np.clip(cv2.GaussianBlur(picture, (0, 0), 0.6), 0, 255).astype(np.uint8)[..., ::-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stage", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--count", type=int, default=len(SIGNS))
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    sys.path.insert(0, str(args.stage))
    stage = importlib.import_module("stage")
    studio = stage.Stage()
    args.out.mkdir(parents=True, exist_ok=True)
    for seed in range(args.seed, args.seed + args.count):
        sign = SIGNS[seed % len(SIGNS)]
        path = args.out / f"{sign.count('1')}_{sign}_{seed}.jpg"
        cv2.imwrite(str(path), photograph(stage, studio, sign, seed), [cv2.IMWRITE_JPEG_QUALITY, 80])


if __name__ == "__main__":
    main()
