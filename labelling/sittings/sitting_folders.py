"""The sittings of a data folder: ``sittings/ID/`` holds ``sitting.json``, and a clip and a JSON file for each take.

A name that begins with a dot is on its way in or out, and so is a clip with no JSON. Found on taking the lock,
it was left by a kill, and goes.
"""

import logging
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ladon.datasets.errors import BadInput, NotFound
from ladon.datasets.files import DRAFTS, sync, written_whole
from ladon.datasets.gestures.gesture import Gesture, Verdict, identify
from ladon.labelling.review import with_suggestions
from ladon.labelling.sittings.takes import ID_PATTERN, Consent, Prompt, Sitting, Take, TakeSummary, parse
from ladon.labelling.video_lock import video_lock
from ladon.referee.workspace import Workspace
from ladon.store.gesture_store import Entry

MANIFEST = "sitting.json"
SOURCE = "sitting:"
"""With the take's number, the source of the gesture that a take gives."""

log = logging.getLogger(__name__)


def take_name(number: int, suffix: str) -> str:
    return f"take-{number:02}{suffix}"


def example_of(sitting: Sitting, take: TakeSummary) -> Gesture | None:
    """The gesture that a take teaches. It is confirmed only if it was seen well and reads as what was asked for."""
    reading, label = take.corrected or take.reading, take.asked and take.asked.name
    if not (label and reading.strokes):
        return None
    is_sound = reading.symbol == take.answer and not reading.trouble
    return Gesture(
        reading.strokes,
        sitting.drawer,
        Verdict(label if is_sound else None),
        sitting=sitting.id,
        source=f"{SOURCE}{take.number}",
        suggested=None if is_sound else label,
        suggested_by=None if is_sound else "person",
    )


