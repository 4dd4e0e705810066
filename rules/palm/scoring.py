"""Stars, the link that broke, and who passes symbols on best."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from ladon.rules.palm.state import SKIPPED, PalmState, Result, Round


@dataclass(frozen=True)
class ChainScore:
    stars: int
    broke_at: int | None


@dataclass(frozen=True)
class Answer:
    symbol: int
    source: Literal["shown", "drawn", "corrected"]
    original: int
    """The answer before any correction."""


@dataclass(frozen=True)
class Passing:
    """Of a player's ``links`` that can be judged, how many ``passed`` on what was drawn on their own palm."""

    passed: int
    links: int


def score_chain(symbols: Sequence[int | None], die: int) -> ChainScore:
    """Score a round from its drawings alone, the first player's first. Their drawing earns no star."""
    wrong = (place for place, symbol in enumerate(symbols) if symbol != die)
    return ChainScore(_right_in_a_row(symbols[1:], die), next(wrong, None))


def answer(round_: Round, seat: int) -> Answer:
    shown = round_.guesses.get(seat)
    original = shown or round_.drawn(seat)
    assert original is not None, "a round is scored only when everyone has answered"
    symbol = round_.corrections.get(seat, original)
    if symbol != original:
        return Answer(symbol, "corrected", original)
    return Answer(symbol, "shown" if shown else "drawn", original)


def starred(round_: Round) -> tuple[int, ...]:
    """The seats that earn a star: up to the first wrong answer, and no further than a player who fouled."""
    last_place = min(map(round_.ring.index, round_.upheld), default=len(round_.ring))
    seats = round_.ring[1 : last_place + 1]
    return seats[: _right_in_a_row([answer(round_, seat).symbol for seat in seats], round_.die)]


def broke_at(round_: Round) -> int | None:
    """The first drawing that was not the die's symbol. Nobody is blamed for a link that the camera missed."""
    for place, link in enumerate(round_.chain):
        if link["symbol"] != round_.die and link != SKIPPED:
            return place
    return None


def results(state: PalmState) -> tuple[Result, ...]:
    """The scored rounds, the one being revealed included."""
    return (*state.past, _result(state.round)) if state.revealed else state.past


def passing(scored: Sequence[Result], players: int) -> list[Passing]:
    """By seat."""
    links = ([result.passed[seat] for result in scored if seat in result.passed] for seat in range(players))
    return [Passing(sum(passes), len(passes)) for passes in links]


def best_passers(tally: Sequence[Passing]) -> list[int]:
    shares = {seat: Fraction(row.passed, row.links) for seat, row in enumerate(tally) if row.passed}
    best = max(shares.values(), default=None)
    return [seat for seat, share in shares.items() if share == best]


def _result(round_: Round) -> Result:
    broken = broke_at(round_)
    return Result(
        first=round_.first,
        die=round_.die,
        card=round_.card.get("id"),
        attempts=len(round_.attempts),
        stars=len(starred(round_)) - round_.second_attempt,
        broke_at=broken,
        broke_by=None if broken is None else round_.ring[broken],
        passed=_passed(round_),
    )


def _passed(round_: Round) -> dict[int, bool]:
    """Passing on a wrong symbol faithfully counts: the fault was upstream."""
    passed, received = {}, round_.die
    for seat in round_.ring:
        if (sent := _sent(round_, seat)) is not None:
            passed[seat], received = sent == received, sent
    return passed


def _sent(round_: Round, seat: int) -> int | None:
    """What a seat drew. Where the camera was not sure, or was overruled, their answer stands in."""
    drawn = round_.drawn(seat)
    if seat == round_.first or (drawn is not None and not round_.by_camera):
        return drawn
    return answer(round_, seat).symbol


def _right_in_a_row(symbols: Sequence[int | None], die: int | str) -> int:
    return next((count for count, symbol in enumerate(symbols) if symbol != die), len(symbols))
