"""The palm and the finger in one picture, where there is time to try everything.

A search that tries thirty crops finds a second hand whether there is one or not. So one that the detector did not
see must show itself outside the first, and must be found again from crops that are set otherwise.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

import cv2
import numpy as np

from ladon.vision.frames.affine import pairs
from ladon.vision.frames.crops import Crop, distance
from ladon.vision.frames.frame import Image
from ladon.vision.hands.finding import confirm, find_hands
from ladon.vision.hands.hand import INDEX_TIP, KNUCKLES, MIDDLE_KNUCKLE, WRIST, Hand, crop_round, silhouette
from ladon.vision.hands.mediapipe_nets import read_hand
from ladon.vision.hands.palm_plane import palm_crop, remoteness
from ladon.vision.hands.view_range import palm_trouble
from ladon.vision.track import Sample
from ladon.vision.tracking.hand_search import HandSearch
from ladon.vision.tracking.palm_track import PalmTrack

_TO_SEPIA = np.outer([0.75, 0.9, 1.25], [0.11, 0.59, 0.3])
_WAYS_TO_POINT, _WAYS_UP = (pairs(np.exp(2j * np.pi * np.arange(count) / count)) for count in (12, 8))
_NEAR = 1.6  # palm lengths from a palm's centre within which a tip may be at work on it
_CLEAR = 0.8  # the confidence from which our networks need nobody to agree with them
_AGREEMENT = 0.45  # palm lengths within which MediaPipe's tip and ours are of one hand
_OWN_SHARE = 0.4  # of a second hand's area, that must lie outside the first hand and its arm
_STEADY = 0.2  # palm lengths by which a true hand's joints move when its crop does
_OTHER_SKIN = 0.45  # how far the colours of two hands in one light may differ, as a difference of logarithms


def look_at_palm(image: Image) -> tuple[Sample, bool]:
    """What the picture shows, and whether the finger seems to touch."""
    search = HandSearch()
    search.glance(image, 0)
    hands = find_hands(image)
    if not hands:  # the detector leans on the colour of skin, which a grey picture or a coloured lamp takes away
        image = np.asarray(cv2.transform(image, _TO_SEPIA), np.uint8)
        hands = find_hands(image)
    if not hands:
        return Sample(0, trouble="no_hands"), False
    hands = [hands[0], *(hand for hand in hands[1:] if _own_share(hand, hands[0], image) > _OWN_SHARE / 2)]
    if not any(_gap(palm, drawer) < _NEAR for palm, drawer in permutations(hands, 2)):
        hands += _partner(image, hands)
    couples = [(palm, drawer) for palm, drawer in permutations(hands, 2) if _gap(palm, drawer) < 2 * _NEAR]
    if not couples:
        palm = max(hands, key=lambda hand: (hand.is_held_out, hand.length))
        if palm.is_held_out:
            return Sample(0, palm.flat, trouble=palm_trouble(palm.flat, image, search.brightness)), False
        return Sample(0, None, palm.flat, palm.tip if palm.is_pointing else None, trouble="no_palm"), False

    palm, drawer = max(couples, key=lambda pair: _fit(*pair))
    tip, lift, found = drawer.tip, 0.0, PalmTrack(image, 0, palm.flat).sample
    if found.tip is not None and found.candidates is not None:
        *_, confidence, _, own_lift = found.candidates[0]
        if confidence > _CLEAR or distance(found.tip, tip) < _AGREEMENT * palm.length:
            tip, lift = found.tip, own_lift
    sample = Sample(0, palm.flat, drawer.flat, tip, True, palm_trouble(palm.flat, image, search.brightness))
    return sample, bool(lift < 0.5 and remoteness(sample.place) < 1)


def look_in_air(image: Image) -> tuple[Sample, bool]:
    hand = max(find_hands(image), key=lambda hand: (hand.is_pointing, hand.length), default=None)
    if hand is None:
        return Sample(0, trouble="no_hands"), False
    return Sample(0, None, hand.flat, hand.tip, hand.is_pointing), hand.is_pointing


def _gap(palm: Hand, drawer: Hand) -> float:
    """Palm lengths from the palm's centre to the tip; endless if one hand is too small to be more than a knuckle."""
    if not 0.4 < drawer.length / palm.length < 2.5:
        return np.inf
    return distance(drawer.tip, palm_crop(palm.flat, 1).centre) / palm.length


