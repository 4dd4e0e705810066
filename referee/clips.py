"""From frames to recognitions, and from a round's recordings to its score."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ladon.datasets.cards.card import SYMBOLS_ON_A_CARD, Card
from ladon.datasets.errors import BadInput
from ladon.models.recognition import Recognition
from ladon.referee.found_drawings import DrawingFinder, find_drawings
from ladon.referee.palm_aids import as_logged
from ladon.referee.recogniser import Recogniser
from ladon.referee.resemblance import Resemblances
from ladon.rules.palm.scoring import right_in_a_row
from ladon.rules.palm.state import Outcome
from ladon.rules.palm.verdict import LinkEvidence, judge, likeness
from ladon.vision.drawing import Surface
from ladon.vision.frames.sources import Source, check_readable, open_frames


@dataclass(frozen=True)
class Ruling:
    """A round, scored by what the camera saw."""

    stars: int
    broke_at: int | None
    """The index in ``chain`` of the link that broke. None if the chain held, or if the referee cannot tell."""
    chain: list[Recognition]
    verdict: Outcome
    between: tuple[int, int] | None
    """When it is unclear: it was one of these two links."""
    likeness: list[float | None]
    """From 0 to 1: how like the drawing before it each link is, or the first like the card's symbol."""

    @classmethod
    def of(cls, chain: Sequence[Recognition], die: int, card: Card, recogniser: Recogniser) -> "Ruling":
        """As in a game that is scored by camera."""
        check_die(die)
        matcher, resemblances = recogniser.matcher, Resemblances()
        symbols = [symbol.strokes for symbol in card.symbols]
        heard = []
        for place, link in enumerate(chain):
            seen = None
            if link.strokes:
                seen = resemblances.of(matcher, symbols, [earlier.strokes for earlier in chain[:place]], link.strokes)
            if place and link.sure:
                heard.append(LinkEvidence(as_logged(link), seen, link.symbol, "binding"))
            else:
                heard.append(LinkEvidence(as_logged(link), seen, None))
        verdict, stars = judge(heard, die), right_in_a_row([link.symbol for link in chain[1:]], die)
        alike = likeness([link.resemblance for link in heard], die)
        return cls(stars, verdict.broke_at, list(chain), verdict.outcome, verdict.between, alike)

    def to_json(self) -> dict[str, Any]:
        return {
            "stars": self.stars,
            "verdict": self.verdict,
            "broke_at": self.broke_at,
            "between": list(self.between) if self.between else None,
            "likeness": self.likeness,
            "chain": [link.to_json() for link in self.chain],
        }


def check_die(die: object) -> int:
    if isinstance(die, bool) or not isinstance(die, int) or not 1 <= die <= SYMBOLS_ON_A_CARD:
        raise BadInput("the die must be a number from 1 to 5; after a ?, give the number that the first player picked")
    return die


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
            found = find_drawings(frames, surface, mirror)
        yield found.recognised(recogniser, card).longest


def _links_of_recording(
    recogniser: Recogniser, source: Source, card: Card, surface: Surface, mirror: bool
) -> Iterator[Recognition]:
    drawn = False
    with open_frames(source) as frames:
        finder = DrawingFinder(frames, surface, mirror)
        for drawing in finder:
            drawn = True
            yield recogniser.recognize_drawing(card, drawing)
    if not drawn:
        yield Recognition.nothing(recogniser.matcher.version, finder.why_nothing)
