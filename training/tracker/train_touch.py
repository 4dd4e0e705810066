"""Trains the touch network on finger motions over real strokes and our own symbols: made up, and then tracked too."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from ladon.datasets.cards.deck import our_symbols
from ladon.datasets.stage.people import by_hand
from ladon.datasets.strokes import Strokes
from ladon.models.touch import BLOCK, FEATURES, STRAY_GAIN, VECTORS, Sightings, describe, levelled
from ladon.training.loop import Progress, Schedule, optimise
from ladon.training.tracker import motions
from ladon.training.tracker.onnx_files import export
from ladon.training.tracker.rehearsal import Rehearsal
from ladon.training.tracker.tracker_noise import as_tracked


class _Lesson(NamedTuple):
    name: str
    steps: int
    rate: float
    live: float
    """The share of paths that are cut short, as they are while being drawn."""
    dawdling: float
    """The share of the stage's motions in which the finger hovers for many seconds, and in which it rests."""
    rehearsed: float = 0
    """The share of paths that the real tracker saw."""


_LESSONS = [
    _Lesson("touch", 7000, 0.012, 0.15, 0),
    _Lesson("dawdling", 1800, 0.004, 0.22, 0.22),
    _Lesson("rehearsed", 2000, 0.004, 0.2, 0.2, rehearsed=0.55),
]
BATCH = 24
_MOTIONS_A_STEP = 4
_LONGEST = 400  # points


def _layer(inputs: int, outputs: int, stride: int = 1, gap: int = 1) -> nn.Sequential:
    kernel = 3 if stride == 1 else 4
    convolution = nn.Conv1d(inputs, outputs, kernel, stride, gap, gap, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm1d(outputs), nn.ReLU(inplace=True))


class _Blocks(nn.Module):
    def __init__(self, width: int, *gaps: int) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(_layer(width, width, gap=gap) for gap in gaps)

    def forward(self, state: Tensor) -> Tensor:
        for block in self.blocks:
            state = state + block(state)
        return state


