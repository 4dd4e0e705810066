"""Cards as other people might print them: other layouts, numbers, typefaces and colours."""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import matplotlib
import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from ladon.datasets.strokes import Strokes
from ladon.datasets.tracing.grid import GRID, fitted
from ladon.vision.frames.frame import Image

CELL = 260
"""Pixels for one symbol with its number."""

# The middles of the symbols, in cells, in the order in which an unnumbered card is read.
LAYOUTS: dict[str, list[tuple[float, float]]] = {
    "row": [(x, 0.0) for x in range(5)],
    "column": [(0.0, y) for y in range(5)],
    "ring": [(1.1 * math.sin(k * math.tau / 5), -1.1 * math.cos(k * math.tau / 5)) for k in range(5)],
    "dice": [(0, 0), (1.7, 0), (0.85, 0.95), (0, 1.9), (1.7, 1.9)],
    "two rows": [(0, 0), (1, 0), (2, 0), (0.5, 1.1), (1.5, 1.1)],
    "six in a grid": [(x, y) for y in (0, 1.1) for x in range(3)],
}
NUMBERS = ("none", "digits", "digits with stops", "digits in rings", "digits on discs", "pips", "pips in boxes")
NUMBER_PLACES = ((0, 0.43), (0, -0.43), (-0.37, -0.37), (0.37, 0.37))
TYPEFACES = (
    "DejaVuSans",
    "DejaVuSans-Bold",
    "DejaVuSerif",
    "DejaVuSansMono",
    "STIXGeneral",
    "STIXGeneralBol",
    "cmss10",
)
COLOURS = (
    ("white", "black"),
    ("white", "#1a3fa0"),
    ("#f6ecd0", "#7a1f1f"),
    ("#bfe0f5", "#101820"),
    ("#f2c94c", "#202020"),
    ("#58b070", "black"),
    ("#283c8c", "white"),
)
PIPS = (
    [(0, 0)],
    [(-1, 1), (1, -1)],
    [(-1, 1), (0, 0), (1, -1)],
    [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    [(x, y) for x in (-1, 1) for y in (-1, 0, 1)],
)


@dataclass(frozen=True)
class Design:
    layout: str = "row"
    numbers: str = "none"
    number_place: tuple[float, float] = NUMBER_PLACES[0]
    typeface: str = TYPEFACES[0]
    paper: str = "white"
    ink: str = "black"
    pen: int = 7
    framed: bool = False
    title: str = ""
    places: tuple[int, ...] = (0, 1, 2, 3, 4, 5)
    """Where in the layout each symbol goes."""


def random_design(chance: np.random.Generator) -> Design:
    """Half of the numbered cards have their numbers in a random order, so that position does not give them away."""
    numbers = NUMBERS[chance.integers(len(NUMBERS))]
    paper, ink = COLOURS[chance.integers(len(COLOURS))]
    is_shuffled = numbers != "none" and chance.random() < 0.5
    return Design(
        layout=str(chance.choice([name for name, places in LAYOUTS.items() if len(places) == 5])),
        numbers=numbers,
        number_place=NUMBER_PLACES[chance.integers(len(NUMBER_PLACES))],
        typeface=str(chance.choice(TYPEFACES)),
        paper=paper,
        ink=ink,
        pen=int(chance.integers(4, 12)),
        framed=chance.random() < 0.5,
        title="Palm game" if chance.random() < 0.3 else "",
        places=tuple(chance.permutation(5).tolist() if is_shuffled else range(5)),
    )


def printed(symbols: list[Strokes], design: Design) -> Image:
    middles = np.array(LAYOUTS[design.layout]) * CELL
    middles += 0.72 * CELL - middles.min(axis=0) + (0, 0.2 * CELL if design.title else 0)
    width, height = (middles.max(axis=0) + 0.72 * CELL).astype(int).tolist()
    card = PIL.Image.new("RGB", (width, height), design.paper)
    draw = ImageDraw.Draw(card)
    if design.framed:
        draw.rounded_rectangle((16, 16, width - 16, height - 16), 20, outline=design.ink, width=5)
    draw.text((width / 2, 56), design.title, design.ink, _font(design, 34), anchor="mm")
    for number, (strokes, place) in enumerate(zip(symbols, design.places, strict=False), start=1):
        _draw_symbol(draw, strokes, middles[place].tolist(), design)
        _draw_number(draw, number, (middles[place] + np.array(design.number_place) * CELL).tolist(), design)
    return np.asarray(cv2.cvtColor(np.asarray(card), cv2.COLOR_RGB2BGR), np.uint8)


def _draw_symbol(draw: ImageDraw.ImageDraw, strokes: Strokes, middle: list[float], design: Design) -> None:
    for stroke in fitted(strokes):
        points = [(x, y) for x, y in ((np.array(stroke) / GRID - 0.5) * 0.52 * CELL + middle).tolist()]
        draw.line(points, design.ink, design.pen)
        for point in points:
            draw.circle(point, design.pen * (0.9 if len(points) == 1 else 0.45), design.ink)


def _draw_number(draw: ImageDraw.ImageDraw, number: int, middle: list[float], design: Design) -> None:
    x, y = middle
    if design.numbers == "digits in rings":
        draw.circle((x, y), 28, outline=design.ink, width=3)
    if design.numbers == "digits on discs":
        draw.circle((x, y), 28, design.ink)
    if design.numbers == "pips in boxes":
        draw.rounded_rectangle((x - 28, y - 28, x + 28, y + 28), 8, outline=design.ink, width=3)
    if design.numbers.startswith("pips"):
        for across, down in PIPS[number - 1]:
            draw.circle((x + 13 * across, y + 13 * down), 5, design.ink)
    elif design.numbers != "none":
        text = f"{number}." if design.numbers == "digits with stops" else str(number)
        colour = design.paper if design.numbers == "digits on discs" else design.ink
        font = _font(design, 42)
        left, top, right, bottom = font.getbbox(text)
        draw.text((x - (left + right) / 2, y - (top + bottom) / 2), text, colour, font)


def _font(design: Design, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(matplotlib.get_data_path()) / "fonts" / "ttf" / f"{design.typeface}.ttf", size)
