"""What a second of landmarks costs the service, beside a second of the same clip's frames."""

import json
import struct
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import cv2
from websockets.sync.client import ClientConnection, connect

from ladon.bench.figures import table
from ladon.bench.service.harness import Running, ladon_server
from ladon.datasets.demo_round import CARD, CLIPS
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
    pictures, landmarks, seconds = _messages()
    with ladon_server(None) as server, connect(f"ws://127.0.0.1:{server.port}/v1/recognize/live") as socket:
        socket.send(json.dumps({"card": json.loads(CARD.read_bytes())}))
        socket.recv()
        _pass(server, socket, pictures[:10])
        _pass(server, socket, landmarks)
        by_frames, by_landmarks = [], []
        for turn in range(TURNS):
            by_frames.append(_pass(server, socket, pictures))
            by_landmarks += [_pass(server, socket, landmarks) for _ in range(LANDMARK_REPEATS)]
            progress((turn + 1) / TURNS)
    (frames_cpu, frames_found), (landmarks_cpu, landmarks_found) = (
        [sum(column) / len(passes) for column in zip(*passes, strict=True)] for passes in (by_frames, by_landmarks)
    )
    return Cost(1000 * frames_cpu / seconds, 1000 * landmarks_cpu / seconds, frames_found, landmarks_found)


def _messages() -> tuple[list[bytes], list[str], float]:
    """The hands are those that our own tracker finds in the clip, with as many digits as MediaPipe prints."""
    watcher, pictures, landmarks = Watcher(), [], []
    with open_frames(CLIPS[0]) as frames:
        for frame in frames:
            observation = watcher.see(frame)
            hands = [hand.tolist() for hand in (observation.palm, observation.drawer) if hand is not None]
            pictures.append(struct.pack("<d", frame.t) + cv2.imencode(".jpg", frame.image)[1].tobytes())
            landmarks.append(json.dumps({"t": frame.t, "hands": hands}))
    return pictures, landmarks, frame.t


def _pass(server: Running, socket: ClientConnection, frames: Sequence[bytes | str]) -> tuple[float, int]:
    """The server's CPU seconds for one stream, and its drawings. Each frame waits for the answer to the last."""
    before = server.cpu_seconds()
    for message in (*frames, json.dumps({"type": "end"})):
        socket.send(message)
        while (reply := json.loads(socket.recv()))["type"] == "recognition":
            pass
    return server.cpu_seconds() - before, reply["drawings"]
