"""Whether a video's cost grows with its length."""

import io
import json
from statistics import fmean
from typing import Any

import av

from ladon.bench.service.costly import Request, cost_of
from ladon.bench.service.harness import Running, multipart
from ladon.datasets.demo_round import CARD, CLIPS

TIMES = 10
_RATIOS = {"time_ratio": "seconds", "cpu_ratio": "cpu_seconds", "memory_ratio": "peak_megabytes"}


def upload_of(times: int) -> Request:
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
    return Request("a video", "/v1/recognize/video", *multipart({"card": CARD.read_bytes(), "video": video.getvalue()}))


async def compare_lengths(server: Running) -> dict[str, Any]:
    """A clip, and one ten times as long. The first is a mean of as many uploads, or noise would set the ratio."""
    clip = upload_of(1)
    await cost_of(server, clip)  # Earlier uploads end.
    shorts = [await _upload(server, clip) for _ in range(TIMES // 2)]
    long = await _upload(server, upload_of(TIMES))
    shorts += [await _upload(server, clip) for _ in range(TIMES // 2)]
    # The peak is from before the long one, which may have left memory behind.
    short = shorts[0] | {name: fmean(one[name] for one in shorts) for name in ("seconds", "cpu_seconds")}
    ratios = {ratio: long[name] / short[name] for ratio, name in _RATIOS.items()}
    return {"short": short, "ten_times_as_long": long, **ratios}


async def _upload(server: Running, request: Request) -> dict[str, float]:
    _, reply, cost = await cost_of(server, request)
    spent = {"seconds": cost.seconds, "cpu_seconds": cost.cpu_seconds, "peak_megabytes": cost.peak_megabytes}
    return {"drawings": json.loads(reply)["drawings"], **spent}
