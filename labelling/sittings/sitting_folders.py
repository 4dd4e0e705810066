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
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from ladon.datasets.errors import BadInput, NotFound
from ladon.datasets.files import DRAFTS, sync, write_whole, written_whole
from ladon.datasets.gestures.formats.records import parse_gesture
from ladon.datasets.gestures.gesture import TAKE_SOURCE, Gesture
from ladon.labelling.kept_clips import video_lock
from ladon.labelling.review import with_suggestions
from ladon.labelling.sittings.takes import ID_PATTERN, Consent, Prompt, Sitting, Take, TakeSummary, parse
from ladon.referee.workspace import Workspace
from ladon.store.gesture_store import Entry, Selection

MANIFEST = "sitting.json"

log = logging.getLogger(__name__)


def take_name(number: int, suffix: str) -> str:
    return f"take-{number:02}{suffix}"


def example_of(sitting: Sitting, take: Take) -> Gesture | None:
    """The gesture that a take teaches. Until a person decides, it is confirmed if it was seen well and read right."""
    reading, label = take.corrected or take.reading, take.asked and take.asked.name
    if take.deleted or not (label and reading.strokes):
        return None
    gesture = Gesture(reading.strokes, sitting.drawer, sitting=sitting.id, source=f"{TAKE_SOURCE}{take.number}")
    gesture = gesture.prompted(label, reading.symbol == take.answer and not reading.trouble)
    return gesture.with_decisions_of(parse_gesture(take.decided)) if take.decided else gesture


