"""The matcher's network: ink is drawn on a polar grid, so turning a symbol only rolls its features round.

It ends in the harmonics of a ring of features. One pass then compares two symbols at every angle.
"""

import math

import torch
from torch import Tensor, nn

from ladon.models.matcher.likeness import CHANNELS, HARMONICS

SPOKES = 32
RADII = (-0.1, 0.1, 0.3, 0.5, 0.7, 0.9, 1.1, 1.3, 1.52, 1.78, 2.1)
"""In root-mean-square radii of the ink. The first looks across the centre."""
SECTORS = SPOKES // 2

CROWDING = 0.06
"""Pieces nearer than this share their weight, so retracing a line adds nothing, and a lone dot counts in full."""
ROUNDING = 0.5
"""How far a long, thin symbol is made rounder. People keep proportions loosely."""


class Canvas(nn.Module):
    """Pieces of ink in; soft pictures of the ink's amount and slant out, with slant measured from each spoke."""

    cells: Tensor
    frames: Tensor

    def __init__(self) -> None:
        super().__init__()
        angle = torch.arange(SPOKES)[:, None].expand(-1, len(RADII)).flatten() * (2 * math.pi / SPOKES)
        radius = torch.tensor(RADII).repeat(SPOKES)
        sharpness = 0.5 / (0.1 * radius).clamp(min=0.1) ** 2
        x, y = radius * angle.cos(), radius * angle.sin()
        # A Gaussian's exponent is linear in (x, y, x² + y², 1), so one product gives it for every cell.
        cells = torch.stack([2 * x, 2 * y, -torch.ones_like(x), -(radius**2)]) * sharpness
        frames = torch.stack([(2 * angle).cos(), (2 * angle).sin(), (4 * angle).cos(), (4 * angle).sin()])
        self.register_buffer("cells", cells, persistent=False)
        self.register_buffer("frames", frames, persistent=False)

    def forward(self, pieces: Tensor) -> Tensor:
        place, direction, real = pieces[..., 0:2], pieces[..., 2:4], pieces[..., 4:5]
        weight = real / (_nearness(place) @ real + 1e-3)
        place, direction = _normalised(place, direction, weight / weight.sum(1, keepdim=True))
        cover = _fade(_lifted(place) @ self.cells)
        ink, c2, s2, c4, s4 = ((_slants(direction) * weight).transpose(1, 2) @ cover).unbind(1)
        cos2, sin2, cos4, sin4 = self.frames.unbind(0)
        channels = [ink, c2 * cos2 + s2 * sin2, s2 * cos2 - c2 * sin2, c4 * cos4 + s4 * sin4, s4 * cos4 - c4 * sin4]
        picture = torch.stack(channels, 1) / (0.5 + ink[:, None]).sqrt()
        return picture.reshape(-1, len(channels), SPOKES, len(RADII))

    def by_length(self, pieces: Tensor) -> Tensor:
        """The same for a large batch, in half the time: short drawings are not padded to the longest."""
        counts, order = pieces[..., -1].sum(1).int().sort()
        runs = zip(order.chunk(4), counts.chunk(4), strict=True)
        return torch.cat([self(pieces[run, : lengths[-1]]) for run, lengths in runs])[order.argsort()]


def _fade(exponent: Tensor) -> Tensor:
    """``exp``, stopped short of the denormal numbers that make a CPU crawl."""
    return exponent.clamp_(min=-20).exp_()


def _lifted(place: Tensor) -> Tensor:
    square = (place * place).sum(2, keepdim=True)
    return torch.cat([place, square, torch.ones_like(square)], 2)


def _nearness(place: Tensor) -> Tensor:
    square = (place * place).sum(2, keepdim=True)
    other = torch.cat([2 * place, -torch.ones_like(square), -square], 2) * (0.5 / CROWDING**2)
    return _fade(_lifted(place) @ other.transpose(1, 2))


