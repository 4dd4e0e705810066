"""How alike two embeddings are, over every angle that one may be turned by."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Embeddings = NDArray[np.complex64]
"""(symbols, harmonics, channels), each of unit length. Turning a symbol turns the phase of each harmonic."""
Scores = NDArray[np.float32]

HARMONICS = 8
ANGLES = np.arange(48) * (2 * np.pi / 48)
PHASES = np.exp(1j * np.outer(np.arange(HARMONICS), ANGLES)).astype(np.complex64)

SHARPNESS = 20.0
"""Log odds for each unit of cosine."""
TILT = np.radians(16)
"""How far from upright people usually draw."""


@cache
def turn_prior(turned: float) -> Scores:
    """How likely each angle is, beside 1 for upright. ``turned`` is what is left for an angle far from upright."""
    upright = np.exp((np.cos(ANGLES) - 1) / TILT**2)
    prior: Scores = (turned + (1 - turned) * upright).astype(np.float32)
    return prior


def cosines(drawings: Embeddings, symbols: Embeddings) -> Scores:
    """(drawings, symbols, angles)."""
    cross = drawings.transpose(1, 0, 2) @ symbols.conj().transpose(1, 2, 0)
    turned: Scores = (cross.reshape(HARMONICS, -1).T @ PHASES).real
    return turned.reshape(len(drawings), len(symbols), len(ANGLES))


def likeness(drawings: Embeddings, symbols: Embeddings, turned: float) -> Scores:
    """(drawings, symbols): about the cosine at the best angle, less a toll if that is far from upright."""
    odds = np.exp(SHARPNESS * (cosines(drawings, symbols) - 1)) @ turn_prior(turned)
    scores: Scores = 1 + np.log(odds / 3) / SHARPNESS
    return scores
