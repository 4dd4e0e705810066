"""What a second of landmarks costs the service, beside a second of the same clip's frames."""

import json
from statistics import fmean

from ladon.bench.figures import Figures, Show
from ladon.bench.service.harness import ladon_server
from ladon.bench.service.live_camera import jpeg_frames, live_socket, stream
from ladon.datasets.demo_round import CLIPS
from ladon.vision.frames.sources import open_frames
from ladon.vision.watcher import Watcher

TURNS = 3
LANDMARK_REPEATS = 5
"""A process's CPU time comes in steps of 10 ms, and one clip's landmarks take few of them."""


def measure_cost(progress: Show) -> Figures:
    """The two kinds take turns, so that a change in the machine's load falls on both. The clip holds one drawing."""
    pictures, (landmarks, seconds) = jpeg_frames(), _landmarks()
    with ladon_server() as server, live_socket(server) as socket:
        stream(server, socket, pictures[:10])
        stream(server, socket, landmarks)
        by_frames, by_landmarks = [], []
        for turn in range(TURNS):
            by_frames.append(stream(server, socket, pictures))
            by_landmarks += [stream(server, socket, landmarks) for _ in range(LANDMARK_REPEATS)]
            progress((turn + 1) / TURNS, "Measuring")
    figures = {}
    for kind, passes in {"frames": by_frames, "landmarks": by_landmarks}.items():
        figures[f"{kind}_ms"] = 1000 * fmean(one.cpu_seconds for one in passes) / seconds
        figures[f"{kind}_drawings"] = fmean(one.drawings for one in passes)
    return {**figures, "ratio": round(figures["landmarks_ms"] / figures["frames_ms"], 3)}


def _landmarks() -> tuple[list[str], float]:
    """The hands are those that our own tracker finds in the clip, with as many digits as MediaPipe prints."""
    watcher, landmarks = Watcher(), []
    with open_frames(CLIPS[0]) as frames:
        for frame in frames:
            observation = watcher.see(frame)
            hands = [hand.tolist() for hand in (observation.palm, observation.drawer) if hand is not None]
            landmarks.append(json.dumps({"t": frame.t, "hands": hands}))
    return landmarks, frame.t
