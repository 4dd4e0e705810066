"""The time for one recognition, beside $P's on the same drawings."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ladon.bench.dollar_p import dollar_p
from ladon.bench.figures import table
from ladon.bench.strokes.variants import Question
from ladon.datasets.cards.library import CardLibrary
from ladon.models.matcher.matching import Matcher
from ladon.models.matcher.noise import camera_noise


@dataclass(frozen=True)
class Speed:
    """Mean milliseconds of CPU time. Each recogniser has prepared a known card beforehand."""

    drawings: int
    ladon_ms: float
    dollar_p_ms: float

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "ratio": round(self.ladon_ms / self.dollar_p_ms, 2)}

    def to_text(self) -> str:
        row = ("With a known card", f"{self.ladon_ms:.2f}", f"{self.dollar_p_ms:.2f}", self.to_json()["ratio"])
        return table(["CPU time for one recognition", "Ladon, ms", "$P, ms", "ratio"], [row])


def measure_speed(matcher: Matcher, questions: Sequence[Question]) -> Speed:
    """The two take turns, so that whatever else the machine is doing slows both alike."""
    ours = theirs = 0.0
    for question in questions:
        clouds = question.clouds()
        matcher.match(question.card, question.card.symbols[0].strokes)
        began = time.process_time()
        matcher.match(question.card, question.strokes)
        between = time.process_time()
        dollar_p(clouds, question.strokes)
        ours, theirs = ours + between - began, theirs + time.process_time() - between
    return Speed(len(questions), round(1000 * ours / len(questions), 3), round(1000 * theirs / len(questions), 3))


def deck_questions(count: int) -> list[Question]:
    """Our own cards, each with one of its symbols as a camera would see it."""
    rng = np.random.default_rng(0)
    cards = CardLibrary(None).cards()
    picks = ((cards[rng.integers(len(cards))], int(rng.integers(5))) for _ in range(count))
    return [Question(card, camera_noise(card.symbols[index].strokes, rng), index + 1) for card, index in picks]
