"""The one door to recognition: the active model, helped by the examples that people confirmed."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ladon.datasets.cards.card import Symbol
from ladon.datasets.strokes import Strokes
from ladon.models.matcher.matching import Matcher
from ladon.models.recognition import Recognition
from ladon.models.vocabulary import Choices
from ladon.vision.drawing import Drawing

if TYPE_CHECKING:
    from ladon.referee.active_model import ActiveModel
    from ladon.store.database import Database


class Recogniser:
    """Follows its store with no restart, and is thread-safe. With no arguments it is the shipped model alone."""

    def __init__(self, data_dir: Path | None = None, database: "Database | None" = None) -> None:
        self._source: Matcher | ActiveModel
        if data_dir is None or database is None:
            self._source = Matcher.load()
        else:
            from ladon.referee import active_model  # SQLAlchemy is slow to import, and the shipped model needs none.

            self._source = active_model.ActiveModel(data_dir, database)

    @property
    def matcher(self) -> Matcher:
        """The model that serves now."""
        return self._source if isinstance(self._source, Matcher) else self._source.matcher()

    def recognize(self, card: Choices, strokes: Strokes) -> Recognition:
        return self.matcher.match(card, strokes, examples=self._examples(card))

    def recognize_drawing(self, card: Choices, drawing: Drawing) -> Recognition:
        """A drawing seen outside the range that works is never ``sure``, and one that was seen badly is no foul."""
        found = self.matcher.match(
            card, drawing.strokes, alternatives=drawing.alternatives, examples=self._examples(card)
        )
        fouls = [] if drawing.noisy or drawing.trouble else found.fouls
        found = replace(found, start=drawing.start, end=drawing.end, fouls=fouls)
        return replace(found, sure=False, reason=drawing.trouble) if drawing.trouble else found

    def labelled(self, label: str) -> Symbol | None:
        """A symbol that is known by its confirmed gestures alone. The first of them stands for it."""
        examples = [] if isinstance(self._source, Matcher) else self._source.examples_of(label)
        return Symbol(label, examples[0]) if examples else None

    def _examples(self, card: Choices) -> dict[str, list[Strokes]]:
        return {} if isinstance(self._source, Matcher) else self._source.examples(card)
