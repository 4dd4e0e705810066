"""A sheet that shows each drawing of a folder beside the strokes that it became."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from ladon.datasets.cards.fonts import runs, usual_font
from ladon.datasets.cards.symbol_files import THUMBNAIL, SymbolFile
from ladon.datasets.strokes import Strokes
from ladon.datasets.tracing.grid import GRID, fitted

GAP = 12
CAPTION = 24
CELL = (2 * THUMBNAIL + 3 * GAP, THUMBNAIL + 2 * GAP + CAPTION)
LONGEST_CAPTION = 26
GROUND, INK, WARNING = "#e4e2dc", "#1c1b22", "#c8302f"
"""On this ground, black icons and white ones both show."""

_SMOOTHER = 3


def preview_sheet(files: Sequence[SymbolFile]) -> Image.Image:
    """A symbol with a warning is framed, and its name begins with "!"."""
    across = max(min(len(files), 4), round(math.sqrt(len(files) / 2)))
    sheet = Image.new("RGB", (across * CELL[0], math.ceil(len(files) / across) * CELL[1]), "white")
    draw = ImageDraw.Draw(sheet)
    for index, file in enumerate(files):
        left, top = index % across * CELL[0] + GAP, index // across * CELL[1] + GAP
        draw.rectangle((left, top, left + THUMBNAIL - 1, top + THUMBNAIL - 1), GROUND)
        corner = (left + (THUMBNAIL - file.picture.width) // 2, top + (THUMBNAIL - file.picture.height) // 2)
        sheet.paste(file.picture, corner, file.picture)
        sheet.paste(_drawn(file.symbol.strokes), (left + THUMBNAIL + GAP, top))
        if file.warnings:
            frame = (left - 6, top - 6, left + CELL[0] - 2 * GAP + 6, top + THUMBNAIL + CAPTION + 2)
            draw.rounded_rectangle(frame, 6, outline=WARNING, width=2)
        x = float(left)
        for text, font_file in runs(f"{'! ' * bool(file.warnings)}{file.path.name}"[:LONGEST_CAPTION]):
            font = ImageFont.truetype(font_file or usual_font(), 14)
            draw.text((x, top + THUMBNAIL + 18), text, WARNING if file.warnings else INK, font, anchor="ls")
            x += font.getlength(text)
    return sheet


def _drawn(strokes: Strokes) -> Image.Image:
    side, pen = THUMBNAIL * _SMOOTHER, 2 * _SMOOTHER
    picture = Image.new("RGB", (side, side), "white")
    draw = ImageDraw.Draw(picture)
    for stroke in fitted(strokes):
        points = [((0.08 + 0.84 * x / GRID) * side, (0.08 + 0.84 * y / GRID) * side) for x, y in stroke]
        draw.line(points, INK, pen, joint="curve")
        draw.circle(points[0], 1.4 * pen, INK)
    return picture.reduce(_SMOOTHER)
