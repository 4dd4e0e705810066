"""From likeness to probabilities, and to whether the referee may act without asking."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ladon.models.scoring import Scores

SURE_FROM = 0.9
"""The least probability to act on. Most sure drawings are far above it."""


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

    def doubt(self, scores: Scores) -> str | None:
        """Why the best of one card's scores is not sure, or None if it is."""
        if scores.max() < self.match_from:
            return "no_match"
        return "ambiguous" if self.probabilities(scores).max() < SURE_FROM else None
