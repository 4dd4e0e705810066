"""``ladon evaluate``: works out what kind of data it was given, and prints that kind's report."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Protocol

import typer

from ladon.cli.options import DataOption, JsonOption, MirrorOption, data_folder, print_json, recogniser_of, tell
from ladon.datasets.errors import BadInput

VIDEOS = {".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi", ".gif", ".3gp", ".ts", ".mts"}
PICTURES = {".jpg", ".jpeg", ".png", ".heic", ".webp", ".bmp", ".tif", ".tiff", ".avif"}
EPISODES = 1000


class Report(Protocol):
    def to_json(self) -> dict[str, Any]: ...
    def to_text(self) -> str: ...


def register(app: typer.Typer) -> None:
    app.command()(evaluate)


def evaluate(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A stroke file, or a folder of clips or pictures.")],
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
    symbols: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The stroke file to make cards from, for videos with no JSON.")
    ] = None,
    surface: Annotated[
        Literal["palm", "air"] | None, typer.Option(help="Where the finger draws. [default: palm]")
    ] = None,
    mirror: MirrorOption = False,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure accuracy, and list the commonest confusions.

    PATH is a JSON Lines stroke file; a folder of clips, each with its card and answer in a JSON file beside it;
    a folder of videos named after their symbols (with --symbols); or a folder of pictures named after the
    number of fingers that they show.
    """
    from ladon.datasets.library import CardLibrary
    from ladon.referee.evaluate_clips import evaluate_clips
    from ladon.referee.evaluate_counting import evaluate_counting
    from ladon.referee.evaluate_footage import CARDS, evaluate_footage, read_examples
    from ladon.referee.evaluate_strokes import evaluate_strokes

    report: Report
    with recogniser_of(data) as recogniser:
        if not path.is_dir():
            report = evaluate_strokes(path, recogniser.matcher, count=count or EPISODES, seed=seed, split=split)
        elif not (videos := _files(path, VIDEOS)):
            if not (pictures := _files(path, PICTURES)):
                raise BadInput(f"{path}: this folder holds no videos or pictures")
            report = evaluate_counting(_with_progress(pictures[:count]))
        elif symbols:
            examples, named = read_examples(symbols, split), _with_progress(videos)
            report = evaluate_footage(
                named, examples, recogniser, surface=surface, mirror=mirror, count=count or CARDS, seed=seed
            )
        else:
            clips = _with_progress(_labelled(path, videos)[:count])
            report = evaluate_clips(clips, recogniser, CardLibrary(data_folder(data)), surface or "palm", mirror)
    if as_json:
        print_json(report.to_json())
    else:
        print(report.to_text())


def _files(folder: Path, suffixes: set[str]) -> list[Path]:
    """Numbered files come in their numbers' order. Hidden ones, such as macOS leaves beside each, are passed over."""
    found = [path for path in folder.iterdir() if path.suffix.lower() in suffixes and not path.name.startswith(".")]
    return sorted(found, key=lambda path: (len(path.stem) if path.stem.isdecimal() else 0, path.name))


def _labelled(folder: Path, videos: list[Path]) -> list[Path]:
    clips = [video for video in videos if video.with_suffix(".json").is_file()]
    if not clips:
        raise BadInput(
            f"{folder}: no video has a JSON file beside it with its card and answer; "
            "for videos named after their symbols, give --symbols and a stroke file"
        )
    if len(clips) < len(videos):
        tell(f"Left out, with no JSON file beside them: {len(videos) - len(clips)} of {len(videos)} videos.")
    return clips


def _with_progress(files: list[Path]) -> Iterable[Path]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(files, "Evaluating", console=console, transient=True) if console.is_terminal else files
