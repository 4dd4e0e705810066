"""Notes what may be a fingertip over a palm's canvas, and how its hand moves. The cutter settles it later."""

import math
from typing import Any

import numpy as np

from ladon.models.fingertip import Fingertip
from ladon.vision.frames.affine import Affine, pairs
from ladon.vision.hands.hand import INDEX_TIP
from ladon.vision.hands.palm_plane import remoteness
from ladon.vision.tracking.alignment import FIXED, LOOSE, SIZE, Texture
from ladon.vision.tracking.canvas import COVERED, LIKELY, THICKNESS, Canvas, grid

_CLEAR, _QUICK = 0.7, 0.15  # a tip's confidence, and its step in palm lengths
_FINGER = 0.4  # palm lengths from the tip that move with it, even if it bends
_ABOUT = 0.06 * np.exp(2j * np.pi * np.arange(6) / 6)  # a long step is seen too roughly for a fit to start from
_OF_A_HAND, _OF_A_FINGER = (LOOSE, FIXED), (FIXED, FIXED)
_PLACES = grid(SIZE)(np.arange(SIZE) + 1j * np.arange(SIZE)[:, None]).astype(np.complex64)


class FingerTrack:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self.step = 0j
        """Since the frame before."""
        self.activity = 0.0
        """Palm lengths that it has travelled over the palm in about the last second."""
        self._tips: list[Fingertip] = []
        self._before: Texture | None = None
        self._log_size = 0.0
        self._mirrored = False

    @property
    def tip(self) -> Fingertip | None:
        return self._tips[0] if self._tips and self._tips[0].confidence > LIKELY else None

    @property
    def is_calm(self) -> bool:
        """It is seen clearly, and does not hurry."""
        return self.tip is not None and self.tip.confidence > _CLEAR and abs(self.step) < _QUICK

    def follow(self, passed: float, held: bool, carried: bool) -> dict[str, Any]:
        """A Sample's fields. Unless the palm is ``held``, no move is over it. A ``carried`` overview is an old one."""
        canvas, before, self._mirrored = self._canvas, self._tips, not self._mirrored
        expected, notes = self.tip and self.tip._replace(at=self.tip.at + self.step), dict[str, Any]()
        self._tips = tips = canvas.tips(expected, self._mirrored)
        guesses, self.step = [0, self.step], 0j
        if tips:
            if expected and carried:
                canvas.overview = canvas.overview.moved(Affine(1, tips[0].at - expected.at))
            if held:
                seen = [tips[0].at - other.at for other in before]
                about = seen[0] + _ABOUT if seen and abs(seen[0]) > _QUICK / 2 else []
                notes = self._moves(tips[0], [*guesses, *seen, *about])
            rows = [[*pairs(canvas.to_picture(one.at)), one.confidence, one.spread, one.lift] for one in tips]
            notes["candidates"] = np.array(rows, np.float32)
        self.activity *= math.exp(-passed)
        if tip := self.tip:
            joints = canvas.overview.drawer
            drawer = pairs(canvas.to_picture(joints + tip.at - joints[INDEX_TIP]))
            notes |= {"tip": drawer[INDEX_TIP], "drawer": drawer, "pointing": True}
            self.activity += abs(self.step) * canvas.overview.seen.presence * (remoteness(tip.at) < 1)
        self._before = canvas.texture
        return notes

    def move(self, by: Affine) -> None:
        """As the canvas was just reframed."""
        self._tips, self._before = [tip._replace(at=by(tip.at)) for tip in self._tips], self._canvas.texture

    def _moves(self, tip: Fingertip, steps: list[complex]) -> dict[str, Any]:
        """How the hand and its finger have moved over the palm, fitted from the best of these guesses."""
        canvas, at, notes = self._canvas, tip.at, dict[str, Any]()
        hand = (canvas.overview.covered() > COVERED) & canvas.texture.unlike(canvas.remembered)
        hand &= np.abs(_PLACES - (at - tip.direction)) < 1 + THICKNESS
        at_the_end, guesses = np.abs(_PLACES - at) < _FINGER, [Affine(1, -step) for step in steps]
        if self._before and (whole := canvas.found_in(self._before, hand & ~at_the_end, at, guesses, _OF_A_HAND)):
            self.step, guesses = at - whole(at), [*guesses, whole]
            self._log_size -= math.log(abs(whole.even))
            notes |= {"step": pairs(canvas.to_picture.linear(self.step)), "log_size": self._log_size}
        if self._before and (end := canvas.found_in(self._before, hand & at_the_end, at, guesses, _OF_A_FINGER)):
            self.step = at - end(at)
            notes["finger_step"] = pairs(canvas.to_picture.linear(self.step))
        return notes
