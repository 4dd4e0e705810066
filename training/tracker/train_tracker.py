"""Training the tracker's three networks from nothing."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ladon.datasets.errors import BadInput
from ladon.datasets.files import written_whole
from ladon.datasets.gestures.episodes import read_rows
from ladon.training.loop import Progress
from ladon.training.tracker.corrected_stills import corrected_stills
from ladon.training.tracker.cutouts import cut_out_hands
from ladon.training.tracker.motions import is_simple
from ladon.training.tracker.rehearsals import rehearse
from ladon.training.tracker.still_files import rendered_stills
from ladon.training.tracker.train_fingertip import train_fingertip
from ladon.training.tracker.train_touch import train_touch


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

    every = [row.strokes for path in strokes for row in read_rows(path, "train")]
    if not every:
        raise BadInput(f"{strokes[0]}: no drawing has the split 'train'")
    corrected, cutouts = corrected_stills(clips) if clips else [], out / "cutouts"
    out.mkdir(parents=True, exist_ok=True)
    if photos and not cutouts.exists():
        with written_whole(cutouts) as draft:
            cut_out_hands(photos, draft, doing("Cutting out hands"))
    stills = partial(rendered_stills, mesh=mesh, work=out, progress=doing("Rendering"))
    train_fingertip(stills, cutouts, corrected, out, scale, doing("Training a fingertip network"))
    drawings = list(filter(is_simple, every))
    rehearsals = rehearse(drawings, mesh, cutouts, out, scale, doing("Filming and tracking"))
    train_touch(drawings, rehearsals, out, scale, doing("Training the touch network"))
