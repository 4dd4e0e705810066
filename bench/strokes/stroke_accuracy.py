"""The matcher's report on a stroke file, beside $P's on the same episodes."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from ladon.bench.dollar_p import dollar_p
from ladon.bench.figures import commonest, confusion_lines, percent, rate, sureness, table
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

Progress = Callable[[float], None]
Shares = dict[str, float | None]


@dataclass(frozen=True)
class StrokeReport:
    figures: dict[str, Any]
    speed: Speed
    confusions: Counter[tuple[str, str]]

    def to_json(self) -> dict[str, Any]:
        return self.figures | {"speed": self.speed.to_json(), "confusions": commonest(self.confusions)}

    def to_text(self) -> str:
        found = self.figures
        rows = f"the {found['split']} split" if found["split"] else "all rows"
        head = ["Accuracy, one of five", "Ladon", "$P", "sure", "right when sure", "called a foul"]
        variants = [(VARIANTS[key][0], *map(percent, shares.values())) for key, shares in found["variants"].items()]
        unfair = [(title, percent(found[key])) for key, title in _NEGATIVES.items()]
        parts = [
            f"{found['file']}: {found['episodes']:,} episodes from {rows}, model {found['model']}",
            table(head, variants),
            table(["Drawings that are no fair answer", "Ladon"], unfair),
            self.speed.to_text(),
            confusion_lines(self.confusions),
        ]
        return "\n\n".join(parts)


def evaluate_episodes(
    name: str, split: str | None, trials: Sequence[Episode], matcher: Matcher, seed: int, progress: Progress
) -> StrokeReport:
    rng = np.random.default_rng(abs(seed))
    questions = [Question.of(episode) for episode in trials]
    variants, confusions = {}, Counter[tuple[str, str]]()
    for key, (_, change) in VARIANTS.items():
        asked = [change(question, rng) for question in questions]
        found = [matcher.match(question.card, question.strokes) for question in asked]
        variants[key] = _shares(asked, found)
        for episode, one in zip(trials, found, strict=True):
            if key == "as_drawn" and one.symbol and one.symbol != episode.answer:
                confusions[episode.drawing.label, episode.symbols[one.symbol - 1].label] += 1
        progress(len(variants) / (len(VARIANTS) + 1))
    about: dict[str, Any] = {"file": name, "split": split, "episodes": len(trials), "model": matcher.version}
    about |= {"accuracy": variants["as_drawn"]["accuracy"], "variants": variants}
    unfair = _on_negatives(matcher, trials, rng)
    return StrokeReport(about | unfair, measure_speed(matcher, questions[:TIMED]), confusions)


def _shares(asked: Sequence[Question], found: Sequence[Recognition]) -> Shares:
    ours = sureness([(one.symbol == question.answer, one.sure) for question, one in zip(asked, found, strict=True)])
    baseline = rate(dollar_p(question.clouds(), question.strokes) == question.answer for question in asked)
    return {"accuracy": ours["accuracy"], "dollar_p": baseline, **ours, "fouls": rate(bool(one.fouls) for one in found)}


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
