"""The names that people give to cards, levels and decks: which are allowed, which are alike, and their files."""

import hashlib
import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from ladon.datasets.errors import BadInput

LONGEST = 64

_PLAIN = re.compile(r"\w[\w -]*")
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_UNPRINTABLE = ("Cc", "Cs", "Zl", "Zp")

Loose = tuple[str | int, ...]


def check_name(name: str, what: str) -> str:
    """A name that can be shown, and be one part of a URL's path."""
    name = unicodedata.normalize("NFC", name)
    is_clean = not any(character in "/\\" or unicodedata.category(character) in _UNPRINTABLE for character in name)
    if not (is_clean and 0 < len(name) <= LONGEST and name == name.strip() and name[0] != "."):
        fault = f"must be 1 to {LONGEST} characters, with no slash, no space at either end and no dot in front"
    elif _WINDOWS_DEVICES.fullmatch(name):
        fault = f"cannot be {name!r}, which Windows keeps for a device"
    else:
        return name
    raise BadInput(f"{what} {fault}", code="bad_card_name", longest=LONGEST)


def loosely(name: str) -> Loose:
    """What is the same in ``blue-07``, ``Blue 7`` and ``BLUE07``."""
    return _loosely(name[: 2 * LONGEST])


def file_name(name: str, taken: Collection[str]) -> str:
    """One that no system takes for any of the ``taken`` ones: Windows and macOS tell no capitals from small letters."""
    folded = {_folded(other) for other in taken}
    chosen, attempt = f"{name}.json", 0
    while _folded(chosen) in folded or (not attempt and not (_PLAIN.fullmatch(name) and len(name.encode()) <= 200)):
        attempt += 1
        chosen = f"{_readable(name)}~{hashlib.sha256(f'{attempt} {name}'.encode()).hexdigest()[:8]}.json"
    return chosen


def is_file_of(file: str, name: str) -> bool:
    """Whether `file_name` could have given this for the name, or for one like it."""
    stem, suffixed, _ = file.removesuffix(".json").partition("~")
    return loosely(stem.replace("_", " ")) == loosely((_readable(name) if suffixed else name).replace("_", " "))


def _readable(name: str) -> str:
    return re.sub(r"\W+", "_", name)[:40]


@lru_cache(maxsize=1 << 14)
def _loosely(name: str) -> Loose:
    parts = re.findall(r"[^\W\d_]+|\d+|[^\w\s\u2010-\u2015\u2212-]", unicodedata.normalize("NFKC", name).casefold())
    return tuple(int(part) if part.isdecimal() else part for part in parts)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKD", name.upper()).casefold()
