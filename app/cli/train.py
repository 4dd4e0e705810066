"""``ladon train`` and ``ladon models``; and ``ladon train-matcher``, which trains the shipped matcher from nothing."""

from pathlib import Path
from typing import Annotated

import typer

from ladon.cli.options import JsonOption, SeedOption, StepsOption, train_extra
from ladon.cli.output import print_json, print_result, progress_bar, tell, when
from ladon.cli.providing import MaybeEmpty, Stored
from ladon.cli.root import app, group
from ladon.datasets.data_folder import check_output
from ladon.training.tuning.summary import summary

_INTERRUPTED = 130
_MATCHER_STEPS = 7500

models = group("models", "List the trained models, and choose the one that serves.")


@app.command()
def train(workspace: MaybeEmpty, seed: SeedOption = 0, steps: StepsOption = None, as_json: JsonOption = False) -> None:
    """Fine-tune on the confirmed gestures. The new model takes over only if it is better."""
    from ladon.training.tuning import tuning_run

    try:
        with progress_bar() as show:
            report = tuning_run.train(workspace, seed, steps, show)
    except KeyboardInterrupt:
        tell("Stopped. The same command goes on from the last checkpoint.")
        raise typer.Exit(_INTERRUPTED) from None
    picture = workspace.models.picture(report["version"])
    print_result(as_json, report | {"confusion": str(picture)}, f"{summary(report)}\nConfusion matrices: {picture}")


@models.command("list")
def list_models(workspace: MaybeEmpty, as_json: JsonOption = False) -> None:
    """List the versions, newest first. A star marks the active one."""
    from ladon.store.model_store import SHIPPED

    active, versions = workspace.models.active(), workspace.models.versions()
    if as_json:
        print_json({"active": active, "versions": versions})
        return
    for model in versions:
        tested = model.report["held_back"]
        print(
            f"{'*' if model.version == active else ' '} {model.version:<10}{when(model.created)}  "
            f"errors {tested['before']['errors']} -> {tested['after']['errors']} in {tested['trials']} trials, "
            f"{model.report['verdict'].replace('_', ' ')}"
        )
    print(f"{'*' if active == SHIPPED else ' '} {SHIPPED}")


@models.command("use")
def use_model(
    workspace: Stored, version: Annotated[str, typer.Argument(help="A version from `ladon models list`, or `shipped`.")]
) -> None:
    """Have a version serve, whatever its tests said."""
    from ladon.training.tuning import versions

    versions.use(workspace, version)
    print(f"The active model is {version}.")


@models.command("rollback")
def roll_back(workspace: MaybeEmpty) -> None:
    """Go back to the model that served before."""
    from ladon.training.tuning import versions

    print(f"The active model is {versions.roll_back(workspace)}.")


@app.command("train-matcher")
def train_matcher(
    strokes: Annotated[Path, typer.Argument(metavar="DIR", help="Holds omniglot.jsonl.gz and quickdraw.jsonl.gz.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The ONNX file to write. Its name is its version.")],
    steps: Annotated[int, typer.Option(metavar="N", min=1, help="Batches to learn from.")] = _MATCHER_STEPS,
    seed: SeedOption = 0,
) -> None:
    """Train and calibrate a matcher on the train splits. A stopped run goes on from its checkpoint."""
    check_output(out, *strokes.glob("*.jsonl.gz"))
    with train_extra(), progress_bar() as show:
        from ladon.training.matcher.train_matcher import train

        difference = train(strokes, out, steps, seed, lambda done, total: show(done / total, "Training"))
    print(f"Wrote {out}. Its output is within {difference:.0e} of the trained network's.")
