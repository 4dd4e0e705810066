"""From frames to recognitions, and from a round's recordings to its score."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ladon.datasets.cards import SYMBOLS_ON_A_CARD, Card
from ladon.datasets.errors import BadInput
from ladon.models.recognition import Recognition
from ladon.referee.recogniser import Recogniser
from ladon.rules.palm.scoring import score_chain
from ladon.vision.drawing import Drawing, Sight, Surface
from ladon.vision.frame import Frame
from ladon.vision.live import LiveFeed
from ladon.vision.sources import Source, check_readable, open_frames
from ladon.vision.watcher import Watcher

NO_DRAWING = "no_drawing"


class Viewing:
    """One pass over a stream. Iterating gives its drawings, and holds on to none of them."""

    def __init__(self, frames: Iterable[Frame], surface: Surface = "palm", mirror: bool = False) -> None:
        self._frames = frames
        self._watcher = Watcher(surface=surface, mirror=mirror)
        self._troubles: Counter[str] = Counter()

    def __iter__(self) -> Iterator[Drawing]:
        for frame in self._frames:
            sight = self._watcher.see(frame)
            self.notice(frame, sight)
            if sight.finished:
                yield sight.finished
        if last := self._watcher.finish():
            yield last

    def notice(self, frame: Frame, sight: Sight) -> None:
        """Called with each frame and what it showed."""
        self._troubles[sight.trouble or NO_DRAWING] += 1

    @property
    def why_nothing(self) -> str:
        """The likeliest reason that no drawing was seen: what was most often wrong with the view."""
        return max(self._troubles, key=self._troubles.__getitem__, default=NO_DRAWING)

    def longest(self) -> tuple[Drawing | None, int]:
        """The longest drawing and how many there were. A live source has no end to wait for, so it gives its first."""
        best, count = None, 0
        for drawing in self:
            count += 1
            if best is None or drawing.end - drawing.start > best.end - best.start:
                best = drawing
            if isinstance(self._frames, LiveFeed):
                break
        return best, count


@dataclass(frozen=True)
class Ruling:
    """A round, scored by what the camera saw."""

    stars: int
    broke_at: int | None
    """The index in ``chain`` of the first drawing that was not the die's symbol."""
    chain: list[Recognition]

    @classmethod
    def of(cls, chain: Sequence[Recognition], die: int) -> "Ruling":
        score = score_chain([link.symbol for link in chain], check_die(die))
        return cls(score.stars, score.broke_at, list(chain))

    def to_json(self) -> dict[str, Any]:
        return {"stars": self.stars, "broke_at": self.broke_at, "chain": [link.to_json() for link in self.chain]}


def check_die(die: object) -> int:
    if isinstance(die, bool) or not isinstance(die, int) or not 1 <= die <= SYMBOLS_ON_A_CARD:
        raise BadInput("the die must be a number from 1 to 5; after a ?, give the number that the first player picked")
    return die


def find_drawings(frames: Iterable[Frame], surface: Surface = "palm", mirror: bool = False) -> Iterator[Drawing]:
    """Each drawing as soon as it ends."""
    return iter(Viewing(frames, surface, mirror))


def recognize_video(
    recogniser: Recogniser, frames: Iterable[Frame], card: Card, surface: Surface = "palm", mirror: bool = False
) -> tuple[Recognition, int]:
    """The longest drawing's recognition, and how many drawings there were."""
    viewing = Viewing(frames, surface, mirror)
    drawing, count = viewing.longest()
    if drawing is None:
        return Recognition.nothing(recogniser.matcher.version, viewing.why_nothing), 0
    return recogniser.recognize_drawing(card, drawing), count


def read_chain(
    recogniser: Recogniser, sources: Sequence[Source], card: Card, surface: Surface = "palm", mirror: bool = False
) -> Generator[Recognition, None, None]:
    """A round's links in order: every drawing of one recording, or one from each of several clips.

    A clip with no drawing keeps its place, as a link with no symbol, so that no later player takes its blame.
    """
    if not sources:
        raise BadInput("a round needs at least one video")
    if len(sources) == 1:
        yield from _links_of_recording(recogniser, sources[0], card, surface, mirror)
        return
    check_readable(sources)
    for source in sources:
        with open_frames(source) as frames:
            link, _ = recognize_video(recogniser, frames, card, surface, mirror)
        yield link


def _links_of_recording(
    recogniser: Recogniser, source: Source, card: Card, surface: Surface, mirror: bool
) -> Iterator[Recognition]:
    drawn = False
    with open_frames(source) as frames:
        viewing = Viewing(frames, surface, mirror)
        for drawing in viewing:
            drawn = True
            yield recogniser.recognize_drawing(card, drawing)
    if not drawn:
        yield Recognition.nothing(recogniser.matcher.version, viewing.why_nothing)
