"""``ladon stage``: the renderer of test clips."""

import json
from dataclasses import fields, replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any

import typer

from ladon.cli.options import train_extra
from ladon.cli.output import progress_bar
from ladon.cli.root import group
from ladon.datasets.data_folder import check_output
from ladon.datasets.errors import BadInput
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
    photos: Annotated[Path, typer.Argument(help="A folder with palms/, pointing/, fingers/ and rooms/.")],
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
    from ladon.datasets.stage.clip_files import record
    from ladon.datasets.stage.collage import Collage
    from ladon.datasets.stage.deals import deals
    from ladon.datasets.stage.finger_path import fingertip_path
    from ladon.datasets.stage.mesh_film import Stage
    from ladon.datasets.stage.people import SCENES, scene_of
    from ladon.datasets.stage.rig import Rig

    if unknown := [kind for kind in scenes if kind not in SCENES]:
        raise BadInput(f"there is no scene {unknown[0]!r}; there are {', '.join(SCENES)}")
    fixed, seeds = dict(map(_setting, settings or [])), range(seed, seed + count)
    with train_extra():
        camera = Collage(collage) if collage else Stage(Rig.load(mesh))
    clips = list(product(zip(seeds, deals(strokes or [], split, seeds), strict=True), scenes))
    with progress_bar() as show:
        for done, ((number, deal), kind) in enumerate(clips):
            video = out / kind / f"{number}.mp4"
            show(done / len(clips), f"Filming {video}")
            video.parent.mkdir(parents=True, exist_ok=True)
            if not video.with_suffix(".json").exists():
                scene = replace(scene_of(kind, number), **fixed)
                record(camera, fingertip_path(deal.drawing, scene), scene, video, card=deal.card, answer=deal.answer)


def _setting(text: str) -> tuple[str, Any]:
    from ladon.datasets.stage.scene import Scene

    kinds: dict[str, Any] = {field.name: field.type for field in fields(Scene)}
    name, _, value = text.partition("=")
    try:
        return name, kinds[name](json.loads(value))
    except (KeyError, TypeError, ValueError):
        raise BadInput(f"--set {text}: give NAME=NUMBER, with one of the names {', '.join(kinds)}") from None
