"""``ladon stage``: the renderer of test clips."""

from pathlib import Path
from typing import Annotated

import typer

from ladon.cli.options import train_extra
from ladon.cli.output import progress_bar
from ladon.cli.root import group
from ladon.datasets.data_folder import check_output
from ladon.datasets.files import written_whole

MeshOption = Annotated[Path, typer.Option(help="The rigged hand, which `ladon stage hand` builds.")]

stage = group("stage", "Render clips of a finger on a palm, with the truth for every frame.")


@stage.command()
def hand(
    out: Annotated[Path, typer.Argument(help="The mesh to write.")] = Path("hand.npz"),
    anny: Annotated[Path | None, typer.Option(metavar="DIR", help="The package's folder, if not installed.")] = None,
) -> None:
    """Build the rigged hand from the MakeHuman data in the anny package."""
    from ladon.datasets.stage.anny_hand import build_hand

    with written_whole(check_output(out)) as draft:
        build_hand(draft, anny)


@stage.command()
def cutouts(
    photos: Annotated[Path, typer.Argument(help="A folder with palms/, pointing/, fingers/, rooms/ and faces/.")],
    out: Annotated[Path, typer.Argument(help="The folder for the hands.")],
) -> None:
    """Cut real hands out of photographs, for collages."""
    from ladon.training.tracker.cutouts import cut_out_hands

    with progress_bar() as show:
        cut_out_hands(photos, out, lambda done, total: show(done / total, "Cutting out hands"))


@stage.command()
def film(
    out: Annotated[Path, typer.Argument(help="Gets a folder for each kind of scene. Clips already there are kept.")],
    scenes: Annotated[list[str], typer.Argument(help="ordinary, hard, life, a habit such as hesitant, or laptop.")],
    mesh: MeshOption = Path("hand.npz"),
    collage: Annotated[Path | None, typer.Option(metavar="DIR", help="Film these cut-outs, and not the mesh.")] = None,
    strokes: Annotated[list[Path] | None, typer.Option(help="Stroke files to draw from. [default: our cards]")] = None,
    split: Annotated[str, typer.Option(help="Of the stroke files.")] = "test",
    count: Annotated[int, typer.Option(min=1, help="Clips of each kind.")] = 40,
    seed: Annotated[int, typer.Option(min=0, help="The first clip's seed.")] = 0,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=NUMBER", help="Fix a field of every scene.")
    ] = None,
) -> None:
    """Film clips that `ladon evaluate` scores."""
    from ladon.datasets.stage.collage import Collage
    from ladon.datasets.stage.mesh_film import Stage
    from ladon.datasets.stage.rig import Rig
    from ladon.datasets.stage.shoot import film_clips, scenes_of

    wanted = scenes_of(scenes, range(seed, seed + count), settings or [])
    with train_extra(), progress_bar() as show:
        film_clips(Collage(collage) if collage else Stage(Rig.load(mesh)), wanted, strokes or [], split, out, show)
