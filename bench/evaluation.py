"""Works out what kind of data it was given, and makes that kind's report."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ladon.bench.counting_accuracy import evaluate_counting
from ladon.bench.figures import Report, Show, shown
from ladon.bench.own_gestures import evaluate_gestures, rows_of
from ladon.bench.tracking.clip_accuracy import evaluate_clips
from ladon.bench.tracking.footage_accuracy import CARDS, evaluate_footage, read_examples
from ladon.datasets.errors import BadInput, NotFound
from ladon.datasets.gestures.episodes import Row, read_rows
from ladon.datasets.gestures.formats.gesture_files import is_gesture_file, read_gestures
from ladon.datasets.gestures.formats.read_options import Note, ReadOptions
from ladon.labelling.video_cutting import VIDEO_SUFFIXES
from ladon.referee.active_model import EXAMPLES_OF_A_SYMBOL
from ladon.referee.recogniser import Recogniser
from ladon.referee.workspace import Workspace
from ladon.vision.drawing import Surface

PICTURES = {".jpg", ".jpeg", ".png", ".heic", ".webp", ".bmp", ".tif", ".tiff", ".avif"}
EPISODES = 1000


@dataclass(frozen=True)
class Evaluation:
    workspace: Workspace
    count: int | None
    seed: int
    split: str | None
    show: Show
    tell: Callable[[str], None]

    def of(
        self, path: Path | None, options: ReadOptions, symbols: Path | None, surface: Surface | None, mirror: bool
    ) -> Report:
        """With no ``path``, of the stored gestures. ``symbols`` makes the cards for videos that have only a name."""
        videos, pictures = (
            _files(path, suffixes) if path else [] for suffixes in ({*VIDEO_SUFFIXES, ".gif"}, PICTURES)
        )
        if path is None or not (videos or (pictures and path.is_dir())):
            return self._of_gestures(path, options)
        if not videos:
            return evaluate_counting(self._shown(pictures[: self.count]))
        if symbols:
            examples, cards = read_examples(symbols, self.split), self.count or CARDS
            return evaluate_footage(
                self._shown(videos),
                examples,
                self._recogniser(),
                surface=surface,
                mirror=mirror,
                count=cards,
                seed=self.seed,
            )
        clips = self._shown(self._labelled(path, videos)[: self.count])
        # A sitting's takes are among the confirmed examples, and each would be matched with itself.
        recogniser = Recogniser() if (videos[0].parent / "sitting.json").is_file() else self._recogniser()
        return evaluate_clips(clips, recogniser, self.workspace.library, surface or "palm", mirror)

    def _of_gestures(self, path: Path | None, options: ReadOptions) -> Report:
        def progress(done: float) -> None:
            self.show(done, "Evaluating")

        measure = partial(
            evaluate_gestures, count=self.count or EPISODES, seed=self.seed, split=self.split, progress=progress
        )
        rows, matcher = self._read_rows(path, options) if path else [], self._recogniser().matcher
        if not self.workspace.has_database:
            if path is None:
                advice = "give a PATH, or bring some in with `ladon gestures import`"
                raise BadInput(f"{self.workspace.data_dir} has no gestures yet: {advice}")
            return measure(path.name, rows, matcher)
        store = self.workspace.gestures
        if path is None:
            stored = (entry.gesture for entry in store.entries("confirmed"))
            rows = rows_of(sorted(stored, key=lambda gesture: str(gesture.id)))  # In whatever order they came in.
        examples = partial(store.examples, most=4 * EXAMPLES_OF_A_SYMBOL)  # Enough to leave out any one writer's.
        return measure(path.name if path else "The store", rows, matcher, examples)

    def _read_rows(self, path: Path, options: ReadOptions) -> list[Row]:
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
        for file in shown(files, len(files), "Reading", self.show):
            notes: list[Note] = []
            with file.open("rb") as opened:
                rows += rows_of(read_gestures(opened, str(file), options=options, notes=notes))
            for note in (note for note in notes if note.code not in said):
                self.tell(f"{file}{' and perhaps others' * (len(files) > 1)}: {note.text}")
                said.add(note.code)
        return rows

    def _labelled(self, folder: Path, videos: list[Path]) -> list[Path]:
        clips = [video for video in videos if video.with_suffix(".json").is_file()]
        if not clips:
            raise BadInput(
                f"{folder}: no video has a JSON file beside it with its card and answer; "
                "for videos named after their symbols, give --symbols and a stroke file"
            )
        if len(clips) < len(videos):
            self.tell(f"Left out, with no JSON file beside them: {len(videos) - len(clips)} of {len(videos)} videos.")
        return clips

    def _recogniser(self) -> Recogniser:
        return self.workspace.recogniser if self.workspace.has_database else Recogniser()

    def _shown(self, files: list[Path]) -> Iterable[Path]:
        return shown(files, len(files), "Evaluating", self.show)


def _files(path: Path, suffixes: set[str]) -> list[Path]:
    """Numbered files come in their numbers' order. Hidden ones, such as macOS leaves beside each, are passed over."""
    files = path.iterdir() if path.is_dir() else [path] if path.exists() else []
    found = [file for file in files if file.suffix.lower() in suffixes and not file.name.startswith(".")]
    return sorted(found, key=lambda file: (len(file.stem) if file.stem.isdecimal() else 0, file.name))
