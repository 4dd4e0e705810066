"""Windows's event loop closes its listening socket for good if a caller hangs up while being accepted.

That is https://github.com/python/cpython/issues/93821. Its other loop takes only 512 sockets, so we mend this one.
"""

import asyncio
import socket
from typing import Any

_PAUSE_SECONDS = 0.01


def outlast_failed_accepts(loop: asyncio.AbstractEventLoop) -> None:
    """Have a failed accept tried again, unseen by the loop. Any other kind of loop is left alone."""
    proactor = getattr(loop, "_proactor", None)
    if proactor is None:
        return
    accept_once = proactor.accept

    async def accept(listener: socket.socket) -> Any:
        while True:
            try:
                return await accept_once(listener)
            except OSError:
                if listener.fileno() == -1:
                    raise
                await asyncio.sleep(_PAUSE_SECONDS)

    proactor.accept = lambda listener: loop.create_task(accept(listener))
