"""A revealed round as a PNG: the card's symbol, and each drawing after it. It has no words but the players' names."""

import io
import unicodedata
from importlib.util import find_spec
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from ladon.datasets.strokes import Strokes
from ladon.models.matcher.sketch import to_sketch
from ladon.referee.past_rounds import PastRound

# Drawn at twice the size and then reduced, since Pillow's lines have hard edges.
_SCALE = 2
_TILE, _GAP, _HEAD, _CAPTION = 400, 72, 130, 130
_IN_A_ROW = 6
_PAPER, _TILE_FILL, _INK, _FAINT = "#f7f2e8", "#ffffff", "#26221c", "#8c8474"
_CARD, _BROKEN, _DOUBT, _STAR = "#2d5fa8", "#c2362b", "#d98e04", "#b07c00"


def round_picture(round_: PastRound) -> bytes:
    card, die, chain, likeness = round_["card"], round_["die"], round_["chain"], round_["likeness"]
    assert card and isinstance(die, int) and chain and likeness, "the round is revealed"
    columns, rows = min(len(chain) + 1, _IN_A_ROW), len(chain) // _IN_A_ROW + 1
    image = Image.new("RGB", (columns * (_TILE + _GAP) + _GAP, _HEAD + rows * (_TILE + _CAPTION) + _GAP // 2), _PAPER)
    pen = ImageDraw.Draw(image)
    pen.text((_GAP, _HEAD / 2), f"№ {round_['round']}", _INK, _font(56), "lm")
    pen.text((image.width - _GAP, _HEAD / 2), f"★ {round_['stars']}", _STAR, _font(56), "rm")
    _tile(pen, 0, card["symbols"][die - 1]["strokes"], _CARD, f"{'⚀⚁⚂⚃⚄'[die - 1]} {die}", "")

    answers = {answer["seat"]: answer for answer in round_["answers"] or ()}
    for place, (link, alike) in enumerate(zip(chain, likeness, strict=True)):
        broke, in_doubt = place == round_["broke_at"], place in (round_["between"] or ())
        notes = [] if alike is None else [f"≈ {alike:.0%}"]
        if answer := answers.get(link["seat"]):
            notes.append(f"{answer['symbol']} {'★' if answer['star'] else '✓' if answer['right'] else '✗'}")
        name = ("✗ " if broke else "? " if in_doubt else "") + round_["players"][link["seat"]]
        _tile(
            pen,
            place + 1,
            link["strokes"],
            _BROKEN if broke else _DOUBT if in_doubt else _INK,
            name,
            "    ".join(notes),
        )

    png = io.BytesIO()
    image.reduce(_SCALE).save(png, "PNG")
    return png.getvalue()


def _tile(pen: ImageDraw.ImageDraw, index: int, strokes: Strokes, colour: str, name: str, note: str) -> None:
    row, column = divmod(index, _IN_A_ROW)
    left, top = _GAP + column * (_TILE + _GAP), _HEAD + row * (_TILE + _CAPTION)
    middle = complex(left + _TILE / 2, top + _TILE / 2)
    pen.rounded_rectangle((left, top, left + _TILE, top + _TILE), 36, _TILE_FILL, None if colour == _INK else colour, 8)
    if index:
        pen.text((left - _GAP / 2, middle.imag), "→", _FAINT, _font(44), "mm")
    _draw(pen, strokes, middle, colour)
    pen.text((middle.real, top + _TILE + 36), _fitted(name, _font(38)), colour, _font(38), "mm")
    pen.text((middle.real, top + _TILE + 84), note, _FAINT, _font(32), "mm")


def _draw(pen: ImageDraw.ImageDraw, strokes: Strokes, middle: complex, colour: str, width: int = 12) -> None:
    lines = [line.tolist() for line in to_sketch(strokes)]
    if not lines:
        pen.text((middle.real, middle.imag), "–", _FAINT, _font(80), "mm")
        return
    xs, ys = [point.real for line in lines for point in line], [point.imag for line in lines for point in line]
    centre = complex(min(xs) + max(xs), min(ys) + max(ys)) / 2
    scale = 0.72 * _TILE / (max(max(xs) - min(xs), max(ys) - min(ys)) or 1)
    for line in lines:
        points = [(place.real, place.imag) for place in (middle + scale * (point - centre) for point in line)]
        pen.line(points, colour, width)
        for x, y in points:
            pen.ellipse((x - width / 2 + 0.5, y - width / 2 + 0.5, x + width / 2 - 0.5, y + width / 2 - 0.5), colour)


def _fitted(name: str, font: ImageFont.FreeTypeFont) -> str:
    """Without the characters that the font would show as an empty box, unless that leaves nothing."""
    missing, name = bytes(font.getmask("\uffff")), unicodedata.normalize("NFC", name)
    name = "".join(letter for letter in name if bytes(font.getmask(letter)) != missing).strip() or name
    while font.getlength(name) > _TILE + _GAP / 2:
        name = name[:-2] + "…"
    return name


def _font(size: int) -> ImageFont.FreeTypeFont:
    """Pillow's own font has no Cyrillic. Matplotlib's has, and is found without the cost of importing it."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    return ImageFont.truetype(Path(matplotlib.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", size)
