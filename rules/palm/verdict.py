"""Where the chain broke, judged from the round as a whole.

Each player *means* something: a symbol of the card, or some other shape. They mean what the player before them did,
unless their link breaks. The camera may garble any link, and an answer may be a slip. That is a hidden Markov model,
and its posterior gives the chance of a first break at each link. Nobody is named unless one link has most of it.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ladon.rules.palm.aids import Recognition, Resemblance
from ladon.rules.palm.state import SYMBOLS, Verdict

OFF_CARD = 0
_BINDING = 0.005
"""What is left of the doubt about a reading that binds."""
UNRELATED, IDENTICAL = 0.2, 0.9
"""The resemblances that are shown as a likeness of 0 and of 1."""


@dataclass(frozen=True)
class LinkEvidence:
    """All that is known of one player's link."""

    recognition: Recognition | None
    """None for the last player of a second attempt, who only answers."""
    resemblance: Resemblance | None
    answer: int | None
    standing: Literal["evidence", "binding", "overruled"] = "evidence"
    """Of the camera's reading. It binds where it is the player's answer and earns or loses stars, until overruled."""


@dataclass(frozen=True)
class Odds:
    """What is believed before a round is seen. docs/verdict.md says how these were chosen."""

    breaks: float = 0.12
    """That a link is the first to break."""
    breaks_again: float = 0.02
    off_card: float = 0.45
    """That a break is to a shape that is not on the card."""
    garbled: float = 0.1
    """That the camera's picture of a link says nothing of what was meant."""
    mistaken: float = 0.02
    """That a garbled picture looks like one given symbol."""
    slip: float = 0.08
    """That an answer is not what its player meant."""
    misfelt: float = 0.75
    """That a player who broke the chain answers with what they drew, and not with what was drawn on them."""
    alike_from: float = 0.42
    """The resemblance that speaks neither for two drawings being of one thing nor against it."""
    slope: float = 16.0
    """Log odds for each unit of resemblance, up to ``most``."""
    most: float = 5.5
    trust: float = 0.8
    """The power to which the recogniser's probabilities are raised."""
    copying: float = 0.65
    """The weight of the drawing before, beside that of the card's symbol."""
    binds_from: float = 0.68
    """Below this resemblance, which most sure misreadings are, a binding reading is doubted like any other."""
    named_from: float = 0.62
    held_from: float = 0.7
    between_from: float = 0.85
    fair_copy: float = 0.45
    """From this resemblance to the drawing before, a link may be a step of a drift, which is nobody's fault."""


ODDS = Odds()


class _Meaning(NamedTuple):
    symbol: int
    intact: bool
    """No link has broken so far."""
    last_seen: int | None
    """The latest link that was a true picture of it."""


class _Step(NamedTuple):
    before: _Meaning
    after: _Meaning
    breaks: bool
    weight: float


def judge(links: Sequence[LinkEvidence], die: int, odds: Odds = ODDS) -> Verdict:
    """``links`` are the players' in the order of the ring, the first player's first."""
    drawn = [link.recognition for link in links if link.recognition]
    places = range(len(drawn))
    first_break, any_break = (chances[: len(drawn)] for chances in _chances(links, die, odds))
    if 1 - sum(first_break) >= odds.held_from:
        borne_out = tuple(None if _confesses(link, die) else True for link in links[: len(drawn)])
        return Verdict("unbroken" if all(borne_out) else "unclear", borne_out)
    held = [True if 1 - chance >= odds.held_from else None for chance in any_break]
    named, *others = sorted(places, key=lambda place: -first_break[place])
    all_right = all(link.answer == die for link in links[1:])
    if all_right or _drifted(links, named, odds):
        return Verdict("unclear", tuple(held))
    if first_break[named] >= odds.named_from and drawn[named]["strokes"]:
        later = (False if any_break[place] >= odds.held_from else held[place] for place in places[named + 1 :])
        return Verdict("broken", (True,) * named + (False, *later), named)
    if others and first_break[named] + first_break[others[0]] >= odds.between_from:
        held[named] = held[others[0]] = None
        return Verdict("unclear", tuple(held), between=(min(named, others[0]), max(named, others[0])))
    return Verdict("unclear", tuple(held))


def likeness(resemblances: Sequence[Resemblance | None], die: int) -> list[float | None]:
    """From 0 to 1: how like each drawing is to the last one seen before it, or else to the card's symbol."""

    def of(resemblance: Resemblance) -> float:
        seen = [resemblance["card"][die - 1], *(value for value in resemblance["earlier"] if value is not None)]
        return round(min(max((seen[-1] - UNRELATED) / (IDENTICAL - UNRELATED), 0.0), 1.0), 3)

    return [of(resemblance) if resemblance else None for resemblance in resemblances]


def _confesses(link: LinkEvidence, die: int) -> bool:
    """Whether the camera is sure of a wrong symbol, and its player answers with that same one."""
    found = link.recognition
    return bool(found and found["sure"] and link.standing != "overruled" and link.answer == found["symbol"] != die)