class Sittings:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._root = workspace.data_dir / "sittings"

    def folder(self, sitting_id: str) -> Path:
        if not (re.fullmatch(ID_PATTERN, sitting_id) and (self._root / sitting_id).is_dir()):
            message = f"there is no sitting {sitting_id[:80]!r}; `ladon sittings list` has them"
            raise NotFound(message, code="no_sitting")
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

    def reviewed_take(self, sitting: Sitting, number: int) -> Take:
        """With what people have decided about its gesture by now. One that is missing from the store was deleted."""
        take = self.take(sitting.id, number)
        if gesture := self._workspace.gestures.of_sitting(sitting.id, sitting.drawer).get(f"{TAKE_SOURCE}{number}"):
            decided = gesture.to_json() if gesture.is_decided else None
            return take.model_copy(update={"decided": decided, "deleted": False})
        return take.model_copy(update={"deleted": True}) if example_of(sitting, take) else take

    def rubbed_out(self, sitting_id: str) -> set[str]:
        """The sources of the gestures that its takes no longer give, since a person's corrections left no path."""
        takes = _summaries(self._root / sitting_id) if re.fullmatch(ID_PATTERN, sitting_id) else []
        return {f"{TAKE_SOURCE}{take.number}" for take in takes if take.corrected and not take.corrected.strokes}

    def clip(self, sitting_id: str, number: int) -> Path:
        return self._existing(sitting_id, number, ".webm")

    def begin(self, drawer: str, palm: str, statement: str, cropped: bool, plan: list[Prompt]) -> Sitting:
        new_id = f"{time.strftime('%Y%m%d-%H%M')}-{secrets.token_hex(3)}"
        consent = Consent(at=round(time.time(), 3), statement=statement)
        sitting = Sitting(id=new_id, drawer=drawer, palm=palm, consent=consent, cropped=cropped, plan=plan)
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
                examples = {}
                for take, clip in takes:
                    _write(draft / take_name(take.number, ".json"), take.model_dump_json().encode())
                    if clip:
                        _write(draft / take_name(take.number, ".webm"), clip)
                    examples[take.number] = example_of(sitting, take)
                _write(draft / MANIFEST, sitting.model_dump_json().encode())
                self._teach(sitting, {number: example for number, example in examples.items() if example})
            except BaseException:
                shutil.rmtree(draft)
                raise
            draft.rename(self._root / sitting.id)
        return True

    def keep(self, sitting_id: str, take: Take, clip: bytes | None) -> None:
        """A take that was just filmed, in place of any of that number, and of its gesture.

        The new files are on disk before the old ones are touched, so a full disk loses nothing.
        """
        with self.video_lock():
            folder, sitting = self.folder(sitting_id), self.get(sitting_id)
            old = _summaries(folder, take.number)
            take = take.model_copy(update={"version": old[0].version + 1 if old else 0})
            label, video = (folder / take_name(take.number, suffix) for suffix in (".json", ".webm"))
            with ExitStack() as drafts:  # The clip takes its place first.
                _write(drafts.enter_context(written_whole(label)), take.model_dump_json().encode())
                if clip:
                    _write(drafts.enter_context(written_whole(video)), clip)
                self._teach(sitting, {take.number: None})
                label.unlink(missing_ok=True)
                video.unlink(missing_ok=True)
            self._teach(sitting, {take.number: example_of(sitting, take)})

    def change(self, sitting_id: str, number: int, change: Callable[[Take], Take]) -> Take:
        """Its gesture gets the new path, and keeps what people decided about it."""
        with self.video_lock():
            sitting = self.get(sitting_id)
            old = self.reviewed_take(sitting, number)
            new = change(old).model_copy(update={"version": old.version + 1})
            write_whole(self.folder(sitting_id) / take_name(number, ".json"), new.model_dump_json().encode())
            self._teach(sitting, {number: example_of(sitting, new)})
        return new

    def remove(self, sitting_id: str) -> None:
        """Its clips, its corrections and the gestures that it gave."""
        with self.video_lock(), self._removing([sitting_id]):
            pass

    def of_person(self, name: str) -> list[Sitting]:
        """Those in which they drew or held the palm."""
        return [sitting for sitting in self.all() if name in (sitting.drawer, sitting.palm)]

    @contextmanager
    def removing_person(self, name: str) -> Iterator[None]:
        """Holds the lock, and takes away every sitting that they were in."""
        with self.video_lock(), self._removing([sitting.id for sitting in self.of_person(name)]):
            yield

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
        ids = []
        for folder in self._root.glob(".[0-9]*/"):
            with suppress(BadInput, FileNotFoundError):  # With no manifest, it has no gestures either.
                theirs = Selection((), [_manifest(folder).drawer], [folder.name[1:]], everything=True)
                ids += [str(entry.gesture.id) for entry in self._workspace.gestures.entries(theirs)]
        if ids:
            self._workspace.gestures.remove_any(ids)

    def _settle(self) -> None:
        self._forget_hidden()
        for folder in chain(self._root.glob(".[0-9]*/"), self._root.glob(f"*/{DRAFTS}")):
            shutil.rmtree(folder)
        for clip in self._root.glob("*/take-*.webm"):
            if not clip.with_suffix(".json").exists():
                clip.unlink()

    def _teach(self, sitting: Sitting, examples: dict[int, Gesture | None]) -> None:
        """Make these the gestures of the takes of those numbers."""
        stored, new = self._workspace.gestures.of_sitting(sitting.id, sitting.drawer), []
        for number, example in examples.items():
            old = stored.get(f"{TAKE_SOURCE}{number}")
            if example is None:
                self._workspace.gestures.remove_any([str(old.id)] if old else [])
            elif old is None:
                new.append(Entry(example))
            elif (old.drawn, old.verdict) != (example.drawn, example.verdict):
                [entry] = with_suggestions(self._workspace, [Entry(example)])
                self._workspace.gestures.swap(str(old.id), partial(_with_later_decisions, entry))
        self._workspace.gestures.add_new(with_suggestions(self._workspace, new))

    def _existing(self, sitting_id: str, number: int, suffix: str) -> Path:
        path = self.folder(sitting_id) / take_name(number, suffix)
        if not path.is_file():
            raise NotFound(f"sitting {sitting_id} has no {path.name}", code="no_take")
        return path


def _with_later_decisions(new: Entry, stored: Entry) -> Entry:
    is_later = stored.gesture.decided_at >= new.gesture.decided_at
    return replace(new, gesture=new.gesture.with_decisions_of(stored.gesture)) if is_later else new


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
