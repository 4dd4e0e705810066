"""One camera on the live socket, which sends each frame once the last has been answered."""

import json
import struct
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import cv2
from websockets.sync.client import ClientConnection, connect

from ladon.bench.service.harness import Running
from ladon.datasets.demo_round import CARD, CLIPS
from ladon.vision.frames.sources import open_frames

FRAMES_A_SECOND = 30


@dataclass(frozen=True)
class Stream:
    delays: list[float]
    """For each frame, the seconds from sending it to having its answer."""
    cpu_seconds: float
    drawings: int


def jpeg_frames() -> list[bytes]:
    """A demo clip, in which hands are always in view."""
    with open_frames(CLIPS[0]) as frames:
        return [struct.pack("<d", frame.t) + cv2.imencode(".jpg", frame.image)[1].tobytes() for frame in frames]


@contextmanager
def live_socket(server: Running) -> Iterator[ClientConnection]:
    with connect(f"ws://127.0.0.1:{server.port}/v1/recognize/live") as socket:
        socket.send(json.dumps({"card": json.loads(CARD.read_bytes())}))
        socket.recv()
        yield socket


def stream(server: Running, socket: ClientConnection, frames: Sequence[bytes | str], paced: bool = False) -> Stream:
    """If ``paced``, no faster than a camera would."""
    cpu, delays = server.cpu_seconds(), []
    for message in (*frames, json.dumps({"type": "end"})):
        sent = time.perf_counter()
        socket.send(message)
        while (reply := json.loads(socket.recv()))["type"] == "recognition":
            pass
        delays.append(time.perf_counter() - sent)
        time.sleep(max(0, paced / FRAMES_A_SECOND - delays[-1]))
    return Stream(delays[:-1], server.cpu_seconds() - cpu, reply["drawings"])
