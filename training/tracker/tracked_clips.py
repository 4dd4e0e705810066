"""Films made-up motions on the stage and tracks them, so that the touch network meets the tracker's own errors."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from ladon.datasets.files import write_whole
from ladon.datasets.stage.clip_files import record
from ladon.datasets.stage.collage import Collage
from ladon.datasets.stage.mesh_film import Stage
from ladon.datasets.stage.people import CAMERAS, scene_of
from ladon.datasets.stage.rig import Rig
from ladon.datasets.stage.scene import Scene
from ladon.datasets.strokes import Strokes
from ladon.models.touch import TipPath
from ladon.training.loop import Progress
from ladon.training.tracker.motions import METRES, any_motion
from ladon.training.tracker.tracker_noise import Tracked
from ladon.vision.cutting.best_path import tip_path
from ladon.vision.cutting.palm_cutter import PalmCutter
from ladon.vision.frames.affine import Affine, places
from ladon.vision.frames.sources import open_frames
from ladon.vision.hands.hand import INDEX_TIP
from ladon.vision.hands.palm_plane import PalmPlane
from ladon.vision.track import Sample, Track
from ladon.vision.watcher import Watcher

_FIRST_SEED = 100_000  # far from the seeds that figures are measured on
_FOLLOWED, _FEWEST = 0.7, 5  # the share of a drawing, and the frames, in which its tip must be seen
_ASTRAY = 0.15  # palm lengths
_SIZE = 320, 288  # the middle of a webcam's picture, which takes a third of the time


def film(drawings: Sequence[Strokes], rig: Rig, cutouts: Path, videos: Sequence[Path], progress: Progress) -> None:
    """Clips that are there already are kept."""
    stage, collage = Stage(rig.coarse(0.0035)), Collage(cutouts) if cutouts.exists() else None
    for number, video in enumerate(videos):
        if not video.with_suffix(".json").exists():
            rng = np.random.default_rng([_FIRST_SEED, number])
            scene = any_scene(_FIRST_SEED + number, rng)
            motion, drawn = any_motion(drawings, scene, rng)
            if rng.random() < (0.12 if drawn else 0.7):  # both hands are waved about as one
                scene = replace(scene, sway=rng.uniform(0.01, 0.05), haste=rng.uniform(1, 2.5))
            record(collage if rng.random() < 0.18 and collage else stage, motion * METRES, scene, video, drawn=drawn)
        progress(number + 1, len(videos))


def track(videos: Sequence[Path], progress: Progress) -> Iterator[Tracked]:
    """But for the clips in which the tracker lost the finger for much of a drawing, since those teach nothing.

    Each Track is kept beside its clip, so that a stopped run can go on.
    """
    for number, video in enumerate(videos, 1):
        if not (kept := video.with_suffix(".track")).exists():
            write_whole(kept, json.dumps(_track_of(video).to_json()).encode())
        samples = Track.from_json(json.loads(kept.read_bytes())).samples
        if (seen := tip_path(samples)) and (
            tracked := _beside(seen, json.loads(video.with_suffix(".json").read_bytes()))
        ):
            yield tracked
        progress(number, len(videos))


def _track_of(video: Path) -> Track:
    recorder = _Recorder()
    watcher = Watcher(cutter=lambda: recorder)
    with open_frames(video) as frames:
        for frame in frames:
            watcher.see(frame)
    return Track(recorder.samples)


class _Recorder(PalmCutter):
    """Keeps every sample, and cuts nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.samples: list[Sample] = []

    def add(self, sample: Sample) -> None:
        self.samples.append(sample)


def _beside(seen: TipPath, truth: dict[str, Any]) -> Tracked | None:
    """The palm's frame is the tracker's, with whatever slant it has left, which no path could reveal."""
    frames = truth["frames"]
    times, ink = (
        np.arange(len(frames)) / truth["scene"]["fps"],
        np.array([frame["touching"] for frame in frames], float),
    )
    tips = [PalmPlane.of(np.array(at["palm_px"])).place(np.array(at["drawer_px"][INDEX_TIP])) for at in frames]
    motion = np.array([[*frame["tip_mm"], 100] for frame in frames])
    path, found = motion @ np.linalg.lstsq(motion, places(np.array(tips)), rcond=None)[0], np.isfinite(seen.places)
    at, inked = (np.interp(seen.times, times, column) for column in (path, ink))
    if truth["drawn"] and (fitted := found & (inked > 0.5)).sum() > _FEWEST:
        terms, misses = np.column_stack([at, at.conj(), np.ones(len(at))])[fitted], (seen.places - at)[fitted]
        even, odd, offset = np.linalg.solve(terms.conj().T @ terms + np.diag([0.2, 0.2, 0]), terms.conj().T @ misses)
        path = Affine(1 + even, offset, odd)(path)
    near = np.abs(seen.places - np.interp(seen.times, times, path)) < _ASTRAY
    followed = np.interp(times, seen.times, near, left=0, right=0) @ ink >= _FOLLOWED * ink.sum()
    return Tracked(seen, times, path, ink, truth["drawn"]) if followed else None


def any_scene(seed: int, rng: Generator) -> Scene:
    """Mostly `life`, through any of the cameras."""
    scene = scene_of(str(rng.choice(["life", "plain", "hard"], p=[0.68, 0.22, 0.1])), seed)
    for name, changes in CAMERAS.items():
        if rng.random() < (0.14 if name in ("laptop", "shoulder") else 0.05):
            scene = replace(scene, **changes(rng.uniform, scene))
    fps = int(rng.choice([min(scene.fps, 15), 10, 30], p=[0.85, 0.05, 0.1]))
    small = replace(scene, fps=fps, table_shadow=False, width=_SIZE[0], height=_SIZE[1], varied=rng.random() < 0.3)
    return replace(small, zoom=min(640 / _SIZE[0], 3.4 * scene.distance))
