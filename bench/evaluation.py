"""Works out what kind of data it was given, and makes that kind's report."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from ladon.bench.counting_accuracy import evaluate_counting
from ladon.bench.figures import Report, Show, shown
from ladon.bench.own_gestures import evaluate_gestures, rows_of
from ladon.bench.strokes.own_vocabulary import evaluate_vocabulary
from ladon.bench.tracking.clip_accuracy import evaluate_clips
from ladon.bench.tracking.footage_accuracy import CARDS, evaluate_footage, read_examples
from ladon.datasets.cards.card import SYMBOLS_ON_A_CARD, Symbol
from ladon.datasets.errors import BadInput, NotFound
from ladon.datasets.gestures.episodes import Row, of_split, read_rows
from ladon.datasets.gestures.formats.gesture_files import is_gesture_file, read_gestures
from ladon.datasets.gestures.formats.read_options import ReadContext, ReadOptions
from ladon.datasets.gestures.gesture import Gesture
from ladon.labelling.video_cutting import VIDEO_SUFFIXES
from ladon.models.vocabulary import FEWEST_SYMBOLS, Vocabulary
from ladon.referee.active_model import EXAMPLES_OF_A_SYMBOL
from ladon.referee.choosing import choose, read_symbols
from ladon.referee.recogniser import Recogniser
from ladon.referee.workspace import Workspace
from ladon.store.gesture_store import Selection
from ladon.vision.drawing import Surface

PICTURES = {".jpg", ".jpeg", ".png", ".heic", ".webp", ".bmp", ".tif", ".tiff", ".avif"}
EPISODES = 1000
_SYMBOL_FIELDS = {"name", "strokes", "image", "directed", "reject"}


@dataclass(frozen=True)
class Evaluation:
    workspace: Workspace
    count: int | None
    seed: int
    split: str | None
    show: Show
    tell: Callable[[str], None]
    symbols: list[str]
    """A set of symbols to judge; or the stroke file that makes the cards for videos that have only a name."""
    directed: bool | None
    wants_matrix: bool

    def of(self, path: Path | None, options: ReadOptions, surface: Surface | None, mirror: bool | None) -> Report:
        """With no ``path``, of the stored gestures, or of the symbols alone."""
        videos, pictures = (
            _files(path, suffixes) if path else [] for suffixes in ({*VIDEO_SUFFIXES, ".gif"}, PICTURES)
        )
        if path is None or not (videos or (pictures and path.is_dir())):
            return self._of_gestures(path, options)
        if self.wants_matrix or self.directed is not None:
            raise BadInput("--picture and --directed are for a set of symbols, and not for videos or pictures")
        if not videos:
            return evaluate_counting(self._shown(pictures[: self.count]))
        recogniser = self.workspace.recogniser
        if self.symbols:
            examples, count = read_examples(Path(self.symbols[0]), self.split), self.count or CARDS
            return evaluate_footage(
                self._shown(videos), examples, recogniser, surface=surface, mirror=mirror, count=count, seed=self.seed
            )
        clips = self._shown(self._labelled(path, videos)[: self.count])
        # A sitting's takes are among the confirmed examples, and each would be matched with itself.
        recogniser = Recogniser() if (videos[0].parent / "sitting.json").is_file() else recogniser
        return evaluate_clips(clips, recogniser, self.workspace.library, surface or "palm", mirror)

    def _of_gestures(self, path: Path | None, options: ReadOptions) -> Report:
        if self.symbols or (path and _lists_symbols(path)):
            rows = self._read_rows(path, options) if path and self.symbols else None
            return self._of_vocabulary(read_symbols(self.symbols or [str(path)]), rows)
        if path is None and not self.workspace.has_database:
            advice = "give a PATH, or bring some in with `ladon gestures import`"
            raise BadInput(f"{self.workspace.data_dir} has no gestures yet: {advice}")
        if path is None:
            stored = (entry.gesture for entry in self.workspace.gestures.entries(Selection()))
            rows = rows_of(sorted(stored, key=lambda gesture: str(gesture.id)))  # In whatever order they came in.
        else:
            rows = self._read_rows(path, options)
        firsts = {row.label: Symbol(row.label, row.strokes) for row in reversed(rows) if any(row.strokes)}
        if self.wants_matrix or self.directed is not None or FEWEST_SYMBOLS <= len(firsts) < SYMBOLS_ON_A_CARD:
            return self._of_vocabulary([firsts[label] for label in sorted(firsts)], rows)
        name, matcher = path.name if path else "The store", self.workspace.recogniser.matcher
        count, progress = self.count or EPISODES, lambda done: self.show(done, "Evaluating")
        return evaluate_gestures(
            name, rows, matcher, self._examples, count=count, seed=self.seed, split=self.split, progress=progress
        )

    def _examples(self, label: str) -> list[Gesture]:
        """Enough to leave out any one writer's."""
        return self.workspace.gestures.examples(label, 4 * EXAMPLES_OF_A_SYMBOL) if self.workspace.has_database else []

    def _of_vocabulary(self, symbols: Sequence[object], rows: list[Row] | None) -> Report:
        recogniser = self.workspace.recogniser
        among = choose(self.workspace.library, recogniser, None, symbols, self.directed)
        rows = None if rows is None else of_split(rows, "it", self.split)[1]
        count = self.count or EPISODES
        return evaluate_vocabulary(cast(Vocabulary, among), rows, recogniser.matcher, count, self.seed, self.show)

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
            with file.open("rb") as opened:
                rows += rows_of(read_gestures(opened, context := ReadContext(str(file), options)))
            for note in (note for note in context.notes() if note.code not in said):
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

    def _shown(self, files: list[Path]) -> Iterable[Path]:
        return shown(files, len(files), "Evaluating", self.show)


def _lists_symbols(path: Path) -> bool:
    """Whether it is a file for ``--symbols``. A gesture file has labels, or many drawings of one name."""
    with suppress(BadInput):
        listed = read_symbols([str(path)]) if path.suffix.lower() == ".json" else []
        if all(isinstance(one, dict) and one.keys() == {"name", "strokes"} for one in listed):
            return len(listed) > 1 and len({str(cast(dict[str, object], one)["name"]) for one in listed}) == len(listed)
        return all(isinstance(one, str) or (isinstance(one, dict) and one.keys() <= _SYMBOL_FIELDS) for one in listed)
    return False


def _files(path: Path, suffixes: set[str]) -> list[Path]:
    """Numbered files come in their numbers' order. Hidden ones, such as macOS leaves beside each, are passed over."""
    files = path.iterdir() if path.is_dir() else [path] if path.exists() else []
    found = [file for file in files if file.suffix.lower() in suffixes and not file.name.startswith(".")]
    return sorted(found, key=lambda file: (len(file.stem) if file.stem.isdecimal() else 0, file.name))
