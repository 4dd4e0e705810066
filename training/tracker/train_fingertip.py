"""Trains the two fingertip networks: the overview from nothing, and the close-up by two more lessons on top of it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from ladon.models import fingertip
from ladon.models.fingertip import CLOSE_UP, OVERVIEW, STRIDE, Lens
from ladon.training.loop import Progress, Schedule, optimise
from ladon.training.tracker.fingertip_network import FingertipNetwork
from ladon.training.tracker.layers import Layers
from ladon.training.tracker.montage import Example, Montage
from ladon.training.tracker.onnx_files import export
from ladon.training.tracker.still_files import Shoot


class _Lesson(NamedTuple):
    lens: Lens
    shoot: Shoot
    steps: int
    rate: float
    pictures: int
    """So many are made. Making one costs half as much as learning from it, so each is used a few times."""
    lift: float
    """The weight of that answer in the loss."""


_ALL_GRIPS, _MOSTLY_HOOKED = Shoot(20_000, 0), Shoot(30_000, 100, hooked=0.55)
_LESSONS = [
    _Lesson(OVERVIEW, _ALL_GRIPS, 9000, 0.012, 96_000, lift=1),
    _Lesson(Lens("narrow", 48, 48, 23.5 + 17.5j), _ALL_GRIPS, 20_000, 0.012, 130_000, lift=8),  # a third of the cost
    _Lesson(CLOSE_UP, _MOSTLY_HOOKED, 22_000, 0.01, 200_000, lift=4),
]
BATCH = 32


def train_fingertip(
    stills: Callable[[Shoot], Sequence[Layers]],
    cutouts: Path,
    corrected: Sequence[Layers],
    work: Path,
    scale: float,
    progress: Progress,
) -> None:
    """Write both networks' ONNX files into ``work``."""

    def scaled(count: int) -> int:
        return max(round(scale * count), 1)

    def pictures(lesson: _Lesson, seed: int) -> Callable[[], list[Example]]:
        @cache  # so that a finished lesson makes none
        def made() -> list[Example]:
            shoot, rng = replace(lesson.shoot, count=scaled(lesson.shoot.count)), np.random.default_rng(seed)
            montage = Montage(lesson.lens, stills(shoot), cutouts, corrected)
            return [montage.example(rng) for _ in range(scaled(lesson.pictures))]

        return made

    torch.manual_seed(0)
    network = FingertipNetwork()
    for seed, lesson in enumerate(_LESSONS):
        lens, schedule = lesson.lens, Schedule(scaled(lesson.steps), seed, lesson.rate, decay=0.02)
        if lens is CLOSE_UP:
            network.deepen()
        _train(network, lesson, pictures(lesson, seed), schedule, work / f"{lens.name}.pt", progress)
        if lens in (OVERVIEW, CLOSE_UP):
            export(network, "pictures", torch.rand(1, 6, lens.size, lens.size) * 255, work / f"{lens.name}.onnx")


def _train(
    network: nn.Module,
    lesson: _Lesson,
    examples: Callable[[], list[Example]],
    schedule: Schedule,
    checkpoint: Path,
    progress: Progress,
) -> None:
    def loss_of(rng: Generator) -> Tensor:
        batch = [examples()[number] for number in rng.integers(len(examples()), size=BATCH)]
        pictures, truth, cover = (torch.from_numpy(np.array(part)).float() for part in zip(*batch, strict=True))
        if rng.random() < 0.5:
            pictures, cover = pictures.flip(3), cover.flip(2)
            truth = truth * torch.tensor([-1, 1, -1, 1, 1]) + torch.tensor([lesson.lens.size - 1, 0, 0, 0, 0])
        return _loss(lesson, network(pictures), truth, cover.flatten(1, 2).transpose(1, 2))

    optimise(network.train(), loss_of, schedule, checkpoint, progress)


def _loss(lesson: _Lesson, answers: Tensor, truth: Tensor, cover: Tensor) -> Tensor:
    lens = lesson.lens
    in_view = ((truth[:, :2] >= 0) & (truth[:, :2] <= lens.size - 1)).all(1, keepdim=True)  # NaN is not
    truth = truth.nan_to_num()
    offsets = (truth[:, :2, None] - torch.from_numpy(lens.cells.T).float()) / STRIDE
    near = (-offsets.square().sum(1) / 0.5).softmax(1) * in_view
    logits = functional.pad(answers[:, fingertip.LOGIT], (0, 1))  # the last class is "no finger"
    where = functional.cross_entropy(logits, torch.cat([near, (~in_view).float()], 1))

    # An offset is taught wherever the network looks, so that it is right where it is read.
    looked = answers[:, fingertip.LOGIT].detach().softmax(1) * (offsets.square().sum(1) < 9) * in_view
    miss = ((answers[:, fingertip.OFFSET] - offsets).square().sum(1) + 1e-4).sqrt()
    spread = answers[:, fingertip.SPREAD]
    placing = (1.5 if lens is OVERVIEW else 4) * miss + 0.2 * (spread + miss.detach() * (-spread).exp())
    direction = (answers[:, fingertip.DIRECTION] - truth[:, 2:4, None]).abs().sum(1)
    lift = _surprise(answers[:, fingertip.LIFT], (truth[:, 4:] / fingertip.LIFT_SCALE).tanh().expand_as(near))
    of_the_tip = placing + 0.5 * direction + lesson.lift * lift
    covering = _surprise(answers[:, [fingertip.HAND, fingertip.SHADOW]], cover.nan_to_num()) * cover.isfinite()
    return where + ((near + looked) / 2 * of_the_tip).sum(1).mean() + (5 if lens is OVERVIEW else 2) * covering.mean()


def _surprise(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")
