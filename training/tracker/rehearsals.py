"""Films drawings on the stage and tracks them, so that the touch network can learn from the tracker's own errors."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from ladon.datasets.cards.deck import our_symbols
from ladon.datasets.files import write_whole
from ladon.datasets.stage.clip_files import Camera, record
from ladon.datasets.stage.collage import Collage
from ladon.datasets.stage.mesh_film import Stage
from ladon.datasets.stage.people import HABITS, by_hand, scene_of
from ladon.datasets.stage.rig import Rig
from ladon.datasets.stage.scene import Scene
from ladon.datasets.strokes import Strokes
from ladon.models.fingertip import networks_in
from ladon.training.tracker.motions import with_times
from ladon.training.tracker.rehearsal import Rehearsal
from ladon.vision.cutting.palm_cutter import LEAD_IN, LEFT_FOR, sightings_of
from ladon.vision.frames.sources import open_frames
from ladon.vision.hands.hand import INDEX_TIP
from ladon.vision.hands.palm_plane import PalmPlane, over_palm
from ladon.vision.track import Track
from ladon.vision.tracking.on_palm import OnPalm

REHEARSALS = 600
_FIRST_SEED = 100_000  # far from the seeds that figures are measured on
_FOLLOWED = 0.4  # palm lengths between the tip and the true one
_WIDTH, _HEIGHT = 448, 336  # half the pixels of a webcam's picture, and half the time


def rehearse(
    drawings: Sequence[Strokes],
    mesh: Path,
    cutouts: Path,
    work: Path,
    scale: float,
    progress: Callable[[int, int], None],
) -> list[Rehearsal]:
    """Tracked by the fingertip networks in ``work``. Each is kept there as it is made, so a stopped run can go on."""
    files = [work / "rehearsals" / f"{number}.json" for number in range(max(round(scale * REHEARSALS), 1))]
    if missing := [(number, file) for number, file in enumerate(files) if not file.exists()]:
        files[0].parent.mkdir(exist_ok=True)
        stage, collage = Stage(Rig.load(mesh).coarse(0.0035)), Collage(cutouts) if cutouts.exists() else None
        with networks_in(work):
            for number, file in missing:
                _film(number, drawings, stage, collage, file)
                progress(number + 1, len(files))
    return list(filter(None, map(_read, files)))


def _film(number: int, drawings: Sequence[Strokes], stage: Stage, collage: Collage | None, file: Path) -> None:
    rng = np.random.default_rng([_FIRST_SEED, number])
    ours = [symbol.strokes for symbol in our_symbols().values()]
    is_ours = rng.random() < 0.6 or not drawings
    which = int(rng.integers(len(ours if is_ours else drawings)))
    strokes = by_hand(ours[which], rng) if is_ours else drawings[which]
    camera: Camera = collage if rng.random() < 0.22 and collage else stage
    is_timed = rng.random() < (0.6 if camera is collage else 0.12)
    scene = _scene(_FIRST_SEED + number, camera is collage, rng)
    video = file.with_name("clip.mp4")
    record(camera, with_times(strokes, rng) if is_timed else strokes, scene, video)
    tracker = OnPalm()
    with open_frames(video) as frames:
        track = Track([tracker.see(frame.image, frame.t).as_stored() for frame in frames])
    truth = json.loads(video.with_suffix(".json").read_bytes())
    write_whole(file, json.dumps({**truth, "track": track.to_json()}).encode())


def _scene(seed: int, is_flat: bool, rng: Generator) -> Scene:
    """Mostly `life`, and more often with a finger that bends, since that is what the tracker follows worst."""
    kind = str(rng.choice(["life", "plain", "hard"], p=[0.4, 0.6, 0] if is_flat else [0.9, 0, 0.1]))
    scene = scene_of(kind, seed)
    changes = HABITS["finger_moves"](rng.uniform) if rng.random() < 0.15 else {}
    return replace(scene, fps=min(scene.fps, 15), table_shadow=False, width=_WIDTH, height=_HEIGHT, **changes)


def _read(file: Path) -> Rehearsal | None:
    """None if the tracker lost the palm or the finger for much of the drawing, since that teaches nothing."""
    clip = json.loads(file.read_bytes())
    samples, frames = Track.from_json(clip["track"]).samples, clip["frames"]
    touching = np.array([frame["touching"] for frame in frames])
    true, seen = np.full((2, len(frames), 2), np.nan)
    for number, (sample, frame) in enumerate(zip(samples, frames, strict=True)):
        if sample.palm is not None and sample.tip is not None:
            plane = PalmPlane.of(sample.palm)
            true[number], seen[number] = plane.place(np.array([frame["drawer_px"][INDEX_TIP], sample.tip]))
    followed = np.linalg.norm(seen - true, axis=1) < _FOLLOWED
    over = [sample.t for sample, place in zip(samples, seen, strict=True) if over_palm(place)]
    if followed[touching].mean() < 0.8 or not over:
        return None
    # The palm's frame is the tracker's, slant and all, which no path could reveal. Its tremor is fitted out.
    motion = np.array([[*frame["tip_mm"], 100] for frame in frames])
    path = motion @ np.linalg.lstsq(motion[followed], true[followed], rcond=None)[0]
    shown = sightings_of([sample for sample in samples if over[0] - LEAD_IN <= sample.t <= over[-1] + LEFT_FOR])
    return Rehearsal(shown, np.array([sample.t for sample in samples]), path @ [1, 1j], touching.astype(float))
