"""How alike two embeddings are, over every angle that one may be turned by."""

import numpy as np
from numpy.typing import NDArray

Embeddings = NDArray[np.complex64]
"""(symbols, harmonics, channels), each of unit length. Turning a symbol turns the phase of each harmonic."""
Scores = NDArray[np.float32]

HARMONICS = 8
CHANNELS = 32
ANGLES = np.arange(48) * (2 * np.pi / 48)
PHASES = np.exp(1j * np.outer(np.arange(HARMONICS), ANGLES)).astype(np.complex64)

SHARPNESS = 20.0
"""Log odds for each unit of cosine."""
TILT = np.radians(16)
"""How far from upright people usually draw."""
TURNED = 0.05
"""How likely an angle far from upright is, beside 1 for upright: enough for a V not to be a caret, and no more."""

_USUAL_PEAK = 3.0
"""About how many angles share in a good match. Dividing by it keeps a likeness near the best cosine."""


def turn_prior(turned: float) -> Scores:
    upright = np.exp((np.cos(ANGLES) - 1) / TILT**2)
    prior: Scores = (turned + (1 - turned) * upright).astype(np.float32)
    return prior


_PRIOR = turn_prior(TURNED)


def cosines(drawings: Embeddings, symbols: Embeddings) -> Scores:
    """(drawings, symbols, angles)."""
    cross = drawings.transpose(1, 0, 2) @ symbols.conj().transpose(1, 2, 0)
    turned: Scores = (cross.reshape(HARMONICS, -1).T @ PHASES).real
    return turned.reshape(len(drawings), len(symbols), len(ANGLES))


def odds_by_angle(turned_cosines: Scores) -> Scores:
    odds: Scores = np.exp(SHARPNESS * (turned_cosines - 1)) * _PRIOR
    return odds


def likeness(drawings: Embeddings, symbols: Embeddings) -> Scores:
    """(drawings, symbols): about the cosine at the best angle, less a toll if that is far from upright."""
    scores: Scores = 1 + np.log(odds_by_angle(cosines(drawings, symbols)).sum(2) / _USUAL_PEAK) / SHARPNESS
    return scores
