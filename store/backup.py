"""A whole data folder and its database as one archive, and back. Either is done whole, or not at all.

The archive is a ZIP: ``backup.json``, the database as the SQLite file ``ladon.db``, and the folder under ``files/``.
"""

import errno
import hashlib
import json
import os
import secrets
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import exc as sql
from sqlalchemy import inspect

from ladon.datasets.data_folder import BACKUP_MANIFEST as MANIFEST
from ladon.datasets.data_folder import OWNER_KEY, check_output, is_backup, make_data_folder
from ladon.datasets.errors import BadInput, NotFound, TooLarge, UnreadableFormat
from ladon.datasets.files import sync, written_whole
from ladon.store.database import DAMAGED, FILE_NAME, UNFINISHED_RESTORE, Database, cause
from ladon.store.revisions import known_revisions, revision_of
from ladon.store.snapshots import BEFORE_UPGRADE, copy_database, sqlite_file, write_snapshot
from ladon.store.sqlite import is_sound

FORMAT = 1
_FILES = "files/"
_LONGEST_MANIFEST = 10_000
_PACKED_ALREADY = {".webm", ".mp4", ".png", ".jpg", ".zip", ".gz"}
_LEFT_BY_THE_SYSTEM = {"lost+found", ".DS_Store", "Thumbs.db", "desktop.ini"}
_BAD_NAME_OR_OFFSET = {errno.EINVAL, errno.ENAMETOOLONG, errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.EOVERFLOW}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OverflowError)


@dataclass(frozen=True)
class Contents:
    created: str
    games: int
    gestures: int
    files: int

    def __str__(self) -> str:
        return f"Games: {self.games:,}; gestures: {self.gestures:,}; other files: {self.files:,}."


def back_up(archive: Path, data_dir: Path, db_url: str | None = None, *, replace: bool = False) -> Contents:
    """Safe while a service runs. It migrates nothing, and replaces no file but an earlier backup of the same store.

    With ``replace``, it may be any store's.
    """
    # An empty file counts as none, since a script may have made the name with mktemp.
    if archive.exists() and not is_backup(archive) and (not archive.is_file() or archive.stat().st_size):
        raise BadInput(f"{archive}: this exists and is not a Ladon backup, so it is left alone; choose another name")
    if not is_backup(archive):
        check_output(archive)
    if (data_dir / UNFINISHED_RESTORE).exists():
        raise BadInput(f"a restore into {data_dir} was interrupted, so there is nothing whole to back up")
    if not db_url and not data_dir.is_dir():
        raise NotFound(f"{data_dir}: there is no such data folder")
    if not db_url and (data_dir / OWNER_KEY).exists() and not (data_dir / FILE_NAME).exists():
        raise BadInput(f"{data_dir} has been served, but holds no database: if that is elsewhere, give --db")
    archive.parent.mkdir(parents=True, exist_ok=True)
    # Private, since it holds the players' names and the key of the HTTPS certificate.
    with closing(Database(data_dir, db_url)) as database, written_whole(archive, private=True) as draft:
        snapshot = draft.with_name(f"{draft.name[:20]}.snapshot") / FILE_NAME
        snapshot.parent.mkdir()
        # The database first: a model's or a clip's file is there before any row names it.
        _snapshot_or_blank(database, snapshot)
        own = [archive, *(Path(f"{database}{ending}") for ending in ("", "-wal", "-shm", "-journal"))]
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as packed:
            packed.write(snapshot, FILE_NAME)
            for file in _files_of(data_dir, {path.resolve() for path in own}):
                method = zipfile.ZIP_STORED if file.suffix in _PACKED_ALREADY else zipfile.ZIP_DEFLATED
                with suppress(FileNotFoundError):  # Deleted since the folder was listed.
                    packed.write(file, _FILES + file.relative_to(data_dir).as_posix(), method)
            created, files = datetime.now(UTC).isoformat(timespec="seconds"), len(packed.infolist()) - 1
            packed.writestr(MANIFEST, json.dumps({"format": FORMAT, "created": created, "files": files}))
        if not replace and is_backup(archive) and not _is_same_store(archive, snapshot, packed.namelist()):
            raise BadInput(
                f"{archive} is the backup of another store: {database} has nothing of what it holds. "
                "Check --data and --db; then choose another name, or give --replace"
            )
        return Contents(created, *_counts(snapshot), files)


def restore(archive: Path, data_dir: Path, db_url: str | None = None) -> Contents:
    """Into an empty or missing folder, and with ``db_url`` into a database that has no tables."""
    if not archive.is_file():
        raise NotFound(f"{archive}: no such file")
    with _damage_in(archive):
        packed = zipfile.ZipFile(archive)
    with packed, _one_restore(data_dir):
        with _damage_in(archive):
            created, members = _read_index(packed, archive)
        if not data_dir.exists() and not db_url:
            data_dir.parent.mkdir(parents=True, exist_ok=True)
            with written_whole(data_dir) as draft:
                return _unpack(packed, members, draft, created, archive)
        # A mounted folder cannot be renamed, nor a database filled in the same step. So the folder is marked meanwhile.
        with _marked_unfinished(data_dir, {path.parts[0] for path in members.values()}) as mark:
            contents = _unpack(packed, members, mark / "data", created, archive)
            if db_url:
                _fill(Database(data_dir, db_url), mark, created)
            for entry in (mark / "data").iterdir():
                entry.rename(data_dir / entry.name)
            sync(data_dir)
        make_data_folder(data_dir)
        return contents


