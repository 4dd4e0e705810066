"""The one door to recognition: the active model, helped by the examples that people confirmed."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ladon.datasets.cards.card import Symbol
from ladon.datasets.strokes import Strokes
from ladon.models.matcher.built_in import SWIPES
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
        match = partial(self.matcher.match, card, examples=self._examples(card))
        found = match(drawing.strokes, alternatives=drawing.alternatives)
        reason = drawing.trouble or ("slow_swipe" if drawing.unhurried and found.name in SWIPES else found.reason)
        if drawing.maybe_mirrored and not drawing.trouble:
            mirrored = drawing.mirrored()
            rival = match(mirrored.strokes, alternatives=mirrored.alternatives)
            is_another = rival.symbol != found.symbol and (rival.name is None or rival.name != found.name)
            reason = "mirror" if rival.sure and (is_another or not found.sure) else reason
        fouls = [] if drawing.noisy or drawing.trouble else found.fouls
        return replace(found, start=drawing.start, end=drawing.end, fouls=fouls, sure=not reason, reason=reason)

    def labelled(self, label: str) -> Symbol | None:
        """A symbol that is known by its confirmed gestures alone. The first of them stands for it."""
        examples = [] if isinstance(self._source, Matcher) else self._source.examples_of(label)
        return Symbol(label, examples[0]) if examples else None

    def _examples(self, card: Choices) -> dict[str, list[Strokes]]:
        return {} if isinstance(self._source, Matcher) else self._source.examples(card)
