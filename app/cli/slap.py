"""``ladon bench slap``."""

from pathlib import Path
from typing import Annotated

import typer

from ladon.bench.figures import shown, table
from ladon.cli.options import JsonOption, train_extra
from ladon.cli.output import print_json, progress_bar
from ladon.cli.root import bench

_OUTCOMES = ("right", "abstained", "wrong")


@bench.command("slap")
def slap(
    clips: Annotated[Path, typer.Argument(help="The folder in which the rendered slaps are kept between runs.")],
    stage: Annotated[
        Path | None, typer.Option(metavar="MESH", help="The hand from `ladon stage hand`, to film missing clips.")
    ] = None,
    count: Annotated[int, typer.Option(min=1, help="How many slaps.")] = 200,
    seed: Annotated[int, typer.Option(min=0, help="The first clip's seed.")] = 1000,
    as_json: JsonOption = False,
) -> None:
    """How often the camera names the last hand on the pile, on rendered slaps."""
    from ladon.bench.slap.slap_accuracy import call_slaps, summary

    with train_extra(), progress_bar() as show:
        report = summary(list(shown(call_slaps(clips, range(seed, seed + count), stage), count, "Slaps", show)))
    if as_json:
        return print_json(report)
    rows = [
        (name, tally["slaps"], *(f"{tally[key]} ({tally[key] / max(tally['slaps'], 1):.1%})" for key in _OUTCOMES))
        for name, tally in report["groups"].items()
    ]
    print(table(["The last hand (rendered)", "Slaps", "Named rightly", "Nobody named", "Wrong seat"], rows))
    print(f"The whole order was right in {report['whole_order_right']} of {count}.")
    print(f"A second of video took {report['cpu_per_video_second']:.2f} s of CPU, decoding included.")
    return None
