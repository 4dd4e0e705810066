"""From likeness to probabilities, and to whether the referee may act without asking."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ladon.models.matcher.likeness import Scores
from ladon.models.recognition import Reason

SURE_FROM = 0.9
"""The least probability to act on. Most sure drawings are far above it."""

# For a vocabulary, beside a card's: among two symbols, and what each doubling of them adds.
# Chosen on the alphabets and doodles that are kept out of training.
_RANKED = (0.8, 0.025), (-0.02, 0.015), (0.955, 0.003)
"""What multiplies the sharpness, what is added to ``match_from``, and the probability to be sure from."""


@dataclass(frozen=True)
class Calibration:
    """Fitted on drawings kept out of training, and stored in the model's file."""

    sharpness: float = 20.0
    """Log odds for each unit of likeness."""
    match_from: float = 0.53
    """The likeness below which a drawing may be of something that is not on the card."""
    restart: Sequence[float] = (5.8, -13.9, 16.0, 2.7, 0.0, -18.5, -3.6)
    """Weights for ``Cut.evidence``. A sum over 0 is a suspected restart."""

    def probabilities(self, scores: Scores) -> NDArray[np.float64]:
        odds = np.exp(self.sharpness * (scores - scores.max(-1, keepdims=True)).astype(np.float64))
        shares: NDArray[np.float64] = odds / odds.sum(-1, keepdims=True)
        return shares

    def doubt(self, scores: Scores) -> Reason | None:
        """Why the best of one card's scores is not sure, or None if it is."""
        if scores.max() < self.match_from:
            return "no_match"
        return "ambiguous" if self.probabilities(scores).max() < SURE_FROM else None

    def of_ranking(
        self, scores: Scores, fit: float, meanings: list[int]
    ) -> tuple[NDArray[np.float64], int, Reason | None]:
        """A vocabulary's probabilities, the place of its best symbol, and any doubt.

        Symbols of one meaning count together. The more symbols, the better a stray drawing fits one by chance.
        """
        doublings = math.log2(max(max(meanings) + 1, 2) / 2)
        times, more, sure_from = (start + step * doublings for start, step in _RANKED)
        probabilities = replace(self, sharpness=self.sharpness * times).probabilities(scores)
        joint = np.bincount(meanings, probabilities)
        best = int(np.where(np.equal(meanings, joint.argmax()), probabilities, -1).argmax())
        if fit < self.match_from + more:
            return probabilities, best, "no_match"
        return probabilities, best, "ambiguous" if joint.max() < sure_from else None
