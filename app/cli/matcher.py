"""`ladon train-matcher`, which trains the shipped matcher from nothing, and `ladon bench matcher`."""

from pathlib import Path
from typing import Annotated

import typer

from ladon.cli.options import JsonOption, print_json
from ladon.cli.progress import progress_bar
from ladon.datasets.errors import BadInput

STEPS = 7500


def register(app: typer.Typer) -> None:
    app.command("train-matcher")(train_matcher)


def register_bench(bench: typer.Typer) -> None:
    bench.command("matcher")(bench_matcher)


def train_matcher(
    strokes: Annotated[Path, typer.Argument(metavar="DIR", help="Holds omniglot.jsonl.gz and quickdraw.jsonl.gz.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The ONNX file to write. Its name is its version.")],
    steps: Annotated[int, typer.Option(metavar="N", min=1, help="Batches to learn from.")] = STEPS,
    seed: Annotated[int, typer.Option(metavar="N", min=0)] = 0,
) -> None:
    """Train and calibrate a matcher on the train splits. A stopped run goes on from its checkpoint."""
    try:
        from ladon.models.training.train import train
    except ModuleNotFoundError as error:
        raise BadInput(f"training needs {error.name}: install the 'train' extra") from error

    with progress_bar() as show:
        difference = train(strokes, out, steps, seed, lambda done, total: show(done / total, "Training"))
    print(f"Wrote {out}. Its output is within {difference:.0e} of the trained network's.")


def bench_matcher(
    strokes: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A stroke file. [default: our deck, with camera noise]")
    ] = None,
    count: Annotated[int, typer.Option(metavar="N", min=20, help="Drawings to time.")] = 1000,
    as_json: JsonOption = False,
) -> None:
    """Time one recognition with a known card, beside $P in NumPy."""
    from ladon.models.matcher import Matcher
    from ladon.referee.evaluate_strokes import read_episodes
    from ladon.referee.evaluate_strokes.speed import deck_questions, measure_speed
    from ladon.referee.evaluate_strokes.variants import Question

    questions = list(map(Question.of, read_episodes(strokes, count, seed=1)[1])) if strokes else deck_questions(count)
    speed = measure_speed(Matcher.load(), questions)
    if as_json:
        print_json(speed.to_json())
    else:
        print(speed.to_text())
