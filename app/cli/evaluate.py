"""``ladon evaluate``."""

from pathlib import Path
from typing import Annotated

import typer

from ladon.cli.file_options import Reading
from ladon.cli.options import DataOption, DirectedOption, JsonOption, MirrorOption, SurfaceIfGiven, SymbolsOption
from ladon.cli.output import print_report, progress_bar, tell
from ladon.cli.providing import stored
from ladon.cli.root import app
from ladon.datasets.data_folder import check_output
from ladon.datasets.errors import BadInput
from ladon.datasets.files import write_whole


@app.command()
def evaluate(
    reading: Reading,
    path: Annotated[
        Path | None,
        typer.Argument(
            metavar="[PATH]", help="Gesture files, clips or pictures. [default: the data folder's gestures]"
        ),
    ] = None,
    count: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help="Episodes of a stroke file [1000], cards for each named video [100], or the first N files [all].",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Picks the episodes and the cards.")] = 1,
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="The stroke file's split. [default: test, if it has one]")
    ] = None,
    symbols: SymbolsOption = None,
    directed: DirectedOption = None,
    picture: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the confusion matrix of a set of symbols as this PNG.")
    ] = None,
    surface: SurfaceIfGiven = None,
    mirror: MirrorOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure accuracy, and list the commonest confusions.

    PATH is a gesture file that `ladon gestures import` takes, or a folder of them; a folder of clips, each with its
    card and answer in a JSON file beside it; a folder of videos named after their symbols (with --symbols); or a
    folder of pictures named after the number of fingers that they show. With no PATH, it measures the confirmed
    gestures in the data folder. Its confirmed examples help, but never with their own writer's drawings.

    With --symbols and no videos, it judges that set: on the gestures in PATH, or with no PATH on made-up drawings.
    For videos, --symbols is the stroke file that their cards are made from.
    """
    from ladon.bench.evaluation import Evaluation
    from ladon.bench.strokes.own_vocabulary import VocabularyReport

    if picture and check_output(picture, *symbols or ()).suffix.lower() != ".png":
        raise BadInput(f"{picture}: the picture's name must end in .png")
    if path and path.is_dir() and (path / "ladon.db").is_file():
        path, data = None, path
    with stored(data) as workspace, progress_bar() as show:
        evaluation = Evaluation(workspace, count, seed, split, show, tell, symbols or [], directed, bool(picture))
        report = evaluation.of(path, reading, surface, mirror)
    if picture and isinstance(report, VocabularyReport):
        write_whole(picture, report.to_png())
    print_report(as_json, report)
