"""A folder of JSON files, one for each named thing. A change is whole or absent, and reading costs one ``stat``."""

import json
import logging
import os
import time
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from ladon.datasets.cards.card import read_json_file
from ladon.datasets.cards.names import file_name, is_file_of
from ladon.datasets.errors import BadInput, Conflict
from ladon.datasets.files import sync, write_whole

T = TypeVar("T")
Stamp = tuple[int, int, int]

LOOK_EVERY_SECONDS = 2.0
"""A file that is edited in place does not change its folder's time, so it may be noticed this late."""
_CLOCK_TICK_NS = 50_000_000
"""Two changes this close together may give the folder the same time."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Listing(Generic[T]):
    stamp: Stamp | None = None
    trusted_until: float = 0.0
    files: dict[str, tuple[Stamp, tuple[str, T] | None]] = field(default_factory=dict)
    things: dict[str, T] = field(default_factory=dict)


class JsonFolder(Generic[T]):
    """A thing is known by the name inside its file, never by the file's. Writers must hold a lock of their own."""

    def __init__(self, path: Path, kind: str, parse: Callable[[object], tuple[str, T]]) -> None:
        self._path = path
        self._kind = kind
        self._parse = parse
        self._listing: _Listing[T] = _Listing()

    def read(self) -> Mapping[str, T]:
        """By name. It is the same object until something changes."""
        known = self._listing
        if time.monotonic() < known.trusted_until and _stamp(self._path) == known.stamp:
            return known.things
        return self._list().things

    def write(self, name: str, value: dict[str, Any], was: str | None = None) -> None:
        """Keep ``value`` under a name, in place of what had that name or, if it is given, the name ``was``."""
        files = self._list().files
        old = self._files_of(files, was or name)
        if not self._files_of(files, name) and (damaged := self._damaged_like(files, name)):
            message = f"the {self._kind} in {damaged[0]} is damaged; mend or remove it, or choose another name"
            raise Conflict(message, code="card_damaged", name=name)
        target = self._path / (old[0] if old else file_name(name, files))
        self._path.mkdir(parents=True, exist_ok=True)
        write_whole(target, json.dumps(value, ensure_ascii=False).encode(), private=True)
        if was:
            with suppress(OSError):  # It has its new name already. Only a person reads the file's.
                target.rename(self._path / file_name(name, files.keys() - {target.name}))
        self._changed()

    def remove(self, name: str, damaged_too: bool = True) -> bool:
        """Whether there was such a thing. A file that cannot be read goes by its own name."""
        files = self._list().files
        found = self._files_of(files, name)
        if not found and damaged_too:
            found = self._damaged_like(files, name)[:1]
        for file in found:
            (self._path / file).unlink(missing_ok=True)
        self._changed()
        return bool(found)

    def _changed(self) -> None:
        self._listing = _Listing(None, 0.0, self._listing.files, self._listing.things)
        sync(self._path)

    def _list(self) -> _Listing[T]:
        known, stamp, files = self._listing, _stamp(self._path), {}
        is_settled = stamp is None or abs(time.time_ns() - stamp[1]) > _CLOCK_TICK_NS
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(self._path) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                if entry.name.endswith(".json") and entry.name[0] != "." and (now := _stamp(entry.path)):
                    before = known.files.get(entry.name)
                    files[entry.name] = before if before and before[0] == now else (now, self._load(Path(entry.path)))
        things = known.things if files == known.files else {}
        if things is not known.things:
            for name, thing in (parsed for _, parsed in files.values() if parsed):
                things.setdefault(name, thing)
        listing = _Listing(stamp, time.monotonic() + LOOK_EVERY_SECONDS if is_settled else 0.0, files, things)
        self._listing = listing
        return listing

    def _load(self, file: Path) -> tuple[str, T] | None:
        """One damaged file must not take every other with it, so it is reported and left where it is."""
        try:
            return self._parse(read_json_file(file))
        except BadInput as error:
            log.warning("Left out the %s in %s: %s", self._kind, file, error)
            return None

    @staticmethod
    def _damaged_like(files: Mapping[str, tuple[Stamp, tuple[str, T] | None]], name: str) -> list[str]:
        """A new thing of such a name would be found in the damaged one's place. The very name comes first."""
        alike = [file for file, (_, parsed) in files.items() if parsed is None and is_file_of(file, name)]
        return sorted(alike, key=lambda file: file != f"{name}.json")

    @staticmethod
    def _files_of(files: Mapping[str, tuple[Stamp, tuple[str, T] | None]], name: str) -> list[str]:
        name = unicodedata.normalize("NFC", name)
        return [file for file, (_, parsed) in files.items() if parsed and parsed[0] == name]


def _stamp(path: Path | str) -> Stamp | None:
    try:
        status = os.stat(path)  # noqa: PTH116 - making a Path for each of thousands of files would cost more than this
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
