"""Accuracy on people's own gestures, from any files or from the store, with the examples that they confirmed.

A drawing is never helped by an example from its own writer, so the figure is what a newcomer to the table would get.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, zip_longest
from typing import Any

from ladon.bench.figures import commonest, percent, rate, sureness, table
from ladon.bench.strokes.stroke_accuracy import StrokeReport, evaluate_episodes
from ladon.bench.strokes.variants import Question
from ladon.datasets.cards.deck import DECK_NAME
from ladon.datasets.errors import BadInput, errors_within
from ladon.datasets.gestures.episodes import Episode, Row, can_be_dealt, episodes, of_split
from ladon.datasets.gestures.gesture import UNKNOWN_WRITER, Gesture
from ladon.datasets.strokes import Strokes
from ladon.models.matcher.matching import Matcher
from ladon.referee.active_model import EXAMPLES_OF_A_SYMBOL

Examples = Callable[[str], Sequence[Gesture]]
"""The confirmed gestures with a label."""

WRITERS_SHOWN = 20

_NO_WRITERS = (
    "No symbol was drawn by enough different writers, so each drawing counts as one. "
    "Expect less from a person whom it has not seen."
)
_FEW_DRAWINGS = "There are few drawings of each symbol, so the episodes repeat them, and the figures are rough."


@dataclass(frozen=True)
class Answer:
    writer: str
    drawn: str
    read: str | None
    sure: bool
    right_alone: bool
    """With no examples."""

    @property
    def right(self) -> bool:
        return self.read == self.drawn


@dataclass(frozen=True)
class GestureReport:
    alone: StrokeReport
    answers: list[Answer]
    examples: int
    """How many different ones were used."""
    remarks: list[str]

    def to_json(self) -> dict[str, Any]:
        """``accuracy`` is with the examples, as in a game. The variants are the model's alone."""
        confusions = Counter((each.drawn, each.read) for each in self.answers if each.read and not each.right)
        return {
            **self.alone.to_json(),
            **_figures(self.answers),
            "confusions": commonest(confusions),
            "examples": self.examples,
            "writers": [{"writer": name, "episodes": len(own), **_figures(own)} for name, own in self._by_writer()],
            "remarks": self.remarks,
        }

    def to_text(self) -> str:
        writers = self._by_writer()
        columns = {"right": "accuracy", "with none": "accuracy_without_examples", "sure": "sure"}
        if not self.examples:
            del columns["with none"]
        head = ["With the examples" if self.examples else "By writer", "episodes", *columns]
        rows = [
            (name, len(own), *(percent(_figures(own)[figure]) for figure in columns.values()))
            for name, own in [("all", self.answers), *writers[:WRITERS_SHOWN]]
        ]
        used = f"The tables above are the model's alone. Below, it has {self.examples:,} confirmed examples."
        more = f"The {WRITERS_SHOWN} who were read worst are shown; --json has all {len(writers):,}."
        parts = used * bool(self.examples), table(head, rows), more * (len(writers) > WRITERS_SHOWN)
        return "\n\n".join(filter(None, [self.alone.to_text(), *parts, *self.remarks]))

    def _by_writer(self) -> list[tuple[str, list[Answer]]]:
        """Those who were read worst come first."""
        by_writer = defaultdict(list)
        for answer in self.answers:
            by_writer[answer.writer].append(answer)
        return sorted(by_writer.items(), key=lambda pair: (sum(a.right for a in pair[1]) / len(pair[1]), pair[0]))


def rows_of(gestures: Iterable[Gesture]) -> list[Row]:
    """The confirmed ones."""
    confirmed = (gesture for gesture in gestures if gesture.state == "confirmed")
    return [Row(str(each.label), each.writer, each.group, each.split, each.strokes) for each in confirmed]


