"""Follows the fingertip that draws on one palm.

Our two networks place it. MediaPipe vouches for its hand now and then, tells a drawing finger from a waving hand, and
gives the tip itself where ours see none.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ladon.models.fingertip import PIXELS_A_PALM, Fingertip
from ladon.vision.frames.crops import Crop, Points, distance
from ladon.vision.frames.frame import Image
from ladon.vision.hands.finding import PRESENT, RING_DIRECTIONS, confirm, reaching_crop, ring
from ladon.vision.hands.hand import INDEX_TIP, WRIST, Hand, crop_round, palm_length, same_hand
from ladon.vision.hands.mediapipe_nets import read_hand
from ladon.vision.hands.palm_plane import palm_crop
from ladon.vision.tracking.belief import Belief, Evidence
from ladon.vision.tracking.canvas import Canvas, covered
from ladon.vision.tracking.hand_motion import HandMotion
from ladon.vision.tracking.palm_track import PalmTrack

CONFIDENT = 0.5
AGREEMENT = 0.45
"""Palm lengths within which MediaPipe's tip and ours are of one hand."""

_WORTH_A_LOOK = 0.15  # the overview's confidence
_REMEMBERED = 0.35  # seconds for which a lost tip is still looked for where it was
_READ_EVERY, _SEARCH_EVERY, _FOLLOW_EVERY = 1.2, 0.25, 0.06  # seconds
_OUT_OF_REACH = 1.5  # palm lengths from the palm's centre
_LEAP, _FASTEST = 0.3, 3.0  # palm lengths by which a tip may be misplaced, and that it may move in a second
_MEDIAPIPES_SPREAD = 0.04
_VOUCHES = 0.8  # MediaPipe's certainty
_NEAR = 0.15 * PIXELS_A_PALM
_SHARP = 0.019 * PIXELS_A_PALM  # the spread of a tip that needs no second opinion


@dataclass(frozen=True)
class Finger:
    tip: Points
    pointing: bool
    lift: float | None = None
    """None where only MediaPipe saw the tip."""
    spread: float | None = None
    nearness: float | None = None
    step: Points | None = None
    doubted: bool = False


class FingerTrack:
    def __init__(self) -> None:
        self.hand: Hand | None = None
        self.cover: Image | None = None
        """Where on the canvas the drawing hand and its shadow lie."""
        self._tip: Points | None = None
        self._direction = 1 + 0j
        self._seen_at = self._read_at = self._hand_at = -np.inf
        self._searches = self._misses = 0
        """Looks round the palm for a hand; and looks behind this tip that found none."""
        self._motion, self._nearness = HandMotion(), 0.0
        self._belief = Belief()

    def offer(self, hand: Hand, t: float, palm: Points) -> None:
        """Take up a hand that was found by other means, if none is followed."""
        if self.hand is None and reaches_for(hand, palm):
            self.hand, self._hand_at = hand, t

    def follow(self, image: Image, t: float, palm: PalmTrack, search: bool) -> Finger | None:
        """The finger in the next frame, if it was seen. ``search`` allows a look round the palm for a lost one."""
        canvas, passed = palm.canvas, t - self._seen_at
        last = self._tip if passed < _REMEMBERED else None
        expected = None if last is None or not self._belief.holds(t) else complex(*canvas.places(last))
        overview = canvas.overview(expected)
        self.cover = covered(overview)
        found = find_tip(canvas, overview, expected, self._direction)
        if found is None:
            hunch = crop_behind(canvas, overview, 1.1 * palm.length) if overview.confidence > _WORTH_A_LOOK else None
            if hand := self._by_mediapipe(image, t, palm.joints, hunch, search):
                at, wrist = canvas.places(hand.flat[[INDEX_TIP, WRIST]]) @ [1, 1j]
                found = replace(overview, at=at, direction=(at - wrist) / (abs(at - wrist) + 1e-9))
                return self._with_motion(
                    Finger(hand.tip, True, spread=_MEDIAPIPES_SPREAD), image, canvas, found, overview
                )
            if self.hand is None:
                self._motion.forget()
            return None
        tip, self._misses = canvas.pixel(found.at), 0 if last is None else self._misses
        moved = None if last is None else tip - last - palm.shift
        if moved is None or np.hypot(*moved) > (_LEAP + _FASTEST * passed) * palm.length:
            self._begin_anew(t, tip, palm.length)
            moved = np.zeros(2, np.float32)
        elif self.hand is not None:
            self.hand = self.hand.moved(moved + palm.shift)
        self._tip, self._direction, self._seen_at, self._hand_at = tip, found.direction, t, t
        finger = Finger(tip, True, found.lift, found.spread / PIXELS_A_PALM)
        finger = self._with_motion(finger, image, canvas, found, overview)
        flow, by_tip, shift = (
            0j if move is None else complex(*move) / palm.length for move in (finger.step, moved, palm.shift)
        )
        confidence, skin = min(found.confidence, overview.confidence), partial(canvas.new_skin, overview)
        self._belief.weigh(t, passed, Evidence(flow, by_tip, shift, palm.unrest, confidence, skin))
        if t - self._read_at >= (_SEARCH_EVERY * min(1 + 2 * self._misses, 6) if self.hand is None else _READ_EVERY):
            self._read_behind(image, t, palm, found)
        return replace(finger, pointing=self.hand is None or not self.hand.is_spread, doubted=not self._belief.holds(t))

    def _with_motion(self, finger: Finger, image: Image, canvas: Canvas, tip: Fingertip, overview: Fingertip) -> Finger:
        motion = self._motion.advance(image, canvas, tip, overview)
        if motion is None:
            return finger
        self._nearness += motion.growth
        return replace(finger, nearness=self._nearness, step=canvas.pixel(tip.at + motion.step) - finger.tip)

    def _begin_anew(self, t: float, tip: Points, length: float) -> None:
        """A tip that does not go on from the last one inherits no trust, but from a hand that MediaPipe has there."""
        self._motion.forget()
        self._belief = Belief()
        if self.hand is None or distance(self.hand.tip, tip) > AGREEMENT * length:
            self.hand = None
        else:
            self._belief.vouch(t)

    def _read_behind(self, image: Image, t: float, palm: PalmTrack, tip: Fingertip) -> None:
        """MediaPipe's view of the hand whose tip our networks have found."""
        size = palm.length * (1.1, 1.35, 0.9)[self._misses % 3]
        hand = self._read(image, palm.joints, crop_behind(palm.canvas, tip, size))
        if hand is not None and distance(hand.tip, palm.canvas.pixel(tip.at)) > AGREEMENT * palm.length:
            hand = None
        self.hand, self._read_at, self._misses = hand, t, 0 if hand else self._misses + 1
        if hand and hand.presence > _VOUCHES and reaches_for(hand, palm.joints):
            self._belief.vouch(t)

    def _read(self, image: Image, palm: Points, guess: Crop) -> Hand | None:
        """The followed hand where it was, or else one in a guessed crop; never the palm's own."""
        if self.hand is None:
            return confirm(image, guess, [palm])
        hand = read_hand(image, crop_round(self.hand.flat))
        return hand if hand.presence >= PRESENT and not same_hand(hand.flat, palm) else None

    def _by_mediapipe(self, image: Image, t: float, palm: Points, hunch: Crop | None, search: bool) -> Hand | None:
        known = self.hand is not None
        if t - self._read_at < (_FOLLOW_EVERY if known else _SEARCH_EVERY) or not (known or search):
            return None
        self._searches, self._read_at = self._searches + 1, t
        hand = self._read(image, palm, hunch or ring(palm)[self._searches % RING_DIRECTIONS])
        if hand and reaches_for(hand, palm) and hand.is_pointing:
            self.hand, self._hand_at = hand, t
            return hand if known else None  # a first sight may be of a hand that is not there
        if t - self._hand_at > _REMEMBERED:
            self.hand = None
        return None


