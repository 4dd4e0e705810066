"""Frames in and recognitions out, over a WebSocket and with no game."""

import math
import struct
from typing import Any

from fastapi import APIRouter, WebSocket

from ladon.datasets.cards import Card
from ladon.datasets.errors import BadInput
from ladon.referee.workspace import Workspace
from ladon.service.access import Rank, rank_of_secret, require
from ladon.service.dependencies import rank_of, services_of
from ladon.service.problems import Busy
from ladon.service.sockets import first_message, receive, refusing
from ladon.vision.drawing import Drawing
from ladon.vision.frame import Frame
from ladon.vision.limits import Limits

Message = dict[str, Any]

_TIME = struct.Struct("<d")

router = APIRouter()


def unpack_frame(message: bytes) -> Frame:
    """A binary message is the capture time in seconds, as a little-endian float64, and then a JPEG or PNG."""
    from ladon.vision.pictures import decode_picture, picture_format

    picture = message[_TIME.size :]
    if not picture or (picture_format(message) and not picture_format(picture)):
        raise BadInput("a frame is 8 bytes of time (seconds, a little-endian float64) and then a JPEG or PNG")
    (t,) = _TIME.unpack_from(message)
    if not math.isfinite(t):
        raise BadInput("a frame's time is not a finite number")
    return Frame(decode_picture(picture, max_pixels=Limits.pixels, name="the frame"), t)


class Stream:
    """One caller's frames. Each method blocks, and gives the messages to send back."""

    def __init__(self, workspace: Workspace, opening: Message) -> None:
        from ladon.vision.watcher import Watcher

        surface, mirror = opening.get("surface", "palm"), opening.get("mirror", False)
        if surface not in ("palm", "air"):
            raise BadInput('surface must be "palm" or "air"')
        if not isinstance(mirror, bool):
            raise BadInput("mirror must be true or false")
        self._workspace = workspace
        self._card: Card = workspace.library.resolve(opening.get("card"))
        self._watcher = Watcher(surface, mirror)
        self._drawings = 0

    def see(self, message: bytes) -> list[Message]:
        sight = self._watcher.see(unpack_frame(message))
        seen = {
            "type": "frame",
            "t": sight.t,
            "palm": None if sight.palm is None else sight.palm.astype(float).round(1).tolist(),
            "tip": None if sight.tip is None else [round(float(value), 1) for value in sight.tip],
            "touching": bool(sight.touching),
            "drawing": bool(sight.busy),
            "trouble": sight.trouble,
        }
        return [*self._recognitions(sight.finished), seen]

    def obey(self, message: Message) -> list[Message]:
        match message.get("type"):
            case "card":
                self._card = self._workspace.library.resolve(message.get("card"))
                return [{"type": "ready"}]
            case "end":
                replies = [*self._recognitions(self._watcher.finish()), {"type": "end", "drawings": self._drawings}]
                self._watcher.reset()
                self._drawings = 0
                return replies
        raise BadInput('a text message\'s type must be "card", "end" or "ping"')

    def _recognitions(self, drawing: Drawing | None) -> list[Message]:
        if drawing is None:
            return []
        self._drawings += 1
        return [{"type": "recognition", **self._workspace.recogniser.recognize_drawing(self._card, drawing).to_json()}]


@router.websocket("/v1/recognize/live")
async def recognize_live(socket: WebSocket) -> None:
    """Frames are taken in order, and each is answered, so a caller sets the pace by waiting for its answers."""
    services = services_of(socket)
    async with refusing(socket):
        opening = await first_message(socket)
        # A browser cannot put a header on a socket, so its key comes in the first message.
        key = opening.get("key")
        require(
            max(rank_of(socket), await rank_of_secret(services, key if isinstance(key, str) else None)), Rank.CALLER
        )
        stream = await services.vision.run(Stream, services.workspace, opening)
        await socket.send_json({"type": "ready"})
        while True:
            message = await receive(socket)
            if isinstance(message, dict):
                replies = await services.vision.drawings.run(stream.obey, message)
            else:
                try:
                    replies = await services.vision.run(stream.see, message)
                except Busy:
                    replies = [{"type": "dropped"}]
            for reply in replies:
                await socket.send_json(reply)
