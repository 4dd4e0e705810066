"""What the referee made of one drawing."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ladon.datasets.cards.card import SYMBOLS_ON_A_CARD
from ladon.datasets.strokes import Strokes

Reason = Literal["no_drawing", "too_small", "no_match", "ambiguous", "mirror", "slow_swipe"]
"""Why the recogniser is not sure."""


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
    """Why it is null or not sure: the matcher's ``Reason``, or what was wrong with the view."""
    start: float | None = None
    end: float | None = None
    name: str | None = None
    """The best symbol's, if it has one."""

    @classmethod
    def nothing(cls, model: str, reason: str = "no_drawing", symbols: int = SYMBOLS_ON_A_CARD) -> "Recognition":
        """Nothing was drawn, so every symbol is as likely as the next."""
        return cls(None, [1 / symbols] * symbols, False, [], [], model, reason)

    def to_json(self) -> dict[str, Any]:
        """``start`` and ``end`` are there only for a drawing read from video or landmarks."""
        times = {} if self.start is None else {"start": self.start, "end": self.end}
        return {
            "symbol": self.symbol,
            "name": self.name,
            "probabilities": list(self.probabilities),
            "sure": self.sure,
            "strokes": self.strokes,
            "fouls": list(self.fouls),
            "model": self.model,
            "reason": self.reason,
            **times,
        }