class TouchNetwork(nn.Module):
    """Convolutions at three time scales, and a summary of the whole path, by which it learns which cues to trust."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(FEATURES, 32), _Blocks(32, 1))
        self.middle = nn.Sequential(_layer(32, 48, stride=2), _Blocks(48, 1, 2))
        self.coarse = nn.Sequential(_layer(48, 64, stride=2), _Blocks(64, 1, 2))
        self.summary = nn.Conv1d(64, 64, 1)
        self.wide = nn.Sequential(_Blocks(64, 4, 8, 1), nn.Conv1d(64, 48, 1), nn.Upsample(scale_factor=2))
        self.back = nn.Sequential(_Blocks(48, 1, 2), nn.Conv1d(48, 32, 1), nn.Upsample(scale_factor=2))
        self.last = _Blocks(32, 1, 2)
        self.head = nn.Conv1d(32, 4, 1)

    def forward(self, path: Tensor) -> Tensor:
        """For each point: the logit of a touch, and what to add to the steadied path."""
        fine = self.fine(path)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        coarse = coarse + self.summary(coarse.mean(2, keepdim=True))
        answers = self.head(self.last(fine + self.back(middle + self.wide(coarse))))
        towards_seen = answers[:, 1:2].sigmoid() * path[:, 2 * VECTORS - 2 : 2 * VECTORS] / STRAY_GAIN
        return torch.cat([answers[:, :1], towards_seen + 0.005 * answers[:, 2:]], 1)


def train_touch(
    drawings: Sequence[Strokes], rehearsals: Sequence[Rehearsal], work: Path, scale: float, progress: Progress
) -> None:
    """Write touch.onnx into ``work``."""
    torch.manual_seed(0)
    network = TouchNetwork()
    for seed, lesson in enumerate(_LESSONS):
        schedule = Schedule(max(round(scale * lesson.steps), 1), seed, lesson.rate, decay=0.03)
        _train(network, drawings, rehearsals, lesson, schedule, work / f"{lesson.name}.pt", progress)
    export(network, "path", torch.randn(1, FEATURES, 6 * BLOCK), work / "touch.onnx", free_axis=2)


def _train(
    network: nn.Module,
    drawings: Sequence[Strokes],
    rehearsals: Sequence[Rehearsal],
    lesson: _Lesson,
    schedule: Schedule,
    checkpoint: Path,
    progress: Progress,
) -> None:
    @cache  # so that a finished run makes none
    def examples() -> list[Tensor]:
        rng, ours = np.random.default_rng(schedule.seed), [symbol.strokes for symbol in our_symbols().values()]

        def rehearsal() -> Rehearsal:
            if lesson.rehearsed and rehearsals and rng.random() < lesson.rehearsed:
                return rehearsals[rng.integers(len(rehearsals))].varied(rng)
            return _made_up(drawings or ours, ours, lesson, rng)

        made = (_example(rehearsal(), lesson, rng) for _ in range(max(schedule.steps * _MOTIONS_A_STEP, 2 * BATCH)))
        return sorted((example for example in made if example is not None), key=lambda example: example.shape[1])

    def loss_of(rng: Generator) -> Tensor:
        first = rng.integers(len(examples()))  # its neighbours are of nearly one length, so little is padded
        chosen = [examples()[at] for at in np.clip(first + rng.integers(-300, 300, BATCH), 0, len(examples()) - 1)]
        batch = nn.utils.rnn.pad_sequence([example.T for example in chosen], batch_first=True).transpose(1, 2)
        batch = _turned(functional.pad(batch, (0, -batch.shape[2] % BLOCK)), rng)
        return _loss(network(batch[:, :FEATURES]), batch[:, FEATURES - 1], batch[:, FEATURES], batch[:, -2:])

    optimise(network.train(), loss_of, schedule, checkpoint, progress)


def _loss(answers: Tensor, real: Tensor, touching: Tensor, wanted: Tensor) -> Tensor:
    surprise = functional.binary_cross_entropy_with_logits(answers[:, 0], touching, weight=real, reduction="sum")
    miss, ink = answers[:, 1:] - wanted, touching[:, None]
    miss = miss - (miss * ink).sum(2, keepdim=True) / (ink.sum(2, keepdim=True) + 1)  # a shift bends no drawing
    off, rough = ((part.square().sum(1) + 1e-6).sqrt() for part in (miss, miss.diff(dim=2)))
    return (surprise + 4 * (off * touching).sum() + 8 * (rough * touching[:, 1:]).sum()) / real.sum()


def _made_up(real: Sequence[Strokes], ours: Sequence[Strokes], lesson: _Lesson, rng: Generator) -> Rehearsal:
    strokes = by_hand(ours[rng.integers(len(ours))], rng) if rng.random() < 0.4 else real[rng.integers(len(real))]
    kind = rng.random()
    if kind < 0.75:
        dawdles = bool(lesson.dawdling) and rng.random() < lesson.dawdling
        motion, fps = motions.staged_motion(strokes, rng, kind < 0.27, dawdles)
        if lesson.dawdling and rng.random() < lesson.dawdling:
            motion = motions.with_a_rest(motion, fps, rng)
    else:
        every = int(rng.choice([2, 2, 3, 4, 4, 5]))
        ticks = motions.idle_motion(rng) if kind > 0.95 else motions.drawing_motion(strokes, rng)
        motion, fps = ticks[::every], motions.TICKS // every
    seen, true = as_tracked(motion, fps, rng)
    return Rehearsal(seen, np.arange(len(motion)) / fps, true, motion[:, 3])


def _example(rehearsal: Rehearsal, lesson: _Lesson, rng: Generator) -> Tensor | None:
    """The features of one motion; then rows for its touch, and for the way from the steadied path to the true one."""
    seen, frames = rehearsal.seen, rehearsal.times
    fps = round(1 / (frames[1] - frames[0]))
    if len(seen.times) < 5:
        return None
    if live := rng.random() < lesson.live:
        end = rng.integers(2, len(seen.times))
        start = 0 if lesson.dawdling and end > 6 * fps else max(end - 3 * fps, 0)
        seen = Sightings(*(column[start:end] for column in vars(seen).values()))
    times, steadied, features = describe(levelled(seen) if lesson.rehearsed else seen, live)
    wanted = np.interp(times, frames, rehearsal.path) - steadied
    rows = np.vstack([features, np.interp(times, frames, rehearsal.touching), wanted.real, wanted.imag])
    return torch.from_numpy(rows[:, :_LONGEST].astype(np.float32))


def _turned(batch: Tensor, rng: Generator) -> Tensor:
    """Turn every vector, and perhaps mirror it."""
    angle, mirror = rng.uniform(0, 2 * np.pi), rng.choice([-1, 1])
    turn = torch.tensor([[np.cos(angle) * mirror, -np.sin(angle) * mirror], [np.sin(angle), np.cos(angle)]]).float()
    vectors = torch.block_diag(*[turn] * VECTORS) @ batch[:, : 2 * VECTORS]
    return torch.cat([vectors, batch[:, 2 * VECTORS : -2], turn @ batch[:, -2:]], 1)
