"""The models trained in one data folder: their files, their reports, and which of them serves."""

import hashlib
import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, insert, select, update

from ladon.datasets.errors import BadInput, Conflict, NotFound
from ladon.store.database import Database
from ladon.store.learning import changing, read_learning
from ladon.store.schema import learning, model_versions

SHIPPED = "shipped"
"""Stands for the model that came with this release, whatever its own version."""


@dataclass(frozen=True)
class ModelVersion:
    version: str
    created: float
    sha256: str
    report: dict[str, Any]


class ModelStore:
    def __init__(self, data_dir: Path, database: Database) -> None:
        self._folder = data_dir / "models"
        self._database = database

    def versions(self) -> list[ModelVersion]:
        """Newest first."""
        rows = self._database.rows(select(model_versions).order_by(model_versions.c.created.desc()))
        return [ModelVersion(row.version, row.created, row.sha256, json.loads(row.report)) for row in rows]

    def get(self, version: str) -> ModelVersion:
        versions = {model.version: model for model in self.versions()}
        if version not in versions:
            raise NotFound(f"there is no model {version[:80]!r}; there are: {', '.join([*versions, SHIPPED])}")
        return versions[version]

    def next_version(self) -> str:
        return f"tuned-{len(self.versions()) + 1}"

    def picture(self, version: str) -> Path:
        """Its confusion matrices."""
        return self._folder / f"{version}.png"

    def verified_file(self, version: str) -> Path:
        """A file with a few bytes changed may still load and give wrong answers, so its checksum is compared."""
        expected, path = self.get(version).sha256, self._folder / f"{version}.onnx"
        try:
            found = hashlib.sha256(path.read_bytes()).hexdigest()
        except OSError as error:
            raise BadInput(f"{path}: the model file cannot be read ({error.strerror})", code="model_corrupt") from error
        if found != expected:
            raise BadInput(f"{path}: the model file is corrupt: it is not what training wrote", code="model_corrupt")
        return path

    def add(self, version: str, file: Path, picture: bytes, report: dict[str, Any]) -> None:
        """Move a trained file in. It serves nobody until it is promoted."""
        checksum = hashlib.sha256(file.read_bytes()).hexdigest()
        row = {"version": version, "created": time.time(), "sha256": checksum, "report": json.dumps(report)}
        self._folder.mkdir(parents=True, exist_ok=True)
        with self._database.write() as connection:
            connection.execute(insert(model_versions).values(row))
            self.picture(version).write_bytes(picture)
            file.replace(self._folder / f"{version}.onnx")

    def active(self) -> str:
        return self.promotion_history()[0]

    def promotion_history(self) -> list[str]:
        """The active version, and then those that rollbacks would come to."""
        with self._database.engine.connect() as connection:
            return [*reversed(read_learning(connection).promoted), SHIPPED]

    def promote(self, version: str) -> None:
        with changing(self._database) as connection:
            promoted = read_learning(connection).promoted
            if version != (SHIPPED, *promoted)[-1]:
                _set_promoted(connection, (*promoted, version))

    def roll_back(self, active: str | None = None) -> None:
        """With ``active``, only from that version, so that a request sent twice goes back once."""
        with changing(self._database) as connection:
            promoted = read_learning(connection).promoted
            if not promoted:
                raise Conflict("there is nothing to roll back: the shipped model serves", code="nothing_to_roll_back")
            if active not in (None, promoted[-1]):
                detail = f"the active model is {promoted[-1]} by now, so nothing was rolled back"
                raise Conflict(detail, code="model_changed", active=promoted[-1])
            _set_promoted(connection, promoted[:-1])


def _set_promoted(connection: Connection, promoted: tuple[str, ...]) -> None:
    connection.execute(update(learning).values(promoted=json.dumps(promoted)))
