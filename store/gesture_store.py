"""The gesture store: adding, deciding, listing and deleting."""

import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Row, Select, delete, insert, select, update
from sqlalchemy.exc import SQLAlchemyError

from ladon.datasets.errors import Conflict, NotFound
from ladon.datasets.gestures.formats.gesture_files import FormatName, in_pieces, write_gestures
from ladon.datasets.gestures.formats.records import parse_gesture, parse_name
from ladon.datasets.gestures.formats.text import dump_json
from ladon.datasets.gestures.gesture import TAKE_SOURCE, Gesture, Verdict, identify
from ladon.store import open_imports
from ladon.store.database import Database
from ladon.store.deleted_writers import note_deletion, refuse_deleted
from ladon.store.learning import changing
from ladon.store.open_imports import SHOWN
from ladon.store.schema import gestures, learning, tallies
from ladon.store.tallies import Counted, Kind, Tally, recount

Listing = Literal["waiting", "doubted", "confirmed", "marked"]

_BATCH = 250
_RECENT_EXAMPLES = 200


@dataclass(frozen=True)
class Entry:
    """A gesture with the notes for its reviewer. They are this store's own, and are not exported."""

    gesture: Gesture
    certainty: float = 0.0
    """How sure the model is of the suggested label, from 0 to 1."""
    doubt: dict[str, Any] | None = None
    """``{"looks_like": label}``, ``{"duplicate_of": id}`` or ``{"dot": True}``."""
    clip: dict[str, Any] | None = None
    """If a clip was kept: its ``start`` in the landmarks' time, and the ``width`` and ``height`` of their frame."""

    def doubting_a_dot(self) -> "Entry":
        gesture = self.gesture
        is_doubted = gesture.state == "confirmed" and gesture.is_dot and not gesture.vouched_for
        return replace(self, doubt={"dot": True}) if is_doubted else self


@dataclass(frozen=True)
class Added:
    added: int = 0
    already: int = 0


@dataclass(frozen=True)
class Correction:
    """Another verdict for a stored gesture."""

    id: str
    writer: str
    before: Verdict
    after: Verdict


@dataclass(frozen=True)
class Selection:
    """The confirmed gestures, or with ``everything`` all, of some labels, writers and sittings. None means any."""

    labels: Collection[str] = ()
    writers: Collection[str] = ()
    sittings: Collection[str] = ()
    everything: bool = False

    @classmethod
    def of(cls, *given: Iterable[str] | None, everything: bool) -> "Selection":
        """From the three lists of names as a person gave them. Blank ones are left out."""
        labels, writers, sittings = ([*filter(None, (parse_name(n, "a name") for n in names or ()))] for names in given)
        return cls(labels, writers, sittings, everything)

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        if self.labels:
            yield gestures.c.label.in_(self.labels)
        if self.writers:
            yield gestures.c.writer.in_(self.writers)
        if self.sittings:  # No column holds the sitting. In JSON, only a key can have this text.
            fields = (re.escape(f'"sitting":{dump_json(sitting)}') for sitting in self.sittings)
            yield gestures.c.record.regexp_match("|".join(fields))
        if not self.everything:
            yield gestures.c.state == "confirmed"


EVERYTHING = Selection(everything=True)


class GestureStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, entry: Entry) -> Entry:
        """Store a gesture that was just made. One like it may be there already: that is a duplicate, for review."""
        with changing(self._database) as connection:
            return _add(connection, entry)

    def add_new(self, entries: Iterable[Entry], since: int | None = None) -> Added:
        """Store all of those that are not there yet, or none. Transactions are short, so games go on meanwhile.

        ``since`` is the ``revision`` at which the work began, if before now. A writer deleted since is refused.
        """
        since = self.revision() if since is None else since
        remaining = iter(entries)
        batch, import_id = list(islice(remaining, _BATCH)), None
        result, counts, writers = Added(), Counter[Counted](), set[str]()
        try:
            while batch:
                following = list(islice(remaining, _BATCH))
                rows = _rows_by_id(batch)
                writers.update(entry.gesture.writer for entry in batch)
                with changing(self._database) as connection:
                    if import_id:
                        open_imports.go_on(connection, import_id)
                    elif following:
                        import_id = open_imports.begin(connection)
                    refuse_deleted(connection, writers, since)
                    known = open_imports.claim(connection, list(rows), import_id)
                    if new := [row for key, row in rows.items() if key not in known]:
                        connection.execute(insert(gestures).values(part_of=import_id), new)
                    counts.update((row["label"], row["writer"], row["state"]) for row in new)
                    if not following:
                        recount(connection, added=counts)
                        if import_id:
                            open_imports.finish(connection, import_id)
                result, batch = Added(result.added + len(new), result.already + len(batch) - len(new)), following
        except BaseException:
            if import_id:
                with suppress(SQLAlchemyError), self._database.write() as connection:
                    open_imports.abandon(connection, [import_id])
            raise
        finally:
            if import_id:
                with suppress(SQLAlchemyError):  # On a full disk the rows stay hidden, for a later sweep.
                    open_imports.sweep(self._database)
        return result

    def swap(self, old_id: str, change: Callable[[Entry], Entry]) -> Entry:
        """Put another drawing, or the same by another writer, in a gesture's place. It gets an id of its own."""
        with changing(self._database) as connection:
            old = _get(connection, old_id)
            connection.execute(delete(gestures).where(gestures.c.id == old_id))
            recount(connection, removed=[_counted(old.gesture)])
            return _add(connection, change(old))

    def revision(self) -> int:
        """It rises with every change."""
        return int(self._database.scalars(select(learning.c.revision))[0])

    def get(self, gesture_id: str) -> Entry:
        with self._database.engine.connect() as connection:
            return _get(connection, gesture_id)

    def find(self, ids: Collection[str]) -> dict[str, Gesture]:
        """Those that are there, by id."""
        return {row.id: _entry(row).gesture for row in self._rows(select(gestures).where(gestures.c.id.in_(ids)))}

    def of_sitting(self, sitting: str, writer: str) -> dict[str | None, Gesture]:
        """The gestures that a guided sitting's takes gave, by their source."""
        found = (entry.gesture for entry in self.entries(Selection((), [writer], [sitting], everything=True)))
        return {gesture.source: gesture for gesture in found if str(gesture.source).startswith(TAKE_SOURCE)}

    def writers(self, which: Selection) -> list[str]:
        return [row.writer for row in self._rows(select(gestures.c.writer).where(*which.conditions()).distinct())]

    def decide(self, gesture_id: str, verdict: Verdict) -> Entry:
        return self._change(gesture_id, lambda gesture: gesture.decided(verdict))

    def undo(self, gesture_id: str, changes: int | None = None) -> Entry:
        """``changes`` is the length of the history that the caller saw. With it, an undo sent twice counts once."""

        def undone(gesture: Gesture) -> Gesture:
            if changes is not None and changes != len(gesture.history):
                if [change.action for change in gesture.history[changes:]] == ["undone"]:
                    return gesture
                raise Conflict(f"gesture {gesture_id} was changed elsewhere since", code="changed_elsewhere")
            if before := gesture.undone():
                return before
            raise Conflict(f"there is no decision about gesture {gesture_id} to undo", code="nothing_to_undo")

        return self._change(gesture_id, undone)

    def relabel(self, label: str, new: str) -> int:
        """Give every gesture of one label another, and say how many. If it is cut short, doing it again ends it."""
        query, done = select(gestures).where(SHOWN, gestures.c.label == label).limit(_BATCH), 0
        while label != new:
            with changing(self._database) as connection:
                batch = [_entry(row) for row in connection.execute(query)]
                _rewrite(connection, batch, lambda gesture: gesture.decided(replace(gesture.verdict, label=new)))
            done += len(batch)
            if len(batch) < _BATCH:
                break
        return done

    def correct(self, corrections: Sequence[Correction]) -> int:
        """Say how many were made. A verdict that someone has changed meanwhile stands."""
        by_id, done = {correction.id: correction for correction in corrections}, 0
        ids = iter(by_id)
        while some := list(islice(ids, _BATCH)):
            with changing(self._database) as connection:
                rows = connection.execute(select(gestures).where(SHOWN, gestures.c.id.in_(some)))
                batch = [entry for row in rows if (entry := _entry(row)).gesture.verdict == by_id[row.id].before]
                done += len(_rewrite(connection, batch, lambda gesture: gesture.decided(by_id[str(gesture.id)].after)))
        return done

    def annotate(self, notes: Sequence[tuple[Entry, Entry]]) -> None:
        """Write a model's notes: each entry as it was read, and as it should be. A person's change since then wins."""
        with self._database.write() as connection:
            for old, new in notes:
                untouched = (gestures.c.id == old.gesture.id) & (gestures.c.record == dump_json(old.gesture.to_json()))
                connection.execute(update(gestures).where(untouched).values(_columns(new)))

    def set_clip(self, gesture_id: str, clip: dict[str, Any] | None) -> None:
        with self._database.write() as connection:
            connection.execute(update(gestures).where(gestures.c.id == gesture_id).values(clip=_json(clip)))

    def with_clips(self, writer: str | None = None) -> list[str]:
        """The ids of the gestures whose clip is kept, oldest first."""
        query = select(gestures.c.id).where(gestures.c.clip.is_not(None)).order_by(gestures.c.number)
        return [row.id for row in self._rows(query if writer is None else query.where(gestures.c.writer == writer))]

    def remove(self, gesture_id: str) -> None:
        if not self.remove_any([gesture_id]):
            raise _unknown(gesture_id)

    def remove_any(self, ids: Collection[str]) -> list[str]:
        """Gives those that were there."""
        with changing(self._database) as connection:
            return self._remove(connection, SHOWN & gestures.c.id.in_(ids))

    def remove_writer(self, writer: str) -> list[str]:
        """Everything that one writer drew, in one transaction, with what is still being imported. Gives the ids."""
        with changing(self._database) as connection:
            note_deletion(connection, writer)
            removed = self._remove(connection, SHOWN & (gestures.c.writer == writer))
            connection.execute(delete(gestures).where(gestures.c.writer == writer))
        self._database.scrub()
        return removed

    def page(self, listing: Listing, most: int, skip: int = 0, which: Selection = EVERYTHING) -> list[Entry]:
        """Those waiting come least certain first, and those decided newest first."""
        query = select(gestures).where(*which.conditions()).limit(most).offset(skip)
        if listing == "doubted":
            query = query.where(gestures.c.doubt > "").order_by(gestures.c.doubt, gestures.c.number)
        else:
            order = (gestures.c.certainty, gestures.c.number) if listing == "waiting" else (gestures.c.number.desc(),)
            query = query.where(gestures.c.state == listing).order_by(*order)
        return [_entry(row) for row in self._rows(query)]

    def entries(self, which: Selection = EVERYTHING) -> Iterator[Entry]:
        """Oldest first, a batch in memory at a time."""
        return map(_entry, self._scan(which))

    def export(self, format_name: FormatName, which: Selection) -> Iterator[bytes]:
        rows = self._scan(which)
        if format_name == "jsonl":
            return in_pieces(f"{row.record}\n" for row in rows)
        return write_gestures((_entry(row).gesture for row in rows), format_name)

    def examples(self, label: str, most: int) -> list[Gesture]:
        """Recent confirmed gestures of a symbol, taken from each writer in turn so that nobody's hand crowds out.

        A dot is never one.
        """
        confirmed = (gestures.c.label == label) & (gestures.c.state == "confirmed")
        recent = select(gestures.c.number, gestures.c.writer).where(confirmed).order_by(gestures.c.number.desc())
        taken: Counter[str] = Counter()
        turn = {}
        for row in self._rows(recent.limit(_RECENT_EXAMPLES)):
            taken[row.writer] += 1
            turn[row.number] = taken[row.writer]
        in_turn = iter(sorted(turn, key=turn.__getitem__))
        found: dict[int, Gesture] = {}
        while chosen := list(islice(in_turn, most - len(found))):
            rows = self._rows(select(gestures).where(confirmed, gestures.c.number.in_(chosen)))
            found |= {row.number: gesture for row in rows if not (gesture := _entry(row).gesture).is_dot}
        return [found[number] for number in sorted(found)]

    def tallies(self, kind: Kind, most: int | None = None) -> list[Tally]:
        """Largest first."""
        query = select(tallies).where(tallies.c.kind == kind).order_by(tallies.c.total.desc()).limit(most)
        found = [Tally(*row[1:]) for row in self._database.rows(query)]
        return sorted(found, key=lambda tally: (-tally.total, tally.name))

    def total(self) -> Tally:
        return next(iter(self.tallies("all")), Tally(""))

    def unchecked_revision(self) -> int | None:
        """The store's revision, if it has changed since it was searched for mislabels and duplicates."""
        (state,) = self._database.rows(select(learning))
        return None if state.revision == state.checked else int(state.revision)

    def set_checked(self, revision: int) -> None:
        with self._database.write() as connection:
            connection.execute(update(learning).values(checked=revision))

    def _change(self, gesture_id: str, change: Callable[[Gesture], Gesture]) -> Entry:
        with changing(self._database) as connection:
            return _rewrite(connection, [_get(connection, gesture_id)], change)[0]

    def _remove(self, connection: Connection, which: ColumnElement[bool]) -> list[str]:
        kept = (gestures.c.id, gestures.c.label, gestures.c.writer, gestures.c.state)
        rows = connection.execute(delete(gestures).where(which).returning(*kept)).all()
        recount(connection, removed=[(row.label, row.writer, row.state) for row in rows])
        return [row.id for row in rows]

    def _scan(self, which: Selection) -> Iterator[Row[Any]]:
        """No connection is held between batches, so a slow download keeps nobody waiting."""
        query = select(gestures).where(*which.conditions()).order_by(gestures.c.number).limit(_BATCH)
        last = 0
        while rows := self._rows(query.where(gestures.c.number > last)):
            last = rows[-1].number
            yield from rows

    def _rows(self, query: Select[Any]) -> Sequence[Row[Any]]:
        return self._database.rows(query.where(SHOWN))


