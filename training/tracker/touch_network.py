"""The network that reads a fingertip's path, and its loss. Its rows are those of ``touch.describe``.

Its first half says how far to trust the tip and the flow at each point, and the path that best fits both is solved
for. Its second half reads that path for ink, and for whether it is a drawing at all.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ladon.models.touch import RATE, ROWS
from ladon.training.tracker.fingertip_network import Residual

_WIDTH = 32
_HALVINGS = 11  # enough for the longest drawing


def _layer(inputs: int, outputs: int, stride: int = 1, gap: int = 1) -> nn.Sequential:
    """Over a picture that is one pixel high, which a CPU trains twice as fast as a sequence."""
    convolution = nn.Conv2d(inputs, outputs, (1, 2 + stride), (1, stride), (0, gap), (1, gap), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _blocks(width: int, *gaps: int) -> Residual:
    return Residual(*(_layer(width, width, gap=gap) for gap in gaps))


class _UNet(nn.Module):
    """Convolutions at three time scales, and a summary of the whole path, by which it learns which cues to trust."""

    def __init__(self, inputs: int, *gaps: int) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(inputs, _WIDTH), _blocks(_WIDTH, 1))
        self.middle = nn.Sequential(_layer(_WIDTH, 48, stride=2), _blocks(48, 1, 2))
        self.coarse = nn.Sequential(_layer(48, 64, stride=2), _blocks(64, 1, 2))
        self.summary = nn.Conv2d(64, 64, 1)
        self.wide = nn.Sequential(_blocks(64, *gaps), nn.Conv2d(64, 48, 1), nn.Upsample(scale_factor=(1, 2)))
        self.back = nn.Sequential(_blocks(48, 1), nn.Conv2d(48, _WIDTH, 1), nn.Upsample(scale_factor=(1, 2)))
        self.last = _blocks(_WIDTH, 1)

    def forward(self, rows: Tensor, real: Tensor) -> Tensor:
        fine = self.fine((rows * real)[:, :, None].contiguous(memory_format=torch.channels_last))
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        coarse = coarse + self.summary(_mean(coarse, real[:, :, None, ::4]))
        found: Tensor = self.last(fine + self.back(middle + self.wide(coarse)))
        return found[:, :, 0]


class TouchNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.steady, self.touch = _UNet(ROWS + 9, 4), _UNet(ROWS + _WIDTH + 5, 4, 8, 1)
        self.head_path, self.head = nn.Conv1d(_WIDTH, 14, 1), nn.Conv1d(_WIDTH, 1, 1)
        self.whole, self.head_drawn = nn.Linear(ROWS - 8 + 11, 48), nn.Linear(48, 1)
        self.head_stretch = nn.Conv1d(_WIDTH, 2, 1)
        for weights in (self.head_path.weight, *self.head_stretch.parameters()):
            nn.init.zeros_(weights)

    def forward(self, rows: Tensor, misread: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """The path, the logit of ink at each point, and the logit of a drawing.

        The decision sees only a few plain measures of the ink. In training it is also handed ``misread`` ink, where a
        finger only rests, since on real hands the ink is often wrong, and it must not take the ink's word.
        """
        (seen, hand, finger), plain, real = rows[:, :6].chunk(3, 1), rows[:, 6:], rows[:, -1:]
        own = _steps(seen)
        state = self.steady(
            torch.cat(
                [2 * seen, *map(_pace, (own, hand, finger)), _pace(own - finger)[:, 2:], _pace(own - hand), plain], 1
            ),
            real,
        )
        # Each is given along the finger, where a bend hides the tip and the flow falls short, and across it.
        weight, stiffness, *gains, nudge, swerve = self.head_path(state).split(2, 1)
        steps = (0.2 + gains[0] / 2) * hand + (0.5 + gains[1] / 2) * finger + (0.3 + gains[2] / 2) * own
        steps = steps + 0.02 * swerve  # between two pictures, a path need not be straight
        weight, stiffness = (2 * weight).clamp(-6, 4).exp(), (1.5 + 2 * stiffness).clamp(-3, 6).exp()
        path = _best_fit(seen + 0.02 * nudge, weight * real + 1e-4, steps, stiffness * real)
        path = path * (1 + self.head_stretch(_mean(state, real)) / 2)  # a hidden tip seems to move too little
        told = path.detach()
        paces = _pace(_steps(told)), _pace(hand), _pace(finger)
        state = self.touch(torch.cat([2 * told, *paces, plain, state], 1), real)
        ink = self.head(state)
        inked = ink.detach().sigmoid() * real
        inked = inked if misread is None else torch.maximum(inked, misread[:, None])
        sizes = [size for each in (_steps(told), hand, finger) for size in _sizes(each, inked)]
        discord = [(RATE * _mean(_size(each - finger), inked) + 0.05).log() for each in (own, hand)]
        summary = torch.cat([_mean(rows[:, 8:], inked), *sizes, *discord], 1)
        return path, ink[:, 0], self.head_drawn(self.whole(summary[..., 0]).relu())[:, 0]


def _best_fit(places: Tensor, weight: Tensor, steps: Tensor, stiffness: Tensor) -> Tensor:
    """The path nearest to these places and these steps, by least squares.

    Each point is tied to its two neighbours. Cyclic reduction doubles the reach of those ties until none is left.
    """
    left = _shifted(_shifted(stiffness, -1), 1)
    pull, right = left * steps, _shifted(left, -1)
    total = weight * places + pull - _shifted(pull, -1)
    for reach in (2**power for power in range(_HALVINGS)):
        shares = torch.stack([left, right, weight, total]) / (weight + left + right)
        before, after = left * _shifted(shares, reach), right * _shifted(shares, -reach)
        left, right = before[0], after[1]
        weight, total = weight + before[2] + after[2], total + before[3] + after[3]
    return total / weight


def _shifted(rows: Tensor, by: int) -> Tensor:
    return functional.pad(rows, (by, 0))[..., :-by] if by > 0 else functional.pad(rows, (0, -by))[..., -by:]


def _steps(path: Tensor) -> Tensor:
    return functional.pad(path[..., 1:] - path[..., :-1], (1, 0))


def _size(vectors: Tensor) -> Tensor:
    return (vectors.square().sum(1, keepdim=True) + 1e-8).sqrt()


def _pace(steps: Tensor) -> Tensor:
    """A velocity with its range tamed, and the logarithm of its speed."""
    speed = RATE * _size(steps)
    return torch.cat([RATE * steps / (0.3 + speed).sqrt(), (speed + 0.08).log()], 1)


def _sizes(steps: Tensor, inked: Tensor) -> list[Tensor]:
    """The logarithms of the length, the pace and the radius of the ink along these steps."""
    path, lengths = steps.cumsum(2), inked * _size(steps)
    sizes = (
        lengths.sum(2, keepdim=True),
        RATE * _mean(_size(steps), inked),
        4 * _mean(_size(path - _mean(path, lengths)), lengths),
    )
    return [(size + 0.05).log() for size in sizes]


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum(-1, keepdim=True) / (weights.sum(-1, keepdim=True) + 1e-3)


def loss(outputs: tuple[Tensor, ...], real: Tensor, wanted: Tensor, ink: Tensor, drawn: Tensor) -> Tensor:
    """``drawn`` is NaN for a path that was cut short."""
    path, ink_logits, drawn_logits = outputs
    surprise = functional.binary_cross_entropy_with_logits
    weights = ((ink + 0.15) * real)[:, None]
    miss = path - wanted
    miss = miss - _mean(miss, ink[:, None] + 1e-3 * weights)  # a shift bends no drawing
    off = 8 * _size(miss) + 10 * _size(_steps(miss))
    moves = 0.6 + (15 * _size(_steps(wanted))[:, 0]).clamp(max=1)  # a wrong point matters by the line that it makes
    of_points = surprise(ink_logits, ink, weight=real * moves, reduction="sum") + (off * weights).sum()
    return of_points / real.sum() + 0.7 * surprise(drawn_logits, drawn.nan_to_num(), weight=drawn.isfinite().float())
