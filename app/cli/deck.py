"""`ladon deck`: list, print, add, remove and grade decks. And `ladon bench cards`."""

from collections import Counter
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ladon.cli.options import DataOption, JsonOption, data_folder, print_json, tell
from ladon.datasets.errors import BadInput

if TYPE_CHECKING:
    from ladon.datasets.library import CardLibrary

LOOK_ALIKES_SHOWN = 10


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"


def register(app: typer.Typer) -> None:
    deck = typer.Typer(help="Print our cards, or add decks of your own.", no_args_is_help=True)
    deck.command("list")(list_levels)
    deck.command("print")(print_cards)
    deck.command("add")(add_deck)
    deck.command("remove")(remove_deck)
    deck.command("grade")(grade_deck)
    app.add_typer(deck, name="deck")


def register_bench(bench: typer.Typer) -> None:
    bench.command("cards")(bench_cards)


def list_levels(data: DataOption = None, as_json: JsonOption = False) -> None:
    """Show the levels that a game can use, with how many cards each has."""
    counts = Counter(card.level for card in _library(data).cards())
    if as_json:
        print_json([{"level": level, "cards": cards} for level, cards in counts.items()])
        return
    for level, cards in counts.items():
        print(f"{level:<12} {_cards(cards)}")


def print_cards(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="The PDF to write.")] = Path(
        "ladon-cards.pdf"
    ),
    level: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A level or an added deck; may be repeated. [default: all]")
    ] = None,
    paper: Paper = Paper.A4,
    data: DataOption = None,
) -> None:
    """Write a PDF of cards to cut out, nine to a sheet."""
    from ladon.datasets.printing import cards_pdf

    library = _library(data)
    cards = [card for name in level or library.levels() for card in library.cards(name)]
    out.write_bytes(cards_pdf(cards, paper.value))
    print(f"Wrote {_cards(len(cards))} to {out}. Print at 100%, on paper too thick to see through.")


def add_deck(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="SVG, PNG or JPEG files, one symbol in each.")],
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="[default: the folder's name]")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace a deck of the same name.")] = False,
    data: DataOption = None,
) -> None:
    """Make a deck from a folder of drawings. Its name becomes a level that a game can use."""
    from ladon.datasets.dealing import CARDS_FOR_A_GAME
    from ladon.datasets.library import check_deck_name
    from ladon.models.matcher import Matcher
    from ladon.referee.decks import deck_from_folder

    library = _library(data)
    try:
        name = check_deck_name(name or folder.resolve().name)
    except BadInput as error:
        raise BadInput(f"{folder}: {error} (use --name)") from error
    if not replace and any(deck.name == name for deck in library.decks()):
        raise BadInput(f"there is a deck named {name!r} already; use --replace, or another --name")
    deck, look_alikes = deck_from_folder(folder, name, Matcher.load())
    library.add_deck(deck)

    print(f"Added the deck {name!r}: {len(deck.symbols)} symbols on {_cards(len(deck.hands))}.")
    for one, other in look_alikes[:LOOK_ALIKES_SHOWN]:
        tell(f"{one.name} and {other.name} are too alike to share a card.")
    if unused := set(range(len(deck.symbols))).difference(*deck.hands):
        tell(f"On no card: {', '.join(str(deck.symbols[place].name) for place in sorted(unused))}.")
    if len(deck.hands) < CARDS_FOR_A_GAME:
        tell(f"A game needs {CARDS_FOR_A_GAME} cards: add more drawings, and run this again with --replace.")


def remove_deck(name: Annotated[str, typer.Argument(metavar="NAME")], data: DataOption = None) -> None:
    """Remove a deck that was added."""
    _library(data).remove_deck(name)
    print(f"Removed the deck {name!r}.")


def grade_deck(
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Deal the levels anew into this file: datasets/deck/cards.toml.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure how alike each level's symbols are, and how well the matcher tells them apart."""
    from ladon.datasets.deck import LEVELS
    from ladon.datasets.library import CardLibrary
    from ladon.models.matcher import Matcher
    from ladon.referee.decks import cards_toml, grade_our_deck, report_level

    matcher = Matcher.load()
    if out:
        levels = grade_our_deck(matcher)
        out.write_text(cards_toml(levels, matcher.version), encoding="utf-8")
    else:
        levels = {level: CardLibrary().cards(level) for level in LEVELS}
    reports = [report_level(cards, matcher) for cards in levels.values()]
    if as_json:
        print_json([asdict(report) for report in reports])
        return
    print("Level    Cards  Symbols  Similarity   Right    Sure")
    for row in reports:
        print(
            f"{row.level:<8} {row.cards:>5} {row.symbols:>8} {row.similarity:>11.2f} {row.right:>7.1%} {row.sure:>7.1%}"
        )


def bench_cards(
    photos: Annotated[int, typer.Option(metavar="N", min=1, help="Photos of each kind of card.")] = 300,
    seed: Annotated[int, typer.Option(metavar="N", min=0)] = 1,
    as_json: JsonOption = False,
) -> None:
    """Read printed cards back from simulated photos."""
    from ladon.referee.card_bench.run import KINDS, measure

    if as_json:
        print_json([asdict(measure(kind, photos, seed)) for kind in KINDS])
        return
    print("Simulated photos of   Photos  All five in order  Refused  Misread  CPU time each")
    for kind in KINDS:
        row = measure(kind, photos, seed)
        shares = f"{row.read / photos:>18.1%} {row.refused / photos:>8.1%} {row.misread / photos:>8.1%}"
        print(f"{kind:<21} {photos:>6} {shares} {row.seconds_each:>12.2f} s", flush=True)


def _library(data: Path | None) -> "CardLibrary":
    from ladon.datasets.library import CardLibrary

    return CardLibrary(data_folder(data))


def _cards(count: int) -> str:
    return "1 card" if count == 1 else f"{count} cards"
