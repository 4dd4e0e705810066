"""What each viewer may know. Every reply, push and reconnection is built here."""

from typing import Annotated, Literal, NotRequired, TypedDict, cast

from ladon.rules.engine import CAMERA, Actor
from ladon.rules.fields import Foreign, Seat
from ladon.rules.palm import scoring
from ladon.rules.palm.aids import Card, Foul, Recognition
from ladon.rules.palm.moves import Scoring, SymbolNumber
from ladon.rules.palm.state import Chain, Outcome, PalmState, Phase, Reason, Result, Round
from ladon.rules.palm.verdict import likeness


class SeatedRecognition(Recognition):
    seat: Seat


LinkView = Annotated[SeatedRecognition, Foreign("link")]
CardView = Annotated[Card, Foreign("card")]
FaceView = SymbolNumber | Literal["?"]


class AnswerView(TypedDict):
    seat: Seat
    symbol: SymbolNumber
    source: scoring.Source
    original: Annotated[SymbolNumber, "The answer before any correction."]
    right: bool
    star: bool


class FoulView(TypedDict):
    seat: Seat
    attempt: int
    foul: Foul


class FormerPlayer(TypedDict):
    seat: Seat
    name: str


Former = Annotated[list[FormerPlayer], "Who played this round in the seats that others have taken over since."]


class ScoredRound(TypedDict):
    round: int
    first: Seat
    die: SymbolNumber
    card: str | None
    attempts: int
    stars: int
    broke_at: int | None
    broke_by: Seat | None
    former: NotRequired[Former]
    verdict: NotRequired[Annotated[Outcome, "Absent in a game begun by release 0.1.0, where none is unclear."]]
    between: NotRequired[Annotated[list[Seat] | None, "When it is unclear: it was one of these two seats."]]


class Passing(TypedDict):
    passed: int
    links: int


class Scores(TypedDict):
    stars: Annotated[list[int], "For each scored round, the one being revealed included."]
    total: int
    possible: Annotated[int, "The most stars that those rounds could have given."]
    history: list[ScoredRound]
    passing: Annotated[list[Passing], "By seat: how often they drew what was drawn on them, where that can be told."]
    best: Annotated[list[Seat], "The seats that pass symbols on best."]


class Reveal(TypedDict):
    """All null until the round is revealed."""

    rolled: FaceView | None
    chain: Annotated[list[LinkView] | None, "At the reveal: the latest attempt, from the first player."]
    attempts: list[list[LinkView]] | None
    answers: list[AnswerView] | None
    fouls: list[FoulView] | None
    upheld: list[Seat] | None
    verdict: Outcome | None
    broke_at: Annotated[int | None, "The index in `ring` and `chain` of the link that broke, if the referee can tell."]
    between: Annotated[list[int] | None, "When it is unclear: it was one of these two links."]
    reason: Annotated[
        Reason | None,
        "`unseen`: no drawing was seen. `off_card`: they are like each other, and like nothing on the card."
        " `miscounted`: a recording has not one for each player.",
    ]
    former: Former | None
    overruled: Annotated[bool | None, "The verdict is the table's own."]
    likeness: Annotated[
        list[float | None] | None,
        "For each link, from 0 to 1: how like the drawing before it this one is, or the first like the card's symbol."
        " Null for a skipped link.",
    ]


class RoundView(Reveal):
    round: int
    attempt: Annotated[int, range(1, 3)]
    first: Seat
    ring: Annotated[list[Seat], "The seats of this attempt in the order of drawing, from the first player."]
    card: Annotated[CardView | None, "Null while it is hidden from this token."]
    die: Annotated[FaceView | None, "Null while it is hidden from this token."]


class PalmView(RoundView, Scores):
    phase: Phase
    scoring: Scoring
    level: str
    rounds: int
    drawer: Seat | None
    receiver: Annotated[Seat | None, "The seat that is drawn on."]
    links: Annotated[int, "Links done in this attempt, skipped ones included."]
    links_needed: int
    asked: Annotated[list[Seat], "The seats that must show a number."]
    waiting: Annotated[list[Seat], "Those of them that have not yet."]
    guess: Annotated[SymbolNumber | None, "This seat's own answer."]


