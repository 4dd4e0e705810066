"""Making a deck, or bringing one up to date, from a folder of drawings."""

from collections.abc import Callable
from pathlib import Path

from ladon.datasets.cards.card import Symbol
from ladon.datasets.cards.card_store import Deck
from ladon.datasets.cards.library import CardLibrary, check_deck_name
from ladon.datasets.cards.preview import preview_sheet
from ladon.datasets.cards.symbol_files import read_symbol_files
from ladon.datasets.data_folder import check_output
from ladon.datasets.errors import BadInput, errors_within
from ladon.datasets.files import written_whole
from ladon.models.matcher.grading import deal_deck
from ladon.models.matcher.matching import Matcher


class DeckFolder:
    """The drawings, traced. The library is unchanged until ``add``."""

    def __init__(
        self, library: CardLibrary, folder: Path, name: str | None, show: Callable[[float, str], None], replace: bool
    ) -> None:
        try:
            name = check_deck_name(name or folder.resolve().name)
        except BadInput as error:
            raise BadInput(f"{folder}: {error} (use --name)") from error
        self._library, self._folder = library, folder
        self.old = next((deck for deck in library.decks() if deck.name == name), Deck(name, (), ()))
        if self.old.symbols and not replace:
            raise BadInput(f"there is a deck named {name!r} already; use --replace, or another --name")
        self.files = read_symbol_files(folder, name, show)

    def write_preview(self, out: Path) -> Path:
        with written_whole(check_output(out, *(file.path for file in self.files))) as draft:
            preview_sheet(self.files).save(draft, "PNG")
        return out

    def add(self) -> tuple[Deck, list[tuple[Symbol, Symbol]]]:
        """The deck as it is stored, and the pairs of symbols that are too alike to share a card."""
        with errors_within(self._folder):
            dealt, look_alikes = deal_deck(self.old, [file.symbol for file in self.files], Matcher.load())

        def unless_changed(current: Deck) -> Deck:
            if current != self.old:
                raise BadInput(f"the deck {current.name!r} was changed meanwhile; run this again")
            return dealt

        return self._library.change_deck(self.old.name, unless_changed), look_alikes
