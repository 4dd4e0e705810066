"""Training the tracker's three networks from nothing."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

from ladon.datasets.errors import BadInput
from ladon.datasets.files import written_whole
from ladon.datasets.gestures.episodes import read_rows
from ladon.datasets.stage.rig import Rig
from ladon.models.fingertip import CLOSE_UP, OVERVIEW
from ladon.training.loop import Progress
from ladon.training.tracker.corrected_stills import corrected_stills
from ladon.training.tracker.cutouts import cut_out_hands
from ladon.training.tracker.machine import made_ahead
from ladon.training.tracker.motions import is_simple
from ladon.training.tracker.tracked_clips import Clips
from ladon.training.tracker.train_fingertip import Pictures, train_fingertip
from ladon.training.tracker.train_touch import Paths, train_touch

FINGERTIP_STEPS, FINGERTIP_BATCH = 20_000, 1024
TOUCH_STEPS, TOUCH_BATCH = 6000, 256
CLIPS = 2000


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

    def scaled(count: int) -> int:
        """A shorter run takes both fewer steps and smaller ones."""
        return math.ceil(count * math.sqrt(scale))

    every = [row.strokes for path in strokes for row in read_rows(path, "train")]
    if not every:
        raise BadInput(f"{strokes[0]}: no drawing has the split 'train'")
    corrected, cutouts = corrected_stills(clips) if clips else [], out / "cutouts"
    (out / "clips").mkdir(parents=True, exist_ok=True)
    if photos and not cutouts.exists():
        with written_whole(cutouts) as draft:
            cut_out_hands(photos, draft, doing("Cutting out hands"))
    rig, drawings = Rig.load(mesh), list(filter(is_simple, every))
    for lens in (OVERVIEW, CLOSE_UP):
        pictures = Pictures(lens, scaled(FINGERTIP_BATCH), rig, cutouts, corrected)
        train_fingertip(pictures, scaled(FINGERTIP_STEPS), out, doing(f"Training the {lens.name} network"))
    filmed, count = [], math.ceil(scale * CLIPS)
    for done, tracked in enumerate(made_ahead(Clips(drawings, rig, cutouts, out), range(count)), 1):
        filmed += [tracked] if tracked else []
        show(done / count, "Filming and tracking")
    paths = Paths(scaled(TOUCH_BATCH), drawings, filmed)
    train_touch(paths, scaled(TOUCH_STEPS), out, doing("Training the touch network"))
