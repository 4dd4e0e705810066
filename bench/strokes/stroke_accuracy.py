"""The matcher's report on a stroke file, beside $P's on the same episodes."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from ladon.bench.dollar_p import cloud, dollar_p
from ladon.bench.figures import commonest, confusion_lines, percent, rate, share, table
from ladon.bench.strokes.matcher_speed import Speed, measure_speed
from ladon.bench.strokes.variants import VARIANTS, Question
from ladon.datasets.gestures.episodes import Episode
from ladon.models.matcher import negatives
from ladon.models.matcher.matching import Matcher
from ladon.models.recognition import Recognition

TIMED = 300

_NEGATIVES = {
    "off_card_sure": "Sure of a symbol that is not on the card",
    "scribble_sure": "Sure of a scribble",
    "restart_flagged": "Restarts flagged (composed from these strokes)",
    "code_flagged": "Codes flagged (our own digits, bent)",
}

Shares = dict[str, float | None]


@dataclass(frozen=True)
class StrokeReport:
    file: str
    split: str | None
    episodes: int
    model: str
    variants: dict[str, Shares]
    negatives: Shares
    speed: Speed
    confusions: Counter[tuple[str, str]]

    def to_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "split": self.split,
            "episodes": self.episodes,
            "model": self.model,
            "accuracy": self.variants["as_drawn"]["accuracy"],
            "variants": self.variants,
            **self.negatives,
            "speed": self.speed.to_json(),
            "confusions": commonest(self.confusions),
        }

    def to_text(self) -> str:
        rows = f"the {self.split} split" if self.split else "all rows"
        head = ["Accuracy, one of five", "Ladon", "$P", "sure", "right when sure", "called a foul"]
        variants = [(VARIANTS[key][0], *map(percent, shares.values())) for key, shares in self.variants.items()]
        unfair = [(_NEGATIVES[key], percent(value)) for key, value in self.negatives.items()]
        parts = [
            f"{self.file}: {self.episodes:,} episodes from {rows}, model {self.model}",
            table(head, variants),
            table(["Drawings that are no fair answer", "Ladon"], unfair),
            self.speed.to_text(),
            confusion_lines(self.confusions),
        ]
        return "\n\n".join(parts)


def evaluate_episodes(
    name: str,
    split: str | None,
    trials: Sequence[Episode],
    matcher: Matcher,
    *,
    seed: int = 1,
    progress: Callable[[float], None] = lambda done: None,
) -> StrokeReport:
    rng = np.random.default_rng(abs(seed))
    questions = [Question.of(episode) for episode in trials]
    variants, confusions = {}, Counter[tuple[str, str]]()
    for key, (_, change) in VARIANTS.items():
        asked = [change(question, rng) for question in questions]
        found = [matcher.match(question.card, question.strokes) for question in asked]
        variants[key] = _shares(asked, found)
        if key == "as_drawn":
            confusions = _confusions(trials, found)
        progress(len(variants) / (len(VARIANTS) + 1))
    unfair = _on_negatives(matcher, trials, rng)
    speed = measure_speed(matcher, questions[:TIMED])
    progress(1)
    return StrokeReport(name, split, len(trials), matcher.version, variants, unfair, speed, confusions)


def _shares(asked: Sequence[Question], found: Sequence[Recognition]) -> Shares:
    right = [recognition.symbol == question.answer for question, recognition in zip(asked, found, strict=True)]
    sure = [is_right for is_right, recognition in zip(right, found, strict=True) if recognition.sure]
    baseline = [
        dollar_p([cloud(symbol.strokes) for symbol in question.card.symbols], question.strokes) == question.answer
        for question in asked
    ]
    return {
        "accuracy": rate(right),
        "dollar_p": rate(baseline),
        "sure": share(len(sure), len(found)),
        "right_when_sure": rate(sure),
        "fouls": rate([bool(recognition.fouls) for recognition in found]),
    }


def _confusions(trials: Sequence[Episode], found: Sequence[Recognition]) -> Counter[tuple[str, str]]:
    return Counter(
        (episode.drawing.label, episode.symbols[recognition.symbol - 1].label)
        for episode, recognition in zip(trials, found, strict=True)
        if recognition.symbol and recognition.symbol != episode.answer
    )


def _on_negatives(matcher: Matcher, trials: Sequence[Episode], rng: Generator) -> Shares:
    outcomes: dict[str, list[bool]] = {key: [] for key in _NEGATIVES}
    for episode in trials:
        card, drawing = Question.of(episode).card, episode.drawing.strokes
        given_up = drawing if rng.random() < 0.5 else episode.symbols[rng.integers(5)].strokes
        begun_again = matcher.match(card, negatives.restart(given_up, drawing, rng))
        outcomes["restart_flagged"].append("restart" in begun_again.fouls)
        outcomes["code_flagged"].append("code" in matcher.match(card, negatives.code(rng)).fouls)
        outcomes["scribble_sure"].append(matcher.match(card, negatives.scribble(rng)).sure)
        if episode.stranger:
            outcomes["off_card_sure"].append(matcher.match(card, episode.stranger.strokes).sure)
    return {key: rate(flags) for key, flags in outcomes.items()}
