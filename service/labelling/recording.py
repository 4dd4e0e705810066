"""Recording by camera: the page's frames come in, and each finished drawing goes back with its landmarks."""

import secrets

from ladon.service.cameras.feed import Feed, Report, Wishes, pen_report
from ladon.service.http.services import Services
from ladon.vision.frames.frame import Frame


class RecordingWishes(Wishes):
    received: str | None = None
    """The id of the last drawing that the page has, which reports then leave out."""


class RecordingFeed(Feed[RecordingWishes]):
    """It stores nothing: the page knows what was asked for, and by whom, and saves the gesture itself."""

    def __init__(self, services: Services) -> None:
        super().__init__(services, RecordingWishes(), is_owner=True)

    def look(self, frame: Frame) -> None:
        observation, _ = self.see(frame)
        self.seen = pen_report(frame, observation)
        if (drawing := observation.finished) and drawing.strokes:
            found = {"strokes": drawing.strokes, "landmarks": drawing.landmarks, "trouble": drawing.trouble}
            self.result = {"id": secrets.token_hex(4), **found}

    def report(self) -> Report:
        is_new = self.result is not None and self.result["id"] != self.wishes.received
        return {**self.seen, "drawing": self.result if is_new else None, "error": self.error}