def _unknown(gesture_id: str) -> NotFound:
    return NotFound(f"there is no gesture {gesture_id[:80]!r}", code="no_gesture")


def _get(connection: Connection, gesture_id: str) -> Entry:
    row = connection.execute(select(gestures).where(SHOWN, gestures.c.id == gesture_id)).first()
    if row is None:
        raise _unknown(gesture_id)
    return _entry(row)


def _add(connection: Connection, entry: Entry) -> Entry:
    ids = (identify(entry.gesture, copy) for copy in count())
    free = next(key for key in ids if connection.scalar(select(gestures.c.id).where(gestures.c.id == key)) is None)
    stored = _stored(entry, free)
    connection.execute(insert(gestures).values(_new_row(stored)))
    recount(connection, added=[_counted(stored.gesture)])
    return stored


def _rewrite(connection: Connection, entries: list[Entry], change: Callable[[Gesture], Gesture]) -> list[Entry]:
    changed = [replace(old, gesture=change(old.gesture), doubt=None).doubting_a_dot() for old in entries]
    for new in changed:
        connection.execute(update(gestures).where(gestures.c.id == new.gesture.id).values(_columns(new)))
    recount(connection, [_counted(new.gesture) for new in changed], [_counted(old.gesture) for old in entries])
    return changed


