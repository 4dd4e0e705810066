"""What a few examples gain on symbols that the shipped model has not seen, and what fine-tuning adds.

It learns from a test split, so it all happens in a throwaway data folder, and the model goes with it.
"""

import random
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ladon.bench.figures import Figures
from ladon.datasets.cards.card import SYMBOLS_ON_A_CARD, Card, Symbol
from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.episodes import Row, by_group, read_rows
from ladon.datasets.gestures.gesture import Gesture, Verdict
from ladon.datasets.strokes import Strokes
from ladon.models.matcher.matching import Matcher
from ladon.models.matcher.noise import camera_noise
from ladon.referee.workspace import Workspace
from ladon.store.gesture_store import Entry
from ladon.training.tuning import versions
from ladon.training.tuning.trials import Trial, answers
from ladon.training.tuning.tuning_run import Progress, train

EXAMPLES = 5
_MOST_SYMBOLS = 100
"""Whole groups are taken until there are about as many symbols as people would label."""


@dataclass(frozen=True)
class _Symbol:
    """Three sets of writers that share nobody."""

    name: str
    pictures: list[Row]
    examples: list[Row]
    tests: list[Row]


def measure_learning(path: Path, count: int, noise: float, seed: int, steps: int | None, progress: Progress) -> Figures:
    """Cards are clean drawings by one writer. Examples and tested drawings both get camera noise."""
    rng, camera = random.Random(seed), np.random.default_rng(seed)
    groups = _choose_symbols(path, rng)

    def filmed(row: Row) -> Strokes:
        return camera_noise(row.strokes, camera, noise) if noise else row.strokes

    trials = []
    for _ in range(count):
        five = rng.sample(rng.choice(groups), SYMBOLS_ON_A_CARD)
        drawn = rng.choice(five)
        card = Card(tuple(Symbol(symbol.name, rng.choice(symbol.pictures).strokes) for symbol in five))
        trials.append(Trial(card, filmed(rng.choice(drawn.tests)), drawn.name))
    examples = [
        Entry(Gesture(filmed(row), row.writer, Verdict(symbol.name), group=row.group or "all"))
        for symbols in groups
        for symbol in symbols
        for row in symbol.examples
    ]

    figures: Figures = {"symbols": sum(map(len, groups)), "trials": count}
    with (
        tempfile.TemporaryDirectory(prefix="ladon-bench-") as folder,
        Workspace(Path(folder), f"sqlite:///{Path(folder) / 'ladon.db'}") as workspace,  # Never LADON_DB's.
    ):
        figures["errors_at_first"] = _errors(workspace.recogniser.matcher, trials, {}, progress)
        workspace.gestures.add_new(examples)
        names = (symbol.name for symbols in groups for symbol in symbols)
        by_name = {name: [each.strokes for each in workspace.gestures.examples(name, EXAMPLES)] for name in names}
        figures["errors_with_examples"] = _errors(workspace.recogniser.matcher, trials, by_name, progress)
        began, cpu = time.perf_counter(), time.process_time()
        report = train(workspace, seed, steps, progress)
        times = {"training_seconds": time.perf_counter() - began, "training_cpu_seconds": time.process_time() - cpu}
        versions.use(workspace, report["version"])
        figures["errors_tuned_with_examples"] = _errors(workspace.recogniser.matcher, trials, by_name, progress)
        figures["errors_tuned_alone"] = _errors(workspace.recogniser.matcher, trials, {}, progress)
    return {**figures, **times, "report": report}


def _choose_symbols(path: Path, rng: random.Random) -> list[list[_Symbol]]:
    rows = read_rows(path, "test") or read_rows(path)
    writers = sorted({row.writer for row in rows})
    rng.shuffle(writers)
    found = by_group(rows)
    groups: list[list[_Symbol]] = []
    for group in rng.sample(sorted(found), len(found)):
        divided = (_divide(label, drawings, writers, rng) for label, drawings in sorted(found[group].items()))
        symbols = [symbol for symbol in divided if symbol]
        if len(symbols) >= SYMBOLS_ON_A_CARD and (not groups or sum(map(len, [*groups, symbols])) <= _MOST_SYMBOLS):
            groups.append(symbols)
    if not groups:
        raise BadInput(f"{path}: it needs five labels in one group, each drawn by the same {EXAMPLES + 2} writers")
    return groups


def _divide(label: str, drawings: list[Row], writers: list[str], rng: random.Random) -> _Symbol | None:
    """The first five writers each give an example, the next draws the card, and the rest are tested."""
    teachers, artist = writers[:EXAMPLES], writers[EXAMPLES : EXAMPLES + 1]
    given = [[row for row in drawings if row.writer == teacher] for teacher in teachers]
    pictures = [row for row in drawings if row.writer in artist]
    tests = [row for row in drawings if row.writer not in (*teachers, *artist)]
    return _Symbol(label, pictures, [*map(rng.choice, given)], tests) if all([*given, pictures, tests]) else None


def _errors(matcher: Matcher, trials: Sequence[Trial], examples: dict[str, list[Strokes]], progress: Progress) -> int:
    errors = 0
    for number, answer in enumerate(answers(matcher, trials, examples)):
        progress(number / len(trials), "counting errors")
        errors += answer != trials[number].label
    return errors
