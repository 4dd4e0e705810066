"""The contrastive loss, scored as the matcher scores: over all angles, with upright favoured."""

import torch
from torch import Tensor

from ladon.models.matcher.likeness import ANY_ANGLE, PHASES, SHARPNESS, UPRIGHT

MARGIN = 0.05
THRESHOLD = 0.6
"""Drawings of one symbol should be more alike than this and others less, which is what makes "none of these" work."""

_EVERY = 2  # Half of the angles are enough to learn from.
_PHASES = torch.from_numpy(PHASES[:, ::_EVERY].copy())
_BASIS = torch.cat([_PHASES.real, -_PHASES.imag])
_PRIORS = torch.stack([torch.tensor(UPRIGHT), torch.tensor(ANY_ANGLE)], 1)[::_EVERY]


def pair_scores(embeddings: Tensor) -> tuple[Tensor, Tensor]:
    """Log odds that each pair is one symbol: near upright only, and at any angle."""
    real, imaginary = embeddings.transpose(0, 1).unbind(3)
    plain, quarter = torch.cat([real, imaginary], 2), torch.cat([imaginary, -real], 2)
    cross = torch.cat([plain, quarter]) @ torch.cat([plain, plain]).transpose(1, 2)
    odds = (cross.flatten(1).T @ (SHARPNESS * _BASIS)).exp() @ _PRIORS
    upright, any_angle = odds.log().reshape(len(embeddings), len(embeddings), 2).unbind(2)
    return upright, any_angle


def contrastive_loss(embeddings: Tensor, labels: Tensor) -> Tensor:
    """Each drawing must prefer each other drawing of its symbol to all the rest of the batch."""
    upright, any_angle = pair_scores(embeddings)
    same = labels[:, None] == labels
    rivals = any_angle.masked_fill(same, -1e4).logsumexp(1, keepdim=True)
    pairs = same & ~torch.eye(len(labels), dtype=torch.bool)
    softplus = torch.nn.functional.softplus
    ranking = softplus(rivals - upright + SHARPNESS * MARGIN)[pairs].mean()
    level = SHARPNESS * THRESHOLD
    absolute = softplus(level + 1 - upright)[pairs].mean() + softplus(rivals - level - 1).mean()
    return ranking + 0.15 * absolute
