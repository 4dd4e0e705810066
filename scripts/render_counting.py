"""Render hands that show 0 to 5 fingers, thumb first and index first, palm up and down.

    python scripts/render_counting.py hand.npz OUT [--count 10] [--seed 0]

Each file's name starts with its number of fingers, so `ladon evaluate OUT` reads them. The pictures in
tests/vision/counting are of the first ten seeds.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np

from ladon.datasets.stage.exposure import laid_on
from ladon.datasets.stage.looks import Shape, backdrop, shaped, skin_colours
from ladon.datasets.stage.renderer import Picture, Renderer
from ladon.datasets.stage.rig import Pose, Rig
from ladon.datasets.stage.scene import Scene
from ladon.datasets.stage.space import Y, look, shift, turn

# Thumb to little finger.
SIGNS = ("00000", "01000", "10000", "01100", "11000", "01110", "11100", "01111", "11110", "11111")
SIZE = (320, 240)


def posed(rig: Rig, sign: str, scene: Scene, rng: np.random.Generator) -> Shape:
    straight = np.array([[-12, -8, -5]] + [[0, 0, 0]] * 4) + rng.normal(0, 4, (5, 3))
    curled = np.array([[28, 38, 42]] + [[72, 88, 48]] * 4) * rng.uniform(0.85, 1.05, (5, 1))
    bends = np.where([[finger == "1"] for finger in sign], straight, curled)
    thumb = rng.uniform(-25, -5) if sign[0] == "1" else rng.uniform(15, 35)
    return shaped(rig, Pose(bends, thumb, 10), not scene.left_palm, scene.palm_scale)


def photograph(rig: Rig, renderer: Renderer, sign: str, seed: int) -> Picture:
    rng, scene = np.random.default_rng(seed), Scene.random(seed)
    hand = posed(rig, sign, scene, rng)
    mesh = renderer.mesh(hand.vertices, hand.normals, skin_colours(rig, scene.palm_skin, rng), rig.faces)
    renderer.aim(SIZE, look(scene.tilt, scene.bearing, scene.roll, scene.distance), look(30, 233), 1)
    layer = renderer.render([(mesh, turn(Y, 180 * (seed % 3 == 0)) @ shift([0, -0.07, 0]))], shadows=False)
    picture = laid_on(backdrop(SIZE, rng), layer)
    return np.clip(cv2.GaussianBlur(picture, (0, 0), 0.6), 0, 255).astype(np.uint8)[..., ::-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mesh", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--count", type=int, default=len(SIGNS))
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rig, renderer = Rig.load(args.mesh), Renderer()
    args.out.mkdir(parents=True, exist_ok=True)
    for seed in range(args.seed, args.seed + args.count):
        sign = SIGNS[seed % len(SIGNS)]
        path = args.out / f"{sign.count('1')}_{sign}_{seed}.jpg"
        cv2.imwrite(str(path), photograph(rig, renderer, sign, seed), [cv2.IMWRITE_JPEG_QUALITY, 80])


if __name__ == "__main__":
    main()
