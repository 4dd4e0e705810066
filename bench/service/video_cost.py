"""What video costs the service: uploads of two lengths, and a camera's frames."""

import asyncio
import io
import json
import struct
import time
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import av
import cv2
from websockets.asyncio.client import connect

from ladon.bench.service.harness import Running, multipart
from ladon.datasets.demo_round import CARD, CLIPS
from ladon.vision.frames.sources import open_frames

_SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class Upload:
    drawings: int
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def repeated_clip(times: int) -> bytes:
    """A demo clip played over and over, without coding it again."""
    video = io.BytesIO()
    with av.open(video, "w", format="mp4") as joined:
        track: Any = None
        offset = 0
        for _ in range(times):
            with av.open(CLIPS[0]) as clip:
                source = clip.streams.video[0]
                track = track or joined.add_stream_from_template(source)
                for packet in clip.demux(source):
                    if packet.pts is not None and packet.dts is not None:
                        packet.pts, packet.dts, packet.stream = packet.pts + offset, packet.dts + offset, track
                        joined.mux(packet)
                offset += source.duration or 0
    return video.getvalue()


async def upload(server: Running, video: bytes) -> int:
    """How many drawings the service found."""
    form = multipart({"card": CARD.read_bytes(), "video": video})
    async with server.connect() as client:
        reply = await client.send("POST", "/v1/recognize/video", *form)
    return int(json.loads(reply)["drawings"])


async def compare_lengths(server: Running, times: int) -> tuple[Upload, Upload]:
    """A clip, and one so many times as long. The first is a mean of as many uploads, or noise would set the ratio."""
    clip = repeated_clip(1)
    shorts = [await _measure_upload(server, clip) for _ in range(times // 2)]
    long = await _measure_upload(server, repeated_clip(times))
    shorts += [await _measure_upload(server, clip) for _ in range(times - times // 2)]
    seconds, cpu_seconds = fmean(short.seconds for short in shorts), fmean(short.cpu_seconds for short in shorts)
    # The peak is from before the long one, which may have left memory behind.
    return replace(shorts[0], seconds=seconds, cpu_seconds=cpu_seconds), long


async def _measure_upload(server: Running, video: bytes) -> Upload:
    cpu, started = server.cpu_seconds(), time.perf_counter()
    job = asyncio.create_task(upload(server, video))
    peak = 0.0
    while not job.done():
        await asyncio.wait([job], timeout=_SAMPLE_SECONDS)
        peak = max(peak, server.megabytes())
    return Upload(job.result(), time.perf_counter() - started, server.cpu_seconds() - cpu, peak)


async def camera_cores(server: Running) -> float:
    """The cores that one camera keeps busy, sending 30 JPEG frames a second with hands always in view."""
    with open_frames(CLIPS[0]) as frames:
        messages = [struct.pack("<d", frame.t) + cv2.imencode(".jpg", frame.image)[1].tobytes() for frame in frames]
    async with connect(f"ws://127.0.0.1:{server.port}/v1/recognize/live", ping_interval=None) as socket:
        await socket.send(json.dumps({"card": json.loads(CARD.read_bytes())}))
        await socket.recv()
        for _ in ("warm up", "measure"):
            cpu = server.cpu_seconds()
            for message in messages:
                await socket.send(message)
                while json.loads(await socket.recv())["type"] == "recognition":
                    pass
    return 30 * (server.cpu_seconds() - cpu) / len(messages)
