"""Importing a gesture file. What the store has already is never changed, unless the person says so."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, islice
from typing import IO, Literal

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.gesture_files import read_gestures
from ladon.datasets.gestures.formats.read_options import Note, ReadContext
from ladon.datasets.gestures.formats.records import base_name, name_from
from ladon.datasets.gestures.gesture import TAKE_SOURCE, UNKNOWN_WRITER, Gesture, Verdict, identify
from ladon.datasets.strokes import trimmed
from ladon.labelling.known_names import label_offers, writer_offers
from ladon.labelling.sittings.sitting_folders import Sittings
from ladon.referee.workspace import Workspace
from ladon.store.gesture_store import Correction, Entry

Labels = Literal["keep", "deck", "ask"]
Writers = Literal["keep", "known", "ask"]

NAMES_SHOWN = 20
_BATCH = 250


@dataclass(frozen=True)
class Choices:
    """What the person wants done with a file's gestures."""

    writer: str | None = None
    """For the rows that name nobody."""
    labels: Labels = "keep"
    """A label such as ``circle`` stays, or becomes ``ladon/circle``, or the file is refused with that offer."""
    writers: Writers = "ask"
    """The same for a writer ``anna``, where there is an ``Anna``."""
    update: bool = False
    """Whether to make the file's corrections, or only to list them."""

    def namesakes(self, workspace: Workspace, writers: list[str], file_name: str) -> dict[str, str]:
        """The known name to store in place of each of these."""
        offers = {} if self.writers == "keep" else writer_offers(workspace, writers)
        if offers and self.writers == "ask":
            raise _question(file_name, "writer_case", offers, "--writers=known or --writers=keep")
        return offers


@dataclass
class Imported:
    encoding: str
    labels: list[str]
    writers: list[str]
    """The first twenty of each, as they were read, so that a wrong encoding shows."""
    offers: dict[str, str]
    """The labels that were kept, each with the known one that it may mean."""
    added: int = 0
    already: int = 0
    corrections: list[Correction] = field(default_factory=list)
    """What the file would change about gestures that were there already."""
    updated: int = 0
    notes: list[Note] = field(default_factory=list)


def import_file(
    workspace: Workspace,
    file: IO[bytes],
    context: ReadContext,
    choices: Choices,
    progress: Callable[[float], None] = lambda share: None,
) -> Imported:
    """All of its new gestures, or none.

    The file is read twice, so that a bad row or a question is met before anything is written.
    """
    store = workspace.gestures
    since, total, writer, labels = store.revision(), 0, choices.writer, choices.labels
    named: dict[str, None] = {}
    is_exported: dict[str, bool] = {}

    def rows(context: ReadContext) -> Iterator[Gesture]:
        for row in read_gestures(file, context):
            yield replace(row, writer=writer) if writer and row.writer == UNKNOWN_WRITER else row

    for row in rows(context):
        total, is_exported[row.writer] = total + 1, bool(row.history)
        named.update(dict.fromkeys(filter(None, [row.label or row.suggested])))
        if row.is_dot:
            context.count("dots")
    # An export's writers are taken as they are, so that any store can be moved whole.
    namesakes = choices.namesakes(workspace, [name for name in is_exported if not is_exported[name]], context.name)
    meant = label_offers(workspace, named)
    if meant and labels == "ask":
        raise _question(context.name, "deck_labels", meant, "--labels=deck or --labels=keep")
    first_labels, first_writers = ([*islice(names, NAMES_SHOWN)] for names in (named, is_exported))
    result = Imported(str(context.encoding), first_labels, first_writers, {} if labels == "deck" else meant)
    source = name_from(f"file:{base_name(context.name)}")
    takes, rubbed_out = cache(store.of_sitting), cache(Sittings(workspace).rubbed_out)

    def new_entries() -> Iterator[Entry]:
        remaining = enumerate(rows(replace(context, noted={})), start=1)
        while batch := list(islice(remaining, _BATCH)):
            by_id = store.find([row.id for _, row in batch if row.id])
            for count, row in batch:
                progress(count / total)
                stored = by_id.get(str(row.id))
                stored = stored if stored and _is_same_drawing(row, stored) else None
                if not stored and row.sitting and str(row.source).startswith(TAKE_SOURCE):
                    stored = takes(row.sitting, row.writer).get(row.source)  # A take is one gesture, whatever its path.
                    if row.source in rubbed_out(row.sitting):
                        context.count("decided_since")
                        continue
                row = replace(row, writer=namesakes.get(row.writer, row.writer))
                if labels == "deck" and row.label in meant:  # Under the id of the file's own label, it is stored once.
                    row = replace(row, id=identify(row), verdict=replace(row.verdict, label=meant[row.label]))
                if stored is None:
                    yield Entry(replace(row, source=row.source or source))
                    continue
                result.already += 1
                if (verdict := _corrected(row, stored)) != stored.verdict:
                    result.corrections.append(Correction(str(stored.id), stored.writer, stored.verdict, verdict))
                elif row.verdict != stored.verdict:
                    context.count("decided_since")

    counts = store.add_new(new_entries(), since)
    updated = store.correct(result.corrections) if choices.update else 0
    already = result.already + counts.already
    return replace(result, added=counts.added, already=already, updated=updated, notes=context.notes())


def _question(name: str, code: str, offers: dict[str, str], answers: str) -> BadInput:
    listed = ", ".join(f"{given!r} as {known!r}" for given, known in islice(offers.items(), NAMES_SHOWN))
    return BadInput(f"{name}: Ladon already knows {listed}. Pass {answers}", code=code, offers=offers)


def _is_same_drawing(row: Gesture, stored: Gesture) -> bool:
    """A spreadsheet rounds the numbers of an export, and the row is then left with only the points of its trim."""
    points = [*chain(*row.drawn)]
    cuts = ([*chain(*trimmed(stored.drawn, trim))] for trim in {None, *(c.verdict.trim for c in stored.history)})
    return row.writer == stored.writer and any(
        all(math.dist(a[:2], b[:2]) <= 1e-4 * (1 + math.hypot(*b[:2])) for a, b in zip(points, cut, strict=True))
        for cut in cuts
        if len(cut) == len(points)
    )


def _corrected(row: Gesture, stored: Gesture) -> Verdict:
    """The stored verdict, with what a person has changed in the row, or decided elsewhere at a later time.

    A row that still says what its own history says is only old, and changes nothing.
    """
    said = replace(row.verdict, label=row.label or (None if stored.label else row.unconfirmed))
    if row.decided_at > stored.decided_at:
        before = stored.verdict
    else:
        before = row.history[-1].verdict if row.history else Verdict(stored.label)
    parts = ("label", "mark", "trim") if row.drawn == stored.drawn else ("label", "mark")
    return replace(stored.verdict, **{p: getattr(said, p) for p in parts if getattr(said, p) != getattr(before, p)})
