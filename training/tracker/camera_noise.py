"""What lamps and cameras do to a batch of training pictures: uneven light, odd colours, burnt-out skin and grain."""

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

    def noise(frames: int, colours: int, cells: int) -> Tensor:
        knots = torch.randn(count, frames * colours, cells, cells)
        spread: Tensor = knots if cells in (1, size) else functional.interpolate(knots, size, mode="bilinear")
        return spread.view(count, frames, colours, *spread.shape[2:])

    both = pictures.unflatten(1, (2, 3))
    same = (both[:, :1] == both[:, 1:]).all((2, 3, 4), keepdim=True)
    lamp = (
        uniform(0, 0.25) * noise(1, 1, 2) + uniform(0, 0.35) ** 2 * noise(1, 1, 6) + uniform(0, 0.05) * noise(1, 3, 3)
    )
    flicker = either(0.8, 0.03, 0.2) * noise(2, 1, 2) + either(0.92, 0, 0.2) * noise(2, 1, 5)[..., :1]
    both = ((both / 255).log() + lamp + flicker).mul((0.2 * noise(1, 1, 1)).exp()).exp()
    both = both.mean(2, keepdim=True).lerp(both, either(0.04, 0, uniform(0.5, 1.35)))
    exposure = either(0.68, uniform(0.7, 1.15), either(0.5, uniform(0.3, 0.7), uniform(1.15, 1.7)))
    both = both * exposure * (255 + 14 * noise(1, 3, 1)) + either(0.8, 0, uniform(-12, 30)) * exposure
    # Compression makes blotches of the grain.
    grain = 2 * noise(2, 1, size).lerp(2 * noise(2, 1, size // 3), uniform(0, 1)) + noise(2, 3, size // 2)
    both = (both + grain * uniform(0.1, 1) ** 2).clamp(0, 255).round()
    return torch.where(same, both[:, :1], both).flatten(1, 2)
