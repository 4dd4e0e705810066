"""How a patch of skin has moved between two pictures, by laying one over the other.

That is far finer than any network's guess, though it drifts. It also shows a hand grow by a few hundredths as it is
lifted towards the camera. Skin has few corners, so the fit is to all of its strongest edges at once.
"""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from ladon.vision.frames.affine import Affine
from ladon.vision.frames.frame import Image

SIZE, PIXELS_A_PALM = 96, 32
FREE, LOOSE, FIRM, FIXED = 1e-3, 0.1, 1, 1e3
Stiffness = tuple[float, float]
"""How a fit resists turning and growing, and squashing, where the edges do not show them."""

_GRAIN, _LIGHT = 0.6, 5  # pixels: finer changes are noise, and broader ones are the lamp's
_NEIGHBOURS = 3, 3
_BLACK = 16  # grey levels, under which a ratio of two is mostly noise
_MOST_EDGES, _FEWEST_PIXELS = 400, 40
_TOLERANCES = np.geomspace(1, 0.2, 4).tolist()  # pixels by which an edge may disagree, in each round of the fit
_LIKENESS = 0.4  # the correlation that a fit must reach, which unrelated skin does not
_NEW = 0.8  # of an edge's energy, that another picture must lack
_PIXELS = (np.arange(SIZE) + 1j * np.arange(SIZE)[:, None]).ravel().astype(np.complex64)
_LOGARITHMS = np.log(np.arange(256, dtype=np.float32) + _BLACK)


class Texture:
    """A picture with its light evened out."""

    def __init__(self, picture: Image) -> None:
        grey = cv2.resize(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (SIZE, SIZE))
        logs = cv2.GaussianBlur(cv2.LUT(grey, _LOGARITHMS), _NEIGHBOURS, _GRAIN)
        self.shade: Any = logs - cv2.blur(logs, (_LIGHT, _LIGHT))

    def unlike(self, other: "Texture") -> Any:
        """Where its edges are not the other's. A crease beside a finger would hold that finger back."""
        return _energy(self.shade - other.shade) > _NEW * _energy(self.shade)

    def found_in(
        self, other: "Texture", mask: Any, pivot: complex, guesses: Sequence[Affine], stiffness: Stiffness
    ) -> Affine | None:
        """The map that takes the masked part to where it is in another picture, if its edges agree on one.

        It is fitted from the best of the guesses by Gauss and Newton's method, listening less to edges that disagree.
        """
        shade, inside = self.shade.ravel(), np.flatnonzero(mask[1:-1]) + SIZE
        if len(inside) < _FEWEST_PIXELS:
            return None
        slope = (shade[inside + 1] - shade[inside - 1] + 1j * (shade[inside + SIZE] - shade[inside - SIZE])) / 2
        strongest = np.argpartition(np.abs(slope), -min(_MOST_EDGES, len(inside)))[-_MOST_EDGES:]
        slope, shade, edges = (
            slope[strongest].astype(np.complex64),
            shade[inside[strongest]],
            _PIXELS[inside[strongest]],
        )
        arms, strength = (edges - np.complex64(pivot)) / PIXELS_A_PALM, np.abs(slope)
        strength += float(np.sort(strength)[len(strength) // 2]) + 1e-4  # np.median is far slower
        jacobian = np.column_stack([slope, slope * arms.conj(), slope * arms]).view(np.float32).T / strength
        firmness = np.diag(np.repeat([FREE, *stiffness], 2)).astype(np.float32)

        def misfit(maps: Sequence[Affine]) -> Any:
            """For each map, how far each edge is from its place, roughly in pixels."""
            at = np.array([each(edges) for each in maps], np.complex64).view(np.float32).reshape(len(maps), -1, 2)
            return (cv2.remap(other.shade, at, np.empty(0), cv2.INTER_CUBIC) - shade) / strength

        best = guesses[np.minimum(np.abs(misfit(guesses)), 1).sum(axis=1).argmin()]
        for tolerance in _TOLERANCES:
            errors = misfit([best])
            weighted = jacobian / np.square(1 + np.square(errors / tolerance))
            step = cv2.solve(weighted @ jacobian.T + firmness, weighted @ errors.T)[1].ravel().view(np.complex64)
            shift, even, odd = (step / [1, PIXELS_A_PALM, PIXELS_A_PALM]).tolist()
            best = best.of(Affine(1 - even, even * pivot + odd * pivot.conjugate() - shift, -odd))
        there = shade + errors[0] * strength
        return best if shade @ there > _LIKENESS * np.sqrt((shade @ shade) * (there @ there)) else None


def _energy(shade: Any) -> Any:
    return cv2.blur(shade * shade, _NEIGHBOURS)
