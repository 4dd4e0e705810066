"""Recording by camera: the page's frames come in, and each finished drawing goes back with its landmarks."""

import secrets

from fastapi import APIRouter, WebSocket

from ladon.service.cameras.feed import Feed, Report, Wishes, serve_feed
from ladon.service.http.dependencies import owner_only
from ladon.service.http.services import Services, services_of
from ladon.service.http.sockets import first_message, refusing
from ladon.vision.frames.frame import Frame

router = APIRouter(prefix="/v1/gestures", dependencies=[owner_only])


class RecordingWishes(Wishes):
    received: str | None = None
    """The id of the last drawing that the page has, which reports then leave out."""


class RecordingFeed(Feed[RecordingWishes]):
    """It stores nothing: the page knows what was asked for, and by whom, and saves the gesture itself."""

    def __init__(self, services: Services) -> None:
        super().__init__(services, RecordingWishes(), is_owner=True)
        self._seen: Report = {}
        self._drawing: Report | None = None

    def look(self, frame: Frame) -> None:
        observation, _ = self.see(frame)
        height, width = frame.image.shape[:2]
        tip = observation.tip if observation.touching else None
        self._seen = {"size": [width, height], "touch": tip, "busy": observation.busy, "trouble": observation.trouble}
        if (drawing := observation.finished) and drawing.strokes:
            found = {"strokes": drawing.strokes, "landmarks": drawing.landmarks, "trouble": drawing.trouble}
            self._drawing = {"id": secrets.token_hex(4), **found}

    def report(self) -> Report:
        is_new = self._drawing is not None and self._drawing["id"] != self.wishes.received
        return {**self._seen, "drawing": self._drawing if is_new else None, "error": self.error}


@router.websocket("/camera")
async def recording_camera(socket: WebSocket) -> None:
    async with refusing(socket):
        feed = RecordingFeed(services_of(socket))
        feed.wish(await first_message(socket))
        await serve_feed(socket, feed)
