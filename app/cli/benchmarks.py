"""``ladon bench``, but for the tracker's benchmarks."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from ladon.bench.figures import shown, tables
from ladon.cli.options import JsonOption, SeedOption, StepsOption, train_extra
from ladon.cli.output import print_figures, print_report, print_result, progress_bar, tell
from ladon.cli.root import bench
from ladon.datasets.gestures.episodes import episodes, of_split, read_rows

Count = Annotated[int, typer.Option(metavar="N", min=1, help="How many trials of each kind.")]
LiveGames = Annotated[int, typer.Option(min=1, max=900, help="How many games are live at once.")]
ScratchDb = Annotated[str | None, typer.Option(metavar="URL", help="A scratch PostgreSQL, which keeps the games.")]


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
    count: Count = 1000,
    seed: SeedOption = 1,
    as_json: JsonOption = False,
) -> None:
    """Measure accuracy, honesty and time among any number of symbols, beside $P."""
    from ladon.bench.strokes.vocabulary_accuracy import measure_vocabulary
    from ladon.referee.recogniser import Recogniser

    (_, rows), recogniser = of_split(read_rows(strokes), strokes), Recogniser()
    columns = [measure_vocabulary(rows, recogniser, size, count, seed) for size in sizes]
    print_result(as_json, columns, tables("Your own symbols", {f"among {each['symbols']}": each for each in columns}))


@bench.command("air")
def bench_air(count: Count = 200, seed: SeedOption = 1, as_json: JsonOption = False) -> None:
    """Measure gestures in the air as controls, on made-up hands."""
    from ladon.bench.air.air_accuracy import measure_air

    with progress_bar() as show:
        figures = measure_air(count, seed, lambda done: show(done, "Measuring"))
    print_figures(as_json, f"Made-up hands, {count} trials of each", figures)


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

    if clips:
        return print_figures(as_json, "The true joints", measure_accuracy(clips))
    with progress_bar() as show:
        figures = measure_cost(show)
    return print_figures(as_json, "The server's CPU for a second on the live socket", figures)


@bench.command("cards")
def bench_cards(photos: Count = 300, seed: SeedOption = 1, as_json: JsonOption = False) -> None:
    """Read printed cards back from simulated photos."""
    from ladon.bench.card_photos.photo_accuracy import KINDS, measure

    with progress_bar() as show:
        tallies = list(shown((measure(kind, photos, seed) for kind in KINDS), len(KINDS), "Reading photos", show))
    print_result(as_json, tallies, tables("Simulated photos of", dict(zip(KINDS, tallies, strict=True))))


@bench.command("slap")
def bench_slap(
    clips: Annotated[Path, typer.Argument(help="The folder in which the rendered slaps are kept between runs.")],
    stage: Annotated[
        Path | None, typer.Option(metavar="MESH", help="The hand from `ladon stage hand`, to film missing clips.")
    ] = None,
    count: Count = 200,
    seed: Annotated[int, typer.Option(min=0, help="The first clip's seed.")] = 1000,
    as_json: JsonOption = False,
) -> None:
    """How often the camera names the last hand on the pile, on rendered slaps."""
    from ladon.bench.slap.slap_accuracy import call_slaps, summary

    with train_extra(), progress_bar() as show:
        calls = list(shown(call_slaps(clips, range(seed, seed + count), stage), count, "Slaps", show))
    print_figures(as_json, "Rendered slaps", summary(calls))


@bench.command("verdict")
def bench_verdict(
    strokes: Annotated[Path, typer.Argument(metavar="FILE", help="A stroke file.")],
    split: Annotated[str, typer.Option(metavar="NAME", help="Which of its splits.")] = "test",
    count: Annotated[int, typer.Option(metavar="N", min=10, help="Rounds. A fifth as many more drift.")] = 1000,
    seed: SeedOption = 1,
    as_json: JsonOption = False,
) -> None:
    """How often the right player is named for a broken chain, in simulated rounds of real drawings."""
    from ladon.bench.verdicts.verdict_accuracy import measure_verdicts

    with progress_bar() as show:
        figures = measure_verdicts(strokes, split, count, seed, show)
    print_figures(as_json, "Simulated rounds", figures)


@bench.command("learning")
def bench_learning(
    strokes: Annotated[Path, typer.Argument(help="JSON Lines of symbols that the shipped model has not seen.")],
    trials: Count = 4000,
    noise: Annotated[float, typer.Option(min=0, help="Camera noise: 1 is an ordinary view, 2 a poor one.")] = 1.0,
    seed: SeedOption = 0,
    steps: StepsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure what five examples of each symbol gain, and then fine-tuning, in a throwaway data folder."""
    from ladon.bench.learning_gain import measure_learning

    with progress_bar() as show:
        figures = measure_learning(strokes, trials, noise, seed, steps, show)
    in_brief = figures | {"report": figures["report"]["verdict"]}
    print_result(as_json, figures, tables("By writers who gave no examples", in_brief))


@bench.command("gestures")
def bench_gestures(
    size: Annotated[int, typer.Option(min=10, help="The larger store. The other holds a tenth.")] = 100_000,
    as_json: JsonOption = False,
) -> None:
    """Measure opening the review queue and exporting, with 10,000 gestures and with 100,000."""
    from ladon.bench.store_speed import measure_store

    with progress_bar() as show:
        small, large = asyncio.run(measure_store(size, show))
    ratio = {name: large[name] / small[name] for name in small}
    print_result(as_json, [small, large], tables("The store", {"small": small, "large": large, "ratio": ratio}))


@bench.command("service")
def bench_service(
    games: LiveGames = 200,
    seconds: Annotated[float, typer.Option(min=0.1, max=600, help="How long each load lasts.")] = 20,
    db: ScratchDb = None,
    as_json: JsonOption = False,
) -> None:
    """Measure the service: recognition beside $P, many live games beside one, and long videos beside short."""
    from ladon.bench.service.service_report import measure_service

    print_figures(as_json, "The service", asyncio.run(measure_service(games, seconds, db, tell)))


@bench.command("crowd")
def bench_crowd(
    games: LiveGames = 200,
    seconds: Annotated[float, typer.Option(min=0.1, max=3600, help="How long the crowd plays.")] = 600,
    pace: Annotated[float, typer.Option(min=0.1, max=60, help="Seconds between a table's moves, on average.")] = 2,
    db: ScratchDb = None,
    as_json: JsonOption = False,
) -> None:
    """Measure many live games beside one, while another caller sends the costliest requests that are legal."""
    from ladon.bench.service.service_report import measure_crowd

    print_figures(as_json, "Moves", asyncio.run(measure_crowd(games, seconds, pace, db, tell)))