def evaluate_gestures(
    name: str,
    rows: Sequence[Row],
    matcher: Matcher,
    examples: Examples = lambda label: (),
    *,
    count: int = 1000,
    seed: int = 1,
    split: str | None = None,
    progress: Callable[[float], None] = lambda done: None,
) -> GestureReport:
    """With no ``split``, it takes ``test`` if there is one, and else every row."""
    split, rows = of_split(rows, name, split)
    with errors_within(name):
        trials, remarks = _episodes(rows, count, seed)
    alone = evaluate_episodes(name, split, trials, matcher, seed=seed, progress=lambda done: progress(0.9 * done))
    helping = _Helping(examples, by_writer=_NO_WRITERS not in remarks)
    answers = []
    for episode in trials:
        question, given = Question.of(episode), helping.for_episode(episode)
        found = unhelped = matcher.match(question.card, question.strokes)
        if given:
            found = matcher.match(question.card, question.strokes, examples=given)
        read = episode.symbols[found.symbol - 1].label if found.symbol else None
        writer = episode.drawing.writer.partition("\0")[0]
        answers.append(Answer(writer, episode.drawing.label, read, found.sure, unhelped.symbol == episode.answer))
        progress(0.9 + 0.1 * len(answers) / len(trials))
    return GestureReport(alone, answers, len(helping.used), remarks)


def _episodes(rows: Sequence[Row], count: int, seed: int) -> tuple[list[Episode], list[str]]:
    """By the usual method if the rows allow it, and else as nearly as they do, with a remark that says how."""
    if can_be_dealt(rows):
        return list(episodes(rows, count, seed)), []
    if can_be_dealt(rows, fewest=2):
        return list(episodes(rows, count, seed, fewest=2)), [_FEW_DRAWINGS]
    apart = [replace(row, writer=f"{row.writer}\0{number}") for number, row in enumerate(rows)]
    if not can_be_dealt(apart, fewest=2):
        labels = sum(drawings > 1 for drawings in Counter(row.label for row in rows).values())
        raise BadInput(f"a card needs five labels in one group, each drawn at least twice, and this has {labels}")
    return list(episodes(apart, count, seed, fewest=2)), [_NO_WRITERS, *[_FEW_DRAWINGS] * (not can_be_dealt(apart))]


class _Helping:
    """The examples that a drawing may be helped by: not its own writer's, and never itself."""

    def __init__(self, examples: Examples, by_writer: bool) -> None:
        self.used: set[int] = set()
        self._by_writer = by_writer
        self._of = cache(
            lambda label: [(each.writer, each.strokes) for each in examples(label) or examples(f"{DECK_NAME}/{label}")]
        )
        self._chosen: dict[tuple[str, str | None], list[Strokes]] = {}

    def for_episode(self, episode: Episode) -> dict[str, list[Strokes]]:
        drawing, given = episode.drawing, {}
        writer = drawing.writer if self._by_writer and drawing.writer != UNKNOWN_WRITER else None
        for label in (row.label for row in episode.symbols):
            chosen = self._without(label, writer)
            if drawing.strokes in chosen:
                chosen = [strokes for strokes in chosen if strokes != drawing.strokes]
            if chosen:
                given[label] = chosen
                self.used.update(map(id, chosen))
        return given

    def _without(self, label: str, writer: str | None) -> list[Strokes]:
        """From each writer in turn, as in a game. The matcher caches by the list, so it stays the same one."""
        known = self._of(label)
        writer = writer if any(who == writer for who, _ in known) else None
        if (label, writer) not in self._chosen:
            by_writer = defaultdict(list)
            for who, strokes in reversed(known):
                if who != writer:
                    by_writer[who].append(strokes)
            in_turn = filter(None, chain.from_iterable(zip_longest(*by_writer.values())))
            self._chosen[label, writer] = list(in_turn)[:EXAMPLES_OF_A_SYMBOL]
        return self._chosen[label, writer]


def _figures(answers: Sequence[Answer]) -> dict[str, float | None]:
    alone = rate(answer.right_alone for answer in answers)
    return sureness([(answer.right, answer.sure) for answer in answers]) | {"accuracy_without_examples": alone}
