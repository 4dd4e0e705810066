"""Finding the drawings in a stream of pictures or landmarks, and recognising them."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, BinaryIO, get_args

from ladon.datasets.errors import BadInput
from ladon.models.recognition import Recognition
from ladon.models.vocabulary import Choices
from ladon.referee.landmark_frames import LandmarkFrame
from ladon.referee.recogniser import Recogniser
from ladon.vision.drawing import USUAL_AIR, Air, Drawing, Observation, Surface
from ladon.vision.frames.decoding_limits import Limits
from ladon.vision.frames.frame import Frame
from ladon.vision.frames.live_feed import LiveFeed

NO_DRAWING = "no_drawing"


class DrawingFinder:
    """One pass over a stream of pictures or of landmarks. Iterating gives its drawings, and holds on to none of them.

    ``notice`` is called with each frame and what it showed.
    """

    def __init__(
        self,
        frames: Iterable[Frame | LandmarkFrame],
        surface: Surface = "palm",
        mirror: bool | None = None,
        notice: Callable[[Any, Observation], None] = lambda *_: None,
        air: Air = USUAL_AIR,
    ) -> None:
        check_view(surface, mirror, air)
        self._frames, self._view, self._air, self._notice = frames, (surface, mirror), air, notice
        self._troubles: Counter[str] = Counter()

    def __iter__(self) -> Iterator[Drawing]:
        from ladon.vision.watcher import LandmarkWatcher, Watcher  # They load OpenCV.

        watcher: Any = None
        for frame in self._frames:
            watcher = watcher or (Watcher if isinstance(frame, Frame) else LandmarkWatcher)(*self._view, air=self._air)
            shown = (frame,) if isinstance(frame, Frame) else (frame.t, frame.hands, frame.pen)
            observation = watcher.see(*shown)
            self._troubles[observation.trouble or NO_DRAWING] += 1
            self._notice(frame, observation)
            if observation.finished:
                yield observation.finished
        if watcher and (last := watcher.finish()):
            yield last

    @property
    def why_nothing(self) -> str:
        """The likeliest reason that no drawing was seen: what was most often wrong with the view."""
        return max(self._troubles, key=self._troubles.__getitem__, default=NO_DRAWING)

    def until_done(self) -> Iterator[Drawing]:
        """A live source has no end to wait for, so it gives its first drawing."""
        return islice(self, 1 if isinstance(self._frames, LiveFeed) else None)

    def longest(self) -> tuple[Drawing | None, int]:
        """The longest drawing, and how many there were."""
        drawings = list(self.until_done())
        return max(drawings, key=lambda drawing: drawing.end - drawing.start, default=None), len(drawings)


@dataclass(frozen=True)
class Recognitions:
    longest: Recognition
    """With no drawing it has no symbol, and its reason says what was wrong with the view."""
    all: list[Recognition]

    def of_video(self) -> dict[str, Any]:
        return {**self.longest.to_json(), "drawings": len(self.all), "all": [found.to_json() for found in self.all]}

    def of_track(self) -> dict[str, Any]:
        drawings = [found.to_json() for found in self.all]
        return {"drawings": drawings} if drawings else {"drawings": [], "reason": self.longest.reason}


@dataclass(frozen=True)
class FoundDrawings:
    """Small enough to send between processes: the drawings come without their tracks."""

    drawings: list[Drawing]
    why_nothing: str

    def recognised(self, recogniser: Recogniser, among: Choices) -> Recognitions:
        if not self.drawings:
            nothing = Recognition.nothing(recogniser.matcher.version, self.why_nothing, len(among.symbols))
            return Recognitions(nothing, [])
        found = [recogniser.recognize_drawing(among, drawing) for drawing in self.drawings]
        seconds = [drawing.end - drawing.start for drawing in self.drawings]
        return Recognitions(found[seconds.index(max(seconds))], found)


def check_view(surface: object, mirror: object, air: Air = USUAL_AIR) -> None:
    if surface not in get_args(Surface):
        raise BadInput('surface must be "palm" or "air"')
    if not isinstance(mirror, bool | None):
        raise BadInput("mirror must be true or false")
    if surface != "air" and air != USUAL_AIR:
        raise BadInput('trigger and pause are for drawing in the air, so set the surface to "air"')


def find_drawings(
    frames: Iterable[Frame | LandmarkFrame], surface: Surface, mirror: bool | None, air: Air = USUAL_AIR
) -> FoundDrawings:
    finder = DrawingFinder(frames, surface, mirror, air=air)
    return FoundDrawings([replace(drawing, landmarks=[]) for drawing in finder.until_done()], finder.why_nothing)


def find_in_upload(
    video: BinaryIO, limits: Limits, surface: Surface, mirror: bool | None, air: Air, progress: Callable[[float], None]
) -> FoundDrawings:
    from ladon.vision.frames.sources import open_upload

    with open_upload(video, limits, "the video") as frames:
        return find_drawings(reporting_progress(frames, video, progress), surface, mirror, air)


def reporting_progress(frames: Iterable[Frame], video: BinaryIO, progress: Callable[[float], None]) -> Iterator[Frame]:
    """By the share of the file that has been read: many do not state their length in time, or state it wrongly."""
    size = os.fstat(video.fileno()).st_size
    for frame in frames:
        progress(video.tell() / size)
        yield frame
