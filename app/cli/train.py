"""``ladon train``, ``ladon models``, and the benchmarks of labelling."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from ladon.cli.options import DataOption, DbOption, JsonOption, workspace_of
from ladon.cli.output import print_json, print_result, progress_bar, tell
from ladon.cli.root import app, bench, group
from ladon.training.tuning.summary import summary

SeedOption = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="The same seed gives the same result.")]
StepsOption = Annotated[int | None, typer.Option(min=1, help="How long to train. [default: a few minutes' worth]")]

_INTERRUPTED = 130

models = group("models", "List the trained models, and choose the one that serves.")


@app.command()
def train(
    seed: SeedOption = 0,
    steps: StepsOption = None,
    data: DataOption = None,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fine-tune on the confirmed gestures. The new model takes over only if it is better."""
    from ladon.training.tuning import tuning_run

    with workspace_of(data, db, "empty") as workspace:
        try:
            with progress_bar() as show:
                report = tuning_run.train(workspace, seed, steps, show)
        except KeyboardInterrupt:
            tell("Stopped. The same command goes on from the last checkpoint.")
            raise typer.Exit(_INTERRUPTED) from None
        picture = workspace.models.picture(report["version"])
    print_result(
        as_json, report | {"confusion": str(picture)}, f"{summary(report)}\nThe confusion matrices are in {picture}"
    )


@models.command("list")
def list_models(data: DataOption = None, db: DbOption = None, as_json: JsonOption = False) -> None:
    """List the versions, newest first. A star marks the active one."""
    from ladon.store.model_store import SHIPPED

    with workspace_of(data, db, "empty") as workspace:
        models = workspace.models
        active, versions = models.active(), models.versions()
    if as_json:
        print_json({"active": active, "versions": versions})
        return
    for model in versions:
        tested = model.report["held_back"]
        print(
            f"{'*' if model.version == active else ' '} {model.version:<10}"
            f"{datetime.fromtimestamp(model.created):%Y-%m-%d %H:%M}  "
            f"errors {tested['before']['errors']} -> {tested['after']['errors']} in {tested['trials']} trials, "
            f"{model.report['verdict'].replace('_', ' ')}"
        )
    print(f"{'*' if active == SHIPPED else ' '} {SHIPPED}")


@models.command("use")
def use_model(
    version: Annotated[str, typer.Argument(help="A version from `ladon models list`, or `shipped`.")],
    data: DataOption = None,
    db: DbOption = None,
) -> None:
    """Have a version serve, whatever its tests said."""
    from ladon.training.tuning import versions

    with workspace_of(data, db) as workspace:
        versions.use(workspace, version)
    print(f"The active model is {version}.")


@models.command("rollback")
def roll_back(data: DataOption = None, db: DbOption = None) -> None:
    """Go back to the model that served before."""
    from ladon.training.tuning import versions

    with workspace_of(data, db, "empty") as workspace:
        print(f"The active model is {versions.roll_back(workspace)}.")


@bench.command("learning")
def bench_learning(
    strokes: Annotated[Path, typer.Argument(help="JSON Lines of symbols that the shipped model has not seen.")],
    trials: Annotated[int, typer.Option(min=1, help="How many five-way trials to count errors in.")] = 4000,
    noise: Annotated[float, typer.Option(min=0, help="Camera noise: 1 is an ordinary view, 2 a poor one.")] = 1.0,
    seed: SeedOption = 0,
    steps: StepsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure what five examples of each symbol gain, and then fine-tuning, in a throwaway data folder."""
    from ladon.bench.learning_gain import measure_learning

    with progress_bar() as show:
        result = measure_learning(strokes, trials, noise, seed, steps, show)
    print_result(as_json, result, result.to_text())


@bench.command("gestures")
def bench_gestures(
    size: Annotated[int, typer.Option(min=10, help="The larger store. The other holds a tenth.")] = 100_000,
    as_json: JsonOption = False,
) -> None:
    """Measure opening the review queue and exporting, with 10,000 gestures and with 100,000."""
    from ladon.bench.store_speed import measure_store, to_text

    with progress_bar() as show:
        small, large = measure_store(size, show)
    print_result(as_json, [small, large], to_text(small, large))
