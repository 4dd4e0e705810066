"""Trains the touch network on made-up finger motions over real strokes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ladon.datasets.strokes import Strokes
from ladon.models.tracking.fitting import Report, export, fit
from ladon.models.tracking.motions import TICKS, as_tracked, drawing_motion, idle_motion
from ladon.models.tracking.touch import FEATURES, resample

STEPS, BATCH, WIDTH = 4500, 24, 32
MOTIONS_A_STEP = 6
LONGEST = 330


class TouchNetwork(nn.Module):
    """Dilated convolutions that see about two seconds each way."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Conv1d(FEATURES, WIDTH, 5, padding=2)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.Conv1d(WIDTH, WIDTH, 3, padding=gap, dilation=gap), nn.BatchNorm1d(WIDTH), nn.ReLU())
            for gap in (1, 2, 4, 8, 16, 24, 1, 3, 9, 1)
        )
        self.last = nn.Conv1d(WIDTH, 1, 1)

    def forward(self, path: Tensor) -> Tensor:
        state = self.first(path).relu()
        for block in self.blocks:
            state = state + block(state)
        logits: Tensor = self.last(state)
        return logits[:, 0]


def train_touch(drawings: Sequence[Strokes], work: Path, out: Path, steps: int, report: Report) -> None:
    rng = np.random.default_rng(0)
    simple = [strokes for strokes in drawings if len(strokes) <= 5]
    examples = [_example(simple[rng.integers(len(simple))], rng) for _ in range(max(steps * MOTIONS_A_STEP, 2 * BATCH))]
    ordered = sorted((example for example in examples if example is not None), key=lambda example: example.shape[1])
    torch.manual_seed(0)
    network = TouchNetwork()

    def batch_loss() -> Tensor:
        first = rng.integers(len(ordered) - BATCH + 1)  # neighbours are of nearly one length, so nothing is padded
        length = ordered[first].shape[1]
        if rng.random() < 0.15:  # live, the end of the path is not there yet
            length = rng.integers(min(8, length), length + 1)
        batch = _turned(torch.stack([example[:, :length] for example in ordered[first : first + BATCH]]), rng)
        return functional.binary_cross_entropy_with_logits(network(batch[:, :-1]), batch[:, -1])

    fit(network, batch_loss, steps, work / "touch.pt", report)
    export(network, "path", torch.randn(1, FEATURES, 50), out, free_axis=2)


def _example(strokes: Strokes, rng: np.random.Generator) -> Tensor | None:
    """The features of one motion, with the truth as a last row."""
    motion = idle_motion(rng) if rng.random() < 0.1 else drawing_motion(strokes, rng)
    times, places, contact = as_tracked(motion, rng)
    if len(times) < 5:
        return None
    even, _, features = resample(times, places, contact)
    touching = np.interp(even, np.arange(len(motion)) / TICKS, motion[:, 3])
    return torch.from_numpy(np.vstack([features, touching])[:, :LONGEST].astype(np.float32))


def _turned(batch: Tensor, rng: np.random.Generator) -> Tensor:
    """Turn the places and velocities, and perhaps mirror them."""
    angle, mirror = rng.uniform(0, 2 * np.pi), rng.choice([-1, 1])
    turn = torch.tensor([[np.cos(angle) * mirror, -np.sin(angle) * mirror], [np.sin(angle), np.cos(angle)]]).float()
    return torch.cat([turn @ batch[:, :2], turn @ batch[:, 2:4], batch[:, 4:]], 1)
