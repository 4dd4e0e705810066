"""Everything that one data folder holds, each part opened when it is first needed."""

import logging
import os
import threading
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Literal

from platformdirs import user_data_path

from ladon.datasets.data_folder import DATABASE
from ladon.datasets.errors import BadInput, NotFound

if TYPE_CHECKING:
    from ladon.datasets.cards.library import CardLibrary
    from ladon.referee.recogniser import Recogniser
    from ladon.store.database import Database
    from ladon.store.gesture_store import GestureStore
    from ladon.store.model_store import ModelStore

IfMissing = Literal["make", "refuse", "empty"]
"""What to do with no database. Only what stores something new may make one, and what lists things sees an empty one."""

log = logging.getLogger(__name__)


class Workspace(ExitStack[None]):
    """The database, the cards and the recogniser of one data folder. Safe to share between threads."""

    def __init__(self, data_dir: Path | None = None, db_url: str | None = None, if_missing: IfMissing = "make") -> None:
        """With no folder: ``LADON_DATA``, or else the platform's. With no URL: ``LADON_DB``, or else SQLite."""
        super().__init__()
        folder = data_dir or os.environ.get("LADON_DATA") or user_data_path("ladon", appauthor=False)
        self.data_dir = Path(folder).expanduser().absolute()
        if self.data_dir.exists() and not self.data_dir.is_dir():
            raise BadInput(f"the data folder {self.data_dir} is a file, not a folder")
        self.db_url = db_url or os.environ.get("LADON_DB") or None
        self._if_missing = if_missing
        self._opening = threading.RLock()
        self._database: Database | None = None
        self._library: CardLibrary | None = None
        self._recogniser: Recogniser | None = None

    @property
    def has_database(self) -> bool:
        url = self.db_url or f"sqlite:///{self.data_dir / DATABASE}"
        return not url.startswith("sqlite:///") or Path(url.removeprefix("sqlite:///")).exists()

    @property
    def database(self) -> "Database":
        with self._opening:
            if self._database is None:
                from ladon.store.database import Database

                folder, url = self.data_dir, self.db_url
                if self._if_missing != "make" and not self.has_database:
                    missing = f"there is no Ladon database in {url or folder}; check --data"
                    if self._if_missing == "refuse":
                        raise NotFound(missing)
                    log.warning("Nothing is stored: %s.", missing)
                    folder, url = Path(self.enter_context(TemporaryDirectory())), None
                self._database = self.enter_context(closing(Database.open(folder, url)))
            return self._database

    @property
    def library(self) -> "CardLibrary":
        with self._opening:
            if self._library is None:
                from ladon.datasets.cards.library import CardLibrary

                self._library = CardLibrary(self.data_dir)
            return self._library

    @property
    def recogniser(self) -> "Recogniser":
        with self._opening:
            if self._recogniser is None:
                from ladon.referee.recogniser import Recogniser

                is_shipped = self._if_missing != "make" and not self.has_database
                self._recogniser = Recogniser() if is_shipped else Recogniser(self.data_dir, self.database)
            return self._recogniser

    @property
    def gestures(self) -> "GestureStore":
        from ladon.store.gesture_store import GestureStore

        return GestureStore(self.database)

    @property
    def models(self) -> "ModelStore":
        from ladon.store.model_store import ModelStore

        return ModelStore(self.data_dir, self.database)
