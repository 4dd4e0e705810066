"""Follows one held-out palm, and notes what may be a fingertip over it. It settles nothing: the cutter has hindsight.

The overview network places the palm and the finger in each frame, roughly and without drift. Laying pictures over each
other gives their motion, finely and with drift. Both go into the Track.
"""

import math
from typing import Any

import numpy as np

from ladon.models.fingertip import Fingertip, Overview
from ladon.vision.frames.affine import Affine, pairs, places
from ladon.vision.frames.crops import Points
from ladon.vision.frames.frame import Image
from ladon.vision.hands.hand import INDEX_TIP, crop_round, same_hand, silhouette
from ladon.vision.hands.mediapipe_nets import read_hand
from ladon.vision.hands.palm_plane import RIGID, framing, remoteness
from ladon.vision.track import Sample
from ladon.vision.tracking.alignment import SIZE, Stiffness, Texture
from ladon.vision.tracking.canvas import WORTH_A_LOOK, Canvas, grid, moved, spread_out

LIKELY = 0.5
IN_USE = 0.15
"""The activity from which a palm is being drawn on."""

_GONE_AFTER = 0.5  # seconds for which the network may see no palm
_CHECK_EVERY, _RECHECK_AFTER, _DENIALS = 1.0, 0.15, 2  # seconds, and how many in a row end a palm
_STRAYED = 0.2  # palm lengths by which the canvas may be off the palm
_JOINTS_LAST, _UNHELD, _SHYNESS = 0.6, 0.2, 4  # seconds; the share kept if the flow fails; a power
_ODD_SHAPE = 0.1  # palm lengths
_COVERED = 0.2  # the share of a cell, under the other hand or its shadow, from which it is no part of the palm
_THICKNESS = 0.25  # of a finger, with its edges, in palm lengths
_FINGER = 0.45  # palm lengths from the tip that move with it, even if it bends
_OF_A_PALM, _OF_A_HAND, _OF_A_FINGER = Stiffness(0.1, 1), Stiffness(0.1, 1e3), Stiffness(3, 1e3)
_TO_PLACES = grid(SIZE)
_TO_PIXELS = _TO_PLACES.inverse
_PLACES = _TO_PLACES(np.arange(SIZE) + 1j * np.arange(SIZE)[:, None]).astype(np.complex64)


