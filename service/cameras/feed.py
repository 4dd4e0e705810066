"""A feed: one page's frames and wishes coming in, and reports of what is in view going out.

Frames come from the page, or from the server's own camera, and take the same path from there. The wishes are
always sent whole, so a reconnection needs no memory of the connection before.
"""

import asyncio
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import aclosing, closing, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from fastapi import WebSocket
from pydantic import BaseModel

from ladon.datasets.errors import BadInput
from ladon.service.cameras.server_camera import server_frames
from ladon.service.cameras.stream import time_of, unpack_frame
from ladon.service.http.large_json import validated
from ladon.service.http.problems import Busy, Problem, as_problem
from ladon.service.http.services import Services, services_of
from ladon.service.http.sockets import first_message, receive, refusing, until_one_ends
from ladon.service.http.unknown_fields import shape_of
from ladon.vision.drawing import Observation
from ladon.vision.frames.backlog import Backlog
from ladon.vision.frames.frame import Frame

if TYPE_CHECKING:
    from ladon.vision.watcher import Watcher

STALL_SECONDS = 1.5
_REOPEN_SECONDS = 2.0
_RECHECK_SECONDS = 1.0

Report = dict[str, Any]
ReadFrame = Callable[[], Frame]


class Wishes(BaseModel):
    source: Literal["page", "server"] | None = None
    """Whose camera this feed shows. A page with none still gets reports."""
    watching: bool = False
    """Frames are coming now."""
    mirror: bool = False


W = TypeVar("W", bound=Wishes)


class Feed(ABC, Generic[W]):
    """``look`` runs in the lane for frames, a frame at a time. Everything else runs on the event loop."""

    def __init__(self, services: Services, wishes: W, *, is_owner: bool) -> None:
        self.services = services
        self.wishes = wishes
        self.seen: Report = {}
        """What the page is told of the last frame."""
        self.result: Report | None = None
        self.error: str | None = None
        self.newest = -math.inf
        """While frames wait their turn: the time of the latest."""
        self.changed = asyncio.Event()
        self.wished = asyncio.Event()
        self._is_owner = is_owner
        self._turn = asyncio.Lock()
        self._watcher: Watcher | None = None
        self._last: tuple[float, tuple[object, ...]] = (-math.inf, ())

    @abstractmethod
    def look(self, frame: Frame) -> None: ...

    def report(self) -> Report:
        return {**self.seen, "result": self.result, "error": self.error}

    def announce(self) -> None:
        self.changed.set()

    def wish(self, message: object) -> None:
        shape_of(type(self.wishes)).check(message)
        wishes = validated(type(self.wishes), message)
        if wishes.source == "server" and not self._is_owner:
            raise Problem(403, "the server's camera needs the host's token and an owner's key")
        if wishes.source == "server" and self.services.settings.camera is None:
            raise Problem(409, "the server has no camera: start it with `ladon serve --camera SOURCE`")
        if wishes.source != self.wishes.source:
            self.error = None
        self.wishes = wishes
        self.wished.set()
        self.announce()

    async def take(self, read: ReadFrame) -> None:
        """Look at one frame. A bad one is reported, one that finds the lane full is dropped, and the feed goes on."""
        async with self._turn:
            try:
                await self.services.pools.frames.run(lambda: self.look(read()))
                self.error = None
            except Busy:
                pass
            except Exception as error:
                self.error = as_problem(error).detail
        self.announce()

    def see(self, frame: Frame) -> tuple[Observation, bool]:
        """What the frame shows, and whether it begins a new stream.

        A drawing cut short by a stall is forgotten. Taken as a link, it would leave its other half to be the next.
        """
        from ladon.vision.watcher import Watcher

        last_time, last_setup = self._last
        setup = (self.wishes.mirror, self.wishes.source)
        self._last = frame.t, setup
        is_new = setup != last_setup or not 0 <= frame.t - last_time <= STALL_SECONDS
        if is_new or (watcher := self._watcher) is None:
            watcher = self._watcher = Watcher(mirror=self.wishes.mirror)
        return watcher.see(frame), is_new

    def forget_stream(self) -> None:
        self._last = (-math.inf, ())

    def close(self) -> None:
        """A closed socket's traceback keeps the feed until a full collection, which is rare. Its pictures go now."""
        self._watcher = None


def pen_report(frame: Frame, observation: Observation) -> Report:
    """What the labelling page needs to paint the ink over its own picture."""
    touch = observation.tip if observation.touching else None
    return {"size": frame.image.shape[1::-1], "touch": touch, "busy": observation.busy, "trouble": observation.trouble}


async def serve_new_feed(socket: WebSocket, make: Callable[[Services], Feed[W]]) -> None:
    """The whole life of a socket whose first message is its wishes."""
    async with refusing(socket):
        await serve_feed(socket, make(services_of(socket)), await first_message(socket))


async def serve_feed(socket: WebSocket, feed: Feed[W], wishes: object) -> None:
    """Each report's ``taken`` counts the frames dealt with, so that the page stays only seconds ahead of us."""
    waiting: Backlog[tuple[int, ReadFrame]] = Backlog()
    arrived, received, taken = asyncio.Event(), 0, 0

    def queue(t: float, read: ReadFrame) -> None:
        waiting.add(t, (received, read))
        feed.newest = t
        arrived.set()

    async def listen() -> None:
        nonlocal received
        while True:
            if isinstance(message := await receive(socket), dict):
                feed.wish(message)
            else:
                received += 1
                queue(time_of(message), partial(unpack_frame, message))

    async def look() -> None:
        nonlocal taken
        while await arrived.wait():
            while waiting:
                number, read = waiting.take()
                await feed.take(read)
                taken = number
            feed.newest = -math.inf
            arrived.clear()

    async def tell() -> None:
        told = None
        while True:
            feed.changed.clear()
            report = {"type": "report", "taken": taken, **feed.report()}
            if report != told:
                await socket.send_json(told := report)
            with suppress(TimeoutError):  # A camera that falls silent changes the report too.
                await asyncio.wait_for(feed.changed.wait(), _RECHECK_SECONDS)

    with closing(feed):
        feed.wish(wishes)
        await until_one_ends(listen(), look(), tell(), _follow_server_camera(feed, queue))


async def _follow_server_camera(feed: Feed[W], queue: Callable[[float, ReadFrame], None]) -> None:
    """The camera is open only while a page asks for it, and a recording plays only while it is watched."""

    async def until(condition: Callable[[], bool]) -> None:
        while not condition():
            feed.wished.clear()
            await feed.wished.wait()

    async def follow(source: str) -> None:
        from ladon.vision.frames.sources import is_file

        is_recording = is_file(source)
        async with aclosing(server_frames(source)) as frames:
            async for frame in frames:
                if frame is None:
                    feed.error = "the server's camera sends no pictures; check its cable"
                elif feed.wishes.watching and is_recording:
                    await feed.take(partial(Frame, frame.image, frame.t))
                elif feed.wishes.watching:
                    queue(frame.t, partial(Frame, frame.image, frame.t))
                await until(lambda: feed.wishes.watching or feed.wishes.source != "server")
                if feed.wishes.source != "server":
                    return

    while True:
        await until(lambda: feed.wishes.source == "server")
        try:
            await follow(str(feed.services.settings.camera))
        except BadInput as error:
            feed.error = str(error)
            feed.announce()
        await asyncio.sleep(_REOPEN_SECONDS)
