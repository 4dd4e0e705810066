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
TURNED = 0.1
"""How likely an angle far from upright is, beside 1 for upright."""
TWIN_FROM = 0.4
"""The cosine from which one symbol, turned, begins to pass for another."""

_USUAL_PEAK = 3.0
"""About how many angles share in a good match. Dividing by it keeps a likeness near the best cosine."""
_RIVALS_AT_ONCE = 16  # All of 500 at once would take 100 MB.

UPRIGHT = np.exp((np.cos(ANGLES) - 1) / TILT**2).astype(np.float32)
ANY_ANGLE = UPRIGHT + (1 - UPRIGHT) * np.float32(TURNED)

_WAVES = np.concatenate([PHASES.real, PHASES.imag])
_NEARBY = (np.arange(len(ANGLES))[:, None] + np.arange(-2, 3)) % len(ANGLES)


def cosines(drawings: Embeddings, symbols: Embeddings) -> Scores:
    """(drawings, symbols, angles)."""
    # Conjugating the drawings and not the symbols spares a copy of them all, and only the real part is multiplied out.
    cross = (drawings.conj().transpose(1, 0, 2) @ symbols.transpose(1, 2, 0)).reshape(HARMONICS, -1)
    turned: Scores = np.concatenate([cross.real, cross.imag]).T @ _WAVES
    return turned.reshape(len(drawings), len(symbols), len(ANGLES))


def angle_priors(symbols: Embeddings) -> Scores:
    """(symbols, angles). A symbol may be drawn at any angle but those where it is a rival upright, as V is a caret."""
    nearest = np.zeros((len(symbols), len(ANGLES)), np.float32)
    for start in range(0, len(symbols), _RIVALS_AT_ONCE):
        rivals = cosines(symbols[start : start + _RIVALS_AT_ONCE], symbols)
        rivals[range(len(rivals)), range(start, start + len(rivals))] = 0
        np.maximum(nearest, rivals.max(0), out=nearest)
    twin = nearest[:, _NEARBY].max(2)
    priors: Scores = UPRIGHT + (ANY_ANGLE - UPRIGHT) * np.exp(-SHARPNESS * np.maximum(twin - TWIN_FROM, 0))
    return priors


def odds_by_angle(drawings: Embeddings, symbols: Embeddings, priors: Scores = ANY_ANGLE) -> Scores:
    odds: Scores = np.exp(SHARPNESS * (cosines(drawings, symbols) - 1)) * priors
    return odds


def likeness(drawings: Embeddings, symbols: Embeddings, priors: Scores = ANY_ANGLE) -> Scores:
    """(drawings, symbols): about the cosine at the best angle, less a toll if that is far from upright."""
    scores: Scores = 1 + np.log(odds_by_angle(drawings, symbols, priors).sum(2) / _USUAL_PEAK) / SHARPNESS
    return scores