def _snapshot_or_blank(database: Database, file: Path) -> None:
    """A folder may hold decks and cards, and no database yet."""
    if not (database.shared or Path(str(database)).exists()):
        Database.open(file.parent).close()
        return
    try:
        with database.engine.connect() as connection:
            if (revision := revision_of(connection)) is None:
                raise BadInput(f"the database {database} is empty: it holds none of Ladon's tables")
        if revision not in known_revisions():
            raise BadInput(f"the database {database} was written by a newer release of Ladon: back it up with that")
        write_snapshot(database.engine, file)
    except (sql.DBAPIError, sqlite3.DatabaseError) as error:
        raise BadInput(f"cannot back up the database {database}: {cause(error)}") from error
    if not is_sound(file, "integrity_check"):
        raise BadInput(f"nothing was backed up from {database}: {DAMAGED}")


def _is_same_store(archive: Path, snapshot: Path, files: list[str]) -> bool:
    """Whether it still has any of the archive's games, gestures and keys, or if those are none, any of its files."""
    with zipfile.ZipFile(archive) as packed:
        try:
            earlier = _identities(Path(packed.extract(FILE_NAME, snapshot.with_name("earlier"))))
        except (*_DAMAGE, sqlite3.DatabaseError):
            return True  # It could not be restored, so nothing is lost with it.
        earlier = earlier or {name for name in packed.namelist() if name.startswith(_FILES)}
    return not earlier or not earlier.isdisjoint({*_identities(snapshot), *files})


@contextmanager
def _one_restore(data_dir: Path) -> Iterator[None]:
    """The lock lies elsewhere, since the folder is not there yet, and its parent may not be ours."""
    name = hashlib.sha256(os.fsencode(data_dir.resolve())).hexdigest()[:16]
    try:
        with FileLock(Path(tempfile.gettempdir(), f"ladon-restore-{name}.lock"), timeout=0):
            yield
    except Timeout:
        raise BadInput(f"another restore into {data_dir} is under way; wait for it, or give another --data") from None


def _files_of(data_dir: Path, left_out: set[Path]) -> Iterator[Path]:
    """Links are followed, since a large folder may have been moved to another disk. Drafts and locks are left out."""

    def refuse(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            raise error

    seen = {(data_dir / name).resolve() for name in (BEFORE_UPGRADE, "lost+found")}
    for folder, folders, names in os.walk(data_dir, onerror=refuse, followlinks=True):
        seen.add(Path(folder).resolve())
        folders[:] = sorted(name for name in folders if _is_kept(name) and Path(folder, name).resolve() not in seen)
        for file in (Path(folder, name) for name in sorted(names) if _is_kept(name)):
            is_database = file.parent == data_dir and file.name.startswith(FILE_NAME)
            if file.is_file() and not is_database and file.resolve() not in left_out:
                yield file


def _is_kept(name: str) -> bool:
    return not name.startswith(".") and not name.endswith((".part", ".partial"))


def _select(snapshot: Path, columns: dict[str, str]) -> list[list[Any]]:
    """From each of these tables. An early release's database lacks some."""
    with closing(sqlite3.connect(snapshot)) as connection:
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        queries = (f"SELECT {what} FROM {table}" if table in tables else "" for table, what in columns.items())
        return [connection.execute(query).fetchall() for query in queries]


def _counts(snapshot: Path) -> tuple[int, int]:
    games, gestures = map(len, _select(snapshot, {"games": "1", "gestures": "1"}))
    return games, gestures


def _identities(snapshot: Path) -> set[object]:
    """Two stores that imported one file have the same ids of gestures, hence their times too."""
    columns = {"games": "id", "gestures": "id, json_extract(record, '$.created')", "api_keys": "digest"}
    return set(chain(*_select(snapshot, columns)))


@contextmanager
def _damage_in(archive: Path) -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except (*_DAMAGE, sqlite3.DatabaseError, OSError) as error:
        if isinstance(error, OSError) and error.errno not in _BAD_NAME_OR_OFFSET:
            raise  # The disk's fault, not the archive's.
        raise UnreadableFormat(f"{archive}: not a Ladon backup, or it is damaged ({str(error)[:200]})") from error


def _read_index(packed: zipfile.ZipFile, archive: Path) -> tuple[str, dict[zipfile.ZipInfo, Path]]:
    """When it was made, and where in a data folder each member belongs."""
    listed = {member.filename: member for member in packed.infolist() if not member.filename.endswith("/")}
    if MANIFEST not in listed or FILE_NAME not in listed:
        raise ValueError(f"it has no {MANIFEST} or no {FILE_NAME}")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in listed.values()):
        raise ValueError("it is compressed in a way that Ladon never uses")
    with packed.open(listed[MANIFEST]) as file:
        manifest = json.loads(file.read(_LONGEST_MANIFEST))
    if not isinstance(manifest, dict) or not isinstance(manifest.get("format"), int):
        raise ValueError(f"{MANIFEST} names no format")
    if manifest["format"] != FORMAT:
        raise BadInput(f"{archive}: a newer release of Ladon made this backup: upgrade to restore it")
    members = {member: _place_of(name) for name, member in listed.items() if name.startswith(_FILES)}
    if len(members) != manifest.get("files"):
        raise ValueError("some of its files are missing")
    return str(manifest.get("created"))[:40], {listed[FILE_NAME]: Path(FILE_NAME), **members}


