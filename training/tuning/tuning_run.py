"""One training run: split, fine-tune, test against the model that serves, keep the version, perhaps promote it."""

import hashlib
import importlib.util
import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ladon.datasets.errors import Conflict
from ladon.datasets.installing import install_command
from ladon.datasets.strokes import Strokes
from ladon.models.matcher.encoder import SHIPPED
from ladon.models.matcher.matching import Matcher
from ladon.referee.workspace import Workspace
from ladon.training.tuning.split import Split, labelled_gestures, split
from ladon.training.tuning.trials import Trial, answers, by_label, examples_in_play, general_trials, held_back_trials

Report = dict[str, Any]
Progress = Callable[[float, str], None]
"""Takes the share that is done and the stage: reading, learning or testing. It stops the run by raising."""

REPORT_FORMAT = 1
FEWEST_GESTURES = 10
_LEARNING_SHARE = 0.85
_CHANCE = 1.64
"""Standard deviations: one in twenty models that are just as good is refused."""


@dataclass(frozen=True)
class _Comparison:
    trials: list[Trial]
    before: list[str]
    after: list[str]

    def errors(self, given: list[str]) -> list[Trial]:
        return [trial for trial, answer in zip(self.trials, given, strict=True) if trial.label != answer]

    def to_json(self) -> dict[str, Any]:
        sides = {"before": self.errors(self.before), "after": self.errors(self.after)}
        right = [
            (t.label == old, t.label == new) for t, old, new in zip(self.trials, self.before, self.after, strict=True)
        ]
        return {"trials": len(right), "mended": right.count((False, True)), "broken": right.count((True, False))} | {
            side: {"errors": len(wrong), "tracker_errors": sum(trial.tracked_wrongly for trial in wrong)}
            for side, wrong in sides.items()
        }


def has_pytorch() -> bool:
    return all(importlib.util.find_spec(name) for name in ("torch", "onnx", "filelock", "matplotlib"))


def check_ready(workspace: Workspace) -> None:
    """What can be told at once, before minutes are spent."""
    store = workspace.gestures
    confirmed, symbols = store.total().confirmed, sum(bool(tally.confirmed) for tally in store.tallies("label"))
    if confirmed < FEWEST_GESTURES or symbols < 2:
        raise Conflict(
            f"training needs at least {FEWEST_GESTURES} confirmed gestures of two symbols or more, "
            f"and there are {confirmed} of {symbols}; `ladon label` collects them",
            code="too_few_gestures",
        )
    if not has_pytorch():
        raise Conflict(
            f"training needs PyTorch: run `{install_command('train')}`. Confirmed examples already help without it"
        )


def train(
    workspace: Workspace, seed: int = 0, steps: int | None = None, progress: Progress = lambda *_: None
) -> Report:
    """A run that was stopped goes on from its checkpoint, if the gestures, seed and steps are the same."""
    check_ready(workspace)
    from filelock import FileLock, Timeout

    folder = workspace.data_dir / "training"
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / "lock", timeout=0):
            return _train(workspace, folder, seed, steps, progress)
    except Timeout:
        raise Conflict(f"training is already under way in {workspace.data_dir}", code="training_under_way") from None


def verdict(held_back: Mapping[str, Any], general: Mapping[str, Any]) -> str:
    """Only ``better`` takes over."""
    if held_back["after"]["errors"] >= held_back["before"]["errors"]:
        return "not_better"
    # Any change flips a few borderline trials each way. A sign test tells a loss from that.
    broken, mended = general["broken"], general["mended"]
    return "worse_on_general" if broken - mended > _CHANCE * math.sqrt(broken + mended) else "better"


