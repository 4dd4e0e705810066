"""Text as people save it: any common encoding, any line ends, either decimal mark, gzipped or not."""

import codecs
import gzip
import io
import json
import math
import re
import unicodedata
import zlib
from collections.abc import Iterator
from decimal import Decimal
from typing import IO, Any, cast

from ladon.datasets.errors import BadInput, TooLarge, UnreadableFormat

Line = tuple[int, str]

LONGEST_LINE = 32_000_000
_CHUNK = 1 << 18
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_ACCENT_IN_A_LATIN_WORD = re.compile(rb"[A-Za-z][\xc0-\xff]|[\xc0-\xff][A-Za-z]")
_CYRILLIC_WORD = re.compile(rb"(?<![A-Za-z\xc0-\xff])[\xc0-\xff]+(?![A-Za-z\xc0-\xff])")


def read_lines(file: IO[bytes], most_bytes: int | None = None) -> Iterator[Line]:
    """Numbered lines from the start of a seekable file, which stays open. ``most_bytes`` counts after unzipping."""
    file.seek(0)
    zipped = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    raw = cast(IO[bytes], gzip.GzipFile(fileobj=file, mode="rb")) if zipped else file
    try:
        encoding = _encoding(raw, most_bytes)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UnreadableFormat("the gzip file is damaged or cut short") from error
    raw.seek(0)
    text = io.TextIOWrapper(raw, encoding, errors="surrogateescape")
    number = 0
    try:
        while line := text.readline(LONGEST_LINE + 1):
            number += 1
            if len(line) > LONGEST_LINE:
                raise TooLarge(f"line {number} is longer than the limit of {LONGEST_LINE:,} characters")
            yield number, line.lstrip("\ufeff")  # Files joined end to end have a mark at each seam.
    except UnicodeError as error:
        raise UnreadableFormat(f"the text after line {number} is not valid {encoding}") from error
    finally:
        if not raw.closed:
            text.detach()


def _encoding(raw: IO[bytes], most_bytes: int | None) -> str:
    """Excel saves CSV in the system's code page. Russian words are all high bytes; accents sit among ASCII letters."""
    head = raw.read(4)
    raw.seek(0)
    utf8 = codecs.getincrementaldecoder("utf-8")("replace")
    size = broken = sound = latin = cyrillic = 0
    while chunk := raw.read(_CHUNK):
        size += len(chunk)
        if most_bytes is not None and size > most_bytes:
            raise TooLarge(f"the file is larger than the limit of {most_bytes:,} bytes, once unzipped")
        if chunk.isascii():
            continue
        decoded = utf8.decode(chunk)
        faults = decoded.count("\ufffd") - chunk.count("\ufffd".encode())
        broken += max(faults, 0)
        sound += len(decoded) - len(decoded.encode("ascii", "ignore")) - faults
        if faults:
            latin += len(_ACCENT_IN_A_LATIN_WORD.findall(chunk))
            cyrillic += len(_CYRILLIC_WORD.findall(chunk))
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding
    if len(head) == 4 and head.count(0) == 2:
        return "utf-16-be" if head[0] == 0 else "utf-16-le"
    if broken <= sound or head.startswith(codecs.BOM_UTF8):
        return "utf-8"
    return "cp1251" if cyrillic > latin else "cp1252"


def load_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise BadInput(f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})") from error
    except (ValueError, RecursionError) as error:
        raise BadInput("not valid JSON (a number is too long, or it is nested too deeply)") from error


def dump_json(value: object) -> str:
    """One line, also for readers that end a line at Unicode's own separators."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


class Numbers:
    """Reads the numbers of one file, which may have decimal points or decimal commas, but not both."""

    _NUMBER = re.compile(r"[+-]?(?:\d+([.,])?\d*|([.,])\d+)(?:[eE][+-]?\d{1,4})?", re.ASCII)
    _GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:( )\d{3})+(?:[.,]\d+)?|[+-]?[1-9]\d{0,2}(?:([.,])\d{3})+(?!\2)[.,]\d+")
    _THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")

    def __init__(self, commas_may_group: bool = False) -> None:
        self._commas_may_group = commas_may_group
        self._mark: str | None = None

    def read(self, text: str, what: str, *, shift: int = 0) -> float:
        """Whole numbers stay whole. A ``shift`` of 3 reads milliseconds as seconds, with no rounding."""
        plain = self._plain(text, what)
        value = float(Decimal(plain).scaleb(-shift) if shift else plain)
        if not math.isfinite(value):
            raise BadInput(f"{what} is not a finite number")
        return int(plain) if not shift and plain.lstrip("+-").isdigit() else value

    def _plain(self, text: str, what: str) -> str:
        plain = unicodedata.normalize("NFKC", text).strip().replace("\u2212", "-")
        if grouped := self._GROUPED.fullmatch(plain):
            plain = plain.replace(grouped[1] or grouped[2], "")
        found = self._NUMBER.fullmatch(plain) if len(plain) < 400 else None
        if found is None:
            raise BadInput(f"{what} must be a number, and is {text[:40]!r}" if plain else f"{what} is empty")
        if self._commas_may_group and not grouped and self._mark != "," and self._THOUSANDS.fullmatch(plain):
            raise BadInput(f"{what} is {plain!r}, which could be a fraction or thousands: write it with no comma")
        if mark := found[1] or found[2]:
            if self._mark not in (None, mark):
                raise BadInput(f"{what} is {plain!r}, but earlier numbers have {self._mark!r} as their decimal mark")
            self._mark = mark
        return plain.replace(",", ".")


def milliseconds(seconds: float) -> str:
    """Exact, where multiplying a float by 1000 is not."""
    return f"{Decimal(repr(seconds)).scaleb(3):f}"
