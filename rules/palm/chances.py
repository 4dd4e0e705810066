"""The chance of each thing that may have happened in a round, from its drawings and answers.

Each player *means* something: a symbol of the card, or some other shape. They mean what the player before them did,
unless their link breaks or the shape begins to drift. The camera may garble any link, and an answer may be a slip.
That is a hidden Markov model, and the forward-backward algorithm gives its posterior.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ladon.rules.palm.aids import Recognition, Resemblance
from ladon.rules.palm.state import SYMBOLS

OFF_CARD = 0
_BINDING = 0.005
"""What is left of the doubt about a reading that binds."""


@dataclass(frozen=True)
class LinkEvidence:
    """All that is known of one player's link."""

    recognition: Recognition | None
    """None for the last player of a second attempt, who only answers."""
    resemblance: Resemblance | None
    answer: int | None
    standing: Literal["evidence", "binding", "overruled"] = "evidence"
    """Of the camera's reading. It binds where it is the player's answer and earns or loses stars, until overruled."""

    @property
    def sure_of(self) -> int | None:
        """The symbol that the camera is sure of, unless the table has said otherwise."""
        found = self.recognition
        return found["symbol"] if found and found["sure"] and self.standing != "overruled" else None


@dataclass(frozen=True)
class Odds:
    """What is believed before a round is seen. docs/verdict.md says how these were chosen."""

    breaks: float = 0.03
    """That a link is the first to break."""
    breaks_again: float = 0.01
    off_card: float = 0.6
    """That a break is to a shape that is not on the card."""
    drifts: float = 0.002
    """That a link is the first of a drift: a shape between symbols, made with the motion of the one before."""
    settles: float = 0.9
    """That the link after such a shape is a symbol of the card again."""
    garbled: float = 0.015
    """That the camera's picture of a link says nothing of what was meant."""
    mistaken: float = 0.002
    """That a garbled picture looks like one given symbol."""
    slip: float = 0.08
    """That an answer is not what its player meant."""
    misfelt: float = 0.75
    """That a player who broke the chain answers with what they drew, and not with what was drawn on them."""
    alike_from: float = 0.48
    """The resemblance that speaks neither for two drawings being of one thing nor against it."""
    slope: float = 11.0
    """Log odds for each unit of resemblance, up to ``most``."""
    most: float = 4.0
    trust: float = 1.1
    """The power to which the recogniser's probabilities are raised."""
    copying: float = 0.65
    """The weight of the drawing before, beside that of the card's symbol."""
    unlike_card: float = 0.95
    """The weight of a drawing's likeness to the card, against its being some other shape."""
    motion: float = 0.7
    """In a drift: the weight of the finger's motion, beside that of the shape."""
    leeway: tuple[float, float] = (0.06, 0.36)
    """In a drift: the resemblance that is forgiven to the link just before, and to one further back."""
    binds_from: float = 0.68
    """Below this resemblance, which most sure misreadings are, a binding reading is doubted like any other."""


class Chances(NamedTuple):
    first_break: list[float]
    """For each link: that the chain was whole up to it, and broke there."""
    changed: list[float]
    """For each link: that it broke, or began a drift."""
    drift: float
    """That a drift began before any link broke."""
    off_card: float
    """That the very first drawing was of nothing on the card."""


class _Meaning(NamedTuple):
    symbol: int
    course: Literal["whole", "broken", "drifting"]
    """What befell the chain first."""
    last_seen: int | None
    """The latest link that was a true picture of it."""


class _Step(NamedTuple):
    before: _Meaning
    after: _Meaning
    breaks: bool
    weight: float