def _train(workspace: Workspace, folder: Path, seed: int, steps: int | None, progress: Progress) -> Report:
    from ladon.training.tuning.confusion import confusion_picture

    began = time.monotonic()
    progress(0, "reading")
    sides = split(labelled_gestures(workspace.gestures))
    trials = held_back_trials(sides, workspace.library.symbols(), seed)
    _check_testable(sides, trials)
    models = workspace.models
    version, model_file, checkpoint = (
        models.next_version(),
        folder / "model.onnx",
        _checkpoint(folder, sides, seed, steps),
    )
    resumed = checkpoint.exists()
    difference = _fine_tune(sides, model_file, version, seed, steps, checkpoint, progress)

    old, new = workspace.recogniser.matcher, Matcher.load(model_file)
    held_back, general = _test(old, new, sides, trials, seed, progress)
    outcome = verdict(held_back.to_json(), general.to_json())
    titles = {
        f"Before ({old.version}): {len(held_back.errors(held_back.before))} errors": held_back.before,
        f"After ({version}): {len(held_back.errors(held_back.after))} errors": held_back.after,
    }
    picture = confusion_picture([trial.label for trial in trials], titles)
    report = {
        "format": REPORT_FORMAT,
        "version": version,
        "compared_with": old.version,
        "verdict": outcome,
        "promoted": outcome == "better",
        "split": sides.to_json(),
        "held_back": held_back.to_json(),
        "general": general.to_json(),
        "export_difference": difference,
        "seed": seed,
        "resumed": resumed,
        "seconds": round(time.monotonic() - began, 1),
    }
    models.add(version, model_file, picture, report)
    if report["promoted"]:
        models.promote(version)
    checkpoint.unlink(missing_ok=True)
    return report


def _check_testable(sides: Split, trials: Sequence[Trial]) -> None:
    if len({gesture.label for gesture in sides.learned}) < 2 or not trials:
        raise Conflict(
            f"split by {sides.by}, the gestures to learn from and those held back need symbols in common, "
            "and two or more to learn: have everyone draw the same symbols",
            code="no_symbols_in_common",
        )


def _checkpoint(folder: Path, sides: Split, seed: int, steps: int | None) -> Path:
    """Named after all that the run depends on, so that only the same run resumes it. Others are of no more use."""
    digest = hashlib.sha256(SHIPPED.read_bytes())
    digest.update(repr((seed, steps, [(gesture.id, gesture.verdict) for gesture in sides.learned])).encode())
    path = folder / f"{digest.hexdigest()[:16]}.checkpoint"
    for other in set(folder.glob("*.checkpoint")) - {path}:
        other.unlink()
    return path


def _fine_tune(
    sides: Split, out: Path, version: str, seed: int, steps: int | None, checkpoint: Path, progress: Progress
) -> float:
    """Always from the shipped model: one that was tuned before may know a writer who is now held back or deleted."""
    from ladon.training.matcher.fine_tune import fine_tune

    def report(done: int, total: int) -> None:
        progress(_LEARNING_SHARE * done / total, "learning")

    length = {} if steps is None else {"steps": steps}
    examples = by_label(sides.learned)
    return fine_tune(
        SHIPPED, examples, out, version=version, seed=seed, checkpoint=checkpoint, progress=report, **length
    )


def _test(
    old: Matcher, new: Matcher, sides: Split, trials: list[Trial], seed: int, progress: Progress
) -> tuple[_Comparison, _Comparison]:
    examples = examples_in_play(sides.learned, seed)
    general = general_trials(examples.keys(), seed)
    total, done = 2 * (len(trials) + len(general)), 0

    def ask(matcher: Matcher, asked: list[Trial], known: Mapping[str, Sequence[Strokes]]) -> list[str]:
        nonlocal done
        given = []
        for answer in answers(matcher, asked, known):
            given.append(answer)
            done += 1
            progress(_LEARNING_SHARE + (1 - _LEARNING_SHARE) * done / total, "testing")
        return given

    return (
        _Comparison(trials, ask(old, trials, examples), ask(new, trials, examples)),
        _Comparison(general, ask(old, general, {}), ask(new, general, {})),
    )
