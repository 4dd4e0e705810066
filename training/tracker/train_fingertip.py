"""Trains a fingertip network from nothing, on pictures that are made as it goes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import Dataset

from ladon.datasets.stage.rig import Rig
from ladon.models.fingertip import SIZE, STRIDE, Lens
from ladon.training.loop import Progress, Schedule, optimise
from ladon.training.tracker.camera_noise import as_filmed
from ladon.training.tracker.fingertip_network import FingertipNetwork, loss
from ladon.training.tracker.machine import DEVICE, made_ahead
from ladon.training.tracker.montage import Montage
from ladon.training.tracker.onnx_files import export
from ladon.training.tracker.sprites import Still
from ladon.training.tracker.stills import Studio

# Making a picture costs more than learning from it, so each is used many times, filmed anew each time. They are made
# in lots as large as a batch, each from a seed of its own, and a step draws on the latest lots.
_PICTURES_A_STILL, _STEPS_A_LOT, _LOTS = 12, 16, 300


@dataclass
class Pictures(Dataset[Any]):
    """Lots of ``size`` examples, with an array for each field."""

    lens: Lens
    size: int
    rig: Rig
    cutouts: Path
    corrected: Sequence[Still]

    @cached_property  # each worker process makes its own
    def _makers(self) -> tuple[Studio, Montage]:
        return Studio(self.rig), Montage(self.lens, self.cutouts, self.corrected)

    def __getitem__(self, number: int) -> list[Any]:
        (studio, montage), rng = self._makers, np.random.default_rng([self.lens.pixels_a_palm, number])
        stills = list(islice(studio.stills(rng), self.size // _PICTURES_A_STILL + 1))
        pictures, *truth = zip(*montage.examples(stills, self.size, rng), strict=True)
        return [np.array(pictures), *(np.array(part, np.float32) for part in truth)]


def train_fingertip(lots: Pictures, steps: int, work: Path, progress: Progress) -> None:
    """Write its ONNX file into ``work``."""
    count = steps // _STEPS_A_LOT + 1
    coming: Iterator[Any] | None = None
    pool: list[Tensor] = []
    latest = -1

    def loss_of(rng: Generator, step: int) -> Tensor:
        nonlocal coming, pool, latest
        needed = step // _STEPS_A_LOT
        if coming is None:  # a run that goes on makes its latest lots again
            latest = max(needed - _LOTS, -1)
            coming = made_ahead(lots, range(latest + 1, count))
        while latest < needed:
            latest, lot = latest + 1, [torch.from_numpy(part).to(DEVICE) for part in next(coming)]
            pool = pool or [part.new_empty(min(count, _LOTS), *part.shape) for part in lot]
            for store, part in zip(pool, lot, strict=True):
                store[latest % _LOTS] = part
        torch.manual_seed(step)
        chosen = torch.randint(min(needed + 1, _LOTS) * lots.size, (lots.size,), device=DEVICE)
        pictures, joints, height, cover = (store.flatten(0, 1)[chosen] for store in pool)
        if rng.random() < 0.5:
            pictures, cover = pictures.flip(3), cover.unflatten(2, (-1, SIZE // STRIDE)).flip(3).flatten(2)
            joints[:, :, 0] = SIZE - 1 - joints[:, :, 0]
        return loss(lots.lens, network(as_filmed(pictures)), joints, height, cover)

    torch.manual_seed(0)
    network = FingertipNetwork().train().to(DEVICE)
    optimise(network, loss_of, Schedule(steps, 0, rate=0.008, decay=0.02), work / f"{lots.lens.name}.pt", progress)
    export(network.cpu(), "pictures", torch.rand(1, 6, SIZE, SIZE) * 255, work / f"{lots.lens.name}.onnx")