class PalmTrack:
    def __init__(self, image: Image, t: float, joints: Points) -> None:
        self._canvas = Canvas(image, framing(places(joints)).inverse)
        self.sample = Sample(t, joints)
        self.presence = 0.0
        self.activity = 0.0
        """Palm lengths that a finger has travelled over it in about the last second."""
        self._seen_at = -math.inf
        self._checked_at, self._denials = t, 0
        self._joints = self._canvas.to_picture.inverse(places(joints))
        self._weight = 0.0
        self._motion: Affine | None = None
        """Of the canvas since the frame before, if it is known."""
        self._before: Texture | None = None
        self._tip: Fingertip | None = None
        self._glimpsed = 0j
        """Where the overview last saw a tip."""
        self._step, self._log_size = 0j, 0.0
        self.follow(image, t)

    @property
    def joints(self) -> Points:
        return pairs(self._canvas.to_picture(self._joints))

    @property
    def gone(self) -> bool:
        return self.sample.t - self._seen_at > _GONE_AFTER or self._denials >= _DENIALS

    def check(self, image: Image) -> None:
        """Ask MediaPipe now and then, since our network, left to frame its own picture, settles on faces and sleeves.

        It cannot read a covered palm, so one that lies steady under a finger is not checked.
        """
        t, steady = self.sample.t, self.sample.palm_flow is not None
        trusted = steady and not self._denials
        if t - self._checked_at < (_CHECK_EVERY if trusted else _RECHECK_AFTER) or (trusted and self._tip):
            return
        hand, self._checked_at = read_hand(image, crop_round(self.joints)), t
        agrees = hand.presence > LIKELY and not hand.is_pointing and (not steady or same_hand(hand.flat, self.joints))
        self._denials = 0 if agrees or (steady and self.activity > IN_USE) else self._denials + 1
        if agrees and not steady:  # it follows a quick move better than ours
            self._joints = self._canvas.to_picture.inverse(places(hand.flat))
            self._reframe(image, held=False)

    def follow(self, image: Image, t: float) -> None:
        canvas, passed, was = self._canvas, t - self.sample.t, self._canvas.to_picture
        seen, shift, held = self._hold(image, passed)
        motion = canvas.to_picture.of(was.inverse) if held and self._before else None
        self.presence, now = seen.presence, Texture(canvas.picture)
        self._seen_at = t if seen.presence > LIKELY else self._seen_at
        notes = self._moves(seen, shift, now) if self._tip or seen.tips[0].confidence > WORTH_A_LOOK else {}
        tips = canvas.tips(seen, self._tip and self._tip._replace(at=self._tip.at + self._step))
        tip = tips[0] if tips and tips[0].confidence > LIKELY else None
        if tips:
            rows = [[*pairs(canvas.to_picture(one.at)), one.confidence, one.spread, one.lift] for one in tips]
            notes["candidates"] = np.array(rows, np.float32)
        if tip:
            drawer = seen.drawer + tip.at - seen.drawer[INDEX_TIP]
            notes |= {"tip": pairs(canvas.to_picture(tip.at)), "drawer": pairs(canvas.to_picture(drawer))}
        self.activity *= math.exp(-passed)
        self.activity += abs(self._step) * seen.presence if tip and remoteness(tip.at) < 1 else 0
        flow = None if motion is None else motion.matrix
        self.sample = Sample(t, self.joints, pointing=bool(tip), palm_flow=flow, **notes)
        canvas.remember(passed, but=spread_out(np.maximum(seen.hand, seen.shadow), SIZE, shift) > _COVERED / 2)
        self._tip, self._glimpsed, self._before = tip, seen.tips[0].at, now
        if np.abs(self._joints - framing(self._joints)(self._joints))[RIGID].max() > _STRAYED:
            self._reframe(image, held)

    def _hold(self, image: Image, passed: float) -> tuple[Overview, Affine, bool]:
        """Lay the canvas on the palm as it is remembered. It gives the overview, its shift, and if the flow held."""
        canvas = self._canvas
        canvas.show(image, canvas.to_picture)
        seen = canvas.overview()
        hand = silhouette(pairs(_TO_PIXELS(seen.palm)), (SIZE, SIZE), _THICKNESS) > 0
        skin = hand & (spread_out(np.maximum(seen.hand, seen.shadow), SIZE, Affine()) < _COVERED)
        guesses = [Affine(), _fitted(seen.palm, self._joints), self._motion or Affine()]
        shift = self._motion = _found(Texture(canvas.picture), Texture(canvas.memory), skin, 0j, guesses, _OF_A_PALM)
        if shift:
            canvas.show(image, canvas.to_picture.of(shift.inverse))
            seen = moved(seen, shift)
        # The joints are a running mean, in which a covered palm counts for little: the network guesses what is hidden.
        weight = (np.count_nonzero(skin) / (np.count_nonzero(hand) + 1)) ** _SHYNESS * seen.presence + 1e-9
        if shift and self._weight:  # nor does a shape count that the flow denies, as when left is taken for right
            weight /= 1 + (np.abs(seen.palm - self._joints).mean() / _ODD_SHAPE) ** _SHYNESS
        self._weight = weight + self._weight * (math.exp(-passed / _JOINTS_LAST) if shift else _UNHELD)
        self._joints = self._joints + weight / self._weight * (seen.palm - self._joints)
        return seen, shift or Affine(), shift is not None

    def _reframe(self, image: Image, held: bool) -> None:
        """Put the palm back in the middle, without the squash that the canvas has gathered."""
        canvas = self._canvas
        to_picture = framing(canvas.to_picture(self._joints)).inverse
        to_old = canvas.to_picture.inverse.of(to_picture)
        canvas.show(image, to_picture)
        if held:
            canvas.move_memory(to_old)
        elif not self._tip:  # it may be another palm, and all that differed would be taken for a hand on it
            canvas.forget()
        self._joints, self._before = to_old.inverse(self._joints), Texture(canvas.picture)
        self._tip = self._tip and self._tip._replace(at=to_old.inverse(self._tip.at))

    def _moves(self, seen: Overview, shift: Affine, now: Texture) -> dict[str, Any]:
        """How the drawing hand and its finger have moved over the palm."""
        tip, to_picture = self._tip or seen.tips[0], self._canvas.to_picture
        at, notes = tip.at + (self._step if self._tip else 0), dict[str, Any]()
        hand, at_the_end = spread_out(seen.hand, SIZE, shift) > _COVERED, np.abs(_PLACES - at) < _FINGER
        hand &= np.abs(_PLACES - (at - tip.direction)) < 1 + _THICKNESS
        guesses = [Affine(1, -step) for step in (0, self._step, seen.tips[0].at - self._glimpsed)]
        self._step = 0j
        if self._before and (whole := _found(now, self._before, hand & ~at_the_end, at, guesses, _OF_A_HAND)):
            self._step, guesses = at - whole(at), [*guesses, whole]
            self._log_size -= math.log(abs(whole.even))
            notes |= {"step": pairs(to_picture.linear(self._step)), "log_size": self._log_size}
        if self._before and (end := _found(now, self._before, hand & at_the_end, at, guesses, _OF_A_FINGER)):
            self._step = at - end(at)
            notes["finger_step"] = pairs(to_picture.linear(self._step))
        return notes


def _found(
    now: Texture, other: Texture, mask: Any, pivot: complex, guesses: list[Affine], stiffness: Stiffness
) -> Affine | None:
    """``Texture.found_in``, in places."""
    guesses = [_TO_PIXELS.of(guess).of(_TO_PLACES) for guess in guesses]
    found = now.found_in(other, mask, _TO_PIXELS(pivot), guesses, stiffness)
    return found and _TO_PLACES.of(found).of(_TO_PIXELS)


def _fitted(joints: Any, onto: Any) -> Affine:
    """The shift, turn and growth that lay one set of joints on another."""
    own, other = joints - joints.mean(), onto - onto.mean()
    even = complex(np.vdot(own, other) / np.vdot(own, own))
    return Affine(even, complex(onto.mean() - even * joints.mean()))
