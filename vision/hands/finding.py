"""Finding hands from scratch: the palm detector proposes a crop, and the landmark network confirms it."""

from collections.abc import Iterable

import numpy as np

from ladon.vision.frames.crops import Crop, Points
from ladon.vision.frames.frame import Image
from ladon.vision.hands.hand import Hand, crop_round, same_hand
from ladon.vision.hands.mediapipe_nets import detect_palms, read_hand

PRESENT = 0.5
WORTH_A_SECOND_LOOK = 0.15
_PLAIN = 0.9
_UP = np.array([0, -1], np.float32)


def find_hands(image: Image, most: int = 8) -> list[Hand]:
    """The hands in a still picture, largest first. The tiles find those too small to detect in the whole of it."""
    hands = hands_in(image, whole(image), most=most)
    for tile in tiles(image):
        if len(hands) < most:
            hands += hands_in(image, tile, [hand.flat for hand in hands], most - len(hands), threshold=0.6)
    return sorted(hands, key=lambda hand: -hand.length)


def hands_in(
    image: Image, region: Crop, known: Iterable[Points] = (), most: int = 4, threshold: float = 0.4, palms: bool = False
) -> list[Hand]:
    """The hands that the detector finds in a region, but for the known ones."""
    seen = list(known)
    hands: list[Hand] = []
    for crop in detect_palms(image, region, threshold)[: most + len(seen) + 2]:
        if len(hands) == most or any(_frames(crop, joints) for joints in seen):
            continue
        if hand := confirm(image, crop, seen, palms):
            hands.append(hand)
            seen.append(hand.flat)
    return hands


def confirm(image: Image, crop: Crop, known: Iterable[Points] = (), palms: bool = False) -> Hand | None:
    """The hand in a guessed crop, if a second, better-placed look agrees and it is not a known one.

    Where only ``palms`` are wanted, a hand that plainly points is not worth that look.
    """
    first = read_hand(image, crop)
    if first.presence < WORTH_A_SECOND_LOOK or any(same_hand(first.flat, joints) for joints in known):
        return None
    if palms and first.presence > _PLAIN and not first.may_be_a_palm:
        return first
    hand = read_hand(image, crop_round(first.flat))
    if hand.presence < PRESENT or any(same_hand(hand.flat, joints) for joints in known):
        return None
    return hand


def whole(image: Image) -> Crop:
    height, width = image.shape[:2]
    return Crop(np.array([width / 2, height / 2], np.float32), max(width, height), _UP)


def tiles(image: Image) -> list[Crop]:
    """Five overlapping regions, the middle first, in which a hand looks nearly twice as large."""
    height, width = image.shape[:2]
    side = 0.6 * max(width, height)
    x, y = max(width - side, 0) / 2, max(height - side, 0) / 2
    offsets = [(0, 0), (-x, y), (x, y), (-x, -y), (x, -y)]
    return [Crop(np.array([width / 2 + dx, height / 2 + dy], np.float32), side, _UP) for dx, dy in offsets]


def _frames(crop: Crop, joints: Points) -> bool:
    """Whether a detected crop is the one that a known hand would get anyway."""
    own = crop_round(joints)
    aligned = float(crop.up @ own.up) > 0.8 * float(np.hypot(*crop.up))
    return aligned and float(np.linalg.norm(crop.centre - own.centre)) < 0.15 * own.side
