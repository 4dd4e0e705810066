"""Frames from ``ladon serve --camera``: a camera, a stream, or a recording played as if it were live."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import ExitStack

import anyio
from starlette.concurrency import run_in_threadpool

from ladon.vision.frames.frame import Frame

_PATIENCE_SECONDS = 2.0


async def server_frames(source: str) -> AsyncGenerator[Frame | None, None]:
    """None stands for a wait in which a live source sent nothing."""
    from ladon.vision.frames.live_feed import LiveFeed
    from ladon.vision.frames.sources import open_frames

    stack = ExitStack()
    try:
        frames = await run_in_threadpool(lambda: stack.enter_context(open_frames(source)))
        if isinstance(frames, LiveFeed):
            while not frames.over:
                yield await run_in_threadpool(frames.take, _PATIENCE_SECONDS)
            return
        shown_at, shown_time = time.monotonic(), 0.0
        while frame := await run_in_threadpool(lambda: next(frames, None)):
            # No faster than it was filmed. On a slow machine it plays slower, and loses no frame.
            await asyncio.sleep(frame.t - shown_time - (time.monotonic() - shown_at))
            shown_at, shown_time = time.monotonic(), frame.t
            yield frame
    finally:
        with anyio.CancelScope(shield=True):
            await run_in_threadpool(stack.close)
