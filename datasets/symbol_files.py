"""Symbols from a folder of drawings, one to a file."""

import unicodedata
from pathlib import Path

from ladon.datasets.cards import Symbol, parse_symbol
from ladon.datasets.errors import BadInput, NotFound, TooLarge
from ladon.datasets.svg import svg_strokes
from ladon.datasets.tracing import trace_picture

SUFFIXES = (".svg", ".png", ".jpg", ".jpeg")
MOST_FILES = 1000
LARGEST_FILE_MB = 40


def read_symbol_folder(folder: Path, deck: str) -> list[Symbol]:
    """``star.svg`` becomes ``deck/star``. Hidden and other files are passed over, but a bad drawing is an error."""
    if not folder.is_dir():
        raise NotFound(f"{folder}: no such folder")
    files = sorted(
        file for file in folder.iterdir() if file.suffix.lower() in SUFFIXES and not file.name.startswith(".")
    )
    if len(files) > MOST_FILES:
        raise TooLarge(f"{folder}: more than the limit of {MOST_FILES:,} drawings")
    by_name: dict[str, Path] = {}
    for file in files:
        name = f"{deck}/{unicodedata.normalize('NFC', file.stem)}"
        if by_name.setdefault(name, file) != file:
            raise BadInput(f"{by_name[name]} and {file} would both be the symbol {name!r}; rename or remove one")
    return [_read_symbol(file, name) for name, file in by_name.items()]


def _read_symbol(file: Path, name: str) -> Symbol:
    try:
        if file.stat().st_size > LARGEST_FILE_MB << 20:
            raise TooLarge(f"larger than the limit of {LARGEST_FILE_MB} MB")
        read = svg_strokes if file.suffix.lower() == ".svg" else trace_picture
        return parse_symbol({"name": name, "strokes": read(file.read_bytes())})
    except BadInput as error:
        raise type(error)(f"{file}: {error}") from error
