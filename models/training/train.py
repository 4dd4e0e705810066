"""Training the matcher from nothing."""

from pathlib import Path

import torch
from numpy.random import Generator
from torch import Tensor

from ladon.models.training.batches import Corpus
from ladon.models.training.loop import Progress, Schedule, optimise, tensors
from ladon.models.training.loss import contrastive_loss
from ladon.models.training.network import Network


def train_network(corpus: Corpus, steps: int, seed: int, checkpoint: Path | None, progress: Progress | None) -> Network:
    torch.manual_seed(seed)
    network = Network()

    def loss_of(rng: Generator) -> Tensor:
        pieces, labels = tensors(corpus.batch(rng))
        return contrastive_loss(network(pieces), labels)

    optimise(network, loss_of, Schedule(steps, seed, rate=0.013, decay=0.04), checkpoint, progress)
    return network.eval()
