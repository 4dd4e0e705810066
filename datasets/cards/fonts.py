"""Fonts for names in any script. Matplotlib brings DejaVu Sans; other scripts come from the system's own fonts."""

from functools import cache, lru_cache
from itertools import groupby

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font


def runs(text: str) -> list[tuple[str, str | None]]:
    """The text in pieces, each with the file of a font that has all its characters, or None if no font has."""
    return [("".join(piece), font) for font, piece in groupby(text, _font_with)]


def unprintable(text: str) -> str:
    return "".join(piece for piece, font in runs(text) if font is None)


@cache
def usual_font() -> str:
    return str(font_manager.findfont(font_manager.FontProperties(family="DejaVu Sans", weight="bold")))


@cache
def _font_with(character: str) -> str | None:
    if _has(usual_font(), character):
        return usual_font()
    return next((file for file in _system_fonts() if _has(file, character)), None)


@cache
def _system_fonts() -> list[str]:
    """Looked up anew, since Matplotlib's own list never learns of a font that was installed after it."""
    files = (file for file in font_manager.findSystemFonts() if "lastresort" not in file.casefold())
    return sorted(files, key=lambda file: ("sans" not in file.casefold(), "bold" not in file.casefold(), file))


def _has(file: str, character: str) -> bool:
    font = _opened(file)
    return font is not None and font.get_char_index(ord(character)) != 0


@lru_cache(maxsize=8)
def _opened(file: str) -> FT2Font | None:
    """None for a font that is damaged, or has pictures and no outlines."""
    try:
        font = FT2Font(file)
    except (OSError, RuntimeError):
        return None
    return font if font.scalable and "color" not in font.family_name.casefold() else None
