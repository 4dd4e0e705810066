"""Trains the touch network from nothing, on motions with made-up errors and on filmed ones with the tracker's own."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from ladon.datasets.strokes import Strokes
from ladon.models.touch import BLOCK, MIRROR, RATE, ROWS, describe
from ladon.training.loop import Progress, Schedule, optimise
from ladon.training.tracker.motions import TICKS, any_motion, wander
from ladon.training.tracker.onnx_files import export
from ladon.training.tracker.touch_network import TouchNetwork, loss
from ladon.training.tracker.tracked_clips import any_scene
from ladon.training.tracker.tracker_noise import Tracked, as_tracked

BATCH = 32
_PATHS_A_STEP = 5
_FILMED, _LIVE = 0.45, 0.1  # the shares of paths that were filmed, and that are cut short, as they are while drawn
_MIRAGES = 0.06  # the share of drawings that become a tip which only seems to move, with no flow behind it
_LONGEST = 400  # points
_ON_SKIN, _ON_PALM = 0.04, 0.55  # palm lengths above it, and from its middle
_MIRRORED = torch.from_numpy(np.vstack([MIRROR, [[1], [-1], [1], [1], [1]]])).float()


def train_touch(
    drawings: Sequence[Strokes], filmed: Sequence[Tracked], steps: int, work: Path, progress: Progress
) -> None:
    """Write touch.onnx into ``work``."""

    def tracked(rng: Generator) -> Tracked:
        if filmed and rng.random() < _FILMED:
            return _varied(filmed[rng.integers(len(filmed))], rng)
        scene = any_scene(int(rng.integers(2**40)), rng)
        fps = scene.fresh or rng.choice([scene.fps, rng.uniform(5, 30)], p=[0.8, 0.2])
        motion, drawn = any_motion(drawings, replace(scene, fps=TICKS), rng)
        made = as_tracked(motion, fps, drawn, rng)
        if drawn and rng.random() < _MIRAGES and np.isfinite(made.seen.finger_steps).mean() > 0.7:
            left = rng.uniform(0, 0.3) ** 2
            seen = replace(made.seen, steps=left * made.seen.steps, finger_steps=left * made.seen.finger_steps)
            return made._replace(seen=seen, path=left * made.path, ink=0 * made.ink, drawn=False)
        return made

    @cache  # so that a finished run makes none
    def examples() -> list[Tensor]:
        rng = np.random.default_rng(0)
        return sorted((_example(tracked(rng), rng) for _ in range(steps * _PATHS_A_STEP + BATCH)), key=len)

    def loss_of(rng: Generator, _step: int) -> Tensor:
        near = rng.random() + rng.uniform(-0.1, 0.1, BATCH)  # they are of nearly one length, so little is padded
        chosen = [examples()[int(at * (len(examples()) - 1))] for at in 1 - np.abs(1 - np.abs(near))]
        batch = nn.utils.rnn.pad_sequence(chosen, batch_first=True).transpose(1, 2)
        batch = functional.pad(batch, (0, -batch.shape[2] % BLOCK)) * (_MIRRORED if rng.random() < 0.5 else 1)
        rows, wanted, (ink, rests, drawn) = batch[:, :ROWS], batch[:, ROWS:-3], batch[:, -3:].unbind(1)
        # In most resting fingers, some stretches are taken for ink.
        stretches = wander(rests.numel(), RATE, rng)[:, 0].reshape(rests.shape) > rng.normal(0, 1.2, (BATCH, 1))
        return loss(network(rows, rests * torch.from_numpy(stretches)), rows[:, -1], wanted, ink, drawn[:, 0])

    torch.manual_seed(0)
    network = TouchNetwork().train()
    optimise(network, loss_of, Schedule(steps, 0, rate=0.01, decay=0.03), work / "touch.pt", progress)
    export(network, "path", torch.rand(1, ROWS, 6 * BLOCK), work / "touch.onnx", free_axis=2)


def _example(tracked: Tracked, rng: Generator) -> Tensor:
    """For each point: the network's rows; the true path; the ink; a finger at rest; and whether it is a drawing."""
    seen, found = tracked.seen, tracked.seen.times[np.isfinite(tracked.seen.places)]
    if live := rng.random() < _LIVE:
        end = rng.choice(found)
        kept = (seen.times <= end) & (seen.times > end - rng.choice([2, 2, 20]))
        seen = replace(seen, places=np.where(kept, seen.places, np.nan))
    times, turn, rows = describe(seen, live)
    rests = (tracked.height < _ON_SKIN) & (np.abs(tracked.path) < _ON_PALM) & (not tracked.drawn)
    wanted, *states = (np.interp(times, tracked.times, truth) for truth in (tracked.path / turn, tracked.ink, rests))
    drawn = np.full(len(times), np.nan if live else tracked.drawn)
    columns = np.vstack([rows, wanted.real, wanted.imag, *states, drawn])
    return torch.from_numpy(columns.T[:_LONGEST].astype(np.float32))


def _varied(tracked: Tracked, rng: Generator) -> Tracked:
    """At another pace and size, perhaps backwards, and perhaps with cues that say less, since filming is slow."""
    seen, times, path, ink, height, drawn = tracked
    if rng.random() < 0.3:
        columns: dict[str, Any] = {
            name: value[::-1] for name, value in vars(seen).items() if isinstance(value, np.ndarray)
        }
        columns |= {name: -np.roll(columns[name], 1) for name in ("steps", "finger_steps", "growth")}
        seen = replace(seen, **columns | {"times": -columns["times"]})
        times, path, ink, height = -times[::-1], path[::-1], ink[::-1], height[::-1]
    pace, size, centre = rng.lognormal(0, 0.17), rng.lognormal(-0.03, 0.12), complex(*rng.normal(0, 0.05, 2))
    drift = wander(len(seen.times), rng.uniform(3, 15), rng) * rng.random(2) ** 2
    kept = rng.uniform(0, 1) if rng.random() < 0.3 else 1  # on real hands the look of a touch may mean little
    varied = replace(
        seen,
        times=seen.times * pace,
        places=seen.places * size + centre,
        confidence=seen.confidence ** rng.lognormal(0, 0.4),
        spread=seen.spread * rng.lognormal(0, 0.15),
        lift=np.asarray(seen.lift * kept * rng.lognormal(0, 0.2) + 0.05 * drift[:, 0]),
        steps=seen.steps * size * rng.normal(1, 0.04),
        finger_steps=seen.finger_steps * size * rng.normal(1, 0.03),
        growth=seen.growth * rng.lognormal(0, 0.2) + 0.002 * drift[:, 1],
        sway=seen.sway * rng.lognormal(0, 0.5),
        heading=seen.heading * np.exp(0.25j * rng.normal()),
    )
    return Tracked(varied, times * pace, path * size + centre, ink, height, drawn)
