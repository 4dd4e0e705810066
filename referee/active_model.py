"""What a data folder has learned, kept in memory and up to date: its active model, and its confirmed examples."""

import logging
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy.exc import SQLAlchemyError

from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.records import tidy_name
from ladon.datasets.strokes import Strokes
from ladon.models.matcher.matching import Matcher
from ladon.models.vocabulary import Choices
from ladon.store.database import Database, cause
from ladon.store.gesture_store import GestureStore
from ladon.store.learning import last_change_here, read_learning
from ladon.store.model_store import SHIPPED, ModelStore

EXAMPLES_OF_A_SYMBOL = 16
LOOK_EVERY_SECONDS = 0.2
"""How late another process's change may be noticed. This process's own are noticed at once."""
_RETRY_SECONDS = 5.0

log = logging.getLogger(__name__)


def load_model(models: ModelStore, version: str) -> Matcher:
    """Raises ``BadInput`` for a version that is unknown, missing or corrupt."""
    return Matcher.load(None if version == SHIPPED else models.verified_file(version))


@dataclass(frozen=True)
class _Examples:
    """Of one revision of the store. A symbol's are read when a card first shows it."""

    revision: int = -1
    labels: frozenset[str] = frozenset()
    read: dict[str, list[Strokes]] = field(default_factory=dict)


class ActiveModel:
    """Asking costs a look at the clock. The database is asked a few times a second at most, for one row."""

    def __init__(self, data_dir: Path, database: Database) -> None:
        self._database = database
        self._library = CardLibrary(data_dir)
        self._gestures = GestureStore(database)
        self._models = ModelStore(data_dir, database)
        self._looking = threading.Lock()
        self._next_look = 0.0
        self._last_change = last_change_here()
        self._examples = _Examples()
        self._version: str | None = None
        self._matcher: Matcher
        self._look()

    def matcher(self) -> Matcher:
        self._keep_up()
        return self._matcher

    def examples(self, card: Choices) -> dict[str, list[Strokes]]:
        """By symbol name. The lists stay the same objects until the store changes, so the matcher can cache by them.

        A deck's symbol has them, and so has one that a stored gesture stands for. A caller's namesake has none.
        """
        self._keep_up()
        found = {}
        for symbol in card.symbols if self._examples.labels else ():
            examples = self.examples_of(symbol.name) if symbol.name else []
            if examples and (self._library.is_decks(symbol) or symbol.strokes in examples):
                found[str(symbol.name)] = examples
        return found

    def examples_of(self, name: str) -> list[Strokes]:
        self._keep_up()
        known, label = self._examples, tidy_name(name)
        if label in known.labels and label not in known.read:
            try:
                known.read[label] = [each.strokes for each in self._gestures.examples(label, EXAMPLES_OF_A_SYMBOL)]
            except SQLAlchemyError as error:
                log.warning("recognising without examples, since the database cannot be read: %s", cause(error))
        return known.read.get(label, [])

    def _keep_up(self) -> None:
        changed_here = self._last_change != last_change_here()
        if not changed_here and time.monotonic() < self._next_look:
            return
        # Nobody waits for another thread's routine look: the database may be slow to say that it is down.
        if not self._looking.acquire(blocking=changed_here):
            return
        change = last_change_here()
        try:
            self._look()
        except SQLAlchemyError as error:
            log.warning("keeping the model and examples in memory, since the database is away: %s", cause(error))
            self._next_look = time.monotonic() + _RETRY_SECONDS
        finally:
            self._last_change = change
            self._looking.release()

    def _look(self) -> None:
        self._next_look = time.monotonic() + LOOK_EVERY_SECONDS
        with self._database.engine.connect() as connection:
            state = read_learning(connection)
        if state.revision != self._examples.revision:
            self._serve_first_sound([*reversed(state.promoted), SHIPPED])
            labels = frozenset(tally.name for tally in self._gestures.tallies("label") if tally.confirmed)
            self._examples = _Examples(state.revision, labels)

    def _serve_first_sound(self, versions: list[str]) -> None:
        for version in versions:
            try:
                if version != self._version:
                    self._matcher, self._version = load_model(self._models, version), version
                return
            except BadInput as error:
                if version == SHIPPED:
                    raise
                log.error("model %s is refused, and the one before it serves: %s", version, error)
