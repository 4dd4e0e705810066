"""Cards on paper: nine of poker size to a sheet, as a PDF of lines. Lengths are in millimetres, y down."""

import io
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Circle, FancyBboxPatch, PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path
from numpy.typing import NDArray
from PIL import Image

from ladon.datasets.cards.card import Card
from ladon.datasets.cards.fonts import runs, usual_font
from ladon.datasets.strokes import Strokes
from ladon.datasets.tracing.grid import GRID, fitted

Place = tuple[float, float]

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
CARD = (63.0, 88.0)
ACROSS, DOWN = 3, 3
SYMBOL_PLACES = ((17.0, 16.5), (46.0, 16.5), (31.5, 39.5), (17.0, 62.5), (46.0, 62.5))
SYMBOL_SIDE = 17.0
NUMBER_BELOW = 13.8
WIDEST_TEXT = 50.0
PEN = 0.85
INK = "#1c1b22"
LEVEL_COLOURS = {"blue": "#1f62c4", "green": "#1b7f45", "red": "#c8302f", "purple": "#7438b0"}
OTHER_COLOUR = "#9a5410"
MM_PER_INCH = 25.4
POINTS_PER_MM = 72 / MM_PER_INCH


def cards_pdf(cards: Sequence[Card], paper: str = "a4") -> bytes:
    """Sheets to cut along the marks in their margins."""
    width, height = PAPERS[paper]
    left, top = (width - ACROSS * CARD[0]) / 2, (height - DOWN * CARD[1]) / 2
    file = io.BytesIO()
    with PdfPages(file, metadata={"Title": "Ladon cards", "CreationDate": None}) as pdf:
        for first in range(0, len(cards), ACROSS * DOWN):
            figure, sheet = _sheet(width, height)
            _draw_cutting_marks(sheet, (left, top))
            for index, card in enumerate(cards[first : first + ACROSS * DOWN]):
                row, column = divmod(index, ACROSS)
                _draw_card(sheet, card, (left + column * CARD[0], top + row * CARD[1]))
            pdf.savefig(figure)
    return file.getvalue()


def card_picture(card: Card, pixels_per_mm: float) -> NDArray[np.uint8]:
    """One card exactly as it is printed, in RGB."""
    figure, sheet = _sheet(*CARD)
    _draw_card(sheet, card, (0, 0))
    file = io.BytesIO()
    figure.savefig(file, format="tiff", dpi=pixels_per_mm * MM_PER_INCH)
    return np.asarray(Image.open(file).convert("RGB"))


def _sheet(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width / MM_PER_INCH, height / MM_PER_INCH), facecolor="white")
    sheet = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    sheet.set_axis_off()
    return figure, sheet


def _draw_cutting_marks(sheet: Axes, corner: Place) -> None:
    """A tick in the margin at each end of a cut, and a faint cross where cuts meet, for those with scissors."""
    xs = [corner[0] + column * CARD[0] for column in range(ACROSS + 1)]
    ys = [corner[1] + row * CARD[1] for row in range(DOWN + 1)]
    ticks = [[[x, y + way], [x, y + 5 * way]] for x in xs for y, way in ((ys[0], -1), (ys[-1], 1))]
    ticks += [[[x + way, y], [x + 5 * way, y]] for y in ys for x, way in ((xs[0], -1), (xs[-1], 1))]
    crosses = [[[x - dx, y - dy], [x + dx, y + dy]] for x in xs for y in ys for dx, dy in ((1, 0), (0, 1))]
    _draw_lines(sheet, ticks, 0.15, "#555555")
    _draw_lines(sheet, crosses, 0.1, "#aaaaaa")


def _draw_card(sheet: Axes, card: Card, corner: Place) -> None:
    left, top = corner
    colour = LEVEL_COLOURS.get(card.level or "", OTHER_COLOUR)
    frame = FancyBboxPatch((left + 5.5, top + 5.5), CARD[0] - 11, CARD[1] - 11, boxstyle="round,pad=3", fill=False)
    frame.set(edgecolor=colour, linewidth=1.1 * POINTS_PER_MM)
    sheet.add_artist(frame)
    for number, (symbol, (x, y)) in enumerate(zip(card.symbols, SYMBOL_PLACES, strict=True), start=1):
        _draw_symbol(sheet, symbol.strokes, (left + x, top + y))
        badge = (left + x, top + y + NUMBER_BELOW)
        sheet.add_artist(Circle(badge, 2.8, facecolor=colour, linewidth=0))
        _draw_text(sheet, str(number), badge, 4.3, "white")
    if card.id:
        # The id names the level in words too, for a grey printer and for eyes that confuse the colours.
        _draw_text(sheet, card.id, (left + CARD[0] / 2, top + 82.3), 2.3, colour)


def _draw_symbol(sheet: Axes, strokes: Strokes, centre: Place) -> None:
    for stroke in (((np.array(line) / GRID - 0.5) * SYMBOL_SIDE + centre).tolist() for line in fitted(strokes)):
        if np.ptp(stroke, axis=0).max() > PEN / 4:
            _draw_lines(sheet, [stroke], PEN, INK)
        else:
            sheet.add_artist(Circle(stroke[0], PEN, facecolor=INK, linewidth=0))


def _draw_lines(sheet: Axes, lines: Strokes, pen: float, colour: str) -> None:
    path = Path.make_compound_path(*map(Path, lines))
    style = {"capstyle": "round", "joinstyle": "round", "snap": False}
    sheet.add_artist(PathPatch(path, fill=False, edgecolor=colour, linewidth=pen * POINTS_PER_MM, **style))


def _draw_text(sheet: Axes, text: str, centre: Place, size: float, colour: str) -> None:
    """As outlines, so that the PDF carries no font. Text that would be wider than a card is made smaller."""
    pieces, advance = [], 0.0
    for run, file in runs(text):
        font = FontProperties(fname=file or usual_font(), size=size)
        shown = run if file else "".join(f"[{ord(character):X}]" for character in run)
        if shown.strip():
            piece = TextPath((advance, 0), shown.replace("$", r"\$"), prop=font)  # Two $ would make it a formula.
            pieces.append(Path(piece.vertices, piece.codes))
        advance += text_to_path.get_text_width_height_descent(shown, font, ismath=False)[0]
    outline = Path.make_compound_path(*pieces)
    points = np.asarray(outline.vertices) * (1, -1)
    drawn = points[outline.codes != Path.CLOSEPOLY] if pieces else points
    if len(drawn):
        middle, shrink = (drawn.min(axis=0) + drawn.max(axis=0)) / 2, max(1, np.ptp(drawn[:, 0]) / WIDEST_TEXT)
        placed = Path((points - middle) / shrink + centre, outline.codes)
        sheet.add_artist(PathPatch(placed, facecolor=colour, linewidth=0))
