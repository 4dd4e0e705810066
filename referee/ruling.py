"""A round that is known from its recording alone: what was drawn and, given the card and the die, its score."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, cast

from ladon.datasets.cards.card import SYMBOLS_ON_A_CARD, Card
from ladon.datasets.errors import BadInput
from ladon.models.recognition import Recognition
from ladon.referee.palm_aids import as_logged
from ladon.referee.recogniser import Recogniser
from ladon.referee.resemblance import Resemblances
from ladon.rules.palm.chances import LinkEvidence
from ladon.rules.palm.game import PalmGame
from ladon.rules.palm.scoring import right_in_a_row
from ladon.rules.palm.state import Outcome, Reason
from ladon.rules.palm.verdict import judge, likeness
from ladon.rules.palm.view import RoundView
from ladon.vision.drawing import Drawing


class RecordedRound(RoundView):
    """As a game's revealed round, with a seat for each drawing. Its `round` is 0."""

    players: list[str]
    stars: Annotated[int | None, "Null without a card and a die, or without a drawing for each player."]


@dataclass(frozen=True)
class Ruling:
    """A round, scored by what the camera saw."""

    stars: int | None
    """None without a card and a die, or without a drawing for each player."""
    broke_at: int | None
    """The index in ``chain`` of the link that broke. None if the chain held, or if the referee cannot tell."""
    chain: list[Recognition]
    verdict: Outcome | None
    between: tuple[int, int] | None
    """When it is unclear: it was one of these two links."""
    likeness: list[float | None]
    """From 0 to 1: how like the drawing before it each link is, or the first like the card's symbol."""
    reason: Reason | None = None

    @classmethod
    def of(
        cls,
        chain: Sequence[Recognition],
        die: int | None,
        card: Card | None,
        recogniser: Recogniser,
        players: int | None = None,
    ) -> "Ruling":
        """As in a game that is scored by camera."""
        check_die(die, card)
        resemblances, inks = Resemblances(), [link.strokes for link in chain]
        symbols = [symbol.strokes for symbol in card.symbols] if card else []
        seen = [
            resemblances.of(recogniser.matcher, symbols, inks[:place], ink) if ink else None
            for place, ink in enumerate(inks)
        ]
        ruling = cls(None, None, list(chain), None, None, likeness(seen, die))
        if len(chain) != players if players else len(chain) > PalmGame.seats[-1]:
            return replace(ruling, verdict="unclear", reason="miscounted")
        if die is None:
            return ruling
        links = [
            LinkEvidence(as_logged(link), seen[place], link.symbol, "binding")
            if place and link.sure
            else LinkEvidence(as_logged(link), seen[place], None)
            for place, link in enumerate(chain)
        ]
        said = judge(links, die, card_in_doubt=True)
        stars = 0 if said.reason else right_in_a_row([link.symbol for link in chain[1:]], die)
        return cls(stars, said.broke_at, ruling.chain, said.outcome, said.between, ruling.likeness, said.reason)

    def to_json(self) -> dict[str, Any]:
        between, chain = self.between and list(self.between), [link.to_json() for link in self.chain]
        return {**vars(self), "between": between, "chain": chain}


def recognised(
    links: Iterable[Drawing | str], card: Card | None, recogniser: Recogniser, leave_out: Collection[int] = ()
) -> list[Recognition]:
    """A link with no drawing is given as the reason for that. ``leave_out`` counts from 1."""
    version, numbered = recogniser.matcher.version, dict(enumerate(links, start=1))
    if absent := set(leave_out) - numbered.keys():
        raise BadInput(f"there is no drawing {min(absent)} to leave out: {len(numbered)} were found, counting from 1")

    def read(link: Drawing | str) -> Recognition:
        if isinstance(link, str):
            return Recognition.nothing(version, link)
        if card:
            return recogniser.recognize_drawing(card, link)
        unread = Recognition.nothing(version)
        return replace(unread, strokes=link.strokes, reason=link.trouble, start=link.start, end=link.end)

    return [read(link) for number, link in numbered.items() if number not in leave_out]


def as_round(ruling: Ruling, die: int | None, card: Card | None, names: Sequence[str] = ()) -> RecordedRound:
    """For the page and the picture of a reveal. Unless each drawing has a name, they are numbered."""
    seats = range(len(ruling.chain))
    chain = [{**as_logged(link), "seat": seat} for seat, link in enumerate(ruling.chain)]
    answers = [
        {"seat": seat, "symbol": symbol, "source": "drawn", "original": symbol}
        | {"right": symbol == die, "star": seat <= ruling.stars}
        for seat in seats[1:]
        if (symbol := ruling.chain[seat].symbol) and ruling.stars is not None and not ruling.reason
    ]
    players = list(names) if len(names) == len(seats) else [str(seat + 1) for seat in seats]
    table = {"round": 0, "attempt": 1, "first": 0, "ring": list(seats), "players": players, "former": []}
    shown = {"card": card and card.to_json(), "die": die, "rolled": die, "chain": chain, "attempts": [chain]}
    judged = {"answers": answers, "fouls": [], "upheld": [], "overruled": False}
    return cast(RecordedRound, {**ruling.to_json(), **table, **shown, **judged})


def check_die(die: object, card: object) -> None:
    if die is None:
        return
    if isinstance(die, bool) or not isinstance(die, int) or not 1 <= die <= SYMBOLS_ON_A_CARD:
        raise BadInput("the die must be a number from 1 to 5; after a ?, give the number that the first player picked")
    if card is None:
        raise BadInput("the die's number means nothing without the card: give both, or neither")
