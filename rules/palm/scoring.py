"""Stars, a round's one verdict, and who passes symbols on best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ladon.rules.palm import old_verdicts
from ladon.rules.palm.chances import LinkEvidence
from ladon.rules.palm.state import Result, Round, Verdict
from ladon.rules.palm.verdict import judge

Source = Literal["shown", "drawn", "corrected"]


@dataclass(frozen=True)
class Answer:
    symbol: int
    source: Source
    original: int
    """The answer before any correction."""


def right_in_a_row(symbols: Sequence[int | None], die: int | str) -> int:
    return next((count for count, symbol in enumerate(symbols) if symbol != die), len(symbols))


def answer(round_: Round, seat: int) -> Answer:
    shown = round_.guesses.get(seat)
    original = shown or round_.drawn(seat)
    assert original is not None, "a round is scored only when everyone has answered"
    symbol = round_.corrections.get(seat, original)
    if symbol != original:
        return Answer(symbol, "corrected", original)
    return Answer(symbol, "shown" if shown else "drawn", original)


def starred(round_: Round) -> list[int]:
    """The seats that earn a star: up to the first wrong answer, and no further than a player who fouled."""
    last_place = min(map(round_.seats.index, round_.upheld), default=len(round_.seats))
    seats = [seat for seat in round_.answering if round_.seats.index(seat) <= last_place]
    return seats[: right_in_a_row([answer(round_, seat).symbol for seat in seats], round_.die)]


def result_of(round_: Round, edition: int) -> Result:
    assert round_.die != "?", "the number is picked before anyone draws"
    links = [_evidence(round_, seat) for seat in round_.ring]
    if edition == 1:
        verdict = old_verdicts.of_edition_1(links, round_.die, round_.by_camera)
    elif edition == 2:
        verdict = old_verdicts.of_edition_2(links, round_.die)
    else:
        verdict = judge(links, round_.die, card_in_doubt=round_.card_named)
    if round_.overruling:
        verdict = _overruled(verdict, [link.seat for link in round_.chain], round_.overruling.seat)
    stars = len(starred(round_)) - round_.second_attempt
    ring, card, attempts = tuple(round_.ring), round_.card.get("id"), len(round_.attempts)
    return Result(ring, round_.die, card, attempts, stars, len(round_.answering), verdict, round_.former)


def passes(results: Sequence[Result], players: int) -> list[list[bool]]:
    """By seat, for each link of its present player that can be judged: did they pass on what was drawn on them?"""
    by_seat: list[list[bool]] = [[] for _ in range(players)]
    for result in results:
        for drawer, passed in zip(result.ring, result.verdict.passed, strict=False):
            if passed is not None and drawer not in result.former:
                by_seat[drawer].append(passed)
    return by_seat


def best_passers(by_seat: Sequence[Sequence[bool]]) -> list[int]:
    shares = {seat: sum(passed) / len(passed) for seat, passed in enumerate(by_seat) if any(passed)}
    best = max(shares.values(), default=None)
    return [seat for seat, share in shares.items() if share == best]


def _evidence(round_: Round, seat: int) -> LinkEvidence:
    link = next((link for link in round_.chain if link.seat == seat), None)
    given = answer(round_, seat) if seat in round_.answering else None
    symbol = given.symbol if given else None
    if link is None:
        return LinkEvidence(None, None, symbol)
    evidence = LinkEvidence(link.recognition, link.resemblance, symbol)
    if given is None or seat in round_.guesses:
        return evidence
    return replace(evidence, standing="binding" if given.source == "drawn" else "overruled")


def _overruled(verdict: Verdict, drawers: list[int], seat: int | None) -> Verdict:
    if seat is None:
        return Verdict("unbroken", (True,) * len(drawers))
    place = drawers.index(seat)
    # What the referee held against a later link may have been this very break.
    later = tuple(passed or None for passed in verdict.passed[place + 1 :])
    return Verdict("broken", (True,) * place + (False, *later), place)
