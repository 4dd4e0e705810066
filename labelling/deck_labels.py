"""Labels that mean a deck's symbol but are not its full name: games ask for ``ladon/circle``, never for ``circle``."""

from collections.abc import Iterable

from ladon.datasets.cards.library import CardLibrary


def offers(library: CardLibrary, labels: Iterable[str]) -> dict[str, str]:
    """From each label that is on no card to the symbol of that name, whatever its case. Our own deck's comes first."""
    names = [str(symbol.name) for symbol in library.symbols()]
    meant: dict[str, str] = {}
    for name in names:
        for form in (name, name.partition("/")[2]):
            meant.setdefault(_plain(form), name)
    return {label: meant[_plain(label)] for label in sorted(set(labels) - set(names)) if _plain(label) in meant}


def _plain(name: str) -> str:
    return name.casefold().replace("_", " ").replace("-", " ")
