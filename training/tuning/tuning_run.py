"""One training run: split, fine-tune, test against the model that serves, keep the version, perhaps promote it."""

import hashlib
import importlib.util
import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ladon.datasets.errors import Conflict
from ladon.datasets.installing import install_command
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


def has_pytorch() -> bool:
    return all(importlib.util.find_spec(name) for name in ("torch", "onnx"))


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
    """Always from the shipped model: one that was tuned before may know a writer who is now held back or deleted."""
    from ladon.training.matcher.fine_tune import STEPS, fine_tune
    from ladon.training.tuning.confusion import confusion_picture

    began, models = time.monotonic(), workspace.models
    progress(0, "reading")
    sides = split(labelled_gestures(workspace.gestures))
    learned, trials = by_label(sides.learned), held_back_trials(sides, workspace.library.symbols(), seed)
    if len(learned) < 2 or not trials:
        raise Conflict(
            f"split by {sides.by}, the gestures to learn from and those held back need symbols in common, "
            "and two or more to learn: have everyone draw the same symbols",
            code="no_symbols_in_common",
        )
    version, tuned, checkpoint = models.next_version(), folder / "model.onnx", _checkpoint(folder, sides, seed, steps)
    resumed = checkpoint.exists()

    def learning(done: int, total: int) -> None:
        progress(_LEARNING_SHARE * done / total, "learning")

    tune = partial(fine_tune, version=version, seed=seed, steps=steps or STEPS, checkpoint=checkpoint)
    difference = tune(SHIPPED, learned, tuned, progress=learning)
    old, new = workspace.recogniser.matcher, Matcher.load(tuned)
    examples, deck = examples_in_play(sides.learned, seed), general_trials(learned, seed)
    asked, total = count(1), 2 * (len(trials) + len(deck))

    def testing(given: Iterable[str]) -> Iterator[str]:
        for answer in given:
            progress(_LEARNING_SHARE + (1 - _LEARNING_SHARE) * next(asked) / total, "testing")
            yield answer

    before, after = ([*testing(answers(model, trials, examples))] for model in (old, new))
    held_back = _compared(trials, before, after)
    general = _compared(deck, *([*testing(answers(model, deck, {}))] for model in (old, new)))
    outcome = verdict(held_back, general)
    titles = {
        f"Before ({old.version}): {held_back['before']['errors']} errors": before,
        f"After ({version}): {held_back['after']['errors']} errors": after,
    }
    report = {
        "format": REPORT_FORMAT,
        "version": version,
        "compared_with": old.version,
        "verdict": outcome,
        "promoted": outcome == "better",
        "split": sides.to_json(),
        "held_back": held_back,
        "general": general,
        "export_difference": difference,
        "seed": seed,
        "resumed": resumed,
        "seconds": round(time.monotonic() - began, 1),
    }
    models.add(version, tuned, confusion_picture([trial.label for trial in trials], titles), report)
    if report["promoted"]:
        models.promote(version)
    checkpoint.unlink(missing_ok=True)
    return report


def _compared(trials: list[Trial], before: list[str], after: list[str]) -> Report:
    old, new = ({at for at, trial in enumerate(trials) if trial.label != given[at]} for given in (before, after))
    return {"trials": len(trials), "mended": len(old - new), "broken": len(new - old)} | {
        side: {"errors": len(wrong), "tracker_errors": sum(trials[at].tracked_wrongly for at in wrong)}
        for side, wrong in (("before", old), ("after", new))
    }


def _checkpoint(folder: Path, sides: Split, seed: int, steps: int | None) -> Path:
    """Named after all that the run depends on, so that only the same run resumes it. Others are of no more use."""
    digest = hashlib.sha256(SHIPPED.read_bytes())
    digest.update(repr((seed, steps, [(gesture.id, gesture.verdict) for gesture in sides.learned])).encode())
    path = folder / f"{digest.hexdigest()[:16]}.checkpoint"
    for other in set(folder.glob("*.checkpoint")) - {path}:
        other.unlink()
    return path
