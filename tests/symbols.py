"""Our symbols by their short names, and pictures of them."""

import io

import numpy as np
from PIL import Image, ImageDraw

from ladon.datasets.cards.deck import our_symbols


def strokes_of(name):
    return our_symbols()[f"ladon/{name}"].strokes


def card_json(*names):
    return {"symbols": [{"name": name, "strokes": strokes_of(name)} for name in names]}


def picture_of(strokes, side=200, pen=5, ink="black", ground="white", mode="RGB", filled=False):
    picture = Image.new(mode, (side, side), ground)
    draw = ImageDraw.Draw(picture)
    for stroke in strokes:
        points = [tuple(point) for point in ((np.array(stroke) * 0.008 + 0.1) * side).tolist()]
        if filled:
            draw.polygon(points, ink)
        draw.line(points, ink, pen)
        for point in points:
            draw.circle(point, pen * (0.8 if len(points) == 1 else 0.45), ink)
    return picture


def encoded(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()
