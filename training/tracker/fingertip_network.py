"""The network that finds a fingertip in a picture, beside a memory of the palm."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ladon.models import fingertip


def _layer(inputs: int, outputs: int, stride: int = 1, dilation: int = 1, kernel: int = 3) -> nn.Sequential:
    padding = dilation * (kernel - 1) // 2
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _hushed(layer: nn.Sequential) -> nn.Sequential:
    """A layer that at first adds next to nothing."""
    nn.init.constant_(layer.get_parameter("1.weight"), 0.1)
    return layer


class _Pose(nn.Module):
    """A hidden tip is placed by the size and set of the hand, which no one cell sees."""

    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.narrow = _layer(width, inner, stride=2)
        self.first, self.second = _layer(inner, inner), _layer(inner, inner)
        self.summary = nn.Conv2d(inner, inner, 1)
        self.widen = nn.Sequential(_hushed(_layer(inner, width, kernel=1)), nn.Upsample(scale_factor=2))

    def forward(self, cells: Tensor) -> Tensor:
        cells = self.narrow(cells)
        cells = cells + self.first(cells)
        cells = cells + self.summary(cells.mean((2, 3), keepdim=True))
        widened: Tensor = self.widen(cells + self.second(cells))
        return widened


class FingertipNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.detail = nn.Sequential(_layer(8, 16, stride=2, kernel=4), _layer(16, 32, stride=2), _layer(32, 32))
        self.narrow = _layer(32, 56, stride=2)
        self.context = nn.ModuleList([_layer(56, 56), _layer(56, 56, dilation=2), _layer(56, 56)])
        self.widen = nn.Sequential(_layer(56, 32, kernel=1), nn.Upsample(scale_factor=2))
        self.merge = _layer(32, 32)
        self.head = nn.Conv2d(32, fingertip.ANSWERS, 1)

    def deepen(self) -> None:
        """Add a level that sees the whole hand. What was learned so far still holds."""
        self.context.extend([_Pose(56, 112), _hushed(_layer(56, 56))])

    def forward(self, pictures: Tensor) -> Tensor:
        detail = self.detail(_contrasts(pictures).contiguous(memory_format=torch.channels_last))
        coarse = self.narrow(detail)
        for block in self.context:
            coarse = coarse + block(coarse)
        cells: Tensor = self.head(self.merge(detail + self.widen(coarse)))
        return cells.flatten(2)


def _contrasts(pictures: Tensor) -> Tensor:
    """Brightness and white balance say nothing of where the finger is. Faint edges and changes do, so are magnified."""
    logs = (pictures + 10).log()
    centred = logs[:, :3] - logs[:, :3].mean((2, 3), keepdim=True)
    greys = torch.cat([logs[:, :3].mean(1, keepdim=True), logs[:, 3:].mean(1, keepdim=True)], 1)
    edges = greys - functional.avg_pool2d(greys, 3, 1, 1, count_include_pad=False)
    overall = centred / (centred.abs().mean((1, 2, 3), keepdim=True) + 0.05)
    return torch.cat([overall, 2 * functional.softsign(torch.cat([30 * edges, 5 * (logs[:, :3] - logs[:, 3:])], 1))], 1)
