"""What a second of landmarks costs the service, beside a second of the same clip's frames."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from ladon.bench.figures import table
from ladon.bench.service.harness import ladon_server
from ladon.bench.service.live_camera import jpeg_frames, live_socket, stream
from ladon.datasets.demo_round import CLIPS
from ladon.vision.frames.sources import open_frames
from ladon.vision.watcher import Watcher

TURNS = 3
LANDMARK_REPEATS = 5
"""A process's CPU time comes in steps of 10 ms, and one clip's landmarks take few of them."""


@dataclass(frozen=True)
class Cost:
    """Milliseconds of the server's CPU for one second of the clip, on the live socket."""

    frames_ms: float
    landmarks_ms: float
    frames_drawings: float
    """Found in one pass of the clip, which holds one."""
    landmarks_drawings: float

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "ratio": round(self.landmarks_ms / self.frames_ms, 3)}

    def to_text(self) -> str:
        rows = [
            ("JPEG frames", f"{self.frames_ms:.0f}", 1, f"{self.frames_drawings:g}"),
            ("Landmarks", f"{self.landmarks_ms:.0f}", self.to_json()["ratio"], f"{self.landmarks_drawings:g}"),
        ]
        return table(["A second on the live socket", "server CPU, ms", "ratio", "drawings, of 1"], rows)


def measure_cost(progress: Callable[[float], None]) -> Cost:
    """The two kinds take turns, so that a change in the machine's load falls on both."""
    pictures, (landmarks, seconds) = jpeg_frames(), _landmarks()
    with ladon_server() as server, live_socket(server) as socket:
        stream(server, socket, pictures[:10])
        stream(server, socket, landmarks)
        by_frames, by_landmarks = [], []
        for turn in range(TURNS):
            by_frames.append(stream(server, socket, pictures))
            by_landmarks += [stream(server, socket, landmarks) for _ in range(LANDMARK_REPEATS)]
            progress((turn + 1) / TURNS)
    cpu = [1000 * fmean(one.cpu_seconds for one in passes) / seconds for passes in (by_frames, by_landmarks)]
    return Cost(*cpu, *(fmean(one.drawings for one in passes) for passes in (by_frames, by_landmarks)))


def _landmarks() -> tuple[list[str], float]:
    """The hands are those that our own tracker finds in the clip, with as many digits as MediaPipe prints."""
    watcher, landmarks = Watcher(), []
    with open_frames(CLIPS[0]) as frames:
        for frame in frames:
            observation = watcher.see(frame)
            hands = [hand.tolist() for hand in (observation.palm, observation.drawer) if hand is not None]
            landmarks.append(json.dumps({"t": frame.t, "hands": hands}))
    return landmarks, frame.t
