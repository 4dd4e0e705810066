"""The palm and the finger in one picture, where there is time to try everything."""

from collections.abc import Iterator
from itertools import permutations

import cv2
import numpy as np

from ladon.vision.crops import Crop, distance
from ladon.vision.drawing import Sight
from ladon.vision.finger_track import guess_fingertip, same_tip
from ladon.vision.frame import Image
from ladon.vision.hand import Hand
from ladon.vision.hands import HandFinder, confirm, reaching_crop, ring
from ladon.vision.palm_plane import PalmPlane, over_palm, palm_crop
from ladon.vision.view_range import palm_trouble

_TO_SEPIA = np.outer([0.75, 0.9, 1.25], [0.11, 0.59, 0.3])
_NEAR = 1.6  # palm lengths from a palm's centre within which a tip may be at work on it


def look_at_palm(image: Image, brightness: float) -> Sight:
    hands = HandFinder().find(image)
    if not hands:  # the detector leans on the colour of skin, which a grey picture or a coloured lamp takes away
        image = np.asarray(cv2.transform(image, _TO_SEPIA), np.uint8)
        hands = HandFinder().find(image)
    if not hands:
        return Sight(0, trouble="no_hands")
    if not any(_gap(palm, drawer) < _NEAR for palm, drawer in permutations(hands, 2)):
        hands += _partner(image, hands)
    pairs = [(palm, drawer) for palm, drawer in permutations(hands, 2) if _gap(palm, drawer) < 2 * _NEAR]
    if not pairs:
        palm = max(hands, key=lambda hand: (hand.is_open, hand.length))
        if not palm.is_open:
            return Sight(0, None, palm.flat, (float(palm.tip[0]), float(palm.tip[1])), trouble="no_palm")
        return Sight(0, palm.flat, trouble=palm_trouble(palm.flat, image, brightness))

    palm, drawer = max(pairs, key=lambda pair: _fit(*pair))
    tip, contact = drawer.tip, 1.0
    guess = guess_fingertip(image, palm.flat)
    if guess is not None and same_tip(drawer, guess, palm.length):
        tip, contact = guess.at, guess.contact
    touching = contact > 0.5 and over_palm(PalmPlane.of(palm.flat).place(tip))
    trouble = palm_trouble(palm.flat, image, brightness)
    return Sight(0, palm.flat, drawer.flat, (float(tip[0]), float(tip[1])), touching, trouble=trouble)


def look_in_air(image: Image) -> Sight:
    hand = max(HandFinder().find(image), key=lambda hand: (hand.is_pointing, hand.length), default=None)
    if hand is None:
        return Sight(0, trouble="no_hands")
    return Sight(0, None, hand.flat, (float(hand.tip[0]), float(hand.tip[1])), hand.is_pointing)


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
    known = [hand.flat for hand in hands]
    found = [hand for crop in _hiding_places(image, hands[0]) if (hand := confirm(image, crop, known))]
    near = [
        hand
        for hand in found
        if min(_gap(hands[0], hand), _gap(hand, hands[0])) < _NEAR and 0.55 < hand.length / hands[0].length < 1.8
    ]
    return sorted(near, key=lambda hand: -hand.presence)[:1]


def _hiding_places(image: Image, hand: Hand) -> Iterator[Crop]:
    """Round the hand, for a finger that points at it; and under its tip, for a palm."""
    if guess := guess_fingertip(image, hand.flat):
        yield reaching_crop(guess.at, guess.direction, hand.length)
    yield from ring(hand.flat)
    for angle in np.arange(8) * np.pi / 4:
        up = np.array([np.cos(angle), np.sin(angle)], np.float32)
        yield Crop(hand.tip + 0.3 * hand.length * up, 2.8 * hand.length, up)
