"""Finger counting, on skeletons in every pose and on rendered pictures."""

from itertools import product
from pathlib import Path

import cv2
import numpy as np
import pytest

from ladon.vision.counting.fingers import count_fingers, raised_fingers
from ladon.vision.frames.pictures import decode_picture

PICTURES = {path.name.split("_")[1]: path for path in Path(__file__).with_name("counting").glob("*.jpg")}

# In palm lengths: x to the thumb, y to the fingers, z out of the palm.
KNUCKLES = [(0.3, 0.95, 0), (0.05, 1, 0), (-0.18, 0.95, 0), (-0.38, 0.85, 0)]
THUMBS = {"out": (0.95, 0.7, 0.1), "alongside": (0.52, 1.1, 0.1), "tucked": (-0.1, 0.7, 0.25)}


def skeleton(thumb, bends):
    """``bends`` has three joints' angles for each finger, in degrees."""
    joints = [(0, 0, 0), *np.linspace((0.25, 0.2, 0.05), THUMBS[thumb], 4)]
    for knuckle, length, angles in zip(KNUCKLES, (0.8, 0.9, 0.85, 0.65), bends, strict=True):
        joints.append(np.array(knuckle))
        for part, angle in zip((0.47, 0.29, 0.24), np.radians(np.cumsum(angles)), strict=True):
            joints.append(joints[-1] + part * length * np.array([0, np.cos(angle), np.sin(angle)]))
    return np.array(joints, np.float32)


STRAIGHT, RELAXED, HALF_FOLDED, CURLED = (0, 0, 0), (15, 20, 10), (10, 90, 40), (80, 95, 50)


@pytest.mark.parametrize(("up", "down"), [(STRAIGHT, CURLED), (RELAXED, HALF_FOLDED)])
def test_each_of_the_32_signs_is_read_from_any_side_and_on_either_hand(up, down):
    rng = np.random.default_rng(0)
    for sign in product([False, True], repeat=5):
        joints = skeleton("out" if sign[0] else "tucked", [up if raised else down for raised in sign[1:]])
        for hand in (1, -1):
            turn = cv2.Rodrigues(rng.normal(0, 2, 3))[0]
            seen = joints * [hand, 1, 1] @ turn * rng.uniform(20, 300) + rng.uniform(0, 500, 3)
            assert raised_fingers(seen) == list(sign)


def test_a_thumb_alongside_counts_on_a_flat_hand_but_not_on_a_fist_or_a_pointing_one():
    assert sum(raised_fingers(skeleton("alongside", [STRAIGHT] * 4))) == 5
    assert sum(raised_fingers(skeleton("alongside", [STRAIGHT] + [CURLED] * 3))) == 1
    assert sum(raised_fingers(skeleton("alongside", [CURLED] * 4))) == 0


def picture(sign):
    return decode_picture(PICTURES[sign].read_bytes())


@pytest.mark.parametrize("sign", sorted(PICTURES))
def test_a_rendered_hand_is_counted(sign):
    assert [hand.fingers for hand in count_fingers(picture(sign))] == [sign.count("1")]


def test_several_hands_come_largest_first_each_with_its_box():
    table = np.full((480, 960, 3), 120, np.uint8)
    table[:, :640] = cv2.resize(picture("11111"), (640, 480))
    table[:240, 640:], table[240:, 640:] = picture("01100"), picture("01110")
    first, *others = count_fingers(table)
    assert first.fingers == 5
    assert first.box[2] < 640
    assert sorted((hand.box[0] > 640, hand.box[1] > 240, hand.fingers) for hand in others) == [
        (True, False, 2),
        (True, True, 3),
    ]


def test_a_hand_that_fills_the_picture_has_its_box_inside_it():
    (whole,) = count_fingers(picture("11111"))
    left, top, right, bottom = whole.to_json()["box"]
    (close,) = count_fingers(np.ascontiguousarray(picture("11111")[top + 3 : bottom - 3, left + 3 : right - 3]))
    assert close.fingers == 5
    assert min(close.box) >= 0
    assert close.box[2] <= right - left - 6


@pytest.mark.parametrize("shape", [(240, 320, 3), (1, 1, 3), (2, 900, 3)])
def test_no_hands_is_an_empty_answer(shape):
    assert count_fingers(np.random.default_rng(0).integers(0, 256, shape, np.uint8)) == []
