"""Finding the hands that are shown to the camera in one picture, as surely as it can be done.

Tracking gets another try a thirtieth of a second later. A count gets one picture, so it is worth several looks.
"""

import math
from dataclasses import replace
from typing import cast

import cv2
import numpy as np

from ladon.vision.frames.crops import Crop
from ladon.vision.frames.frame import Image
from ladon.vision.hands.finding import confirm, find_hands, hands_in, tiles, whole
from ladon.vision.hands.hand import Hand, crop_round
from ladon.vision.hands.mediapipe_nets import read_hand

_DIRECTIONS = np.array([(0, -1), (1, 0), (-1, 0), (0, 1)], np.float32)
_HUNCH, _LIKELY, _CERTAIN = 0.2, 0.5, 0.9
_CLOSE_UP = 224
_OPEN_SHADOWS = np.round(np.sqrt(np.arange(256) * 255)).astype(np.uint8)


def shown_hands(image: Image, most: int) -> list[Hand]:
    """Each hand once, its joints settled by several readings."""
    lifted = cast(Image, cv2.LUT(image, _OPEN_SHADOWS))
    hands = find_hands(image, most)
    for view in [*_other_views(image), *_close_views(image)]:
        found = hands_in(lifted, view, [hand.flat for hand in hands], most - len(hands), threshold=_HUNCH)
        hands += [hand for hand in found if hand.presence > _CERTAIN]
    settled = [_settled(hand, image, lifted) for hand in hands or _without_the_detector(lifted)]
    real = [hand for hand in settled if hand.presence > _LIKELY]
    return [hand for hand in real if not any(_is_part_of(hand, other) for other in real)]


def _other_views(image: Image) -> list[Crop]:
    """The detector misses a hand in one view and not in another: turned, or from further back."""
    picture = whole(image)
    return [replace(picture, side=1.6 * picture.side), *(replace(picture, up=up) for up in _DIRECTIONS[1:])]


def _close_views(image: Image) -> list[Crop]:
    """Overlapping thirds of a picture that has the pixels for it: round a whole table, each hand is small."""
    height, width = image.shape[:2]
    side = max(width, height) / 3
    if side < _CLOSE_UP:
        return []
    xs, ys = (
        np.linspace(side / 2, extent - side / 2, 1 + max(0, math.ceil((extent - side) / (0.7 * side))))
        for extent in (width, height)
    )
    return [Crop(np.array([x, y], np.float32), side, _DIRECTIONS[0]) for y in ys for x in xs]


def _without_the_detector(image: Image) -> list[Hand]:
    """The first hand that the landmark network finds unaided. It reads curled hands that the detector passes over."""
    tries = (confirm(image, replace(region, up=up)) for up in _DIRECTIONS for region in [whole(image), *tiles(image)])
    return next(([hand] for hand in tries if hand and hand.presence > _CERTAIN), [])


def _settled(hand: Hand, image: Image, lifted: Image) -> Hand:
    """The median of five readings, since the network's slips seldom repeat in a mirror or in another light.

    Two are wider, in case the first reading missed a finger and so its crop cuts that finger off.
    """
    close = crop_round(hand.flat)
    wide = replace(close, side=1.3 * close.side)
    readings = [hand, read_hand(lifted, close), read_hand(image, wide)]
    readings += [_read_in_a_mirror(image, close), _read_in_a_mirror(lifted, wide)]
    presence = float(np.median([reading.presence for reading in readings]))
    joints = [reading.points for reading in readings if reading.presence >= min(presence, _LIKELY)]
    return replace(hand, points=np.median(joints, axis=0).astype(np.float32), presence=presence)


def _read_in_a_mirror(image: Image, crop: Crop) -> Hand:
    """Only the joints in pixels and the presence are brought back from the mirror."""
    cut = np.ascontiguousarray(crop.cut(image, _CLOSE_UP)[:, ::-1])
    seen = read_hand(cut, whole(cut))
    x, y, depth = seen.points.T
    flat = crop.to_picture(np.column_stack([_CLOSE_UP - 1 - x, y]), _CLOSE_UP)
    return replace(seen, points=np.column_stack([flat, depth * crop.side / _CLOSE_UP]))


def _is_part_of(small: Hand, large: Hand) -> bool:
    """A knuckle or a fingertip can pass for a tiny fist."""
    left, top, right, bottom = large.box
    x, y = small.flat.mean(axis=0)
    margin = 0.2 * large.length
    inside = left - margin < x < right + margin and top - margin < y < bottom + margin
    return bool(inside and small.length < large.length / 2)
