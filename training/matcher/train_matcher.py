"""Training the matcher from nothing, and calibrating it."""

from pathlib import Path

import torch
from numpy.random import Generator
from torch import Tensor

from ladon.models.matcher.calibration import Calibration
from ladon.models.matcher.encoder import Encoder
from ladon.models.matcher.sketch import to_sketch
from ladon.training.loop import Progress, Schedule, optimise, tensors
from ladon.training.matcher.batches import Corpus
from ladon.training.matcher.calibrate import calibrate
from ladon.training.matcher.corpus import read_corpus
from ladon.training.matcher.export import export
from ladon.training.matcher.loss import contrastive_loss
from ladon.training.matcher.network import Network


def train(folder: Path, out: Path, steps: int, seed: int, progress: Progress | None = None) -> float:
    """Write the model to ``out``, and return how far its output is from the trained network's."""
    corpus, kept = read_corpus(folder)
    checkpoint = out.with_name(f"{out.stem}-{seed}-{steps}.checkpoint")
    network = train_network(corpus, steps, seed, checkpoint, progress)
    checks = [to_sketch(row.strokes) for row in kept[:64]]
    draft = checkpoint.with_suffix(".uncalibrated")
    export(network, draft, out.stem, Calibration(), checks)
    difference = export(network, out, out.stem, calibrate(Encoder(draft), kept, seed), checks)
    draft.unlink()
    checkpoint.unlink()
    return difference


def train_network(corpus: Corpus, steps: int, seed: int, checkpoint: Path | None, progress: Progress | None) -> Network:
    torch.manual_seed(seed)
    network = Network()

    def loss_of(rng: Generator, _step: int) -> Tensor:
        pieces, labels = tensors(corpus.batch(rng))
        return contrastive_loss(network(pieces), labels)

    optimise(network, loss_of, Schedule(steps, seed, rate=0.013, decay=0.04), checkpoint, progress)
    return network.eval()
