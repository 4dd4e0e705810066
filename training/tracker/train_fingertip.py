"""Trains a fingertip network from nothing, on pictures that are made as it goes."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from ladon.datasets.stage.rig import Rig
from ladon.models.fingertip import SIZE, STRIDE, Lens
from ladon.training.loop import Progress, Schedule, optimise
from ladon.training.tracker.camera_noise import as_filmed
from ladon.training.tracker.fingertip_network import FingertipNetwork, loss
from ladon.training.tracker.montage import Montage
from ladon.training.tracker.onnx_files import export
from ladon.training.tracker.sprites import Still
from ladon.training.tracker.stills import Studio

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# Making a picture costs more than learning from it, so each is used many times, filmed anew each time. They are made
# in lots as large as a batch, each from a seed of its own, and a step draws on the latest lots.
_PICTURES_A_STILL, _STEPS_A_LOT, _LOTS = 12, 16, 300


@dataclass
class Lots(Dataset[Any]):
    lens: Lens
    size: int
    rig: Rig
    cutouts: Path
    corrected: Sequence[Still]

    @cached_property  # each worker process makes its own
    def _makers(self) -> tuple[Studio, Montage]:
        cv2.setNumThreads(1)
        return Studio(self.rig), Montage(self.lens, self.cutouts, self.corrected)

    def __getitem__(self, number: int) -> list[Any]:
        (studio, montage), rng = self._makers, np.random.default_rng([self.lens.pixels_a_palm, number])
        stills = list(islice(studio.stills(rng), self.size // _PICTURES_A_STILL + 1))
        pictures, *truth = zip(*montage.examples(stills, self.size, rng), strict=True)
        return [np.array(pictures), *(np.array(part, np.float32) for part in truth)]

    def made(self, numbers: range) -> Iterator[tuple[int, Any]]:
        """A GPU leaves the cores free to make them ahead."""
        workers = (os.cpu_count() or 1) - 1 if DEVICE == "cuda" else 0
        context = "spawn" if workers else None
        lots = DataLoader(self, None, None, numbers, None, workers, tuple, multiprocessing_context=context)
        return zip(numbers, lots, strict=True)


def train_fingertip(lots: Lots, schedule: Schedule, work: Path, progress: Progress) -> None:
    """Write its ONNX file into ``work``."""
    count = schedule.steps // _STEPS_A_LOT + 1
    coming: Iterator[tuple[int, Any]] | None = None
    pool: list[Tensor] = []
    latest = -1

    def loss_of(rng: Generator, step: int) -> Tensor:
        nonlocal coming, pool, latest
        needed = step // _STEPS_A_LOT
        coming = coming or lots.made(range(max(needed + 1 - _LOTS, 0), count))
        while latest < needed:
            latest, lot = next(coming)
            lot = [torch.from_numpy(part).to(DEVICE) for part in lot]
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
    optimise(network, loss_of, schedule, work / f"{lots.lens.name}.pt", progress)
    export(network.cpu(), "pictures", torch.rand(1, 6, SIZE, SIZE) * 255, work / f"{lots.lens.name}.onnx")
