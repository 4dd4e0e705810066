"""API keys. Only a key's hash is stored, so a copy of the database opens nothing."""

import hashlib
import re
import secrets
import time
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from sqlalchemy import delete, insert, select
from sqlalchemy.exc import IntegrityError

from ladon.datasets.data_folder import OWNER_KEY, make_data_folder
from ladon.datasets.errors import BadInput, NotFound
from ladon.datasets.files import write_whole
from ladon.store.database import Database
from ladon.store.schema import api_keys

PREFIX = "ladon_"
_COLUMNS = (api_keys.c.name, api_keys.c.owner, api_keys.c.created)


def digest(secret: str) -> str:
    """A plain hash is enough: our secrets are long and random, so there is nothing to guess."""
    return hashlib.sha256(secret.encode(errors="surrogatepass")).hexdigest()


def link_key(data_dir: Path) -> str:
    """The owner's key in the link that signs a browser in. Each start prints it, so it is kept whole, in a file."""
    make_data_folder(data_dir)
    file = data_dir / OWNER_KEY
    with FileLock(data_dir / ".key.lock"):
        if not (file.exists() and re.fullmatch(rb"ladon_[\w-]{43}\s*", file.read_bytes())):
            write_whole(file, f"{PREFIX}{secrets.token_urlsafe(32)}\n".encode(), private=True)
        return file.read_text("ascii").strip()


@dataclass(frozen=True)
class ApiKey:
    name: str
    owner: bool
    """It also opens all that people recorded."""
    created: float


class Keys:
    def __init__(self, database: Database, in_link: str = "") -> None:
        self._database = database
        self.in_link = in_link

    def create(self, name: str, owner: bool = False) -> str:
        """Make a key. It is returned this once, and cannot be read back."""
        if not re.fullmatch(r"\w[\w .@-]{0,63}", name):
            raise BadInput(f"{name!r} cannot name a key: use up to 64 letters, digits, spaces and . @ - _")
        key = PREFIX + secrets.token_urlsafe(32)
        row = {"name": name, "digest": digest(key), "owner": owner, "created": time.time()}
        try:
            with self._database.write() as connection:
                connection.execute(insert(api_keys), row)
        except IntegrityError:
            raise BadInput(f"there is already a key named {name!r}") from None
        return key

    def find(self, key: str) -> ApiKey | None:
        if self.in_link and secrets.compare_digest(digest(key), digest(self.in_link)):
            return ApiKey("", owner=True, created=0)
        rows = self._database.rows(select(*_COLUMNS).where(api_keys.c.digest == digest(key)))
        return ApiKey(*rows[0]) if rows else None

    def all(self) -> list[ApiKey]:
        return [ApiKey(*row) for row in self._database.rows(select(*_COLUMNS).order_by(api_keys.c.name))]

    def revoke(self, name: str) -> None:
        with self._database.write() as connection:
            if not connection.execute(delete(api_keys).where(api_keys.c.name == name)).rowcount:
                raise NotFound(f"there is no key named {name!r}; `ladon keys list` shows them")
