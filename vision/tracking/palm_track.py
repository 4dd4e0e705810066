"""Follows one held-out palm, and holds it still on a canvas for the finger to be followed on.

The overview network places the palm roughly and without drift. Laying pictures over each other gives its motion, finely
and with drift. Both go into the Track.
"""

import math

import numpy as np

from ladon.models.fingertip import Places
from ladon.vision.frames.affine import Affine, pairs, places
from ladon.vision.frames.crops import Points
from ladon.vision.frames.frame import Image
from ladon.vision.hands.hand import crop_round, same_hand
from ladon.vision.hands.mediapipe_nets import read_hand
from ladon.vision.hands.palm_plane import FIT, RIGID, framing
from ladon.vision.track import Sample
from ladon.vision.tracking.canvas import LIKELY, Canvas
from ladon.vision.tracking.finger_track import FingerTrack

IN_USE = 0.15
"""The activity from which a palm is being drawn on."""

_GONE_AFTER = 0.5  # seconds for which the network may see no palm
_CHECK_EVERY, _RECHECK_AFTER, _DENIALS = 1.0, 0.15, 2  # seconds, and how many in a row end a palm
_LOOK_EVERY, _LOOK_IF_CALM = 0.05, 0.24  # seconds between overviews
_STRAYED = 0.2  # palm lengths by which the canvas may be off the palm
# If the thumb is tucked in, the network may not tell a left palm from a right, and gives a blend of the two.
_BLENDED = 0.5  # of the palm's area, under which that has happened
_JOINTS_LAST, _UNHELD, _SHYNESS = 0.6, 0.2, 4  # seconds; the share kept if the flow fails; a power


class PalmTrack:
    def __init__(self, image: Image, t: float, joints: Points) -> None:
        self._canvas = Canvas(image, framing(places(joints)).inverse)
        self.finger = FingerTrack(self._canvas)
        self.sample = Sample(t, joints)
        self._seen_at = -math.inf
        self._checked_at, self._looked_at, self._denials = t, t, 0
        self._joints = self._canvas.to_picture.inverse(places(joints))
        self._weight, self._mirrored = 0.0, True
        self._motion: Affine | None = None
        """Of the canvas since the frame before, if it is known."""
        self.follow(image, t)

    @property
    def joints(self) -> Points:
        return pairs(self._canvas.to_picture(self._joints))

    @property
    def presence(self) -> float:
        return self._canvas.overview.seen.presence

    @property
    def gone(self) -> bool:
        return self.sample.t - self._seen_at > _GONE_AFTER or self._denials >= _DENIALS

    def check(self, image: Image) -> None:
        """Ask MediaPipe now and then, since our network, left to frame its own picture, settles on faces and sleeves.

        It cannot read a covered palm, so one that lies steady under a finger is not checked.
        """
        t, steady = self.sample.t, self.sample.palm_flow is not None
        trusted = steady and not self._denials
        if t - self._checked_at < (_CHECK_EVERY if trusted else _RECHECK_AFTER) or (trusted and self.finger.tip):
            return
        hand, self._checked_at = read_hand(image, crop_round(self.joints)), t
        agrees = hand.presence > LIKELY and hand.may_be_a_palm and (not steady or same_hand(hand.flat, self.joints))
        self._denials = 0 if agrees or (steady and self.finger.activity > IN_USE) else self._denials + 1
        if agrees and not steady:  # it follows a quick move better than ours
            self._joints = self._canvas.to_picture.inverse(places(hand.flat))
            self._reframe(image, held=False)

    def follow(self, image: Image, t: float) -> None:
        canvas, passed, was = self._canvas, t - self.sample.t, self._canvas.to_picture
        canvas.show(image, was)
        unseen_for = t - self._looked_at
        calm = self.finger.is_calm and passed < _LOOK_IF_CALM / 2  # a slow camera leaves time to look at every frame
        if not (carried := unseen_for < (_LOOK_IF_CALM if calm else _LOOK_EVERY) and self._carry()):
            self._look(t)
        flow = canvas.to_picture.of(was.inverse).matrix if self._motion and passed else None
        self.sample = Sample(t, self.joints, palm_flow=flow, **self.finger.follow(passed, flow is not None, carried))
        if not carried:
            canvas.remember(unseen_for)
            if np.abs(self._joints - framing(self._joints)(self._joints))[RIGID].max() > _STRAYED:
                self._reframe(image, held=self._motion is not None)

    def _carry(self) -> bool:
        """Make do with the last overview, moved along with the drawing hand, if the flow holds without a new one."""
        if self._motion:
            self._canvas.overview = self._canvas.overview.moved(Affine(1, self.finger.step))
            self._motion, _ = self._canvas.hold(self._joints, [Affine(), self._motion])
        return self._motion is not None

    def _look(self, t: float) -> None:
        """Make a new overview, and learn from it where the joints are."""
        canvas, passed, self._looked_at = self._canvas, t - self._looked_at, t
        self._mirrored = not self._mirrored
        palm = canvas.look(self._mirrored).palm
        area, known = np.linalg.det(FIT[:2] @ pairs([palm, self._joints])[:, RIGID])  # negative for a right palm
        if -1 < area / known < _BLENDED:  # only its place can be used
            palm = self._joints + np.mean(palm - self._joints)
        self._seen_at = t if self.presence > LIKELY else self._seen_at
        self._motion, bare = canvas.hold(palm, [Affine(), _fitted(palm, self._joints), self._motion or Affine()])
        canvas.overview = canvas.overview.moved(shift := self._motion or Affine())
        # The joints are a running mean, in which a covered palm counts for little: the network guesses what is hidden.
        error, weight = shift(palm) - self._joints, bare**_SHYNESS * self.presence + 1e-9
        self._weight = weight + self._weight * (math.exp(-passed / _JOINTS_LAST) if self._motion else _UNHELD)
        self._joints = self._joints + weight / self._weight * error

    def _reframe(self, image: Image, held: bool) -> None:
        """Put the palm back in the middle, without the squash that the canvas has gathered."""
        canvas = self._canvas
        to_picture = framing(canvas.to_picture(self._joints)).inverse
        to_new = to_picture.inverse.of(canvas.to_picture)
        canvas.show(image, to_picture)
        if held:
            canvas.move_memory(to_new)
        elif not self.finger.tip:  # it may be another palm, and all that differed would be taken for a hand on it
            canvas.forget()
        self._joints, canvas.overview = to_new(self._joints), canvas.overview.moved(to_new)
        self.finger.move(to_new)


def _fitted(joints: Places, onto: Places) -> Affine:
    """The shift, turn and growth that lay one set of joints on another."""
    own, other = joints - joints.mean(), onto - onto.mean()
    even = complex(np.vdot(own, other) / np.vdot(own, own))
    return Affine(even, complex(onto.mean() - even * joints.mean()))
