"""``ladon bench slap``."""

from pathlib import Path
from typing import Annotated

import typer

from ladon.cli.options import JsonOption, print_json


def register_bench(bench: typer.Typer) -> None:
    bench.command("slap")(slap)


def slap(
    clips: Annotated[Path, typer.Argument(help="The folder in which the rendered slaps are kept between runs.")],
    stage: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The renderer (stage.py and hand.npz), to film missing clips.")
    ] = None,
    count: Annotated[int, typer.Option(min=1, help="How many slaps.")] = 200,
    seed: Annotated[int, typer.Option(min=0, help="The first clip's seed.")] = 1000,
    as_json: JsonOption = False,
) -> None:
    """How often the camera names the last hand on the pile, on rendered slaps."""
    from rich.console import Console
    from rich.progress import track
    from rich.table import Table

    from ladon.referee.slap_bench.measure import call_slaps, summary

    progress = Console(stderr=True)
    calls = call_slaps(clips, range(seed, seed + count), stage)
    report = summary(list(track(calls, "Slaps", total=count, console=progress, disable=not progress.is_terminal)))
    if as_json:
        return print_json(report)
    table = Table("The last hand (rendered)", "Slaps", "Named rightly", "Nobody named", "Wrong seat")
    for name, tally in report["groups"].items():
        shares = (
            f"{tally[key]} ({tally[key] / max(tally['slaps'], 1):.1%})" for key in ("right", "abstained", "wrong")
        )
        table.add_row(name, str(tally["slaps"]), *shares)
    Console().print(table)
    print(f"The whole order was right in {report['whole_order_right']} of {count}.")
    print(f"A second of video took {report['cpu_per_video_second']:.2f} s of CPU, decoding included.")
    return None