_HIDDEN = cast(Reveal, dict.fromkeys(Reveal.__annotations__))


def view(state: PalmState, viewer: Actor) -> PalmView:
    round_, card_shown = state.round, _card_shown(state)
    return {
        "phase": state.phase,
        "scoring": "camera" if round_.by_camera else "classic",
        "level": state.level,
        "rounds": state.rounds,
        "drawer": state.drawer,
        "receiver": state.receiver,
        "links": len(round_.chain),
        "links_needed": len(round_.chain) + len(round_.still_to_draw),
        "asked": round_.asked if card_shown else [],
        "waiting": round_.waiting if card_shown else [],
        "guess": round_.guesses.get(viewer) if isinstance(viewer, int) else None,
        **round_view(state, viewer),
        **scores(state),
    }


def round_view(state: PalmState, viewer: Actor) -> RoundView:
    round_ = state.round
    # The camera needs the card to read drawings, and is kept honest by never seeing the die early.
    sees_card = _card_shown(state) or viewer in (round_.first, CAMERA)
    sees_die = state.result is not None or viewer == round_.first
    return {
        "round": len(state.past) + 1,
        "attempt": len(round_.attempts),
        "first": round_.first,
        "ring": round_.ring,
        "card": round_.card if sees_card else None,
        "die": round_.die if sees_die else None,
        **(_reveal(round_, state.result) if state.result else _HIDDEN),
    }


def scores(state: PalmState) -> Scores:
    results = state.results
    stars = [result.stars for result in results]
    passes = scoring.passes(results, state.players)
    return {
        "stars": stars,
        "total": sum(stars),
        "possible": sum(result.possible for result in results),
        "history": [_row(number, result, state.edition) for number, result in enumerate(results, start=1)],
        "passing": [{"passed": sum(passed), "links": len(passed)} for passed in passes],
        "best": scoring.best_passers(passes),
    }


def _card_shown(state: PalmState) -> bool:
    return state.phase == "guess" or state.result is not None


def _reveal(round_: Round, result: Result) -> Reveal:
    starred, verdict = scoring.starred(round_), result.verdict
    answers = {seat: scoring.answer(round_, seat) for seat in round_.answering}
    return {
        "rolled": round_.rolled,
        "chain": _links(round_.chain),
        "attempts": [_links(chain) for chain in round_.attempts],
        "answers": [
            {
                "seat": seat,
                "symbol": answer.symbol,
                "source": answer.source,
                "original": answer.original,
                "right": answer.symbol == result.die,
                "star": seat in starred,
            }
            for seat, answer in answers.items()
        ],
        "fouls": [
            {"seat": link.seat, "attempt": attempt, "foul": foul}
            for attempt, chain in enumerate(round_.attempts, start=1)
            for link in chain
            for foul in link.recognition["fouls"]
        ],
        "upheld": sorted(round_.upheld),
        "verdict": verdict.outcome,
        "broke_at": verdict.broke_at,
        "between": list(verdict.between) if verdict.between else None,
        "reason": verdict.reason,
        "former": _former(result),
        "overruled": round_.overruling is not None,
        "likeness": likeness([link.resemblance for link in round_.chain], result.die),
    }


def _links(chain: Chain) -> list[SeatedRecognition]:
    return [{**link.recognition, "seat": link.seat} for link in chain]


def _former(result: Result) -> list[FormerPlayer]:
    return [{"seat": seat, "name": name} for seat, name in sorted(result.former.items())]


def _row(number: int, result: Result, edition: int) -> ScoredRound:
    verdict = result.verdict
    row: ScoredRound = {
        "round": number,
        "first": result.ring[0],
        "die": result.die,
        "card": result.card,
        "attempts": result.attempts,
        "stars": result.stars,
        "broke_at": verdict.broke_at,
        "broke_by": None if verdict.broke_at is None else result.ring[verdict.broke_at],
    }
    if result.former:
        row["former"] = _former(result)
    if edition > 1:
        row["verdict"] = verdict.outcome
        row["between"] = [result.ring[place] for place in verdict.between] if verdict.between else None
    return row
