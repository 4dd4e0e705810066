"""Symbols from a folder of drawings, one to a file."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from ladon.datasets.cards.card import Symbol, parse_symbol
from ladon.datasets.cards.card_limits import thinned
from ladon.datasets.errors import BadInput, NotFound, TooLarge, errors_within
from ladon.datasets.tracing.grid import too_hard_to_draw
from ladon.datasets.tracing.svg import svg_tracing
from ladon.datasets.tracing.tracer import picture_tracing

SUFFIXES = (".svg", ".png", ".jpg", ".jpeg")
MOST_FILES = 1000
LARGEST_FILE_MB = 40
THUMBNAIL = 128


@dataclass(frozen=True)
class SymbolFile:
    path: Path
    symbol: Symbol
    picture: Image.Image
    """A thumbnail of the file, in RGBA."""
    warnings: tuple[str, ...]


def read_symbol_files(
    folder: Path, deck: str, progress: Callable[[float, str], None] = lambda share, name: None
) -> list[SymbolFile]:
    """``star.svg`` becomes ``deck/star``. Hidden and other files are passed over, but a bad drawing is an error."""
    if not folder.is_dir():
        raise NotFound(f"{folder}: no such folder")
    files = sorted(file for file in folder.glob("[!.]*") if file.suffix.lower() in SUFFIXES)
    if len(files) > MOST_FILES:
        raise TooLarge(f"{folder}: more than the limit of {MOST_FILES:,} drawings")
    by_name: dict[str, Path] = {}
    for file in files:
        name = f"{deck}/{unicodedata.normalize('NFC', file.stem)}"
        if by_name.setdefault(name, file) != file:
            raise BadInput(f"{by_name[name]} and {file} would both be the symbol {name!r}; rename or remove one")
    read: list[SymbolFile] = []
    for name, file in by_name.items():
        progress(len(read) / len(by_name), file.name)
        read.append(_read_symbol(file, name))
    return read


def _read_symbol(file: Path, name: str) -> SymbolFile:
    with errors_within(file):
        if file.stat().st_size > LARGEST_FILE_MB << 20:
            raise TooLarge(f"larger than the limit of {LARGEST_FILE_MB} MB")
        tracing = (svg_tracing if file.suffix.lower() == ".svg" else picture_tracing)(file.read_bytes())
        symbol = thinned(parse_symbol({"name": name, "strokes": tracing.strokes}))
    tracing.picture.thumbnail((THUMBNAIL, THUMBNAIL))
    return SymbolFile(file, symbol, tracing.picture, (*tracing.warnings, *too_hard_to_draw(symbol.strokes)))