def chances(links: Sequence[LinkEvidence], die: int, odds: Odds) -> Chances:
    """``links`` are the players' in the order of the ring, the first player's first."""
    reaching = [{_Meaning(die, "whole", None): 1.0}]
    steps = []
    for place, link in enumerate(links):
        steps.append(list(_steps(reaching[-1], place, link, odds)))
        reached: defaultdict[_Meaning, float] = defaultdict(float)
        for step in steps[-1]:
            reached[step.after] += reaching[-1][step.before] * step.weight
        reaching.append(reached)

    total = sum(reaching[-1].values())
    first_break, changed, drift, off_card = [0.0] * len(links), [0.0] * len(links), 0.0, 0.0
    onward = dict.fromkeys(reaching[-1], 1.0)
    for place in reversed(range(len(links))):
        from_here: defaultdict[_Meaning, float] = defaultdict(float)
        for before, after, breaks, weight in steps[place]:
            from_here[before] += (rest := weight * onward[after])
            if breaks or before.course != after.course:
                changed[place] += (chance := reaching[place][before] * rest / total)
                first_break[place] += chance * (breaks and before.course == "whole")
                drift += chance * (not breaks)
                off_card += chance * (place == 0 and after.symbol == OFF_CARD)
        onward = from_here
    return Chances(first_break, changed, drift, off_card)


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
        to_card, copied = looks_like.get(meaning.symbol), _copy_evidence(seen, meaning, odds)
        if copied is None:
            evidence = to_card or 0.0
        elif to_card is None:
            evidence = copied - odds.unlike_card * max(0, *looks_like.values())
        else:
            evidence = odds.copying * copied + (1 - odds.copying) * to_card
        yield meaning, garbled
        yield _Meaning(meaning.symbol, meaning.course, place), (1 - odds.garbled) * math.exp(evidence)

    fresh = {
        course: {symbol: list(pictures(_Meaning(symbol, course, None))) for symbol in answers}
        for course in ("broken", "drifting")
    }
    for before in meanings:
        breaks = odds.breaks if before.course == "whole" else odds.breaks_again
        for meant, chance in _without_a_break(before, link, odds):
            for after, weight in pictures(meant):
                yield _Step(before, after, False, (1 - breaks) * chance * answers[meant.symbol] * weight)
        for symbol, ways in fresh["drifting" if before.course == "drifting" else "broken"].items():
            if symbol == before.symbol != OFF_CARD:
                continue
            target = odds.off_card if symbol == OFF_CARD else (1 - odds.off_card) / (len(SYMBOLS) - 1)
            answered = odds.misfelt * answers[symbol] + (1 - odds.misfelt) * answers[before.symbol]
            for after, weight in ways:
                yield _Step(before, after, True, breaks * target * answered * weight)


def _without_a_break(before: _Meaning, link: LinkEvidence, odds: Odds) -> list[tuple[_Meaning, float]]:
    """What the next player may mean while they copy what they felt, with its odds. No drift begins with a leap."""
    may_drift = odds.drifts and before.course == "whole" and before.last_seen is not None
    if may_drift and link.sure_of in (None, before.symbol):
        return [(before, 1.0), (_Meaning(OFF_CARD, "drifting", before.last_seen), odds.drifts)]
    if before.course == "drifting" and before.symbol == OFF_CARD:
        settled = ((before._replace(symbol=symbol), odds.settles / len(SYMBOLS)) for symbol in SYMBOLS)
        return [(before, 1 - odds.settles), *settled]
    return [(before, 1.0)]


def _copy_evidence(seen: Resemblance, meaning: _Meaning, odds: Odds) -> float | None:
    """Log odds that a drawing is a copy of the last true picture. In a drift, the motion outlasts the shape."""
    if meaning.last_seen is None or (shape := seen["earlier"][meaning.last_seen]) is None:
        return None
    if meaning.course != "drifting":
        return _evidence(shape, odds)
    motion, further_back = seen["motion"][meaning.last_seen] or 0.0, meaning.last_seen < len(seen["earlier"]) - 1
    return _evidence(odds.motion * motion + (1 - odds.motion) * shape + odds.leeway[further_back], odds)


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
