"""All the drawings of one recording, and their recognitions."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any, get_args

from ladon.datasets.errors import BadInput
from ladon.models.recognition import Recognition
from ladon.models.vocabulary import Choices
from ladon.referee.landmark_frames import LandmarkDrawingFinder, LandmarkFrame
from ladon.vision.drawing import Drawing, Surface
from ladon.vision.frames.frame import Frame

if TYPE_CHECKING:
    from ladon.referee.recogniser import Recogniser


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

    def recognised(self, recogniser: "Recogniser", among: Choices) -> Recognitions:
        if not self.drawings:
            return Recognitions(
                Recognition.nothing(recogniser.matcher.version, self.why_nothing, len(among.symbols)), []
            )
        found = [recogniser.recognize_drawing(among, drawing) for drawing in self.drawings]
        seconds = [drawing.end - drawing.start for drawing in self.drawings]
        return Recognitions(found[seconds.index(max(seconds))], found)


def check_view(surface: object, mirror: object) -> None:
    if surface not in get_args(Surface):
        raise BadInput('surface must be "palm" or "air"')
    if not isinstance(mirror, bool):
        raise BadInput("mirror must be true or false")


def find_in_track(frames: Iterable[LandmarkFrame], surface: Surface, mirror: bool) -> FoundDrawings:
    finder = LandmarkDrawingFinder(frames, surface, mirror)
    return FoundDrawings(_light(finder), finder.why_nothing)


def find_in_video(frames: Iterable[Frame], surface: Surface, mirror: bool) -> FoundDrawings:
    """A live source has no end to wait for, so it gives its first drawing."""
    from ladon.referee.clips import DrawingFinder
    from ladon.vision.frames.live_feed import LiveFeed

    finder = DrawingFinder(frames, surface, mirror)
    return FoundDrawings(_light(islice(finder, 1 if isinstance(frames, LiveFeed) else None)), finder.why_nothing)


def _light(drawings: Iterable[Drawing]) -> list[Drawing]:
    return [replace(drawing, landmarks=[]) for drawing in drawings]
