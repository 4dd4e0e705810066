"""`ladon bench`, which measures the tracker, and `ladon train-tracker`, which trains its two networks."""

from pathlib import Path
from typing import Annotated

import typer

from ladon.cli.options import JsonOption, print_json, tell
from ladon.datasets.errors import BadInput

VideosOption = Annotated[
    list[Path] | None,
    typer.Option("--video", help="A video to measure on; repeat it for more. [default: the demo's clips]"),
]


def register(app: typer.Typer) -> None:
    app.command("train-tracker")(train_tracker)


def register_bench(bench: typer.Typer) -> None:
    bench.callback(invoke_without_command=True)(speed)
    bench.command()(pictures)
    bench.command()(memory)


def speed(ctx: typer.Context, videos: VideosOption = None, as_json: JsonOption = False) -> None:
    if ctx.invoked_subcommand:
        return
    from ladon.referee.bench_tracking import bench_speed
    from ladon.referee.demo_round import CLIPS
    from ladon.referee.figures import table

    report = bench_speed(videos or CLIPS)
    if as_json:
        print_json(report)
        return
    costs = {"While drawing": report["drawing"], "With no hands in view": report["no_hands"]}
    rows = [(name, *cost.values()) for name, cost in costs.items() if cost]
    print(table(["CPU time a frame", "frames", "Ladon, ms", "stock MediaPipe, ms", "ratio"], rows))
    if report["verdicts"]:
        print(
            f"\nFrom the tip leaving the palm to the verdict, over {report['verdicts']} drawings: "
            f"median {report['median_delay']} s, longest {report['longest_delay']} s of stream time"
        )


def pictures(
    files: Annotated[list[Path], typer.Argument(help="Pictures of a finger on a palm.")], as_json: JsonOption = False
) -> None:
    """Count the pictures in which Ladon, and stock MediaPipe, do not find two different hands."""
    from ladon.referee.bench_tracking import bench_pictures

    report = bench_pictures(files)
    if as_json:
        print_json(report)
        return
    for method, name in (("ours", "Ladon"), ("stock", "Stock MediaPipe")):
        missed = report["missed"][method]
        print(f"{name} missed {len(missed)} of {report['pictures']}", *missed, sep="\n  ")


def memory(
    videos: VideosOption = None,
    minutes: Annotated[float, typer.Option(min=0.1, help="The long stream's length.")] = 30,
    as_json: JsonOption = False,
) -> None:
    """Compare the peak memory of a long stream with that of its first tenth."""
    from ladon.referee.bench_tracking import bench_memory
    from ladon.referee.demo_round import CLIPS

    report = bench_memory(videos or CLIPS, minutes)
    if as_json:
        print_json(report)
        return
    for stream in (report["short"], report["long"]):
        print(f"After {stream['minutes']} minutes: {stream['megabytes']} MB")
    print(f"Ratio {report['long']['megabytes'] / report['short']['megabytes']:.2f}, {report['drawings']} drawings")


def train_tracker(
    strokes: Annotated[list[Path], typer.Argument(help="Stroke files. Only their train split is used.")],
    mesh: Annotated[Path, typer.Option(help="The rigged hand to render, as .npz.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the two ONNX files, the stills and checkpoints.")],
    scale: Annotated[float, typer.Option(min=0.0001, help="The share of the full run to do.")] = 1,
) -> None:
    """Train the fingertip and touch networks. A stopped run goes on from its checkpoints."""
    from ladon.datasets.episodes import read_rows

    try:
        from ladon.models.tracking import train_fingertip, train_touch
    except ModuleNotFoundError as error:
        raise BadInput(f"training needs {error.name}: install the 'train' extra") from error

    drawings = [row.strokes for path in strokes for row in read_rows(path, "train")]
    if not drawings:
        raise BadInput(f"{strokes[0]}: no drawing has the split 'train'")
    out.mkdir(parents=True, exist_ok=True)
    stills, steps = (max(round(scale * full), 1) for full in (train_fingertip.STILLS, train_fingertip.STEPS))
    train_fingertip.train_fingertip(mesh, out, out / "fingertip.onnx", stills, steps, tell)
    train_touch.train_touch(drawings, out, out / "touch.onnx", max(round(scale * train_touch.STEPS), 1), tell)
