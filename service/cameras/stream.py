"""Pictures or landmarks in and recognitions out, over a WebSocket and with no game."""

import math
import struct
from collections.abc import Awaitable
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter, WebSocket
from pydantic_core import to_json

from ladon.datasets.errors import BadInput
from ladon.referee.choosing import choose
from ladon.referee.found_drawings import check_view
from ladon.referee.landmark_frames import LandmarkReader
from ladon.referee.workspace import Workspace
from ladon.service.http.access import Role, holder_of, require
from ladon.service.http.dependencies import role_of
from ladon.service.http.problems import Busy
from ladon.service.http.services import services_of
from ladon.service.http.socket_schemas import LiveChange, LiveEnd, LiveHands, LiveOpening, LivePen
from ladon.service.http.sockets import first_message, receive, refusing
from ladon.service.http.unknown_fields import shape_of
from ladon.vision.drawing import Air, Drawing, Observation
from ladon.vision.frames.decoding_limits import Limits
from ladon.vision.frames.frame import Frame

if TYPE_CHECKING:
    from ladon.vision.watcher import LandmarkWatcher, Watcher

Message = dict[str, Any]

_TIME = struct.Struct("<d")

router = APIRouter()


def time_of(message: bytes) -> float:
    return float(_TIME.unpack_from(message)[0]) if len(message) >= _TIME.size else math.nan


def unpack_frame(message: bytes) -> Frame:
    """A binary message is the capture time in seconds, as a little-endian float64, and then a JPEG or PNG."""
    from ladon.vision.frames.pictures import decode_picture, picture_format

    picture = message[_TIME.size :]
    if not picture or (picture_format(message) and not picture_format(picture)):
        raise BadInput("a frame is 8 bytes of time (seconds, a little-endian float64) and then a JPEG or PNG")
    if not math.isfinite(t := time_of(message)):
        raise BadInput("a frame's time is not a finite number")
    return Frame(decode_picture(picture, max_pixels=Limits.pixels, name="the frame"), t)


class Stream:
    """One caller's frames. Each method blocks, and gives the messages to send back."""

    def __init__(self, workspace: Workspace, opening: Message) -> None:
        self._surface, self._mirror = opening.get("surface", "palm"), opening.get("mirror")
        self._air = Air(**{name: opening[name] for name in ("trigger", "pause") if name in opening})
        check_view(self._surface, self._mirror, self._air)
        self._workspace = workspace
        self._size = opening.get("size")
        self._directed: object = None
        self._choose(opening)
        self._begin()

    def _begin(self) -> None:
        """A watcher is made by its first frame, so that a stream of landmarks never loads a hand network."""
        self._pictures: Watcher | None = None
        self._hands: LandmarkWatcher | None = None
        self._reader = LandmarkReader(self._size)
        self._drawings = 0
        self._pen: bool | None = None

    def see_picture(self, message: bytes) -> list[Message]:
        from ladon.vision.watcher import Watcher

        frame = unpack_frame(message)
        self._pictures = self._pictures or Watcher(self._surface, self._mirror, air=self._air)
        return self._answer(self._pictures.see(frame, self._pen), frame.t)

    def see_hands(self, message: Message) -> list[Message]:
        from ladon.vision.watcher import LandmarkWatcher

        frame = self._reader.read(message)
        self._hands = self._hands or LandmarkWatcher(self._surface, self._mirror, air=self._air)
        return self._answer(self._hands.see(frame.t, frame.hands, frame.pen), message["t"])

    def obey(self, message: Message) -> list[Message]:
        match message.get("type"):
            case "card" | "symbols":
                self._choose(message)
                return [{"type": "ready"}]
            case "pen":
                if not isinstance(message.get("pen"), bool):
                    raise BadInput("pen must be true or false")
                self._pen = message["pen"]
                return [{"type": "ready"}]
            case "end":
                last = [watcher.finish() for watcher in (self._pictures, self._hands) if watcher]
                replies = [*self._recognitions(*last), {"type": "end", "drawings": self._drawings}]
                self._begin()
                return replies
        raise BadInput('a text message is {"t", "hands"}, or its type is "card", "symbols", "pen", "end" or "ping"')

    def _choose(self, message: Message) -> None:
        library, recogniser = self._workspace.library, self._workspace.recogniser
        self._directed = message.get("directed", self._directed)
        self._among = choose(library, recogniser, message.get("card"), message.get("symbols"), self._directed)

    def _answer(self, observation: Observation, t: float) -> list[Message]:
        shown = observation.to_json()
        seen = {key: shown[key] for key in ("palm", "tip", "touching", "trouble")}
        return [*self._recognitions(observation.finished), {"type": "frame", "t": t, **seen, "drawing": shown["busy"]}]

    def _recognitions(self, *drawings: Drawing | None) -> list[Message]:
        found = [self._workspace.recogniser.recognize_drawing(self._among, drawing) for drawing in drawings if drawing]
        self._drawings += len(found)
        return [{"type": "recognition", **recognition.to_json()} for recognition in found]


@router.websocket("/v1/recognize/live")
async def recognize_live(socket: WebSocket) -> None:
    """Frames are taken in order, and each is answered, so a caller sets the pace by waiting for its answers."""
    services = services_of(socket)
    async with refusing(socket):
        opening = await first_message(socket)
        # A browser cannot put a header on a socket, so its key comes in the first message.
        key = opening.get("key")
        holder = await holder_of(services, key if isinstance(key, str) else None)
        require(max(role_of(socket), holder.role), Role.CALLER)
        shape_of(LiveOpening).check(opening)
        stream = await services.pools.drawings.run(Stream, services.workspace, opening)
        replies = [{"type": "ready"}]
        while True:
            for reply in replies:
                await socket.send_text(to_json(reply).decode())
            message = await receive(socket)
            if isinstance(message, bytes):
                replies = await _unless_busy(services.pools.frames.run(stream.see_picture, message))
            elif message.get("type", "frame" if "t" in message or "hands" in message else None) == "frame":
                shape_of(LiveHands).check(message)
                replies = await _unless_busy(services.pools.drawings.run(stream.see_hands, message))
            else:
                shape_of(LiveChange | LivePen | LiveEnd).check(message)
                replies = await services.pools.drawings.run(stream.obey, message)


async def _unless_busy(seeing: Awaitable[list[Message]]) -> list[Message]:
    try:
        return await seeing
    except Busy:
        return [{"type": "dropped"}]
