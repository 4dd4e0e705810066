"""The training loop: seeded step by step, so that a resumed run ends exactly as an unbroken one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from pickle import UnpicklingError

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from ladon.datasets.errors import BadInput
from ladon.datasets.files import written_whole
from ladon.models.matcher.sketch import batch_of
from ladon.training.matcher.batches import Symbol
from ladon.training.optimiser import Optimiser

Progress = Callable[[int, int], None]
"""Called with the steps done and the total. An exception from it stops the run."""

SAVE_EVERY = 25
WARM_UP = 20
COOL_DOWN = 0.7
"""The share of the run, at its end, over which the rate falls to nothing."""


@dataclass(frozen=True)
class Schedule:
    steps: int
    seed: int
    rate: float
    decay: float = 0.0

    def pace(self, step: int) -> float:
        return min((step + 1) / WARM_UP, 1, (1 - step / self.steps) / COOL_DOWN)


def optimise(
    network: nn.Module,
    loss_of: Callable[[Generator, int], Tensor],
    schedule: Schedule,
    checkpoint: Path | None,
    progress: Progress | None,
) -> None:
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = Optimiser(network, schedule.rate, schedule.decay)
    first = _restore(checkpoint, network, optimiser) if checkpoint and checkpoint.exists() else 0
    for done in range(first + 1, schedule.steps + 1):
        loss_of(np.random.default_rng([schedule.seed, done]), done).backward()
        optimiser.step(schedule.pace(done - 1))
        if checkpoint and (done % SAVE_EVERY == 0 or done == schedule.steps):
            _save(checkpoint, network, optimiser, done)
        if progress:
            progress(done, schedule.steps)


def tensors(symbols: list[Symbol]) -> tuple[Tensor, Tensor]:
    """The network's input for every drawing, and the number of the symbol that each is of."""
    pieces = batch_of([sketch for symbol in symbols for sketch in symbol])
    return torch.from_numpy(pieces), torch.tensor([number for number, symbol in enumerate(symbols) for _ in symbol])


def _save(checkpoint: Path, network: nn.Module, optimiser: Optimiser, done: int) -> None:
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(checkpoint) as draft:
        torch.save({"network": network.state_dict(), "optimiser": optimiser.state_dict(), "done": done}, draft)


def _restore(checkpoint: Path, network: nn.Module, optimiser: Optimiser) -> int:
    try:
        state = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        return int(state["done"])
    except (OSError, RuntimeError, EOFError, LookupError, UnpicklingError) as error:
        raise BadInput(f"{checkpoint} is not a checkpoint of this network: delete it to start again") from error
