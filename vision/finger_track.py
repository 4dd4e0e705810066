"""Follows the hand that draws on one palm, and its fingertip.

Two networks share the work. Ours is quick and precise but learned from renders; MediaPipe's learned
from real hands. So ours places the tip only while MediaPipe's vouches for a hand that ends near it,
and otherwise MediaPipe's tip is used as it is.
"""

from dataclasses import dataclass, replace

import numpy as np

from ladon.models.tracking import fingertip
from ladon.models.tracking.fingertip import Fingertip
from ladon.vision.crops import Points, distance, transform
from ladon.vision.frame import Image
from ladon.vision.hand import TIPS, WRIST, Hand, crop_round, palm_length, same_hand
from ladon.vision.hand_flow import HandFlow
from ladon.vision.hands import PRESENT, RING_DIRECTIONS, confirm, reaching_crop, ring
from ladon.vision.mediapipe_nets import read_hand
from ladon.vision.palm_plane import palm_crop

CONFIDENT = 0.5
AGREEMENT = 0.45
"""Palm lengths within which the two networks are taken to mean the same tip."""

_VOUCHED_FOR = 1.5  # seconds
_REMEMBERED = 0.3  # seconds for which a hand that no network sees is still looked for where it was
_READ_EVERY = 6  # frames, while the networks agree
_KEY_LIFE = 0.15  # seconds for which the flow is measured from one picture
_OUT_OF_REACH = 2.5  # palm lengths from the palm's centre


@dataclass(frozen=True)
class Finger:
    tip: Points
    hand: Hand
    contact: float | None = None
    """The chance that it touches, by the look of this frame alone. None where only MediaPipe saw it."""
    jump: Points | None = None
    """How much further the tip has moved since the last frame than the hand has by optical flow: mostly noise."""

    @property
    def pointing(self) -> bool:
        """From the front a pointing hand looks like a fist to MediaPipe, but our network has seen its finger."""
        return self.hand.is_pointing or (self.contact is not None and not self.hand.is_open)


def guess_fingertip(image: Image, palm: Points) -> Fingertip | None:
    """What our own network sees over a palm, in the picture's pixels, if it is confident."""
    crop = palm_crop(palm, fingertip.SPAN)
    guess = fingertip.find_fingertip(crop.cut(image, fingertip.SIZE))
    if guess.confidence < CONFIDENT:
        return None
    at, ahead = crop.to_picture(np.array([guess.at, guess.at + guess.direction]), fingertip.SIZE)
    return replace(guess, at=at, direction=(ahead - at) / distance(ahead, at))


