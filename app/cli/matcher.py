"""`ladon train-matcher`, which trains the shipped matcher from nothing, and recognition's benchmarks."""

from pathlib import Path
from typing import Annotated

import typer

from ladon.cli.options import JsonOption, train_extra
from ladon.cli.output import print_report, print_result, progress_bar
from ladon.cli.root import app, bench
from ladon.datasets.data_folder import check_output
from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.episodes import episodes, of_split, read_rows

STEPS = 7500


@app.command("train-matcher")
def train_matcher(
    strokes: Annotated[Path, typer.Argument(metavar="DIR", help="Holds omniglot.jsonl.gz and quickdraw.jsonl.gz.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The ONNX file to write. Its name is its version.")],
    steps: Annotated[int, typer.Option(metavar="N", min=1, help="Batches to learn from.")] = STEPS,
    seed: Annotated[int, typer.Option(metavar="N", min=0)] = 0,
) -> None:
    """Train and calibrate a matcher on the train splits. A stopped run goes on from its checkpoint."""
    check_output(out, *strokes.glob("*.jsonl.gz"))
    with train_extra(), progress_bar() as show:
        from ladon.training.matcher.train_matcher import train

        difference = train(strokes, out, steps, seed, lambda done, total: show(done / total, "Training"))
    print(f"Wrote {out}. Its output is within {difference:.0e} of the trained network's.")


@bench.command("matcher")
def bench_matcher(
    strokes: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A stroke file. [default: our deck, with camera noise]")
    ] = None,
    count: Annotated[int, typer.Option(metavar="N", min=20, help="Drawings to time.")] = 1000,
    as_json: JsonOption = False,
) -> None:
    """Time one recognition with a known card, beside $P in NumPy."""
    from ladon.bench.strokes.matcher_speed import deck_questions, measure_speed
    from ladon.bench.strokes.variants import Question
    from ladon.models.matcher.matching import Matcher

    rows = of_split(read_rows(strokes), strokes)[1] if strokes else None
    questions = list(map(Question.of, episodes(rows, count, seed=1))) if rows else deck_questions(count)
    print_report(as_json, measure_speed(Matcher.load(), questions))


@bench.command("symbols")
def bench_symbols(
    strokes: Annotated[Path, typer.Argument(metavar="FILE", help="A stroke file. Its test split is used, if any.")],
    sizes: Annotated[
        list[int], typer.Option("--size", metavar="N", min=2, max=500, help="Symbols to choose among. May be repeated.")
    ],
    count: Annotated[int, typer.Option(metavar="N", min=1, help="Drawings for each size.")] = 1000,
    seed: Annotated[int, typer.Option(metavar="N", min=0)] = 1,
    as_json: JsonOption = False,
) -> None:
    """Measure accuracy, honesty and time among any number of symbols, beside $P."""
    from ladon.bench.strokes.vocabulary_accuracy import measure_vocabulary, vocabulary_table
    from ladon.referee.recogniser import Recogniser

    (_, rows), recogniser = of_split(read_rows(strokes), strokes), Recogniser()
    columns = [measure_vocabulary(rows, recogniser, size, count, seed) for size in sizes]
    print_result(as_json, columns, vocabulary_table(columns))


@bench.command("air")
def bench_air(
    count: Annotated[int, typer.Option(metavar="N", min=1, help="Trials of each kind.")] = 200,
    seed: Annotated[int, typer.Option(metavar="N", min=0)] = 1,
    as_json: JsonOption = False,
) -> None:
    """Measure gestures in the air as controls, on made-up hands."""
    from ladon.bench.air.air_accuracy import measure_air
    from ladon.bench.figures import table

    with progress_bar() as show:
        figures = measure_air(count, seed, lambda done: show(done, "Measuring"))
    print_result(as_json, figures, table([f"Made-up hands, {count} trials of each", ""], figures.items()))


@bench.command("landmarks")
def bench_landmarks(
    clips: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Measure accuracy instead, from these rendered clips' joints.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure the server's CPU for a second of landmarks, beside a second of frames."""
    from ladon.bench.landmark_accuracy import measure_accuracy
    from ladon.bench.landmark_cost import measure_cost

    truths = sorted(clips.rglob("*.json")) if clips else []
    if clips and not truths:
        raise BadInput(f"{clips}: no clips here; `ladon stage film` makes them")
    with progress_bar() as show:
        report = measure_accuracy(truths) if clips else measure_cost(lambda done: show(done, "Measuring"))
    print_report(as_json, report)
