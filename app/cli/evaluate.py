"""``ladon evaluate``: works out what kind of data it was given, and prints that kind's report."""

import json
import os
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Protocol

import typer

from ladon.cli.file_options import (
    BlankLinesOption,
    ColumnsOption,
    HandOption,
    LabelFromOption,
    SizeOption,
    TimeUnitOption,
)
from ladon.cli.options import DataOption, JsonOption, MirrorOption, data_folder, print_json, recogniser_of, tell
from ladon.cli.progress import Show, progress_bar, shown
from ladon.datasets.errors import BadInput, NotFound

if TYPE_CHECKING:
    from ladon.datasets.gestures.episodes import Row
    from ladon.datasets.gestures.formats.read_options import Note, ReadOptions

VIDEOS = {
    ".mp4",
    ".m4v",
    ".mov",
    ".webm",
    ".mkv",
    ".avi",
    ".gif",
    ".3gp",
    ".ts",
    ".mts",
    ".mpg",
    ".mpeg",
    ".wmv",
    ".ogv",
}
PICTURES = {".jpg", ".jpeg", ".png", ".heic", ".webp", ".bmp", ".tif", ".tiff", ".avif"}
EPISODES = 1000

_DOING = "Evaluating"


class Report(Protocol):
    def to_json(self) -> dict[str, Any]: ...
    def to_text(self) -> str: ...


def register(app: typer.Typer) -> None:
    app.command()(evaluate)


def evaluate(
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
    symbols: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The stroke file to make cards from, for videos with no JSON.")
    ] = None,
    surface: Annotated[
        Literal["palm", "air"] | None, typer.Option(help="Where the finger draws. [default: palm]")
    ] = None,
    mirror: MirrorOption = False,
    columns: ColumnsOption = None,
    time_unit: TimeUnitOption = None,
    label_from: LabelFromOption = None,
    hand: HandOption = None,
    size: SizeOption = None,
    blank_lines: BlankLinesOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure accuracy, and list the commonest confusions.

    PATH is a gesture file that `ladon gestures import` takes, or a folder of them; a folder of clips, each with its
    card and answer in a JSON file beside it; a folder of videos named after their symbols (with --symbols); or a
    folder of pictures named after the number of fingers that they show. With no PATH, it measures the confirmed
    gestures in the data folder. Its confirmed examples help, but never with their own writer's drawings.
    """
    from ladon.bench.counting_accuracy import evaluate_counting
    from ladon.bench.tracking.clip_accuracy import evaluate_clips
    from ladon.bench.tracking.footage_accuracy import CARDS, evaluate_footage, read_examples
    from ladon.datasets.cards.library import CardLibrary
    from ladon.datasets.gestures.formats.read_options import ReadOptions
    from ladon.referee.recogniser import Recogniser

    options = ReadOptions(columns, time_unit, label_from, hand, size, blank_lines)
    if path and path.is_dir() and (path / "ladon.db").is_file():
        path, data = None, path
    videos, pictures = (_files(path, suffixes) if path else [] for suffixes in (VIDEOS, PICTURES))
    report: Report
    with progress_bar() as show:
        if path is None or not (videos or (pictures and path.is_dir())):
            report = _of_gestures(path, options, data, count or EPISODES, seed, split, show)
        elif not videos:
            report = evaluate_counting(_shown(pictures[:count], show))
        elif symbols:
            with recogniser_of(data) as recogniser:
                examples, named = read_examples(symbols, split), _shown(videos, show)
                report = evaluate_footage(
                    named, examples, recogniser, surface=surface, mirror=mirror, count=count or CARDS, seed=seed
                )
        else:
            clips = _shown(_labelled(path, videos)[:count], show)
            # A sitting's takes are among the confirmed examples, and each would be matched with itself.
            is_sitting = (videos[0].parent / "sitting.json").is_file()
            with nullcontext(Recogniser()) if is_sitting else recogniser_of(data) as recogniser:
                report = evaluate_clips(clips, recogniser, CardLibrary(data_folder(data)), surface or "palm", mirror)
    if as_json:
        print_json(report.to_json())
    else:
        print(report.to_text())


def _of_gestures(
    path: Path | None, options: "ReadOptions", data: Path | None, count: int, seed: int, split: str | None, show: Show
) -> Report:
    from ladon.bench.own_gestures import evaluate_gestures, rows_of
    from ladon.datasets.gestures.formats.records import parse_gesture
    from ladon.models.matcher.matching import Matcher
    from ladon.referee.active_model import EXAMPLES_OF_A_SYMBOL
    from ladon.referee.workspace import Workspace
    from ladon.store.gesture_store import GestureStore

    folder = data_folder(data)
    measure = partial(evaluate_gestures, count=count, seed=seed, split=split, progress=lambda done: show(done, _DOING))
    rows = _read_rows(path, options, show) if path else []
    if not (os.environ.get("LADON_DB") or any(folder.glob("*.db"))):
        if path is None:
            raise BadInput(f"{folder} has no gestures yet: give a PATH, or bring some in with `ladon gestures import`")
        return measure(path.name, rows, Matcher.load())
    with Workspace(folder) as workspace:
        store = GestureStore(workspace.database)
        if path is None:
            stored = map(parse_gesture, map(json.loads, b"".join(store.export("jsonl", False)).splitlines()))
            rows = rows_of(sorted(stored, key=lambda gesture: str(gesture.id)))  # In whatever order they came in.
        examples = partial(store.examples, most=4 * EXAMPLES_OF_A_SYMBOL)  # Enough to leave out any one writer's.
        return measure(path.name if path else "The store", rows, workspace.recogniser.matcher, examples)


def _read_rows(path: Path, options: "ReadOptions", show: Show) -> "list[Row]":
    from ladon.bench.own_gestures import rows_of
    from ladon.datasets.gestures.episodes import read_rows
    from ladon.datasets.gestures.formats.gesture_files import is_gesture_file, read_gestures

    if not path.exists():
        raise NotFound(f"{path}: no such file")
    if not path.is_dir() and ".jsonl" in path.suffixes:
        with suppress(BadInput):  # A stroke file may have rows with no ink, which an import refuses.
            return read_rows(path)
    within = (file for file in path.rglob("*") if not file.name.startswith(".") and file.is_file())
    files = sorted(filter(is_gesture_file, within)) if path.is_dir() else [path]
    if not files:
        raise BadInput(f"{path}: this folder holds no videos or pictures, and no gesture files")
    rows, said = [], set()
    for file in shown(files, len(files), "Reading", show):
        notes: list[Note] = []
        with file.open("rb") as opened:
            rows += rows_of(read_gestures(opened, str(file), options=options, notes=notes))
        for note in (note for note in notes if note.code not in said):
            tell(f"{file}{' and perhaps others' * (len(files) > 1)}: {note.text}")
            said.add(note.code)
    return rows


def _files(path: Path, suffixes: set[str]) -> list[Path]:
    """Numbered files come in their numbers' order. Hidden ones, such as macOS leaves beside each, are passed over."""
    files = path.iterdir() if path.is_dir() else [path] if path.exists() else []
    found = [file for file in files if file.suffix.lower() in suffixes and not file.name.startswith(".")]
    return sorted(found, key=lambda file: (len(file.stem) if file.stem.isdecimal() else 0, file.name))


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


def _shown(files: list[Path], show: Show) -> Iterable[Path]:
    return shown(files, len(files), _DOING, show)
