"""`ladon bench`, which measures the tracker, and `ladon train-tracker`, which trains its networks."""

from pathlib import Path
from typing import Annotated

import typer

from ladon.bench.figures import table, tables
from ladon.cli.options import JsonOption, train_extra
from ladon.cli.output import print_figures, print_result, progress_bar, tell
from ladon.cli.root import app, bench
from ladon.datasets.demo_round import CLIPS

VideosOption = Annotated[
    list[Path] | None,
    typer.Option("--video", help="A video to measure on; repeat it for more. [default: the demo's clips]"),
]


@bench.callback(invoke_without_command=True)
def speed(ctx: typer.Context, videos: VideosOption = None, as_json: JsonOption = False) -> None:
    if ctx.invoked_subcommand:
        return
    from ladon.bench.tracking.tracker_speed import bench_speed

    report = bench_speed(videos or CLIPS)
    head = ["Video", "frames", "with a tip", "drawings", "longest step, palms"]
    found = table(head, [tuple(video.values()) for video in report["videos"]])
    costs = tables("CPU time a frame", {name: report[name] for name in ("all", "drawing", "no_hands") if report[name]})
    delays = {name: report[name] for name in ("verdicts", "median_delay", "longest_delay")}
    print_result(as_json, report, "\n\n".join([found, costs, tables("Seconds after the tip left the palm", delays)]))


@bench.command()
def pictures(
    files: Annotated[list[Path], typer.Argument(help="Pictures of a finger on a palm, or of a lone palm.")],
    as_json: JsonOption = False,
) -> None:
    """Count the pictures in which Ladon, and stock MediaPipe, do not find two different hands."""
    from ladon.bench.tracking.tracker_speed import bench_pictures

    report, lines = bench_pictures(files), []
    for method, name in (("ours", "Ladon"), ("stock", "Stock MediaPipe")):
        missed = report["missed"][method]
        lines += [f"{name} missed {len(missed)} of {report['pictures']}", *(f"  {file}" for file in missed)]
    print_result(as_json, report, "\n".join([*lines, f"Ladon found a fingertip in {len(report['with_a_tip'])}"]))


@bench.command()
def memory(
    videos: VideosOption = None,
    minutes: Annotated[float, typer.Option(min=0.1, help="The long stream's length.")] = 30,
    as_json: JsonOption = False,
) -> None:
    """Compare the peak memory of a long stream with that of its first tenth."""
    from ladon.bench.tracking.tracker_speed import bench_memory

    print_figures(as_json, "One stream", bench_memory(videos or CLIPS, minutes))


@app.command("train-tracker")
def train_tracker(
    strokes: Annotated[list[Path], typer.Argument(help="Stroke files. Only their train split is used.")],
    mesh: Annotated[Path, typer.Option(help="The rigged hand, which `ladon stage hand` builds.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the ONNX files, the stills and checkpoints.")],
    photos: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Photographs of hands, faces and rooms. Without, it sees only renders."),
    ] = None,
    clips: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Clips with corrected frames, such as a data folder's sittings.")
    ] = None,
    scale: Annotated[float, typer.Option(min=0.0001, help="The share of the full run to do.")] = 1,
) -> None:
    """Train the fingertip and touch networks. A stopped run goes on from its checkpoints."""
    with train_extra(), progress_bar() as show:
        from ladon.training.tracker.train_tracker import train

        train(strokes, mesh, out, photos, clips, scale, show)
    tell(f"The three networks are in {out}")
