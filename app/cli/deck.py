"""`ladon deck`: list, print, add, remove and grade decks. And `ladon bench cards`."""

from collections import Counter
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING, Annotated, Literal
from unicodedata import normalize

import typer

from ladon.bench.figures import percent, shown, table
from ladon.cli.options import DataOption, JsonOption, YesOption, confirm, data_folder, workspace_of
from ladon.cli.output import print_result, progress_bar, tell
from ladon.cli.root import bench, group
from ladon.datasets.cards.card_store import Deck
from ladon.datasets.cards.dealing import CARDS_FOR_A_GAME
from ladon.datasets.data_folder import check_output, make_data_folder
from ladon.datasets.errors import BadInput, NotFound, errors_within
from ladon.datasets.files import write_whole, written_whole

if TYPE_CHECKING:
    from ladon.datasets.cards.symbol_files import SymbolFile

LISTED = 10
PREVIEW = "deck-preview.png"


deck = group("deck", "Print our cards, or add decks of your own.")


@deck.command("list")
def list_levels(data: DataOption = None, as_json: JsonOption = False) -> None:
    """Show the levels that a game can use, with how many cards each has."""
    counts = Counter(card.level for card in workspace_of(data).library.cards())
    lines = "\n".join(f"{level:<12} {_cards(cards)}" for level, cards in counts.items())
    print_result(as_json, [{"level": level, "cards": cards} for level, cards in counts.items()], lines)


@deck.command("print")
def print_cards(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="The PDF to write.")] = Path(
        "ladon-cards.pdf"
    ),
    level: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A level or an added deck; may be repeated. [default: all]")
    ] = None,
    paper: Literal["a4", "letter"] = "a4",
    data: DataOption = None,
) -> None:
    """Write a PDF of cards to cut out, nine to a sheet."""
    from ladon.datasets.cards.fonts import unprintable
    from ladon.datasets.cards.printing import cards_pdf

    library = workspace_of(data).library
    cards = [card for name in level or library.levels() for card in library.cards(name)]
    write_whole(check_output(out), cards_pdf(cards, paper))
    print(f"Wrote {_cards(len(cards))} to {out}. Print at 100%, on paper too thick to see through.")
    if missing := "".join(dict.fromkeys(unprintable("".join(card.id or "" for card in cards)))):
        tell(f"Warning: no font here has {missing[:40]}, so their Unicode numbers were printed in their place.")
        tell("Install a font for that script, such as one of the Noto family, and print again.")


@deck.command("add")
def add_deck(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="SVG, PNG or JPEG files, one symbol in each.")],
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="[default: the folder's name]")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Bring a deck of the same name up to date. Its cards keep their ids.")
    ] = False,
    preview: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help=f"The PNG of what each drawing became. [default: {PREVIEW} in the data folder]"
        ),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only write the preview and the warnings.")] = False,
    data: DataOption = None,
) -> None:
    """Make a deck from a folder of drawings. Its name becomes a level that a game can use."""
    from ladon.datasets.cards.library import check_deck_name
    from ladon.datasets.cards.symbol_files import read_symbol_files
    from ladon.models.matcher.grading import deal_deck
    from ladon.models.matcher.matching import Matcher

    library = workspace_of(data).library
    try:
        name = check_deck_name(name or folder.resolve().name)
    except BadInput as error:
        raise BadInput(f"{folder}: {error} (use --name)") from error
    old = next((deck for deck in library.decks() if deck.name == name), Deck(name, (), ()))
    if old.symbols and not (replace or dry_run):
        raise BadInput(f"there is a deck named {name!r} already; use --replace, or another --name")
    with progress_bar() as show:
        files = read_symbol_files(folder, name, show)
    if files:
        is_homeless = dry_run and not (preview or data_folder(data).exists())  # A dry run makes no data folder.
        _show(files, preview, Path(mkdtemp(prefix="ladon-")) if is_homeless else data_folder(data))
    if dry_run and files:
        return
    with errors_within(folder):
        dealt, look_alikes = deal_deck(old, [file.symbol for file in files], Matcher.load())

    def unless_changed(current: Deck) -> Deck:
        if current != old:
            raise BadInput(f"the deck {name!r} was changed meanwhile; run this again")
        return dealt

    _report(old, library.change_deck(name, unless_changed))
    for one, other in look_alikes[:LISTED]:
        tell(f"{one.name} and {other.name} are too alike to share a card.")


def _show(files: "list[SymbolFile]", preview: Path | None, data_dir: Path) -> None:
    from ladon.datasets.cards.preview import preview_sheet

    for file in files:
        if file.warnings:
            tell(f"Warning: {file.path.name}: {'; '.join(file.warnings)}.")
    if preview is None:
        make_data_folder(data_dir)
        preview = data_dir / PREVIEW
    with written_whole(check_output(preview, *(file.path for file in files))) as draft:
        preview_sheet(files).save(draft, "PNG")
    print(f"See what each drawing became in {preview}")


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
    name: Annotated[str, typer.Argument(metavar="NAME")], yes: YesOption = False, data: DataOption = None
) -> None:
    """Remove a deck that was added. On a terminal, it asks first."""
    library = workspace_of(data).library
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


@bench.command("cards")
def bench_cards(
    photos: Annotated[int, typer.Option(metavar="N", min=1, help="Photos of each kind of card.")] = 300,
    seed: Annotated[int, typer.Option(metavar="N", min=0)] = 1,
    as_json: JsonOption = False,
) -> None:
    """Read printed cards back from simulated photos."""
    from ladon.bench.card_photos.photo_accuracy import KINDS, measure, tally_table

    with progress_bar() as show:
        tallies = list(shown((measure(kind, photos, seed) for kind in KINDS), len(KINDS), "Reading photos", show))
    print_result(as_json, tallies, tally_table(tallies))


def _cards(count: int) -> str:
    return "1 card" if count == 1 else f"{count} cards"
