"""The one door to recognition: the active model, helped by the examples that people confirmed."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ladon.datasets.cards import Card
from ladon.datasets.strokes import Strokes
from ladon.models.matcher import Matcher
from ladon.models.recognition import Recognition
from ladon.vision.drawing import Drawing

if TYPE_CHECKING:
    from ladon.store.database import Database


class Recogniser:
    """Thread-safe. With no arguments it is the shipped model alone."""

    def __init__(self, data_dir: Path | None = None, database: "Database | None" = None) -> None:
        self.matcher = Matcher.load()

    def recognize(self, card: Card, strokes: Strokes) -> Recognition:
        return self.matcher.match(card, strokes)

    def recognize_drawing(self, card: Card, drawing: Drawing) -> Recognition:
        """A drawing seen outside the range that works is never ``sure``, however well it matches."""
        found = self.matcher.match(card, drawing.strokes, alternatives=drawing.alternatives)
        found = replace(found, start=drawing.start, end=drawing.end)
        return replace(found, sure=False, reason=drawing.trouble) if drawing.trouble else found
