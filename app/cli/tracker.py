"""`ladon bench`, which measures the tracker, and `ladon train-tracker`, which trains its networks."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ladon.cli.options import JsonOption, print_json, tell
from ladon.cli.progress import progress_bar
from ladon.cli.stage import train_extra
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
    from ladon.bench.figures import table
    from ladon.bench.tracking.tracker_speed import bench_speed
    from ladon.datasets.demo_round import CLIPS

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
    files: Annotated[list[Path], typer.Argument(help="Pictures of a finger on a palm, or of a lone palm.")],
    as_json: JsonOption = False,
) -> None:
    """Count the pictures in which Ladon, and stock MediaPipe, do not find two different hands."""
    from ladon.bench.tracking.tracker_speed import bench_pictures

    report = bench_pictures(files)
    if as_json:
        print_json(report)
        return
    for method, name in (("ours", "Ladon"), ("stock", "Stock MediaPipe")):
        missed = report["missed"][method]
        print(f"{name} missed {len(missed)} of {report['pictures']}", *missed, sep="\n  ")
    print(f"Ladon found a fingertip in {len(report['with_a_tip'])}")


def memory(
    videos: VideosOption = None,
    minutes: Annotated[float, typer.Option(min=0.1, help="The long stream's length.")] = 30,
    as_json: JsonOption = False,
) -> None:
    """Compare the peak memory of a long stream with that of its first tenth."""
    from ladon.bench.tracking.tracker_speed import bench_memory
    from ladon.datasets.demo_round import CLIPS

    report = bench_memory(videos or CLIPS, minutes)
    if as_json:
        print_json(report)
        return
    for stream in (report["short"], report["long"]):
        print(f"After {stream['minutes']} minutes: {stream['megabytes']} MB")
    print(f"Ratio {report['long']['megabytes'] / report['short']['megabytes']:.2f}, {report['drawings']} drawings")


def train_tracker(
    strokes: Annotated[list[Path], typer.Argument(help="Stroke files. Only their train split is used.")],
    mesh: Annotated[Path, typer.Option(help="The rigged hand, which `ladon stage hand` builds.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the ONNX files, the stills and checkpoints.")],
    photos: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Photographs of real hands and rooms. Without, it sees only renders."),
    ] = None,
    clips: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Clips with corrected frames, such as a data folder's sittings.")
    ] = None,
    scale: Annotated[float, typer.Option(min=0.0001, help="The share of the full run to do.")] = 1,
) -> None:
    """Train the fingertip and touch networks. A stopped run goes on from its checkpoints."""
    from ladon.datasets.gestures.episodes import read_rows
    from ladon.labelling.corrected_stills import corrected_stills
    from ladon.labelling.cutouts import cut_out_hands

    every = [row.strokes for path in strokes for row in read_rows(path, "train")]
    if not every:
        raise BadInput(f"{strokes[0]}: no drawing has the split 'train'")
    corrected, cutouts = corrected_stills(clips) if clips else [], out / "cutouts"
    out.mkdir(parents=True, exist_ok=True)
    with train_extra(), progress_bar() as show:
        from ladon.labelling.rehearsals import rehearse
        from ladon.models.training.tracker.motions import is_simple
        from ladon.models.training.tracker.still_files import rendered_stills
        from ladon.models.training.tracker.train_fingertip import train_fingertip
        from ladon.models.training.tracker.train_touch import train_touch

        def doing(what: str) -> Callable[[int, int], None]:
            return lambda done, total: show(done / total, what)

        if photos and not cutouts.exists():
            cut_out_hands(photos, out / "cutouts.part", doing("Cutting out hands"))
            (out / "cutouts.part").replace(cutouts)
        stills = partial(rendered_stills, mesh=mesh, work=out, progress=doing("Rendering"))
        train_fingertip(stills, cutouts, corrected, out, scale, doing("Training a fingertip network"))
        drawings = list(filter(is_simple, every))
        rehearsals = rehearse(drawings, mesh, cutouts, out, scale, doing("Filming and tracking"))
        train_touch(drawings, rehearsals, out, scale, doing("Training the touch network"))
    tell(f"The three networks are in {out}")
