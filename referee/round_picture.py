"""A revealed round as a PNG or an animated GIF. It has no words but the players' names and the caller's caption."""

import io
import math
import unicodedata
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from ladon.datasets.strokes import Strokes
from ladon.models.matcher.sketch import centred, resample, to_sketch
from ladon.referee.past_rounds import PastRound
from ladon.referee.ruling import RecordedRound

# Drawn at twice the size and then reduced, since Pillow's lines have hard edges.
_SCALE = 2
_TILE, _GAP, _HEAD, _CAPTION, _LINE = 400, 72, 130, 130, 12
_IN_A_ROW = 6
_PAPER, _TILE_FILL, _INK, _FAINT = "#f7f2e8", "#ffffff", "#26221c", "#6f6859"
_CARD, _BROKEN, _DOUBT, _STAR = "#2d5fa8", "#c2362b", "#a86a00", "#946000"
_FRAMES, _MILLISECONDS, _LAST_MILLISECONDS = 48, 100, 4000


def round_picture(round_: PastRound | RecordedRound, kind: str = "png", caption: str = "") -> bytes:
    """The card's symbol, if it is known, and each drawing after it. A ``gif`` draws them one after another."""
    card, die, stars = round_["card"], round_["die"], round_["stars"]
    tiles = list(_tiles(round_))
    if card and isinstance(die, int):
        doubt = " ?" if round_["reason"] == "off_card" else ""
        tiles.insert(0, (card["symbols"][die - 1]["strokes"], _CARD, f"{'⚀⚁⚂⚃⚄'[die - 1]} {die}{doubt}", ""))
    columns, rows = min(max(len(tiles), 3), _IN_A_ROW), math.ceil(len(tiles) / _IN_A_ROW)
    image = Image.new("RGB", (columns * (_TILE + _GAP) + _GAP, _HEAD + rows * (_TILE + _CAPTION) + _GAP // 2), _PAPER)
    pen = ImageDraw.Draw(image)
    title = _fitted(caption, _font(44), image.width - 5 * _GAP) or (f"№ {round_['round']}" if round_["round"] else "")
    pen.text((_GAP, _HEAD / 2), title, _INK, _font(44), "lm")
    pen.text((image.width - _GAP, _HEAD / 2), "" if stars is None else f"★ {stars}", _STAR, _font(56), "rm")
    arrow = "≈" if round_["verdict"] == "drifted" else "→"
    middles = [_frame(pen, index, arrow, *tile[1:]) for index, tile in enumerate(tiles)]

    frames, steps = [], math.ceil(_FRAMES / max(len(tiles), 4)) if kind == "gif" else 1
    for middle, (strokes, colour, *_) in zip(middles, tiles, strict=True):
        for step in range(1, steps + 1):
            _draw(pen, strokes, middle, colour, step / steps)
            frames += [image.reduce(_SCALE).quantize(64, Image.Quantize.FASTOCTREE)] if kind == "gif" else []
    # The finished picture comes first too, for whatever shows only one frame.
    durations = [_MILLISECONDS] * len(frames) + [_LAST_MILLISECONDS]
    animation = {"save_all": True, "append_images": frames, "duration": durations, "loop": 0} if frames else {}
    (frames[-1] if frames else image.reduce(_SCALE)).save(file := io.BytesIO(), kind, **animation)
    return file.getvalue()


def _tiles(round_: PastRound | RecordedRound) -> Iterator[tuple[Strokes, str, str, str]]:
    """For each link: its strokes, its colour, its player, and a note."""
    answers = {answer["seat"]: answer for answer in round_["answers"] or ()}
    for place, (link, alike) in enumerate(zip(round_["chain"] or (), round_["likeness"] or (), strict=True)):
        broke, in_doubt = place == round_["broke_at"], place in (round_["between"] or ())
        notes = [] if alike is None else [f"≈ {alike:.0%}"]
        if answer := answers.get(link["seat"]):
            notes.append(f"{answer['symbol']} {'★' if answer['star'] else '✓' if answer['right'] else '✗'}")
        name = ("✗ " if broke else "? " if in_doubt else "") + round_["players"][link["seat"]]
        colour = _BROKEN if broke else _DOUBT if in_doubt or round_["verdict"] == "drifted" else _INK
        yield link["strokes"], colour, name, "    ".join(notes)


def _frame(pen: ImageDraw.ImageDraw, index: int, arrow: str, colour: str, name: str, note: str) -> complex:
    """An empty tile with its words. Gives its middle."""
    row, column = divmod(index, _IN_A_ROW)
    left, top = _GAP + column * (_TILE + _GAP), _HEAD + row * (_TILE + _CAPTION)
    middle = complex(left + _TILE / 2, top + _TILE / 2)
    pen.rounded_rectangle((left, top, left + _TILE, top + _TILE), 36, _TILE_FILL, None if colour == _INK else colour, 8)
    if index:
        pen.text((left - _GAP / 2, middle.imag), arrow, _FAINT, _font(44), "mm")
    pen.text((middle.real, top + _TILE + 36), _fitted(name, _font(38), _TILE + _GAP / 2), colour, _font(38), "mm")
    pen.text((middle.real, top + _TILE + 84), note, _FAINT, _font(32), "mm")
    return middle


def _draw(pen: ImageDraw.ImageDraw, strokes: Strokes, middle: complex, colour: str, share: float) -> None:
    """That share of the way, as overlapping dots."""
    if not (sketch := to_sketch(strokes)):
        pen.text((middle.real, middle.imag), "–", _FAINT, _font(80), "mm")
        return
    dots = [dot for line in centred(sketch) for dot in resample(middle + 0.36 * _TILE * line, _LINE / 5).tolist()]
    for dot in dots[: math.ceil(share * len(dots))]:
        pen.ellipse((dot.real - _LINE / 2, dot.imag - _LINE / 2, dot.real + _LINE / 2, dot.imag + _LINE / 2), colour)


def _fitted(name: str, font: ImageFont.FreeTypeFont, width: float) -> str:
    """Without the characters that the font would show as an empty box, unless that leaves nothing."""
    missing, name = bytes(font.getmask("\uffff")), unicodedata.normalize("NFC", " ".join(name.split()))
    name = "".join(letter for letter in name if bytes(font.getmask(letter)) != missing).strip() or name
    while font.getlength(name) > width:
        name = name[:-2] + "…"
    return name


def _font(size: int) -> ImageFont.FreeTypeFont:
    """Pillow's own font has no Cyrillic. Matplotlib's has, and is found without the cost of importing it."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    return ImageFont.truetype(Path(matplotlib.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", size)