def _place_of(name: str) -> Path:
    parts = name.removeprefix(_FILES).split("/")
    leads_out = os.name == "nt" and ("\\" in name or ":" in name)
    if leads_out or parts[0].startswith(FILE_NAME) or not all(part and _is_kept(part) for part in parts):
        raise ValueError(f"{name[:80]!r} has no place in a data folder")
    return Path(*parts)


def _unpack(
    packed: zipfile.ZipFile, members: dict[zipfile.ZipInfo, Path], folder: Path, created: str, archive: Path
) -> Contents:
    folder.mkdir(0o700)
    needed, free = sum(member.file_size for member in members), shutil.disk_usage(folder).free
    if needed > free:
        raise TooLarge(f"{archive}: it unpacks to {needed / 1e6:,.0f} MB, and the disk has {free / 1e6:,.0f} MB free")
    with _damage_in(archive):
        for member, place in members.items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            with packed.open(member) as source, (folder / place).open("xb") as file:
                (folder / place).chmod(0o600)
                shutil.copyfileobj(source, file)  # At its end, the checksum is compared.
            sync(folder / place)
        _check_database(folder / FILE_NAME, archive)
        contents = Contents(created, *_counts(folder / FILE_NAME), len(members) - 1)
    for made in {(folder / place).parent for place in members.values()}:
        sync(made)
    return contents


def _check_database(file: Path, archive: Path) -> None:
    with closing(sqlite3.connect(file)) as connection:
        if connection.execute("SELECT 1 FROM sqlite_master WHERE type = 'view'").fetchone():
            raise ValueError("its database is not Ladon's")  # A view in a table's place could run without end.
        if not is_sound(file):
            raise ValueError("its database is corrupt")
        revision = connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0]
    if revision not in known_revisions():
        raise BadInput(f"{archive}: a newer release of Ladon made this backup: upgrade to restore it")


@contextmanager
def _marked_unfinished(data_dir: Path, ours: set[str]) -> Iterator[Path]:
    """A marked folder is one that no service opens, and that the same restore may take up again."""
    mark, was_there = data_dir / UNFINISHED_RESTORE, data_dir.exists()
    found = {entry.name for entry in data_dir.iterdir()} - _LEFT_BY_THE_SYSTEM if was_there else set()
    if found - ({UNFINISHED_RESTORE, *ours} if UNFINISHED_RESTORE in found else set()):
        raise BadInput(f"{data_dir} is not empty, and a restore overwrites nothing: give --data an empty or new folder")

    def clear() -> None:
        for entry in [*(data_dir / name for name in ours), mark / "data"]:
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            else:
                entry.unlink(missing_ok=True)

    mark.mkdir(0o700, parents=True, exist_ok=True)
    clear()
    try:
        yield mark
    except BaseException:
        clear()
        with suppress(OSError):  # The mark stays if it says that the database may have been filled.
            mark.rmdir()
            if not was_there:
                data_dir.rmdir()
        raise
    # In one step: a mark that had lost its note would shut out both the service and the next restore.
    retired = data_dir / f".{secrets.token_hex(4)}.part"
    mark.rename(retired)
    shutil.rmtree(retired)
    sync(data_dir)


def _fill(database: Database, mark: Path, created: str) -> None:
    """A note is left just before the commit, so that a restore killed just after it knows its own tables."""
    snapshot = mark / "data" / FILE_NAME
    note = mark / f"filled-{hashlib.sha256(f'{created} {database}'.encode()).hexdigest()[:16]}"
    try:
        with closing(database), database.write() as target:
            if not inspect(target).get_table_names():
                with sqlite_file(snapshot) as source:
                    copy_database(source, target)
                note.mkdir(exist_ok=True)
                sync(mark)
            elif not note.exists():
                raise BadInput(f"the database {database} has tables, and a restore overwrites nothing: make a new one")
    except sql.StatementError as error:
        raise BadInput(f"cannot restore into the database {database}: {cause(error)}") from error
    snapshot.unlink()
