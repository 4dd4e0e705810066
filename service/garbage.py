"""When the interpreter looks for garbage among long-lived objects.

That look stops every thread: for 0.2 s or more with a thousand open sockets, and under such a load Python would take it
every 20 seconds. So it waits until nobody plays, or until memory calls for it. Short-lived garbage still goes soon.
"""

import asyncio
import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

EVERY_SECONDS = 10.0
WHEN_IDLE, WHEN_BUSY = 1.1, 3.0
"""By what factor the heap must have grown since the last look."""
_YOUNG = 5000  # objects: more than a request makes, so that most are gone before anybody looks
_SMALL_STEPS = 1  # The middle generation is collected as often as can be, so that each pause is short.
_NEVER = 2**31 - 1


@contextmanager
def rare_full_collections(is_busy: Callable[[], bool], seconds: float = EVERY_SECONDS) -> Iterator[None]:
    """Within the block they come when the heap has grown, and pass over all that was loaded before it."""

    async def keep_collecting(kept: int) -> None:
        before = 0
        while True:
            await asyncio.sleep(seconds)
            now = sys.getallocatedblocks()
            # Growth counts only if it has lasted: a large request's goes with the request.
            if min(before, now) > kept * (WHEN_BUSY if is_busy() else WHEN_IDLE):
                gc.collect()
                now = kept = sys.getallocatedblocks()
            before = now

    collector, usual = asyncio.create_task(keep_collecting(sys.getallocatedblocks())), gc.get_threshold()
    gc.freeze()
    gc.set_threshold(_YOUNG, _SMALL_STEPS, _NEVER)
    try:
        yield
    finally:
        collector.cancel()
        gc.set_threshold(*usual)
        gc.unfreeze()
