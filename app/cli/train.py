"""``ladon train``, ``ladon models``, and the benchmarks of labelling."""

from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from ladon.cli.options import DataOption, JsonOption, data_folder, print_json, tell
from ladon.cli.progress import progress_bar
from ladon.cli.serve import DbOption

SeedOption = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="The same seed gives the same result.")]
StepsOption = Annotated[int | None, typer.Option(min=1, help="How long to train. [default: a few minutes' worth]")]

_INTERRUPTED = 130


def register(app: typer.Typer) -> None:
    app.command()(train)
    models = typer.Typer(help="List the trained models, and choose the one that serves.", no_args_is_help=True)
    models.command("list")(list_models)
    models.command("use")(use_model)
    models.command("rollback")(roll_back)
    app.add_typer(models, name="models")


def register_bench(bench: typer.Typer) -> None:
    bench.command("learning")(bench_learning)
    bench.command("gestures")(bench_gestures)


def train(
    seed: SeedOption = 0,
    steps: StepsOption = None,
    data: DataOption = None,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fine-tune on the confirmed gestures. The new model takes over only if it is better."""
    from ladon.referee.workspace import Workspace
    from ladon.store.model_store import ModelStore
    from ladon.training.tuning import tuning_run
    from ladon.training.tuning.summary import summary

    with Workspace(data_folder(data), db) as workspace:
        try:
            with progress_bar() as show:
                report = tuning_run.train(workspace, seed, steps, show)
        except KeyboardInterrupt:
            tell("Stopped. The same command goes on from the last checkpoint.")
            raise typer.Exit(_INTERRUPTED) from None
        picture = ModelStore(workspace.data_dir, workspace.database).picture(report["version"])
    if as_json:
        print_json(report | {"confusion": str(picture)})
    else:
        print(f"{summary(report)}\nThe confusion matrices are in {picture}")


def list_models(data: DataOption = None, db: DbOption = None, as_json: JsonOption = False) -> None:
    """List the versions, newest first. A star marks the active one."""
    from ladon.referee.workspace import Workspace
    from ladon.store.model_store import SHIPPED, ModelStore

    with Workspace(data_folder(data), db) as workspace:
        models = ModelStore(workspace.data_dir, workspace.database)
        active, versions = models.active(), models.versions()
    if as_json:
        print_json({"active": active, "versions": [*map(asdict, versions)]})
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


def use_model(
    version: Annotated[str, typer.Argument(help="A version from `ladon models list`, or `shipped`.")],
    data: DataOption = None,
    db: DbOption = None,
) -> None:
    """Have a version serve, whatever its tests said."""
    from ladon.referee.workspace import Workspace
    from ladon.training.tuning import versions

    with Workspace(data_folder(data), db) as workspace:
        versions.use(workspace, version)
    print(f"The active model is {version}.")


def roll_back(data: DataOption = None, db: DbOption = None) -> None:
    """Go back to the model that served before."""
    from ladon.referee.workspace import Workspace
    from ladon.training.tuning import versions

    with Workspace(data_folder(data), db) as workspace:
        print(f"The active model is {versions.roll_back(workspace)}.")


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
    if as_json:
        print_json(asdict(result))
    else:
        print(result.to_text())


def bench_gestures(
    size: Annotated[int, typer.Option(min=10, help="The larger store. The other holds a tenth.")] = 100_000,
    as_json: JsonOption = False,
) -> None:
    """Measure opening the review queue and exporting, with 10,000 gestures and with 100,000."""
    from ladon.bench.store_speed import measure_store, to_text

    with progress_bar() as show:
        small, large = measure_store(size, show)
    if as_json:
        print_json([asdict(small), asdict(large)])
    else:
        print(to_text(small, large))
