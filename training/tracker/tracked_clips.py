"""Films made-up motions on the stage, and tracks them so that the touch network meets the tracker's own errors."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from ladon.datasets.cards.card import read_json_file
from ladon.datasets.files import write_whole
from ladon.datasets.stage.clip_files import Camera, record
from ladon.datasets.stage.people import CAMERAS, scene_of
from ladon.datasets.stage.scene import Scene
from ladon.datasets.strokes import Strokes
from ladon.models.runtime import networks_in
from ladon.training.tracker.motions import METRES, any_motion
from ladon.training.tracker.tracker_noise import Tracked
from ladon.vision.cutting.best_path import tip_path
from ladon.vision.cutting.palm_cutter import PalmCutter
from ladon.vision.frames.sources import open_frames
from ladon.vision.hands.hand import INDEX_TIP, same_hand
from ladon.vision.hands.palm_plane import PalmPlane
from ladon.vision.track import Sample, Track
from ladon.vision.watcher import Watcher

_FIRST_SEED = 100_000  # far from the seeds that figures are measured on
_FOLLOWED, _ASTRAY = 0.7, 0.45  # the share of a drawing in which its tip must be seen, and within how many palm lengths
_SIZE = 320, 288  # the middle of a webcam's picture, which takes a third of the time


def filmed_clip(number: int, drawings: Sequence[Strokes], cameras: Sequence[Camera], work: Path) -> Path:
    """It is kept in ``work``, so a stopped run can go on. ``cameras`` are the stage, and then any collage."""
    video, rng = work / "clips" / f"{number}.mp4", np.random.default_rng([_FIRST_SEED, number])
    if video.with_suffix(".json").exists():
        return video
    scene = any_scene(_FIRST_SEED + number, rng)
    motion, drawn = any_motion(drawings, scene, rng)
    if rng.random() < (0.18 if drawn else 0.7):  # both hands are waved about as one
        scene = replace(scene, sway=rng.uniform(0.01, 0.04 if drawn else 0.06), haste=4 ** rng.random())
    elif rng.random() < 0.25:
        scene = replace(scene, carried=rng.uniform(0.8, 1.6))
        motion = np.pad(motion, ((round(scene.carried * scene.fps * 0.8),) * 2, (0, 0)), "edge")
    scene = replace(scene, varied=rng.random() < (0.33 if drawn else 0.7))
    record(cameras[-1 if rng.random() < 0.18 else 0], motion * METRES, scene, video, drawn=drawn)
    return video


def tracked_clip(video: Path, work: Path) -> Tracked | None:
    """By the networks in ``work``. None if they lost the finger for much of a drawing, since that teaches nothing."""
    if not (track := video.with_suffix(".track")).exists():
        with networks_in(work):
            write_whole(track, json.dumps(_track_of(video).to_json()).encode())
    return _beside(Track.from_json(read_json_file(track)).samples, read_json_file(video.with_suffix(".json")))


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


def _beside(samples: Sequence[Sample], truth: Any) -> Tracked | None:
    """The true path is put in the tracker's frame of the palm, whose leftover slant no path could reveal."""
    frames, fps = truth["frames"], truth["scene"]["fps"]
    palms = {round(sample.t * fps): sample.palm for sample in samples if sample.palm is not None}
    palms = {at: palm for at, palm in palms.items() if same_hand(palm, np.array(frames[at]["palm_px"]))}
    if not palms or not (seen := tip_path(samples)):
        return None
    times, ink = np.arange(len(frames)) / fps, np.array([frame["touching"] for frame in frames], float)
    motion, weights = np.array([[*frame["tip_mm"], 100] for frame in frames]), ink[[*palms]] + 0.1
    tips = [PalmPlane.of(palm).to_palm(complex(*frames[at]["drawer_px"][INDEX_TIP])) for at, palm in palms.items()]
    fit = np.linalg.lstsq(motion[[*palms]] * weights[:, None], np.array(tips) * weights, rcond=None)[0]
    path = motion @ fit
    near = np.abs(seen.places - np.interp(seen.times, times, path)) < _ASTRAY
    followed = np.interp(times, seen.times, near, left=0, right=0) @ ink >= _FOLLOWED * ink.sum()
    return Tracked(seen, times, path, ink, motion[:, 2] / (1000 * METRES[2]), truth["drawn"]) if followed else None


def any_scene(seed: int, rng: Generator) -> Scene:
    """Mostly `life`, through any of the cameras."""
    scene = scene_of(str(rng.choice(["life", "plain", "hard"], p=[0.62, 0.26, 0.12])), seed)
    for name, changes in CAMERAS.items():
        if rng.random() < (0.06 if name in ("flicker", "refocus") else 0.17):
            scene = replace(scene, **changes(rng.uniform, scene))
    scene = replace(scene, flex=rng.uniform(0.6, 0.9)) if rng.random() < 0.1 else scene  # the hardest habit
    fps = int(rng.choice([min(scene.fps, 15), 10, 30], p=[0.75, 0.05, 0.2]))
    small = replace(scene, fps=fps, table_shadow=False, width=_SIZE[0], height=_SIZE[1])
    return replace(small, zoom=min(640 / _SIZE[0], 3.4 * scene.distance))