def _drifted(links: Sequence[LinkEvidence], place: int, odds: Odds) -> bool:
    """Whether a link is a fair copy of the one before. One sure symbol after another is a break, however alike."""
    found, seen = links[place].recognition, links[place].resemblance
    if not (place and found and seen and (before := links[place - 1].recognition)):
        return False
    plainly_changed = found["sure"] and before["sure"] and found["symbol"] != before["symbol"]
    return not plainly_changed and (seen["earlier"][-1] or 0) >= odds.fair_copy


def _chances(links: Sequence[LinkEvidence], die: int, odds: Odds) -> tuple[list[float], list[float]]:
    """For each link: that the chain first broke there, and that it broke there at all. Forward, then backward."""
    reaching = [{_Meaning(die, True, None): 1.0}]
    steps = []
    for place, link in enumerate(links):
        steps.append(list(_steps(reaching[-1], place, link, odds)))
        reached: defaultdict[_Meaning, float] = defaultdict(float)
        for step in steps[-1]:
            reached[step.after] += reaching[-1][step.before] * step.weight
        reaching.append(reached)

    total = sum(reaching[-1].values())
    first_break, any_break = [0.0] * len(links), [0.0] * len(links)
    onward = dict.fromkeys(reaching[-1], 1.0)
    for place in reversed(range(len(links))):
        from_here: defaultdict[_Meaning, float] = defaultdict(float)
        for step in steps[place]:
            from_here[step.before] += (rest := step.weight * onward[step.after])
            if step.breaks:
                any_break[place] += (chance := reaching[place][step.before] * rest / total)
                first_break[place] += chance * step.before.intact
        onward = from_here
    return first_break, any_break


def _steps(meanings: dict[_Meaning, float], place: int, link: LinkEvidence, odds: Odds) -> Iterator[_Step]:
    """Every way in which this link can follow, each weighed by how well it explains the drawing and the answer."""
    seen = None if link.standing == "overruled" else link.resemblance
    looks_like = _card_evidence(link.recognition, seen, odds) if link.recognition and seen else {}
    garbled = odds.garbled * (1 + odds.mistaken * sum(map(math.exp, looks_like.values())))
    if link.standing == "binding" and seen and max(seen["card"]) >= odds.binds_from:
        garbled *= _BINDING
    answers = {symbol: _answer_chance(link.answer, symbol, odds) for symbol in (OFF_CARD, *SYMBOLS)}

    def pictures(meaning: _Meaning) -> Iterator[tuple[_Meaning, float]]:
        if seen is None:
            yield meaning, 1.0
            return
        to_card = looks_like.get(meaning.symbol)
        earlier = None if meaning.last_seen is None else seen["earlier"][meaning.last_seen]
        if earlier is None:
            evidence = to_card or 0.0
        elif to_card is None:
            evidence = _evidence(earlier, odds)
        else:
            evidence = odds.copying * _evidence(earlier, odds) + (1 - odds.copying) * to_card
        yield meaning, garbled
        yield meaning._replace(last_seen=place), (1 - odds.garbled) * math.exp(evidence)

    fresh = {symbol: list(pictures(_Meaning(symbol, False, None))) for symbol in answers}
    for before in meanings:
        breaks = odds.breaks if before.intact else odds.breaks_again
        for after, weight in pictures(before):
            yield _Step(before, after, False, (1 - breaks) * answers[before.symbol] * weight)
        for symbol, ways in fresh.items():
            if symbol == before.symbol != OFF_CARD:
                continue
            target = odds.off_card if symbol == OFF_CARD else (1 - odds.off_card) / (len(SYMBOLS) - 1)
            answered = odds.misfelt * answers[symbol] + (1 - odds.misfelt) * answers[before.symbol]
            for after, weight in ways:
                yield _Step(before, after, True, breaks * target * answered * weight)


def _card_evidence(found: Recognition, seen: Resemblance, odds: Odds) -> dict[int, float]:
    """By symbol. The best resemblance says whether it is any symbol of the card, and the recogniser says which."""
    any_symbol, best = _evidence(max(seen["card"]), odds), max(found["probabilities"])
    return {
        symbol: max(any_symbol + odds.trust * math.log(max(probability / best, 1e-9)), -odds.most)
        for symbol, probability in enumerate(found["probabilities"], start=1)
    }


def _evidence(resemblance: float, odds: Odds) -> float:
    """Log odds that two drawings are of one thing."""
    return min(max(odds.slope * (resemblance - odds.alike_from), -odds.most), odds.most)


def _answer_chance(answer: int | None, meant: int, odds: Odds) -> float:
    if answer is None or meant == OFF_CARD:
        return 1 / len(SYMBOLS)
    return 1 - odds.slip if answer == meant else odds.slip / (len(SYMBOLS) - 1)
