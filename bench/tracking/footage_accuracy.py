"""Accuracy on real videos that are labelled only by their names, each tried against many seeded cards.

``star_07.mp4`` shows a star. A video whose name starts with no symbol's label is taken to show no drawing at all.
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ladon.bench.dollar_p import cloud, dollar_p
from ladon.bench.figures import commonest, confusion_lines, percent, share, table
from ladon.datasets.cards.card import SYMBOLS_ON_A_CARD, Card, Symbol
from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.episodes import Row, read_rows
from ladon.referee.found_drawings import DrawingFinder
from ladon.referee.recogniser import Recogniser
from ladon.vision.drawing import Drawing, Surface
from ladon.vision.frames.sources import open_frames

CARDS = 100
_SYNONYMS = {"tick": "check", "check": "tick"}

Examples = Mapping[str, Sequence[Row]]


@dataclass(frozen=True)
class Drawn:
    """A video of a symbol, and on how many of its cards each thing happened."""

    file: str
    label: str
    drawings: int
    right: int
    baseline_right: int
    sure: int
    sure_and_right: int


@dataclass(frozen=True)
class NotDrawn:
    """A video of no drawing, watched for one surface."""

    file: str
    surface: Surface
    drawings: int
    sure: int
    """Cards against which one of the made-up drawings was ``sure``."""


@dataclass(frozen=True)
class FootageReport:
    model: str
    cards: int
    drawn: list[Drawn]
    not_drawn: list[NotDrawn]
    confusions: Counter[tuple[str, str]]

    def to_json(self) -> dict[str, Any]:
        trials, sure = self.cards * len(self.drawn), sum(video.sure for video in self.drawn)
        return {
            "kind": "footage",
            "model": self.model,
            "cards": self.cards,
            "videos": len(self.drawn),
            "videos_right": sum(2 * video.right > self.cards for video in self.drawn),
            "accuracy": share(sum(video.right for video in self.drawn), trials),
            "dollar_p": share(sum(video.baseline_right for video in self.drawn), trials),
            "sure": share(sure, trials),
            "accuracy_when_sure": share(sum(video.sure_and_right for video in self.drawn), sure),
            "confusions": commonest(self.confusions),
            "drawn": [asdict(video) for video in self.drawn],
            "falsely_sure": len({video.file for video in self.not_drawn if video.sure}),
            "not_drawn": [asdict(video) for video in self.not_drawn],
        }

    def to_text(self) -> str:
        figures = self.to_json()
        parts = [f"Each video against {self.cards} cards, model {self.model}"]
        if self.drawn:
            rows = [(one.file, one.drawings, one.right, one.baseline_right, one.sure) for one in self.drawn]
            parts += [
                table(["Videos of a symbol", "drawings", "right", "$P right", "sure"], rows),
                f"Right on most cards: {figures['videos_right']} of {figures['videos']} videos. "
                f"Right: {percent(figures['accuracy'])}; $P: {percent(figures['dollar_p'])}. "
                f"Sure: {percent(figures['sure'])}, and right when sure: {percent(figures['accuracy_when_sure'])}.",
                confusion_lines(self.confusions),
            ]
        if self.not_drawn:
            others = [(one.file, one.surface, one.drawings, one.sure) for one in self.not_drawn]
            videos = len({one.file for one in self.not_drawn})
            parts += [
                table(["Videos of no drawing", "surface", "made up", "cards sure"], others),
                f"Sure of a made-up drawing: {figures['falsely_sure']} of {videos} videos.",
            ]
        return "\n\n".join(parts)


def read_examples(stroke_file: Path, split: str | None = None) -> Examples:
    examples: dict[str, list[Row]] = {}
    for row in read_rows(stroke_file, split):
        examples.setdefault(row.label, []).append(row)
    if len(examples) < SYMBOLS_ON_A_CARD:
        raise BadInput(f"{stroke_file}: a card needs five labels, and this file has {len(examples)}")
    return examples


def label_of(video: Path, labels: Iterable[str]) -> str | None:
    """The longest label that the file's name starts with, as a whole word."""
    spellings = {label.rpartition("/")[2].casefold(): label for label in labels}
    spellings = {_SYNONYMS[word]: label for word, label in spellings.items() if word in _SYNONYMS} | spellings
    stem = video.stem.casefold()
    fitting = [word for word in spellings if stem.startswith(word) and not stem[len(word) :][:1].isalpha()]
    return spellings[max(fitting, key=len)] if fitting else None


def seeded_cards(examples: Examples, label: str | None, count: int, seed: int) -> Iterator[Card]:
    """Cards of five labels with one random example each. ``label``, if there is one, is somewhere on every card."""
    rng = random.Random(seed)
    for _ in range(count):
        five = rng.sample(sorted(examples), SYMBOLS_ON_A_CARD)
        if label is not None and label not in five:
            five[rng.randrange(SYMBOLS_ON_A_CARD)] = label
        yield Card(tuple(Symbol(name, rng.choice(examples[name]).strokes) for name in five))


def evaluate_footage(
    videos: Iterable[Path],
    examples: Examples,
    recogniser: Recogniser,
    *,
    surface: Surface | None = None,
    mirror: bool | None = None,
    count: int = CARDS,
    seed: int = 1,
) -> FootageReport:
    """With no ``surface``, a symbol is looked for on a palm, and a video of no drawing is watched both ways."""
    report = FootageReport(recogniser.matcher.version, count, [], [], Counter())
    surfaces: list[Surface] = [surface] if surface else ["palm", "air"]
    for video in videos:
        label = label_of(video, examples)
        cards = list(seeded_cards(examples, label, count, seed))
        if label is None:
            report.not_drawn.extend(_judge_no_drawing(video, cards, recogniser, each, mirror) for each in surfaces)
            continue
        with open_frames(video) as frames:
            drawing, drawings = DrawingFinder(frames, surfaces[0], mirror).longest()
        trials = [_trial(drawing, card, recogniser) for card in cards]
        report.confusions.update((label, read) for read, _, _ in trials if read != label)
        marks = ((read == label, baseline == label, sure, sure and read == label) for read, baseline, sure in trials)
        report.drawn.append(Drawn(video.name, label, drawings, *map(sum, zip(*marks, strict=True))))
    return report


def _trial(drawing: Drawing | None, card: Card, recogniser: Recogniser) -> tuple[str, str, bool]:
    """What we read, what $P reads, and whether we are sure."""
    if drawing is None:
        return "nothing", "nothing", False
    names = ["nothing", *(str(symbol.name) for symbol in card.symbols)]
    found = recogniser.recognize_drawing(card, drawing)
    baseline = dollar_p([cloud(symbol.strokes) for symbol in card.symbols], drawing.strokes)
    return names[found.symbol or 0], names[baseline], found.sure


def _judge_no_drawing(
    video: Path, cards: list[Card], recogniser: Recogniser, surface: Surface, mirror: bool | None
) -> NotDrawn:
    with open_frames(video) as frames:
        drawings = list(DrawingFinder(frames, surface, mirror))
    sure = sum(any(recogniser.recognize_drawing(card, drawing).sure for drawing in drawings) for card in cards)
    return NotDrawn(video.name, surface, len(drawings), sure)
