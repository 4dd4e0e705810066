"""The ways that an episode is changed before it is put to a recogniser."""

import io
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from ladon.bench.dollar_p import Cloud, cloud
from ladon.datasets.cards.card import Card, Symbol
from ladon.datasets.gestures.episodes import Episode
from ladon.datasets.strokes import Strokes
from ladon.datasets.tracing.tracer import trace_picture
from ladon.models.matcher.noise import camera_noise, shuffled
from ladon.models.matcher.sketch import centred, to_sketch, to_strokes

SIDE = 128
PEN = 4


@dataclass(frozen=True)
class Question:
    card: Card
    strokes: Strokes
    answer: int

    @classmethod
    def of(cls, episode: Episode) -> "Question":
        card = Card(tuple(Symbol(row.label, row.strokes) for row in episode.symbols))
        return cls(card, episode.drawing.strokes, episode.answer)

    def clouds(self) -> list[Cloud]:
        """The card as $P holds it."""
        return [cloud(symbol.strokes) for symbol in self.card.symbols]


def picture_of(strokes: Strokes) -> bytes:
    """A PNG, as a round pen would leave it."""
    picture = Image.new("L", (SIDE, SIDE), 255)
    pen = ImageDraw.Draw(picture)
    for line in centred(to_sketch(strokes)):
        points = [(point.real, point.imag) for point in (line * 0.42 + 0.5 + 0.5j) * SIDE]
        pen.line(points, fill=0, width=PEN, joint="curve")
        for end in (points[0], points[-1]):
            pen.circle(end, PEN / 2, fill=0)
    png = io.BytesIO()
    picture.save(png, "PNG", compress_level=1)
    return png.getvalue()


def _shuffled(question: Question, rng: Generator) -> Question:
    return replace(question, strokes=to_strokes(shuffled(to_sketch(question.strokes), rng)))


def _turned(question: Question, rng: Generator) -> Question:
    turn = np.exp(2j * np.pi * rng.random())
    return replace(question, strokes=to_strokes([line * turn for line in to_sketch(question.strokes)]))


def _pictures(question: Question, rng: Generator) -> Question:
    symbols = (Symbol(symbol.name, trace_picture(picture_of(symbol.strokes))) for symbol in question.card.symbols)
    return replace(question, card=Card(tuple(symbols)))


def _filmed(question: Question, rng: Generator) -> Question:
    return replace(question, strokes=camera_noise(question.strokes, rng))


VARIANTS: dict[str, tuple[str, Callable[[Question, Generator], Question]]] = {
    "as_drawn": ("As drawn", lambda question, _: question),
    "shuffled": ("Strokes shuffled and reversed", _shuffled),
    "turned": ("Turned by any angle", _turned),
    "pictures": ("The five given as pictures", _pictures),
    "camera_noise": ("With simulated camera noise", _filmed),
}
"""By their key in the JSON report: a title, and the change."""
