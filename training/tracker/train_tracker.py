"""Training the tracker's three networks from nothing."""

import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ladon.datasets.errors import BadInput
from ladon.datasets.files import written_whole
from ladon.datasets.gestures.episodes import read_rows
from ladon.datasets.stage.clip_files import Camera
from ladon.datasets.stage.collage import Collage
from ladon.datasets.stage.mesh_film import Stage
from ladon.datasets.stage.rig import Rig
from ladon.models.fingertip import CLOSE_UP, OVERVIEW
from ladon.training.loop import Progress
from ladon.training.tracker.clip_stills import corrected_clips
from ladon.training.tracker.cutouts import cut_out_hands
from ladon.training.tracker.montage import Montage
from ladon.training.tracker.motions import is_simple
from ladon.training.tracker.stills import Studio
from ladon.training.tracker.tracked_clips import filmed_clip, tracked_clip
from ladon.training.tracker.train_fingertip import train_fingertip
from ladon.training.tracker.train_touch import train_touch

STEPS = {OVERVIEW: 40_000, CLOSE_UP: 40_000}
CLIPS, TOUCH_STEPS = 2500, 60_000


def train(
    strokes: Sequence[Path],
    mesh: Path,
    out: Path,
    photos: Path | None,
    clips: Path | None,
    scale: float,
    show: Callable[[float, str], None],
) -> None:
    """``out`` gets the networks, and the checkpoints that a stopped run goes on from."""

    def doing(what: str) -> Progress:
        return lambda done, total: show(done / total, what)

    def each_clip(what: str) -> Iterator[int]:
        for number in range(count := math.ceil(scale * CLIPS)):
            show(number / count, what)
            yield number

    every = [row.strokes for path in strokes for row in read_rows(path, "train")]
    if not every:
        raise BadInput(f"{strokes[0]}: no drawing has the split 'train'")
    corrected, cutouts = corrected_clips(clips) if clips else [], out / "cutouts"
    (out / "clips").mkdir(parents=True, exist_ok=True)
    if photos and not cutouts.exists():
        with written_whole(cutouts) as draft:
            cut_out_hands(photos, draft, doing("Cutting out hands"))
    rig, drawings = Rig.load(mesh), list(filter(is_simple, every))
    cameras: list[Camera] = [Stage(rig.coarse()), *([Collage(cutouts)] if cutouts.exists() else [])]
    videos = [filmed_clip(number, drawings, cameras, out) for number in each_clip("Filming")]
    for lens, steps in STEPS.items():  # a clip has a palm's true joints, and the overview wants those on the skin
        kinds, progress = [corrected, videos * (lens == CLOSE_UP)], doing(f"Training the {lens.name} network")
        train_fingertip(Montage(lens, cutouts), Studio(rig), kinds, math.ceil(scale * steps), out, progress)
    filmed = [tracked for number in each_clip("Tracking") if (tracked := tracked_clip(videos[number], out))]
    train_touch(drawings, filmed, math.ceil(scale * TOUCH_STEPS), out, doing("Training the touch network"))