class Sittings:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._root = workspace.data_dir / "sittings"

    def folder(self, sitting_id: str) -> Path:
        if not (re.fullmatch(ID_PATTERN, sitting_id) and (self._root / sitting_id).is_dir()):
            raise NotFound(
                f"there is no sitting {sitting_id[:80]!r}; `ladon sittings list` has them", code="no_sitting"
            )
        return self._root / sitting_id

    def all(self) -> list[Sitting]:
        """Newest first. A damaged one is reported, and left where it is."""
        found = []
        for folder in sorted(self._root.glob("[0-9]*/"), reverse=True):
            try:
                found.append(self.get(folder.name))
            except (BadInput, OSError) as error:
                log.warning("Left out the sitting in %s: %s", folder, error)
        return found

    def get(self, sitting_id: str) -> Sitting:
        """Its id is its folder's name, so a copy under another name is a sitting of its own."""
        return _manifest(self.folder(sitting_id)).model_copy(update={"id": sitting_id})

    def summaries(self, sitting_id: str) -> list[TakeSummary]:
        return _summaries(self.folder(sitting_id))

    def take(self, sitting_id: str, number: int) -> Take:
        path = self._existing(sitting_id, number, ".json")
        return parse(Take, path.read_bytes(), path.name)

    def clip(self, sitting_id: str, number: int) -> Path:
        return self._existing(sitting_id, number, ".webm")

    def begin(self, drawer: str, palm: str, statement: str, cropped: bool, plan: list[Prompt]) -> Sitting:
        sitting = Sitting(
            id=f"{time.strftime('%Y%m%d-%H%M')}-{secrets.token_hex(3)}",
            drawer=drawer,
            palm=palm,
            consent=Consent(at=round(time.time(), 3), statement=statement),
            cropped=cropped,
            plan=plan,
        )
        self.add(sitting, [])
        return sitting

    def add(self, sitting: Sitting, takes: Iterable[tuple[Take, bytes | None]]) -> bool:
        """A whole sitting, with each take's clip, or nothing. False if it is there already."""
        with self.video_lock():
            if (self._root / sitting.id).exists():
                return False
            draft = self._root / f".{sitting.id}"
            draft.mkdir(parents=True)
            try:
                examples = []
                for take, clip in takes:
                    _write(draft / take_name(take.number, ".json"), take.model_dump_json().encode())
                    if clip:
                        _write(draft / take_name(take.number, ".webm"), clip)
                    examples.append(example_of(sitting, take))
                _write(draft / MANIFEST, sitting.model_dump_json().encode())
                self._teach(examples)
            except BaseException:
                shutil.rmtree(draft)
                raise
            draft.rename(self._root / sitting.id)
        return True

    def keep(self, sitting_id: str, take: Take, clip: bytes | None) -> None:
        """A take that was just filmed, in place of any of that number."""
        with self.video_lock():
            folder = self.folder(sitting_id)
            old = _summaries(folder, take.number)
            take = take.model_copy(update={"version": old[0].version + 1 if old else 0})
            self._replace(sitting_id, old[0] if old else None, take, clip, is_new_film=True)

    def change(self, sitting_id: str, number: int, change: Callable[[Take], Take]) -> Take:
        with self.video_lock():
            old = self.take(sitting_id, number)
            new = change(old).model_copy(update={"version": old.version + 1})
            self._replace(sitting_id, old, new, None, is_new_film=False)
        return new

    def remove(self, sitting_id: str) -> None:
        """Its clips, its corrections and the gestures that it gave."""
        with self.video_lock(), self._removing([sitting_id]):
            pass

    def of_person(self, name: str) -> list[str]:
        """The ids of the sittings in which they drew or held the palm."""
        return [sitting.id for sitting in self.all() if name in (sitting.drawer, sitting.palm)]

    @contextmanager
    def removing_person(self, name: str) -> Iterator[int]:
        """Holds the lock, takes away every sitting that they were in, and gives their number."""
        with self.video_lock(), self._removing(theirs := self.of_person(name)):
            yield len(theirs)

    @contextmanager
    def _removing(self, ids: list[str]) -> Iterator[None]:
        """They are out of sight from the start, so a kill leaves none behind. If the store fails, they come back."""
        with ExitStack() as undo:
            for folder in [self.folder(sitting_id) for sitting_id in ids]:
                undo.callback(folder.rename(self._root / f".{folder.name}").rename, folder)
            yield
            self._forget_hidden()
            undo.pop_all()
        for sitting_id in ids:
            shutil.rmtree(self._root / f".{sitting_id}")

    @contextmanager
    def video_lock(self) -> Iterator[None]:
        with video_lock(self._workspace.data_dir):
            self._settle()
            yield

    def _forget_hidden(self) -> None:
        """The gestures of the sittings that are out of sight, in one transaction."""
        examples = []
        for folder in self._root.glob(".[0-9]*/"):
            with suppress(BadInput, FileNotFoundError):  # With no manifest, it has no gestures either.
                sitting = _manifest(folder)
                examples += [example_of(sitting, take) for take in _summaries(folder)]
        self._forget(examples)

    def _settle(self) -> None:
        self._forget_hidden()
        for folder in self._root.glob(".[0-9]*/"):
            shutil.rmtree(folder)
        for drafts in self._root.glob(f"*/{DRAFTS}"):
            shutil.rmtree(drafts)
        for clip in self._root.glob("*/take-*.webm"):
            if not clip.with_suffix(".json").exists():
                clip.unlink()

    def _replace(
        self, sitting_id: str, old: TakeSummary | None, new: Take, clip: bytes | None, *, is_new_film: bool
    ) -> None:
        """The new files are on disk before the old ones are touched, so a full disk loses nothing."""
        folder, sitting = self.folder(sitting_id), self.get(sitting_id)
        label, video = (folder / take_name(new.number, suffix) for suffix in (".json", ".webm"))
        before, after = example_of(sitting, old) if old else None, example_of(sitting, new)
        is_same = before and after and (before.drawn, before.verdict) == (after.drawn, after.verdict)
        with ExitStack() as drafts:  # The clip takes its place first.
            _write(drafts.enter_context(written_whole(label)), new.model_dump_json().encode())
            if clip:
                _write(drafts.enter_context(written_whole(video)), clip)
            if not is_same:
                self._forget([before])
            if is_new_film:
                label.unlink(missing_ok=True)
                video.unlink(missing_ok=True)
        if not is_same:
            self._teach([after])

    def _teach(self, examples: list[Gesture | None]) -> None:
        entries = [Entry(gesture) for gesture in examples if gesture]
        waiting = with_suggestions(self._workspace, [entry for entry in entries if not entry.gesture.label])
        self._workspace.gestures.add_new([*(e for e in entries if e.gesture.label), *waiting])

    def _forget(self, examples: list[Gesture | None]) -> None:
        if ids := [identify(gesture) for gesture in examples if gesture]:
            self._workspace.gestures.remove_any(ids)

    def _existing(self, sitting_id: str, number: int, suffix: str) -> Path:
        path = self.folder(sitting_id) / take_name(number, suffix)
        if not path.is_file():
            raise NotFound(f"sitting {sitting_id} has no {path.name}", code="no_take")
        return path


def _manifest(folder: Path) -> Sitting:
    return parse(Sitting, (folder / MANIFEST).read_bytes(), MANIFEST)


def _summaries(folder: Path, number: int | None = None) -> list[TakeSummary]:
    """A damaged take is reported, and counts as not recorded."""
    found = []
    for path in sorted(folder.glob(take_name(number, ".json") if number else "take-[0-9][0-9].json")):
        try:
            found.append(parse(TakeSummary, path.read_bytes(), path.name))
        except (BadInput, FileNotFoundError) as error:
            log.warning("Left out a take in %s: %s", folder, error)
    return found


def _write(path: Path, content: bytes) -> None:
    path.write_bytes(content)
    sync(path)
