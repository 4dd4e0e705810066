"""Trains the fingertip network on rendered stills."""

from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ladon.models.tracking.fingertip import CELLS, SIZE, STRIDE, TOUCH_HEIGHT
from ladon.models.tracking.fitting import Report, export, fit

STILLS, STEPS, BATCH = 40_000, 18_000, 32
STILLS_IN_A_FILE = 2000


def _layer(inputs: int, outputs: int, stride: int = 1, dilation: int = 1, kernel: int = 3) -> nn.Sequential:
    padding = dilation * (kernel - 1) // 2
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class FingertipNetwork(nn.Module):
    """For each cell: a logit that the tip is in it, the tip's offset, the hand's direction, a contact logit."""

    def __init__(self) -> None:
        super().__init__()
        self.detail = nn.Sequential(_layer(6, 16, stride=2, kernel=4), _layer(16, 32, stride=2), _layer(32, 32))
        self.narrow = _layer(32, 48, stride=2)
        self.context = nn.Sequential(_layer(48, 48), _layer(48, 48, dilation=2))
        self.widen = nn.Sequential(_layer(48, 32, kernel=1), nn.Upsample(scale_factor=2))
        self.head = nn.Sequential(_layer(32, 32), nn.Conv2d(32, 6, 1))

    def forward(self, picture: Tensor) -> Tensor:
        # Brightness, contrast and white balance say nothing about where the finger is.
        centred = picture - picture.mean((2, 3), keepdim=True)
        overall = centred / (centred.abs().mean((1, 2, 3), keepdim=True) + 3)
        # A finger on a palm of its own colour shows only as a faint edge, so faint edges are magnified.
        edges = (picture + 12) / (functional.avg_pool2d(picture, 3, 1, 1, count_include_pad=False) + 12) - 1
        detail = self.detail(torch.cat([overall, 2 * functional.softsign(40 * edges)], 1))
        coarse = self.narrow(detail)
        cells: Tensor = self.head(detail + self.widen(coarse + self.context(coarse)))
        return cells.flatten(2)


def train_fingertip(mesh: Path, work: Path, out: Path, stills: int, steps: int, report: Report) -> None:
    pictures, truths = _rendered(mesh, work, stills, report)
    torch.manual_seed(0)
    network = FingertipNetwork().to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def batch_loss() -> Tensor:
        chosen = torch.randint(len(pictures), (BATCH,))
        batch, truth = _moved(pictures[chosen].permute(0, 3, 1, 2).float(), truths[chosen])
        return _loss(network(_filmed(batch).contiguous(memory_format=torch.channels_last)), truth)

    fit(network, batch_loss, steps, work / "fingertip.pt", report)
    export(network, "picture", torch.rand(1, 3, SIZE, SIZE) * 255, out)


def _rendered(mesh: Path, work: Path, count: int, report: Report) -> tuple[Tensor, Tensor]:
    """The stills, rendered a file at a time so that a stopped run can go on."""
    from ladon.models.tracking.puppet import Puppet
    from ladon.models.tracking.stills import Studio

    files = [work / f"stills-{seed}.npz" for seed in range(-(-count // STILLS_IN_A_FILE))]
    studio = None
    for seed, file in enumerate(files):
        if not file.exists():
            studio = studio or Studio(Puppet(mesh))
            stills = islice(studio.stills(np.random.default_rng(seed)), min(count, STILLS_IN_A_FILE))
            pictures, truths = zip(*stills, strict=True)
            np.savez(work / "partial.npz", pictures=pictures, truths=np.array(truths, np.float32))
            (work / "partial.npz").replace(file)
            report(f"fingertip: rendered {seed + 1} of {len(files)} files")
    all_pictures, all_truths = (np.concatenate([np.load(f)[key] for f in files]) for key in ("pictures", "truths"))
    return torch.from_numpy(all_pictures), torch.from_numpy(all_truths)


def _moved(stills: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
    """Cut the network's picture from each still at a random place, and mirror half of the batch."""
    left, top = torch.randint(stills.shape[-1] - SIZE + 1, (2,)).tolist()
    pictures = stills[:, :, top : top + SIZE, left : left + SIZE]
    truth = truth - torch.tensor([left, top, 0, 0, 0])
    half = len(stills) // 2
    truth[:half] = truth[:half] * torch.tensor([-1, 1, -1, 1, 1]) + torch.tensor([SIZE - 1, 0, 0, 0, 0])
    return torch.cat([pictures[:half].flip(3), pictures[half:]]), truth


def _filmed(pictures: Tensor) -> Tensor:
    """What cameras do: fade or shift colours, blur, smear movement, underexpose and add noise."""

    def each(low: float, high: float, channels: int = 1) -> Tensor:
        return torch.empty(len(pictures), channels, 1, 1).uniform_(low, high)

    grey = pictures.mean(1, keepdim=True)
    pictures = torch.lerp(grey, pictures, each(-0.3, 4).clamp(0, 1) * each(0.6, 1.3))
    smeared = pictures.roll(torch.randint(-2, 3, (2,)).tolist(), (2, 3))
    pictures = torch.lerp(pictures, smeared, each(-0.25, 0.25).clamp(min=0))
    blurred = functional.avg_pool2d(pictures, 3, 1, 1, count_include_pad=False)
    pictures = torch.lerp(pictures, blurred, each(-0.4, 0.7)) * (each(0.35, 1.25) * each(0.87, 1.13, 3))
    return (pictures + torch.randn_like(grey) * each(0, 1.4) ** 2).clamp(0, 255)


def _loss(cells: Tensor, truth: Tensor) -> Tensor:
    in_view = ((truth[:, :2] >= 0) & (truth[:, :2] <= SIZE - 1)).all(1, keepdim=True)  # NaN is not
    truth = truth.nan_to_num()
    offsets = (truth[:, :2, None] - torch.from_numpy(CELLS.T).float()) / STRIDE
    near = (-offsets.square().sum(1) / 0.5).softmax(1) * in_view
    logits = functional.pad(cells[:, 0], (0, 1))  # the last class is "no finger"
    where = functional.cross_entropy(logits, torch.cat([near, (~in_view).float()], 1))
    offset = (cells[:, 1:3] - offsets).abs().sum(1)
    direction = (cells[:, 3:5] - truth[:, 2:4, None]).abs().sum(1)
    touching = (truth[:, 4:] < TOUCH_HEIGHT).float().expand_as(near)
    contact = functional.binary_cross_entropy_with_logits(cells[:, 5], touching, reduction="none")
    return where + (near * (2 * offset + 0.5 * direction + 1.5 * contact)).sum(1).mean()
