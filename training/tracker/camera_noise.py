"""What lamps and cameras do to a batch of training pictures: uneven light, odd colours, burnt-out skin and grain."""

from functools import cache

import torch
from torch import Tensor
from torch.nn import functional


def as_filmed(pictures: Tensor) -> Tensor:
    """Each has a picture's three channels and then its memory's, from 0 to 255."""
    count, _, size, _ = pictures.shape

    def uniform(low: float, high: float) -> Tensor:
        return low + (high - low) * torch.rand(count, 1, 1, 1, 1)

    def either(chance: float, this: Tensor | float, that: Tensor | float) -> Tensor:
        return torch.where(uniform(0, 1) < chance, this, that)

    def noise(frames: int, colours: int, cells: int, to: int = 1) -> Tensor:
        return _stretched(torch.randn(count, frames, colours, cells, cells), to)

    both = pictures.unflatten(1, (2, 3))
    same = (both[:, :1] == both[:, 1:]).flatten(1).all(1).view(-1, 1, 1, 1, 1)
    harshness = either(0.5, 0.35, 1)  # only a clear picture teaches precision
    lamp = uniform(0, 0.25) * noise(1, 1, 2, 11) + uniform(0, 0.35) ** 2 * noise(1, 1, 6, 11)
    lamp = lamp + uniform(0, 0.05) * noise(1, 3, 3, 11) + 0.055 * noise(1, 3, 1)
    flicker = either(0.8, 0.03, 0.2) * noise(2, 1, 2, 11) + either(0.92, 0, 0.2) * noise(2, 1, 5, 11)[..., :1]
    exposure = either(0.68, uniform(0.7, 1.15), either(0.6, uniform(0.3, 0.7), uniform(1.15, 1.7) ** harshness))
    light = _stretched(255 * exposure * (harshness * (lamp + flicker)).exp(), size)
    both = (both / 255 + 1e-6).log_().mul_((0.2 * harshness * noise(1, 1, 1)).exp()).exp_()
    both = torch.lerp((both[:, :, :1] + both[:, :, 1:2] + both[:, :, 2:]) / 3, both, either(0.04, 0, uniform(0.6, 1.3)))
    # Compression makes blotches of the grain.
    grain = 2 * noise(2, 1, size, size).lerp(2 * noise(2, 1, size // 3, size), uniform(0, 1))
    grain = (grain + noise(2, 3, size // 3, size)).mul_(uniform(0.1, 1) ** 2)
    both = both.mul_(light).add_(grain).add_(either(0.8, 0, uniform(-12, 30)) * exposure * harshness)
    both = torch.where(same, both[:, :1], both).clamp_(0, 255).round_()
    return either(0.7, both, pictures.unflatten(1, (2, 3))).flatten(1, 2)


def _stretched(knots: Tensor, size: int) -> Tensor:
    """Square pictures at another size. Two products do that far faster than ``interpolate``."""
    if knots.shape[-1] == size:
        return knots
    weights = _weights(knots.shape[-1], size)
    return weights.T @ (knots @ weights)


@cache
def _weights(cells: int, size: int) -> Tensor:
    weights: Tensor = functional.interpolate(torch.eye(cells)[None], size, mode="linear")[0]
    return weights
