"""The gesture store: adding, deciding, listing and deleting."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Row, Select, delete, insert, select, update

from ladon.datasets.errors import BadInput, NotFound
from ladon.datasets.exchange.formats import FormatName, in_pieces, write_gestures
from ladon.datasets.exchange.records import parse_gesture
from ladon.datasets.exchange.text import dump_json
from ladon.datasets.gestures import Gesture, State, Verdict, identify
from ladon.store.database import Database
from ladon.store.gesture_tables import gestures, learning
from ladon.store.learning import changing, read_learning
from ladon.store.tallies import Counted, Kind, Tally, read_tallies, recount

Listing = Literal["waiting", "doubted", "confirmed", "marked"]

_BATCH = 250
_RECENT_EXAMPLES = 200


class NothingToUndo(BadInput):
    """Nobody has decided anything about the gesture since it was added."""


@dataclass(frozen=True)
class Entry:
    """A gesture with the notes for its reviewer. They are this store's own, and are not exported."""

    gesture: Gesture
    certainty: float = 0.0
    """How sure the model is of the suggested label, from 0 to 1."""
    doubt: dict[str, Any] | None = None
    """``{"looks_like": label}`` or ``{"duplicate_of": id}``."""
    clip: dict[str, Any] | None = None
    """If a clip was kept: its ``start`` in the landmarks' time, and the ``width`` and ``height`` of their frame."""


@dataclass(frozen=True)
class Added:
    added: int = 0
    already: int = 0

    def __add__(self, other: "Added") -> "Added":
        return Added(self.added + other.added, self.already + other.already)


class GestureStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, entry: Entry) -> Entry:
        """Store a gesture that was just made. One like it may be there already: that is a duplicate, for review."""
        with changing(self._database) as connection:
            ids = (identify(entry.gesture, copy) for copy in count())
            free = next(candidate for candidate in ids if not _known(connection, [candidate]))
            stored = replace(entry, gesture=entry.gesture.stored_as(free))
            _insert(connection, [stored])
        return stored

    def add_new(self, entries: Iterable[Entry]) -> Added:
        """Store those that are not there yet. Transactions are short, so games go on during a large import."""
        result, remaining = Added(), iter(entries)
        while batch := list(islice(remaining, _BATCH)):
            by_id = {identify(entry.gesture): entry for entry in batch}
            with changing(self._database) as connection:
                known = _known(connection, list(by_id))
                new = [replace(e, gesture=e.gesture.stored_as(key)) for key, e in by_id.items() if key not in known]
                _insert(connection, new)
            result += Added(len(new), len(batch) - len(new))
        return result

    def get(self, gesture_id: str) -> Entry:
        with self._database.engine.connect() as connection:
            return _get(connection, gesture_id)

    def decide(self, gesture_id: str, verdict: Verdict) -> Entry:
        return self._change(gesture_id, lambda gesture: gesture.decided(verdict))

    def undo(self, gesture_id: str) -> Entry:
        def undone(gesture: Gesture) -> Gesture:
            if before := gesture.undone():
                return before
            raise NothingToUndo(f"there is no decision about gesture {gesture_id} to undo")

        return self._change(gesture_id, undone)

    def annotate(self, notes: Sequence[tuple[Entry, Entry]]) -> None:
        """Write a model's notes: each entry as it was read, and as it should be. A person's change since then wins."""
        with self._database.write() as connection:
            for old, new in notes:
                untouched = (gestures.c.id == old.gesture.id) & (gestures.c.record == dump_json(old.gesture.to_json()))
                connection.execute(update(gestures).where(untouched).values(_columns(new)))

    def set_clip(self, gesture_id: str, clip: dict[str, Any] | None) -> None:
        with self._database.write() as connection:
            connection.execute(update(gestures).where(gestures.c.id == gesture_id).values(clip=_json(clip)))

    def remove(self, gesture_id: str) -> None:
        if not self._remove(gestures.c.id == gesture_id):
            raise NotFound(f"there is no gesture {gesture_id[:80]!r}")

    def remove_writer(self, writer: str) -> list[str]:
        """Everything that one writer drew, in one transaction. Gives the ids."""
        if removed := self._remove(gestures.c.writer == writer):
            if not self._database.shared:
                with self._database.engine.connect() as connection:
                    connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")  # The log holds old pages too.
            return removed
        raise NotFound(f"there are no gestures by {writer[:80]!r}")

    def page(
        self, listing: Listing, most: int, skip: int = 0, label: str | None = None, writer: str | None = None
    ) -> list[Entry]:
        """Those waiting come least certain first, and those decided newest first."""
        query = select(gestures).limit(most).offset(skip)
        if listing == "doubted":
            query = query.where(gestures.c.doubt > "").order_by(gestures.c.doubt, gestures.c.number)
        else:
            order = (gestures.c.certainty, gestures.c.number) if listing == "waiting" else (gestures.c.number.desc(),)
            query = query.where(gestures.c.state == listing).order_by(*order)
        if label is not None:
            query = query.where(gestures.c.label == label)
        if writer is not None:
            query = query.where(gestures.c.writer == writer)
        return [_entry(row) for row in self._rows(query)]

    def entries(self, state: State | None = None) -> Iterator[Entry]:
        """Oldest first, a batch in memory at a time."""
        return map(_entry, self._scan(state))

    def export(self, format_name: FormatName, everything: bool = False) -> Iterator[bytes]:
        """The confirmed gestures, as a data set; with ``everything``, those waiting and marked too."""
        rows = self._scan(None if everything else "confirmed")
        if format_name == "jsonl":
            return in_pieces(f"{row.record}\n" for row in rows)
        return write_gestures((_entry(row).gesture for row in rows), format_name)

    def examples(self, label: str, most: int) -> list[Gesture]:
        """Recent confirmed gestures of a symbol, taken from each writer in turn so that nobody's hand crowds out."""
        confirmed = (gestures.c.label == label) & (gestures.c.state == "confirmed")
        recent = select(gestures.c.number, gestures.c.writer).where(confirmed).order_by(gestures.c.number.desc())
        taken: Counter[str] = Counter()
        turn = {}
        for row in self._rows(recent.limit(_RECENT_EXAMPLES)):
            taken[row.writer] += 1
            turn[row.number] = taken[row.writer]
        chosen = sorted(turn, key=turn.__getitem__)[:most]
        query = select(gestures).where(confirmed, gestures.c.number.in_(chosen)).order_by(gestures.c.number)
        return [_entry(row).gesture for row in self._rows(query)]

    def tallies(self, kind: Kind, most: int | None = None) -> list[Tally]:
        with self._database.engine.connect() as connection:
            return read_tallies(connection, kind, most)

    def total(self) -> Tally:
        return next(iter(self.tallies("all")), Tally(""))

    def unchecked_revision(self) -> int | None:
        """The store's revision, if it has changed since it was searched for mislabels and duplicates."""
        with self._database.engine.connect() as connection:
            state = read_learning(connection)
        return None if state.revision == state.checked else state.revision

    def set_checked(self, revision: int) -> None:
        with self._database.write() as connection:
            connection.execute(update(learning).values(checked=revision))

    def _change(self, gesture_id: str, change: Callable[[Gesture], Gesture]) -> Entry:
        with changing(self._database) as connection:
            old = _get(connection, gesture_id)
            new = replace(old, gesture=change(old.gesture), doubt=None)
            connection.execute(update(gestures).where(gestures.c.id == gesture_id).values(_columns(new)))
            recount(connection, added=[_counted(new.gesture)], removed=[_counted(old.gesture)])
        return new

    def _remove(self, which: ColumnElement[bool]) -> list[str]:
        with changing(self._database) as connection:
            if not self._database.shared:
                connection.exec_driver_sql("PRAGMA secure_delete = ON")
            kept = (gestures.c.id, gestures.c.label, gestures.c.writer, gestures.c.state)
            rows = connection.execute(delete(gestures).where(which).returning(*kept)).all()
            recount(connection, removed=[(row.label, row.writer, row.state) for row in rows])
        return [row.id for row in rows]

    def _scan(self, state: State | None) -> Iterator[Row[Any]]:
        """No connection is held between batches, so a slow download keeps nobody waiting."""
        query = select(gestures).order_by(gestures.c.number).limit(_BATCH)
        if state is not None:
            query = query.where(gestures.c.state == state)
        last = 0
        while rows := self._rows(query.where(gestures.c.number > last)):
            last = rows[-1].number
            yield from rows

    def _rows(self, query: Select[Any]) -> Sequence[Row[Any]]:
        with self._database.engine.connect() as connection:
            return connection.execute(query).all()


def _known(connection: Connection, ids: list[str]) -> set[str]:
    return set(connection.scalars(select(gestures.c.id).where(gestures.c.id.in_(ids))))


def _get(connection: Connection, gesture_id: str) -> Entry:
    row = connection.execute(select(gestures).where(gestures.c.id == gesture_id)).first()
    if row is None:
        raise NotFound(f"there is no gesture {gesture_id[:80]!r}")
    return _entry(row)


def _insert(connection: Connection, entries: list[Entry]) -> None:
    if entries:
        connection.execute(insert(gestures), [_columns(entry) for entry in entries])
        recount(connection, added=[_counted(entry.gesture) for entry in entries])


def _counted(gesture: Gesture) -> Counted:
    return gesture.label, gesture.writer, gesture.state


def _columns(entry: Entry) -> dict[str, Any]:
    """All but the clip, which is attached on its own."""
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
