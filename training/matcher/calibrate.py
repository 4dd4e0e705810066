"""Fitting the calibration to drawings that the network never saw, half of them with camera noise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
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


@dataclass(frozen=True)
class _Trial:
    answer: int
    scores: Scores
    stranger: Scores | None
    honest: list[NDArray[np.float64]]
    begun_again: list[NDArray[np.float64]]
    """The evidence at each cut."""


def calibrate(encoder: Encoder, kept: Sequence[Row], seed: int) -> Calibration:
    trials = list(_trials(encoder, kept, seed))
    sharpness = _sharpness(np.array([trial.scores for trial in trials]), [trial.answer for trial in trials])
    strangers = np.array([trial.stranger for trial in trials if trial.stranger is not None])
    clear = Calibration(sharpness).probabilities(strangers).max(1) >= SURE_FROM
    match_from = float(np.quantile(strangers.max(1) * clear, 1 - STRANGERS_LET_IN))
    return Calibration(sharpness, round(match_from, 3), _restart_weights(trials))


def _trials(encoder: Encoder, kept: Sequence[Row], seed: int) -> Iterator[_Trial]:
    rng, cache = np.random.default_rng(seed), SymbolCache(encoder)
    for episode in episodes(kept, EPISODES_A_ROW * len(kept), seed):
        card, drawing = cache.get([[row.strokes] for row in episode.symbols]), episode.drawing.strokes
        given_up = drawing if rng.random() < 0.3 else episode.symbols[rng.integers(5)].strokes
        scores, honest = _read(encoder, card, drawing, rng)
        _, begun_again = _read(encoder, card, negatives.restart(given_up, drawing, rng), rng)
        stranger = _read(encoder, card, episode.stranger.strokes, rng)[0] if episode.stranger else None
        yield _Trial(episode.answer - 1, scores, stranger, honest, begun_again)


def _read(
    encoder: Encoder, card: SymbolScorer, strokes: Strokes, rng: Generator
) -> tuple[Scores, list[NDArray[np.float64]]]:
    sketch = to_sketch(camera_noise(strokes, rng) if rng.random() < 0.5 else strokes)
    found = list(cuts(sketch))
    whole, *rests = card.scores(encoder([sketch, *(cut.rest for cut in found)]))
    return whole, [cut.evidence(whole.max(), rest.max()) for cut, rest in zip(found, rests, strict=True)]


def _sharpness(scores: Scores, answers: list[int]) -> float:
    def surprise(sharpness: float) -> float:
        return -float(np.log(Calibration(sharpness).probabilities(scores)[range(len(answers)), answers]).sum())

    return min((half / 2 for half in range(10, 100)), key=surprise)


def _restart_weights(trials: Sequence[_Trial]) -> list[float]:
    """A logistic regression on each drawing's most telling cut, shifted to the allowed share of false alarms."""
    drawings = [trial.honest for trial in trials] + [trial.begun_again for trial in trials]
    weights = torch.tensor(Calibration().restart, dtype=torch.float64, requires_grad=True)
    evidence = np.zeros((len(drawings), MOST_CUTS, len(weights)))
    for row, found in zip(evidence, drawings, strict=True):
        row[: len(found)] = np.reshape(found, (-1, len(weights)))
    table, missing = torch.from_numpy(evidence), torch.from_numpy(~evidence.any(2))
    fouled = (torch.arange(len(drawings)) >= len(trials)).double()

    def log_odds() -> torch.Tensor:
        return (table @ weights).masked_fill(missing, -20).amax(1)

    optimiser = torch.optim.Adam([weights], lr=0.1)
    for _ in range(1000):
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(log_odds(), fouled).backward()
        optimiser.step()
    with torch.no_grad():
        weights[0] -= log_odds()[: len(trials)].quantile(1 - FALSE_RESTARTS)
    return [round(weight, 2) for weight in weights.tolist()]