def find_tip(
    canvas: Canvas, overview: Fingertip, expected: complex | None = None, was: complex = 1
) -> Fingertip | None:
    """The tip, by close looks where the overview sees one, and where one was a moment ago."""
    looks = []
    if overview.confidence > _WORTH_A_LOOK:
        looks.append(canvas.close_up(overview.at, overview.direction))
    if expected is not None and not (looks and looks[0].confidence > 0.9 and abs(looks[0].at - expected) < 2 * _NEAR):
        looks.append(canvas.close_up(expected, was))
    if not looks:
        return None
    first = max(looks, key=lambda look: look.confidence / (1 + look.spread / _NEAR))
    # The close-up, left to itself, slips from a hand that is leaving onto one of the palm's own fingers.
    alone = overview.confidence < CONFIDENT or abs(overview.at - first.at) > 2 * _NEAR
    if first.confidence < CONFIDENT / 2 or (alone and expected is not None and canvas.is_bare(first)):
        return None
    if expected is not None and not alone and first.confidence > 0.9 and first.spread < _SHARP:
        return first
    # The mirror image is a second opinion, with errors of its own.
    second = canvas.close_up(first.at, first.direction, mirrored=True)
    confidence = (first.confidence + second.confidence) / 2
    if (confidence if expected is not None else min(confidence, 2 * overview.confidence)) < CONFIDENT:
        return None
    share = first.spread**2 / (first.spread**2 + second.spread**2)
    direction = first.direction + second.direction + overview.direction * (abs(overview.at - second.at) < _NEAR)
    return replace(
        first,
        at=first.at + share * (second.at - first.at),
        direction=direction / abs(direction) if direction else was,
        confidence=confidence,
        lift=(first.lift + second.lift) / 2,
        spread=(first.spread + second.spread + abs(first.at - second.at)) / 3,
    )


def reaches_for(hand: Hand, palm: Points) -> bool:
    """Whether a hand could be about to draw on a palm: near, of a likely size, and finger first."""
    centre, length = palm_crop(palm, 1).centre, palm_length(palm)
    limit = min(distance(hand.flat[WRIST], centre), _OUT_OF_REACH * length)
    return 0.45 < hand.length / length < 2.4 and distance(hand.tip, centre) < limit


def crop_behind(canvas: Canvas, tip: Fingertip, length: float) -> Crop:
    """The crop for a hand of this size that ends in this tip."""
    at, ahead = canvas.pixel(tip.at), canvas.pixel(tip.at + tip.direction)
    return reaching_crop(at, (ahead - at) / distance(ahead, at), length)
