"""What the referee made of one drawing."""

from dataclasses import dataclass, field
from typing import Any

from ladon.datasets.cards import SYMBOLS_ON_A_CARD
from ladon.datasets.strokes import Strokes


@dataclass(frozen=True)
class Recognition:
    symbol: int | None
    """The best match, from 1. None only when nothing was drawn."""
    probabilities: list[float]
    """One for each symbol, given that the drawing is one of them."""
    sure: bool
    """The referee would act on it without asking."""
    strokes: Strokes
    fouls: list[str] = field(default_factory=list)
    """Suspicions for the table: ``code`` and ``restart``."""
    model: str = ""
    reason: str | None = None
    """Why it is null or not sure. The matcher gives ``no_drawing``, ``too_small``, ``no_match`` or ``ambiguous``."""
    start: float | None = None
    end: float | None = None

    @classmethod
    def nothing(cls, model: str, reason: str = "no_drawing") -> "Recognition":
        """Nothing was drawn, so every symbol is as likely as the next."""
        return cls(None, [1 / SYMBOLS_ON_A_CARD] * SYMBOLS_ON_A_CARD, False, [], [], model, reason)

    def to_json(self) -> dict[str, Any]:
        """``start`` and ``end`` are there only for a drawing read from video."""
        times = {} if self.start is None else {"start": self.start, "end": self.end}
        return {
            "symbol": self.symbol,
            "probabilities": list(self.probabilities),
            "sure": self.sure,
            "strokes": self.strokes,
            "fouls": list(self.fouls),
            "model": self.model,
            "reason": self.reason,
            **times,
        }
