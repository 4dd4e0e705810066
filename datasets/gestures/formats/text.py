"""Text as people save it, gzipped or not, and the JSON in it."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from decimal import Decimal
from typing import IO, Any, cast

from ladon.datasets.errors import BadInput, TooLarge, UnreadableFormat
from ladon.datasets.gestures.formats.read_options import ReadContext

Line = tuple[int, str]

LONGEST_LINE = 32_000_000
_CHUNK = 1 << 16
_UTFS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = ("cp1250", "cp1251", "cp1252", "cp866")
_WORD = re.compile(rb"[A-Za-z]{0,9}(?:[\x80-\xff][A-Za-z]{0,9})+")
"""Chardet is shown only such words, or it would judge by the English keys. UTF-16, with its zeros, goes whole."""


def read_lines(file: IO[bytes], context: ReadContext) -> Iterator[Line]:
    """Numbered lines from the start of a seekable file, which stays open."""
    from chardet import UniversalDetector  # It takes a while to load, and only an import needs it.

    file.seek(0)
    zipped = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    raw = cast(IO[bytes], gzip.GzipFile(fileobj=file, mode="rb")) if zipped else file
    detector = UniversalDetector(include_encodings=(*_UTFS, *_CODE_PAGES), compat_names=False)
    try:
        while chunk := raw.read(_CHUNK):
            if context.most_bytes is not None and raw.tell() > context.most_bytes:
                raise TooLarge(f"the file is larger than the limit of {context.most_bytes:,} bytes, once unzipped")
            if not detector.done and (0 in chunk or not chunk.isascii()):
                detector.feed(chunk if 0 in chunk else b" ".join(_WORD.findall(chunk)))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UnreadableFormat("the gzip file is damaged or cut short") from error
    context.encoding = context.options.encoding or detector.close()["encoding"]
    if context.encoding is None:
        raise UnreadableFormat("not a text file; save a spreadsheet as CSV, or name the text's --encoding")
    raw.seek(0)
    text = io.TextIOWrapper(raw, context.encoding)
    try:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), start=1):
            if len(line) > LONGEST_LINE:
                raise TooLarge(f"line {number} is longer than the limit of {LONGEST_LINE:,} characters")
            yield number, line.lstrip("\ufeff")  # Files joined end to end have a mark at each seam.
    except UnicodeError as error:
        raise UnreadableFormat(f"not all of the text is {context.encoding}; --encoding sets another") from error
    finally:
        if not raw.closed:
            text.detach()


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


def milliseconds(seconds: float) -> str:
    """Exact, where multiplying a float by 1000 is not."""
    return f"{Decimal(repr(seconds)).scaleb(3):f}"
