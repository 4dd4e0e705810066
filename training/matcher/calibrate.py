"""Fitting the calibration to drawings that the network never saw, half of them with camera noise."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from ladon.datasets.gestures.episodes import Row, episodes
from ladon.datasets.strokes import Strokes
from ladon.models.matcher import negatives
from ladon.models.matcher.calibration import SURE_FROM, Calibration
from ladon.models.matcher.embedded_symbols import SymbolCache, SymbolScorer
from ladon.models.matcher.encoder import Encoder
from ladon.models.matcher.fouls import MOST_CUTS, cuts
from ladon.models.matcher.likeness import Scores
from ladon.models.matcher.noise import camera_noise
from ladon.models.matcher.sketch import to_sketch

EPISODES_A_ROW = 2
STRANGERS_LET_IN = 0.07
"""The share of look-alikes from off the card that may be sure."""
FALSE_RESTARTS = 0.007
"""The share of honest drawings that may be called restarts."""


Evidence = list[NDArray[np.float64]]
"""At each cut of one drawing."""


def calibrate(encoder: Encoder, kept: Sequence[Row], seed: int) -> Calibration:
    rng, cache = np.random.default_rng(seed), SymbolCache(encoder)

    def read(card: SymbolScorer, strokes: Strokes) -> tuple[Scores, Evidence]:
        sketch = to_sketch(camera_noise(strokes, rng) if rng.random() < 0.5 else strokes)
        found = list(cuts(sketch))
        whole, *rests = card.scores(encoder([sketch, *(cut.rest for cut in found)]))
        return whole, [cut.evidence(whole.max(), rest.max()) for cut, rest in zip(found, rests, strict=True)]

    answers, honest, begun_again, off_card = [], [], [], []
    for episode in episodes(kept, EPISODES_A_ROW * len(kept), seed):
        card, drawing = cache.card([[row.strokes] for row in episode.symbols]), episode.drawing.strokes
        given_up = drawing if rng.random() < 0.3 else episode.symbols[rng.integers(5)].strokes
        answers.append(episode.answer - 1)
        honest.append(read(card, drawing))
        begun_again.append(read(card, negatives.restart(given_up, drawing, rng))[1])
        if episode.stranger:
            off_card.append(read(card, episode.stranger.strokes)[0])
    sharpness, strangers = _sharpness(np.array([scores for scores, _ in honest]), answers), np.array(off_card)
    clear = Calibration(sharpness).probabilities(strangers).max(1) >= SURE_FROM
    match_from = float(np.quantile(strangers.max(1) * clear, 1 - STRANGERS_LET_IN))
    return Calibration(sharpness, round(match_from, 3), _restart_weights([each for _, each in honest], begun_again))


def _sharpness(scores: Scores, answers: list[int]) -> float:
    def surprise(sharpness: float) -> float:
        return -float(np.log(Calibration(sharpness).probabilities(scores)[range(len(answers)), answers]).sum())

    return min((half / 2 for half in range(10, 100)), key=surprise)


def _restart_weights(honest: list[Evidence], begun_again: list[Evidence]) -> list[float]:
    """A logistic regression on each drawing's most telling cut, shifted to the allowed share of false alarms."""
    drawings = honest + begun_again
    weights = torch.tensor(Calibration().restart, dtype=torch.float64, requires_grad=True)
    evidence = np.zeros((len(drawings), MOST_CUTS, len(weights)))
    for row, found in zip(evidence, drawings, strict=True):
        row[: len(found)] = np.reshape(found, (-1, len(weights)))
    table, missing = torch.from_numpy(evidence), torch.from_numpy(~evidence.any(2))
    fouled = (torch.arange(len(drawings)) >= len(honest)).double()

    def log_odds() -> torch.Tensor:
        return (table @ weights).masked_fill(missing, -20).amax(1)

    optimiser = torch.optim.Adam([weights], lr=0.1)
    for _ in range(1000):
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(log_odds(), fouled).backward()
        optimiser.step()
    with torch.no_grad():
        weights[0] -= log_odds()[: len(honest)].quantile(1 - FALSE_RESTARTS)
    return [round(weight, 2) for weight in weights.tolist()]
