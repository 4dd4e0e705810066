"""Who slapped the pile last, from a video or from a browser's frames. Neither needs a game, and nothing is stored."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Annotated, BinaryIO, Literal

from fastapi import APIRouter, File, Form, UploadFile
from pydantic import BaseModel, Field

from ladon.datasets.errors import BadInput, TooLarge
from ladon.referee.found_drawings import reporting_progress
from ladon.service.http.bodies import too_large
from ladon.service.http.dependencies import PoolsDep, SettingsDep
from ladon.service.settings import MB
from ladon.vision.frames.decoding_limits import Limits
from ladon.vision.frames.frame import Frame

PLAYERS = range(2, 9)
MOST_FRAMES = 300
MOST_FRAME_BYTES = 4 * MB
MOST_FRAME_PIXELS = 1920 * 1440

router = APIRouter(tags=["slap"])


class SlapOut(BaseModel):
    order: list[int] = Field(description="The seats whose hands were seen, the quickest first.", examples=[[2, 0, 1]])
    slowest: int | None = Field(description="Null when the camera cannot tell, and the table decides.", examples=[1])
    reason: Literal["too_close", "missing_hands", "no_slap"] | None = Field(description="Why `slowest` is null.")
    times: list[float | None] = Field(
        description="By seat: when the hand landed, in seconds. Null if it was not seen.", examples=[[0.68, 0.9, 0.6]]
    )


@router.post("/v1/slap", summary="Who slapped the pile last in this video?")
async def slap(
    video: Annotated[UploadFile, File(description="From above, with the pile near the middle.")],
    players: Annotated[int, Form(ge=PLAYERS[0], le=PLAYERS[-1], examples=[4])],
    settings: SettingsDep,
    pools: PoolsDep,
) -> SlapOut:
    """Seat 0 is at the bottom of the picture, and the rest are evenly spaced clockwise."""
    return await pools.run_long(_judge_video, video.file, settings.limits.video, players, progress=lambda share: None)


@router.post("/v1/slap/frames", summary="Who slapped the pile last in these frames?")
async def slap_frames(
    frames: Annotated[list[UploadFile], File(description=f"Up to {MOST_FRAMES} pictures, in order.")],
    times: Annotated[list[float], Form(description="One for each frame: when it was captured, in seconds.")],
    bearings: Annotated[
        list[float],
        Form(description="One for each seat: where its arm comes from, in degrees clockwise from the right edge."),
    ],
    pools: PoolsDep,
) -> SlapOut:
    """For a live camera: a browser's recorder blurs the times of frames, and a slap is decided by them."""
    _check_frames(frames, times)
    if len(bearings) not in PLAYERS or not all(0 <= bearing <= 360 for bearing in bearings):
        raise BadInput(f"bearings must be {PLAYERS[0]} to {PLAYERS[-1]} angles, each from 0 to 360")
    return await pools.run(_judge_pictures, times, bearings, *(frame.file for frame in frames))


def _check_frames(frames: Sequence[UploadFile], times: Sequence[float]) -> None:
    if len(frames) > MOST_FRAMES:
        raise TooLarge(f"there are more than the limit of {MOST_FRAMES} frames")
    if any((frame.size or 0) > MOST_FRAME_BYTES for frame in frames):
        raise too_large("a frame", MOST_FRAME_BYTES)
    if len(times) != len(frames):
        raise BadInput(f"there are {len(frames)} frames and {len(times)} times")
    if not math.isfinite(times[-1] - times[0]) or not all(earlier < later for earlier, later in pairwise(times)):
        raise BadInput("times must be finite numbers that rise from frame to frame")


def _judge_video(video: BinaryIO, limits: Limits, players: int, progress: Callable[[float], None]) -> SlapOut:
    from ladon.vision.frames.sources import open_upload
    from ladon.vision.hands.seats import Seating

    with open_upload(video, limits, "the video") as frames:
        return _judge(reporting_progress(frames, video, progress), Seating.even(players).bearings)


def _judge_pictures(times: Sequence[float], bearings: Sequence[float], *pictures: BinaryIO) -> SlapOut:
    from ladon.vision.frames.pictures import decode_picture

    frames = (
        Frame(decode_picture(picture.read(), max_pixels=MOST_FRAME_PIXELS, name=f"frames[{index}]"), times[index])
        for index, picture in enumerate(pictures)
    )
    return _judge(frames, bearings)


def _judge(frames: Iterable[Frame], bearings: Sequence[float]) -> SlapOut:
    from ladon.vision.slap.judge import judge_slap

    verdict = judge_slap(frames, bearings)
    times = [None if t is None else round(t, 3) for t in verdict.times]
    return SlapOut(order=verdict.order, slowest=verdict.slowest, reason=verdict.reason, times=times)
