"""Which of a card's five symbols a drawing is. The symbols need not have been seen in training."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.cards import Card
from ladon.datasets.strokes import Strokes
from ladon.models.encoder import SHIPPED, Encoder
from ladon.models.ink import is_point, to_sketch
from ladon.models.recognition import Recognition
from ladon.models.scoring import Scores, likeness

__all__ = ["SHIPPED", "Matcher"]
TURNED = 0.05


class Matcher:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self.version = encoder.version

    @classmethod
    def load(cls, path: Path | None = None) -> "Matcher":
        return cls(Encoder(path or SHIPPED))

    def match(
        self,
        card: Card,
        strokes: Strokes,
        *,
        alternatives: Sequence[tuple[float, Strokes]] = (),
        examples: Mapping[str, Sequence[Strokes]] = {},
    ) -> Recognition:
        sketch = to_sketch(strokes)
        if not sketch:
            return Recognition.nothing(self.version)
        scores = self.similarities([strokes], [symbol.strokes for symbol in card.symbols])[0]
        calibration = self._encoder.calibration
        reason = "too_small" if is_point(sketch) else calibration.doubt(scores)
        probabilities = calibration.probabilities(scores).tolist()
        return Recognition(int(scores.argmax()) + 1, probabilities, not reason, strokes, [], self.version, reason)

    def similarities(self, a: Sequence[Strokes], b: Sequence[Strokes]) -> Scores:
        first, second = (self._encoder([to_sketch(strokes) for strokes in side]) for side in (a, b))
        return likeness(first, second, TURNED)

    def embed(self, drawings: Sequence[Strokes]) -> NDArray[np.float32]:
        return self._encoder([to_sketch(strokes) for strokes in drawings]).view(np.float32).reshape(len(drawings), -1)

    def compare(self, a: NDArray[np.float32], b: NDArray[np.float32]) -> Scores:
        return likeness(*(side.view(np.complex64).reshape(len(side), 8, -1) for side in (a, b)))
