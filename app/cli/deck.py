"""`ladon deck`: list, print, add, remove and grade decks."""

from collections import Counter
from pathlib import Path
from tempfile import mkdtemp
from typing import Annotated, Literal
from unicodedata import normalize

import typer

from ladon.bench.figures import percent, table
from ladon.cli.options import JsonOption, YesOption, confirm
from ladon.cli.output import print_result, progress_bar, tell
from ladon.cli.providing import InFolder
from ladon.cli.root import group
from ladon.datasets.cards.card_store import Deck
from ladon.datasets.cards.dealing import CARDS_FOR_A_GAME
from ladon.datasets.data_folder import check_output, make_data_folder
from ladon.datasets.errors import NotFound
from ladon.datasets.files import write_whole

LISTED = 10
PDF = Path("ladon-cards.pdf")
PREVIEW = "deck-preview.png"


deck = group("deck", "Print our cards, or add decks of your own.")


@deck.command("list")
def list_levels(workspace: InFolder, as_json: JsonOption = False) -> None:
    """Show the levels that a game can use, with how many cards each has."""
    counts = Counter(card.level for card in workspace.library.cards())
    lines = "\n".join(f"{level:<12} {_cards(cards)}" for level, cards in counts.items())
    print_result(as_json, [{"level": level, "cards": cards} for level, cards in counts.items()], lines)


@deck.command("print")
def print_cards(
    workspace: InFolder,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="The PDF to write.")] = PDF,
    level: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A level or an added deck; may be repeated. [default: all]")
    ] = None,
    paper: Literal["a4", "letter"] = "a4",
) -> None:
    """Write a PDF of cards to cut out, nine to a sheet."""
    from ladon.datasets.cards.fonts import unprintable
    from ladon.datasets.cards.printing import cards_pdf

    library = workspace.library
    cards = [card for name in level or library.levels() for card in library.cards(name)]
    write_whole(check_output(out), cards_pdf(cards, paper))
    print(f"Wrote {_cards(len(cards))} to {out}. Print at 100%, on paper too thick to see through.")
    if missing := "".join(dict.fromkeys(unprintable("".join(card.id or "" for card in cards)))):
        tell(f"Warning: no font here has {missing[:40]}, so their Unicode numbers were printed in their place.")
        tell("Install a font for that script, such as one of the Noto family, and print again.")


@deck.command("add")
def add_deck(
    workspace: InFolder,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="SVG, PNG or JPEG files, one symbol in each.")],
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="[default: the folder's name]")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Bring a deck of the same name up to date. Its cards keep their ids.")
    ] = False,
    preview: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A PNG of what each drawing became. [default: in the data folder]"),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only write the preview and the warnings.")] = False,
) -> None:
    """Make a deck from a folder of drawings. Its name becomes a level that a game can use."""
    from ladon.referee.deck_folder import DeckFolder

    with progress_bar() as show:
        drawings = DeckFolder(workspace.library, folder, name, show, replace=replace or dry_run)
    for file in drawings.files:
        if file.warnings:
            tell(f"Warning: {file.path.name}: {'; '.join(file.warnings)}.")
    if drawings.files:
        shown = drawings.write_preview(preview or _place_for_preview(workspace.data_dir, dry_run))
        print(f"See what each drawing became in {shown}")
    if not (dry_run and drawings.files):
        added, look_alikes = drawings.add()
        _report(drawings.old, added)
        for one, other in look_alikes[:LISTED]:
            tell(f"{one.name} and {other.name} are too alike to share a card.")


def _place_for_preview(data_dir: Path, dry_run: bool) -> Path:
    if dry_run and not data_dir.exists():  # A dry run makes no data folder.
        return Path(mkdtemp(prefix="ladon-"), PREVIEW)
    make_data_folder(data_dir)
    return data_dir / PREVIEW


def _report(old: Deck, deck: Deck) -> None:
    before, now = ([str(card.id) for card in each.cards()] for each in (old, deck))
    print(f"Added the deck {deck.name!r}: {len(deck.symbols)} symbols on {_cards(len(now))}.")
    if before and (new := [card_id for card_id in now if card_id not in before]):
        print(f"New cards to print: {_listed(new)}.")
    if gone := [card_id for card_id in before if card_id not in now]:
        tell(f"Withdrawn, since a symbol on them was removed or redrawn: {_listed(gone)}.")
    if unused := set(range(len(deck.symbols))).difference(*deck.hands):
        tell(f"On no card: {_listed([str(deck.symbols[place].name) for place in sorted(unused)])}.")
    if len(now) < CARDS_FOR_A_GAME:
        tell(f"A game needs {CARDS_FOR_A_GAME} cards: add more drawings, and run this again with --replace.")


def _listed(names: list[str]) -> str:
    return ", ".join(names[:LISTED]) + (f" and {len(names) - LISTED} more" if len(names) > LISTED else "")


@deck.command("remove")
def remove_deck(
    workspace: InFolder, name: Annotated[str, typer.Argument(metavar="NAME")], yes: YesOption = False
) -> None:
    """Remove a deck that was added. On a terminal, it asks first."""
    library = workspace.library
    if (found := next((each for each in library.decks() if each.name == normalize("NFC", name)), None)) is None:
        raise NotFound(f"there is no added deck {name[:80]!r}")
    confirm(f"Remove its {len(found.symbols)} symbols and {_cards(len(found.cards()))} for good?", yes)
    library.remove_deck(name)
    print(f"Removed the deck {name!r}.")


@deck.command("grade")
def grade_deck(
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also deal the levels anew, into this TOML file. Our own cards stay."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure how alike each level's symbols are, and how well the matcher tells them apart."""
    from ladon.datasets.cards.deck import LEVELS
    from ladon.datasets.cards.library import CardLibrary
    from ladon.models.matcher.grading import cards_toml, grade_our_deck, report_level
    from ladon.models.matcher.matching import Matcher

    matcher = Matcher.load()
    if out:
        levels = grade_our_deck(matcher)
        write_whole(check_output(out), cards_toml(levels, matcher.version).encode())
    else:
        levels = {level: CardLibrary().cards(level) for level in LEVELS}
    reports = [report_level(cards, matcher) for cards in levels.values()]
    rows = [(r.level, r.cards, r.symbols, f"{r.similarity:.2f}", percent(r.right), percent(r.sure)) for r in reports]
    print_result(as_json, reports, table(["Level", "Cards", "Symbols", "Similarity", "Right", "Sure"], rows))


def _cards(count: int) -> str:
    return "1 card" if count == 1 else f"{count} cards"
