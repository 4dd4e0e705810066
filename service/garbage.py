"""When the interpreter looks for garbage among long-lived objects.

That look stops every thread: for 0.2 s or more with a thousand open sockets. Under such a load Python would take it
every 20 seconds, and so delay more than one move in a hundred. Short-lived garbage is still collected at once.
"""

import asyncio
import gc
from collections.abc import Iterator
from contextlib import contextmanager

EVERY_SECONDS = 300.0
_SMALL_STEPS = 1  # The middle generation is collected as often as can be, so that each pause is short.
_NEVER = 2**31 - 1


@contextmanager
def rare_full_collections(seconds: float = EVERY_SECONDS) -> Iterator[None]:
    """Within the block they come by the running loop's clock, and pass over all that was loaded before it."""

    async def keep_collecting() -> None:
        while True:
            await asyncio.sleep(seconds)
            gc.collect()

    collector, usual = asyncio.create_task(keep_collecting()), gc.get_threshold()
    gc.freeze()
    gc.set_threshold(usual[0], _SMALL_STEPS, _NEVER)
    try:
        yield
    finally:
        collector.cancel()
        gc.set_threshold(*usual)
        gc.unfreeze()