def _stored(entry: Entry, gesture_id: str) -> Entry:
    return replace(entry, gesture=entry.gesture.stored_as(gesture_id)).doubting_a_dot()


def _rows_by_id(entries: list[Entry]) -> dict[str, dict[str, Any]]:
    by_id = {identify(entry.gesture): entry for entry in entries}
    return {key: _new_row(_stored(entry, key)) for key, entry in by_id.items()}


def _new_row(entry: Entry) -> dict[str, Any]:
    return _columns(entry) | {"clip": _json(entry.clip)}


def _counted(gesture: Gesture) -> Counted:
    return gesture.label, gesture.writer, gesture.state


def _columns(entry: Entry) -> dict[str, Any]:
    """All but the clip, which no verdict or note changes."""
    gesture = entry.gesture
    return {
        "id": gesture.id,
        "record": dump_json(gesture.to_json()),
        "state": gesture.state,
        "label": gesture.label,
        "writer": gesture.writer,
        "certainty": entry.certainty,
        "doubt": _json(entry.doubt),
    }


def _json(note: dict[str, Any] | None) -> str | None:
    return None if note is None else json.dumps(note)


def _entry(row: Row[Any]) -> Entry:
    doubt, clip = (text and json.loads(text) for text in (row.doubt, row.clip))
    return Entry(parse_gesture(json.loads(row.record)), row.certainty, doubt, clip)
