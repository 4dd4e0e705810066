"""Names that are known under another spelling. Games ask for ``ladon/circle``, never ``circle``; ``anna`` is Anna."""

from collections.abc import Iterable

from ladon.referee.workspace import Workspace


def label_offers(workspace: Workspace, labels: Iterable[str]) -> dict[str, str]:
    """From each label to the deck's symbol of that name, our own deck's first, or else to a stored label like it.

    A letter's case may be the very thing that tells two labels apart.
    """
    names = [str(symbol.name) for symbol in workspace.library.symbols()]
    meant = {_plain(form): name for name in reversed(names) for form in (name.partition("/")[2], name)}
    bare = sorted(set(labels) - set(names))
    stored = [tally.name for tally in workspace.gestures.tallies("label")] if bare else []
    alike = _namesakes(stored, (label for label in bare if len(label) > 1))
    return {label: offer for label in bare if (offer := meant.get(_plain(label)) or alike.get(label))}


def writer_offers(workspace: Workspace, writers: Iterable[str]) -> dict[str, str]:
    return _namesakes([tally.name for tally in workspace.gestures.tallies("writer")], writers)


def _namesakes(known: list[str], given: Iterable[str]) -> dict[str, str]:
    """From each new name to the first, known or given, that differs from it only in its capitals."""
    new, first = dict.fromkeys(given), dict[str, str]()
    for name in (*known, *new):
        first.setdefault(name.casefold(), name)
    return {name: first[name.casefold()] for name in sorted(new.keys() - {*known, *first.values()})}


def _plain(name: str) -> str:
    return name.casefold().replace("_", " ").replace("-", " ")
