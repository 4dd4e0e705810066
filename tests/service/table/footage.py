"""Rendered video for the camera tests."""

import json
import struct

import cv2
import numpy as np
import PIL.Image

from ladon.datasets import demo_round
from ladon.vision.frames.frame import Frame
from ladon.vision.frames.sources import open_frames

CARD = json.loads(demo_round.CARD.read_bytes())
TURNS = {"bottom": 0, "left": 1, "top": 2, "right": 3}


def link(index):
    """One link of the demo round, and then a second in which nothing moves."""
    with open_frames(demo_round.CLIPS[index]) as frames:
        clip = list(frames)
    return clip + [Frame(clip[-1].image, clip[-1].t + step / 10) for step in range(1, 11)]


def open_hand(side):
    """A picture of five fingers, on an arm that comes from the given side."""
    from ladon.vision.hands.finding import find_hands

    image = link(0)[0].image
    joints = find_hands(image)[0].points[:, :2]
    across, down = joints[9] - joints[0]
    upright = cv2.getRotationMatrix2D(joints[9].tolist(), float(np.degrees(np.arctan2(across, -down))), 1)
    upright[:, 2] += (240, 240) - joints[9]
    square = cv2.warpAffine(image, upright, (480, 480), borderMode=cv2.BORDER_REPLICATE)
    return np.ascontiguousarray(np.rot90(square, -TURNS[side]))


def packed(frame, later=0.0):
    """A frame as a page sends it."""
    return struct.pack("<d", frame.t + later) + cv2.imencode(".jpg", frame.image)[1].tobytes()


def printed_card():
    """The demo's card, as five dark symbols in a row on white paper."""
    paper = np.full((360, 1200, 3), 255, np.uint8)
    for place, symbol in enumerate(CARD["symbols"]):
        points = np.concatenate(symbol["strokes"])
        scale = 150 / np.ptp(points, axis=0).max()
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        for stroke in symbol["strokes"]:
            placed = (np.array(stroke) - middle) * scale + (140 + 230 * place, 180)
            cv2.polylines(paper, [placed.round().astype(np.int32)], False, (20, 20, 20), 7, cv2.LINE_AA)
    return PIL.Image.fromarray(paper)
