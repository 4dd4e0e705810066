"""Fine-tuning a matcher on people's own labelled drawings, without its forgetting other symbols."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from ladon.datasets.errors import BadInput
from ladon.datasets.strokes import Strokes
from ladon.models.matcher.encoder import Encoder
from ladon.models.matcher.noise import filmed
from ladon.models.matcher.sketch import Sketch, centred, to_sketch
from ladon.training.loop import Progress, Schedule, optimise, tensors
from ladon.training.matcher.batches import DRAWINGS, Symbol, made_up, seen, some
from ladon.training.matcher.export import export, network_from
from ladon.training.matcher.loss import contrastive_loss

STEPS = 500
RATE = 0.003
SYMBOLS = 16
FAMILIES = 4
STAY = 10.0
"""How hard the made-up shapes are held to the places that the base model gave them."""
POOR_VIEW = 1.5
"""One drawing of each made-up shape is filmed this badly and left free to move, so general symbols gain too."""


def fine_tune(
    base: Path,
    examples: Mapping[str, Sequence[Strokes]],
    out: Path,
    *,
    version: str,
    seed: int,
    steps: int = STEPS,
    checkpoint: Path | None = None,
    progress: Progress | None = None,
) -> float:
    """Write the tuned model to ``out``, and return how far its output is from the trained network's.

    It goes on from ``checkpoint`` if that exists, and ends as an unbroken run would.
    """
    symbols = [symbol for label in sorted(examples) if (symbol := _sketches(examples[label]))]
    if len(symbols) < 2:
        raise BadInput("fine-tuning needs examples of two symbols or more")
    calibration = Encoder(base).calibration
    # Both stay in evaluation mode: a few symbols must not shift the statistics that all symbols are normalised by.
    network, original = network_from(base), network_from(base)

    def loss_of(rng: Generator, _step: int) -> Tensor:
        own = [_redrawn(symbol, rng) for symbol in some(symbols, SYMBOLS, rng)]
        shapes = [[*symbol[:-1], filmed(symbol[-1], rng, POOR_VIEW)] for symbol in made_up(rng, FAMILIES)]
        pieces, labels = tensors(own + shapes)
        embeddings = network(pieces)
        general = (labels >= len(own)) & (torch.arange(len(labels)) % DRAWINGS < DRAWINGS - 1)
        with torch.no_grad():
            before = original(pieces[general])
        drift: Tensor = (embeddings[general] - before).square().sum((1, 2, 3)).mean()
        return contrastive_loss(embeddings, labels) + STAY * drift

    optimise(network, loss_of, Schedule(steps, seed, RATE), checkpoint, progress)
    return export(network, out, version, calibration, [symbol[0] for symbol in symbols[:64]])


def _sketches(drawings: Sequence[Strokes]) -> list[Sketch]:
    return [centred(sketch) for sketch in map(to_sketch, drawings) if sketch]


def _redrawn(symbol: Symbol, rng: Generator) -> Symbol:
    return [seen(symbol[index], rng) for index in np.resize(rng.permutation(len(symbol)), DRAWINGS)]
