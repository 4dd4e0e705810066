"""All the drawings of one recording, and their recognitions."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any, get_args

from ladon.datasets.errors import BadInput
from ladon.models.recognition import Recognition
from ladon.models.vocabulary import Choices
from ladon.referee.landmark_frames import LandmarkFrame, LandmarkViewing
from ladon.vision.drawing import Drawing, Surface
from ladon.vision.frames.timed_frame import Frame

if TYPE_CHECKING:
    from ladon.referee.recogniser import Recogniser


@dataclass(frozen=True)
class Findings:
    longest: Recognition
    """With no drawing it has no symbol, and its reason says what was wrong with the view."""
    all: list[Recognition]

    def of_video(self) -> dict[str, Any]:
        return {**self.longest.to_json(), "drawings": len(self.all), "all": [found.to_json() for found in self.all]}

    def of_track(self) -> dict[str, Any]:
        drawings = [found.to_json() for found in self.all]
        return {"drawings": drawings} if drawings else {"drawings": [], "reason": self.longest.reason}


@dataclass(frozen=True)
class Seen:
    """Small enough to send between processes: the drawings come without their tracks."""

    drawings: list[Drawing]
    why_nothing: str

    def recognised(self, recogniser: "Recogniser", among: Choices) -> Findings:
        if not self.drawings:
            return Findings(Recognition.nothing(recogniser.matcher.version, self.why_nothing, len(among.symbols)), [])
        found = [recogniser.recognize_drawing(among, drawing) for drawing in self.drawings]
        seconds = [drawing.end - drawing.start for drawing in self.drawings]
        return Findings(found[seconds.index(max(seconds))], found)


def check_view(surface: object, mirror: object) -> None:
    if surface not in get_args(Surface):
        raise BadInput('surface must be "palm" or "air"')
    if not isinstance(mirror, bool):
        raise BadInput("mirror must be true or false")


def see_track(frames: Iterable[LandmarkFrame], surface: Surface, mirror: bool) -> Seen:
    viewing = LandmarkViewing(frames, surface, mirror)
    return Seen(_light(viewing), viewing.why_nothing)


def see_video(frames: Iterable[Frame], surface: Surface, mirror: bool) -> Seen:
    """A live source has no end to wait for, so it gives its first drawing."""
    from ladon.referee.clips import Viewing
    from ladon.vision.frames.live_feed import LiveFeed

    viewing = Viewing(frames, surface, mirror)
    return Seen(_light(islice(viewing, 1 if isinstance(frames, LiveFeed) else None)), viewing.why_nothing)


def _light(drawings: Iterable[Drawing]) -> list[Drawing]:
    return [replace(drawing, landmarks=[]) for drawing in drawings]
