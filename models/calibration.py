"""From likeness to probabilities, and to whether the referee may act without asking."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ladon.models.scoring import Scores


@dataclass(frozen=True)
class Calibration:
    """Fitted on drawings kept out of training, and stored in the model's file."""

    sharpness: float = 20.0
    """Log odds for each unit of likeness."""
    none_of_these: float = 0.6
    """The likeness at which a symbol is as probable as the drawing being none of the five."""
    sure_from: float = 0.9
    """How probable the best symbol must be, against the others and "none of these"."""
    digit_from: float = 0.65
    """The likeness to a digit from which a drawing may be a code."""
    restart: Sequence[float] = (6.4, -13.9, 16.0, 2.7, 0.0, -18.5, -3.6)
    """Weights for ``Cut.evidence``. A sum over 0 is a suspected restart."""

    def probabilities(self, scores: Scores) -> NDArray[np.float64]:
        odds = np.exp(self.sharpness * (scores - scores.max(-1, keepdims=True)).astype(np.float64))
        shares: NDArray[np.float64] = odds / odds.sum(-1, keepdims=True)
        return shares

    def doubt(self, scores: Scores) -> str | None:
        """Why the best of one card's scores is not sure, or None if it is."""
        odds = np.exp(self.sharpness * (scores.astype(np.float64) - self.none_of_these))
        best, total = odds.max(), odds.sum()
        if best >= self.sure_from * (total + 1):
            return None
        return "ambiguous" if total - best > 1 else "no_match"
