"""Judging a folder of rendered slaps, and filming those that it lacks."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ladon.bench.slap.slap_film import SlapStage
from ladon.bench.slap.slap_scenes import SlapScene
from ladon.datasets.errors import NotFound
from ladon.datasets.files import written_whole
from ladon.vision.frames.sources import open_frames
from ladon.vision.hands.seats import Seating
from ladon.vision.slap.judge import Slap, judge_slap

CLEAR_GAP = 0.1


@dataclass(frozen=True)
class Call:
    scene: SlapScene
    verdict: Slap
    cpu_seconds: float

    @property
    def outcome(self) -> str:
        if self.verdict.slowest is None:
            return "abstained"
        return "right" if self.verdict.slowest == self.scene.order[-1] else "wrong"


def call_slaps(folder: Path, seeds: range, mesh: Path | None) -> Iterator[Call]:
    """A clip is named after its seed, and the seed is its truth."""
    stage = None
    for seed in seeds:
        scene, video = SlapScene(seed), folder / f"{seed}.mp4"
        if not video.exists():
            if mesh is None:
                raise NotFound(f"{video}: no such clip; give --stage to film it")
            stage = stage or SlapStage(mesh)
            folder.mkdir(parents=True, exist_ok=True)
            with written_whole(video) as draft:
                stage.record(scene, draft)
        started = time.process_time()
        with open_frames(video) as frames:
            verdict = judge_slap(frames, Seating.even(len(scene.hands)).bearings)
        yield Call(scene, verdict, time.process_time() - started)


def summary(calls: Sequence[Call]) -> dict[str, Any]:
    groups = {
        "100 ms or more behind": [call for call in calls if call.scene.gap >= CLEAR_GAP],
        "closer": [call for call in calls if call.scene.gap < CLEAR_GAP],
        "all": calls,
    }
    return {
        "groups": {name: _tally(group) for name, group in groups.items()},
        "whole_order_right": sum(call.verdict.order == call.scene.order for call in calls),
        "cpu_per_video_second": sum(call.cpu_seconds for call in calls) / sum(call.scene.seconds for call in calls),
        "wrong_seeds": [call.scene.seed for call in calls if call.outcome == "wrong"],
    }


def _tally(calls: Sequence[Call]) -> dict[str, int]:
    outcomes = [call.outcome for call in calls]
    return {"slaps": len(calls), **{outcome: outcomes.count(outcome) for outcome in ("right", "abstained", "wrong")}}
