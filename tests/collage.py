"""A collage filmed on the spot, from our own rendered hands, since no photographed ones may be kept here."""

from pathlib import Path

import cv2

from ladon.datasets.demo_round import CLIPS
from ladon.datasets.stage.collage import Collage
from ladon.datasets.stage.finger_path import fingertip_path
from ladon.datasets.stage.people import scene_of
from ladon.training.tracker.cutouts import cut_out_hands
from ladon.vision.frames.frame import Frame
from ladon.vision.frames.sources import open_frames

POINTING = Path(__file__).parent / "vision/counting/1_01000_1.jpg"


def collage_of(strokes, folder):
    with open_frames(CLIPS[0]) as frames:
        pictures = {"palms": next(iter(frames)).image, "pointing": cv2.imread(str(POINTING))}
    for kind, picture in pictures.items():
        (folder / kind).mkdir(parents=True)
        cv2.imwrite(str(folder / kind / "hand.png"), picture)
    cut_out_hands(folder, folder / "cutouts", lambda *_: None)
    scene = scene_of("plain", 1)
    filmed = Collage(folder / "cutouts").film(fingertip_path(strokes, scene), scene)
    return [Frame(image, number / scene.fps) for number, (image, _) in enumerate(filmed)]