class FingerTrack:
    def __init__(self) -> None:
        self.hand: Hand | None = None
        self._last_guess: Points | None = None
        self._last_tip: Points | None = None
        self._flow: HandFlow | None = None
        self._vouched_at = -np.inf
        self._seen_at = -np.inf
        self._since_reading = 0
        self._searches = 0

    def offer(self, hand: Hand, t: float, palm: Points) -> None:
        """Take up a hand that was found by other means, if it is a better bet than the one followed."""
        centre = palm_crop(palm, 1).centre
        limit = _OUT_OF_REACH * palm_length(palm) if self.hand is None else distance(self.hand.tip, centre)
        if distance(hand.tip, centre) < limit and not same_hand(hand.flat, palm):
            self.hand, self._seen_at, self._vouched_at = hand, t, -np.inf

    def follow(self, image: Image, t: float, palm: Points, search: bool) -> Finger | None:
        """The finger in the next frame, if it was seen. ``search`` allows a look round the palm for a lost one."""
        motion = None if self._flow is None else self._flow.advance(image)
        if motion is not None and self.hand is not None:
            self.hand = self.hand.moved(transform(motion, self.hand.flat) - self.hand.flat)
        finger, last_tip = self._find(image, t, palm, search, carried=motion is not None), self._last_tip
        self._last_tip = None if finger is None else finger.tip
        if finger is None:
            self._flow = None
            return None
        if self._flow is None or motion is None or t - self._flow.key_time > _KEY_LIFE:
            self._flow = HandFlow(image, t, finger.hand.flat)
        if motion is None or last_tip is None:
            return finger
        jump = finger.tip - transform(motion, last_tip)
        another_hand = float(np.hypot(*jump)) > 2 * AGREEMENT * palm_length(palm)
        return finger if another_hand else replace(finger, jump=jump)

    def _find(self, image: Image, t: float, palm: Points, search: bool, carried: bool) -> Finger | None:
        length, centre = palm_length(palm), palm_crop(palm, 1).centre
        guess = guess_fingertip(image, palm)
        believed = self._believe(guess, t, length, carried)
        far = self.hand is None or distance(self.hand.tip, centre) > length
        self._since_reading += 1
        if self._since_reading >= (_READ_EVERY if believed else 2 if carried or (far and guess is None) else 1):
            self._since_reading = 0
            if read := self._read(image, palm, guess, search):
                agrees = guess is not None and same_tip(read, guess, length)
                # A doubtful reading does not unseat a tip that was vouched for a moment ago. A clear one does.
                if agrees or not believed or (read.is_pointing and read.presence > 0.9):
                    self.hand, self._seen_at, believed = read, t, agrees
                    self._vouched_at = t if agrees else -np.inf
        if self.hand is None:
            return None
        if believed and guess is not None:
            self._seen_at = t
            return Finger(guess.at, self.hand, guess.contact)
        if t - self._seen_at > _REMEMBERED or distance(self.hand.tip, centre) > _OUT_OF_REACH * length:
            self.hand = None
            return None
        return Finger(self.hand.tip, self.hand) if self._seen_at == t or carried or far else None

    def _believe(self, guess: Fingertip | None, t: float, length: float, carried: bool) -> bool:
        """Whether a guess goes on from one that MediaPipe vouched for. If so it moves the hand, where flow did not."""
        last, self._last_guess = self._last_guess, None if guess is None else guess.at
        if guess is None or self.hand is None or t - self._vouched_at > _VOUCHED_FOR:
            return False
        if distance(guess.at, self.hand.tip if last is None else last) > AGREEMENT * length:
            self._vouched_at = -np.inf
            return False
        if last is not None and not carried:
            self.hand = self.hand.moved(guess.at - last)
        return True

    def _read(self, image: Image, palm: Points, guess: Fingertip | None, search: bool) -> Hand | None:
        """MediaPipe's view of the hand: where it was, or else where it is likeliest to be."""
        length, followed = palm_length(palm), None
        self._searches += 1
        if self.hand is not None:
            followed = read_hand(image, crop_round(self.hand.flat))
            if followed.presence < PRESENT or same_hand(followed.flat, palm):
                followed = None
            elif guess is None or distance(followed.tip, guess.at) < AGREEMENT * length or self._searches % 3:
                return followed
        # Now and then the ring gets a turn even so, in case our network is sure of something that is no finger.
        if guess is not None and (self._searches % 5 or self.hand is not None):
            size = length * (1.1, 1.3, 0.9, 1.1)[self._searches % 4]
            found = confirm(image, reaching_crop(guess.at, guess.direction, size), [palm])
            if found is not None and distance(found.tip, guess.at) < AGREEMENT * length:
                return found
            return followed or found
        if not search:
            return None
        found = confirm(image, ring(palm)[self._searches % RING_DIRECTIONS], [palm])
        return found if found is not None and reaches_for(found, palm) else None


def same_tip(hand: Hand, guess: Fingertip, length: float) -> bool:
    """Whether our network has found this hand's index finger, and not something else or the finger beside it."""
    gap = distance(hand.tip, guess.at)
    middle_finger = hand.reach[1] > 1.5 and distance(hand.flat[TIPS[1]], guess.at) < gap
    return gap < AGREEMENT * length and not middle_finger


def reaches_for(hand: Hand, palm: Points) -> bool:
    """Whether a hand could be about to draw on a palm: of a likely size, with its finger nearer than its wrist."""
    centre = palm_crop(palm, 1).centre
    likely_size = 0.45 < hand.length / palm_length(palm) < 2.4
    return likely_size and distance(hand.tip, centre) < distance(hand.flat[WRIST], centre)
