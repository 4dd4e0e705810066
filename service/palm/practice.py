"""The camera check and practice. Nothing is secret here, so the page is told all that the referee sees."""

import base64
import json
import secrets
import time
from collections import deque
from pathlib import Path

from pydantic import BaseModel, Field

from ladon.datasets.cards.card import Card
from ladon.service.cameras.feed import Feed, Wishes
from ladon.service.http.services import Services
from ladon.vision.drawing import Drawing, Observation
from ladon.vision.frames.frame import Frame, Image

CLIPS_FOLDER = "camera-checks"
_LEAD_IN_SECONDS = 1.5
_MOST_KEPT_FRAMES = 900
_MOST_KEPT_BYTES = 64_000_000
_KEPT_SIDE = 1280
_KEPT_BIT_RATE = 6_000_000
_PREVIEW_SIDE = 480


class Task(BaseModel):
    """One known symbol to draw."""

    id: str = Field(max_length=64)
    card: object
    answer: int = Field(ge=1, le=5)
    keep: bool = False
    """The table agreed to keep the clip. Without this no frame outlives its reading."""


class PracticeWishes(Wishes):
    task: Task | None = None


class PracticeFeed(Feed[PracticeWishes]):
    def __init__(self, services: Services) -> None:
        super().__init__(services, PracticeWishes(), is_owner=True)
        self._bearing: float | None = None
        self._film: deque[tuple[float, bytes]] = deque(maxlen=_MOST_KEPT_FRAMES)

    def look(self, frame: Frame) -> None:
        from ladon.vision.hands.seats import arm_bearing

        task = self.wishes.task
        observation, is_new_stream = self.see(frame)
        height, width = frame.image.shape[:2]
        if observation.busy and observation.palm is not None:
            self._bearing = arm_bearing(observation.palm, (width, height))
        self.seen = {**observation.to_json((width, height)), "hands": observation.palm is not None}
        del self.seen["t"]  # A report is sent only when it changes.
        if self.wishes.source == "server":
            self.seen["preview"] = base64.b64encode(_jpeg(frame.image, _PREVIEW_SIDE, quality=60)).decode()
        is_due = task is not None and (self.result is None or self.result["task"] != task.id)
        if is_new_stream or not (task and task.keep and is_due):
            self._film.clear()
        if task and is_due:
            if task.keep:
                self._record(frame, observation)
            if observation.finished:
                self._judge(task, observation.finished)

    def _record(self, frame: Frame, observation: Observation) -> None:
        self._film.append((frame.t, _jpeg(frame.image, _KEPT_SIDE, quality=92)))
        while sum(len(jpeg) for _, jpeg in self._film) > _MOST_KEPT_BYTES:
            self._film.popleft()
        while not (observation.busy or observation.finished) and self._film[0][0] < frame.t - _LEAD_IN_SECONDS:
            self._film.popleft()

    def _judge(self, task: Task, drawing: Drawing) -> None:
        workspace = self.services.workspace
        card = workspace.library.resolve(task.card)
        recognition = workspace.recogniser.recognize_drawing(card, drawing).to_json()
        self.result = {
            "task": task.id,
            "recognition": recognition,
            "trouble": drawing.trouble,
            "bearing": self._bearing,
            "kept": str(self._keep(card, task.answer)) if task.keep else None,
        }

    def _keep(self, card: Card, answer: int) -> Path:
        """A clip and its label, side by side, as ``ladon evaluate`` reads them. No name is kept."""
        from ladon.labelling.kept_clips import write_clip
        from ladon.vision.frames.pictures import decode_picture

        folder = self.services.workspace.data_dir / CLIPS_FOLDER
        clip = folder / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}.webm"
        label = {"format": 1, "card": card.to_json(), "answer": answer, "mirror": self.wishes.mirror}
        try:
            frames = (Frame(decode_picture(jpeg), t) for t, jpeg in self._film)
            write_clip(frames, clip, longest_side=_KEPT_SIDE, bit_rate=_KEPT_BIT_RATE)
            clip.with_suffix(".json").write_text(json.dumps(label), encoding="utf-8")
        except OSError:
            clip.unlink(missing_ok=True)
            raise
        return folder


def _jpeg(image: Image, longest_side: int, quality: int) -> bytes:
    import cv2

    scale = min(1, longest_side / max(image.shape[:2]))
    size = [max(1, round(side * scale)) for side in image.shape[1::-1]]
    shrunk = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", shrunk, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
