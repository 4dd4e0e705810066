"""Trains a fingertip network from nothing, on pictures that are made as it goes."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from ladon.models.fingertip import OVERVIEW, SIZE, STRIDE
from ladon.training.loop import Progress, Schedule, optimise
from ladon.training.tracker.camera_noise import as_filmed
from ladon.training.tracker.clip_stills import clip_stills
from ladon.training.tracker.fingertip_network import FingertipNetwork, loss
from ladon.training.tracker.montage import Example, Montage
from ladon.training.tracker.onnx_files import export
from ladon.training.tracker.stills import Studio
from ladon.vision.hands.hand import INDEX_TIP

BATCH = 48
# Making a picture costs about as much as learning from it, so each is used a few times, in a new light each time. They
# are made in lots, each from a seed of its own, and a step draws on the latest lots.
_STILLS, _PICTURES, _CLIPS, _FRAMES, _STEPS_A_LOT, _LOTS = 240, 2400, 60, 45, 300, 10


def train_fingertip(
    montage: Montage, studio: Studio, kinds: Sequence[Sequence[Path]], steps: int, work: Path, progress: Progress
) -> None:
    """Write its ONNX file into ``work``. Each of the ``kinds`` of labelled clips shows it fingers as video does."""
    lens = montage.lens

    @lru_cache(2 * _LOTS)
    def lot(number: int) -> list[Example]:
        rng = np.random.default_rng([lens.pixels_a_palm, number])
        made = montage.examples(list(islice(studio.stills(rng), min(_STILLS, steps))), min(_PICTURES, 9 * steps), rng)
        for clip in [clips[at] for clips in kinds for at in rng.permutation(len(clips))[:_CLIPS]]:
            near = [at for at in clip_stills(clip) if lens == OVERVIEW or abs(at.hand.joints[INDEX_TIP]) < 1]
            made += [montage.of_a_frame(near[frame], rng) for frame in rng.permutation(len(near))[:_FRAMES]]
        return made

    def loss_of(rng: Generator, step: int) -> Tensor:
        latest = step // _STEPS_A_LOT
        lots = map(lot, rng.integers(max(latest - _LOTS, 0), latest, BATCH, endpoint=True).tolist())
        batch = [examples[rng.integers(len(examples))] for examples in lots]
        pictures, joints, height, cover = (
            torch.from_numpy(np.array(part)).float() for part in zip(*batch, strict=True)
        )
        if rng.random() < 0.5:
            pictures, cover = pictures.flip(3), cover.unflatten(2, (-1, SIZE // STRIDE)).flip(3).flatten(2)
            joints[:, :, 0] = SIZE - 1 - joints[:, :, 0]
        torch.manual_seed(step)
        return loss(lens, network(as_filmed(pictures)), joints, height, cover)

    torch.manual_seed(0)
    network = FingertipNetwork().train()
    optimise(network, loss_of, Schedule(steps, 0, rate=0.008, decay=0.02), work / f"{lens.name}.pt", progress)
    export(network, "pictures", torch.rand(1, 6, SIZE, SIZE) * 255, work / f"{lens.name}.onnx")
