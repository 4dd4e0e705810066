"""The rendered stills on disk, a file at a time, so that a stopped run can go on."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from ladon.datasets.files import written_whole
from ladon.datasets.stage.rig import Rig
from ladon.training.loop import Progress
from ladon.training.tracker.layers import Layers
from ladon.training.tracker.puppet import Puppet
from ladon.training.tracker.stills import Studio

_IN_A_FILE = 1000


@dataclass(frozen=True)
class Shoot:
    """A set of stills. Each of its files has a seed of its own, counted from ``seed``."""

    count: int
    seed: int
    hooked: float = 0


def rendered_stills(shoot: Shoot, mesh: Path, work: Path, progress: Progress) -> list[Layers]:
    files = [work / f"stills-{shoot.seed + number}.npz" for number in range(-(-shoot.count // _IN_A_FILE))]
    studio = None
    for number, file in enumerate(files):
        if not file.exists():
            studio = studio or Studio(Puppet(Rig.load(mesh)))
            rng = np.random.default_rng(shoot.seed + number)
            stills = list(islice(studio.stills(rng, shoot.hooked), min(shoot.count, _IN_A_FILE)))
            with written_whole(file) as draft:
                np.savez(draft, **{field: [getattr(still, field) for still in stills] for field in vars(stills[0])})
            progress(number + 1, len(files))
    return [still for file in files for still in _read(file)]


def _read(file: Path) -> list[Layers]:
    with np.load(file) as saved:
        return [Layers(*fields) for fields in zip(*saved.values(), strict=True)]