def _fit(palm: Hand, drawer: Hand) -> float:
    """How well two hands suit their parts: the palm open, the other one curled, with its tip near."""
    return float(palm.reach[1:].mean() - drawer.reach[2:].mean()) - 0.5 * _gap(palm, drawer)


def _partner(image: Image, hands: list[Hand]) -> list[Hand]:
    """The surest hand that overlaps the largest one, which the detector would have missed."""
    first, known = hands[0], [hand.flat for hand in hands]
    found = [hand for crop in _hiding_places(image, first) if (hand := confirm(image, crop, known))]
    for hand in sorted(found, key=lambda hand: -hand.presence):
        near = min(_gap(first, hand), _gap(hand, first)) < _NEAR and 0.55 < hand.length / first.length < 1.8
        if near and _own_share(hand, first, image) > _OWN_SHARE and _is_steady(image, hand):
            return [hand]
    return []


def _hiding_places(image: Image, hand: Hand) -> Iterator[Crop]:
    """Round the hand, for a finger that points at it; and under its tip, for a palm.

    The detector does not fire on the back of a pointing fist, but the landmark network reads one well.
    """
    centre = (hand.flat[WRIST] + hand.flat[KNUCKLES].mean(axis=0)) / 2
    pointings = [(centre, way) for way in _WAYS_TO_POINT]
    if (drawer := PalmTrack(image, 0, hand.flat).sample.drawer) is not None:
        way = drawer[INDEX_TIP] - drawer[WRIST]
        pointings.append((drawer[INDEX_TIP], way / np.hypot(*way)))
    yield from (Crop(tip - 1.15 * hand.length * way, 2.9 * hand.length, way) for tip, way in pointings)
    yield from (Crop(hand.tip + 0.3 * hand.length * up, 2.8 * hand.length, up) for up in _WAYS_UP)


def _own_share(hand: Hand, first: Hand, image: Image) -> float:
    """How much of a hand lies outside the first and its forearm, on pixels that could be skin in the same light."""
    frame = Crop(hand.flat.mean(axis=0), 3 * hand.length, np.array([0, -1], np.float32))
    size = (96, 96)
    own, other = (frame.from_picture(each.flat, size[0]) for each in (hand, first))
    area, taken = silhouette(own, size, 0.15) > 0, silhouette(other, size, 0.35)
    elbow = other[WRIST] + 3 * (other[WRIST] - other[MIDDLE_KNUCKLE])
    thickness = max(round(0.8 * first.length / frame.side * size[0]), 1)
    cv2.line(taken, other[WRIST].astype(int).tolist(), elbow.astype(int).tolist(), [255], thickness)
    skin = np.median(_tint(palm_crop(first.flat, 0.5).cut(image, 16)), axis=(0, 1))
    alike = np.abs(_tint(frame.cut(image, size[0])) - skin).sum(axis=2) < _OTHER_SKIN
    return float((area & alike & (taken == 0)).sum() / max(area.sum(), 1))


def _tint(picture: Image) -> np.typing.NDArray[np.float64]:
    """Colour without brightness."""
    return np.diff(np.log(picture + 12.0), axis=2)


def _is_steady(image: Image, hand: Hand) -> bool:
    """Whether the same hand is read from crops that are turned and widened. One that is made up follows its crop."""
    crop = crop_round(hand.flat)
    across = np.array([-crop.up[1], crop.up[0]])
    others = [
        read_hand(image, replace(crop, side=1.15 * crop.side, up=crop.up + lean * across)) for lean in (-0.4, 0.4)
    ]
    moved = [np.linalg.norm(other.flat - hand.flat, axis=1).mean() / hand.length for other in others]
    return bool(np.mean([other.presence for other in others]) > 0.6 and np.mean(moved) < _STEADY)