def _normalised(place: Tensor, direction: Tensor, share: Tensor) -> tuple[Tensor, Tensor]:
    """Centred, made somewhat rounder, and scaled by the ink's moments."""
    place = place - (place * share).sum(1, keepdim=True)
    moments = (place * share).transpose(1, 2) @ place
    spread = (place * place * share).sum((1, 2), keepdim=True) + 1e-6
    rounder = (1 + ROUNDING / 2) * torch.eye(2) - ROUNDING * moments / spread
    place = place @ rounder
    place = place / ((place * place * share).sum((1, 2), keepdim=True) + 1e-6).sqrt()
    beyond = ((place * place).sum(2, keepdim=True).sqrt() / RADII[-1]).clamp(min=1)
    return place / beyond, direction @ rounder


def _slants(direction: Tensor) -> Tensor:
    """1, and the cosine and sine of twice and four times the angle: the same either way along, and 0 for a dot."""
    dx, dy = direction[..., 0:1], direction[..., 1:2]
    square = dx * dx + dy * dy + 0.05
    cos, sin = (dx * dx - dy * dy) / square, 2 * dx * dy / square
    return torch.cat([torch.ones_like(cos), cos, sin, cos * cos - sin * sin, 2 * cos * sin], 2)


class PolarConv(nn.Module):
    """A convolution over three spokes, wrapping round the circle."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1, padding: int = 1) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, 3, stride, (0, padding), bias=False)
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, features: Tensor) -> Tensor:
        wrapped = torch.cat([features[:, :, -1:], features, features[:, :, :1]], 2)
        return torch.relu_(self.norm(self.conv(wrapped)))


class RingMixer(nn.Module):
    """Lets each sector see the sectors at some distances round the ring."""

    seen: Tensor

    def __init__(self, inputs: int, outputs: int, distances: tuple[int, ...]) -> None:
        super().__init__()
        seen = (torch.arange(SECTORS)[:, None] + torch.tensor(distances)) % SECTORS
        self.register_buffer("seen", seen.flatten(), persistent=False)
        self.mix = nn.Linear(inputs * len(distances), outputs, bias=False)
        self.norm = nn.BatchNorm1d(outputs)

    def forward(self, ring: Tensor) -> Tensor:
        gathered = ring.index_select(1, self.seen).reshape(-1, self.mix.in_features)
        return torch.relu_(self.norm(self.mix(gathered))).reshape(-1, SECTORS, self.mix.out_features)


class Network(nn.Module):
    """Pieces of ink in; a unit embedding out, of shape (harmonics, channels, real and imaginary)."""

    fourier: Tensor

    def __init__(self, width: int = 160) -> None:
        super().__init__()
        self.canvas = Canvas()
        self.local = nn.Sequential(PolarConv(5, 24, padding=0), PolarConv(24, 64, stride=2), PolarConv(64, 64))
        self.sectors = RingMixer(64 * (len(RADII) // 2), width, (-1, 0, 1))
        self.across = RingMixer(width, width, (0, 4, 8, 12))
        self.beside = RingMixer(width, width, (-2, 0, 2))
        self.head = nn.Linear(width, CHANNELS)
        phase = torch.arange(HARMONICS)[:, None] * torch.arange(SECTORS) * (2 * math.pi / SECTORS)
        fourier = torch.stack([phase.cos(), -phase.sin()], 1)
        fourier[0] *= 0.5
        self.register_buffer("fourier", fourier.flatten(0, 1), persistent=False)

    def forward(self, pieces: Tensor) -> Tensor:
        picture = self.canvas.by_length(pieces) if self.training else self.canvas(pieces)
        local = self.local(picture.contiguous(memory_format=torch.channels_last))
        ring = self.sectors(local.permute(0, 2, 3, 1).flatten(2))
        ring = ring + self.across(ring)
        ring = ring + self.beside(ring)
        spectrum: Tensor = self.fourier @ self.head(ring)
        spectrum = spectrum / ((spectrum * spectrum).sum((1, 2), keepdim=True) + 1e-9).sqrt()
        return spectrum.reshape(-1, HARMONICS, 2, CHANNELS).transpose(2, 3)
